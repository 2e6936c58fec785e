//! Opens the language models that count in a system, and reads their words.
//!
//! Every model over words counts by its weight in the ini, and the order of the features does not matter.

use std::path::Path;

use super::system::{LanguageModelFeature, System};
use crate::error::Result;
use crate::io::Digest;
use crate::ngrams::{self, LanguageModel, Reading, TargetWords};
use crate::progress::Progress;
use crate::sort;

impl System {
    /// The language models that count, each with its share of their weights. A model counts if its weight is
    /// positive. If none is, as in an ini that tuning has spoilt, all count equally.
    fn language_model_shares(&self) -> Vec<(&LanguageModelFeature, f32)> {
        let mut shares: Vec<_> = self.language_models.iter().map(|model| (model, model.weight)).collect();
        shares.retain(|&(_, weight)| weight > 0.0);
        if shares.is_empty() {
            shares.extend(self.language_models.iter().map(|model| (model, 1.0)));
        }
        // Sums of floats depend on their order, which therefore must not be the ini's.
        sort::by_key(&mut shares, |(model, _)| model.path.clone());
        normalise(&mut shares);
        shares
    }

    /// Identifies the language models that count, each with its share, in no order of the ini's. Returns
    /// `None` if one is missing.
    pub fn language_model_digests(&self) -> Option<Vec<(Digest, f32)>> {
        let mut digests = Vec::new();
        for (model, share) in self.language_model_shares() {
            digests.push((Digest::of(&model.path)?, share));
        }
        sort::by_key(&mut digests, |&(digest, _)| digest);
        Some(digests)
    }

    /// Opens the language models that count, each with its share. One that is missing, or that cannot name
    /// its words, is left out with a note. A file that Moses could not load either is an error.
    pub fn open_language_models(&self, progress: &dyn Progress) -> Result<Vec<(LanguageModel, f32)>> {
        let mut opened = Vec::new();
        for (feature, share) in self.language_model_shares() {
            let path = &feature.path;
            let model = match (path.is_file(), feature.is_kenlm) {
                (false, _) => None,
                (true, true) => Some(LanguageModel::open(path)?),
                (true, false) => LanguageModel::open_if_known(path)?,
            };
            match model.filter(LanguageModel::has_words) {
                Some(model) => opened.push((model, share)),
                None => note_unreadable(path, progress),
            }
        }
        normalise(&mut opened);
        Ok(opened)
    }

    /// Reads the words that `is_wanted` accepts, and up to `max_bigrams` bigrams, from the mixture of the
    /// language models. Returns `None` if no model can be read, or if the user lists the words with
    /// `--target-vocabulary`.
    pub fn read_target_words(
        &self,
        max_bigrams: usize,
        is_wanted: &(dyn Fn(&str) -> bool + Sync),
        progress: &dyn Progress,
    ) -> Result<Option<TargetWords>> {
        if self.aids.target_vocabulary.is_some() {
            return Ok(None);
        }
        let models = self.open_language_models(progress)?;
        if models.is_empty() {
            return Ok(None);
        }
        ngrams::target_words(&models, Reading { codec: self.syntax.codec, max_bigrams, is_wanted }).map(Some)
    }
}

/// Scales the weights so that they sum to 1.
fn normalise<T>(weighted: &mut [(T, f32)]) {
    let total: f32 = weighted.iter().map(|(_, weight)| weight).sum();
    for (_, weight) in weighted {
        *weight /= total;
    }
}

fn note_unreadable(path: &Path, progress: &dyn Progress) {
    let problem = if path.exists() { "is binary and lists no words" } else { "is missing" };
    progress.note(&format!(
        "the language model {} {problem}, so its words are guessed; --target-vocabulary can list them",
        path.display()
    ));
}
