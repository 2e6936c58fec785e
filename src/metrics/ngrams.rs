//! How many of a sentence's n-grams its references have. An n-gram is known by a hash of 64 bits.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

pub fn symbol(word: &str) -> u64 {
    FixedState::default().hash_one(word.as_bytes())
}

/// Stands for an n-gram whose start has no match, so that it can have none either.
const UNMATCHED: u64 = 0;

#[derive(Clone, Copy, Default)]
struct Slot {
    ngram: u64,
    /// How often it occurs in the hypothesis and in the reference at hand, and how many of the first have a match.
    own: u32,
    seen: u32,
    matched: u32,
}

/// For each order, counting an n-gram as often as any one reference has it.
pub fn count_matches(hypothesis: &[u64], references: &[impl AsRef<[u64]>], matches: &mut [f64]) {
    let mut slots = vec![Slot::default(); (4 * hypothesis.len()).next_power_of_two()];
    let (mut own, mut places) = (vec![1; hypothesis.len()], Vec::with_capacity(hypothesis.len()));
    let mut others: Vec<Vec<u64>> =
        references.iter().map(|reference| vec![1; reference.as_ref().len()]).collect();
    for (last, matches) in matches.iter_mut().enumerate() {
        for (at, ngram) in extended(&mut own, hypothesis, last) {
            let place = place(&slots, *ngram);
            (slots[place].ngram, slots[place].own) = (*ngram, slots[place].own + 1);
            places.push((at, place));
        }
        let mut matched = 0_u32;
        for (ngrams, reference) in others.iter_mut().zip(references) {
            for (_, ngram) in extended(ngrams, reference.as_ref(), last) {
                let place = place(&slots, *ngram);
                let slot = &mut slots[place];
                slot.seen += u32::from(slot.seen < slot.own);
                matched += u32::from(slot.seen > slot.matched);
                (slot.matched, *ngram) = (slot.matched.max(slot.seen), slot.ngram);
            }
            places.iter().for_each(|&(_, place)| slots[place].seen = 0);
        }
        *matches = matched.into();
        places.iter().for_each(|&(at, place)| own[at] *= u64::from(slots[place].matched > 0));
        places.drain(..).for_each(|(_, place)| slots[place] = Slot::default());
    }
}

/// Adds the symbol so far from its start to each n-gram that may still match.
fn extended<'a>(
    ngrams: &'a mut [u64],
    symbols: &'a [u64],
    last: usize,
) -> impl Iterator<Item = (usize, &'a mut u64)> {
    let live = ngrams
        .iter_mut()
        .zip(symbols.get(last..).unwrap_or_default())
        .enumerate()
        .filter(|(_, (ngram, _))| **ngram != UNMATCHED);
    live.map(|(at, (ngram, symbol))| {
        let product =
            u128::from(ngram.rotate_left(21) ^ symbol ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        *ngram = (product as u64 ^ (product >> 64) as u64) | 1;
        (at, ngram)
    })
}

/// The n-gram's own, or the free one that it would take.
fn place(slots: &[Slot], ngram: u64) -> usize {
    let mut place = (ngram >> 32) as usize & (slots.len() - 1);
    while slots[place].ngram != ngram && slots[place].ngram != UNMATCHED {
        place = (place + 1) & (slots.len() - 1);
    }
    place
}

/// For each order, how many n-grams so many symbols make.
pub fn count_all(length: usize, totals: &mut [f64]) {
    totals.iter_mut().enumerate().for_each(|(last, total)| *total = length.saturating_sub(last) as f64);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn matches_equal_a_plain_count(texts in prop::collection::vec(prop::collection::vec(0u64..3, 0..30), 2..5)) {
            let mut matches = [0.0; 5];
            count_matches(&texts[0], &texts[1..], &mut matches);
            for (n, matches) in (1..).zip(matches) {
                let count = |text: &Vec<u64>, ngram: &[u64]| text.windows(n).filter(|own| *own == ngram).count();
                let distinct: std::collections::BTreeSet<&[u64]> = texts[0].windows(n).collect();
                let clipped = |ngram: &[u64]| texts[1..].iter().map(|text| count(text, ngram)).max().unwrap().min(count(&texts[0], ngram));
                prop_assert_eq!(matches as usize, distinct.into_iter().map(clipped).sum::<usize>());
            }
        }
    }
}
