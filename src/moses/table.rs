//! The text phrase table:
//! `source ||| target ||| scores [||| alignment [||| counts [||| sparse [||| properties]]]]`.
//! Lines stay bytes, as they do in Moses.

use std::path::Path;

use wide::u8x16;

use crate::error::{Error, Result, quoted};
use crate::text::{byte_tokens, counted};

const SEPARATOR: &[u8] = b"|||";

/// A line's first three fields, trimmed. Reordering tables have the same.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub source: &'a [u8],
    pub target: &'a [u8],
    pub scores: &'a [u8],
    /// All after the separator that follows the scores.
    pub rest: Option<&'a [u8]>,
}

impl<'a> Entry<'a> {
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

    #[inline]
    pub fn is_one_word(&self) -> bool {
        !self.source.is_empty() && !self.source.iter().any(|&byte| byte == b' ' || byte == b'\t')
    }

    /// The labels such as `[X]` that end each side of a hierarchical rule.
    pub fn labels(&self) -> Option<[&'a [u8]; 2]> {
        let label = |side: &'a [u8]| byte_tokens(side).next_back().filter(|last| is_label(last));
        label(self.source).zip(label(self.target)).map(Into::into)
    }

    pub fn without_labels(self) -> Self {
        let Some([source, target]) = self.labels() else { return self };
        let cut = |side: &'a [u8], label: &[u8]| side[..side.len() - label.len()].trim_ascii();
        Self { source: cut(self.source, source), target: cut(self.target, target), ..self }
    }

    /// The alignment, the counts and so on.
    pub fn later_fields(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let mut rest = self.rest;
        std::iter::from_fn(move || {
            let field;
            (field, rest) = first_field(rest?);
            Some(field)
        })
    }

    #[inline(always)]
    pub fn score_count(&self) -> usize {
        // Windows of a fixed length become single vector instructions. The last overlaps the others.
        const WIDTH: usize = 16;
        const FRESH: [[u8; WIDTH]; 2] = [[0; WIDTH], [1; WIDTH]];
        let is_start = |before: u8, byte: u8| (before <= b' ') & (byte > b' ');
        let (text, mut starts) = (self.scores, usize::from(!self.scores.is_empty()));
        if text.len() <= WIDTH {
            return starts + text.windows(2).filter(|pair| is_start(pair[0], pair[1])).count();
        }
        for done in (1..text.len()).step_by(WIDTH) {
            let end = text.len().min(done + WIDTH);
            let (window, fresh) =
                (&text[end - WIDTH - 1..][..=WIDTH], &FRESH.as_flattened()[end - done..][..WIDTH]);
            let marks: [u8; WIDTH] =
                std::array::from_fn(|at| u8::from(is_start(window[at], window[at + 1])) & fresh[at]);
            starts += usize::from(marks.iter().sum::<u8>());
        }
        starts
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

    /// Replaces the contents of `scores`.
    pub fn read_scores(&self, path: &Path, number: usize, scores: &mut Vec<f32>) -> Result<()> {
        scores.clear();
        let mut rest = self.scores;
        while !rest.is_empty() {
            let is_whole = |&(score, end): &(f32, usize)| {
                !score.is_nan() && rest.get(end).is_none_or(u8::is_ascii_whitespace)
            };
            let Some((score, end)) = fast_float2::parse_partial(rest).ok().filter(is_whole) else {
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

/// A rule's label, or a gap in it.
pub fn is_label(token: &[u8]) -> bool {
    token.starts_with(b"[") && token.ends_with(b"]")
}

/// A field, and what follows its separator if it has one.
#[inline(always)]
fn first_field(text: &[u8]) -> (&[u8], Option<&[u8]>) {
    split_field(text).map_or((text.trim_ascii(), None), |(field, rest)| (field, Some(rest)))
}

#[inline(always)]
fn split_field(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = find_separator(text)?;
    Some((text[..at].trim_ascii(), &text[at + SEPARATOR.len()..]))
}

/// Fields are so short that calling a library's search takes longer than the search.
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
pub struct Order {
    last: Vec<u8>,
    is_broken: bool,
}

impl Order {
    pub fn see(&mut self, line: &[u8]) {
        if !self.is_broken {
            self.is_broken = line < &self.last[..];
            line.clone_into(&mut self.last);
        }
    }

    /// For several lines at once: their ends if they are in order among themselves.
    pub fn see_run(&mut self, sorted_ends: Option<[&[u8]; 2]>) {
        self.is_broken |= sorted_ends.is_none();
        sorted_ends.into_iter().flatten().for_each(|line| self.see(line));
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
