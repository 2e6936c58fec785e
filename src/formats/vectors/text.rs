//! Parses word2vec's text format: a header line "rows dimension", and then on each line a word and its
//! numbers, as in "casa 0.5 -1". GloVe's format lacks the header, and a few of its words hold spaces.
//!
//! The file is read in blocks, and each block's lines are parsed on all threads.

use std::path::Path;

use bstr::ByteSlice;

use super::collector::{RowCollector, is_finite_and_bounded};
use super::decimal::parse_short_decimal;
use crate::error::{DAMAGED_FILE_HELP, Error, Result, quoted};
use crate::io::{Block, Blocks, Input};
use crate::parallel;
use crate::progress::Progress;
use crate::text::{byte_tokens, counted};

/// This many first rows vote on the dimension of a file without a header.
const VOTING_ROWS: usize = 5;
/// A thread parses this many lines at a time.
const LINES_PER_TASK: usize = 32;

/// A line's number and its bytes.
type NumberedLine<'a> = (usize, &'a [u8]);

/// Returns the dimension of a file without a header: the commonest count of numbers among the first rows in
/// `head`, which is the start of the file. It must be at least 2, or a list of words with their counts would
/// pass for vectors.
pub(super) fn guess_dimension(path: &Path, head: &[u8]) -> Result<usize> {
    let mut lines = head.trim_ascii_start().lines().filter(|line| !line.trim_ascii().is_empty());
    let counts: Vec<usize> = lines.clone().take(VOTING_ROWS).map(count_trailing_numbers).collect();
    let votes = |count: &usize| counts.iter().filter(|&other| other == count).count();
    // `max_by_key` takes the last of tied items, so after `rev` the earliest row wins.
    match counts.iter().copied().rev().max_by_key(votes) {
        Some(dimension @ 2..) => Ok(dimension),
        _ => Err(Error::at_line(
            path,
            1,
            format!(
                "{} is neither a header nor a word with its vector",
                quoted(lines.next().unwrap_or_default())
            ),
            "lexfill reads word2vec and GloVe files; if this is a web page, the download failed",
        )),
    }
}

/// Counts the numbers that end a line. The first field is the word, even if it is a number.
pub(super) fn count_trailing_numbers(line: &[u8]) -> usize {
    let fields = byte_tokens(line.trim_ascii_end());
    let numbers = fields.clone().rev().take_while(|field| parse_float(field).is_some()).count();
    numbers.min(fields.count().saturating_sub(1))
}

/// Passes the rows of `input`, which is still at its start, to `collector` until that is full: it has reached
/// its limit of words.
pub(super) fn read(input: Input, collector: &mut RowCollector<'_>, progress: &dyn Progress) -> Result<()> {
    let mut blocks = Blocks::new(input);
    // `promised_rows` is the header's count of rows, so it is set exactly if there is a header to skip.
    let mut header_lines = usize::from(collector.promised_rows.is_some());
    // Blocks are visited until the closure returns true.
    blocks.until(progress, |block| {
        let filled_lines = block.lines().filter(|(_, line)| !line.trim_ascii().is_empty());
        let lines: Vec<NumberedLine<'_>> = filled_lines.skip(header_lines).collect();
        header_lines = 0;

        add_lines(&lines, block, collector)?;
        // Only the file's last block can end inside a line. Any final white space shows that the last number
        // is whole.
        let lacks_line_end = !block.bytes.last().is_some_and(u8::is_ascii_whitespace);
        if lacks_line_end
            && !collector.is_full()
            && let Some(&(last_line, _)) = lines.last()
        {
            report_missing_line_end(last_line, collector, progress)?;
        }
        Ok(collector.is_full())
    })?;
    // If reading stopped early, a compressed file's final checksum is still to be checked.
    blocks.input().verify_rest()
}

