//! Finds, among many sets of up to 64 elements, those that overlap most with a given set.
//!
//! Each set is a `u64` with a bit for each element. The search for similar spellings uses this with a word's
//! hashed letter pairs as its set.
//!
//! The sets are stored transposed, in blocks of 256: a *bit plane* holds the same bit of every set in
//! a block. So one AVX2 instruction looks at 256 sets, and a query reads only the planes of its own bits.
//! Adding those planes up counts the bits that each set shares with the query.

use super::simd::vectorised;

/// A set has this many possible elements.
const SET_BITS: usize = 64;
/// A plane consists of this many `u64`s, which fill one AVX2 register.
const LANES: usize = 4;
/// Each `u64` of a plane covers this many sets.
const SETS_PER_LANE: usize = 64;
/// A block has room for this many sets.
const SETS_PER_BLOCK: usize = SETS_PER_LANE * LANES;
/// A binary counter with this many digits overflows at 64, the most bits that two sets can share.
const COUNTER_DIGITS: usize = 6;

/// One bit for each set of a block.
type Plane = [u64; LANES];

/// An index of sets, which [`BitPlanes::closest`] searches.
pub struct BitPlanes {
    /// `planes[bit][block]` tells which sets of the block have the bit.
    planes: Vec<Vec<Plane>>,
    /// For each block, the number of elements in each of its sets. Only sets of the same size share a block.
    set_sizes: Vec<usize>,
    /// For each block, the lowest row among its sets.
    first_rows: Vec<u32>,
    /// The sets of each block, padded with empty ones.
    blocks: Vec<[IndexedSet; SETS_PER_BLOCK]>,
}

#[derive(Clone, Copy, Default)]
struct IndexedSet {
    bits: u64,
    /// The set's index in the list that was given to [`BitPlanes::new`].
    row: u32,
}

impl BitPlanes {
    pub fn new(sets: &[u64]) -> Self {
        let mut rows_by_size = vec![Vec::new(); SET_BITS + 1];
        for (row, set) in sets.iter().enumerate() {
            rows_by_size[set.count_ones() as usize].push(row as u32);
        }

        let mut index = Self {
            planes: vec![Vec::new(); SET_BITS],
            set_sizes: Vec::new(),
            first_rows: Vec::new(),
            blocks: Vec::new(),
        };
        for (size, rows) in rows_by_size.iter().enumerate() {
            for block_rows in rows.chunks(SETS_PER_BLOCK) {
                index.add_block(sets, block_rows, size);
            }
        }
        index
    }

    /// Adds a block with the given rows of `sets`, which all have `set_size` elements.
    fn add_block(&mut self, sets: &[u64], rows: &[u32], set_size: usize) {
        let mut block = [IndexedSet::default(); SETS_PER_BLOCK];
        let mut block_planes = [Plane::default(); SET_BITS];
        for (place, &row) in rows.iter().enumerate() {
            let bits = sets[row as usize];
            block[place] = IndexedSet { bits, row };
            for bit in ones(bits) {
                block_planes[bit][place / SETS_PER_LANE] |= 1 << (place % SETS_PER_LANE);
            }
        }

        for (planes, plane) in self.planes.iter_mut().zip(block_planes) {
            planes.push(plane);
        }
        self.set_sizes.push(set_size);
        self.first_rows.push(rows[0]);
        self.blocks.push(block);
    }

