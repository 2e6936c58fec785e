//! Everything that training learns, in one file.

use std::path::Path;
use std::sync::Arc;

use super::Guesser;
use crate::induction::{Inducer, Wordlist};
use crate::support::error::{Error, Result};
use crate::support::io::Output;
use crate::support::language::Languages;
use crate::support::store::{Sections, Store, Stored};

/// What [`train`](crate::train) wrote. A clone is free.
#[derive(Clone)]
pub struct Model {
    pub(crate) languages: Languages,
    /// What was learned from vectors.
    pub(crate) inducer: Option<Arc<Inducer>>,
    /// What was learned from the system, which a filtered or binarised table cannot tell later.
    pub(crate) guesser: Option<Arc<Guesser>>,
    /// The pairs that the dictionaries rule out.
    pub(crate) forbidden: Arc<Wordlist>,
    /// Such a model serves unknown words alone.
    pub(crate) is_format_1: bool,
}

impl Model {
    /// Opens a model of this or any earlier version.
    pub fn open(path: &Path) -> Result<Self> {
        let store = Store::open(path)?;
        let inducer = Inducer::load(&store)?.map(Arc::new);
        let model = Self {
            languages: store.json("languages")?,
            is_format_1: store.version == 1,
            guesser: Guesser::load(&store, inducer.clone())?.map(Arc::new),
            inducer,
            forbidden: Arc::new(store.optional("forbidden")?.unwrap_or_default()),
        };
        store.ensure(model.inducer.is_some() || model.guesser.is_some())?;
        store.release_pages();
        store.ensure_all_read().map(|()| model)
    }

    /// As stated at training, or else as its words seem.
    pub(crate) fn likeliest_languages(&self) -> Languages {
        let by_table = self.guesser.as_ref().map(|guesser| guesser.vocabulary().languages());
        let by_vectors = self.inducer.as_ref().map(|inducer| {
            Languages::of_ranked(&inducer.space().source.words, &inducer.space().target.words)
        });
        self.languages.or(&by_table.unwrap_or_default()).or(&by_vectors.unwrap_or_default())
    }

    pub(crate) fn require_inducer(&self) -> Result<&Inducer> {
        let help = "train it with --source-vectors and --target-vectors";
        self.inducer.as_deref().ok_or_else(|| Error::job("the model was trained without vectors", help))
    }

    pub(crate) fn save(&self, mut output: Output) -> Result<()> {
        let mut sections = Sections::default();
        sections.add_json("languages", &self.languages);
        self.inducer.iter().try_for_each(|inducer| inducer.save(&mut sections))?;
        self.guesser.iter().for_each(|guesser| guesser.save(&mut sections));
        if !self.forbidden.is_empty() {
            self.forbidden.save("forbidden", &mut sections);
        }
        sections.write(&mut output).map_err(Error::io(output.path()))?;
        output.commit()
    }
}
