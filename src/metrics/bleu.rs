//! Computes BLEU (Papineni et al. 2002) as sacreBLEU does.
//!
//! BLEU is the geometric mean of four precisions: the shares of the hypothesis' unigrams, bigrams,
//! trigrams and 4-grams that a reference has too. If the hypothesis is shorter than the reference,
//! the mean is multiplied by the brevity penalty, exp(1 − reference length / hypothesis length).
//!
//! Against "a b c d e f", the hypothesis "a b c e f" has the precisions 5/5, 3/4, 1/3 and 0/2. A zero
//! would make the whole score zero, so the default [`Smoothing`] turns it into 0.5/2. The mean is then 0.5,
//! the brevity penalty exp(1 − 6/5) = 0.82, and the score, which is in percent, 40.9.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::metric::Metric;
use super::ngrams::{count_matches, count_ngrams, word_symbol};
use super::signature::{SignatureField, case_field, yes_or_no};
use super::tokenizer::Tokenizer;

/// The length of the longest n-grams that BLEU counts.
const MAX_ORDER: usize = 4;
/// [`Metric::count`] turns a sentence into a list of *counts*, which add up over a corpus. This part of the
/// list holds the number of matches for each order.
const MATCHES: Range<usize> = 0..MAX_ORDER;
/// The part that holds the number of the hypothesis' n-grams for each order.
const NGRAMS: Range<usize> = MAX_ORDER..2 * MAX_ORDER;
/// The index of the last count: the length of the reference that is closest to the hypothesis' length.
const REFERENCE_LENGTH: usize = 2 * MAX_ORDER;

/// The number of matches that [`Smoothing::Floor`] assumes by default.
const DEFAULT_FLOOR: f64 = 0.1;
/// The k that [`Smoothing::AddK`] adds by default.
const DEFAULT_ADDED_COUNT: f64 = 1.0;
/// A low guess at a word's length with its space, for reserving room for a line's words.
const BYTES_PER_WORD: usize = 3;

/// How BLEU keeps an order of n-grams without a match from making the score zero (Chen and Cherry 2014). If
/// not even a word matches, the score is zero with any smoothing.
///
/// `Exp` is the method of NIST's mteval. The variants' comments are the texts of `--help`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Smoothing {
    /// Assume 1/2 of a match for the first n-gram order without one, 1/4 for the next, and so on
    #[default]
    Exp,
    /// Assume a fixed fraction of a match, 0.1 by default, for each n-gram order without one
    Floor,
    /// Add k, 1 by default, to the numbers of n-grams and of matches for all orders but unigrams
    AddK,
    /// Do not smooth, so that an n-gram order without a match makes the score zero
    None,
}

/// The BLEU metric, with its settings.
#[derive(Clone, Copy, Default)]
pub struct Bleu {
    pub tokenizer: Tokenizer,
    /// Whether the texts are lower-cased first.
    pub is_lower_case: bool,
    pub smoothing: Smoothing,
    /// The floor of [`Smoothing::Floor`] or the k of [`Smoothing::AddK`], if it is not the default.
    pub smoothing_value: Option<f64>,
    /// Whether the mean leaves out the orders that the hypothesis is too short for, which sacreBLEU calls
    /// "effective order". Without it, a sentence of three words has no 4-gram and scores zero, unless
    /// [`Smoothing::AddK`] adds some.
    pub uses_effective_order: bool,
}

/// The values that a BLEU score is computed from, and that are printed beside it.
struct Components {
    /// The smoothed precisions in percent, unigrams first. The list ends before the first order
    /// without any n-gram, and is empty if not even a word matches.
    precisions: Vec<f64>,
    brevity_penalty: f64,
    hypothesis_length: f64,
    reference_length: f64,
}

