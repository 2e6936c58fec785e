//! The result of `augment`, and the summary that it prints: what became of the unknown words, what else got
//! options, and how much gain to expect.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::tally::Tally;
use crate::jobs::find::Extent;
use crate::moses::write::{Form, FormReason};
use crate::text::{counted, percent};

/// BLEU hardly moves unless this many in 1000 tokens are unknown words with a confident translation, which is
/// one whose confidence is above `CONFIDENT` in `tally.rs`.
const WORTHWHILE_UNKNOWN_PER_1000: f64 = 10.0;
/// Most options for rare words, frames and spans lose to the table's own, so a gain is expected only if this
/// many distinct words and spans get such options for every 1000 tokens of text. A rare word that also gets a
/// frame counts twice.
const WORTHWHILE_COMPETING_PER_1000: f64 = 200.0;

/// What [`augment`](crate::augment) did. It prints as a summary for the user.
#[derive(Debug, Serialize)]
pub struct Augmented {
    /// How much of the texts is unknown.
    pub extent: Extent,
    /// How many entries the system has gained.
    pub entries: usize,
    /// The old and the new weight of Moses' word penalty, if it was refitted on a dev set.
    pub word_penalty: Option<[f32; 2]>,
    /// Where the new entries went.
    pub form: Form,
    /// Why they went there, if the user left that to lexfill.
    #[serde(skip)]
    pub(super) form_reason: Option<FormReason>,
    /// All files that were written.
    pub files: Vec<PathBuf>,
    /// With markup, the files that Moses must be given in place of the texts.
    pub marked: Vec<PathBuf>,
    /// The counts of what became of the gaps, which only the printed summary shows.
    #[serde(skip)]
    pub(super) tally: Tally,
}

impl fmt::Display for Augmented {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Extent { words: distinct_unknown, unknown_tokens, tokens, .. } = self.extent;
        let tally = &self.tally;
        writeln!(f, "{}", self.extent)?;
        for (outcome, words) in tally.outcomes() {
            writeln!(f, "{words:>8} {outcome}")?;
        }

        // `confident_words` counts distinct unknown words, whether the model or the user's files translate
        // them.
        let confident_percent = percent(tally.confident_words, distinct_unknown);
        // This estimate assumes that the confident words occur as often as the other unknown words. The
        // product of two percentages is a rate per 10,000, so a tenth of it is a rate per 1000.
        let confident_per_1000 = percent(unknown_tokens, tokens) * confident_percent / 10.0;
        if tally.has_model && unknown_tokens > 0 {
            writeln!(
                f,
                "{confident_percent:.0}% of the words have a confident translation, about {confident_per_1000:.0} in 1000 tokens"
            )?;
        }
        // `first_guesses` counts the unknown words whose first option is a translation from the model, and
        // not their copy.
        if tally.first_guesses > 0 {
            let mean = tally.confidence_of_first_guesses / tally.first_guesses as f32;
            writeln!(
                f,
                "mean confidence of the first choices: {mean:.2}, for {}",
                counted(tally.first_guesses, "word")
            )?;
        }

        let mut served = Vec::new();
        if tally.rare_words > 0 {
            served.push(counted(tally.rare_words, "rare word"));
        }
        if tally.framed_words > 0 {
            served.push(format!("{} with implied function words", counted(tally.framed_words, "word")));
        }
        if tally.spans > 0 {
            served.push(counted(tally.spans, "phrase"));
        }
        if !served.is_empty() {
            writeln!(f, "also served: {}", served.join(", "))?;
        }
        for (reason, count) in &tally.rejected_composed {
            writeln!(f, "rejected {} for frames and phrases: {reason}", counted(*count, "candidate"))?;
        }
        if tally.has_model {
            let competing_per_1000 =
                10.0 * percent(tally.rare_words + tally.framed_words + tally.spans, tokens);
            writeln!(f, "{}", forecast(confident_per_1000, competing_per_1000))?;
        }

        if let Some([old, new]) = self.word_penalty {
            writeln!(f, "the word penalty is refitted on the dev set, from {old:.4} to {new:.4}")?;
        }
        if let Some(reason) = self.form_reason {
            writeln!(f, "{reason}")?;
        }
        write!(f, "new entries: {}", self.entries)
    }
}

fn forecast(confident_per_1000: f64, competing_per_1000: f64) -> &'static str {
    let gains_by_unknown_words = confident_per_1000 >= WORTHWHILE_UNKNOWN_PER_1000;
    let gains_by_competing = competing_per_1000 >= WORTHWHILE_COMPETING_PER_1000;
    match (gains_by_unknown_words, gains_by_competing) {
        (true, true) => "expect a gain in BLEU, from unknown words and from rare words and phrases",
        (true, false) => "expect a gain in BLEU, from unknown words",
        (false, true) => "expect a small gain in BLEU, from rare words and phrases",
        (false, false) => "expect little change in BLEU",
    }
}
