//! The model: everything that training learns, and the reading and writing of its file.
//!
//! A model has a vector model, learned from word vectors and seed pairs, or a candidate model, learned
//! from a system's table, or both. Each of them saves and loads its own sections of the file.

use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;

use super::candidate_model::CandidateModel;
use crate::error::{Error, Result};
use crate::induction::{PairList, VectorModel};
use crate::io::{Digest, Output};
use crate::language::Languages;
use crate::lexicon::excerpt::TableExcerpt;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::store::{Json, Sections, Store, Stored};

/// A model that [`train`](crate::train) wrote. Cloning it is cheap, as clones share their data.
#[derive(Clone)]
pub struct Model {
    /// The languages as the user stated them at training, if at all.
    pub(crate) languages: Languages,
    pub(crate) vector_model: Option<Arc<VectorModel>>,
    /// Holds what the whole table showed at training, which a filtered or binarised table cannot show later.
    pub(crate) candidate_model: Option<Arc<CandidateModel>>,
    /// The pairs of a source and a target that the training's dictionaries mark as forbidden.
    pub(crate) forbidden: Arc<PairList>,
    /// The table's lines with short sources. A model has them only if it can give rare words and phrases
    /// their options.
    pub(crate) excerpt: Option<Arc<TableExcerpt>>,
    /// The language models that the candidate model's target words are from, each with its share. It is
    /// `None` if that is not known.
    pub(crate) language_models: Option<Vec<(Digest, f32)>>,
    /// Whether the model's file has the oldest format, version 1. Such a model serves only unknown words, and
    /// not rare words or spans.
    pub(crate) is_format_1: bool,
}

impl Model {
    /// Opens a model that this or any earlier version of lexfill wrote.
    pub fn open(path: &Path) -> Result<Self> {
        Self::load(&Store::open(path)?)
    }

    /// Like [`Self::open`], but also returns the file's unpacked content, which shares the model's memory.
    #[doc(hidden)]
    pub fn open_with_content(path: &Path) -> Result<(Self, Bytes)> {
        let store = Store::open(path)?;
        Ok((Self::load(&store)?, store.bytes_of_file()))
    }

    /// Opens a copy of the content that [`Self::open_with_content`] has returned. `path` serves for errors.
    #[doc(hidden)]
    pub fn from_content(path: &Path, content: &[u8]) -> Result<(Self, Bytes)> {
        let store = Store::copy_of(path, content)?;
        Ok((Self::load(&store)?, store.bytes_of_file()))
    }

    fn load(store: &Store) -> Result<Self> {
        let vector_model = VectorModel::load(store)?.map(Arc::new);
        let model = Self {
            languages: store.json("languages")?,
            is_format_1: store.version == 1,
            candidate_model: CandidateModel::load(store, vector_model.clone())?.map(Arc::new),
            vector_model,
            excerpt: store.optional("excerpt")?.map(Arc::new),
            language_models: store.optional::<Json<_>>("language_models")?.map(|json| json.0),
            forbidden: Arc::new(store.optional("forbidden")?.unwrap_or_default()),
        };
        // A file with neither a vector model nor a candidate model is reported as damaged.
        store.ensure(model.vector_model.is_some() || model.candidate_model.is_some())?;
        // Loading has checksummed many memory pages of the mapped file that most jobs never use again. Any
        // that are needed later come back from the file.
        store.release_pages();
        // Loading asks for every section of a sound file. If one is left over, the file lacks the section by
        // which some optional part is recognised, and so is damaged.
        store.ensure_all_read()?;
        Ok(model)
    }

    /// Returns the languages that were stated at training. One that was not is guessed from the table's
    /// words or, failing that, from the vectors' words.
    pub(crate) fn likeliest_languages(&self) -> Languages {
        let by_table = self.candidate_model.as_ref().map(|model| model.vocabulary().languages());
        let by_vectors = self.vector_model.as_ref().map(|model| {
            let space = model.space();
            Languages::guess_from_ranked(&space.source.words, &space.target.words)
        });
        self.languages.or(&by_table.unwrap_or_default()).or(&by_vectors.unwrap_or_default())
    }

    /// Makes the excerpt keep the table's own `vocabulary`, unless it has one. That is needed before the
    /// candidate model's vocabulary gets other words.
    pub(crate) fn keep_table_vocabulary(&mut self, vocabulary: &SystemVocabulary) {
        if let Some(excerpt) = self.excerpt.as_mut().and_then(Arc::get_mut) {
            excerpt.keep_vocabulary(vocabulary);
        }
    }

    /// Returns the vector model, or an error that tells the user how to train one.
    pub(crate) fn require_vector_model(&self) -> Result<&VectorModel> {
        let help = "train it with --source-vectors and --target-vectors";
        self.vector_model.as_deref().ok_or_else(|| Error::job("the model was trained without vectors", help))
    }

    /// Writes the model's file, which appears when the returned output is committed.
    pub(crate) fn write(&self, mut output: Output) -> Result<Output> {
        let mut sections = Sections::default();
        sections.add_json("languages", &self.languages);
        if let Some(vector_model) = &self.vector_model {
            vector_model.save(&mut sections)?;
        }
        if let Some(candidate_model) = &self.candidate_model {
            candidate_model.save(&mut sections);
        }
        if !self.forbidden.is_empty() {
            self.forbidden.save("forbidden", &mut sections);
        }
        if let Some(excerpt) = &self.excerpt {
            excerpt.save("excerpt", &mut sections);
        }
        if let Some(language_models) = &self.language_models {
            sections.add_json("language_models", language_models);
        }
        sections.write(&mut output).map_err(Error::io(output.path()))?;
        Ok(output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::vocabulary;
    use crate::testing::assert_fails;

    #[test]
    fn a_model_needs_at_least_one_of_its_two_parts() {
        let folder = tempfile::tempdir().unwrap();
        let reopened = |name: &str, candidate_model| {
            let path = folder.path().join(name);
            let model = Model {
                languages: Languages::default(),
                vector_model: None,
                candidate_model,
                forbidden: Arc::default(),
                excerpt: None,
                language_models: None,
                is_format_1: false,
            };
            model.write(Output::create(&path)?)?.commit()?;
            Model::open(&path)
        };
        assert_fails(reopened("empty", None), "damaged");

        let candidate_model = CandidateModel::unfitted(vocabulary("Haus=house", ""), None).unwrap();
        let model = reopened("table", Some(Arc::new(candidate_model))).unwrap();
        assert_fails(model.require_vector_model(), "without vectors");
    }
}
