//! The ensemble's signals: the kinds of evidence that a target word translates a source word.
//!
//! A [`Signal`] works in two steps. First it may propose targets for the word. Then it describes every
//! proposed target, whichever signal proposed it, by features for the ensemble's ranker. To add a signal,
//! implement the trait and list it in `ensemble/candidates.rs`.
//!
//! - `vectors.rs` finds the word's nearest targets in the bilinear model's shared space.
//! - `auxiliary.rs` scores targets in further spaces, which BPR learns from word vectors or from images.
//! - `spelling.rs` finds cognates and names.
//! - `relatives.rs` uses the translations of seed words that start like the word.
//! - `forms.rs` helps to choose an inflection, by letting the word's other forms compete for a target.
//! - `frequency.rs` compares the two words' frequencies and capitals.
//! - `links.rs` follows bridges: Wikipedia's titles, and the words of third languages.

mod auxiliary;
mod forms;
mod frequency;
mod links;
mod relatives;
mod spelling;
mod vectors;

pub use auxiliary::{AuxiliarySignal, TARGETS_SCORED_BY_BPR};
pub use forms::OtherForms;
pub use frequency::FrequencySignal;
pub use relatives::RelatedSeeds;
pub use spelling::SpellingSignal;
pub use vectors::BilinearSignal;

use super::space::{NearestTargets, Space};
use crate::error::Result;
use crate::learn::ranker::Features;
use crate::learn::weighted_texts::WeightedTexts;

/// The source word that is being translated, with what all signals may need to know of it.
pub struct SourceWord<'a> {
    /// The word as the vector file spells it, or as it was given if the file lacks it.
    pub text: &'a str,
    /// How the word might be spelled in the target language, likeliest first.
    pub respellings: WeightedTexts,
    /// The word's row among the source vectors, so 0 for the most frequent word. A word without a row gets
    /// the number of source words, as if it came after the rarest.
    pub frequency_rank: usize,
    /// The word's vector and its best targets in `shared_space`.
    pub nearest_targets: &'a NearestTargets,
    /// Both languages' vectors as the bilinear model maps them. Every target row in a signal is a row of this
    /// space.
    pub shared_space: &'a Space,
}

/// A target that a signal puts forward.
pub struct ProposedTarget {
    pub row: usize,
    /// The name of the signal to credit. One [`Signal`] may use several names, as that of `links.rs` does
    /// for its two kinds of bridge.
    pub signal: &'static str,
}

/// A target word that is being described. Spellings that differ only in case count as one candidate.
pub struct TargetCandidate {
    /// The row of the spelling that was proposed first.
    pub row: usize,
    /// The row of the word's most frequent spelling, which is the one that is offered in the end.
    pub commonest_row: usize,
    /// The name of the signal that proposed it first.
    pub signal: &'static str,
    pub features: Features,
}

/// One kind of evidence on a word's translations.
pub trait Signal: Sync {
    /// The targets that this signal puts forward. Many signals only describe those of others.
    fn propose(&self, _word: &SourceWord<'_>) -> Result<Vec<ProposedTarget>> {
        Ok(Vec::new())
    }

    /// Sets this signal's features on the `candidates`.
    fn describe(&self, word: &SourceWord<'_>, candidates: &mut [TargetCandidate]) -> Result<()>;

    /// Sets features on one more item that the ranker may choose: "none of these is right". Most signals
    /// leave it alone.
    fn describe_none_is_right(&self, _word: &SourceWord<'_>, _features: &mut Features) {}
}
