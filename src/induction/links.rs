//! Translations that were observed rather than learned: Wikipedia's linked titles, and words of
//! third languages that a dictionary ties to both sides.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::store::array::Array;
use crate::store::words::Words;
use crate::store::{Sections, Store};
use crate::text::fold;

/// A third-language word with more translations than this says nothing about any of them.
const MOST_PER_SIDE: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// A page that has a title in both languages.
    Title,
    /// A page or a word of a third language.
    Third,
}

/// A row of the BPR paper's matrix: something that stands for these words on each side.
pub struct Bridge {
    pub route: Route,
    /// In lower case.
    pub sources: Vec<String>,
    /// Rows of the target vectors.
    pub targets: Vec<usize>,
}

impl Bridge {
    /// `None` unless it joins a one-word source to a candidate target.
    pub fn new<'a>(
        route: Route,
        sources: impl Iterator<Item = &'a str>,
        targets: impl Iterator<Item = &'a str>,
        candidates: &Words,
    ) -> Option<Self> {
        let mut sources: Vec<String> =
            sources.filter(|source| !source.contains(' ')).map(|source| fold(source).into_owned()).collect();
        let mut targets: Vec<usize> = targets.filter_map(|target| candidates.commonest(target)).collect();
        sources.sort_unstable();
        sources.dedup();
        targets.sort_unstable();
        targets.dedup();
        [sources.len(), targets.len()]
            .iter()
            .all(|count| (1..=MOST_PER_SIDE).contains(count))
            .then_some(Self { route, sources, targets })
    }
}

/// How strongly the bridges tie a source word to one target.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Tie {
    pub target: u32,
    pub titles: u32,
    pub thirds: u32,
    /// The third-language bridges, each divided by the number of pairs that it makes.
    pub weight: f32,
}

impl Tie {
    pub fn signal(&self) -> &'static str {
        if self.titles > 0 { "titles" } else { "third" }
    }
}

/// The bridges, by source word.
#[derive(Clone)]
pub struct Links {
    sources: Words,
    ends: Array<u32>,
    ties: Array<Tie>,
}

impl Links {
    pub fn new(bridges: &[Bridge]) -> Self {
        let mut ties = BTreeMap::<&str, BTreeMap<usize, Tie>>::new();
        for Bridge { route, sources, targets } in bridges {
            for (source, &target) in
                sources.iter().flat_map(|source| targets.iter().map(move |target| (source, target)))
            {
                let tie = ties
                    .entry(source)
                    .or_default()
                    .entry(target)
                    .or_insert(Tie { target: target as u32, ..Tie::default() });
                match route {
                    Route::Title => tie.titles += 1,
                    Route::Third => {
                        (tie.thirds, tie.weight) =
                            (tie.thirds + 1, tie.weight + 1.0 / (sources.len() * targets.len()) as f32)
                    }
                }
            }
        }
        let ends = crate::store::words::ends(ties.values().map(BTreeMap::len));
        Self {
            sources: ties.keys().collect(),
            ends,
            ties: ties.values().flat_map(BTreeMap::values).copied().collect(),
        }
    }

    pub fn of(&self, word: &str) -> &[Tie] {
        self.sources.commonest(word).map_or(&[], |row| &self.ties[crate::store::words::run(&self.ends, row)])
    }

    /// A word's `count` strongest ties, each with its share of all.
    pub fn strongest(&self, word: &str, count: usize) -> Vec<(Tie, f32)> {
        let strength = |tie: &Tie| tie.titles as f32 + tie.weight;
        let total: f32 = self.of(word).iter().map(strength).sum();
        let mut ties: Vec<(Tie, f32)> =
            self.of(word).iter().map(|tie| (*tie, strength(tie) / total)).collect();
        ties.sort_by(|a, b| b.1.total_cmp(&a.1));
        ties.truncate(count);
        ties
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        sections.add_words("links.sources", &self.sources);
        sections.add("links.ends", 1, &self.ends);
        sections.add_records("links.ties", &self.ties);
    }

    pub fn load(store: &Store, targets: usize) -> Result<Option<Self>> {
        if !store.has("links.ends") {
            return Ok(None);
        }
        let (sources, ties): (Words, Array<Tie>) =
            (store.words("links.sources")?, store.records("links.ties")?);
        store.ensure(ties.iter().all(|tie| (tie.target as usize) < targets))?;
        Ok(Some(Self { ends: store.ends("links.ends", sources.len(), ties.len())?, sources, ties }))
    }
}
