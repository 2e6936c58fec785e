//! Parses word2vec's binary format. After a text line "rows dimension", each row has a word, a space, the
//! vector as little-endian 32-bit floats and, from most programs, a line feed.

use bstr::ByteSlice;

use super::collector::{RowCollector, is_finite_and_bounded};
use super::text::count_trailing_numbers;
use crate::error::{DAMAGED_FILE_HELP, Error, Result, quoted};
use crate::io::Input;
use crate::progress::Progress;

/// A longer word shows that the file is damaged.
const MAX_WORD_BYTES: usize = 10_000;
/// The file is read in pieces of this size.
const READ_BYTES: usize = 1 << 20;
/// At least this many bytes of the first vector are looked at to tell binary from text.
const MIN_INSPECTED_BYTES: usize = 8;

/// Whether the rows after the header are binary. They are text if the first line ends in at least `dimension`
/// numbers. Otherwise they are binary only if the bytes just after the first word include one that is neither
/// printable ASCII nor white space. So a text row with too few numbers usually still counts as text, and the
/// text parser can report what is wrong with it.
pub(super) fn is_binary(after_header: &[u8], dimension: usize) -> bool {
    let first_line = after_header.lines().next().unwrap_or_default();
    if count_trailing_numbers(first_line) >= dimension {
        return false;
    }
    // A number takes at least two bytes as text, and four in binary. So in both formats the first
    // `2 * dimension` bytes after the word belong to its vector, and not to the next word, which may have any
    // letters.
    let (_, after_word) = after_header.split_once_str(" ").unwrap_or_default();
    let mut inspected = after_word.iter().take(MIN_INSPECTED_BYTES.max(2 * dimension));
    inspected.any(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace())
}

/// Passes the rows of `input`, which is already past the header, to `collector` until the file ends or the
/// collector has as many words as its limit allows.
pub(super) fn read(
    mut input: Input,
    collector: &mut RowCollector<'_>,
    progress: &dyn Progress,
) -> Result<()> {
    input.announce(progress);
    let mut buffer = Vec::new();
    while !collector.is_full() && input.append_to(&mut buffer, READ_BYTES)? > 0 {
        let left_over = add_whole_rows(&buffer, collector)?;
        buffer.drain(..buffer.len() - left_over);
        input.report(progress);
    }

    if !collector.is_full() && !buffer.trim_ascii().is_empty() {
        let problem = format!("the file ends inside row {}", collector.rows_read() + 1);
        return Err(Error::in_file(collector.path, problem, DAMAGED_FILE_HELP));
    }
    // If reading stopped early, a compressed file's final checksum is still to be checked.
    input.verify_rest()
}

/// Adds the rows that lie wholly in `bytes`, and returns how many bytes are left over.
fn add_whole_rows(mut bytes: &[u8], collector: &mut RowCollector<'_>) -> Result<usize> {
    let mut vector = vec![0.0; collector.dimension];
    loop {
        let (word, after_word) = bytes.split_once_str(" ").unwrap_or((bytes, &[]));
        // This drops the line feed that ends the previous row.
        let word = word.trim_ascii_start();
        let row_error = |problem| {
            let problem = format!("row {}, {}, {problem}", collector.rows_read() + 1, quoted(word));
            Error::in_file(collector.path, problem, DAMAGED_FILE_HELP)
        };
        if word.len() > MAX_WORD_BYTES || word.contains(&0) || word.contains(&b'\n') {
            return Err(row_error("does not start with a word"));
        }

        let Some((numbers, after_row)) = after_word.split_at_checked(size_of_val(&vector[..])) else {
            return Ok(bytes.len());
        };
        bytemuck::cast_slice_mut(&mut vector).copy_from_slice(numbers);
        if !vector.iter().copied().all(is_finite_and_bounded) {
            return Err(row_error("has a value that is not a finite number"));
        }
        collector.add(word, &vector)?;
        bytes = after_row;
    }
}
