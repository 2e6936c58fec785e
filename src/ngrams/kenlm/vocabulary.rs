//! The vocabulary of a binary KenLM model, which finds a word's id by the word's hash.
//!
//! A probing model has a hash table from hashes to ids. A trie has a sorted list of hashes, and a word's id
//! is its place in that list, counted from 1. Neither holds `<unk>`, whose id is 0.

use bytes::Bytes;

use super::hash_table::HashTable;
use super::header::{Cursor, DAMAGED, Fault, Header, Structure, UNKNOWN_VERSION, number_at};
use super::ngram::WordId;

const HASH_BYTES: usize = size_of::<u64>();

pub struct Vocabulary {
    ids: Ids,
    /// The number of words, with `<unk>`. Every id is less than this.
    pub size: WordId,
}

enum Ids {
    Hashed(HashTable),
    Sorted(Bytes),
}

impl Vocabulary {
    pub fn read(cursor: &mut Cursor, header: &Header) -> Result<Self, Fault> {
        let word_count = header.counts[0];
        let start = cursor.take(size_of::<u64>() as u64)?;
        let (ids, size) = match header.structure {
            Structure::Probing { .. } => {
                if number_at::<u32>(&start, 0) != 0 {
                    return Err(UNKNOWN_VERSION);
                }
                let table = HashTable::read(cursor, header.buckets_for(word_count), size_of::<WordId>())?;
                (Ids::Hashed(table), u64::from(number_at::<u32>(&start, size_of::<u32>())))
            }
            Structure::Trie { .. } => {
                let hash_count = number_at::<u64>(&start, 0).min(word_count + 1);
                let mut hashes = cursor.take(word_count * HASH_BYTES as u64)?;
                hashes.truncate(hash_count as usize * HASH_BYTES);
                (Ids::Sorted(hashes), hash_count + 1)
            }
        };

        // The header does not count `<unk>` if the ARPA file lacked it.
        if size == 0 || !(word_count..=word_count + 1).contains(&size) {
            return Err(DAMAGED);
        }
        Ok(Self { ids, size: size.try_into().map_err(|_| DAMAGED)? })
    }

    /// The id of a word, which is 0 if the model lacks it.
    #[inline]
    pub fn id(&self, word: &[u8]) -> WordId {
        let hash = murmur2::murmur64a(word, 0);
        let id = match &self.ids {
            Ids::Hashed(table) => table.get(hash).map(|value| number_at(value, 0)),
            Ids::Sorted(hashes) => {
                let hash_at = |index: u64| number_at(hashes, index as usize * HASH_BYTES);
                let count = (hashes.len() / HASH_BYTES) as u64;
                find_evenly_spread(hash, 0..count, u64::MAX, hash_at).map(|index| index as WordId + 1)
            }
        };
        // Only a damaged file has a higher id.
        id.filter(|&id| id < self.size).unwrap_or(0)
    }
}

/// Finds `key` among sorted keys that are spread evenly from 0 to `highest`. Each step guesses the place from
/// the key's value, which takes far fewer steps than a binary search.
#[inline]
pub fn find_evenly_spread(
    key: u64,
    mut places: std::ops::Range<u64>,
    mut highest: u64,
    key_at: impl Fn(u64) -> u64,
) -> Option<u64> {
    let mut lowest = 0;
    while !places.is_empty() && (lowest..=highest).contains(&key) {
        // Halving keeps the numbers within `i64`, which converts to a float in one instruction.
        let share = ((key - lowest) / 2) as i64 as f32 / ((highest - lowest) / 2 + 1) as i64 as f32;
        let offset = (share * (places.end - places.start) as i64 as f32) as i64 as u64;
        let place = (places.start + offset).min(places.end - 1);

        let found = key_at(place);
        if found == key {
            return Some(place);
        } else if found < key {
            places.start = place + 1;
            lowest = found;
        } else {
            places.end = place;
            highest = found;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn guessing_finds_what_a_binary_search_finds(keys in prop::collection::btree_set(0..300_u64, 0..100), key in 0..300_u64) {
            let keys: Vec<u64> = keys.into_iter().collect();
            let found = find_evenly_spread(key, 0..keys.len() as u64, 299, |place| keys[place as usize]);
            prop_assert_eq!(found, keys.binary_search(&key).ok().map(|place| place as u64));
        }
    }
}
