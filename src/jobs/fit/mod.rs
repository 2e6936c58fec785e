//! Fits the weights of `scoring/weights.tsv` on the dev sets of several systems together.
//!
//! This is a tool for lexfill's developers, and `examples/fit_weights.rs` runs it. Each feature has two
//! weights: one for an option's score in the decoder, and one for the confidence of a frame or a composed
//! phrase.
//!
//! The fitter works in rounds, as MERT does (`rounds.rs`). A round augments each system with the present
//! weights and decodes its dev set into n-best lists (`dev_run.rs`). It then moves the score weights a little
//! towards a higher expected BLEU of those lists (`expected_bleu.rs`). The last round also fits the
//! confidence weights, to predict which of the frames and composed phrases occur in the references
//! (`logistic.rs`). Both kinds of weight are fitted by the gradient ascent in `ascent.rs`.

mod ascent;
mod dev_run;
mod expected_bleu;
mod logistic;
mod rounds;

pub use self::dev_run::DevSystem;
pub use self::rounds::fit_weights;
