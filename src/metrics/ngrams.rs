//! Counts the n-grams that a hypothesis shares with its references, for BLEU and chrF.
//!
//! The counts are clipped: an n-gram matches at most as often as it occurs in the reference that has it most
//! often. Against the reference "the cat", the hypothesis "the the cat" has two matching unigrams and one
//! matching bigram.
//!
//! A sentence is given as symbols: a number for each word, or for each character. For speed, an n-gram is
//! represented by a 64-bit hash, which is extended by one symbol for each order. Once an n-gram has no match,
//! a longer n-gram that starts with it cannot have one either, so it is not extended further.
//! Two n-grams with the same hash count as equal, which is too rare to matter.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

/// The hash of the empty n-gram, from which all others are extended.
const EMPTY_NGRAM: u64 = 1;
/// The value that marks a free slot. No hash has it, since all are odd.
const NO_NGRAM: u64 = 0;
/// The hash table has at least this many slots for each n-gram, which keeps its searches short.
const SLOTS_PER_NGRAM: usize = 4;
/// A hash is rotated by this many bits before the next symbol is mixed in, so that order matters.
const HASH_ROTATION: u32 = 21;
/// Arbitrary bits (those of π) that are mixed into each hash.
const HASH_SALT: u64 = 0x243f_6a88_85a3_08d3;
/// The usual multiplier of multiplicative hashing: 2⁶⁴ divided by the golden ratio.
const HASH_MULTIPLIER: u128 = 0x9e37_79b9_7f4a_7c15;

/// The symbol that stands for a word.
pub fn word_symbol(word: &str) -> u64 {
    FixedState::default().hash_one(word.as_bytes())
}

/// A slot in the hash table of the hypothesis' n-grams of one order.
#[derive(Clone, Copy, Default)]
struct Slot {
    /// The n-gram's hash, or [`NO_NGRAM`] if the slot is free.
    ngram: u64,
    /// How often the hypothesis has the n-gram.
    in_hypothesis: u32,
    /// How often the current reference has it, up to `in_hypothesis`.
    in_reference: u32,
    /// The highest value that `in_reference` has reached for any reference: the clipped count.
    matches: u32,
}

/// An n-gram of a sentence that may still be extended to one that matches.
#[derive(Clone, Copy)]
struct Ngram {
    hash: u64,
    /// The position of the symbol after it.
    end: u32,
    /// Its index in the hash table, once it has been looked up.
    slot: u32,
}

/// Writes the number of matching unigrams to `matches[0]`, that of bigrams to `matches[1]`, and so on, for as
/// many orders as `matches` is long.
pub fn count_matches(hypothesis: &[u64], references: &[impl AsRef<[u64]>], matches: &mut [f64]) {
    let mut slots = vec![Slot::default(); (SLOTS_PER_NGRAM * hypothesis.len()).next_power_of_two()];
    let mut hypothesis_ngrams = empty_ngrams(hypothesis);
    let mut reference_ngrams: Vec<_> = references.iter().map(|line| empty_ngrams(line.as_ref())).collect();

    for matches_of_order in matches {
        extend_ngrams(&mut hypothesis_ngrams, hypothesis);
        for ngram in &mut hypothesis_ngrams {
            let index = find_slot(&slots, ngram.hash);
            slots[index].ngram = ngram.hash;
            slots[index].in_hypothesis += 1;
            ngram.slot = index as u32;
        }

        // This is the sum of all slots' `matches`, and rises whenever one of them does.
        let mut total = 0_u32;
        for (ngrams, reference) in reference_ngrams.iter_mut().zip(references) {
            extend_ngrams(ngrams, reference.as_ref());
            // This is the hottest loop, so it adds conditions as numbers and does not branch on them.
            retain_without_branches(ngrams, |ngram| {
                let index = find_slot(&slots, ngram.hash);
                let slot = &mut slots[index];
                slot.in_reference += u32::from(slot.in_reference < slot.in_hypothesis);
                total += u32::from(slot.in_reference > slot.matches);
                slot.matches = slot.matches.max(slot.in_reference);
                // An n-gram that the hypothesis lacks has found a free slot.
                slot.ngram != NO_NGRAM
            });
            for ngram in &hypothesis_ngrams {
                slots[ngram.slot as usize].in_reference = 0;
            }
        }
        *matches_of_order = total.into();

        // Give up the hypothesis' n-grams that had no match, and empty the table for the next order.
        retain_without_branches(&mut hypothesis_ngrams, |ngram| slots[ngram.slot as usize].matches > 0);
        slots.fill(Slot::default());
    }
}

