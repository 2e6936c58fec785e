//! Finds the bigrams of a probing model by asking for pairs of words.
//!
//! A bigram's key is the XOR of two hashes, one for each word. Billions of keys are tried, and a Bloom filter
//! rules out nearly all of them. Even the filter is too large for the processor's cache. So it is divided into
//! *shards* by a key's highest bits, and all the keys of one shard are tried together.

use super::hash_table::HashTable;
use super::ngram::WordId;
use crate::parallel;

/// A pair of words is asked for if the product of their ranks by probability is at most this. So all pairs
/// of the 16,000 commonest words are, and the word of rank 200,000 with each of the 1,300 commonest.
pub const MAX_RANK_PRODUCT: usize = 1 << 28;
/// This many of a key's highest bits give its shard.
const SHARD_BITS: u32 = 10;
const SHARD_COUNT: usize = 1 << SHARD_BITS;
/// This many shards are searched in parallel before their bigrams are visited, which bounds the memory.
const SHARDS_PER_BATCH: usize = 64;
/// The filter has a 64-bit cell for about this many bigrams.
const BIGRAMS_PER_CELL: u64 = 4;

/// A word with its hash for one of a bigram's two places.
#[derive(Clone, Copy)]
struct Word {
    hash: u64,
    /// The most probable word has the rank 1.
    rank: u32,
    id: WordId,
}

/// Gives a word's part of a bigram's key.
type WordHash = fn(WordId) -> u64;

pub struct PairSearch<'a> {
    bigrams: &'a HashTable,
    filter: Filter,
    max_rank_product: usize,
}

impl<'a> PairSearch<'a> {
    pub fn new(bigrams: &'a HashTable, bigram_count: u64, max_rank_product: usize) -> Self {
        Self { bigrams, filter: Filter::new(bigrams.keys(), bigram_count), max_rank_product }
    }

    /// Visits the first word, the second word and the table's value of each bigram that is found, in no
    /// particular order. `ranked` are the words to ask about, most probable first.
    pub fn for_each(
        &self,
        ranked: &[WordId],
        [first_hash, second_hash]: [WordHash; 2],
        visit: &mut dyn FnMut(WordId, WordId, &[u8]),
    ) {
        let words =
            |hash: WordHash| (1..).zip(ranked).map(move |(rank, &id)| Word { hash: hash(id), rank, id });
        // Each pair that is asked for has a word among this many of the commonest.
        let common_count = self.max_rank_product.isqrt();

        let common_firsts = words(first_hash).take(common_count).collect();
        self.for_each_pair(common_firsts, words(second_hash), visit);

        let common_seconds = words(second_hash).take(common_count).collect();
        let rare_firsts = words(first_hash).skip(common_count);
        self.for_each_pair(common_seconds, rare_firsts, &mut |second, first, value| {
            visit(first, second, value);
        });
    }

    /// Visits each bigram of one of the `common` words and one of the `partners`, which come in order of rank.
    fn for_each_pair(
        &self,
        common: Vec<Word>,
        partners: impl Iterator<Item = Word>,
        visit: &mut dyn FnMut(WordId, WordId, &[u8]),
    ) {
        let mut partners_by_shard = vec![Vec::new(); SHARD_COUNT];
        for partner in partners {
            partners_by_shard[shard_of(partner.hash)].push(partner);
        }

        for start in (0..SHARD_COUNT).step_by(SHARDS_PER_BATCH) {
            let shards = start..start + SHARDS_PER_BATCH;
            let batch = parallel::map(shards, |shard| self.pairs_in(shard, &common, &partners_by_shard));
            for (word, partner, value) in batch.into_iter().flatten() {
                visit(word, partner, value);
            }
        }
    }

