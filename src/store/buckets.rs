//! Speeds up the look-up of keys in a sorted array, which is how a model file stores a hash table.
//!
//! [`Buckets`] is built in memory from the keys. It tells where in the array a hash must be, which saves a
//! binary search.

use std::ops::Range;
use std::sync::Arc;

/// A bucket holds about this many hashes.
const HASHES_PER_BUCKET: usize = 4;
/// This many bits of a hash choose among a bucket's 32 slots.
const SLOT_BITS: u32 = 5;

/// A directory of a sorted array of keys, whose high 32 bits are hashes.
///
/// The range of all hashes is cut into equal *buckets*, and each bucket into 32 equal *slots*. Hashes
/// are spread evenly, so a bucket has few of them and most slots have none. One extra bucket at the
/// end marks where the array ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Buckets(Arc<[Bucket]>);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Bucket {
    /// The index of the bucket's first key in the array, which is the number of keys in all earlier buckets.
    start: u32,
    /// A bit for each slot, which is set if a key falls into the slot.
    filled_slots: u32,
}

impl Buckets {
    pub fn new(sorted_keys: &[u64]) -> Self {
        let bucket_count = sorted_keys.len() / HASHES_PER_BUCKET + 1;
        let mut buckets = vec![Bucket::default(); bucket_count + 1];
        for key in sorted_keys {
            let (bucket, slot_bit) = bucket_and_slot_bit((key >> 32) as u32, bucket_count);
            buckets[bucket].filled_slots |= slot_bit;
            buckets[bucket + 1].start += 1;
        }

        // So far, `start` counts only the keys of the previous bucket.
        for bucket in 1..=bucket_count {
            buckets[bucket].start += buckets[bucket - 1].start;
        }
        Self(buckets.into())
    }

    /// The indices of the keys that may have this hash. For most absent hashes, the range is empty.
    #[inline]
    pub fn places(&self, hash: u32) -> Range<usize> {
        let (index, slot_bit) = bucket_and_slot_bit(hash, self.0.len().saturating_sub(1));
        match self.0.get(index..index + 2) {
            Some([bucket, next]) if bucket.filled_slots & slot_bit != 0 => {
                // Each of the other filled slots holds at least one key, which narrows the range.
                let slots_before = (bucket.filled_slots & (slot_bit - 1)).count_ones();
                let slots_after = (bucket.filled_slots & !((slot_bit - 1) | slot_bit)).count_ones();
                (bucket.start + slots_before) as usize..(next.start - slots_after) as usize
            }
            _ => 0..0,
        }
    }
}

/// The index of a hash's bucket, and a mask with the bit of its slot.
fn bucket_and_slot_bit(hash: u32, bucket_count: usize) -> (usize, u32) {
    // The high half of the product is the bucket, and the low half is the position within it.
    let scaled = u64::from(hash) * bucket_count as u64;
    let slot = scaled as u32 >> (u32::BITS - SLOT_BITS);
    ((scaled >> 32) as usize, 1 << slot)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_present_key_is_ruled_out(hashes in prop::collection::vec((any::<u32>(), 1..4u64), 0..200)) {
            // Several keys may share a hash, and differ only in their low halves.
            let mut keys = Vec::new();
            for (hash, repeats) in hashes {
                keys.extend((0..repeats).map(|low_half| u64::from(hash) << 32 | low_half));
            }
            keys.sort_unstable();

            let buckets = Buckets::new(&keys);
            for (place, key) in keys.iter().enumerate() {
                prop_assert!(buckets.places((key >> 32) as u32).contains(&place));
            }
            prop_assert!(Buckets::default().places(7).is_empty());
        }
    }
}
