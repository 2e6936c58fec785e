//! Parses fastText's `.bin` models, which can also give a vector to a word that they never saw.
//!
//! The file holds a magic number, the training settings, the vocabulary, and then a matrix. The matrix
//! has a row for each word, followed by a row for each hash bucket of character n-grams. A word's vector
//! is the mean of its own row and its n-grams' rows. All numbers are little-endian.

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::collector::{MAX_DIMENSION, RowCollector, is_finite_and_bounded};
use crate::error::{DAMAGED_FILE_HELP, Error, Result};
use crate::io::Input;
use crate::linalg::add_scaled;
use crate::parallel;
use crate::progress::Progress;

/// The first bytes of every fastText model since 2017.
pub(super) const MAGIC: [u8; 4] = 793_712_314_i32.to_le_bytes();
/// The newest version of the file format that we can read.
const NEWEST_VERSION: usize = 12;
/// A header that states longer n-grams is taken to be damaged.
const MAX_NGRAM_LENGTH: usize = 64;
/// At least this many bytes are buffered when the NUL that ends a word is looked for.
const MAX_WORD_BYTES: usize = 1 << 16;
/// Each word of the vocabulary is followed by a NUL, its count in eight bytes, and its type in one.
const BYTES_AFTER_WORD: usize = 10;
/// The file is read in pieces of this size.
const READ_BYTES: usize = 1 << 20;
/// A thread computes the vectors of this many words at a time.
const WORDS_PER_TASK: usize = 256;
/// The word for the end of a sentence, which has no n-grams.
const SENTENCE_END: &[u8] = b"</s>";
/// The starting value of the hash function FNV-1a.
const FNV_OFFSET_BASIS: u32 = 2_166_136_261;
/// The multiplier of the hash function FNV-1a.
const FNV_PRIME: u32 = 16_777_619;

/// How a model cuts a word into character n-grams, and maps those to hash buckets.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct NgramHashing {
    /// The length of the shortest n-grams, in characters (fastText's `minn`).
    shortest: usize,
    /// The length of the longest n-grams (fastText's `maxn`).
    longest: usize,
    /// The number of hash buckets.
    pub buckets: usize,
}

impl NgramHashing {
    /// Returns the bucket of each n-gram of the word, or nothing if the model has no buckets. Like fastText,
    /// it first puts the word in angle brackets, so the trigrams of "Hof" are `<Ho`, `Hof` and `of>`. A
    /// bracket by itself is no n-gram.
    pub fn buckets_of(&self, word: &[u8]) -> Vec<usize> {
        let bracketed = [b"<", word, b">"].concat();
        // In UTF-8, a byte that starts with the bits 10 continues a character.
        let mut starts: Vec<usize> =
            (0..bracketed.len()).filter(|&index| bracketed[index] & 0xc0 != 0x80).collect();
        let characters = starts.len();
        starts.push(bracketed.len());

        let mut buckets = Vec::new();
        for first in 0..characters {
            for length in self.shortest.max(1)..=self.longest.min(characters - first) {
                let end = first + length;
                let is_lone_bracket = length == 1 && (first == 0 || end == characters);
                if !is_lone_bracket && self.buckets > 0 {
                    buckets.push(hash(&bracketed[starts[first]..starts[end]]) as usize % self.buckets);
                }
            }
        }
        buckets
    }
}

/// Computes FNV-1a as fastText does: unlike the standard, it treats each byte as signed.
fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(FNV_OFFSET_BASIS, |hash, &byte| (hash ^ byte as i8 as u32).wrapping_mul(FNV_PRIME))
}

/// The vectors of a model's character n-grams.
pub struct NgramVectors {
    pub hashing: NgramHashing,
    /// The vector of each bucket, one after the other.
    pub values: Vec<f32>,
}

/// The parts of a model's header that we need.
struct ModelHeader {
    dimension: usize,
    hashing: NgramHashing,
    /// The size of the vocabulary, which lists the words and then a classifier's labels.
    vocabulary_size: usize,
    word_count: usize,
    /// Whether a list of the n-grams that pruning has kept follows the vocabulary. Only a quantised model has
    /// one.
    is_pruned: bool,
}

/// Passes each word with its vector to `collector`, which keeps up to its `limit` of them. Returns the
/// n-grams' vectors if the model has any.
pub(super) fn read(
    input: Input,
    collector: &mut RowCollector<'_>,
    progress: &dyn Progress,
) -> Result<Option<NgramVectors>> {
    input.announce(progress);
    let mut reader = ModelReader { input, buffer: Vec::new(), position: 0 };
    let ModelHeader { dimension, hashing, vocabulary_size, word_count, is_pruned } = reader.header()?;
    let mut words = Vec::new();
    for _ in 0..vocabulary_size {
        words.push(reader.word()?);
    }

    // One byte tells whether the matrix is quantised. Its numbers of rows and columns follow, in 64 bits
    // each.
    if is_pruned || reader.take(1)? != [0] {
        let help = "use the .bin that it was made from, or the .vec";
        return Err(reader.error("this is a quantised fastText model (.ftz)", help));
    }
    // The numbers of rows and of columns are each read as a low and a high half, and the high half must be 0.
    if reader.numbers()? != [word_count + hashing.buckets, 0, dimension, 0] {
        return Err(reader.error("the fastText matrix does not fit its header", DAMAGED_FILE_HELP));
    }
    let mut vectors = reader.floats(word_count * dimension, progress)?;
    let ngrams = NgramVectors { hashing, values: reader.floats(hashing.buckets * dimension, progress)? };
    // The rest of the file is not needed, but a compressed file's final checksum must still be checked.
    reader.input.verify_rest()?;

    let wanted_words = &words[..word_count.min(collector.limit)];
    let tasks = wanted_words.chunks(WORDS_PER_TASK).zip(vectors.chunks_mut(WORDS_PER_TASK * dimension));
    parallel::for_each(tasks, |(words, vectors)| {
        for (word, vector) in words.iter().zip(vectors.chunks_mut(dimension)) {
            average_with_ngrams(word, vector, &ngrams);
        }
    });

    // With `None`, the collector expects no particular number of rows.
    collector.begin(dimension, None);
    for (word, vector) in wanted_words.iter().zip(vectors.chunks(dimension)) {
        collector.add(word, vector)?;
    }
    Ok((hashing.buckets > 0 && hashing.longest > 0).then_some(ngrams))
}

