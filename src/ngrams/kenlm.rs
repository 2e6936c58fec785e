//! Reads the words and their unigram probabilities from a binary KenLM model.
//!
//! The file has a header, the hashes of the vocabulary, a record for each unigram, the longer n-grams, and
//! last the words themselves, each ending in a NUL. The records and the words are in the same order. Only
//! these two parts and the headers are read, so the number of longer n-grams does not matter.
//!
//! KenLM keeps a model either in hash tables ("probing") or in a trie. A quantised trie has its quantiser,
//! the tables of its possible values, between the vocabulary and the records.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use bstr::ByteSlice;

use super::target_words::{MIN_LOG10_PROBABILITY, TargetWords};
use crate::error::{Error, Result};
use crate::io::Codec;
use crate::text::escape::{is_reserved, unescape};

/// The file starts with these bytes.
const MAGIC: &[u8] = b"mmap lm http://kheafield.com/code format version 5\n";
/// The list of words starts with these bytes.
const FIRST_WORD: &[u8] = b"<unk>\0";

/// The header's byte with the model's order.
const ORDER_OFFSET: usize = 88;
/// The header's `f32` with the number of buckets that a hash table has for each item.
const MULTIPLIER_OFFSET: usize = 92;
/// The header's byte that names the data structure.
const MODEL_TYPE_OFFSET: usize = 96;
/// The header's byte that tells whether the file ends with its words.
const HAS_WORDS_OFFSET: usize = 100;
/// From here on, the header has a `u64` for each order, with the number of its n-grams.
const COUNTS_OFFSET: usize = 108;

/// The size of a count, of a word's hash, and of the vocabulary's own header.
const U64_BYTES: u64 = 8;
/// A bucket of a hashed vocabulary holds a word's hash and its 32-bit id.
const BUCKET_BYTES: u64 = 12;
/// A probing model's unigram record holds a probability and a back-off weight.
const PROBING_RECORD_BYTES: u64 = 8;
/// A probing model with rest costs, which estimate a word's score before its context is known, adds a third
/// float.
const REST_RECORD_BYTES: u64 = 12;
/// A trie's unigram record holds a probability, a back-off weight and a 64-bit pointer.
const TRIE_RECORD_BYTES: u64 = 16;

/// The list of words is sought in the file's end, allowing first a few bytes for each word, then many.
const BYTES_PER_WORD_TRIED: [u64; 2] = [32, 512];
/// Unigram probabilities sum to 1, or to 2 where a tool gives `<s>` probability 1. A sum of this much or more
/// shows that the records were misread.
const IMPLAUSIBLE_TOTAL: f32 = 3.0;

