//! The text phrase table:
//! `source ||| target ||| scores [||| alignment [||| counts [||| sparse [||| properties]]]]`.
//! Lines stay bytes, as they do in Moses.

use std::path::Path;

use bstr::ByteSlice;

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
        let (scores, rest) =
            split_field(rest).map_or((rest.trim_ascii(), None), |(scores, rest)| (scores, Some(rest)));
        Ok(Self { source, target, scores, rest })
    }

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
        self.rest.into_iter().flat_map(|rest| rest.split_str(SEPARATOR)).map(<[u8]>::trim_ascii)
    }

    pub fn score_count(&self) -> usize {
        let token_starts = self.scores.windows(2).filter(|pair| (pair[0] <= b' ') & (pair[1] > b' ')).count();
        token_starts + usize::from(!self.scores.is_empty())
    }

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
        for field in byte_tokens(self.scores) {
            let score = fast_float2::parse(field).ok().filter(|score: &f32| !score.is_nan());
            let help = "Moses stops at this line too; scores are plain numbers with a decimal point";
            scores.push(score.ok_or_else(|| {
                Error::at_line(path, number, format!("{} is not a score", quoted(field)), help)
            })?);
        }
        Ok(())
    }
}

/// A rule's label, or a gap in it.
pub fn is_label(token: &[u8]) -> bool {
    token.starts_with(b"[") && token.ends_with(b"]")
}

fn split_field(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = memchr::memchr_iter(b'|', text).find(|&at| text[at..].starts_with(SEPARATOR))?;
    Some((text[..at].trim_ascii(), &text[at + SEPARATOR.len()..]))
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

    pub fn is_sorted(&self) -> bool {
        !self.is_broken
    }
}
