//! Finding the sets of 64 bits that overlap a given one. The sets are turned on their side, so that
//! one instruction looks at the same bit of hundreds of them.

use super::vectorised;

const LANES: usize = 8;
const SETS_PER_BLOCK: usize = 64 * LANES;

/// A bit for each set of a block.
type Plane = [u64; LANES];

pub struct BitPlanes {
    blocks: Vec<Block>,
}

#[derive(Clone)]
struct Block {
    with_bit: [Plane; 64],
    /// By n, the sets that have at most n bits.
    at_most: [Plane; 65],
}

impl BitPlanes {
    pub fn new(sets: &[u64]) -> Self {
        let block = |sets: &[u64]| {
            let mut block = Block { with_bit: [[0; LANES]; 64], at_most: [[0; LANES]; 65] };
            for (at, &set) in sets.iter().enumerate() {
                ones(set).for_each(|bit| block.with_bit[bit][at / 64] |= 1 << (at % 64));
                block.at_most[set.count_ones() as usize][at / 64] |= 1 << (at % 64);
            }
            for size in 1..=64 {
                let smaller = block.at_most[size - 1];
                add_both(&mut block.at_most[size], &smaller, &smaller);
            }
            block
        };
        Self { blocks: sets.chunks(SETS_PER_BLOCK).map(block).collect() }
    }

    /// The rows whose bits in common with `wanted` are at least three quarters as many as those that differ.
    pub fn overlapping(&self, wanted: u64) -> Vec<usize> {
        let (bits, mut rows): (Vec<usize>, _) = (ones(wanted).collect(), Vec::new());
        // With c bits in common, sets of a and b bits differ in a + b − 2c.
        let largest = |common: usize| (10 * common / 3).checked_sub(bits.len()).map(|size| size.min(64));
        let mut at_least = vec![[u64::MAX; LANES]; bits.len() + 1];
        vectorised(
            #[inline(always)]
            || {
                for (nth, block) in self.blocks.iter().enumerate() {
                    at_least[1..].fill([0; LANES]);
                    for (seen, &bit) in bits.iter().enumerate() {
                        for common in (0..=seen).rev() {
                            let fewer = at_least[common];
                            add_both(&mut at_least[common + 1], &fewer, &block.with_bit[bit]);
                        }
                    }
                    let mut close = [0; LANES];
                    for (common, sets) in at_least.iter().enumerate() {
                        if let Some(size) = largest(common) {
                            add_both(&mut close, sets, &block.at_most[size]);
                        }
                    }
                    for (lane, &close) in close.iter().enumerate() {
                        rows.extend(ones(close).map(|at| nth * SETS_PER_BLOCK + lane * 64 + at));
                    }
                }
            },
        );
        rows
    }
}

#[inline(always)]
fn add_both(sets: &mut Plane, one: &Plane, other: &Plane) {
    for lane in 0..LANES {
        sets[lane] |= one[lane] & other[lane];
    }
}

#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]

        #[test]
        fn the_scan_equals_a_count_of_bits(sets in prop::collection::vec(any::<u64>(), 0..1100), wanted: u64, shift in 0..64) {
            let (sets, wanted): (Vec<u64>, _) = (sets.iter().map(|set| set >> shift).collect(), wanted >> shift);
            let count = |bits: u64| (0..64).filter(|at| bits >> at & 1 == 1).count();
            let expected: Vec<usize> = (0..sets.len()).filter(|&row| 4 * count(sets[row] & wanted) >= 3 * count(sets[row] ^ wanted)).collect();
            prop_assert_eq!(BitPlanes::new(&sets).overlapping(wanted), expected);
        }
    }
}
