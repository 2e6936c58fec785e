//! The result of building a lexicon: the options, and the record of how each gap came by them.
//!
//! The writer of tables needs the lexicon and its tokens. The summary, the notes on terms and the review
//! sheet are made from the rest.

use foldhash::{HashMap, HashSet};

use super::tally::{Tally, UnusedRows};
use super::term_report::TermReport;
use crate::lexicon::{Gap, GapKind, Lexicon, PhraseMap, Proposal, TableOption};

/// A lexicon for some sentences, with its record.
#[derive(Default)]
pub struct BuiltLexicon {
    pub lexicon: Lexicon,
    /// The lexicon's sources as the text spells them, with escapes and factors.
    pub tokens: HashSet<String>,
    /// The unknown words, the rare words, and the words and spans that the user has given an instruction for.
    pub gaps: Vec<Gap>,
    /// The proposal for each of `gaps`.
    pub proposals: Vec<Proposal>,
    /// For each of `gaps`, the number of places in the text where its options can be used: see
    /// [`count_uses`]. It is empty until [`Self::settle_overlaps`] is called.
    pub uses: Vec<usize>,
    /// The rare words whose most confident option has a target that the table lacks for them, and outscores
    /// their entries.
    pub outranking_words: HashSet<String>,
    /// The words for which an offered target did not become an option, because the system cannot hold it (as
    /// when the encoding lacks its letters) or because the word has reached the limit on options.
    pub with_targets_left_out: HashSet<String>,
    /// How often each term was used, and the near matches.
    pub terms: TermReport,
    /// The counts for the summary.
    pub tally: Tally,
    /// The rows of the user's lexicons, terms and corrections that had no effect.
    pub unused_rows: UnusedRows,
}

impl BuiltLexicon {
    /// Returns each gap with its proposal.
    pub fn proposed_gaps(&self) -> impl Iterator<Item = (&Gap, &Proposal)> {
        self.gaps.iter().zip(&self.proposals)
    }

    /// Returns the plain words and spans whose proposal and options pass a test. The result is a set of
    /// phrases that can be searched for in a sentence.
    pub fn spans_where(&self, test: fn(&Proposal, &[TableOption]) -> bool) -> PhraseMap<()> {
        let passing =
            self.proposed_gaps().filter(|(gap, proposal)| test(proposal, self.lexicon.options_of(&gap.word)));
        passing.map(|(gap, _)| (gap.word.clone(), ())).collect()
    }

    /// Decides which forced span holds where several overlap in the tokens of `sentences`, and fills in
    /// `uses`. A *forced span* is a gap of one or more words that has a forced option. The longer one wins,
    /// and then the first in alphabetical order. One that never wins is taken out of `tokens`. It is also
    /// taken out of the lexicon, unless it is an unknown word, or another gap with the same plain word is
    /// used.
    pub fn settle_overlaps(&mut self, sentences: &[Vec<&str>]) {
        let is_forced = |gap: &&Gap| self.lexicon.options_of(&gap.word).iter().any(TableOption::is_forced);
        let forced: PhraseMap<()> =
            self.gaps.iter().filter(is_forced).map(|gap| (gap.token.clone(), ())).collect();
        self.uses = count_uses(&self.gaps, &forced, sentences);

        // Two gaps that differ only in their factors share one word, and so one entry of the lexicon.
        let used_gaps = self.gaps.iter().zip(&self.uses).filter(|(_, uses)| **uses > 0);
        let used_words: HashSet<&String> = used_gaps.map(|(gap, _)| &gap.word).collect();
        for (gap, &uses) in self.gaps.iter().zip(&self.uses) {
            if uses == 0 && forced.get(&gap.token).is_some() {
                self.tokens.remove(&gap.token);
                if gap.kind != GapKind::Unknown && !used_words.contains(&gap.word) {
                    self.lexicon.entries.remove(&gap.word);
                }
            }
        }
    }

    /// Adds the uses of terms to `terms`. The overlaps must be settled first.
    pub fn count_terms(&mut self) {
        for ((gap, proposal), &uses) in self.gaps.iter().zip(&self.proposals).zip(&self.uses) {
            if uses == 0 {
                continue;
            }
            let options = self.lexicon.options_of(&gap.word);
            let is_forced = options.iter().any(TableOption::is_forced);
            let is_forbidding = options.iter().any(TableOption::is_forbidden);
            // A forbidden option records a target that a termbase rules out. A known word's forbidden targets
            // may be entries of the table, which not every form of output can remove. An unknown word has no
            // entries, so there it is enough not to offer them, and the term counts as enforced.
            if is_forbidding && !is_forced && gap.kind != GapKind::Unknown {
                let term = proposal.term.clone().unwrap_or_else(|| gap.word.clone());
                self.terms.add_only_forbidding(&gap.word, term, uses);
            } else if (is_forced || is_forbidding)
                && let Some(term) = &proposal.term
            {
                self.terms.add_enforced(term.clone(), uses);
            }
        }
    }

    /// Tallies how confident the unknown words' best translations are, and what became of each unknown word
    /// and of each other gap whose translation is forced. A gap that the lexicon lacks is not counted.
    pub fn count_outcomes(&mut self) {
        for (gap, proposal) in self.gaps.iter().zip(&self.proposals) {
            let Some(options) = self.lexicon.entries.get(&gap.word) else { continue };
            if gap.kind == GapKind::Unknown {
                self.tally.add_confidence(proposal, options);
            }
            if gap.kind == GapKind::Unknown || options.iter().any(TableOption::is_forced) {
                self.tally.add_outcome(proposal, options, self.with_targets_left_out.contains(&gap.word));
            }
        }
    }
}

/// Counts, for a `forced` gap, the places where it wins over the forced spans that overlap it. For any other
/// word it counts the places that no winning span covers, and for any other span of several words all its
/// places. `forced` has the tokens of the gaps with a forced option.
fn count_uses(gaps: &[Gap], forced: &PhraseMap<()>, sentences: &[Vec<&str>]) -> Vec<usize> {
    let mut wins = HashMap::<&str, usize>::default();
    let mut times_covered = HashMap::<&str, usize>::default();
    if !forced.is_empty() {
        for words in sentences {
            for winner in forced.winners(words) {
                *wins.entry(winner.phrase).or_default() += 1;
                for word in &words[winner.span] {
                    *times_covered.entry(word).or_default() += 1;
                }
            }
        }
    }

    let uses = |gap: &Gap| {
        let token = gap.token.as_str();
        if forced.get(token).is_some() {
            wins.get(token).copied().unwrap_or(0)
        } else {
            gap.usage.count.saturating_sub(times_covered.get(token).copied().unwrap_or(0))
        }
    };
    gaps.iter().map(uses).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_term_takes_the_places_that_it_covers() {
        let mut gaps = ["hard disk", "disk", "hard"].map(|word| Gap::listed(word, GapKind::Known));
        gaps[2].usage.count = 3;
        let forced = ["hard disk", "disk"].into_iter().map(|span| (span.to_owned(), ())).collect();
        let sentences = [vec!["hard", "disk", "hard"], vec!["disk", "hard", "disk"]];
        // "hard disk" wins once in each sentence, which leaves "disk" only the start of the second. "hard" is
        // not forced, and "hard disk" covers two of its three places.
        assert_eq!(count_uses(&gaps, &forced, &sentences), [2, 1, 1]);
    }
}
