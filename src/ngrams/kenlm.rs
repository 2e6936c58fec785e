//! KenLM's binary models, as far as their words go: a header, the vocabulary's hashes, the
//! unigrams' scores, the longer n-grams, and last the words themselves, each ending in a NUL.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use bstr::ByteSlice;

use crate::error::{Error, Result};
use crate::io::Codec;
use crate::ngrams::TargetWords;
use crate::text::escape::{is_reserved, unescape};

const MAGIC: &[u8] = b"mmap lm http://kheafield.com/code format version 5\n";
const FIRST_WORD: &[u8] = b"<unk>\0";
/// Where the header holds each of these.
const ORDER: usize = 88;
const MULTIPLIER: usize = 92;
const MODEL_TYPE: usize = 96;
const HAS_WORDS: usize = 100;
const COUNTS: usize = 108;
/// Fewer than this are read first for each word.
const USUAL_WORD_BYTES: u64 = 32;

/// `None` for a file of another kind, and for one that was built without its words.
pub fn target_words(
    path: &Path,
    codec: Codec,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Option<TargetWords>> {
    let read = File::open(path).and_then(|mut file| unigrams(&mut file)).map_err(Error::io(path))?;
    let Some((words, scores)) = read else { return Ok(None) };
    let plain = words.split_str("\0").map(|word| unescape(&codec.decode(word)).into_owned());
    let is_word = |word: &str| !word.is_empty() && !is_reserved(word) && !word.contains('\u{fffd}');
    let scored: Vec<(String, f32)> =
        plain.zip(scores).filter(|(word, _)| is_word(word) && is_wanted(word)).collect();
    Ok(Some(TargetWords::from_scores(scored.iter().map(|(word, score)| (word.as_str(), score.max(-99.0))))))
}

fn unigrams(file: &mut File) -> io::Result<Option<(Vec<u8>, Vec<f32>)>> {
    let (header, size) = (read_at(file, 0, COUNTS as u64 + 8)?, file.metadata()?.len());
    if !header.starts_with(MAGIC) || header.len() < COUNTS + 8 || header[HAS_WORDS] == 0 {
        return Ok(None);
    }
    let (order, count) =
        (u64::from(header[ORDER]), bytemuck::pod_read_unaligned::<u64>(&header[COUNTS..]).min(size));
    let Some(words) = word_list(file, size, count)? else { return Ok(None) };
    let vocabulary = (COUNTS as u64 + 8 * order).next_multiple_of(8);
    let multiplier: f32 = bytemuck::pod_read_unaligned(&header[MULTIPLIER..][..4]);
    let hashed = vocabulary + 8 + 12 * ((multiplier * count as f32) as u64).clamp(count + 1, size + 1);
    let sorted = vocabulary + 8 + 8 * count;
    let (start, stride) = match header[MODEL_TYPE] {
        0 => (hashed, 8),
        1 => (hashed, 12),
        2 | 4 => (sorted, 16),
        _ => (sorted + quantiser_size(&read_at(file, sorted, 3)?, order), 16),
    };
    let records = read_at(file, start, stride * words.find_iter("\0").count() as u64)?;
    // The hashed models keep a flag in the sign.
    let score = |record: &[u8]| -bytemuck::pod_read_unaligned::<f32>(&record[..4]).abs();
    let scores: Vec<f32> = records.chunks_exact(stride as usize).map(score).collect();
    // With `<s>`, which some tools give probability 1, they sum to at most 2.
    let total: f32 = scores.iter().map(|score| 10_f32.powf(*score)).sum();
    Ok((total > 0.0 && total < 3.0).then_some((words, scores)))
}

fn word_list(file: &mut File, size: u64, count: u64) -> io::Result<Option<Vec<u8>>> {
    for length in [USUAL_WORD_BYTES, 16 * USUAL_WORD_BYTES].map(|bytes| (bytes * (count + 1)).min(size)) {
        let tail = read_at(file, size - length, length)?;
        let list = tail
            .rfind_iter(FIRST_WORD)
            .map(|at| &tail[at..])
            .find(|list| list.find_iter("\0").count() as u64 >= count);
        if let Some(list) = list {
            return Ok(Some(list.to_vec()));
        }
    }
    Ok(None)
}

/// From its version and its bits for probabilities and for back-offs.
fn quantiser_size(settings: &[u8], order: u64) -> u64 {
    let table = |at: usize| 4 << settings.get(at).map_or(0, |&bits| bits.min(32));
    8 + order.saturating_sub(2) * (table(1) + table(2)) + table(1)
}

fn read_at(file: &mut File, start: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(length).read_to_end(&mut bytes).map(|_| bytes)
}
