//! Puts frames around the best parts of a word or a span: "house" for "talossa" becomes "in the house".
//!
//! The frame model says which frames are likely, and the decoder's estimate decides which framed parts are
//! kept.

use super::chart::{Cell, Chart, Part};
use super::composer::Composer;
use super::steps::{FrameStep, Step};
use super::target_phrase::TargetPhrase;
use crate::text::{is_capitalised, tokens};

/// How many frames are tried for a word or a span, and how many are kept.
struct FrameLimits {
    /// Only this many of the best parts get frames.
    parts: usize,
    /// Each of those parts gets at most this many frames.
    frames_per_part: usize,
    /// A frame's log-odds against no frame must be higher than this.
    least_log_odds: f32,
    /// At most this many of the framed parts become candidates.
    kept: usize,
}

/// The limits for a single word.
const WORD_FRAMES: FrameLimits = FrameLimits { parts: 3, frames_per_part: 6, least_log_odds: -5.0, kept: 5 };
/// The limits for a span.
const SPAN_FRAMES: FrameLimits = FrameLimits { parts: 2, frames_per_part: 3, least_log_odds: -4.0, kept: 3 };

impl Composer<'_> {
    /// Puts frames around the best parts in the `cell`, which lists a word's or a span's parts, and returns
    /// the phrases with the best estimates, best first. A phrase is kept only if its text `is_wanted`. The
    /// `chart` holds the cells of all words and spans so far. It must be `None` for a single word, and given
    /// for a span.
    pub(super) fn framed(
        &self,
        cell: &Cell<'_>,
        chart: Option<&Chart<'_, '_>>,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<TargetPhrase> {
        let is_of_span = chart.is_some();
        let limits = if is_of_span { &SPAN_FRAMES } else { &WORD_FRAMES };
        let mut combinations = Vec::new();
        for Part { phrase, leading_word, .. } in cell.parts.iter().take(limits.parts) {
            // The leading word is the source word whose translation comes first. Without letters it has no
            // ending that could imply a frame.
            if !leading_word.contains(char::is_alphabetic) {
                continue;
            }
            // A span gets the frames of its leading word, with the part's first target word as their core.
            // Frames with words after the core are then left out, since the part goes on there.
            let core =
                if is_of_span { tokens(&phrase.text).next().unwrap_or_default() } else { &phrase.text };
            // This is how often the table has seen the leading word.
            let count = chart.map_or(cell.count, |chart| chart[std::slice::from_ref(leading_word)].count);
            let mut frames = self.model.frames.log_odds(leading_word, core, limits.least_log_odds);
            // The frames come likeliest first. `frame_words[index]` has a frame's words before and after the
            // core.
            frames.retain(|&(index, _)| !(is_of_span && self.frame_words[index][1].is_some()));

            for (index, log_odds) in frames.into_iter().take(limits.frames_per_part) {
                let [before, after] = &self.frame_words[index];
                let step = FrameStep {
                    log_odds,
                    has_words_after: after.is_some(),
                    count,
                    is_of_span,
                    is_of_name: is_capitalised(&phrase.text),
                };
                combinations.push(
                    self.estimator
                        .combine([before.as_ref(), Some(phrase), after.as_ref()], Step::Frame(step)),
                );
            }
        }
        // A finite beam would also drop the phrases whose estimate is far below the best.
        let unlimited_beam = f32::INFINITY;
        self.estimator.best_combinations(&combinations, limits.kept, unlimited_beam, is_wanted)
    }
}