impl Bleu {
    /// The smoothing's parameter, or `None` if this kind of smoothing has none.
    fn smoothing_parameter(&self) -> Option<f64> {
        match self.smoothing {
            Smoothing::Floor => self.smoothing_value.or(Some(DEFAULT_FLOOR)),
            Smoothing::AddK => self.smoothing_value.or(Some(DEFAULT_ADDED_COUNT)),
            Smoothing::Exp | Smoothing::None => None,
        }
    }

    /// Tokenises a line, and gives a symbol (a hash) for each of its words.
    fn symbols(&self, line: &str) -> Vec<u64> {
        let line = if self.is_lower_case { &line.to_lowercase() } else { line };
        let mut symbols = Vec::with_capacity(line.len() / BYTES_PER_WORD);
        self.tokenizer.for_each_word(line, |word| symbols.push(word_symbol(word)));
        symbols
    }

    fn components(&self, counts: &[f64]) -> Components {
        // The number of unigrams is the number of words.
        let hypothesis_length = counts[NGRAMS.start];
        let reference_length = counts[REFERENCE_LENGTH];
        let brevity_penalty = if hypothesis_length < reference_length {
            (1.0 - reference_length / hypothesis_length).exp()
        } else {
            1.0
        };
        let precisions = self.precisions(&self.with_added_k(counts));
        Components { precisions, brevity_penalty, hypothesis_length, reference_length }
    }

    /// Returns the counts as [`Smoothing::AddK`] changes them, if that is the smoothing and a word matches.
    fn with_added_k(&self, counts: &[f64]) -> Vec<f64> {
        let mut counts = counts.to_vec();
        if self.smoothing == Smoothing::AddK && counts[MATCHES.start] > 0.0 {
            for index in MATCHES.skip(1).chain(NGRAMS.skip(1)) {
                counts[index] += self.smoothing_parameter().unwrap_or(0.0);
            }
        }
        counts
    }

    /// Computes [`Components::precisions`] from each order's numbers of matches and of n-grams.
    fn precisions(&self, counts: &[f64]) -> Vec<f64> {
        let (matches_by_order, ngrams_by_order) = (&counts[MATCHES], &counts[NGRAMS]);
        let mut precisions = Vec::new();
        if matches_by_order[0] <= 0.0 {
            return precisions;
        }

        let parameter = self.smoothing_parameter().unwrap_or(0.0);
        let mut exp_divisor = 1.0;
        for (&matches, &ngrams) in matches_by_order.iter().zip(ngrams_by_order) {
            let has_ngrams = ngrams > 0.0;
            if !has_ngrams {
                break;
            }
            precisions.push(match self.smoothing {
                Smoothing::Exp if matches == 0.0 => {
                    exp_divisor *= 2.0;
                    100.0 / (exp_divisor * ngrams)
                }
                Smoothing::Floor if matches == 0.0 => 100.0 * parameter / ngrams,
                _ => 100.0 * matches / ngrams,
            });
        }
        precisions
    }

    /// Formats the score and its components as Moses' multi-bleu.perl prints them.
    pub fn multi_bleu_line(&self, counts: &[f64]) -> String {
        let components = self.components(counts);
        format!(
            "BLEU = {:.2}, {} (BP={:.3}, ratio={:.3}, hyp_len={}, ref_len={})",
            self.score(counts),
            components.formatted_precisions(),
            components.brevity_penalty,
            components.length_ratio(),
            components.hypothesis_length,
            components.reference_length
        )
    }
}

impl Components {
    /// Formats all four precisions, as in `100.0/75.0/33.3/25.0`. A missing one is shown as zero.
    fn formatted_precisions(&self) -> String {
        let formatted = |index: usize| format!("{:.1}", self.precisions.get(index).unwrap_or(&0.0));
        (0..MAX_ORDER).map(formatted).collect::<Vec<_>>().join("/")
    }

    fn length_ratio(&self) -> f64 {
        if self.reference_length > 0.0 { self.hypothesis_length / self.reference_length } else { 0.0 }
    }
}

