//! The answer to a gap: the candidates that are offered for it, and those that were rejected.

use super::{Authority, COPY, Class, Origin, Reason, Scores, TableOption};
use crate::scoring::Features;

/// A translation that may be right.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// One word or several, as plain text without Moses' escapes.
    pub target: String,
    /// The chance that it is right. What a word's candidates leave of 1 is the chance that none is.
    pub confidence: f32,
    /// The name of what proposed it, such as `compound`. The word itself has the signal `copy`.
    pub signal: String,
    /// How much lower it would rank without each group of features, if an explanation was asked for.
    pub contributions: Vec<(&'static str, f32)>,
    /// Scores that the decoder gets as they are. A lexicon's row has them, and a vector model's guess.
    pub(crate) stated: Option<Scores>,
    /// Why a guard objects to the candidate. Such a candidate is ranked with the others, and then rejected.
    pub(crate) objection: Option<Reason>,
    /// How a frame or a composed phrase was built. A word's candidate gets its features when it is scored.
    pub(crate) features: Option<Box<Features>>,
}

impl Candidate {
    pub(crate) fn new(target: impl Into<String>, confidence: f32, signal: &str) -> Self {
        Self {
            target: target.into(),
            confidence,
            signal: signal.to_owned(),
            contributions: Vec::new(),
            stated: None,
            objection: None,
            features: None,
        }
    }

    /// Makes the candidate for an option that the user has stated, which keeps its scores.
    pub(crate) fn of_row(row: &TableOption) -> Self {
        Self { stated: Some(row.scores), ..Self::new(&row.target, row.confidence, row.origin.signal()) }
    }

    pub(crate) fn is_copy(&self) -> bool {
        self.signal == COPY
    }

    /// Makes the candidate an option with its stated scores or, if it has none, with its confidence as both scores.
    pub(crate) fn unscaled(&self) -> TableOption {
        TableOption {
            scores: self.stated.unwrap_or(Scores::both(self.confidence)),
            confidence: self.confidence,
            ..TableOption::new(&self.target, 0.0, Origin::of_signal(&self.signal))
        }
    }
}

/// All that is offered for one gap, and all that is not.
pub struct Proposal {
    /// Who decided the candidates: the model, or one of the user's files.
    pub authority: Authority,
    /// The gap's class, with names told from content words.
    pub class: Class,
    /// The candidates that are offered, best first.
    pub candidates: Vec<Candidate>,
    /// The model's candidates that a guard has rejected.
    pub rejected: Vec<(Candidate, Reason)>,
    /// The targets that a termbase rules out.
    pub forbidden: Vec<String>,
    /// The source of the term that matched the gap, as the termbase spells it.
    pub term: Option<String>,
    /// Whether the gap is the plural of that term.
    pub is_plural: bool,
    /// The targets of the user's rows that lost to a higher authority.
    pub overruled: Vec<(String, Reason)>,
}

impl Proposal {
    /// Makes the proposal of the model's `candidates` for a gap that the user has no instruction for.
    pub fn of_model(class: Class, candidates: Vec<Candidate>) -> Self {
        Self {
            authority: Authority::Model,
            class,
            candidates,
            rejected: Vec::new(),
            forbidden: Vec::new(),
            term: None,
            is_plural: false,
            overruled: Vec::new(),
        }
    }
}
