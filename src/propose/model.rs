//! The model: everything that training learns, and the reading and writing of its file.
//!
//! A model has a vector model, learned from word vectors and seed pairs, or a candidate model, learned
//! from a system's table, or both. Each of them saves and loads its own sections of the file.

use std::path::Path;
use std::sync::Arc;

use super::candidate_model::CandidateModel;
use crate::error::{Error, Result};
use crate::induction::{PairList, VectorModel};
use crate::io::Output;
use crate::language::Languages;
use crate::store::{Sections, Store, Stored};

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
    /// Whether the model's file has the oldest format, version 1. Such a model serves only unknown words, and
    /// not rare words or spans.
    pub(crate) is_format_1: bool,
}

impl Model {
    /// Opens a model that this or any earlier version of lexfill wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let store = Store::open(path)?;
        let vector_model = VectorModel::load(&store)?.map(Arc::new);
        let model = Self {
            languages: store.json("languages")?,
            is_format_1: store.version == 1,
            candidate_model: CandidateModel::load(&store, vector_model.clone())?.map(Arc::new),
            vector_model,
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

    /// Returns the vector model, or an error that tells the user how to train one.
    pub(crate) fn require_vector_model(&self) -> Result<&VectorModel> {
        let help = "train it with --source-vectors and --target-vectors";
        self.vector_model.as_deref().ok_or_else(|| Error::job("the model was trained without vectors", help))
    }

    pub(crate) fn save(&self, mut output: Output) -> Result<()> {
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
        sections.write(&mut output).map_err(Error::io(output.path()))?;
        output.commit()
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
                is_format_1: false,
            };
            model.save(Output::create(&path)?)?;
            Model::open(&path)
        };
        assert_fails(reopened("empty", None), "damaged");

        let candidate_model = CandidateModel::unfitted(vocabulary("Haus=house", ""), None).unwrap();
        let model = reopened("table", Some(Arc::new(candidate_model))).unwrap();
        assert_fails(model.require_vector_model(), "without vectors");
    }
}
