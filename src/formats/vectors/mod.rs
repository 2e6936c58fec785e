//! Reads files of word vectors into a list of words and a matrix, and writes word2vec's formats.
//!
//! The first bytes tell the format, whatever the file is called: fastText's `.bin` (`fasttext.rs`),
//! word2vec's binary format (`binary.rs`), or the text of word2vec and GloVe (`text.rs`). Each parser passes
//! its rows to the collector in `collector.rs`, which skips those with an unreadable word or a vector of
//! zeros.
//!
//! `decimal.rs` parses the numbers of a text file quickly. `words.rs` recognises files in alphabetical order,
//! and rows that are labelled with something other than a word, such as "ENTITY/Honey".

mod binary;
mod collector;
mod decimal;
pub mod fasttext;
#[cfg(test)]
mod tests;
mod text;
mod words;
mod write;

use std::path::Path;

use bstr::ByteSlice;
use nom::character::complete::{space0, space1, usize as count};
use nom::combinator::all_consuming;
use nom::sequence::{delimited, separated_pair};
use nom::{IResult, Parser};

use self::collector::{MAX_DIMENSION, RowCollector};
pub use self::words::{is_alphabetical, is_non_word_label};
pub use self::write::{Format, push_row, write_header};
use crate::error::{Error, Result};
use crate::io::Input;
use crate::linalg::Matrix;
use crate::progress::Progress;
use crate::store::words::Words;
use crate::text::byte_tokens;

/// How many bytes are looked at to tell the format. They allow 32 bytes for each number in a row of the
/// greatest dimension, which normally leaves room for a header too.
const HEAD_BYTES: usize = 32 * MAX_DIMENSION;
/// The first byte of a Python pickle, which is how the library gensim saves its models.
const PICKLE_START: &[u8] = b"\x80";

/// The contents of a file of word vectors.
pub struct Vectors {
    /// The words in the file's order, which is normally the most frequent first.
    pub words: Words,
    /// The matrix has a row for each word.
    pub matrix: Matrix,
    /// The vectors of character n-grams, which only a fastText model has.
    pub subwords: Option<fasttext::NgramVectors>,
}

impl Vectors {
    /// Reads a file until it has `limit` different words. A word that is repeated keeps its first vector.
    pub fn read(path: &Path, limit: usize, progress: &dyn Progress) -> Result<Self> {
        Self::read_with(RowCollector::of_distinct_words(path, limit), progress)
    }

    /// Reads all rows of a file in which a word may have several, such as one for each image of it.
    pub fn read_with_repeated_words(path: &Path, progress: &dyn Progress) -> Result<Self> {
        Self::read_with(RowCollector::of_all_rows(path), progress)
    }

    fn read_with(mut collector: RowCollector<'_>, progress: &dyn Progress) -> Result<Self> {
        let mut input = Input::open_text(collector.path)?;
        let head = input.peek(HEAD_BYTES)?;
        let subwords = if head.starts_with(&fasttext::MAGIC) {
            fasttext::read(input, &mut collector, progress)?
        } else {
            read_word2vec(input, &head, &mut collector, progress)?;
            None
        };
        let (words, matrix) = collector.finish(progress)?;
        Ok(Self { words, matrix, subwords })
    }
}

/// Reads word2vec's text or binary format, or GloVe's. `head` is a copy of the input's first bytes.
fn read_word2vec(
    mut input: Input,
    head: &[u8],
    collector: &mut RowCollector<'_>,
    progress: &dyn Progress,
) -> Result<()> {
    let path = collector.path;
    let (first_line, rest) = head.trim_ascii_start().split_once_str("\n").unwrap_or((head, &[]));
    refuse_other_formats(path, first_line)?;

    let header = Word2vecHeader::parse(first_line);
    let dimension = match header {
        Some(header) => header.dimension,
        None => text::guess_dimension(path, head)?,
    };
    if !(1..=MAX_DIMENSION).contains(&dimension) {
        let problem = format!("the vectors have {dimension} dimensions; lexfill takes 1 to {MAX_DIMENSION}");
        return Err(Error::at_line(path, 1, problem, "check that this is a file of word vectors"));
    }
    collector.begin(dimension, header.map(|header| header.rows));

    if header.is_some() && binary::is_binary(rest, dimension) {
        // The binary parser starts after the header, so the header's bytes are read and thrown away.
        input.append_to(&mut Vec::new(), head.len() - rest.len())?;
        binary::read(input, collector, progress)
    } else {
        text::read(input, collector, progress)
    }
}

/// Fails with advice if the first line shows a format of vectors that lexfill cannot use.
fn refuse_other_formats(path: &Path, first_line: &[u8]) -> Result<()> {
    // floret is a variant of fastText. The first line of its text file has six settings, and then the marks
    // of a word's start and end, "<" and ">".
    let fields: Vec<&[u8]> = byte_tokens(first_line).collect();
    if matches!(fields[..], [_, _, _, _, _, _, b"<", _]) {
        let problem = "this is a floret table of hashed n-grams, without words";
        return Err(Error::in_file(path, problem, "use the .vec that floret wrote beside it"));
    }
    if first_line.contains(&0) || first_line.starts_with(PICKLE_START) {
        let problem =
            "this is a binary file of another kind, such as gensim's, NumPy's or fastText's from before 2017";
        return Err(Error::in_file(path, problem, "use the .vec beside it, or save it in word2vec's format"));
    }
    Ok(())
}

/// The first line of a word2vec file, such as "200000 300".
#[derive(Clone, Copy)]
struct Word2vecHeader {
    rows: usize,
    dimension: usize,
}

impl Word2vecHeader {
    fn parse(line: &[u8]) -> Option<Self> {
        let counts = delimited(space0, separated_pair(count, space1, count), space0);
        let parsed: IResult<&[u8], (usize, usize)> = all_consuming(counts).parse(line.trim_ascii_end());
        parsed.ok().map(|(_, (rows, dimension))| Self { rows, dimension })
    }
}
