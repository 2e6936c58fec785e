//! Many [`WeightedTexts`] laid end to end, as a model stores them, and two ways to find one.

use std::ops::Range;

use super::weighted_texts::WeightedTexts;
use crate::error::Result;
use crate::store::array::Array;
use crate::store::buckets::Buckets;
use crate::store::words::{Strings, Words, are_ends, ends, run};
use crate::store::{Sections, Store, Stored, stored};

#[derive(Default)]
pub struct WeightedLists {
    ends: Array<u32>,
    texts: Strings,
    weights: Array<f32>,
}

stored!(WeightedLists { ends, texts, weights }, |lists| {
    are_ends(&lists.ends, lists.len(), lists.texts.len()) && lists.weights.len() == lists.texts.len()
});

impl WeightedLists {
    pub fn new<'a>(lists: impl Iterator<Item = &'a WeightedTexts> + Clone) -> Self {
        let items = lists.clone().flat_map(WeightedTexts::iter);
        Self {
            ends: ends(lists.map(|shares| shares.0.len())),
            texts: items.clone().map(|(text, _)| text).collect(),
            weights: items.map(|(_, weight)| weight).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// How many items all lists have together.
    pub fn items(&self) -> usize {
        self.texts.len()
    }

    pub fn get(&self, nth: usize) -> WeightedList<'_> {
        let Range { start, end } = run(&self.ends, nth);
        WeightedList { lists: self, start, end }
    }
}

#[derive(Clone, Copy)]
pub struct WeightedList<'a> {
    lists: &'a WeightedLists,
    /// The number of its first item among those of all lists.
    pub start: usize,
    end: usize,
}

impl<'a> WeightedList<'a> {
    pub fn iter(self) -> impl ExactSizeIterator<Item = (&'a str, f32)> + Clone {
        (self.start..self.end).map(|at| (self.lists.texts.get(at), self.lists.weights[at]))
    }

    pub fn total(self) -> f32 {
        self.lists.weights[self.start..self.end].iter().sum()
    }
}

/// Lists by folded words.
#[derive(Default)]
pub struct WeightedListMap {
    pub keys: Words,
    pub lists: WeightedLists,
}

stored!(WeightedListMap { keys, lists }, |table| table.keys.len() == table.lists.len());

impl WeightedListMap {
    /// The keys end up sorted.
    pub fn new(entries: impl IntoIterator<Item = (impl AsRef<str>, WeightedTexts)>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by(|a, b| a.0.as_ref().cmp(b.0.as_ref()));
        Self {
            keys: entries.iter().map(|(key, _)| key).collect(),
            lists: WeightedLists::new(entries.iter().map(|(_, list)| list)),
        }
    }

    pub fn get(&self, folded: &str) -> Option<WeightedList<'_>> {
        self.keys.folded(folded).map(|row| self.lists.get(row))
    }
}

/// Hashes, each with its place in some other array.
#[derive(Default)]
pub struct Hashes {
    sorted: Array<u64>,
    buckets: Buckets,
}

impl Stored for Hashes {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        self.sorted.save(name, sections);
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let sorted: Array<u64> = store.load(name)?;
        store.ensure(sorted.is_sorted()).map(|()| Self { buckets: Buckets::new(&sorted), sorted })
    }
}

impl Hashes {
    /// Also returns the values, in the places that [`Self::find`] gives.
    pub fn new<T>(entries: impl IntoIterator<Item = (u64, T)>) -> (Self, Vec<T>) {
        let mut entries: Vec<(u64, T)> = entries.into_iter().collect();
        entries.sort_unstable_by_key(|(hash, _)| *hash);
        let (sorted, values): (Vec<u64>, Vec<T>) = entries.into_iter().unzip();
        (Self { buckets: Buckets::new(&sorted), sorted: sorted.into() }, values)
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    pub fn find(&self, hash: u64) -> Option<usize> {
        self.buckets.places((hash >> 32) as u32).find(|&at| self.sorted[at] == hash)
    }
}

/// Stirs `part` into a hash. Model files hold the results, so this must never change.
pub fn mix(hash: u64, part: u64) -> u64 {
    (hash.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
