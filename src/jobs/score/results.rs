//! The result of `score`: for each system, one figure for each metric. `print.rs` prints it.

use serde::Serialize;

use super::settings::Measuring;

/// The scores that [`score`](crate::score) computed. They print as sacreBLEU would print them.
#[derive(Serialize)]
pub struct Measures {
    /// One item for each system. With the setting `sentence_level`, one for each sentence of the only system.
    pub systems: Vec<Measure>,
    /// The settings of the `score` job, which decide how the scores print.
    #[serde(skip)]
    pub(super) job: Measuring,
}

/// The scores of one system, or of one sentence.
#[derive(Serialize)]
pub struct Measure {
    /// The path of the system's translations, or the sentence's line number.
    pub name: String,
    /// One figure for each metric.
    pub figures: Vec<Figure>,
}

/// A score under one metric.
#[derive(Serialize)]
pub struct Figure {
    /// The metric's name in sacreBLEU's style, such as `BLEU`, `chrF2++` or `TER`.
    pub metric: String,
    /// The score, not rounded.
    pub score: f64,
    /// All settings that the score depends on, in sacreBLEU's notation.
    pub signature: String,
    /// For BLEU, the n-gram precisions, the brevity penalty and the lengths, as they are printed. In the
    /// format `multi-bleu`, it is the whole line that multi-bleu.perl would print.
    pub details: Option<String>,
    /// After a bootstrap, the mean of the resampled scores, and half the width of their 95% interval.
    pub interval: Option<[f64; 2]>,
    /// After a paired test, the p-value of the difference from the first system, which itself has none.
    pub p: Option<f64>,
}
