//! The spans of a text that the user has stated something about, and the report on the terms among them.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::builder::BuiltLexicon;
use crate::error::quoted;
use crate::lexicon::{Authority, Class, Gap, GapKind, Spans, TableOption, Usage};
use crate::moses::input::Syntax;
use crate::progress::Progress;
use crate::propose::UserInstructions;
use crate::terms::Likeness;
use crate::text::{counted, listed};

/// A stream remembers no more near matches than this, so that its memory stays level.
const MOST_NEAR_MATCHES: usize = 1000;

/// What became of the terms in a text.
#[derive(Default)]
pub struct TermReport {
    /// How often each term is enforced, by its source in the termbase.
    enforced: BTreeMap<String, usize>,
    /// The known words and phrases that have only forbidden targets, with their terms.
    only_forbidding: BTreeMap<String, (String, usize)>,
    /// Each span that nearly matched, with its term.
    near: BTreeMap<(Likeness, String), String>,
}

/// Adds a gap for each span of the `sentences` that an instruction is about, unless it is one already.
pub fn add_gaps(
    user: &mut UserInstructions,
    sentences: &[Vec<&str>],
    syntax: &Syntax,
    gaps: &mut Vec<Gap>,
) -> TermReport {
    let mut report = TermReport::default();
    let plain: Vec<Vec<String>> =
        sentences.iter().map(|tokens| tokens.iter().map(|token| syntax.plain(token)).collect()).collect();
    let unknown: HashSet<&str> =
        gaps.iter().filter(|gap| gap.kind == GapKind::Unknown).map(|gap| gap.word.as_str()).collect();
    let found = user.find_in(&plain, &|word| !unknown.contains(word));

    let mut counts = BTreeMap::<String, usize>::new();
    for ((tokens, words), mut found) in sentences.iter().zip(&plain).zip(found) {
        for near in found.near {
            let is_covered =
                found.spans.iter().any(|span| span.start <= near.span.start && near.span.end <= span.end);
            if !is_covered {
                report.near.insert(
                    (near.likeness, words[near.span].join(" ")),
                    user.terms()[near.term].source.clone(),
                );
            }
        }
        found.spans.sort_by_key(|span| (span.start, span.end));
        found.spans.dedup();
        for span in found.spans {
            *counts.entry(tokens[span].join(" ")).or_default() += 1;
        }
    }

    for gap in gaps.iter() {
        counts.remove(&gap.token);
    }
    gaps.extend(counts.into_iter().map(|(token, count)| Gap {
        word: syntax.plain(&token),
        token,
        kind: GapKind::Known,
        class: Class::Content,
        usage: Usage { count, ..Usage::default() },
    }));
    report
}

impl BuiltLexicon {
    /// Counts, for each gap, the places where it is forced, or else where no forced span covers it.
    /// A known word or a phrase that always loses to a longer one needs no options.
    pub(super) fn settle_overlaps(&mut self, sentences: &[Vec<&str>]) {
        let has_option = |gap: &Gap, test: fn(&TableOption) -> bool| {
            self.lexicon.entries.get(&gap.word).is_some_and(|options| options.iter().any(test))
        };
        let forced_gaps = self.gaps.iter().filter(|gap| has_option(gap, TableOption::is_forced));
        let forced: Spans<()> = forced_gaps.map(|gap| (gap.token.clone(), ())).collect();

        let mut wins = HashMap::<&str, usize>::default();
        let mut covered = HashMap::<&str, usize>::default();
        for words in sentences.iter().filter(|_| !forced.is_empty()) {
            for winner in forced.winners(words) {
                *wins.entry(winner.phrase).or_default() += 1;
                words[winner.span].iter().for_each(|word| *covered.entry(word).or_default() += 1);
            }
        }

        let count =
            |counts: &HashMap<&str, usize>, gap: &Gap| counts.get(gap.token.as_str()).copied().unwrap_or(0);
        self.uses = self
            .gaps
            .iter()
            .map(|gap| match forced.get(&gap.token) {
                Some(()) => count(&wins, gap),
                None => gap.usage.count.saturating_sub(count(&covered, gap)),
            })
            .collect();

        // Two gaps that differ only in their factors share one word.
        let used: HashSet<&String> = self
            .gaps
            .iter()
            .zip(&self.uses)
            .filter(|(_, uses)| **uses > 0)
            .map(|(gap, _)| &gap.word)
            .collect();
        for (gap, &uses) in self.gaps.iter().zip(&self.uses) {
            if uses == 0 && forced.get(&gap.token).is_some() {
                self.tokens.remove(&gap.token);
                if gap.kind != GapKind::Unknown && !used.contains(&gap.word) {
                    self.lexicon.entries.remove(&gap.word);
                }
            }
        }
    }

    /// Call this once the overlaps are settled.
    pub(super) fn count_terms(&mut self) {
        for ((gap, proposal), &uses) in self.gaps.iter().zip(&self.proposals).zip(&self.uses) {
            let Some(options) = self.lexicon.entries.get(&gap.word).filter(|_| uses > 0) else { continue };
            let is_forced = options.iter().any(TableOption::is_forced);
            let is_forbidding = options.iter().any(TableOption::is_forbidden);
            if is_forbidding && !is_forced && gap.kind != GapKind::Unknown {
                let term = proposal.term.clone().unwrap_or_else(|| gap.word.clone());
                self.terms.only_forbidding.insert(gap.word.clone(), (term, uses));
            } else if let Some(term) = proposal.term.as_ref().filter(|_| is_forced || is_forbidding) {
                *self.terms.enforced.entry(term.clone()).or_default() += uses;
            }
        }
    }
}

impl TermReport {
    /// The words whose forbidden targets can be ruled out only by taking entries out of the table.
    pub fn only_forbidding(&self) -> impl Iterator<Item = &String> {
        self.only_forbidding.keys()
    }

    /// For a merged table, which loses those entries.
    pub fn enforce_forbidding(&mut self) {
        for (term, uses) in std::mem::take(&mut self.only_forbidding).into_values() {
            *self.enforced.entry(term).or_default() += uses;
        }
    }

    /// Adds the report on one more line of a stream.
    pub fn add(&mut self, line: Self) {
        for (term, uses) in line.enforced {
            *self.enforced.entry(term).or_default() += uses;
        }
        if self.near.len() < MOST_NEAR_MATCHES {
            self.near.extend(line.near);
        }
    }

    pub fn tell(&self, user: &UserInstructions, progress: &dyn Progress) {
        let terms = user.terms().iter().filter(|term| term.authority == Authority::Termbase).count();
        if terms > 0 {
            let times = counted(self.enforced.values().sum(), "time");
            let names = if self.enforced.is_empty() {
                String::new()
            } else {
                format!(": {}", listed(self.enforced.keys().map(quoted)))
            };
            progress.note(&format!(
                "{} of {} matched, {times} in all{names}",
                self.enforced.len(),
                counted(terms, "term")
            ));
        }
        for (likeness, what) in [
            (
                Likeness::DoubtfulForm,
                "these may be inflected forms of terms, and would need terms of their own",
            ),
            (Likeness::OtherWord, "these differ from terms in their case, and are taken for other words"),
        ] {
            let of_kind = self.near.iter().filter(|((own, _), _)| *own == likeness);
            let shown: Vec<String> =
                of_kind.map(|((_, text), term)| format!("{} for {}", quoted(text), quoted(term))).collect();
            if !shown.is_empty() {
                progress.note(&format!("{what}: {}", listed(shown.into_iter())));
            }
        }
    }
}
