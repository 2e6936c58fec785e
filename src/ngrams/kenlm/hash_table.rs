//! KenLM's hash table with linear probing.
//!
//! A bucket has a 64-bit key and then its value. The key is a hash already, and zero marks an empty bucket.
//! An item lies in the bucket whose number is its key modulo the number of buckets, or in the next free one.

use bytes::Bytes;

use super::header::{Cursor, DAMAGED, Fault, number_at};

const KEY_BYTES: usize = size_of::<u64>();
const EMPTY: u64 = 0;
/// A sound table has no run of this many filled buckets, even if only one bucket in fifty is empty. The limit
/// keeps a damaged table from being searched from end to end for each word.
const LONGEST_RUN: usize = 1 << 17;

pub struct HashTable {
    bytes: Bytes,
    bucket_count: u64,
    bucket_bytes: usize,
}

impl HashTable {
    /// Takes a table whose values have `value_bytes` bytes each.
    pub fn read(cursor: &mut Cursor, bucket_count: u64, value_bytes: usize) -> Result<Self, Fault> {
        let bucket_bytes = KEY_BYTES + value_bytes;
        let bytes = cursor.take(bucket_count.saturating_mul(bucket_bytes as u64))?;
        let table = Self { bytes, bucket_count, bucket_bytes };
        if table.buckets().take(LONGEST_RUN).any(|key| key == EMPTY) { Ok(table) } else { Err(DAMAGED) }
    }

    /// The bytes of the value with this key.
    #[inline]
    pub fn get(&self, key: u64) -> Option<&[u8]> {
        let mut start = (key % self.bucket_count) as usize * self.bucket_bytes;
        for _ in 0..LONGEST_RUN {
            let bucket = &self.bytes[start..start + self.bucket_bytes];
            match number_at::<u64>(bucket, 0) {
                EMPTY => break,
                found if found == key => return Some(&bucket[KEY_BYTES..]),
                _ => start += self.bucket_bytes,
            }
            if start == self.bytes.len() {
                start = 0;
            }
        }
        None
    }

    /// The keys of all items.
    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.buckets().filter(|&key| key != EMPTY)
    }

    fn buckets(&self) -> impl Iterator<Item = u64> {
        self.bytes.chunks_exact(self.bucket_bytes).map(|bucket| number_at(bucket, 0))
    }
}