/// Parses the `lines` of a block in parallel, and adds their rows in order. A bad line is an error even if
/// the collector is full before it.
fn add_lines(lines: &[NumberedLine<'_>], block: &Block, collector: &mut RowCollector<'_>) -> Result<()> {
    let path = collector.path;
    let dimension = collector.dimension;
    // A valid line has more than `dimension` bytes, which limits how many a block can hold. If there are more
    // than `row_count` lines, one of the first `row_count` is too short and gives an error, so the rest need
    // no room. Without this bound, many short lines could claim gigabytes.
    let row_count = lines.len().min(block.bytes.len() / dimension + 1);
    let mut values = vec![0.0; row_count * dimension];

    let tasks = lines.chunks(LINES_PER_TASK).zip(values.chunks_mut(LINES_PER_TASK * dimension));
    let words = parallel::map(tasks, |(lines, values)| {
        let mut words = Vec::with_capacity(lines.len());
        for (&(number, line), vector) in lines.iter().zip(values.chunks_mut(dimension)) {
            let word = parse_row(line.trim_ascii_end(), vector);
            words.push(word.map_err(|problem| Error::at_line(path, number, problem, DAMAGED_FILE_HELP)));
        }
        words
    });

    for (word, vector) in words.into_iter().flatten().zip(values.chunks(dimension)) {
        collector.add(word?, vector)?;
    }
    Ok(())
}

/// Handles a last line without a line end: an error if the header promised more rows, and otherwise a note.
fn report_missing_line_end(line: usize, collector: &RowCollector<'_>, progress: &dyn Progress) -> Result<()> {
    if let Some(promised) = collector.promised_rows
        && collector.rows_read() < promised
    {
        let problem = format!("the file ends inside row {} of {promised}", collector.rows_read());
        return Err(Error::at_line(collector.path, line, problem, DAMAGED_FILE_HELP));
    }
    let path = collector.path.display();
    progress
        .note(&format!("{path}:{line}: the last line has no line end, so its last number may be cut short"));
    Ok(())
}

/// Fills `vector` with the line's numbers and returns its word. The error says what is wrong with the line.
fn parse_row<'a>(line: &'a [u8], vector: &mut [f32]) -> std::result::Result<&'a [u8], String> {
    let word = byte_tokens(line).next().unwrap_or_default();
    if line.starts_with(word) && parse_regular_numbers(&line[word.len()..], vector).is_some() {
        return Ok(word);
    }
    parse_irregular_row(line, vector)
}

/// Parses the usual case in one pass: exactly enough numbers to fill `vector`, each after one space or tab.
fn parse_regular_numbers(mut rest: &[u8], vector: &mut [f32]) -> Option<()> {
    for slot in vector {
        let [b' ' | b'\t', digits @ ..] = rest else { return None };
        // The quick parser reads only short decimals, and the general one takes the rest. A number so large
        // that the vector's length could overflow is refused, like NaN.
        let (value, length) = parse_short_decimal(digits).or_else(|| {
            fast_float2::parse_partial(digits).ok().filter(|&(value, _)| is_finite_and_bounded(value))
        })?;
        *slot = value;
        rest = &digits[length..];
    }
    rest.is_empty().then_some(())
}

/// Parses a row with extra spaces or with spaces in its word. The last fields are taken for the numbers.
fn parse_irregular_row<'a>(line: &'a [u8], vector: &mut [f32]) -> std::result::Result<&'a [u8], String> {
    let dimension = vector.len();
    let fields: Vec<&[u8]> = byte_tokens(line).collect();
    let name = quoted(fields[0]);
    let (word_fields, numbers) = fields.split_at(fields.len().saturating_sub(dimension));

    // A row needs a field for its word, unless the line starts with a space: then its word was itself a
    // space. That gives an empty word, whose row the collector skips.
    let has_too_few = numbers.len() < dimension || (word_fields.is_empty() && line.starts_with(fields[0]));
    // "route 66" is a word, but "casa 0.25" is a word with one number too many. The point tells them apart.
    let has_too_many =
        matches!(word_fields, [_, .., last] if last.contains(&b'.') && parse_float(last).is_some());
    if has_too_few || has_too_many {
        return Err(format!("{name} has {} numbers, but the file's rows have {dimension}", fields.len() - 1));
    }

    let usable = |field: &[u8]| parse_float(field).filter(|&value| is_finite_and_bounded(value));
    for (slot, field) in vector.iter_mut().zip(numbers) {
        *slot = usable(field).ok_or_else(|| {
            let finite = counted(numbers.iter().filter_map(|field| usable(field)).count(), "finite number");
            format!("{name} has {} and {finite}, but the file's rows have {dimension}", quoted(field))
        })?;
    }
    // The fields are slices of the line, so the first number's address tells where the word ends.
    let word_length = numbers[0].as_ptr().addr() - line.as_ptr().addr();
    Ok(line[..word_length].trim_ascii())
}

fn parse_float(field: &[u8]) -> Option<f32> {
    fast_float2::parse(field).ok()
}
