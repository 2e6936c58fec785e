//! BLEU (Papineni et al. 2002), smoothed as in NIST's mteval.

use super::ngrams::Ngrams;
use super::tokenize::Numbering;

const ORDER: usize = 4;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Counts {
    matches: [f64; ORDER],
    ngrams: [f64; ORDER],
    reference_length: f64,
}

impl Counts {
    pub fn of<'a>(hypothesis: &'a str, references: impl Iterator<Item = &'a str>) -> Self {
        let mut numbering = Numbering::default();
        let mut ngrams = |line| Ngrams::new(numbering.of(line).into_iter(), ORDER);
        let hypothesis = ngrams(hypothesis);
        let references: Vec<Ngrams> = references.map(ngrams).collect();
        let references: Vec<&Ngrams> = references.iter().collect();
        let lengths = references.iter().map(|reference| reference.count(1));
        let closest = lengths.min_by_key(|&length| (length.abs_diff(hypothesis.count(1)), length));
        Self {
            matches: std::array::from_fn(|n| hypothesis.matches(&references, n + 1) as f64),
            ngrams: std::array::from_fn(|n| hypothesis.count(n + 1) as f64),
            reference_length: closest.unwrap_or(0) as f64,
        }
    }

    pub fn score(&self) -> f64 {
        if self.matches[0] == 0.0 || self.ngrams[ORDER - 1] == 0.0 {
            return 0.0;
        }
        // Each order without a match counts half as much of one as the order before.
        let mut stand_in = 1.0;
        let mut precisions = 1.0;
        for (&matches, ngrams) in self.matches.iter().zip(self.ngrams) {
            stand_in /= if matches == 0.0 { 2.0 } else { 1.0 };
            precisions *= matches.max(stand_in) / ngrams;
        }
        let brevity = (1.0 - self.reference_length / self.ngrams[0]).min(0.0).exp();
        100.0 * brevity * precisions.powf(1.0 / ORDER as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_arithmetic() {
        // 5/5, 3/4, 1/3 and a smoothed 0.5/2, for five words against six.
        let score = Counts::of("a b c e f", ["a b c d e f"].into_iter()).score();
        assert!((score - 100.0 * (-0.2f64).exp() * 0.0625f64.powf(0.25)).abs() < 1e-9);
    }

    #[test]
    fn matches_are_clipped_by_the_best_reference() {
        assert_eq!(Counts::of("a a a a", ["a b", "a a b"].into_iter()).matches, [2.0, 1.0, 0.0, 0.0]);
    }
}
