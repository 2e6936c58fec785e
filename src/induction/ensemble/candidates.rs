//! Runs all of the ensemble's signals on a source word, and gives its candidates with their features.
//!
//! Fitting and translating both go through [`Signals::candidates`], so the ranker meets the same
//! features in both.

use foldhash::HashSet;

use crate::error::Result;
use crate::induction::both::Both;
use crate::induction::links::Links;
use crate::induction::signals::{
    AuxiliarySignal, BilinearSignal, FrequencySignal, OtherForms, ProposedTarget, RelatedSeeds, Signal,
    SourceWord, SpellingSignal, TargetCandidate,
};
use crate::induction::space::{NearestTargets, Space};
use crate::learn::ranker::Features;
use crate::learn::spelling::{EndingPairs, Respeller, SpellingIndex};
use crate::parallel;
use crate::store::stored;
use crate::store::words::Words;
use crate::text::fold;

/// The signals' data that does not depend on the seeds. Fitting holds out several sets of seeds (*folds*) in
/// turn, and shares this data among them.
pub struct SignalData {
    /// An index of the target words' spellings.
    pub spellings: SpellingIndex,
    /// The counts of the bridges between source and target words, if training was given any.
    pub links: Option<Links>,
    /// For each pair of files of image features, a space in which words with similar images are close.
    pub images: Vec<Space>,
}

/// What the signals learn about spelling and inflection from the seeds and the source words. Each fold
/// learns it anew, without its held-out seeds.
pub struct WordFormModels {
    /// Spells a source word as the target language would.
    respeller: Respeller,
    /// Which source endings go with which target endings.
    endings: EndingPairs,
    /// The seed pairs, for finding those that share a word's stem.
    relatives: RelatedSeeds,
    /// Finds a source word's other inflected forms.
    pub forms: OtherForms,
}

stored!(WordFormModels { respeller, endings, relatives, forms });

impl WordFormModels {
    /// Each of the `seeds` is a source row and a target row of `words`.
    pub fn learn(seeds: &mut dyn Iterator<Item = (usize, usize)>, words: Both<&Words>) -> Self {
        let folded: Vec<_> = seeds
            .map(|(source, target)| (fold(words.source.get(source)), fold(words.target.get(target))))
            .collect();
        let pairs: Vec<(&str, &str)> = folded.iter().map(|(source, target)| (&**source, &**target)).collect();
        let (respeller, endings) = parallel::join(|| Respeller::learn(&pairs), || EndingPairs::learn(&pairs));
        Self {
            respeller,
            endings,
            relatives: RelatedSeeds::new(&pairs),
            forms: OtherForms::learn(words.source),
        }
    }
}

/// Everything that the signals draw on.
pub struct Signals<'a> {
    pub data: &'a SignalData,
    pub word_forms: &'a WordFormModels,
    /// The bilinear model's space.
    pub space: &'a Space,
    /// The space of a second model of the word vectors, which is trained by BPR. It is `None` if training
    /// found that it does not help. Together with the images' spaces, it makes the *auxiliary* signal.
    pub bpr: Option<&'a Space>,
    /// All source words, the most frequent first. During fitting, `space` has only a few of them, and so
    /// cannot give their frequency ranks.
    pub source_words: &'a Words,
    /// Similar spellings are sought only among this many of the most frequent targets.
    pub target_limit: usize,
}

/// The list that the ranker is given for one word.
pub struct DescribedCandidates {
    pub candidates: Vec<TargetCandidate>,
    /// The features of the list's last item, "none of these is right".
    none_is_right: Features,
}

impl DescribedCandidates {
    /// The features of each candidate, and then those of "none of these is right".
    pub fn features(&self) -> impl Iterator<Item = &Features> {
        self.candidates.iter().map(|candidate| &candidate.features).chain([&self.none_is_right])
    }
}

impl Signals<'_> {
    /// Collects and describes the candidates of a word, given its `nearest` targets in `self.space`. The
    /// word, `text`, need not be one of the `source_words`.
    pub fn candidates(&self, text: &str, nearest: &NearestTargets) -> Result<DescribedCandidates> {
        let WordFormModels { respeller, endings, relatives, forms } = self.word_forms;
        let spelling =
            SpellingSignal { index: &self.data.spellings, target_limit: self.target_limit, endings };
        let auxiliary = AuxiliarySignal { bpr: self.bpr, images: &self.data.images };
        let mut signals: Vec<&dyn Signal> =
            vec![&BilinearSignal, &spelling, relatives, forms, &FrequencySignal, &auxiliary];
        if let Some(links) = &self.data.links {
            signals.push(links);
        }

        // A word that is listed only in another case is replaced by its commonest spelling. A word that is
        // not listed at all gets a frequency rank after all that are.
        let row = self.source_words.find(text);
        let text = row.map_or(text, |row| self.source_words.get(row));
        let word = SourceWord {
            text,
            respellings: respeller.respell(text),
            frequency_rank: row.unwrap_or(self.source_words.len()),
            nearest_targets: nearest,
            shared_space: self.space,
        };

        let mut candidates = propose(&word, &signals)?;
        let mut none_is_right = Features::default();
        none_is_right.flag("none", true);
        for signal in signals {
            signal.describe(&word, &mut candidates)?;
            signal.describe_none_is_right(&word, &mut none_is_right);
        }
        Ok(DescribedCandidates { candidates, none_is_right })
    }
}

/// The targets that any signal proposes. Of those that are equal or differ only in case, the first is kept,
/// so the order of the `signals` decides which one is credited with a target.
fn propose(word: &SourceWord<'_>, signals: &[&dyn Signal]) -> Result<Vec<TargetCandidate>> {
    let targets = &word.shared_space.target.words;
    let mut seen = HashSet::default();
    let mut candidates = Vec::new();
    for signal in signals {
        // The `signal` of a proposed target is the name of the signal to credit.
        for ProposedTarget { row, signal } in signal.propose(word)? {
            // The row of the target's most frequent spelling, ignoring case.
            let commonest_row = targets.commonest(targets.get(row)).unwrap_or(row);
            if seen.insert(commonest_row) {
                candidates.push(TargetCandidate {
                    row,
                    commonest_row,
                    signal,
                    features: Features::default(),
                });
            }
        }
    }
    Ok(candidates)
}
