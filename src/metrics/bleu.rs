//! BLEU (Papineni et al. 2002), with the smoothings of Chen and Cherry (2014).

use serde::{Deserialize, Serialize};

use super::ngrams::{count_all, count_matches, symbol};
use super::{Metric, Setting, Tokenizer, case_setting, yes_or_no};

const ORDER: usize = 4;

/// What BLEU makes of an order of n-grams without a match.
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
    /// Each such order counts half as much of a match as the one before, as in NIST's mteval
    #[default]
    Exp,
    /// It counts as so much of a match; by default, 0.1
    Floor,
    /// Every order past the first gets so many more n-grams and matches; by default, 1
    AddK,
    /// The score is zero
    None,
}

/// Its counts are each order's matches, then its n-grams, then the closest reference's length.
#[derive(Clone, Copy, Default)]
pub struct Bleu {
    pub tokenizer: Tokenizer,
    pub is_lower_case: bool,
    pub smoothing: Smoothing,
    pub smoothing_value: Option<f64>,
    /// Orders that the text is too short for are left out, as single sentences need.
    pub is_effective: bool,
}

/// What a score is made of.
pub struct Parts {
    /// In percent, for the orders that count.
    precisions: Vec<f64>,
    brevity: f64,
    length: f64,
    reference_length: f64,
}

impl Bleu {
    fn smoothing_value(&self) -> Option<f64> {
        match self.smoothing {
            Smoothing::Floor => self.smoothing_value.or(Some(0.1)),
            Smoothing::AddK => self.smoothing_value.or(Some(1.0)),
            Smoothing::Exp | Smoothing::None => None,
        }
    }

    fn parts(&self, counts: &[f64]) -> Parts {
        let (length, reference_length, value) =
            (counts[ORDER], counts[2 * ORDER], self.smoothing_value().unwrap_or(0.0));
        let mut halvings = 1.0;
        let precision = |n: usize| {
            let added = if self.smoothing == Smoothing::AddK && n > 0 { value } else { 0.0 };
            let (matches, ngrams) = (counts[n] + added, counts[ORDER + n] + added);
            halvings *= if matches == 0.0 { 2.0 } else { 1.0 };
            (ngrams > 0.0 && counts[0] > 0.0).then(|| match self.smoothing {
                Smoothing::Exp if matches == 0.0 => 100.0 / (halvings * ngrams),
                Smoothing::Floor if matches == 0.0 => 100.0 * value / ngrams,
                _ => 100.0 * matches / ngrams,
            })
        };
        let brevity = if length < reference_length { (1.0 - reference_length / length).exp() } else { 1.0 };
        Parts { precisions: (0..ORDER).map_while(precision).collect(), brevity, length, reference_length }
    }

    /// As Moses' multi-bleu.perl prints it.
    pub fn multi_bleu_line(&self, counts: &[f64]) -> String {
        let parts = self.parts(counts);
        let Parts { brevity, length, reference_length, .. } = parts;
        format!(
            "BLEU = {:.2}, {} (BP={brevity:.3}, ratio={:.3}, hyp_len={length}, ref_len={reference_length})",
            self.score(counts),
            parts.shown_precisions(),
            parts.ratio()
        )
    }
}

impl Parts {
    fn shown_precisions(&self) -> String {
        (0..ORDER)
            .map(|n| format!("{:.1}", self.precisions.get(n).unwrap_or(&0.0)))
            .collect::<Vec<_>>()
            .join("/")
    }

    fn ratio(&self) -> f64 {
        if self.reference_length > 0.0 { self.length / self.reference_length } else { 0.0 }
    }
}

impl Metric for Bleu {
    fn name(&self) -> String {
        "BLEU".into()
    }

    fn settings(&self) -> Vec<Setting> {
        let value = self.smoothing_value().map(|value| format!("[{value:.2}]")).unwrap_or_default();
        let (smoothing, tokenizer) = (<&str>::from(self.smoothing), self.tokenizer.name());
        vec![
            case_setting(self.is_lower_case),
            ("eff", "e", yes_or_no(self.is_effective)),
            ("tok", "tok", tokenizer.into()),
            ("smooth", "s", format!("{smoothing}{value}")),
        ]
    }

    fn width(&self) -> usize {
        2 * ORDER + 1
    }

    fn count(&self, hypothesis: &str, references: &[&str], counts: &mut [f64]) {
        let symbols = |line: &str| {
            let (lower_case, mut symbols) =
                (self.is_lower_case.then(|| line.to_lowercase()), Vec::with_capacity(line.len() / 3));
            self.tokenizer
                .for_each_word(lower_case.as_deref().unwrap_or(line), |word| symbols.push(symbol(word)));
            symbols
        };
        let (hypothesis, references) =
            (symbols(hypothesis), references.iter().copied().map(symbols).collect::<Vec<_>>());
        count_matches(&hypothesis, &references, &mut counts[..ORDER]);
        count_all(hypothesis.len(), &mut counts[ORDER..2 * ORDER]);
        counts[2 * ORDER] = references
            .iter()
            .map(Vec::len)
            .min_by_key(|&length| (length.abs_diff(hypothesis.len()), length))
            .unwrap_or(0) as f64;
    }

    fn score(&self, counts: &[f64]) -> f64 {
        let Parts { precisions, brevity, .. } = self.parts(counts);
        if precisions.is_empty() || (precisions.len() < ORDER && !self.is_effective) {
            return 0.0;
        }
        let mean = precisions.iter().map(|precision| precision.ln()).sum::<f64>() / precisions.len() as f64;
        // Rounding would lift a perfect score above 100.
        (brevity * mean.exp()).min(100.0)
    }

    fn details(&self, counts: &[f64]) -> Option<String> {
        let parts = self.parts(counts);
        let Parts { brevity, length, reference_length, .. } = parts;
        Some(format!(
            "{} (BP = {brevity:.3} ratio = {:.3} hyp_len = {length} ref_len = {reference_length})",
            parts.shown_precisions(),
            parts.ratio()
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::score_of;

    #[test]
    fn by_arithmetic() {
        // 5/5, 3/4, 1/3 and a smoothed 0.5/2, for five words against six.
        let score = score_of(&Bleu::default(), "a b c e f", &["a b c d e f"]);
        assert!((score - 100.0 * (-0.2f64).exp() * 0.0625f64.powf(0.25)).abs() < 1e-9);
    }
}