    /// The rows of up to `count` sets with the least Jaccard distance from `query`, in no order. That
    /// distance is the number of bits in which two sets differ, divided by the number that either has. Of
    /// equally distant sets, the lower rows win. Only *close* sets are considered, which share enough bits
    /// with the query: see [`min_shared_bits`]. A block is skipped if all its rows are `row_limit` or higher.
    pub fn closest(&self, query: u64, count: usize, row_limit: usize) -> Vec<usize> {
        let query_planes: Vec<&[Plane]> = ones(query).map(|bit| &self.planes[bit][..]).collect();
        let query_size = query_planes.len();
        // The positions of the close sets in `self.blocks`, as if that were one flat list.
        let mut places = Vec::with_capacity(4 * count);
        // A key has a set's distance in its high half and the set's row in its low half. The bits of a float
        // that is not negative sort as the float does.
        let mut keys: Vec<u64> = Vec::new();
        // This runs the closure, and all that is inlined into it, with the processor's widest instructions.
        vectorised(
            #[inline(always)]
            || {
                for (block, &set_size) in self.set_sizes.iter().enumerate() {
                    let needed = min_shared_bits(set_size, query_size);
                    if needed > set_size.min(query_size) || self.first_rows[block] as usize >= row_limit {
                        continue;
                    }
                    let close_sets = in_at_least(needed, query_planes.iter().map(|planes| planes[block]));
                    for (lane, &close_sets) in close_sets.iter().enumerate() {
                        for bit in ones(close_sets) {
                            places.push(block * SETS_PER_BLOCK + lane * SETS_PER_LANE + bit);
                        }
                    }
                }

                // The sets are loaded in a loop of their own, so that their cache misses overlap.
                keys.resize(places.len(), 0);
                for (key, &place) in keys.iter_mut().zip(&places) {
                    let IndexedSet { bits, row } = self.blocks.as_flattened()[place];
                    let distance = (query ^ bits).count_ones() as f32 / (query | bits).count_ones() as f32;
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

/// The number of bits that two sets of these sizes must share to count as close: at least one, and at least
/// three quarters as many as they differ in. With c shared bits, sets of a and b bits differ in a + b − 2c.
/// So they need c ≥ 3 (a + b) / 10.
#[inline(always)]
fn min_shared_bits(size: usize, other_size: usize) -> usize {
    (3 * (size + other_size)).div_ceil(10).max(1)
}

/// Returns a plane that marks the sets whose bit is set in at least `needed` of one block's `planes`.
/// `needed` must be from 1 to 64.
///
/// Each set has a binary counter, whose digits are planes too. It starts at 64 − `needed`, so that it
/// overflows when the set has been counted often enough.
#[inline(always)]
fn in_at_least(needed: usize, mut planes: impl Iterator<Item = Plane>) -> Plane {
    let start = (1 << COUNTER_DIGITS) - needed as u64;
    // Negating a digit of `start` turns 1 into all ones, which gives that digit to every set.
    let mut digits: [Plane; COUNTER_DIGITS] =
        std::array::from_fn(|digit| [(start >> digit & 1).wrapping_neg(); LANES]);
    let mut overflowed = [0; LANES];

    while let Some(first) = planes.next() {
        // A full adder puts two planes at a time into the lowest digit, and gives one carry.
        let second = planes.next().unwrap_or_default();
        let mut carry = [0; LANES];
        for lane in 0..LANES {
            let odd = first[lane] ^ second[lane];
            carry[lane] = first[lane] & second[lane] | odd & digits[0][lane];
            digits[0][lane] ^= odd;
        }
        for digit in &mut digits[1..] {
            for lane in 0..LANES {
                let next_carry = digit[lane] & carry[lane];
                digit[lane] ^= carry[lane];
                carry[lane] = next_carry;
            }
        }
        for lane in 0..LANES {
            overflowed[lane] |= carry[lane];
        }
    }
    overflowed
}

/// The positions of the bits that are set, lowest first.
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
        fn the_search_agrees_with_counting_bits(
            sets in prop::collection::vec(any::<u64>(), 0..1100),
            query: u64,
            shift in 0..64_u32,
        ) {
            // Random sets have about 32 elements. Shifting them gives smaller ones too.
            let sets: Vec<u64> = sets.iter().map(|set| set >> shift).collect();
            let query = query >> shift;
            let is_close = |set: u64| {
                set & query != 0 && 4 * (set & query).count_ones() >= 3 * (set ^ query).count_ones()
            };
            // The search may return as many sets as there are, so it must find exactly the close ones.
            let expected: Vec<usize> = (0..sets.len()).filter(|&row| is_close(sets[row])).collect();

            let mut found = BitPlanes::new(&sets).closest(query, sets.len(), usize::MAX);
            found.sort_unstable();
            prop_assert_eq!(found, expected);
        }
    }
}
