//! Looks up word vectors in a model that may have been trained without any.
//!
//! Without a vector model, every word simply has no vector, so callers need no special case. All
//! vectors come at unit length, and source and target share one space: a dot product is a cosine.

use std::sync::Arc;

use crate::error::Result;
use crate::induction::VectorModel;
use crate::linalg::normalise;
use crate::store::words::Words;

/// The vector model, if there is one.
#[derive(Clone, Default)]
pub struct Vectors(pub Option<Arc<VectorModel>>);

impl Vectors {
    pub fn model(&self) -> Option<&VectorModel> {
        self.0.as_deref()
    }

    /// Returns the source words that have vectors, most frequent first.
    pub fn source_words(&self) -> Option<&Words> {
        Some(&self.model()?.space().source.words)
    }

    /// Returns a source word's frequency rank among the vectors, from 0. If they lack this exact spelling, it
    /// is the rank of the word's commonest spelling.
    pub fn source_rank(&self, word: &str) -> Option<usize> {
        self.source_words()?.find(word)
    }

    /// Tells whether exactly this spelling has a target vector.
    pub fn has_target_word(&self, word: &str) -> bool {
        self.model().is_some_and(|model| model.space().target.words.exact(word).is_some())
    }

    /// Returns the vector of a source word's exact spelling, or else of its commonest one. If neither exists,
    /// a model with fastText's character n-grams builds a vector from those.
    pub fn of_source_word(&self, word: &str) -> Result<Option<Vec<f32>>> {
        let Some(model) = self.model() else { return Ok(None) };
        let mut vector = model.space().vector(word)?;
        if let Some(vector) = &mut vector {
            normalise(vector);
        }
        Ok(vector)
    }

    /// Sums the vectors of a target phrase's words, and scales the sum to unit length. Returns `None` if a
    /// word has no vector, even when case is ignored.
    pub fn of_target_phrase(&self, phrase: &str) -> Result<Option<Vec<f32>>> {
        self.model().map_or(Ok(None), |model| model.space().phrase_vector(phrase))
    }
}
