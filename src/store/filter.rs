//! Rules out most of the keys that a large sorted array lacks, without touching the array.

/// The filter has about this many bits for each key, so an absent key passes one time in that many.
const BITS_PER_KEY: usize = 16;

/// A bit set with one bit for each key's hash: a Bloom filter with a single hash function.
#[derive(Debug)]
pub struct KeyFilter(Vec<u64>);

impl KeyFilter {
    pub fn new(keys: &[u64]) -> Self {
        let mut filter = Self(vec![0; BITS_PER_KEY * keys.len() / u64::BITS as usize + 1]);
        for &key in keys {
            let (word, bit) = filter.place(key);
            filter.0[word] |= bit;
        }
        filter
    }

    #[inline]
    pub fn may_have(&self, key: u64) -> bool {
        let (word, bit) = self.place(key);
        self.0[word] & bit != 0
    }

    /// The index of the key's word in the bit set, and a mask with its bit.
    #[inline]
    fn place(&self, key: u64) -> (usize, u64) {
        // Fibonacci hashing spreads all of the key's bits over the product's upper ones.
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let word = ((hash >> 32) * self.0.len() as u64) >> 32;
        (word as usize, 1 << (hash >> 26 & 63))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_passes_and_few_others_do() {
        let key = |number: u32| u64::from(crc32fast::hash(&number.to_le_bytes())) << 16;
        let filter = KeyFilter::new(&Vec::from_iter((0..1000).map(key)));
        assert!((0..1000).all(|number| filter.may_have(key(number))));
        // One in 16 would be 1000.
        assert!((1000..17_000).filter(|&number| filter.may_have(key(number))).count() < 1300);
    }
}
