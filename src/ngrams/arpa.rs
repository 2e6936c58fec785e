//! Parses language models in the ARPA text format.
//!
//! After `\data\` and the counts, the file has a `\N-grams:` part for each order, with lines of
//! `log10-probability words [back-off]`, and then `\end\`. [`read`] streams the n-grams.

use std::path::Path;

use bstr::ByteSlice;

use crate::error::{DAMAGED_FILE_HELP, Error, Result, quoted};
use crate::io::{Blocks, Input};
use crate::progress::Silent;
use crate::text::byte_tokens;

/// One line of the model.
pub struct Ngram<'a> {
    pub words: &'a [&'a [u8]],
    /// log₁₀ p(last word | earlier words).
    pub log10_probability: f32,
    /// The back-off weight of these words as a context; zero if the line has none.
    pub log10_backoff: f32,
}

/// Visits every n-gram up to `max_order`, in the file's order, and reads no further. Fails on a malformed
/// line, or if the file ends before either `\end\` or the heading of a higher order.
pub fn read(path: &Path, max_order: usize, visit: &mut (dyn FnMut(Ngram<'_>) + Send)) -> Result<()> {
    // The order is zero outside the parts with n-grams.
    let mut order = 0;
    // The closure returns true to stop the reading, and `until` tells whether it did.
    let is_complete = Blocks::new(Input::open(path)?).until(&Silent, |block| {
        let mut words = Vec::new();
        for (number, line) in block.lines() {
            if let Some(heading) = line.strip_prefix(b"\\") {
                order = order_in_heading(heading).unwrap_or(0);
                if order > max_order || heading.starts_with(b"end\\") {
                    return Ok(true);
                }
            } else if order > 0 && !line.trim_ascii().is_empty() {
                let Some(ngram) = parse(line, order, &mut words) else {
                    let problem = format!("{} is not a probability and {order} words", quoted(line));
                    return Err(Error::at_line(path, number, problem, DAMAGED_FILE_HELP));
                };
                visit(ngram);
            }
        }
        Ok(false)
    })?;
    if is_complete {
        Ok(())
    } else {
        Err(Error::in_file(path, "the language model ends before \\end\\", DAMAGED_FILE_HELP))
    }
}

/// The number of n-grams that an ARPA file's header announces.
pub fn ngram_count(path: &Path) -> Result<usize> {
    const HEADER_BYTES: usize = 4096;
    let start = Input::open(path)?.peek(HEADER_BYTES)?;
    let counts = start.lines().filter_map(|line| line.strip_prefix(b"ngram ")?.split_once_str("="));
    Ok(counts
        .filter_map(|(_, count)| count.trim_ascii().to_str().ok()?.parse::<usize>().ok())
        .fold(0, usize::saturating_add))
}

/// The number in a heading such as `2-grams:`.
fn order_in_heading(heading: &[u8]) -> Option<usize> {
    let (order, _) = heading.split_once_str("-grams:")?;
    order.to_str().ok()?.parse().ok()
}

/// Parses an n-gram's line, using `words` as a buffer.
fn parse<'line, 'a>(line: &'line [u8], order: usize, words: &'a mut Vec<&'line [u8]>) -> Option<Ngram<'a>> {
    let mut fields = byte_tokens(line);
    let log10_probability = fast_float2::parse(fields.next()?).ok()?;
    words.clear();
    // KenLM accepts `<UNK>` as another spelling of `<unk>`.
    words.extend(fields.by_ref().take(order).map(|word| if word == b"<UNK>" { b"<unk>" } else { word }));
    let log10_backoff = fields.next().map_or(Ok(0.0), fast_float2::parse).ok()?;
    (words.len() == order).then_some(Ngram { words, log10_probability, log10_backoff })
}
