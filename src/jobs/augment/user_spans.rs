//! Finds the places in a text that the user has given an instruction for, and makes gaps of them.
//!
//! A term, a correction or a word to keep may be about a word that the table knows, or about several
//! words. Such a word or span is usually not among the unknown or rare words, so it is added here.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::term_report::TermReport;
use crate::lexicon::{Class, Gap, GapKind, Usage};
use crate::moses::input::InputSyntax;
use crate::propose::UserInstructions;
use crate::sort;

/// Adds a gap for each word or span of the `sentences` that matches a term or has another instruction that
/// overrules the table, unless it is a gap already. The sentences are lists of tokens, and `gaps` must have
/// their unknown words. `user` remembers which phrases of the sentences match which terms, and forgets those
/// of any earlier text. Returns a report of the near matches that do not lie within a match.
pub fn add_gaps(
    user: &mut UserInstructions,
    sentences: &[Vec<&str>],
    syntax: &InputSyntax,
    gaps: &mut Vec<Gap>,
) -> TermReport {
    let plain_sentences: Vec<Vec<String>> =
        sentences.iter().map(|tokens| tokens.iter().map(|token| syntax.plain(token)).collect()).collect();
    let unknown: HashSet<&str> =
        gaps.iter().filter(|gap| gap.kind == GapKind::Unknown).map(|gap| gap.word.as_str()).collect();
    let is_known = |word: &str| !unknown.contains(word);
    let matches_by_sentence = user.find_in(&plain_sentences, &is_known);

    let mut report = TermReport::default();
    let mut counts = BTreeMap::<String, usize>::new();
    for ((tokens, words), mut matches) in sentences.iter().zip(&plain_sentences).zip(matches_by_sentence) {
        for near in matches.near {
            let is_inside_match =
                matches.spans.iter().any(|span| span.start <= near.span.start && near.span.end <= span.end);
            if !is_inside_match {
                report.add_near_match(
                    near.match_kind,
                    words[near.span].join(" "),
                    &user.terms()[near.term].source,
                );
            }
        }
        // Several instructions may match at one place, which still counts once.
        sort::by_key(&mut matches.spans, |span| (span.start, span.end));
        matches.spans.dedup();
        for span in matches.spans {
            *counts.entry(tokens[span].join(" ")).or_default() += 1;
        }
    }

    for gap in gaps.iter() {
        counts.remove(&gap.token);
    }
    for (token, count) in counts {
        let word = syntax.plain(&token);
        let usage = Usage { count, ..Usage::default() };
        // `Known` is the kind of every gap that exists only for an instruction, even of a span that the table
        // lacks.
        gaps.push(Gap { token, word, kind: GapKind::Known, class: Class::Content, usage });
    }
    report
}
