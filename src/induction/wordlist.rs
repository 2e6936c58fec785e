//! The user's dictionaries as a model keeps them: whole, whether their words have vectors or not.

use crate::error::Result;
use crate::formats::dictionary::Pair;
use crate::store::array::Array;
use crate::store::words::{Words, ends, run};
use crate::store::{Sections, Store, Stored};
use crate::text::fold;

#[derive(Default)]
pub struct Wordlist {
    sources: Words,
    ends: Array<u32>,
    targets: Words,
    /// For each target; empty if all have 1.
    weights: Array<f32>,
}

impl Wordlist {
    pub fn new<'a>(pairs: impl Iterator<Item = &'a Pair>) -> Self {
        let mut seen = foldhash::HashSet::default();
        let mut pairs: Vec<&Pair> =
            pairs.filter(|pair| seen.insert((&pair.source, fold(&pair.target)))).collect();
        pairs.sort_by_key(|pair| &pair.source);
        let entries = || pairs.chunk_by(|a, b| a.source == b.source);
        let is_weighted = pairs.iter().any(|pair| pair.weight != 1.0);
        Self {
            sources: entries().map(|same| &same[0].source).collect(),
            ends: ends(entries().map(<[_]>::len)),
            targets: pairs.iter().map(|pair| &pair.target).collect(),
            weights: pairs.iter().filter(|_| is_weighted).map(|pair| pair.weight).collect(),
        }
    }

    /// Of the exact spelling, or else of one in another case; each with its weight.
    pub fn translations(&self, word: &str) -> impl Iterator<Item = (&str, f32)> {
        let rows = self.sources.find(word).into_iter().flat_map(|row| run(&self.ends, row));
        rows.map(|at| (self.targets.get(at), self.weights.get(at).copied().unwrap_or(1.0)))
    }

    pub fn has(&self, word: &str, target: &str) -> bool {
        self.translations(word).any(|(listed, _)| fold(listed) == fold(target))
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }
}

impl Stored for Wordlist {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        sections.add_words(&format!("{name}.sources"), &self.sources);
        sections.add(&format!("{name}.ends"), 1, &self.ends);
        sections.add_words(&format!("{name}.targets"), &self.targets);
        if !self.weights.is_empty() {
            sections.add(&format!("{name}.weights"), 1, &self.weights);
        }
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let part = |part: &str| format!("{name}.{part}");
        let (sources, targets) = (store.words(&part("sources"))?, store.words(&part("targets"))?);
        let weights: Array<f32> = store.optional(&part("weights"))?.unwrap_or_default();
        store.ensure(weights.is_empty() || weights.len() == targets.len())?;
        Ok(Self { ends: store.ends(&part("ends"), sources.len(), targets.len())?, sources, targets, weights })
    }
}
