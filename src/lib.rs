//! lexfill gives a Moses translation system options for the words that it has never seen.
//!
//! There is a function for each command, which takes its settings as a plain struct. None prints:
//! each reports through a [`Progress`] and returns its result or an [`Error`].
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
//! let candidates = Model::open(&model)?.translate(&["Apfelbaum"], &Translating::default())?;
//! assert_eq!(candidates[0][0].target, "apple tree");
//!
//! let job = Augmenting { model: Some(model), system, ..Default::default() };
//! let text = PathBuf::from("testdata/demo/test.de");
//! let augmented = lexfill::augment(&job, &[text], &folder.join("augmented"), 1, &Silent)?;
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
pub use jobs::augment::{Augmented, Augmenting, Choosing, Fill, Marker, Selection, augment, stream};
pub use jobs::compare::{Comparing, Comparison, Scored, Scoring, compare};
pub use jobs::decode::decode;
pub use jobs::dev::DevFiles;
pub use jobs::evaluate::{Matching, evaluate};
pub use jobs::experiment::{Results, Running, experiment_names, run};
pub use jobs::export::export;
pub use jobs::find::Extent;
pub use jobs::guarding::Guarding;
pub use jobs::links::{LinkFiles, Pivot};
pub use jobs::oov::{Finding, UnknownWord, Unknowns, oov};
pub use jobs::plugin::stand_in;
pub use jobs::score::{
    BleuSettings, ChrfSettings, Figure, Measure, Measures, Measuring, MetricName, Printing, Resampling,
    Style, TerSettings, score,
};
pub use jobs::system_files::SystemFiles;
pub use jobs::train::{Trained, Training, train};
pub use jobs::translate::{Translating, translate};
pub use language::{Language, Languages};
pub use lexicon::{Candidate, Class};
pub use metrics::{Estimate, PerMetric, Smoothing, Tokenizer};
pub use moses::write::{Binarize, Form, Layout};
pub use progress::{Progress, Silent};
pub use propose::{Model, source_names};
pub use store::{check_mapped_models, map_models};

/// The inner loops, for `benches/kernels.rs`.
#[cfg(feature = "kernels")]
#[doc(hidden)]
pub mod kernels {
    pub use crate::induction::bpr::{EPOCHS, fit};
    pub use crate::linalg::{Codes, Hit, Matrix, OwnedCodes, Sketch, nearest, product};
}
