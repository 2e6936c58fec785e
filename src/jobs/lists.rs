//! The user's own lexicon and words to keep, as people type them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use crate::formats::sheet::Sheet;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Candidate, Lexicon, loose_key};
use crate::propose::gaps::Unknown;
use crate::support::error::quoted;
use crate::support::escape::unescape;
use crate::support::language::Casing;
use crate::support::progress::Progress;
use crate::support::text::{counted, tokens};

/// A full stop is none, since it may end an abbreviation.
static ATTACHED_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\(|[,;:!?)]$|\pL[,;]\pL").expect("a valid pattern"));
static ALTERNATIVES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\pL/\pL").expect("a valid pattern"));

pub struct UserLists {
    lexicon: Lexicon,
    /// The lexicon's sources by their loose keys.
    typed: HashMap<String, String>,
    keep: HashSet<String>,
    pub casing: Casing,
}

impl UserLists {
    pub fn new(lexicon: Option<Lexicon>, keep: Option<Sheet>, casing: Casing) -> Self {
        let lexicon = lexicon.unwrap_or_default();
        let typed =
            lexicon.entries.keys().rev().map(|source| (loose_key(source, casing), source.clone())).collect();
        let keep = keep.iter().flat_map(listed_words).map(|word| loose_key(&word, casing)).collect();
        Self { lexicon, typed, keep, casing }
    }

    pub fn is_kept(&self, word: &str) -> bool {
        self.keep.contains(&loose_key(word, self.casing))
    }

    /// The source as the lexicon spells it, and its rows.
    pub fn rows_for(&self, word: &str) -> Option<(&String, &Vec<Candidate>)> {
        let rows = |source: &str| self.lexicon.entries.get_key_value(source);
        rows(word).or_else(|| rows(self.typed.get(&loose_key(word, self.casing))?))
    }

    /// Adds the rows that none of the `unknowns` has a use for.
    pub fn find_unmatched(&self, unknowns: &[Unknown], vocabulary: &SystemVocabulary, unused: &mut Unused) {
        let used: HashSet<&String> =
            unknowns.iter().filter_map(|unknown| Some(self.rows_for(&unknown.word)?.0)).collect();
        let words: HashSet<String> =
            unknowns.iter().map(|unknown| loose_key(&unknown.word, self.casing)).collect();
        for (source, rows) in self.lexicon.entries.iter().filter(|(source, _)| !used.contains(source)) {
            for row in rows.iter().filter(|row| !row.is_copy()) {
                let reason = if used.is_empty() && words.contains(&loose_key(&row.target, self.casing)) {
                    "the target is an unknown word, so the columns seem swapped"
                } else if source.contains(' ') || vocabulary.sources.exact(source).is_some() {
                    "phrases and known words get no new entries"
                } else {
                    "the source is not among the unknown words"
                };
                unused.add(reason, source, &row.target);
            }
        }
    }
}

/// Every word of a file, or of the column that its header names.
fn listed_words(sheet: &Sheet) -> Vec<String> {
    let (skipped, taken) = if sheet.header.is_some() { (sheet.word_column(), 1) } else { (0, usize::MAX) };
    let cells = sheet.rows.iter().flat_map(|row| row.cells.iter().skip(skipped).take(taken));
    let words: Vec<_> = cells.flat_map(|cell| cell.lines()).flat_map(tokens).map(unescape).collect();
    // A comma may part two words, or belong to one.
    words.iter().flat_map(|word| word.split([',', ';']).chain([&**word])).map(str::to_owned).collect()
}

