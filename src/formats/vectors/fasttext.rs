//! fastText's `.bin`: a magic number, the settings, the words with their counts, then a matrix
//! with a row for each word and for each hash bucket of character n-grams. All is little-endian.

use bstr::ByteSlice;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{MAX_DIMENSION, Rows, is_usable};
use crate::error::{DAMAGED, Error, Result};
use crate::io::Input;
use crate::progress::Progress;

pub(super) const MAGIC: [u8; 4] = 793_712_314_i32.to_le_bytes();
const NEWEST_VERSION: usize = 12;
const LONGEST_NGRAM: usize = 64;
const LONGEST_ENTRY: usize = 1 << 16;
const READ_BYTES: usize = 1 << 20;

/// How a word is cut into n-grams.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hashing {
    shortest: usize,
    longest: usize,
    pub buckets: usize,
}

impl Hashing {
    /// The bucket of each n-gram of `<word>`, but for the two brackets alone.
    pub fn buckets_of(&self, word: &[u8]) -> Vec<usize> {
        let marked = [b"<", word, b">"].concat();
        let mut starts: Vec<usize> = (0..marked.len()).filter(|&at| marked[at] & 0xc0 != 0x80).collect();
        let letters = starts.len();
        starts.push(marked.len());
        let spans = (0..letters).flat_map(|first| {
            (self.shortest.max(1)..=self.longest.min(letters - first))
                .map(move |length| (first, first + length))
        });
        let ngrams = spans.filter(|&(first, end)| end - first > 1 || (first > 0 && end < letters));
        // FNV-1a, but with each byte's sign extended, as fastText has it.
        let hash = |bytes: &[u8]| {
            bytes
                .iter()
                .fold(2_166_136_261_u32, |hash, &byte| (hash ^ byte as i8 as u32).wrapping_mul(16_777_619))
        };
        ngrams
            .filter_map(|(first, end)| {
                (hash(&marked[starts[first]..starts[end]]) as usize).checked_rem(self.buckets)
            })
            .collect()
    }
}

/// The n-grams' vectors, a row for each bucket.
pub struct Subwords {
    pub hashing: Hashing,
    pub values: Vec<f32>,
}

/// Gives `rows` each word's vector as fastText computes it: the mean of its own row and its n-grams'.
pub(super) fn read(input: Input, rows: &mut Rows<'_>, progress: &dyn Progress) -> Result<Option<Subwords>> {
    input.announce(progress);
    let mut reader = Reader { input, buffer: Vec::new(), used: 0 };
    let [_, version, dimension, .., buckets, shortest, longest] = reader.numbers::<13>()?;
    // floret adds its mode and its count of hashes here.
    match reader.available(8)?.get(..8) {
        Some([1, 0, 0, 0, 1..=4, 0, 0, 0]) => _ = reader.take(8)?,
        Some([2, 0, 0, 0, 1..=4, 0, 0, 0]) => {
            return Err(reader.error(
                "this is a model in floret's own hashing mode",
                "use the .vec that floret wrote beside it",
            ));
        }
        _ => {}
    }
    let [_, _, _, entries, words, _] = reader.numbers()?;
    if version > NEWEST_VERSION
        || !(1..=MAX_DIMENSION).contains(&dimension)
        || longest > LONGEST_NGRAM
        || words > entries
    {
        return Err(reader.error("the fastText header is of a newer version, or makes no sense", DAMAGED));
    }
    let [_, _, pruned, _] = reader.numbers()?;
    let mut spellings = Vec::new();
    for _ in 0..entries {
        spellings.push(reader.entry()?);
    }
    if pruned as i32 > 0 || reader.take(1)? != [0] {
        return Err(reader.error(
            "this is a quantised fastText model (.ftz)",
            "use the .bin that it was made from, or the .vec",
        ));
    }
    if reader.numbers()? != [words + buckets, 0, dimension, 0] {
        return Err(reader.error("the fastText matrix does not fit its header", DAMAGED));
    }
    let mut own = reader.floats(words * dimension, progress)?;
    let subwords = Subwords {
        hashing: Hashing { shortest, longest, buckets },
        values: reader.floats(buckets * dimension, progress)?,
    };
    reader.input.verify_rest()?;

    own.par_chunks_mut(dimension)
        .zip(&spellings)
        .take(rows.limit)
        .filter(|(_, word)| *word != b"</s>")
        .for_each(|(vector, word)| {
            let buckets = subwords.hashing.buckets_of(word);
            buckets.iter().for_each(|bucket| {
                crate::linalg::add_scaled(
                    vector,
                    1.0,
                    1.0,
                    &subwords.values[bucket * dimension..][..dimension],
                )
            });
            vector.iter_mut().for_each(|value| *value /= (1 + buckets.len()) as f32);
        });
    rows.dimension = dimension;
    spellings.iter().zip(own.chunks(dimension)).try_for_each(|(word, vector)| rows.push(word, vector))?;
    Ok((buckets > 0 && longest > 0).then_some(subwords))
}

struct Reader {
    input: Input,
    buffer: Vec<u8>,
    used: usize,
}

impl Reader {
    /// Makes `count` bytes available, unless the file ends first.
    fn available(&mut self, count: usize) -> Result<&[u8]> {
        if self.buffer.len() - self.used < count {
            self.buffer.drain(..std::mem::take(&mut self.used));
            self.input.append_to(&mut self.buffer, count.max(READ_BYTES))?;
        }
        Ok(&self.buffer[self.used..])
    }

    fn take(&mut self, count: usize) -> Result<&[u8]> {
        if self.available(count)?.len() < count {
            return Err(self.error("the fastText model ends too early", DAMAGED));
        }
        self.used += count;
        Ok(&self.buffer[self.used - count..self.used])
    }

    /// 32-bit numbers; a 64-bit one counts as two.
    fn numbers<const N: usize>(&mut self) -> Result<[usize; N]> {
        let numbers = self.take(4 * N)?.as_chunks().0;
        Ok(std::array::from_fn(|at| u32::from_le_bytes(numbers[at]) as usize))
    }

    /// A word ends in a NUL, and is followed by its count and its type.
    fn entry(&mut self) -> Result<Vec<u8>> {
        let length = self.available(LONGEST_ENTRY)?.find_byte(0).unwrap_or(LONGEST_ENTRY);
        Ok(self.take(length + 10)?[..length].to_vec())
    }

    fn floats(&mut self, count: usize, progress: &dyn Progress) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        while values.len() < count {
            let (start, bytes) = (values.len(), READ_BYTES.min(4 * (count - values.len())));
            values.extend(self.take(bytes)?.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
            if !values[start..].iter().fold(true, |all, &value| all & is_usable(value)) {
                return Err(self.error("the fastText model has a value that is not a finite number", DAMAGED));
            }
            self.input.report(progress);
        }
        Ok(values)
    }

    fn error(&self, problem: &str, help: &str) -> Error {
        Error::in_file(self.input.path(), problem, help)
    }
}
