//! The ensemble's signals. Each may propose targets for a word, and describes every proposed one.

mod auxiliary;
mod forms;
mod frequency;
mod links;
mod relatives;
mod spelling;
mod vectors;

pub use auxiliary::Auxiliaries;
pub use forms::Forms;
pub use frequency::Frequency;
pub use relatives::Relatives;
pub use spelling::Spelling;
pub use vectors::{SHORTLIST, Vectors};

use super::space::{Found, Space};
use crate::error::Result;
use crate::learn::ranker::Features;
use crate::learn::weighted_texts::WeightedTexts;

pub struct Query<'a> {
    pub word: &'a str,
    pub respellings: WeightedTexts,
    /// How frequent it is among the source vectors, from 0.
    pub rank: usize,
    pub found: &'a Found,
    /// The bilinear model's space, whose target rows everything else refers to.
    pub space: &'a Space,
}

/// A candidate: one target word, in whichever spelling was proposed first.
pub struct Entry {
    pub row: usize,
    /// The row of the word's most frequent spelling.
    pub commonest: usize,
    pub signal: &'static str,
    pub features: Features,
}

pub trait Signal: Sync {
    /// Target rows, each with the name to credit.
    fn propose(&self, _query: &Query<'_>) -> Result<Vec<(usize, &'static str)>> {
        Ok(Vec::new())
    }

    /// Sets features on the candidates, and on "none of these is right".
    fn describe(&self, query: &Query<'_>, entries: &mut [Entry], none: &mut Features) -> Result<()>;
}
