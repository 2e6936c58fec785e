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
/// The value that marks a free slot, and an n-gram that cannot match. No hash has it, since all are odd.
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

/// Writes the number of matching unigrams to `matches[0]`, that of bigrams to `matches[1]`, and so on, for as
/// many orders as `matches` is long.
pub fn count_matches(hypothesis: &[u64], references: &[impl AsRef<[u64]>], matches: &mut [f64]) {
    let mut slots = vec![Slot::default(); (SLOTS_PER_NGRAM * hypothesis.len()).next_power_of_two()];
    // For each position of a sentence, the hash of the n-gram that starts there.
    let mut hypothesis_ngrams = vec![EMPTY_NGRAM; hypothesis.len()];
    let mut reference_ngrams: Vec<Vec<u64>> =
        references.iter().map(|reference| vec![EMPTY_NGRAM; reference.as_ref().len()]).collect();
    // The position and the slot of each of the hypothesis' n-grams in the table.
    let mut entered = Vec::with_capacity(hypothesis.len());

    for (order, matches_of_order) in (1..).zip(matches) {
        for (position, ngram) in extend_ngrams(&mut hypothesis_ngrams, hypothesis, order) {
            let index = find_slot(&slots, *ngram);
            slots[index].ngram = *ngram;
            slots[index].in_hypothesis += 1;
            entered.push((position, index));
        }

        // This is the sum of all slots' `matches`, and rises whenever one of them does.
        let mut total = 0_u32;
        for (ngrams, reference) in reference_ngrams.iter_mut().zip(references) {
            // This is the hottest loop, so it adds conditions as numbers and does not branch on them.
            for (_, ngram) in extend_ngrams(ngrams, reference.as_ref(), order) {
                let index = find_slot(&slots, *ngram);
                let slot = &mut slots[index];
                slot.in_reference += u32::from(slot.in_reference < slot.in_hypothesis);
                total += u32::from(slot.in_reference > slot.matches);
                slot.matches = slot.matches.max(slot.in_reference);
                // An n-gram that the hypothesis lacks has found a free slot, and becomes `NO_NGRAM`.
                *ngram = slot.ngram;
            }
            for &(_, index) in &entered {
                slots[index].in_reference = 0;
            }
        }
        *matches_of_order = total.into();

        // Give up the hypothesis' n-grams that had no match, and empty the table for the next order.
        for &(position, index) in &entered {
            let has_match = slots[index].matches > 0;
            hypothesis_ngrams[position] = if has_match { hypothesis_ngrams[position] } else { NO_NGRAM };
        }
        for (_, index) in entered.drain(..) {
            slots[index] = Slot::default();
        }
    }
}

/// Extends each n-gram that may still match by one symbol, to the length `order`, unless the sentence ends
/// before that. Yields each of the extended n-grams with its position.
fn extend_ngrams<'a>(
    ngrams: &'a mut [u64],
    symbols: &'a [u64],
    order: usize,
) -> impl Iterator<Item = (usize, &'a mut u64)> {
    let next_symbols = symbols.get(order - 1..).unwrap_or_default();
    let all = ngrams.iter_mut().zip(next_symbols).enumerate();
    all.filter(|(_, (ngram, _))| **ngram != NO_NGRAM).map(|(position, (ngram, &symbol))| {
        *ngram = extend_hash(*ngram, symbol);
        (position, ngram)
    })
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