    /// Finds the common word, the partner and the table's value of each bigram whose key is in this shard.
    fn pairs_in(
        &self,
        shard: usize,
        common: &[Word],
        partners_by_shard: &[Vec<Word>],
    ) -> Vec<(WordId, WordId, &[u8])> {
        let mut past_filter = Vec::new();
        for word in common {
            // A key is the XOR of two hashes, so its shard is the XOR of their shards.
            let partners = &partners_by_shard[shard ^ shard_of(word.hash)];
            let max_rank = self.max_rank_product / word.rank as usize;
            for partner in partners.iter().take_while(|partner| partner.rank as usize <= max_rank) {
                let key = word.hash ^ partner.hash;
                if self.filter.may_have(key) {
                    past_filter.push((word.id, partner.id, key));
                }
            }
        }
        // Each lookup in the table misses the cache. In a loop of their own, the processor overlaps the misses.
        let look_up = |(word, partner, key)| Some((word, partner, self.bigrams.get(key)?));
        past_filter.into_iter().filter_map(look_up).collect()
    }
}

fn shard_of(hash: u64) -> usize {
    (hash >> (u64::BITS - SHARD_BITS)) as usize
}

/// A Bloom filter of a table's keys, which has about a tenth of the table's size. The store's `KeyFilter` would
/// not do here, because it hashes a key again, and so would scatter a shard's keys over the whole filter.
struct Filter {
    cells: Vec<u64>,
    /// Shifting a key right by this gives its cell.
    shift: u32,
}

impl Filter {
    fn new(keys: impl Iterator<Item = u64>, count: u64) -> Self {
        let cell_count = (count / BIGRAMS_PER_CELL).max(2).next_power_of_two();
        let mut filter = Self { cells: vec![0; cell_count as usize], shift: u64::BITS - cell_count.ilog2() };
        for key in keys {
            filter.cells[(key >> filter.shift) as usize] |= Self::bits_of(key);
        }
        filter
    }

    #[inline]
    fn may_have(&self, key: u64) -> bool {
        let bits = Self::bits_of(key);
        self.cells[(key >> self.shift) as usize] & bits == bits
    }

    /// Three of a cell's bits, chosen by the key's middle, since its lowest bits are poorly mixed.
    #[inline]
    fn bits_of(key: u64) -> u64 {
        1 << (key >> 16 & 63) | 1 << (key >> 22 & 63) | 1 << (key >> 28 & 63)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::header::Cursor;
    use super::*;

    const HASHES: [WordHash; 2] = [
        |word| (u64::from(word) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15),
        |word| (u64::from(word) + 1).wrapping_mul(0xbf58_476d_1ce4_e5b9),
    ];

    /// Builds KenLM's table of these bigrams, whose values are empty.
    fn table_of(bigrams: &[(WordId, WordId)]) -> HashTable {
        let mut buckets = vec![0_u64; 2 * bigrams.len()];
        for &(first, second) in bigrams {
            let key = HASHES[0](first) ^ HASHES[1](second);
            let mut bucket = (key % buckets.len() as u64) as usize;
            while buckets[bucket] != 0 {
                bucket = (bucket + 1) % buckets.len();
            }
            buckets[bucket] = key;
        }
        let bytes: Vec<u8> = buckets.iter().flat_map(|key| key.to_le_bytes()).collect();
        HashTable::read(&mut Cursor::new(bytes.into()), buckets.len() as u64, 0).unwrap()
    }

    #[test]
    fn each_bigram_within_the_rank_product_is_found_once() {
        let pairs = (0..90).flat_map(|first| (0..90).map(move |second| (first, second)));
        let bigrams: Vec<_> = pairs.filter(|(first, second)| (first + 2 * second) % 5 < 2).collect();
        let table = table_of(&bigrams);
        // The word 89 has the rank 1, and the word 0 the rank 90.
        let ranked: Vec<WordId> = (0..90).rev().collect();

        for max_rank_product in [1, 48, 49, 50, 1000, 8100] {
            let mut found = BTreeSet::new();
            let search = PairSearch::new(&table, bigrams.len() as u64, max_rank_product as usize);
            search.for_each(&ranked, HASHES, &mut |first, second, _| assert!(found.insert((first, second))));

            let is_asked = |&(first, second): &(u32, u32)| (90 - first) * (90 - second) <= max_rank_product;
            assert_eq!(found, bigrams.iter().copied().filter(is_asked).collect(), "{max_rank_product}");
        }
    }
}
