//! The user's dictionaries as a model keeps them: whole, whether their words have vectors or not.

use std::collections::BTreeMap;

use crate::dictionary::Dictionary;
use crate::error::Result;
use crate::store::{Sections, Store};
use crate::text::fold;
use crate::words::{Words, ends, run};

#[derive(Default)]
pub struct Wordlist {
    sources: Words,
    ends: Vec<u32>,
    targets: Words,
}

impl Wordlist {
    pub fn new(dictionaries: &[Dictionary]) -> Self {
        let mut entries = BTreeMap::<&str, Vec<&str>>::new();
        let mut seen = foldhash::HashSet::default();
        for pair in dictionaries
            .iter()
            .flat_map(|dictionary| &dictionary.pairs)
            .filter(|pair| seen.insert((&pair.source, fold(&pair.target))))
        {
            entries.entry(&pair.source).or_default().push(&pair.target);
        }
        Self {
            sources: entries.keys().collect(),
            ends: ends(entries.values().map(Vec::len)),
            targets: entries.values().flatten().collect(),
        }
    }

    /// Of the exact spelling, or else of one in another case.
    pub fn translations(&self, word: &str) -> impl Iterator<Item = &str> {
        self.sources
            .find(word)
            .into_iter()
            .flat_map(|row| run(&self.ends, row))
            .map(|at| self.targets.get(at))
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        sections.add_words("dictionary.sources", &self.sources);
        sections.add("dictionary.ends", 1, &self.ends);
        sections.add_words("dictionary.targets", &self.targets);
    }

    pub fn load(store: &Store) -> Result<Self> {
        let (sources, targets) = (store.words("dictionary.sources")?, store.words("dictionary.targets")?);
        Ok(Self { ends: store.ends("dictionary.ends", sources.len(), targets.len())?, sources, targets })
    }
}
