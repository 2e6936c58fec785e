//! Brings what a model remembers of its system up to date with the system at hand.
//!
//! A model holds the words of the language models that it was trained with, and an excerpt of the table. If
//! the system still has those files, a job need not read them. If it has other language models, their words
//! take the place of the model's.

use std::path::Path;
use std::sync::Arc;

use crate::error::Result;
use crate::io::Digest;
use crate::moses::survey::{MAX_BIGRAMS_FOR_MODEL, Remembered};
use crate::moses::system::System;
use crate::progress::{Progress, Silent};
use crate::propose::Model;

/// Tuning moves the language models' weights all the time. Their mixture counts as another one only once a
/// model's share has changed by more than this.
const MAX_CHANGE_OF_SHARE: f32 = 0.25;

/// Opens a model to use with this system. Afterwards, its `language_models` are `None` unless its target
/// words are those of the system's language models.
pub fn open_model_for(system: &System, path: &Path, progress: &dyn Progress) -> Result<Model> {
    let mut model = Model::open(path)?;
    let trained_with = model.language_models.take();
    // The model was opened just now, so nothing else shares its parts.
    let Some(candidate_model) = model.candidate_model.as_mut().and_then(Arc::get_mut) else {
        return Ok(model);
    };
    let Some(digests) = system.language_model_digests() else { return Ok(model) };
    if digests.is_empty() || system.aids.target_vocabulary.is_some() {
        return Ok(model);
    }

    if !trained_with.is_some_and(|trained_with| are_alike(&trained_with, &digests)) {
        // The files may be the same models in another format. The survey tells of any that cannot be read.
        let read = |max_bigrams: usize| system.read_target_words(max_bigrams, &|_| true, &Silent);
        let Some(words) = read(0)? else { return Ok(model) };
        if !words.agrees_with(&candidate_model.vocabulary().targets) {
            progress.note(
                "the model was not trained with this system's language model, so its words are read now; \
                 training again saves that time, and fits the model to them",
            );
            candidate_model.replace_targets(read(MAX_BIGRAMS_FOR_MODEL)?.unwrap_or(words));
        }
    }
    model.language_models = Some(digests);
    Ok(model)
}

/// Whether two lists have the same language models, with about the same shares.
fn are_alike(one: &[(Digest, f32)], other: &[(Digest, f32)]) -> bool {
    let is_alike = |((digest, share), (other_digest, other_share)): (&(Digest, f32), &(Digest, f32))| {
        digest == other_digest && (share - other_share).abs() <= MAX_CHANGE_OF_SHARE
    };
    one.len() == other.len() && one.iter().zip(other).all(is_alike)
}

/// What a survey can take from a model that [`open_model_for`] has opened.
pub fn remembered_by(model: Option<&Model>) -> Remembered<'_> {
    let Some(model) = model else { return Remembered::default() };
    let Some(vocabulary) = model.candidate_model.as_ref().map(|model| model.vocabulary()) else {
        return Remembered::default();
    };
    let table =
        model.excerpt.as_ref().map(|excerpt| (excerpt, &**excerpt.vocabulary.as_ref().unwrap_or(vocabulary)));
    Remembered {
        table,
        trained_targets: Some(&vocabulary.targets),
        has_same_language_models: model.language_models.is_some(),
    }
}
