//! Files of word vectors. The content tells the format, whatever the file is called.

mod binary;
mod decimal;
pub mod fasttext;
mod text;

use std::io::{self, Write};
use std::path::Path;

use bstr::ByteSlice;
use compact_str::CompactString;
use foldhash::HashSet;
use nom::character::complete::{space0, space1, usize as count};
use nom::combinator::all_consuming;
use nom::sequence::{delimited, separated_pair};
use nom::{IResult, Parser};

use crate::error::{Error, Result};
use crate::io::Input;
use crate::linalg::Matrix;
use crate::progress::Progress;
use crate::store::words::Words;
use crate::text::{byte_tokens, counted, fold};

const MAX_DIMENSION: usize = 4096;
const MAX_WORDS: usize = 20_000_000;
/// Holds a header and a first row of the greatest dimension.
const HEAD_BYTES: usize = 32 * MAX_DIMENSION;
/// Squares of larger numbers overflow when summed.
const MAX_MAGNITUDE: f32 = 1e15;

pub struct Vectors {
    pub words: Words,
    pub matrix: Matrix,
    /// Only a fastText model has them.
    pub subwords: Option<fasttext::Subwords>,
}

impl Vectors {
    /// Reads the first `limit` words of a word2vec, GloVe or fastText file.
    pub fn read(path: &Path, limit: usize, progress: &dyn Progress) -> Result<Self> {
        Self::read_into(Rows { path, limit, seen: Some(HashSet::default()), ..Rows::empty() }, progress)
    }

    /// Keeps every row of a word that has several.
    pub fn read_repeated(path: &Path, progress: &dyn Progress) -> Result<Self> {
        Self::read_into(Rows { path, limit: usize::MAX, ..Rows::empty() }, progress)
    }

    fn read_into(mut rows: Rows<'_>, progress: &dyn Progress) -> Result<Self> {
        let path = rows.path;
        let mut input = Input::open_text(path)?;
        let head = input.peek(HEAD_BYTES)?;
        if head.starts_with(&fasttext::MAGIC) {
            let subwords = fasttext::read(input, &mut rows, progress)?;
            return Ok(Self { subwords, ..rows.finish(progress)? });
        }
        let (first_line, rest) = head.trim_ascii_start().split_once_str("\n").unwrap_or((&head, &[]));
        let header = Header::parse(first_line);
        check_kind(path, first_line)?;
        let dimension = header.map_or_else(|| text::dimension(path, &head), |header| Ok(header.dimension))?;
        if !(1..=MAX_DIMENSION).contains(&dimension) {
            let problem =
                format!("the vectors have {dimension} dimensions; lexfill takes 1 to {MAX_DIMENSION}");
            return Err(Error::at_line(path, 1, problem, "check that this is a file of word vectors"));
        }
        (rows.dimension, rows.promised) = (dimension, header.map(|header| header.rows));
        // A list that grows is copied again and again. Room that is never filled costs nothing.
        let expected = rows.promised.unwrap_or(0).min(rows.limit).saturating_mul(dimension);
        _ = rows.values.try_reserve_exact(expected.min(MOST_RESERVED));
        if header.is_some() && binary::is_binary(rest, dimension) {
            input.append_to(&mut Vec::new(), head.len() - rest.len())?;
            binary::read(input, &mut rows, progress)?;
        } else {
            text::read(input, &mut rows, progress)?;
        }
        rows.finish(progress)
    }
}

fn check_kind(path: &Path, first_line: &[u8]) -> Result<()> {
    let fields: Vec<&[u8]> = byte_tokens(first_line).take(9).collect();
    if matches!(fields[..], [_, _, _, _, _, _, b"<", _]) {
        return Err(Error::in_file(
            path,
            "this is a floret table of hashed n-grams, without words",
            "use the .vec that floret wrote beside it",
        ));
    }
    if first_line.contains(&0) || first_line.starts_with(b"\x80") {
        let problem =
            "this is a binary file of another kind, such as gensim's, NumPy's or fastText's from before 2017";
        return Err(Error::in_file(path, problem, "use the .vec beside it, or save it in word2vec's format"));
    }
    Ok(())
}

/// Whether a row stands for a page, a class or a tagged lemma, and not for a word or a phrase:
/// "ENTITY/Honey", "__label__food", "honey|NOUN", "honey_NN".
pub fn is_label(row: &str) -> bool {
    let is_tag =
        |part: &str| part.len() > 1 && part.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let has_lower_case = row.contains(char::is_lowercase);
    row.contains('|')
        || row.starts_with(['/', '_'])
        || row.ends_with('_')
        || row.split_once(['/', ':']).is_some_and(|(kind, _)| kind.len() > 4 && is_tag(kind))
        || row.rsplit_once('_').is_some_and(|(_, tag)| is_tag(tag) && has_lower_case)
}

