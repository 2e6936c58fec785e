//! The settings of a proposer. The commands share one proposer, and differ only in these.

use super::guards::BlockList;
use crate::lexicon::Class;

/// Which gaps the model translates, and which of its candidates may be offered.
#[derive(Clone, Default)]
pub struct Policy {
    /// How many candidates a gap should get, if so many can be found.
    pub options: usize,
    /// Whether a gap's candidates are cut to that number here. `augment` cuts them later, by their scores.
    pub is_cut: bool,
    /// Whether only the vector model is asked, and its probabilities are used as they are (`--raw`).
    pub is_raw: bool,
    /// Whether each candidate comes with the contributions of its features (`--explain`).
    pub is_explained: bool,
    /// The names of the candidate sources to leave out.
    pub without: Vec<String>,
    /// The classes of words that the model does not translate.
    pub skipped_classes: Vec<Class>,
    /// Whether the model leaves unknown words alone, and serves only the other gaps.
    pub skips_unknown_words: bool,
    /// The least confidence of an unknown or a known word's translation.
    pub floor: f32,
    /// The least confidence of a rare word's translation.
    pub rare_floor: f32,
    /// The least confidence of a frame or a composed phrase.
    pub composed_floor: f32,
    /// Whether only a gap's best translation must reach the floor, and the others are then offered too.
    pub keeps_runners_up: bool,
    /// The targets that the model must never offer.
    pub blocked: BlockList,
}
