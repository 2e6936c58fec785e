//! word2vec text: a line `rows dimension`, then a word and its numbers on each line.
//! GloVe is the same without the first line, and a few of its words hold spaces.

use std::path::Path;

use bstr::ByteSlice;
use rayon::prelude::*;

use super::decimal::short_decimal;
use super::{Rows, is_usable};
use crate::error::{DAMAGED, Error, Result, quoted};
use crate::io::{Block, Blocks, Input};
use crate::progress::Progress;
use crate::text::{byte_tokens, counted};

/// The dimension of a file without a header: what most of its first rows have.
pub(super) fn dimension(path: &Path, head: &[u8]) -> Result<usize> {
    const ROWS_ASKED: usize = 5;
    let lines = head.trim_ascii_start().lines().filter(|line| !line.trim_ascii().is_empty());
    let counts: Vec<usize> = lines.clone().take(ROWS_ASKED).map(trailing_numbers).collect();
    let votes = |count: &usize| counts.iter().filter(|&other| other == count).count();
    match counts.iter().copied().rev().max_by_key(votes) {
        Some(dimension @ 2..) => Ok(dimension),
        _ => Err(Error::at_line(
            path,
            1,
            format!(
                "{} is neither a header nor a word with its vector",
                quoted(lines.clone().next().unwrap_or_default())
            ),
            "lexfill reads word2vec and GloVe files; if this is a web page, the download failed",
        )),
    }
}

/// How many numbers end the line, after at least one field for the word.
pub(super) fn trailing_numbers(line: &[u8]) -> usize {
    let fields = byte_tokens(line.trim_ascii_end());
    let numbers = fields.clone().rev().take_while(|field| number(field).is_some()).count();
    numbers.min(fields.count().saturating_sub(1))
}

pub(super) fn read(input: Input, rows: &mut Rows<'_>, progress: &dyn Progress) -> Result<()> {
    let mut blocks = Blocks::new(input);
    let mut header_lines = usize::from(rows.promised.is_some());
    blocks.until(progress, |block| {
        add_block(block, std::mem::take(&mut header_lines), rows, progress).map(|()| rows.is_full())
    })?;
    blocks.input().verify_rest()
}

fn add_block(block: &Block, header_lines: usize, rows: &mut Rows<'_>, progress: &dyn Progress) -> Result<()> {
    let lines = block.lines().filter(|(_, line)| !line.trim_ascii().is_empty());
    let lines: Vec<(usize, &[u8])> = lines.skip(header_lines).collect();
    let mut values = vec![0.0; lines.len().min(block.bytes.len() / rows.dimension + 1) * rows.dimension];
    let words: Vec<Result<&[u8]>> = (lines.par_iter().zip(values.par_chunks_mut(rows.dimension)))
        .map(|(&(number, line), vector)| {
            parse_row(line.trim_ascii_end(), vector)
                .map_err(|problem| Error::at_line(rows.path, number, problem, DAMAGED))
        })
        .collect();
    for (word, vector) in words.into_iter().zip(values.chunks(rows.dimension)) {
        rows.push(word?, vector)?;
    }
    let is_unended = !rows.is_full() && !block.bytes.last().is_some_and(u8::is_ascii_whitespace);
    let Some(&(number, _)) = lines.last().filter(|_| is_unended) else { return Ok(()) };
    if let Some(promised) = rows.promised.filter(|&promised| rows.total() < promised) {
        let problem = format!("the file ends inside row {} of {promised}", rows.total());
        return Err(Error::at_line(rows.path, number, problem, DAMAGED));
    }
    let path = rows.path.display();
    progress.note(&format!(
        "{path}:{number}: the last line has no line end, so its last number may be cut short"
    ));
    Ok(())
}

/// Fills `vector` and returns the word.
fn parse_row<'a>(line: &'a [u8], vector: &mut [f32]) -> std::result::Result<&'a [u8], String> {
    let word = byte_tokens(line).next().unwrap_or_default();
    if line.starts_with(word) && parse_numbers(&line[word.len()..], vector).is_some() {
        return Ok(word);
    }
    parse_odd_row(line, vector)
}

/// The usual case, in one pass: exactly the numbers wanted, each after one blank.
fn parse_numbers(mut rest: &[u8], vector: &mut [f32]) -> Option<()> {
    for slot in vector {
        let [b' ' | b'\t', digits @ ..] = rest else { return None };
        let (value, length) = short_decimal(digits)
            .or_else(|| fast_float2::parse_partial(digits).ok().filter(|&(value, _)| is_usable(value)))?;
        (*slot, rest) = (value, &digits[length..]);
    }
    rest.is_empty().then_some(())
}

fn parse_odd_row<'a>(line: &'a [u8], vector: &mut [f32]) -> std::result::Result<&'a [u8], String> {
    let fields: Vec<&[u8]> = byte_tokens(line).collect();
    let (name, dimension) = (quoted(fields[0]), vector.len());
    let (word, numbers) = fields.split_at(fields.len().saturating_sub(dimension));
    // A word that is itself a blank leaves no field. "route 66" is a word; "casa 0.25" is not.
    let is_short = numbers.len() < dimension || (word.is_empty() && line.starts_with(fields[0]));
    let is_long = matches!(word, [_, .., last] if last.contains(&b'.') && number(last).is_some());
    if is_short || is_long {
        return Err(format!("{name} has {} numbers, but the file's rows have {dimension}", fields.len() - 1));
    }
    let usable = |field: &[u8]| number(field).filter(|&value| is_usable(value));
    for (slot, field) in vector.iter_mut().zip(numbers) {
        *slot = usable(field).ok_or_else(|| {
            let finite = counted(numbers.iter().filter_map(|field| usable(field)).count(), "finite number");
            format!("{name} has {} and {finite}, but the file's rows have {dimension}", quoted(field))
        })?;
    }
    Ok(line[..numbers[0].as_ptr().addr() - line.as_ptr().addr()].trim_ascii())
}

fn number(field: &[u8]) -> Option<f32> {
    fast_float2::parse(field).ok()
}
