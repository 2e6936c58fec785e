//! A struct with one value for each of the four metrics that `compare` reports, such as a system's
//! four scores or their four signatures.

use serde::{Deserialize, Serialize};

/// One value for each metric.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PerMetric<T> {
    /// BLEU (Papineni et al. 2002).
    pub bleu: T,
    /// chrF (Popović 2015).
    pub chrf: T,
    /// TER (Snover et al. 2006); lower is better.
    pub ter: T,
    /// METEOR (Lavie and Agarwal 2007), as NLTK computes it.
    pub meteor: T,
}

impl<T> PerMetric<T> {
    /// The metrics' names, in the order of the fields.
    pub(crate) const NAMES: [&'static str; 4] = ["BLEU", "chrF", "TER", "METEOR"];

    /// The values, in the order of [`Self::NAMES`].
    pub(crate) fn each(&self) -> [&T; 4] {
        [&self.bleu, &self.chrf, &self.ter, &self.meteor]
    }

    /// Calls `make` with each metric's index in [`Self::NAMES`], to get the value for that metric.
    pub(crate) fn from_fn(make: impl FnMut(usize) -> T) -> Self {
        let [bleu, chrf, ter, meteor] = std::array::from_fn(make);
        Self { bleu, chrf, ter, meteor }
    }
}
