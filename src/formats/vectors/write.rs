//! Writes word vectors in word2vec's text or binary format, for `lexfill export`.
//!
//! A file is one call of [`write_header`], and then a call of [`write_row`] for each word.

use std::io::{self, Write};

/// One of word2vec's formats.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    /// A word and its numbers on each line
    Text,
    /// Each number as four bytes
    Binary,
}

/// Writes the first line, which is the same in both formats.
pub fn write_header(out: &mut impl Write, rows: usize, dimension: usize) -> io::Result<()> {
    writeln!(out, "{rows} {dimension}")
}

/// Writes a word and its vector. Other programs end a word at a space, so a space or a tab in it becomes `_`.
/// As text, each number has five decimals. In binary, it is an `f32` in this machine's byte order.
pub fn write_row(out: &mut impl Write, format: Format, word: &str, vector: &[f32]) -> io::Result<()> {
    write!(out, "{}", word.replace([' ', '\t'], "_"))?;
    match format {
        Format::Text => vector.iter().try_for_each(|value| write!(out, " {value:.5}"))?,
        Format::Binary => out.write_all(&[b" ", bytemuck::cast_slice(vector)].concat())?,
    }
    writeln!(out)
}