/// For each reason why a lexicon's rows have no effect: how many, and the first.
#[derive(Default)]
pub struct Unused(BTreeMap<&'static str, (usize, String)>);

impl Unused {
    pub fn add(&mut self, reason: &'static str, source: &str, target: &str) {
        self.0.entry(reason).or_insert_with(|| (0, format!("{} = {}", quoted(source), quoted(target)))).0 +=
            1;
    }

    pub fn report(&self, progress: &dyn Progress) {
        for (reason, (count, first)) in &self.0 {
            progress.note(&format!(
                "left out {} of the lexicon, such as {first}: {reason}",
                counted(*count, "row")
            ));
        }
    }
}

/// A target in the system's own tokens, without escapes. `None` for "boat, ship" or "bank (river)",
/// which may be a phrase, a list or a remark, unless the `source` has such marks too.
pub fn tokenised(source: &str, target: &str, vocabulary: &SystemVocabulary) -> Option<String> {
    let is_known = |word: &str| vocabulary.targets.words().find(word).is_some();
    let has_mark = |word: &str| {
        word.contains(char::is_alphanumeric)
            && (ATTACHED_MARK.is_match(word) || (ALTERNATIVES.is_match(word) && is_known("/")))
    };
    let mut words = Vec::new();
    for token in tokens(target) {
        let word = if is_known(token) { token.into() } else { unescape(token) };
        if is_known(&word) {
            words.push(word.into_owned());
        } else if has_mark(&word) && !source.contains(|mark| "(),;:!?/".contains(mark)) {
            return None;
        } else {
            let parted = apart_from_clitics(&word, is_known);
            words.push(if vocabulary.splits_hyphens() { with_split_hyphens(&parted) } else { parted });
        }
    }
    Some(words.join(" "))
}

/// English keeps the apostrophe with what follows it, French with what precedes it.
fn apart_from_clitics(word: &str, is_known: impl Fn(&str) -> bool) -> String {
    /// As in "qu'l'on's"; no word has more.
    const MOST_CLITICS: usize = 3;
    let is_clitic = |part: &str| part.len() > 1 && part.contains('\'') && is_known(part);
    let (mut before, mut stem, mut after) = (Vec::new(), word, Vec::new());
    for _ in 0..MOST_CLITICS {
        let ends = stem.find('\'').into_iter().chain(stem.rfind('\''));
        let cuts = ends.flat_map(|at| [at, at + 1, stem.floor_char_boundary(at.saturating_sub(1))]);
        let mut parts =
            cuts.filter(|&at| at > 0 && at < stem.len() && !is_known(stem)).map(|at| stem.split_at(at));
        match parts.find(|(head, tail)| is_clitic(head) || is_clitic(tail)) {
            Some((head, tail)) if is_clitic(head) => (_, stem) = (before.push(head), tail),
            Some((head, tail)) => (_, stem) = (after.insert(0, tail), head),
            None => break,
        }
    }
    [before, vec![stem], after].concat().join(" ")
}

/// As `tokenizer.perl -a` writes them.
fn with_split_hyphens(phrase: &str) -> String {
    let is_inner = |at: usize| {
        phrase[..at].ends_with(char::is_alphanumeric) && phrase[at + 1..].starts_with(char::is_alphanumeric)
    };
    let piece = |(at, letter): (usize, char)| {
        if letter == '-' && is_inner(at) { " @-@ ".to_owned() } else { letter.to_string() }
    };
    phrase.char_indices().map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::vocabulary::TargetWords;

    #[test]
    fn typed_targets_become_the_systems_tokens() {
        let targets = TargetWords::from_counts(tokens("dog 's l' it's :-) x) / @-@").map(|word| (word, 1.0)));
        let vocabulary = SystemVocabulary { targets, ..Default::default() };
        for (typed, expected) in [
            ("dog's l'eau l'eau's", Some("dog 's l' eau l' eau 's")),
            ("it's O'Hare 1,5 , x)", Some("it's O'Hare 1,5 , x)")),
            ("&quot; dog&apos;s R&amp;D", Some("\" dog 's R&D")),
            ("brother-in-law -5", Some("brother @-@ in @-@ law -5")),
            ("boat, ship", None),
            ("boat,ship", None),
            ("boat/ship", None),
            ("bank (river)", None),
        ] {
            assert_eq!(tokenised("Wort", typed, &vocabulary).as_deref(), expected, "{typed}");
        }
        assert_eq!(tokenised("Haus-Hund!", "house Hund!", &vocabulary).unwrap(), "house Hund!");
    }
}
