//! The answer to a gap: the candidates that are offered for it, and those that were rejected.

use super::{Authority, COPY, Class, Origin, Reason, Scores, TableOption};
use crate::scoring::Features;

/// A translation that may be right.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// One word or several, as plain text without Moses' escapes.
    pub target: String,
    /// The chance that it is right. The confidences that the ranker gives one word's candidates add up to at
    /// most 1, and the rest is the chance that none is right. A candidate from one of the user's files keeps
    /// the confidence of its option, which may be 1 for each of several.
    pub confidence: f32,
    /// The candidate's origin as a lexicon spells it: the name of a candidate source, such as `compound`, or
    /// a fixed word, such as `copy` or `term`.
    pub signal: String,
    /// What each group of features adds to the score by which the ranker or the vector model ranked the
    /// candidate. This is empty if neither ranked it, or if no explanation was asked for.
    pub contributions: Vec<(&'static str, f32)>,
    /// Scores that come with the candidate, so that none need be computed: those of the user's option, of the
    /// table's own entry, or of a vector model's guess that is offered without the ranker.
    pub(crate) stated: Option<Scores>,
    /// Why a guard objects to the candidate. Such a candidate is ranked with the others, and then rejected.
    pub(crate) objection: Option<Reason>,
    /// The features from which a frame's or a composed phrase's scores are computed. A word's candidate has
    /// none here, since its features are made when it is scored.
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

    /// Makes the candidate for an option from one of the user's files. It keeps the option's scores.
    pub(crate) fn of_stated_option(option: &TableOption) -> Self {
        Self {
            stated: Some(option.scores),
            ..Self::new(&option.target, option.confidence, option.origin.signal())
        }
    }

    pub(crate) fn is_copy(&self) -> bool {
        self.signal == COPY
    }

    /// Turns the candidate into an option without applying any fitted weights. The option has the stated
    /// scores or, if there are none, the confidence as both its direct and its inverse score.
    pub(crate) fn to_option(&self) -> TableOption {
        TableOption {
            scores: self.stated.unwrap_or(Scores::both(self.confidence)),
            confidence: self.confidence,
            ..TableOption::new(&self.target, 0.0, Origin::of_signal(&self.signal))
        }
    }
}

/// All that is offered for one gap, and all that is not.
pub struct Proposal {
    /// Who decided the candidates: the model, one of the user's files, or the system if neither has a say.
    pub authority: Authority,
    /// The gap's final class. Unlike the class in the `Gap`, it tells names from content words, provided that
    /// the job has a system.
    pub class: Class,
    /// The candidates that are offered, best first. Those from the user's files may include some that the
    /// decoder never gets, such as a copy that is withheld by a stated score of zero.
    pub candidates: Vec<Candidate>,
    /// The model's candidates that a guard has rejected.
    pub rejected: Vec<(Candidate, Reason)>,
    /// The targets that a termbase rules out.
    pub forbidden: Vec<String>,
    /// The source of the termbase's term that matched the gap, as the termbase spells it. It is `None` if no
    /// term matched, or if an instruction from elsewhere won.
    pub term: Option<String>,
    /// Whether the gap is the plural of that term.
    pub is_plural: bool,
    /// The targets that the user has given but that have no effect, as when a higher authority wins, each
    /// with the reason.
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
