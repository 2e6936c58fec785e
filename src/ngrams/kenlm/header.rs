//! Reads the header of a binary KenLM model, and hands out the parts that follow it.
//!
//! The file stores no offsets. Each part's size follows from the header's counts, so a [`Cursor`] takes the
//! parts one after another, and notices if the file is too short for them.

use bytemuck::{Pod, pod_read_unaligned};
use bytes::Bytes;

use super::ngram::MAX_ORDER;

/// Every binary model starts with these bytes, whatever its version.
pub const MAGIC: &[u8] = b"mmap lm http://kheafield.com/code ";
/// These bytes follow in the one format that KenLM has written since 2011.
const VERSION: &[u8] = b"format version 5\n";
/// These bytes follow while `build_binary` is still writing the file.
const INCOMPLETE: &[u8] = b"incomplete";

/// The header's `u64` that is 1 if the file has this machine's byte order.
const ONE_OFFSET: usize = 80;
/// The header's byte with the model's order.
const ORDER_OFFSET: usize = 88;
/// The header's `f32` with the number of buckets that a hash table has for each n-gram.
const MULTIPLIER_OFFSET: usize = 92;
/// The header's `u32` that names the data structure.
const STRUCTURE_OFFSET: usize = 96;
/// The header's byte that tells whether the file ends with its words.
const HAS_WORDS_OFFSET: usize = 100;
/// The header's `u32` with the version of the data structure.
const STRUCTURE_VERSION_OFFSET: usize = 104;
/// From here on, the header has a `u64` for each order, with the number of its n-grams.
const COUNTS_OFFSET: usize = 108;

/// Why a file cannot be read. It completes the sentence "the KenLM binary …".
pub type Fault = &'static str;
pub const CUT_SHORT: Fault = "is cut short";
pub const DAMAGED: Fault = "is damaged";
pub const UNKNOWN_VERSION: Fault = "has a format that lexfill does not know";

/// How a model keeps its n-grams.
#[derive(Clone, Copy)]
pub enum Structure {
    /// Hash tables. A *rest cost* is one more number for each n-gram, which lexfill does not need.
    Probing {
        has_rest_costs: bool,
    },
    Trie {
        is_quantised: bool,
        has_compressed_pointers: bool,
    },
}

/// What the start of the file says about the rest.
pub struct Header {
    pub structure: Structure,
    /// The number of n-grams of each order, from unigrams on. There are at least two orders.
    pub counts: Vec<u64>,
    pub has_words: bool,
    multiplier: f32,
}

impl Header {
    /// Reads the header, and moves the cursor past it.
    pub fn read(cursor: &mut Cursor) -> Result<Self, Fault> {
        let fixed = cursor.take(COUNTS_OFFSET as u64)?;
        if fixed[MAGIC.len()..].starts_with(INCOMPLETE) {
            return Err("was never finished by build_binary");
        }
        if !fixed[MAGIC.len()..].starts_with(VERSION) || number_at::<u64>(&fixed, ONE_OFFSET) != 1 {
            return Err(UNKNOWN_VERSION);
        }

        // These are the values of KenLM's `ModelType`, each with the version of its layout.
        let kind: u32 = number_at(&fixed, STRUCTURE_OFFSET);
        let structure = match (kind, number_at::<u32>(&fixed, STRUCTURE_VERSION_OFFSET)) {
            (0 | 1, 0) => Structure::Probing { has_rest_costs: kind == 1 },
            (2..=5, 1) => Structure::Trie { is_quantised: kind % 2 == 1, has_compressed_pointers: kind >= 4 },
            _ => return Err(UNKNOWN_VERSION),
        };

        let order = usize::from(fixed[ORDER_OFFSET]);
        if order > MAX_ORDER {
            return Err("has an order above 10, which is lexfill's limit");
        }
        let listed = cursor.take((order * size_of::<u64>()) as u64)?;
        let counts: Vec<u64> = listed.chunks(size_of::<u64>()).map(pod_read_unaligned).collect();
        cursor.take(cursor.padding())?;

        let multiplier: f32 = number_at(&fixed, MULTIPLIER_OFFSET);
        if order < 2 || multiplier < 1.0 {
            return Err(DAMAGED);
        }
        // Each n-gram takes at least a bit. This check keeps all later arithmetic from overflowing.
        if counts.iter().any(|&count| count / 8 > cursor.file.len() as u64) {
            return Err(CUT_SHORT);
        }
        Ok(Self { structure, counts, has_words: fixed[HAS_WORDS_OFFSET] != 0, multiplier })
    }

    /// The number of buckets in a hash table of `count` items. KenLM rounds the product to 32 bits.
    pub fn buckets_for(&self, count: u64) -> u64 {
        ((self.multiplier * count as f32) as u64).max(count + 1)
    }
}

/// A position in a model's file.
pub struct Cursor {
    file: Bytes,
    position: usize,
}

impl Cursor {
    pub fn new(file: Bytes) -> Self {
        Self { file, position: 0 }
    }

    /// Returns the next `length` bytes, without copying them.
    pub fn take(&mut self, length: u64) -> Result<Bytes, Fault> {
        if length > (self.file.len() - self.position) as u64 {
            return Err(CUT_SHORT);
        }
        let start = self.position;
        self.position += length as usize;
        Ok(self.file.slice(start..self.position))
    }

    /// The bytes that have not been taken yet.
    pub fn rest(&self) -> Bytes {
        self.file.slice(self.position..)
    }

    /// The number of bytes up to the next multiple of eight.
    pub fn padding(&self) -> u64 {
        (self.position.next_multiple_of(size_of::<u64>()) - self.position) as u64
    }
}

/// Reads a number at any offset, which must lie within the bytes.
#[inline]
pub fn number_at<T: Pod>(bytes: &[u8], offset: usize) -> T {
    pod_read_unaligned(&bytes[offset..offset + size_of::<T>()])
}
