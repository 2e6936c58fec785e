//! Finding a hash among sorted ones without a search, and ruling one out at a glance.

use std::ops::Range;

const HASHES_PER_BUCKET: usize = 4;

/// Equal ranges of 32-bit hashes, each cut into 32 slots.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Buckets(Vec<Bucket>);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Bucket {
    /// The place of its first hash.
    start: u32,
    /// A bit for each slot that has a hash.
    filled: u32,
}

impl Buckets {
    /// For sorted keys whose high halves are hashes.
    pub fn new(keys: &[u64]) -> Self {
        let count = keys.len() / HASHES_PER_BUCKET + 1;
        let mut buckets = vec![Bucket::default(); count + 1];
        for key in keys {
            let (bucket, slot) = locate((key >> 32) as u32, count);
            buckets[bucket].filled |= slot;
            buckets[bucket + 1].start += 1;
        }
        (1..=count).for_each(|bucket| buckets[bucket].start += buckets[bucket - 1].start);
        Self(buckets)
    }

    /// The places that may have this hash. For most hashes that are absent, there are none.
    #[inline]
    pub fn places(&self, hash: u32) -> Range<usize> {
        let (bucket, slot) = locate(hash, self.0.len().saturating_sub(1));
        match self.0.get(bucket..bucket + 2) {
            Some([own, next]) if own.filled & slot != 0 => {
                let (before, after) = (own.filled & (slot - 1), own.filled & !((slot - 1) | slot));
                (own.start + before.count_ones()) as usize..(next.start - after.count_ones()) as usize
            }
            _ => 0..0,
        }
    }
}

/// A hash's bucket, and the bit of its slot.
fn locate(hash: u32, buckets: usize) -> (usize, u32) {
    let scaled = u64::from(hash) * buckets as u64;
    ((scaled >> 32) as usize, 1 << (scaled as u32 >> 27))
}

/// A Bloom filter whose bits for a key lie in one word. It lets about one absent key in 25 through.
#[derive(Clone, Debug)]
pub struct Filter(Vec<u64>);

impl Filter {
    pub fn new(keys: &[u64]) -> Self {
        let mut filter = Self(vec![0; keys.len() / 8 + 1]);
        for &key in keys {
            let (word, bits) = filter.bits(key);
            filter.0[word] |= bits;
        }
        filter
    }

    pub fn may_have(&self, key: u64) -> bool {
        let (word, bits) = self.bits(key);
        self.0[word] & bits == bits
    }

    fn bits(&self, key: u64) -> (usize, u64) {
        let hash = (key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = [14, 20, 26].map(|shift| 1 << (hash >> shift & 63));
        (locate((hash >> 32) as u32, self.0.len()).0, bits[0] | bits[1] | bits[2])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn every_key_is_among_its_hashs_places(hashes in prop::collection::vec((any::<u32>(), 1..4u64), 0..200)) {
            let repeated = |&(hash, count): &(u32, u64)| (0..count).map(move |nth| u64::from(hash) << 32 | nth);
            let mut keys: Vec<u64> = hashes.iter().flat_map(repeated).collect();
            keys.sort_unstable();
            let (buckets, filter) = (Buckets::new(&keys), Filter::new(&keys));
            for (place, key) in keys.iter().enumerate() {
                prop_assert!(buckets.places((key >> 32) as u32).contains(&place) && filter.may_have(*key));
            }
            prop_assert!(Buckets::default().places(7).is_empty());
        }
    }
}
