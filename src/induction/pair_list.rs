//! The pairs of the user's dictionaries, in the form in which a model stores them and looks them up.
//!
//! Seed pairs are only those whose words have vectors. A model of the ensemble method also keeps all pairs as
//! text in a [`PairList`], so that it can still offer a translation that has no vector. Another such list
//! holds the pairs that the dictionaries forbid.

use crate::error::Result;
use crate::formats::dictionary::DictionaryPair;
use crate::sort;
use crate::store::array::Array;
use crate::store::runs::{ends_of_runs, run_range};
use crate::store::words::Words;
use crate::store::{Sections, Store, Stored};
use crate::text::fold;

/// Source words, each with its weighted translations.
#[derive(Default)]
pub struct PairList {
    sources: Words,
    /// For each source word, where its translations end in `targets`.
    ends: Array<u32>,
    targets: Words,
    /// Each target's weight, as its dictionary gives it. The array is empty if all weights are 1.
    weights: Array<f32>,
}

impl PairList {
    /// Of a word's translations that differ only in case, the first is kept.
    pub fn new<'a>(pairs: impl Iterator<Item = &'a DictionaryPair>) -> Self {
        Self::from_pairs(pairs.collect())
    }

    /// The body of [`Self::new`], kept apart so that it is not compiled anew for each type of iterator.
    fn from_pairs(mut pairs: Vec<&DictionaryPair>) -> Self {
        let mut seen = foldhash::HashSet::default();
        pairs.retain(|&pair| seen.insert((&pair.source, fold(&pair.target))));
        sort::by(&mut pairs, |a, b| a.source.cmp(&b.source));

        let by_source = || pairs.chunk_by(|a, b| a.source == b.source);
        let is_weighted = pairs.iter().any(|pair| pair.weight != 1.0);
        Self {
            sources: by_source().map(|same| &same[0].source).collect(),
            ends: ends_of_runs(by_source().map(<[_]>::len)),
            targets: pairs.iter().map(|pair| &pair.target).collect(),
            weights: if is_weighted {
                pairs.iter().map(|pair| pair.weight).collect()
            } else {
                Array::default()
            },
        }
    }

    /// The word's translations with their weights. If its exact spelling is not listed, one in another case
    /// serves.
    pub fn translations(&self, word: &str) -> impl Iterator<Item = (&str, f32)> {
        let indices = self.sources.find(word).map_or(0..0, |row| run_range(&self.ends, row));
        indices.map(|index| (self.targets.get(index), self.weights.get(index).copied().unwrap_or(1.0)))
    }

    /// Whether `target`, ignoring case, is among the word's [`Self::translations`].
    pub fn has(&self, word: &str, target: &str) -> bool {
        self.translations(word).any(|(listed, _)| fold(listed) == fold(target))
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }
}

impl Stored for PairList {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        sections.add_words(&format!("{name}.sources"), &self.sources);
        // The 1 is the number of values in a row, which makes a section a plain list.
        sections.add(&format!("{name}.ends"), 1, &self.ends);
        sections.add_words(&format!("{name}.targets"), &self.targets);
        if !self.weights.is_empty() {
            sections.add(&format!("{name}.weights"), 1, &self.weights);
        }
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let sources = store.words(&format!("{name}.sources"))?;
        let targets = store.words(&format!("{name}.targets"))?;
        let weights: Array<f32> = store.optional(&format!("{name}.weights"))?.unwrap_or_default();
        store.ensure(weights.is_empty() || weights.len() == targets.len())?;
        let ends = store.run_ends(&format!("{name}.ends"), sources.len(), targets.len())?;
        Ok(Self { sources, ends, targets, weights })
    }
}
