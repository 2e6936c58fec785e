//! Stable sorts that share one compiled copy of the sorting algorithm.
//!
//! The standard library's sorts are compiled anew for each type and closure, which would make them a large
//! part of the build. These functions sort the items' indices, and then move the items. That is slower, so a
//! sort of very many items that dominates a job's time should use the standard one.

use std::cmp::Ordering;

/// Puts the item with the highest score first, in the order of [`f32::total_cmp`]. Items with equal scores
/// keep their order.
pub fn best_first<T>(items: &mut [T], score: impl Fn(&T) -> f32) {
    if items.len() < 2 {
        return;
    }
    let mut keys = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        keys.push(descending_key(score(item), index));
    }
    sort_keys(&mut keys);
    rearrange(&mut keys, &mut |one, other| items.swap(one, other));
}

/// Sorts by a comparison. Equal items keep their order.
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() < 2 {
        return;
    }
    let mut order = sorted_indices(items.len(), &|one, other| compare(&items[one], &items[other]));
    rearrange(&mut order, &mut |one, other| items.swap(one, other));
}

/// Puts the item with the lowest key first. Items with equal keys keep their order.
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |one, other| key(one).cmp(&key(other)));
}

/// Puts the lowest item first.
pub fn ascending<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

/// Packs a score and an index into one sort key. The high 32 bits fall as the score rises, in the order of
/// [`f32::total_cmp`]. The low 32 bits are the index, which breaks ties.
#[inline]
fn descending_key(score: f32, index: usize) -> u64 {
    let bits = score.to_bits();
    // A negative float's bits already rise as it falls. A positive one's are inverted, except for the sign
    // bit, which stays 0 and so puts it before all negative ones.
    let descending = if score.is_sign_negative() { bits } else { !bits & (u32::MAX >> 1) };
    u64::from(descending) << 32 | index as u64
}

/// Sorts the keys, and leaves just their indices.
#[inline(never)]
fn sort_keys(keys: &mut [u64]) {
    keys.sort_unstable();
    for key in keys {
        *key &= u64::from(u32::MAX);
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<u64> {
    let mut order: Vec<u64> = (0..count as u64).collect();
    order.sort_by(|&one, &other| compare(one as usize, other as usize));
    order
}

/// Brings the item with the index `order[place]` to each place, one cycle of the permutation at a time. A
/// place that is done is marked by setting `order[place]` to `place`.
#[inline(never)]
fn rearrange(order: &mut [u64], swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let wanted = std::mem::replace(&mut order[place], place as u64) as usize;
            if wanted == start || wanted == place {
                break;
            }
            swap(place, wanted);
            place = wanted;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let scores = [f32::NEG_INFINITY, -2.5, -1.0, -0.0, 0.0, 0.5, 3.0, f32::INFINITY];
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for length in 0..100 {
            let items: Vec<(f32, usize)> =
                (0..length).map(|index| (scores[random.random_range(0..scores.len())], index)).collect();
            let mut expected = items.clone();
            expected.sort_by(|one, other| other.0.total_cmp(&one.0));

            let mut by_score = items.clone();
            best_first(&mut by_score, |item| item.0);
            assert_eq!(by_score, expected);

            let mut by_comparison = items;
            by(&mut by_comparison, |one, other| other.0.total_cmp(&one.0));
            assert_eq!(by_comparison, expected);
        }
    }
}