/// Replaces `vector`, the word's own row, by the mean of that row and the rows of the word's n-grams.
/// [`SENTENCE_END`] keeps its row.
fn average_with_ngrams(word: &[u8], vector: &mut [f32], ngrams: &NgramVectors) {
    if word == SENTENCE_END {
        return;
    }
    let dimension = vector.len();
    let buckets = ngrams.hashing.buckets_of(word);
    // With both factors at 1, `add_scaled` simply adds each bucket's row to `vector`.
    for bucket in &buckets {
        add_scaled(vector, 1.0, 1.0, &ngrams.values[bucket * dimension..][..dimension]);
    }
    for value in vector {
        *value /= (1 + buckets.len()) as f32;
    }
}

/// Reads the parts of a model file one after the other.
struct ModelReader {
    input: Input,
    buffer: Vec<u8>,
    /// Where the unread bytes of the buffer start.
    position: usize,
}

impl ModelReader {
    /// Reads and checks all that comes before the vocabulary's first word.
    fn header(&mut self) -> Result<ModelHeader> {
        // The settings that are skipped here matter only for training.
        let [_magic, version, dimension, .., buckets, shortest, longest] = self.numbers::<13>()?;
        // floret, a variant of fastText, adds two numbers here: its mode and its number of hashes, from 1 to
        // 4. Mode 1 hashes as fastText does, and can be read.
        match self.peek(8)?.get(..8) {
            Some([1, 0, 0, 0, 1..=4, 0, 0, 0]) => _ = self.take(8)?,
            Some([2, 0, 0, 0, 1..=4, 0, 0, 0]) => {
                let help = "use the .vec that floret wrote beside it";
                return Err(self.error("this is a model in floret's own hashing mode", help));
            }
            _ => {}
        }

        // The last two training settings are the update rate and the sampling threshold, which has 64 bits.
        // The sizes of the vocabulary follow.
        let [_update_rate, _sampling_low, _sampling_high, vocabulary_size, word_count, _labels] =
            self.numbers()?;
        if version > NEWEST_VERSION
            || !(1..=MAX_DIMENSION).contains(&dimension)
            || longest > MAX_NGRAM_LENGTH
            || word_count > vocabulary_size
        {
            return Err(
                self.error("the fastText header is of a newer version, or makes no sense", DAMAGED_FILE_HELP)
            );
        }

        // The last field is the number of n-grams that pruning has kept, or -1 if the model is not pruned.
        let [_tokens_low, _tokens_high, pruned_size_low, _pruned_size_high] = self.numbers()?;
        let hashing = NgramHashing { shortest, longest, buckets };
        Ok(ModelHeader {
            dimension,
            hashing,
            vocabulary_size,
            word_count,
            is_pruned: pruned_size_low as i32 > 0,
        })
    }

    /// Returns the unread bytes without consuming them. They are at least `count`, unless the file ends
    /// first.
    fn peek(&mut self, count: usize) -> Result<&[u8]> {
        if self.buffer.len() - self.position < count {
            self.buffer.drain(..self.position);
            self.position = 0;
            self.input.append_to(&mut self.buffer, count.max(READ_BYTES))?;
        }
        Ok(&self.buffer[self.position..])
    }

    /// Consumes exactly `count` bytes.
    fn take(&mut self, count: usize) -> Result<&[u8]> {
        if self.peek(count)?.len() < count {
            return Err(self.error("the fastText model ends too early", DAMAGED_FILE_HELP));
        }
        self.position += count;
        Ok(&self.buffer[self.position - count..self.position])
    }

    /// Reads `N` numbers of 32 bits. A number of 64 bits is read as two: its low half and its high half.
    fn numbers<const N: usize>(&mut self) -> Result<[usize; N]> {
        let numbers = self.take(size_of::<u32>() * N)?.as_chunks().0;
        Ok(std::array::from_fn(|index| u32::from_le_bytes(numbers[index]) as usize))
    }

    /// Reads the next word of the vocabulary.
    fn word(&mut self) -> Result<Vec<u8>> {
        let length = self.peek(MAX_WORD_BYTES)?.find_byte(0).unwrap_or(MAX_WORD_BYTES);
        Ok(self.take(length + BYTES_AFTER_WORD)?[..length].to_vec())
    }

    /// Reads `count` floats piece by piece, so that a huge count in a damaged header reserves no memory.
    /// Fails on a value that is NaN, infinite or absurdly large.
    fn floats(&mut self, count: usize, progress: &dyn Progress) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        while values.len() < count {
            let start = values.len();
            let bytes = self.take(READ_BYTES.min(size_of::<f32>() * (count - start)))?;
            values.extend(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
            // Unlike `all`, this fold has no early exit, so the compiler can vectorise it.
            if !values[start..].iter().fold(true, |all, &value| all & is_finite_and_bounded(value)) {
                return Err(self
                    .error("the fastText model has a value that is not a finite number", DAMAGED_FILE_HELP));
            }
            self.input.report(progress);
        }
        Ok(values)
    }

    fn error(&self, problem: &str, help: &str) -> Error {
        Error::in_file(self.input.path(), problem, help)
    }
}
