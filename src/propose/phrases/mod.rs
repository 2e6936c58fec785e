//! Builds candidates for frames and spans from the translations of single words.
//!
//! A *frame* is the function words that a word's ending implies: Finnish "talossa" is "in the house",
//! although the table may have only "house". A span of two to four words is a gap if the table has no
//! entry for it. Its translation is joined from those of its two halves by a *template*, which gives their
//! order and the words between them: "red wine" becomes "vino tinto", and "wine glass" "copa de vino".
//!
//! Training learns a [`PhraseModel`] (`model.rs`): which frames and templates suit which words
//! (`frame_model.rs` and `template_model.rs`, with `word_features.rs` and `training_examples.rs`), and which
//! endings of target words agree (`agreement.rs`).
//!
//! Augmenting applies that to a text (`composer.rs`). It chooses each word's parts (`parts.rs`), puts frames
//! around them (`framing.rs`), and joins them into translations of spans (`joining.rs`) or into closed
//! compounds (`compounds.rs`). `chart.rs` holds the parts of each word and span. `steps.rs` has the features
//! of framing and joining, and `target_phrase.rs` scores the results and picks the best.

mod agreement;
mod chart;
mod composer;
mod compounds;
mod frame_model;
mod framing;
mod joining;
mod model;
mod parts;
mod steps;
mod target_phrase;
mod template_model;
#[cfg(test)]
mod tests;
mod training_examples;
mod word_features;

pub use self::composer::Composer;
pub use self::model::PhraseModel;
pub use self::parts::WordTranslations;
pub use self::template_model::Template;
