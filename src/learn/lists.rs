//! Read-only containers that are used straight from a mapped model file.
//!
//! [`WeightedLists`] lays many [`WeightedTexts`] end to end in flat arrays, and finds each by its
//! index. [`WeightedListMap`] finds them by a word instead. [`Hashes`] turns a hash into an index,
//! for data whose keys need not be stored.

use std::ops::Range;

use super::weighted_texts::WeightedTexts;
use crate::error::Result;
use crate::sort;
use crate::store::array::Array;
use crate::store::buckets::Buckets;
use crate::store::runs::{are_run_ends, ends_of_runs, run_range};
use crate::store::words::{Strings, Words};
use crate::store::{Sections, Store, Stored, stored};

/// Lists of weighted texts, found by their index.
#[derive(Default)]
pub struct WeightedLists {
    /// For each list, where it ends in `texts` and `weights`. It starts where the list before it ends.
    ends: Array<u32>,
    texts: Strings,
    weights: Array<f32>,
}

// The closure checks that loaded arrays fit together. If they do not, the model file is damaged.
stored!(WeightedLists { ends, texts, weights }, |lists| {
    are_run_ends(&lists.ends, lists.len(), lists.texts.len()) && lists.weights.len() == lists.texts.len()
});

impl WeightedLists {
    pub fn new<'a>(lists: impl Iterator<Item = &'a WeightedTexts> + Clone) -> Self {
        Self::from_slice(&lists.collect::<Vec<_>>())
    }

    /// The body of [`Self::new`], kept out of that generic function so that it is compiled only once.
    fn from_slice(lists: &[&WeightedTexts]) -> Self {
        let items = lists.iter().flat_map(|list| list.iter());
        Self {
            ends: ends_of_runs(lists.iter().map(|list| list.0.len())),
            texts: items.clone().map(|(text, _)| text).collect(),
            weights: items.map(|(_, weight)| weight).collect(),
        }
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The number of texts in all lists together.
    pub fn text_count(&self) -> usize {
        self.texts.len()
    }

    pub fn get(&self, index: usize) -> WeightedList<'_> {
        let Range { start, end } = run_range(&self.ends, index);
        WeightedList { lists: self, start, end }
    }
}

/// A view of one list in a [`WeightedLists`].
#[derive(Clone, Copy)]
pub struct WeightedList<'a> {
    lists: &'a WeightedLists,
    /// The index of this list's first text among the texts of all lists. With it, a caller can keep
    /// more data on each text in an array of its own.
    pub start: usize,
    end: usize,
}

impl<'a> WeightedList<'a> {
    pub fn iter(self) -> impl ExactSizeIterator<Item = (&'a str, f32)> + Clone {
        (self.start..self.end).map(|index| (self.lists.texts.get(index), self.lists.weights[index]))
    }

    /// The texts whose weights pass a `test`, each with its index among the texts of all lists, and its
    /// weight. The others are not fetched.
    pub fn where_weight(self, test: impl Fn(f32) -> bool) -> impl Iterator<Item = (usize, &'a str, f32)> {
        let weights = self.lists.weights[self.start..self.end].iter().zip(self.start..);
        let passing = weights.filter(move |&(&weight, _)| test(weight));
        passing.map(move |(&weight, index)| (index, self.lists.texts.get(index), weight))
    }

    /// The sum of the list's weights.
    pub fn total(self) -> f32 {
        self.lists.weights[self.start..self.end].iter().sum()
    }
}

/// Lists of weighted texts, each found by a folded word.
#[derive(Default)]
pub struct WeightedListMap {
    /// The words, sorted. A word's row is the index of its list.
    pub keys: Words,
    pub lists: WeightedLists,
}

stored!(WeightedListMap { keys, lists }, |map| map.keys.len() == map.lists.len());

impl WeightedListMap {
    /// Takes folded words with their lists, in any order.
    pub fn new(pairs: impl IntoIterator<Item = (impl AsRef<str>, WeightedTexts)>) -> Self {
        let pairs: Vec<_> = pairs.into_iter().collect();
        Self::from_borrowed(pairs.iter().map(|(key, list)| (key.as_ref(), list)).collect())
    }

    /// The body of [`Self::new`], kept out of that generic function so that it is compiled only once.
    fn from_borrowed(mut pairs: Vec<(&str, &WeightedTexts)>) -> Self {
        sort::by_key(&mut pairs, |&(key, _)| key);
        Self {
            keys: pairs.iter().map(|&(key, _)| key).collect(),
            lists: WeightedLists::new(pairs.iter().map(|&(_, list)| list)),
        }
    }

    pub fn get(&self, folded: &str) -> Option<WeightedList<'_>> {
        // `Words::folded` finds exactly this spelling, and saves the work of folding it.
        self.keys.folded(folded).map(|row| self.lists.get(row))
    }
}

/// The keys of a read-only hash map. It gives each hash an index, at which its owner keeps the hash's value
/// in an array of its own.
#[derive(Default)]
pub struct Hashes {
    sorted: Array<u64>,
    /// Narrows a search down by the hash's leading bits. It is not stored, but rebuilt on loading.
    buckets: Buckets,
}

impl Stored for Hashes {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        self.sorted.save(name, sections);
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let sorted: Array<u64> = store.load(name)?;
        store.ensure(sorted.is_sorted())?;
        Ok(Self { buckets: Buckets::new(&sorted), sorted })
    }
}

impl Hashes {
    /// Takes distinct hashes with their values. The values come back in the order that [`Self::find`]
    /// indexes.
    pub fn new<T>(pairs: impl IntoIterator<Item = (u64, T)>) -> (Self, Vec<T>) {
        let mut pairs: Vec<(u64, T)> = pairs.into_iter().collect();
        pairs.sort_unstable_by_key(|(hash, _)| *hash);
        let (sorted, values): (Vec<u64>, Vec<T>) = pairs.into_iter().unzip();
        (Self { buckets: Buckets::new(&sorted), sorted: sorted.into() }, values)
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    /// The index of the value that belongs to `hash`.
    pub fn find(&self, hash: u64) -> Option<usize> {
        // `places` gives the few indices whose hashes may start with these 32 bits.
        self.buckets.places((hash >> 32) as u32).find(|&index| self.sorted[index] == hash)
    }
}

/// Extends a hash by one more number. The factor is 2⁶⁴ over the golden ratio, which spreads the bits well.
/// Model files hold the results, so this must never change.
pub fn mix(hash: u64, number: u64) -> u64 {
    (hash.rotate_left(23) ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_laid_out_in_the_order_of_their_words() {
        let list = |items: &[(&str, f32)]| items.iter().copied().collect::<WeightedTexts>();
        let map = WeightedListMap::new([
            ("haus", list(&[("house", 3.0), ("home", 1.0)])),
            ("baum", list(&[("tree", 2.0)])),
        ]);
        let haus = map.get("haus").unwrap();
        assert_eq!(haus.iter().collect::<Vec<_>>(), [("house", 3.0), ("home", 1.0)]);
        // The one text of "baum" comes first, so those of "haus" start at 1.
        assert_eq!((haus.start, haus.total()), (1, 4.0));
        assert!(map.get("hund").is_none());
    }

    #[test]
    fn a_hash_finds_its_value() {
        let (hashes, values) = Hashes::new((0..100).map(|number| (mix(1, number), number)));
        assert!((0..100).all(|number| values[hashes.find(mix(1, number)).unwrap()] == number));
        assert_eq!(hashes.find(mix(1, 100)), None);
    }
}
