//! Everything that training learns, in one file.

use std::path::Path;
use std::sync::Arc;

use super::CandidateModel;
use crate::error::{Error, Result};
use crate::induction::{VectorModel, Wordlist};
use crate::io::Output;
use crate::language::Languages;
use crate::store::{Sections, Store, Stored};

/// What [`train`](crate::train) wrote. A clone is free.
#[derive(Clone)]
pub struct Model {
    pub(crate) languages: Languages,
    /// What was learned from vectors.
    pub(crate) vector_model: Option<Arc<VectorModel>>,
    /// What was learned from the system, which a filtered or binarised table cannot tell later.
    pub(crate) candidate_model: Option<Arc<CandidateModel>>,
    /// The pairs that the dictionaries rule out.
    pub(crate) forbidden: Arc<Wordlist>,
    /// Such a model serves unknown words alone.
    pub(crate) is_format_1: bool,
}

impl Model {
    /// Opens a model of this or any earlier version.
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
        store.ensure(model.vector_model.is_some() || model.candidate_model.is_some())?;
        store.release_pages();
        store.ensure_all_read().map(|()| model)
    }

    /// As stated at training, or else as its words seem.
    pub(crate) fn likeliest_languages(&self) -> Languages {
        let by_table =
            self.candidate_model.as_ref().map(|candidate_model| candidate_model.vocabulary().languages());
        let by_vectors = self.vector_model.as_ref().map(|vector_model| {
            Languages::of_ranked(&vector_model.space().source.words, &vector_model.space().target.words)
        });
        self.languages.or(&by_table.unwrap_or_default()).or(&by_vectors.unwrap_or_default())
    }

    pub(crate) fn require_vector_model(&self) -> Result<&VectorModel> {
        let help = "train it with --source-vectors and --target-vectors";
        self.vector_model.as_deref().ok_or_else(|| Error::job("the model was trained without vectors", help))
    }

    pub(crate) fn save(&self, mut output: Output) -> Result<()> {
        let mut sections = Sections::default();
        sections.add_json("languages", &self.languages);
        self.vector_model.iter().try_for_each(|vector_model| vector_model.save(&mut sections))?;
        self.candidate_model.iter().for_each(|candidate_model| candidate_model.save(&mut sections));
        if !self.forbidden.is_empty() {
            self.forbidden.save("forbidden", &mut sections);
        }
        sections.write(&mut output).map_err(Error::io(output.path()))?;
        output.commit()
    }
}
