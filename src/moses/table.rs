//! Parses one line of a text phrase table into an [`Entry`].
//!
//! A line reads `source ||| target ||| scores [||| alignment [||| counts [||| sparse [||| properties]]]]`.
//! The fields stay bytes, as they do in Moses, and nothing is copied. Every line of a table passes through
//! here, so finding separators and counting scores use vector instructions.

use std::path::Path;

use wide::u8x16;

use crate::error::{Error, Result, quoted};
use crate::text::{byte_tokens, counted};

/// The mark between a line's fields.
pub const SEPARATOR: &[u8] = b"|||";
/// Training writes four scores: p(f|e), lex(f|e), p(e|f) and lex(e|f), f being the source and e the target.
pub const STANDARD_SCORES: usize = 4;
/// Moses raises any lower logarithm of a score to this value.
pub const LOG_FLOOR: f32 = -100.0;

/// A line of a phrase table or a reordering table, with its first three fields trimmed.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub source: &'a [u8],
    pub target: &'a [u8],
    pub scores: &'a [u8],
    /// Everything after the separator that follows the scores, if there is one.
    pub rest: Option<&'a [u8]>,
}

impl<'a> Entry<'a> {
    /// Splits a line into fields. The path and the line's `number` are only for the error.
    #[inline(always)]
    pub fn parse(path: &Path, number: usize, line: &'a [u8]) -> Result<Self> {
        let fields = split_field(line).and_then(|(source, rest)| Some((source, split_field(rest)?)));
        let Some((source, (target, rest))) = fields else {
            let what = if line.trim_ascii().is_empty() { "an empty line".to_owned() } else { quoted(line) };
            let problem = format!("{what} is not of the form source ||| target ||| scores");
            return Err(Error::at_line(
                path,
                number,
                problem,
                "Moses stops at such a line too; remove it, or check that the file is whole",
            ));
        };
        let (scores, rest) = first_field(rest);
        Ok(Self { source, target, scores, rest })
    }

    /// Whether the source is a single token.
    #[inline]
    pub fn is_one_word(&self) -> bool {
        !self.source.is_empty() && !self.source.iter().any(|&byte| byte == b' ' || byte == b'\t')
    }

    /// The labels such as `[X]` that end the source and the target of a hierarchical rule; `None` unless both
    /// sides have one.
    pub fn labels(&self) -> Option<[&'a [u8]; 2]> {
        let label = |side: &'a [u8]| byte_tokens(side).next_back().filter(|last| is_label(last));
        label(self.source).zip(label(self.target)).map(Into::into)
    }

    /// The entry without the labels that end each side of a hierarchical rule.
    pub fn without_labels(self) -> Self {
        let Some([source, target]) = self.labels() else { return self };
        let cut = |side: &'a [u8], label: &[u8]| side[..side.len() - label.len()].trim_ascii();
        Self { source: cut(self.source, source), target: cut(self.target, target), ..self }
    }

    /// The fields after the scores, trimmed: the alignment, the counts and so on.
    pub fn later_fields(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let mut rest = self.rest;
        std::iter::from_fn(move || {
            let field;
            (field, rest) = first_field(rest?);
            Some(field)
        })
    }

    /// The word alignment, such as `0-0 1-2`; empty if the line has none.
    pub fn alignment(&self) -> &'a [u8] {
        self.later_fields().next().unwrap_or_default()
    }

    /// Counts the scores without parsing them. The field is trimmed, so one starts at its first byte, and
    /// another wherever a blank (a space or a lower byte) is followed by something else.
    #[inline(always)]
    pub fn score_count(&self) -> usize {
        /// The bytes are checked in windows of this fixed length, which compiles to single vector
        /// instructions.
        const WIDTH: usize = 16;
        /// The last window may overlap the one before. A slice of these bytes has a 0 for each byte of a
        /// window that is counted already, and a 1 for each new one.
        const MASKS: [[u8; WIDTH]; 2] = [[0; WIDTH], [1; WIDTH]];

        let is_start = |before: u8, byte: u8| (before <= b' ') & (byte > b' ');
        let text = self.scores;
        let mut count = usize::from(!text.is_empty());
        if text.len() <= WIDTH {
            return count + text.windows(2).filter(|pair| is_start(pair[0], pair[1])).count();
        }
        for counted in (1..text.len()).step_by(WIDTH) {
            let end = text.len().min(counted + WIDTH);
            // The slice has one more byte in front, since a start depends on the byte before it.
            let window = &text[end - WIDTH - 1..][..=WIDTH];
            let mask = &MASKS.as_flattened()[end - counted..][..WIDTH];
            let starts: [u8; WIDTH] = std::array::from_fn(|index| {
                u8::from(is_start(window[index], window[index + 1])) & mask[index]
            });
            count += usize::from(starts.iter().sum::<u8>());
        }
        count
    }

    #[inline(always)]
    pub fn check_score_count(&self, path: &Path, number: usize, expected: usize) -> Result<()> {
        match self.score_count() {
            count if count == expected => Ok(()),
            count => Err(Error::at_line(
                path,
                number,
                format!("the line has {}, but the table should have {expected}", counted(count, "score")),
                "every line needs as many scores as num-features says; check that the file is whole and belongs to this ini",
            )),
        }
    }

    /// Parses the scores into a buffer, replacing its contents. Fails at one that is no number, or is NaN.
    pub fn read_scores(&self, path: &Path, number: usize, scores: &mut Vec<f32>) -> Result<()> {
        scores.clear();
        let mut rest = self.scores;
        while !rest.is_empty() {
            let is_valid = |&(score, end): &(f32, usize)| {
                !score.is_nan() && rest.get(end).is_none_or(u8::is_ascii_whitespace)
            };
            let Some((score, end)) = fast_float2::parse_partial(rest).ok().filter(is_valid) else {
                let problem = format!("{} is not a score", quoted(byte_tokens(rest).next().unwrap_or(rest)));
                let help = "Moses stops at this line too; scores are plain numbers with a decimal point";
                return Err(Error::at_line(path, number, problem, help));
            };
            scores.push(score);
            rest = rest[end..].trim_ascii_start();
        }
        Ok(())
    }
}

