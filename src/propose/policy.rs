//! The settings of a proposer. The commands share one proposer, and differ only in these.

use super::guards::BlockList;
use crate::lexicon::Class;

/// Which gaps the model translates, and which of its candidates may be offered.
#[derive(Clone, Default)]
pub struct Policy {
    /// How many translations are wanted for a gap (`-k`), not counting the copy. At least so many are sought
    /// from the vectors. It is a limit only if `is_cut` is set.
    pub options: usize,
    /// Whether the proposer drops a word's candidates once it has `options` translations. `augment` leaves
    /// this off, and cuts the lists later, by their scores.
    pub is_cut: bool,
    /// Whether only the vector model's guesses are offered, with its probabilities as they are (`--raw`).
    pub is_raw: bool,
    /// Whether each candidate comes with the contributions of its features (`--explain`).
    pub is_explained: bool,
    /// The names of the candidate sources to leave out.
    pub without: Vec<String>,
    /// The classes of words that the model does not translate.
    pub skipped_classes: Vec<Class>,
    /// Whether the model's translations of unknown words are rejected, so that it serves only the other gaps.
    pub skips_unknown_words: bool,
    /// The least confidence of a translation for an unknown word, or for a known word that the user asks
    /// about. If it is above 0, the best translation of an unknown word that is no number must also be
    /// clearly likelier than the copy.
    pub floor: f32,
    /// The least confidence of a rare word's translation.
    pub rare_floor: f32,
    /// The least confidence of a frame or a composed phrase.
    pub composed_floor: f32,
    /// Whether the floor for a gap, whichever of the three it is, is tested only on its best translation. If
    /// that reaches it, the others may be offered however low their confidence is.
    pub keeps_runners_up: bool,
    /// The targets that the model must never offer.
    pub blocked: BlockList,
}
