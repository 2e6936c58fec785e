//! Scores a system's translations (the hypotheses) against reference translations.
//!
//! BLEU, chrF and TER give the same numbers as sacreBLEU, and METEOR the same as NLTK. Each is a
//! [`Metric`]: it turns a sentence into a few counts, and any sum of such counts into a score. So
//! the significance tests can score a thousand samples of a test set without reading it again.
//!
//! | File | Its job |
//! |---|---|
//! | `metric.rs`, `counts.rs` | The trait of all metrics, and a system's counts for each sentence |
//! | `bleu.rs`, `chrf.rs`, `ter/`, `meteor.rs` | The four metrics |
//! | `ngrams.rs` | Counts matching n-grams, for BLEU and chrF |
//! | `tokenizer.rs`, `mteval.rs` | Split a line into words, as sacreBLEU does |
//! | `resample.rs` | Confidence intervals and significance tests |
//! | `signature.rs` | Writes down the settings that a score depends on |
//! | `unknown_words/` | Checks what became of each unknown word |
//! | `text.rs`, `per_metric.rs` | A file's lines, and a struct with one value for each metric |

mod bleu;
mod chrf;
mod counts;
mod meteor;
mod metric;
mod mteval;
mod ngrams;
mod per_metric;
pub mod resample;
mod signature;
mod ter;
mod text;
mod tokenizer;
pub mod unknown_words;

pub use self::bleu::{Bleu, Smoothing};
pub use self::chrf::Chrf;
pub use self::counts::Counts;
pub use self::meteor::Meteor;
pub use self::metric::Metric;
pub use self::per_metric::PerMetric;
pub use self::resample::Estimate;
pub use self::signature::{SignatureField, signature};
pub use self::ter::Ter;
pub use self::text::Text;
pub use self::tokenizer::{Tokenizer, is_blank};
