//! The results of `compare` and `run`, which the rest of this folder presents.
//!
//! They also serialise as the JSON that those commands write, so their field names are a public format.

use std::path::PathBuf;

use serde::{Deserialize, Serialize, Serializer};

use super::translations::Translations;
use crate::induction::accuracy::{Accuracy, Evaluation};
use crate::lexicon::ChangedWord;
use crate::metrics::unknown_words::{JudgedOccurrence, WordScores};
use crate::metrics::{Estimate, PerMetric, Text};
use crate::terms::Obedience;

/// The scores of several systems on one test set, as [`compare`](crate::compare) returns them.
///
/// It prints as tables, to which the format `{:#}` adds the signatures. It serialises as the JSON that
/// `compare --json` writes.
#[derive(Serialize)]
pub struct Comparison {
    /// The systems in the order given. The first is the baseline.
    pub systems: Vec<Scored>,
    /// Each metric's signature: all settings that its score depends on, in sacreBLEU's notation.
    pub signatures: PerMetric<String>,
    /// The text that was translated, if the user gave it.
    #[serde(skip)]
    pub(crate) source: Option<Text>,
    #[serde(skip)]
    pub(crate) references: Vec<Text>,
}

/// One system's scores in a [`Comparison`].
#[derive(Serialize)]
pub struct Scored {
    /// The path of the system's translations, or the system's name in an experiment.
    pub name: String,
    /// Each metric's score, with its confidence interval and, except for the baseline itself, its p-value
    /// against the baseline.
    #[serde(flatten)]
    pub scores: PerMetric<Estimate>,
    /// How well the unknown words were translated, if the system's lexicon was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unknown_words: Option<WordScores>,
    /// How many uses of terms the translation obeys, if a termbase was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) terms: Option<Obedience>,
    /// Each occurrence of an unknown word in the source, with the option that the decoder chose. It is empty
    /// unless the system's lexicon was given.
    #[serde(skip)]
    pub(crate) occurrences: Vec<JudgedOccurrence>,
    /// The translated sentences.
    #[serde(skip)]
    pub(crate) lines: Vec<String>,
    /// The chrF score of each sentence.
    #[serde(skip)]
    pub(crate) sentence_chrf: Vec<f64>,
}

/// The results of an experiment, as [`run`](crate::run) returns them.
///
/// They print as tables, and serialise as `results.json`.
#[derive(Default, Serialize)]
pub struct Results {
    /// The accuracy of each model that has a test dictionary, which lists right translations of some words.
    /// Each is under the model's name.
    pub(crate) models: Vec<Titled<ModelAccuracy>>,
    /// What was learned from each domain's texts, under the domain's name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) domains: Vec<Titled<DomainChanges>>,
    /// The comparisons, each under the name of its test set. There are none if `--system` limited the run.
    pub(crate) comparisons: Vec<Titled<Comparison>>,
    /// The translations of the sets without a reference, each under the name of its set.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) translations: Vec<Titled<Translations>>,
    /// The paths of the review sheets of the domains and the translations.
    #[serde(skip)]
    pub sheets: Vec<PathBuf>,
    /// The path of the HTML report. No report is written if `--system` limited the run.
    #[serde(skip)]
    pub page: Option<PathBuf>,
}

impl Results {
    /// The comparisons with their titles, in the form that `page.rs` and `overview.rs` take.
    pub(crate) fn titled_comparisons(&self) -> Vec<(&str, &Comparison)> {
        self.comparisons.iter().map(|titled| (titled.name.as_str(), &titled.result)).collect()
    }
}

/// A result with the name that it is shown under.
#[derive(Serialize)]
pub struct Titled<T> {
    pub name: String,
    #[serde(flatten)]
    pub result: T,
}

/// What adapting to a domain has changed.
#[derive(Serialize, Deserialize)]
pub struct DomainChanges {
    /// Why the system was adapted only in part, or not at all.
    pub obstacle: Option<String>,
    /// The words whose translation has changed, the commonest first.
    pub changes: Vec<ChangedWord>,
}

/// A model's accuracy on its test dictionary.
#[derive(Serialize)]
pub struct ModelAccuracy {
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// The sweep: the accuracy of the model when retrained with various numbers of seed words, fewest first.
    /// It is empty unless the experiment asks for it.
    pub sweep: Vec<SweepPoint>,
}

/// The accuracy that a model reaches with a limited number of seed words.
pub struct SweepPoint {
    pub seed_words: usize,
    /// The accuracy on those test words that have a vector, and a translation with a vector.
    pub accuracy: Accuracy,
}

/// `results.json` holds each point as the list `[seed_words, accuracy]`.
impl Serialize for SweepPoint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.seed_words, self.accuracy).serialize(serializer)
    }
}
