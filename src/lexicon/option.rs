//! Options, which are translations with the scores that the decoder gets, and the lexicon of them all.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::Origin;
use crate::scoring::Features;
use crate::sort;

/// The score that marks a term as admitted by the termbase, where another term is preferred. It is tiny but
/// not zero, since zero marks a forbidden term. The lexicon lists such a term for a reviewer to see, and the
/// decoder never gets it.
pub const UNUSED_SCORE: f32 = 1e-15;

/// The numbers that go into the score columns of a new table entry. They only weigh options against
/// each other. The chance that an option is right is its confidence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    /// The value for the columns of p(target | source). Zero withholds the option from the decoder.
    pub direct: f32,
    /// The value for the columns of p(source | target).
    pub inverse: f32,
}

impl Scores {
    /// Gives both directions the same score.
    pub fn both(score: f32) -> Self {
        Self { direct: score, inverse: score }
    }
}

/// One translation of a word or a span, ready for a phrase table. It is one row of `lexicon.tsv`.
#[derive(Clone, Debug, PartialEq)]
pub struct TableOption {
    /// One word or several, as plain text without Moses' escapes.
    pub target: String,
    pub scores: Scores,
    pub origin: Origin,
    /// The chance that the translation is right. It is 1 for a translation that the user has given, and 0 if
    /// it is not known.
    pub confidence: f32,
    /// The features that its scores were computed from. It is `None` if they were not computed from features,
    /// as for an option from one of the user's files.
    pub features: Option<Box<Features>>,
}

impl TableOption {
    /// Makes an option with `score` in both directions, and an unknown confidence.
    pub fn new(target: impl Into<String>, score: f32, origin: Origin) -> Self {
        Self { target: target.into(), scores: Scores::both(score), origin, confidence: 0.0, features: None }
    }

    /// Makes the option for a translation that the user has given without a probability.
    pub fn stated(target: impl Into<String>, origin: Origin) -> Self {
        Self { confidence: 1.0, ..Self::new(target, 1.0, origin) }
    }

    pub fn is_copy(&self) -> bool {
        self.origin == Origin::Copy
    }

    /// Whether the decoder weighs the option against the table's own entries.
    pub fn competes(&self) -> bool {
        self.origin.competes()
    }

    /// Whether the option is only on record to say that its target must not be offered.
    pub fn is_withheld(&self) -> bool {
        self.scores.direct == 0.0
    }

    /// Whether the decoder may use the option: it is neither withheld nor a term with [`UNUSED_SCORE`].
    pub fn is_usable(&self) -> bool {
        let is_only_listed = self.origin == Origin::Term && self.scores.direct <= UNUSED_SCORE;
        !self.is_withheld() && !is_only_listed
    }

    /// Whether the decoder must use this option, or another forced option of the same source. That takes a
    /// usable option with a forced origin: a term, a word to keep or a correction. [`Origin::is_forced`]
    /// tests only the origin, and so holds for a forbidden term too.
    pub fn is_forced(&self) -> bool {
        self.origin.is_forced() && self.is_usable()
    }

    /// Whether a termbase rules the target out, so that the table's own entries must not give it either.
    pub fn is_forbidden(&self) -> bool {
        self.origin == Origin::Term && self.is_withheld()
    }
}

/// Everything that is added to a system.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexicon {
    /// The options of each plain source word or span, best first.
    pub entries: BTreeMap<String, Vec<TableOption>>,
}

impl Lexicon {
    /// Returns the options of a plain source word or span. There may be none.
    pub fn options_of(&self, source: &str) -> &[TableOption] {
        self.entries.get(source).map_or(&[], Vec::as_slice)
    }
}

/// Sorts the options by their direct scores, best first, and keeps only the best of those with the same
/// target. If only one of two such options has a forced origin, both stay, as do the option for a word to
/// keep and the ordinary copy.
pub fn rank(options: &mut Vec<TableOption>) {
    if options.len() < 2 {
        return;
    }
    sort::best_first(options, |option| option.scores.direct);
    let mut seen = HashSet::default();
    options.retain(|option| seen.insert((option.target.clone(), option.origin.is_forced())));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranking_keeps_the_best_of_equal_targets_and_a_forced_one_beside_it() {
        let mut options = vec![
            TableOption::new("a", 0.1, Origin::Lexicon),
            TableOption::new("b", 0.5, Origin::Lexicon),
            TableOption::new("a", 0.9, Origin::Lexicon),
            // A word to keep is forced, while a row of the user's lexicon is free.
            TableOption::new("a", 0.2, Origin::Keep),
        ];
        rank(&mut options);
        let ranked: Vec<_> = options.iter().map(|option| (&*option.target, option.scores.direct)).collect();
        assert_eq!(ranked, [("a", 0.9), ("b", 0.5), ("a", 0.2)]);
    }
}
