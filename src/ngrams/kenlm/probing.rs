//! KenLM's probing data structure: an array of unigrams, and a hash table for each higher order.
//!
//! A table stores an n-gram's hash and not its words. So the n-grams cannot be listed, and
//! [`Probing::for_each_bigram`] has to ask for pairs of words instead.

use bytes::Bytes;

use super::hash_table::HashTable;
use super::header::{Cursor, Fault, Header, number_at};
use super::ngram::{Found, Search, WordId};
use super::pair_search::{MAX_RANK_PRODUCT, PairSearch};

const FLOAT_BYTES: usize = size_of::<f32>();
/// KenLM multiplies the hash of an n-gram by this before it adds a word in front.
const NGRAM_FACTOR: u64 = 8_978_948_897_894_561_157;
/// KenLM multiplies the id of the added word, plus one, by this.
const WORD_FACTOR: u64 = 17_894_857_484_156_487_943;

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
        let search = PairSearch::new(&self.tables[0], self.bigram_count, MAX_RANK_PRODUCT);
        let hashes = [hash_of_word, |second: WordId| hash_of_ngram(second.into())];
        search.for_each(ranked, hashes, &mut |first, second, value| {
            visit(first, second, log10_probability_in(value));
        });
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
        log10_probability: log10_probability_in(value),
        log10_backoff: if is_highest_order { -0.0 } else { number_at(value, FLOAT_BYTES) },
        longer: (signed.is_sign_positive() && !is_highest_order).then_some(node),
    }
}

#[inline]
fn log10_probability_in(value: &[u8]) -> f32 {
    -number_at::<f32>(value, 0).abs()
}