/// Frequency is what decides which words are cut, and which are taken for rare.
pub fn is_alphabetical(words: &Words) -> bool {
    const SAMPLE: usize = 200;
    let sample: Vec<&str> = words.iter().step_by(words.len() / SAMPLE + 1).collect();
    let rising =
        sample.windows(2).filter(|pair| pair[0] <= pair[1] || fold(pair[0]) <= fold(pair[1])).count();
    words.len() >= SAMPLE && 100 * rising >= 93 * (sample.len() - 1)
}

/// One of word2vec's formats.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    /// A word and its numbers on each line
    Text,
    /// Each number as four bytes
    Binary,
}

/// Begins a word2vec file.
pub fn write_header(out: &mut impl Write, rows: usize, dimension: usize) -> io::Result<()> {
    writeln!(out, "{rows} {dimension}")
}

/// Appends a row of a word2vec file. Other readers end a word at a space, so it becomes `_`.
pub fn write_row(out: &mut impl Write, format: Format, word: &str, vector: &[f32]) -> io::Result<()> {
    write!(out, "{}", word.replace([' ', '\t'], "_"))?;
    match format {
        Format::Text => vector.iter().try_for_each(|value| write!(out, " {value:.5}"))?,
        Format::Binary => out.write_all(&[b" ", bytemuck::cast_slice(vector)].concat())?,
    }
    writeln!(out)
}

#[derive(Clone, Copy)]
struct Header {
    rows: usize,
    dimension: usize,
}

impl Header {
    fn parse(line: &[u8]) -> Option<Self> {
        let counts = delimited(space0, separated_pair(count, space1, count), space0);
        let parsed: IResult<&[u8], (usize, usize)> = all_consuming(counts).parse(line.trim_ascii_end());
        parsed.ok().map(|(_, (rows, dimension))| Self { rows, dimension })
    }
}

/// So many numbers at most get their room on a header's word.
const MOST_RESERVED: usize = 1 << 26;

/// The rows read so far.
struct Rows<'a> {
    path: &'a Path,
    dimension: usize,
    limit: usize,
    promised: Option<usize>,
    words: Vec<CompactString>,
    /// `None` if words may repeat.
    seen: Option<HashSet<CompactString>>,
    values: Vec<f32>,
    repeated: usize,
    unreadable: usize,
    zero: usize,
}

impl Rows<'_> {
    fn empty() -> Self {
        let (words, seen, values) = Default::default();
        Self {
            path: Path::new(""),
            dimension: 0,
            limit: 0,
            promised: None,
            words,
            seen,
            values,
            repeated: 0,
            unreadable: 0,
            zero: 0,
        }
    }

    fn is_full(&self) -> bool {
        self.words.len() >= self.limit
    }

    fn total(&self) -> usize {
        self.words.len() + self.repeated + self.unreadable + self.zero
    }

    fn push(&mut self, word: &[u8], vector: &[f32]) -> Result<()> {
        match str::from_utf8(word) {
            _ if self.is_full() => {}
            _ if self.words.len().max(self.promised.unwrap_or(0).min(self.limit)) > MAX_WORDS => {
                let problem = format!("the file has more words than the limit of {MAX_WORDS}");
                return Err(Error::in_file(
                    self.path,
                    problem,
                    "keep only its first rows, the most frequent words",
                ));
            }
            Err(_) | Ok("") => self.unreadable += 1,
            Ok(_) if vector.iter().all(|&value| value == 0.0) => self.zero += 1,
            Ok(word) if self.seen.as_mut().is_some_and(|seen| !seen.insert(word.into())) => {
                self.repeated += 1
            }
            Ok(word) => {
                self.words.push(word.into());
                self.values.extend_from_slice(vector);
            }
        }
        Ok(())
    }

    fn finish(self, progress: &dyn Progress) -> Result<Vectors> {
        let path = self.path.display();
        if self.words.is_empty() {
            return Err(Error::in_file(
                self.path,
                "the file holds no vectors",
                "check that it was copied whole",
            ));
        }
        if let Some(promised) = self.promised.filter(|&promised| promised != self.total() && !self.is_full())
        {
            progress.note(&format!(
                "{path}: the header promises {promised} rows, and the file has {}",
                self.total()
            ));
        }
        let skipped = [
            (self.repeated, "a repeated word"),
            (self.unreadable, "a word that is not UTF-8"),
            (self.zero, "only zeros"),
        ];
        for (count, reason) in skipped.into_iter().filter(|&(count, _)| count > 0) {
            progress.note(&format!("{path}: skipped {} with {reason}", counted(count, "row")));
        }
        let matrix = Matrix::from_shape_vec((self.words.len(), self.dimension), self.values);
        Ok(Vectors {
            words: self.words.iter().collect(),
            matrix: matrix.expect("each word has a row"),
            subwords: None,
        })
    }
}

fn is_usable(value: f32) -> bool {
    value.abs() < MAX_MAGNITUDE
}

#[cfg(test)]
mod tests;