impl Metric for Bleu {
    fn name(&self) -> String {
        "BLEU".into()
    }

    /// Lists the settings for the signature. Each field is sacreBLEU's long name, its short name, and the
    /// value.
    fn settings(&self) -> Vec<SignatureField> {
        let smoothing: &str = self.smoothing.into();
        let parameter = self.smoothing_parameter().map(|value| format!("[{value:.2}]")).unwrap_or_default();
        vec![
            case_field(self.is_lower_case),
            ("eff", "e", yes_or_no(self.uses_effective_order)),
            ("tok", "tok", self.tokenizer.name().into()),
            ("smooth", "s", format!("{smoothing}{parameter}")),
        ]
    }

    /// The number of counts for a sentence.
    fn width(&self) -> usize {
        REFERENCE_LENGTH + 1
    }

    fn count(&self, hypothesis: &str, references: &[&str], counts: &mut [f64]) {
        let hypothesis = self.symbols(hypothesis);
        let references: Vec<Vec<u64>> = references.iter().map(|line| self.symbols(line)).collect();
        count_matches(&hypothesis, &references, &mut counts[MATCHES]);
        count_ngrams(hypothesis.len(), &mut counts[NGRAMS]);

        // Of two references that are equally close in length, the shorter one counts.
        let lengths = references.iter().map(Vec::len);
        let closest_length = lengths.min_by_key(|&length| (length.abs_diff(hypothesis.len()), length));
        counts[REFERENCE_LENGTH] = closest_length.unwrap_or(0) as f64;
    }

    fn score(&self, counts: &[f64]) -> f64 {
        let Components { precisions, brevity_penalty, .. } = self.components(counts);
        if precisions.is_empty() || (precisions.len() < MAX_ORDER && !self.uses_effective_order) {
            return 0.0;
        }
        let log_sum: f64 = precisions.iter().map(|precision| precision.ln()).sum();
        let geometric_mean = (log_sum / precisions.len() as f64).exp();
        // Rounding could lift a perfect score above 100.
        (brevity_penalty * geometric_mean).min(100.0)
    }

    fn parts(&self, counts: &[f64]) -> Vec<(&'static str, Vec<f64>)> {
        let mut components = self.components(counts);
        components.precisions.resize(MAX_ORDER, 0.0);
        let counts = self.with_added_k(counts);
        vec![
            ("counts", counts[MATCHES].to_vec()),
            ("totals", counts[NGRAMS].to_vec()),
            ("precisions", components.precisions),
            ("bp", vec![components.brevity_penalty]),
            ("sys_len", vec![components.hypothesis_length]),
            ("ref_len", vec![components.reference_length]),
        ]
    }

    fn details(&self, counts: &[f64]) -> Option<String> {
        let components = self.components(counts);
        Some(format!(
            "{} (BP = {:.3} ratio = {:.3} hyp_len = {} ref_len = {})",
            components.formatted_precisions(),
            components.brevity_penalty,
            components.length_ratio(),
            components.hypothesis_length,
            components.reference_length
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::metric::score_of;

    #[test]
    fn the_score_is_the_mean_precision_times_the_brevity_penalty() {
        // The precisions are 5/5, 3/4, 1/3 and a smoothed 0.5/2, whose product is 0.0625. Five words against
        // six give the brevity penalty exp(−0.2).
        let score = score_of(&Bleu::default(), "a b c e f", &["a b c d e f"]);
        assert!((score - 100.0 * (-0.2f64).exp() * 0.0625f64.powf(0.25)).abs() < 1e-9);
    }

    #[test]
    fn a_short_sentence_scores_only_with_effective_order() {
        assert_eq!(score_of(&Bleu::default(), "a b c", &["a b c"]), 0.0);
        let effective = Bleu { uses_effective_order: true, ..Bleu::default() };
        assert!((score_of(&effective, "a b c", &["a b c"]) - 100.0).abs() < 1e-9);
    }
}
