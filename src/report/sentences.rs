//! Picks the sentences in which a system gained or lost most against the baseline, for the report's HTML
//! page. The *baseline* is the first of the compared systems.
//!
//! Sentences are ranked by their gain in chrF, which unlike BLEU means something for a single sentence.

use super::diff::WordDiff;
use super::results::{Comparison, Scored};
use crate::sort;
use crate::text::escape::unescape;

/// The page shows up to this many sentences that gained, and as many that lost.
const SENTENCES_SHOWN: usize = 10;

/// A list of changed sentences under a heading.
pub struct SentenceList {
    pub heading: &'static str,
    pub sentences: Vec<ChangedSentence>,
}

/// A sentence that a system translates differently from the baseline. Its texts are without Moses' escapes.
pub struct ChangedSentence {
    /// The line number, counted from 1.
    pub line: usize,
    /// The system's chrF minus the baseline's.
    pub gain: f64,
    /// The source sentence, if the user gave the source text.
    pub source: Option<String>,
    /// The sentence in the first reference.
    pub reference: String,
    /// The baseline's translation and the system's, with the words in which they differ marked.
    pub diff: WordDiff,
}

/// Lists the sentences in which `system` gained most, and then those in which it lost most. Each list starts
/// with the largest change, and may be empty.
pub fn most_changed(comparison: &Comparison, system: &Scored) -> [SentenceList; 2] {
    let baseline = &comparison.systems[0];
    let gain = |line: usize| system.sentence_chrf[line] - baseline.sentence_chrf[line];
    let mut by_gain: Vec<usize> = (0..system.lines.len()).collect();
    sort::by(&mut by_gain, |&one, &other| gain(other).total_cmp(&gain(one)));

    let describe = |&line: &usize| ChangedSentence {
        line: line + 1,
        gain: gain(line),
        source: comparison.source.as_ref().map(|source| unescape(&source.lines[line]).into_owned()),
        reference: unescape(&comparison.references[0].lines[line]).into_owned(),
        diff: WordDiff::between(&unescape(&baseline.lines[line]), &unescape(&system.lines[line])),
    };
    let gained = by_gain.iter().take(SENTENCES_SHOWN).filter(|&&line| gain(line) > 0.0);
    let lost = by_gain.iter().rev().take(SENTENCES_SHOWN).filter(|&&line| gain(line) < 0.0);
    [
        SentenceList { heading: "Sentences that gained most", sentences: gained.map(describe).collect() },
        SentenceList { heading: "Sentences that lost most", sentences: lost.map(describe).collect() },
    ]
}
