//! chrF (Popović 2015): an F-score of character n-grams, without blanks.

use super::ngrams::Ngrams;
use super::tokenize::is_blank;

const ORDER: usize = 6;
/// Recall counts twice as much as precision.
const BETA_SQUARED: f64 = 4.0;

pub fn ngrams(line: &str) -> Ngrams {
    Ngrams::new(
        line.chars().filter(|&character| !is_blank(character)).map(|character| u32::from(character) + 1),
        ORDER,
    )
}

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Counts {
    matches: [f64; ORDER],
    hypothesis: [f64; ORDER],
    reference: [f64; ORDER],
}

impl Counts {
    /// Against the first of the best-fitting references.
    pub fn of<'a>(hypothesis: &Ngrams, references: impl Iterator<Item = &'a Ngrams>) -> Self {
        let against = |reference: &Ngrams| Self {
            matches: std::array::from_fn(|n| hypothesis.matches(&[reference], n + 1) as f64),
            // sacreBLEU leaves out an order that the reference is too short for.
            hypothesis: std::array::from_fn(|n| {
                if reference.count(n + 1) > 0 { hypothesis.count(n + 1) as f64 } else { 0.0 }
            }),
            reference: std::array::from_fn(|n| reference.count(n + 1) as f64),
        };
        references
            .map(against)
            .reduce(|best, next| if next.score() > best.score() { next } else { best })
            .unwrap_or_default()
    }

    pub fn score(&self) -> f64 {
        if self.matches[0] == 0.0 {
            return 0.0;
        }
        let orders = self.hypothesis.iter().take_while(|&&count| count > 0.0).count();
        let mean_share = |totals: &[f64; ORDER]| {
            (0..orders).map(|n| self.matches[n] / totals[n]).sum::<f64>() / orders as f64
        };
        let (precision, recall) = (mean_share(&self.hypothesis), mean_share(&self.reference));
        100.0 * ((1.0 + BETA_SQUARED) * precision * recall / (BETA_SQUARED * precision + recall))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_arithmetic() {
        // Precision is 1; recall is the mean of 2/3 and 1/2.
        let score = Counts::of(&ngrams("a ü"), [&ngrams("xyz"), &ngrams("aüc")].into_iter()).score();
        assert!((score - 100.0 * 5.0 * (7.0 / 12.0) / (4.0 + 7.0 / 12.0)).abs() < 1e-9);
    }
}
