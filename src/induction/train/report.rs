//! What `train` tells the user about a new vector model: its size, and how it did on held-out seeds.

use std::fmt;

use crate::induction::accuracy::HeldOutAccuracy;
use crate::induction::bpr;

/// The figures of one training run. It prints as a few lines of text.
pub struct TrainingReport {
    pub(super) source_words: usize,
    pub(super) target_words: usize,
    /// The number of all seed words, including those that were held out.
    pub(super) seed_words: usize,
    /// The number of dimensions of the shared space, which is printed as its "rank".
    pub(super) dimensions: usize,
    /// The accuracy of the mapped vectors alone, on seed words that were held out from a trial fit.
    pub(super) vectors: HeldOutAccuracy,
    /// How many targets the vectors chose from in that test.
    pub(super) tested_targets: usize,
    /// The ensemble's accuracy on held-out seed words, choosing from all targets. It is `None` for other
    /// methods.
    pub(super) ensemble: Option<HeldOutAccuracy>,
    /// BPR's mean loss on held-out triples (a target word, its translation, a random word), if that is the
    /// method.
    pub(super) triple_loss: Option<f32>,
}

impl fmt::Display for TrainingReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} source and {} target words, {} seed words, rank {}",
            self.source_words, self.target_words, self.seed_words, self.dimensions
        )?;
        let HeldOutAccuracy { accuracy, words } = self.vectors;
        write!(f, "vectors, on {words} held-out words among {} targets: {accuracy}", self.tested_targets)?;
        if let Some(HeldOutAccuracy { accuracy, words }) = self.ensemble {
            write!(f, "\nensemble, on {words} held-out words among all targets: {accuracy}")?;
        }
        if let Some(after) = self.triple_loss {
            // The loss depends on the translation's score less the random word's, which is 0 before training.
            write!(f, "\nloss on held-out triples: {:.3} before, {after:.3} after", bpr::triple_loss(0.0))?;
        }
        Ok(())
    }
}
