//! The settings of a proposer.

use super::guards::Blocked;
use crate::lexicon::Class;

/// All in which `augment`, `translate`, `--raw` and the plug-in differ.
#[derive(Clone, Default)]
pub struct Policy {
    /// How many translations a gap should get, if there are so many.
    pub options: usize,
    /// A gap gets no more than that.
    pub is_cut: bool,
    /// Only the vectors' method is asked, and its scores stand.
    pub is_raw: bool,
    pub is_explained: bool,
    /// The names of sources to leave out.
    pub without: Vec<String>,
    /// The classes that the model leaves alone.
    pub passed: Vec<Class>,
    /// It serves only the other gaps.
    pub leaves_unknown: bool,
    /// The least confidence of a translation.
    pub floor: f32,
    /// Only a word's best translation must reach the floor.
    pub keeps_runners_up: bool,
    pub blocked: Blocked,
}