/// Whether a token is in square brackets. Moses takes it for a rule's label or non-terminal.
pub fn is_label(token: &[u8]) -> bool {
    token.starts_with(b"[") && token.ends_with(b"]")
}

/// The natural logarithm of a score, floored as in Moses. A score of zero or less gives [`LOG_FLOOR`].
#[inline]
pub fn log_score(score: f32) -> f32 {
    score.ln().max(LOG_FLOOR)
}

/// Whether any score is negative. Moses loads such an entry, but never uses it.
#[inline]
pub fn has_negative(scores: &[f32]) -> bool {
    scores.iter().any(|&score| score < 0.0)
}

/// The source position and the target position in a link of an alignment, such as `1-2`.
pub fn parse_link(link: &str) -> Option<(usize, usize)> {
    let (source, target) = link.split_once('-')?;
    Some((source.parse().ok()?, target.parse().ok()?))
}

/// The first field, trimmed, and what follows its separator if it has one.
#[inline(always)]
fn first_field(text: &[u8]) -> (&[u8], Option<&[u8]>) {
    split_field(text).map_or((text.trim_ascii(), None), |(field, rest)| (field, Some(rest)))
}

/// Like [`first_field`], but gives `None` if there is no separator.
#[inline(always)]
fn split_field(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let offset = find_separator(text)?;
    Some((text[..offset].trim_ascii(), &text[offset + SEPARATOR.len()..]))
}

/// The offset of the first `|||`. Fields are so short that setting up a library's search would take longer
/// than this whole function.
#[inline(always)]
pub fn find_separator(text: &[u8]) -> Option<usize> {
    const WINDOW: usize = 32;
    let Some(last) = text.len().checked_sub(WINDOW) else {
        return text.windows(SEPARATOR.len()).position(|bytes| bytes == SEPARATOR);
    };
    let mut start = 0;
    loop {
        let halves: [u8x16; 2] = bytemuck::pod_read_unaligned(&text[start..][..WINDOW]);
        let [low, high] = halves.map(|half| half.simd_eq(u8x16::splat(b'|')).to_bitmask());
        // `bars` has a bit for each byte, which is set for a `|`, so a separator is three set bits in a row.
        // Windows overlap by at least two bytes, so that each separator lies whole in one of them.
        let bars = low | high << 16;
        match bars & bars >> 1 & bars >> 2 {
            0 if start == last => return None,
            0 => start = last.min(start + WINDOW + 1 - SEPARATOR.len()),
            found => return Some(start + found.trailing_zeros() as usize),
        }
    }
}

/// Watches whether lines come in the byte order that Moses' binarisers need.
#[derive(Default)]
pub struct OrderCheck {
    last: Vec<u8>,
    is_broken: bool,
}

impl OrderCheck {
    pub fn see(&mut self, line: &[u8]) {
        if !self.is_broken {
            self.is_broken = line < &self.last[..];
            line.clone_into(&mut self.last);
        }
    }

    /// Takes in the next group of consecutive lines, whose inner order the caller has checked. `sorted_ends`
    /// is its first and last line if it is sorted, and otherwise `None`.
    pub fn see_run(&mut self, sorted_ends: Option<[&[u8]; 2]>) {
        match sorted_ends {
            Some([first, last]) => {
                self.see(first);
                self.see(last);
            }
            None => self.is_broken = true,
        }
    }

    pub fn is_sorted(&self) -> bool {
        !self.is_broken
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_first_separator_is_found(text in "([a|]{0,3}a{0,40}){0,4}") {
            prop_assert_eq!(find_separator(text.as_bytes()), text.find("|||"));
        }

        #[test]
        fn scores_are_counted_as_splitting_counts_them(scores in "[0.e \t]{0,70}") {
            let line = format!("a ||| b |||{scores}||| 0-0");
            let entry = Entry::parse(Path::new(""), 1, line.as_bytes()).unwrap();
            prop_assert_eq!(entry.score_count(), scores.split_whitespace().count());
        }
    }
}