/// The empty n-gram at each position of a sentence.
fn empty_ngrams(symbols: &[u64]) -> Vec<Ngram> {
    (0..symbols.len() as u32).map(|end| Ngram { hash: EMPTY_NGRAM, end, slot: 0 }).collect()
}

/// Extends each of a sentence's n-grams by one symbol. Only the last can stand at the sentence's end, and is
/// then dropped.
fn extend_ngrams(ngrams: &mut Vec<Ngram>, symbols: &[u64]) {
    ngrams.pop_if(|last| last.end as usize == symbols.len());
    for ngram in ngrams {
        ngram.hash = extend_hash(ngram.hash, symbols[ngram.end as usize]);
        ngram.end += 1;
    }
}

/// Does what `Vec::retain` does. Whether an n-gram matches cannot be predicted, so a branch would be slow.
fn retain_without_branches(ngrams: &mut Vec<Ngram>, mut is_kept: impl FnMut(Ngram) -> bool) {
    let mut kept = 0;
    for index in 0..ngrams.len() {
        let ngram = ngrams[index];
        ngrams[kept] = ngram;
        kept += usize::from(is_kept(ngram));
    }
    ngrams.truncate(kept);
}

/// The hash of an n-gram followed by one more symbol. It is always odd.
#[inline]
fn extend_hash(ngram: u64, symbol: u64) -> u64 {
    let product = u128::from(ngram.rotate_left(HASH_ROTATION) ^ symbol ^ HASH_SALT) * HASH_MULTIPLIER;
    (product as u64 ^ (product >> 64) as u64) | 1
}

/// Finds, by linear probing, the slot that holds the n-gram, or else the free slot that it would take.
fn find_slot(slots: &[Slot], ngram: u64) -> usize {
    let mask = slots.len() - 1;
    let mut index = (ngram >> 32) as usize & mask;
    while slots[index].ngram != ngram && slots[index].ngram != NO_NGRAM {
        index = (index + 1) & mask;
    }
    index
}

/// Writes how many unigrams a sentence of this `length` has to `totals[0]`, how many bigrams to
/// `totals[1]`, and so on.
pub fn count_ngrams(length: usize, totals: &mut [f64]) {
    for (index, total) in totals.iter_mut().enumerate() {
        *total = length.saturating_sub(index) as f64;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    /// Counts the clipped matches of one order straight from their definition.
    fn plain_count(hypothesis: &[u64], references: &[Vec<u64>], order: usize) -> usize {
        let distinct: BTreeSet<&[u64]> = hypothesis.windows(order).collect();
        let mut matches = 0;
        for ngram in distinct {
            let count_in = |sentence: &[u64]| sentence.windows(order).filter(|other| *other == ngram).count();
            let most_in_a_reference = references.iter().map(|reference| count_in(reference)).max().unwrap();
            matches += count_in(hypothesis).min(most_in_a_reference);
        }
        matches
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn matches_equal_a_plain_count(texts in prop::collection::vec(prop::collection::vec(0u64..3, 0..30), 2..5)) {
            // The first text is the hypothesis, and the others are its references.
            let mut matches = [0.0; 5];
            count_matches(&texts[0], &texts[1..], &mut matches);
            for (order, matches) in (1..).zip(matches) {
                prop_assert_eq!(matches as usize, plain_count(&texts[0], &texts[1..], order));
            }
        }
    }
}
