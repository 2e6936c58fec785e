//! lexfill gives a Moses translation system the translations that its phrase table lacks: for unknown
//! words, for rare words and phrases, and for the terms of a termbase.
//!
//! [`train`] learns a [`Model`] from the system's phrase table, and from word vectors and dictionaries if
//! they are given. [`augment`] then finds the gaps in a text, and writes a copy of the system that has
//! options for them. [`adapt`] fits a system to a domain, from texts that are not parallel. [`decode`]
//! translates with either system, and [`compare`] measures the gain.
//!
//! Each command of the `lexfill` program is a function here, which takes its settings as a plain struct. No
//! function prints: each reports through a [`Progress`], and returns its result or an [`Error`]. In this
//! example, `1` is the seed for random choices, and [`Silent`] is a `Progress` that reports nothing.
//!
//! ```
//! use std::path::PathBuf;
//!
//! use lexfill::{Augmenting, Model, Silent, SystemFiles, Training, Translating};
//!
//! # let scratch = tempfile::tempdir().unwrap();
//! # let folder = scratch.path();
//! let system = SystemFiles { ini: Some("testdata/demo/moses.ini".into()), ..Default::default() };
//! let model = folder.join("de-en.model");
//! lexfill::train(&Training { system: system.clone(), ..Default::default() }, &model, 1, &Silent)?;
//!
//! // Each word gets a list of candidates, best first.
//! let candidates = Model::open(&model)?.translate(&["Apfelbaum"], &Translating::default())?;
//! assert_eq!(candidates[0][0].target, "apple tree");
//!
//! let job = Augmenting { model: Some(model), system, ..Default::default() };
//! let text = PathBuf::from("testdata/demo/test.de");
//! let augmented = lexfill::augment(&job, &[text], &folder.join("augmented"), 1, &Silent)?;
//! // The text has 52 occurrences of words that the phrase table lacks.
//! assert_eq!(augmented.extent.unknown_tokens, 52);
//! # Ok::<(), lexfill::Error>(())
//! ```

#![deny(missing_docs, unnameable_types)]
#![cfg_attr(feature = "kernels", allow(missing_docs))]

mod error;
mod formats;
mod induction;
mod io;
mod jobs;
mod language;
mod learn;
mod lexicon;
mod linalg;
mod metrics;
mod morphology;
mod moses;
mod ngrams;
mod parallel;
mod progress;
mod propose;
mod report;
mod scoring;
mod sort;
mod store;
mod terms;
#[cfg(test)]
mod testing;
mod text;

pub use error::{Error, Place, Result};
pub use formats::sheet::ColumnNames;
pub use formats::vectors::Format;
pub use induction::accuracy::{Accuracy, Evaluation};
pub use induction::{Combine, Mapping, Method, Retrieval, Settings};
pub use io::Codec;
#[doc(hidden)]
pub use jobs::adapt::fit_sense_ranker;
pub use jobs::adapt::{Adapted, Adapting, DomainLanguageModel, DomainTexts, adapt};
pub use jobs::augment::{Augmented, Augmenting, Choosing, Fill, Marker, Selection, augment, stream};
pub use jobs::compare::{Comparing, Scoring, compare};
pub use jobs::decode::{Decoding, decode, decode_file};
pub use jobs::dev::DevFiles;
pub use jobs::evaluate::{Matching, evaluate};
pub use jobs::experiment::{Running, experiment_names, run};
pub use jobs::export::export;
pub use jobs::find::Extent;
#[doc(hidden)]
pub use jobs::fit::{DevSystem, fit_weights};
pub use jobs::guarding::Guarding;
pub use jobs::links::{LinkFiles, Pivot};
pub use jobs::oov::{Finding, UnknownWord, Unknowns, oov};
pub use jobs::plugin::stand_in;
pub use jobs::score::{
    BleuSettings, ChrfSettings, Figure, Measure, Measures, Measuring, MetricName, Printing, Resampling,
    Statistics, Style, TerSettings, score, score_sentences,
};
pub use jobs::system_files::SystemFiles;
pub use jobs::train::{Trained, Training, train};
pub use jobs::translate::{Translating, translate};
pub use language::{Language, Languages};
pub use lexicon::ChangedWord;
pub use lexicon::{Candidate, Class};
pub use metrics::{Estimate, PerMetric, Smoothing, Tokenizer};
pub use moses::write::{Binarize, Form, Layout};
pub use progress::{Progress, Silent};
pub use propose::{Model, source_names};
pub use report::{Comparison, Results, Scored};
pub use store::{check_mapped_models, map_models};

/// The Python package builds structs of settings from keyword arguments with this. It is no part of the
/// documented interface.
#[doc(hidden)]
pub mod keywords {
    pub use crate::jobs::settings_builder::SettingsBuilder;
}

/// The inner loops, for the benchmarks in `benches/`.
#[cfg(feature = "kernels")]
#[doc(hidden)]
pub mod kernels {
    pub use crate::induction::bpr::{EPOCHS, fit};
    pub use crate::linalg::{Codes, Hit, Matrix, OwnedCodes, Sketch, nearest, product};
    pub use crate::ngrams::kenlm::{BinaryModel, Context, Scored};
    pub use crate::ngrams::{BackoffModel, estimate};
}
