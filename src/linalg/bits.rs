//! Finding the sets of 64 bits that overlap a given one. The sets are turned on their side, so that
//! one instruction looks at the same bit of hundreds of them.

use super::vectorised;

const LANES: usize = 4;
const SETS_PER_BLOCK: usize = 64 * LANES;
/// Enough to count to 64.
const DIGITS: usize = 6;

/// A bit for each set of a block.
type Plane = [u64; LANES];

pub struct BitPlanes {
    /// For each bit, the sets that have it, block by block.
    with_bit: Vec<Vec<Plane>>,
    /// The sets of a block all have the same number of bits.
    sizes: Vec<usize>,
    /// Each set with its row, block by block.
    sets: Vec<[(u64, u32); SETS_PER_BLOCK]>,
}

impl BitPlanes {
    pub fn new(sets: &[u64]) -> Self {
        let mut by_size = vec![Vec::new(); 65];
        sets.iter().enumerate().for_each(|(row, set)| by_size[set.count_ones() as usize].push(row as u32));
        let mut planes = Self { with_bit: vec![Vec::new(); 64], sizes: Vec::new(), sets: Vec::new() };
        for (size, rows) in by_size.iter().enumerate() {
            for rows in rows.chunks(SETS_PER_BLOCK) {
                let mut with_bit = [[0; LANES]; 64];
                for (at, &row) in rows.iter().enumerate() {
                    ones(sets[row as usize]).for_each(|bit| with_bit[bit][at / 64] |= 1 << (at % 64));
                }
                planes.with_bit.iter_mut().zip(with_bit).for_each(|(all, plane)| all.push(plane));
                planes.sizes.push(size);
                planes.sets.push(std::array::from_fn(|at| {
                    rows.get(at).map_or((0, 0), |&row| (sets[row as usize], row))
                }));
            }
        }
        planes
    }

    /// The rows of the `count` sets that differ least from `wanted`, among those that share bits with
    /// it, and at least three quarters as many as differ. In no order.
    pub fn closest(&self, wanted: u64, count: usize) -> Vec<usize> {
        let planes: Vec<&[Plane]> = ones(wanted).map(|bit| &self.with_bit[bit][..]).collect();
        let (mut places, mut keys) = (Vec::with_capacity(4 * count), Vec::new());
        vectorised(
            #[inline(always)]
            || {
                for (block, &size) in self.sizes.iter().enumerate() {
                    // With c bits in common, sets of a and b bits differ in a + b − 2c.
                    let needed = (3 * (size + planes.len())).div_ceil(10).max(1);
                    if needed > size.min(planes.len()) {
                        continue;
                    }
                    let close = at_least(needed, planes.iter().map(|plane| plane[block]));
                    for (lane, &close) in close.iter().enumerate() {
                        for at in ones(close) {
                            places.push(block * SETS_PER_BLOCK + lane * 64 + at);
                        }
                    }
                }
                // In a loop of their own, the loads wait for the memory together.
                keys.resize(places.len(), 0);
                for (key, &place) in keys.iter_mut().zip(&places) {
                    let (set, row) = self.sets.as_flattened()[place];
                    let distance = (wanted ^ set).count_ones() as f32 / (wanted | set).count_ones() as f32;
                    *key = u64::from(distance.to_bits()) << 32 | u64::from(row);
                }
            },
        );
        if keys.len() > count {
            keys.select_nth_unstable(count);
        }
        keys.iter().take(count).map(|&key| key as u32 as usize).collect()
    }
}

/// The sets that are in so many of the planes. Each has a binary counter, started so that it overflows then.
#[inline(always)]
fn at_least(needed: usize, mut planes: impl Iterator<Item = Plane>) -> Plane {
    let start = (1 << DIGITS) - needed as u64;
    let mut digits: [Plane; DIGITS] =
        std::array::from_fn(|digit| [(start >> digit & 1).wrapping_neg(); LANES]);
    let mut overflown = [0; LANES];
    // Two planes at a time go into the lowest digit, and give one carry.
    while let Some(first) = planes.next() {
        let (second, mut carry) = (planes.next().unwrap_or_default(), [0; LANES]);
        for lane in 0..LANES {
            let odd = first[lane] ^ second[lane];
            carry[lane] = first[lane] & second[lane] | odd & digits[0][lane];
            digits[0][lane] ^= odd;
        }
        for digit in &mut digits[1..] {
            for lane in 0..LANES {
                (digit[lane], carry[lane]) = (digit[lane] ^ carry[lane], digit[lane] & carry[lane]);
            }
        }
        for lane in 0..LANES {
            overflown[lane] |= carry[lane];
        }
    }
    overflown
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
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_scan_equals_a_count_of_bits(sets in prop::collection::vec(any::<u64>(), 0..1100), wanted: u64, shift in 0..64) {
            let (sets, wanted): (Vec<u64>, _) = (sets.iter().map(|set| set >> shift).collect(), wanted >> shift);
            let count = |bits: u64| (0..64).filter(|at| bits >> at & 1 == 1).count();
            let expected: Vec<usize> = (0..sets.len()).filter(|&row| sets[row] & wanted != 0 && 4 * count(sets[row] & wanted) >= 3 * count(sets[row] ^ wanted)).collect();
            let mut found = BitPlanes::new(&sets).closest(wanted, sets.len());
            found.sort_unstable();
            prop_assert_eq!(found, expected);
        }
    }
}
