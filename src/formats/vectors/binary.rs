//! word2vec binary: a line `rows dimension`, then for each word its bytes, a space, its
//! little-endian floats and, from most writers, a line feed.

use bstr::ByteSlice;

use super::{Rows, is_usable, text};
use crate::error::{DAMAGED, Error, Result, quoted};
use crate::io::Input;
use crate::progress::Progress;

const MAX_WORD_BYTES: usize = 10_000;
const READ_BYTES: usize = 1 << 20;

/// Judges by what follows the header. A broken text row is still text, and is reported as such.
pub(super) fn is_binary(after_header: &[u8], dimension: usize) -> bool {
    let first_line = after_header.lines().next().unwrap_or_default();
    let after_word = after_header.split_once_str(" ").unwrap_or_default().1;
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    text::trailing_numbers(first_line) < dimension
        && !after_word.iter().take(2 * dimension.max(4)).all(is_text)
}

pub(super) fn read(mut input: Input, rows: &mut Rows<'_>, progress: &dyn Progress) -> Result<()> {
    input.announce(progress);
    let mut buffer = Vec::new();
    while !rows.is_full() && input.append_to(&mut buffer, READ_BYTES)? > 0 {
        let unread = add_whole_rows(&buffer, rows)?;
        buffer.drain(..buffer.len() - unread);
        input.report(progress);
    }
    if !rows.is_full() && !buffer.trim_ascii().is_empty() {
        return Err(Error::in_file(
            rows.path,
            format!("the file ends inside row {}", rows.total() + 1),
            DAMAGED,
        ));
    }
    input.verify_rest()
}

/// Returns how many bytes are left over.
fn add_whole_rows(mut bytes: &[u8], rows: &mut Rows<'_>) -> Result<usize> {
    let mut vector = vec![0.0; rows.dimension];
    loop {
        let (word, rest) = bytes.split_once_str(" ").unwrap_or((bytes, &[]));
        let word = word.trim_ascii_start();
        let damaged = |problem| {
            Error::in_file(
                rows.path,
                format!("row {}, {}, {problem}", rows.total() + 1, quoted(word)),
                DAMAGED,
            )
        };
        if word.len() > MAX_WORD_BYTES || word.contains(&0) || word.contains(&b'\n') {
            return Err(damaged("does not start with a word"));
        }
        let Some((numbers, rest)) = rest.split_at_checked(size_of_val(&vector[..])) else {
            return Ok(bytes.len());
        };
        bytemuck::cast_slice_mut(&mut vector).copy_from_slice(numbers);
        if !vector.iter().copied().all(is_usable) {
            return Err(damaged("has a value that is not a finite number"));
        }
        rows.push(word, &vector)?;
        bytes = rest;
    }
}