/// Reads the plain words that `is_wanted` accepts, leaving out markers such as `<s>` and words that are not
/// valid in the encoding `codec`. Returns `None` for a file of another kind, for a model that was built
/// without its words, and if the probabilities that are read make no sense.
pub fn target_words(
    path: &Path,
    codec: Codec,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Option<TargetWords>> {
    let unigrams = File::open(path).and_then(|mut file| read_unigrams(&mut file)).map_err(Error::io(path))?;
    let Some((words, scores)) = unigrams else { return Ok(None) };

    let mut scored = Vec::new();
    for (word, score) in words.split_str("\0").zip(scores) {
        let word = unescape(&codec.decode(word)).into_owned();
        let is_word = !word.is_empty() && !is_reserved(&word) && !word.contains(char::REPLACEMENT_CHARACTER);
        if is_word && is_wanted(&word) {
            scored.push((word, score.max(MIN_LOG10_PROBABILITY)));
        }
    }
    Ok(Some(TargetWords::from_scores(scored.iter().map(|(word, score)| (word.as_str(), *score)))))
}

/// Returns the words, each ending in a NUL, and their log₁₀ probabilities.
fn read_unigrams(file: &mut File) -> io::Result<Option<(Vec<u8>, Vec<f32>)>> {
    let header_bytes = COUNTS_OFFSET as u64 + U64_BYTES;
    let header = read_at(file, 0, header_bytes)?;
    let file_size = file.metadata()?.len();
    if !header.starts_with(MAGIC) || (header.len() as u64) < header_bytes || header[HAS_WORDS_OFFSET] == 0 {
        return Ok(None);
    }
    // The file's size bounds the numbers in a damaged header.
    let word_count = bytemuck::pod_read_unaligned::<u64>(&header[COUNTS_OFFSET..]).min(file_size);
    let Some(words) = read_word_list(file, file_size, word_count)? else { return Ok(None) };

    let (start, record_bytes) = locate_records(file, &header, file_size, word_count)?;
    let records = read_at(file, start, record_bytes * words.find_iter("\0").count() as u64)?;
    // A record starts with the log probability, which is never positive. The probing (hash table) models use
    // its sign bit as a flag, so the sign is restored.
    let score = |record: &[u8]| -bytemuck::pod_read_unaligned::<f32>(&record[..size_of::<f32>()]).abs();
    let scores: Vec<f32> = records.chunks_exact(record_bytes as usize).map(score).collect();

    let total: f32 = scores.iter().map(|score| 10_f32.powf(*score)).sum();
    Ok((total > 0.0 && total < IMPLAUSIBLE_TOTAL).then_some((words, scores)))
}

/// Returns the offset of the first unigram record, and the size of a record.
fn locate_records(file: &mut File, header: &[u8], file_size: u64, word_count: u64) -> io::Result<(u64, u64)> {
    // These are values of KenLM's `ModelType`. The others are the quantised tries.
    const PROBING: u8 = 0;
    const REST_PROBING: u8 = 1;
    const TRIE: u8 = 2;
    const ARRAY_TRIE: u8 = 4;

    let order = u64::from(header[ORDER_OFFSET]);
    let header_end = (COUNTS_OFFSET as u64 + U64_BYTES * order).next_multiple_of(U64_BYTES);
    let vocabulary_start = header_end + U64_BYTES;
    let multiplier: f32 = bytemuck::pod_read_unaligned(&header[MULTIPLIER_OFFSET..][..size_of::<f32>()]);
    // KenLM gives a hash table at least one bucket more than it has words. The upper bound guards against a
    // damaged multiplier.
    let buckets = ((multiplier * word_count as f32) as u64).clamp(word_count + 1, file_size + 1);
    // A probing model has its vocabulary in a hash table, and a trie has a sorted list of hashes.
    let hash_table_end = vocabulary_start + BUCKET_BYTES * buckets;
    let sorted_list_end = vocabulary_start + U64_BYTES * word_count;
    Ok(match header[MODEL_TYPE_OFFSET] {
        PROBING => (hash_table_end, PROBING_RECORD_BYTES),
        REST_PROBING => (hash_table_end, REST_RECORD_BYTES),
        TRIE | ARRAY_TRIE => (sorted_list_end, TRIE_RECORD_BYTES),
        _ => (sorted_list_end + quantiser_size(file, sorted_list_end, order)?, TRIE_RECORD_BYTES),
    })
}

/// Finds the list of words at the file's end. It starts at the last `<unk>` from which there are at least
/// `word_count` words, that `<unk>` included.
fn read_word_list(file: &mut File, file_size: u64, word_count: u64) -> io::Result<Option<Vec<u8>>> {
    for bytes_per_word in BYTES_PER_WORD_TRIED {
        let length = (bytes_per_word * (word_count + 1)).min(file_size);
        let tail = read_at(file, file_size - length, length)?;
        for start in tail.rfind_iter(FIRST_WORD) {
            if tail[start..].find_iter("\0").count() as u64 >= word_count {
                return Ok(Some(tail[start..].to_vec()));
            }
        }
    }
    Ok(None)
}

/// The size of the quantiser at `start`. Its header gives a version, the bits of a probability and the bits
/// of a back-off weight. Then each order from 2 has a table of 2^bits floats for each of the two, but the
/// highest order has no back-offs.
fn quantiser_size(file: &mut File, start: u64, order: u64) -> io::Result<u64> {
    const MAX_BITS: u8 = 32;
    let header = read_at(file, start, U64_BYTES)?;
    let table_size =
        |byte: usize| (size_of::<f32>() as u64) << header.get(byte).map_or(0, |&bits| bits.min(MAX_BITS));
    let probabilities = table_size(1);
    let backoffs = table_size(2);
    Ok(U64_BYTES + order.saturating_sub(2) * (probabilities + backoffs) + probabilities)
}

/// Reads `length` bytes, or fewer if the file ends before.
fn read_at(file: &mut File, start: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
