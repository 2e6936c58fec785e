//! KenLM's probing data structure: an array of unigrams, and a hash table for each higher order.
//!
//! A table stores an n-gram's hash and not its words. So the n-grams cannot be listed, and
//! [`Probing::for_each_bigram`] has to ask for pairs of words instead.

use bytes::Bytes;

use super::hash_table::HashTable;
use super::header::{Cursor, Fault, Header, number_at};
use super::ngram::{Found, Search, WordId};
use crate::parallel;

const FLOAT_BYTES: usize = size_of::<f32>();
/// KenLM multiplies the hash of an n-gram by this before it adds a word in front.
const NGRAM_FACTOR: u64 = 8_978_948_897_894_561_157;
/// KenLM multiplies the id of the added word, plus one, by this.
const WORD_FACTOR: u64 = 17_894_857_484_156_487_943;

/// A pair of words is asked for if the product of their ranks by probability is at most this. So all pairs
/// of the 16,000 commonest words are, and the word of rank 200,000 with each of the 1,300 commonest.
const MAX_RANK_PRODUCT: usize = 1 << 28;
/// The bigrams of this many first words are found in parallel, and then handed on.
const WORDS_PER_BATCH: usize = 4096;
/// The filter has a 64-bit cell for about this many bigrams.
const BIGRAMS_PER_CELL: u64 = 4;

pub struct Probing {
    unigrams: Bytes,
    /// A unigram has a probability, a back-off weight and perhaps a rest cost.
    unigram_bytes: usize,
    /// The tables of the bigrams, the trigrams and so on. The last has only probabilities.
    tables: Vec<HashTable>,
    bigram_count: u64,
}

impl Probing {
    pub fn read(cursor: &mut Cursor, header: &Header, has_rest_costs: bool) -> Result<Self, Fault> {
        let unigram_bytes = FLOAT_BYTES * if has_rest_costs { 3 } else { 2 };
        // There is room for `<unk>`, even if the header has counted it already.
        let unigrams = cursor.take((header.counts[0] + 1) * unigram_bytes as u64)?;

        let mut tables = Vec::new();
        for (order, &count) in (1..).zip(&header.counts).skip(1) {
            let value_bytes = if order == header.counts.len() { FLOAT_BYTES } else { unigram_bytes };
            tables.push(HashTable::read(cursor, header.buckets_for(count), value_bytes)?);
        }
        Ok(Self { unigrams, unigram_bytes, tables, bigram_count: header.counts[1] })
    }

    /// Visits the first word, the second word and the log₁₀ probability of each bigram that is found by
    /// asking. `ranked` are the words to ask about, most probable first. A bigram of two rare words is
    /// missed (see [`MAX_RANK_PRODUCT`]), and such a bigram is among the least probable.
    pub fn for_each_bigram(&self, ranked: &[WordId], visit: &mut dyn FnMut(WordId, WordId, f32)) {
        let bigrams = &self.tables[0];
        let filter = Filter::new(bigrams.keys(), self.bigram_count);
        let seconds: Vec<u64> = ranked.iter().map(|&word| hash_of_ngram(word.into())).collect();

        let followers_of = |(rank, &first): (usize, &WordId)| {
            let first_hash = hash_of_word(first);
            let mut followers = Vec::new();
            for (second_hash, &second) in seconds.iter().zip(ranked).take(MAX_RANK_PRODUCT / (rank + 1)) {
                let key = first_hash ^ second_hash;
                if filter.may_have(key)
                    && let Some(value) = bigrams.get(key)
                {
                    followers.push((second, found(value, key).log10_probability));
                }
            }
            (first, followers)
        };
        for start in (0..ranked.len()).step_by(WORDS_PER_BATCH) {
            let batch = ranked.iter().enumerate().skip(start).take(WORDS_PER_BATCH);
            for (first, followers) in parallel::map(batch, followers_of) {
                for (second, log10_probability) in followers {
                    visit(first, second, log10_probability);
                }
            }
        }
    }
}

impl Search for Probing {
    /// The hash of an n-gram. That of a unigram is its id.
    type Node = u64;

    #[inline]
    fn unigram(&self, word: WordId) -> Found<u64> {
        found(&self.unigrams[word as usize * self.unigram_bytes..][..self.unigram_bytes], word.into())
    }

    #[inline]
    fn extend(&self, node: u64, length: usize, before: WordId) -> Option<Found<u64>> {
        let key = hash_of_ngram(node) ^ hash_of_word(before);
        Some(found(self.tables.get(length - 1)?.get(key)?, key))
    }
}

fn hash_of_ngram(node: u64) -> u64 {
    node.wrapping_mul(NGRAM_FACTOR)
}

fn hash_of_word(word: WordId) -> u64 {
    (u64::from(word) + 1).wrapping_mul(WORD_FACTOR)
}

/// Decodes an n-gram's value. A log probability is never positive, so KenLM uses its sign to tell whether a
/// longer n-gram ends with this one.
#[inline]
fn found(value: &[u8], node: u64) -> Found<u64> {
    let signed: f32 = number_at(value, 0);
    let is_highest_order = value.len() == FLOAT_BYTES;
    Found {
        log10_probability: -signed.abs(),
        log10_backoff: if is_highest_order { -0.0 } else { number_at(value, FLOAT_BYTES) },
        longer: (signed.is_sign_positive() && !is_highest_order).then_some(node),
    }
}

/// A Bloom filter of a table's keys. Nearly all pairs that are asked for are absent, and the filter tells
/// that from memory a tenth of the table's size.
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
