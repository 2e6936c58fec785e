//! Learns the senses of a domain's words in a few rounds.
//!
//! Each round translates the source words' contexts by what the last one believed, and ranks every word's
//! possible senses anew. The first round has only the general system's translations to go by.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::contexts::{Contexts, ROWS_PER_TASK, Row, heaviest};
use super::signals::{HAND_WEIGHTS, SenseList, WordSignals, Workspace, likeness};
use super::sources::Sources;
use super::state::{Belief, Domain};
use super::targets::Targets;
use super::text::{DomainText, WordId};
use super::vectors::DomainVectors;
use crate::error::Result;
use crate::learn::ranker::{Example, Ranker, RankerSettings};
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::entries::EntriesBySource;
use crate::morphology::truncated_stem;
use crate::ngrams::TargetWords;
use crate::parallel;
use crate::progress::Progress;
use crate::propose::CandidateModel;

pub const ROUNDS: usize = 3;
/// A word keeps up to this many senses from one round to the next.
const SENSES_KEPT: usize = 12;
/// A translation with a lower probability is not used to translate contexts.
const LEAST_PROBABILITY_IN_CONTEXT: f32 = 0.03;
/// Two source words are relatives if they have the same stem, and at least this [`likeness`].
const LIKENESS_OF_RELATIVES: f32 = 0.7;
/// A word has at most this many relatives, the commonest.
const MAX_RELATIVES: usize = 20;
/// A *domain word* occurs at least this often in the domain's text.
const LEAST_DOMAIN_WORD_COUNT: usize = 5;
/// It also occurs at least once in this many tokens. In a long general text, many names would count
/// otherwise.
const TOKENS_PER_OCCURRENCE: usize = 10_000;
/// And it is more than this many times as frequent there as in general text.
const LEAST_DOMAIN_WORD_ODDS: f32 = 10.0;
/// Whether two texts match is judged by this many of the commonest domain words.
const WORDS_TO_JUDGE_MATCH: usize = 200;

/// Weighs a word's possible senses against each other, and against "none of these is right".
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct SenseRanker(Ranker);

impl SenseRanker {
    /// The ranker of `ranker.json`, which `benches/fit-senses.sh` writes.
    pub fn fitted() -> &'static Self {
        static FITTED: LazyLock<SenseRanker> = LazyLock::new(|| {
            serde_json::from_str(include_str!("ranker.json")).expect("the fitter writes a ranker")
        });
        &FITTED
    }

    /// Without examples, the ranker has only its hand-set weights.
    pub fn fit(examples: &[Example]) -> Self {
        Self(Ranker::fit(
            examples,
            RankerSettings { hand_weights: &HAND_WEIGHTS, ..RankerSettings::default() },
        ))
    }

    /// The mean loss on some examples, each counted by its weight.
    pub fn loss(&self, examples: &[Example]) -> f32 {
        let total: f32 = examples.iter().map(|example| example.weight * self.0.loss(example)).sum();
        total / examples.iter().map(|example| example.weight).sum::<f32>()
    }
}

/// The senses of a domain's words.
pub struct Senses(pub(super) Vec<Row>);

impl<'a> Domain<'a> {
    /// `entries` are the table's for the source text's words, and `general` the words of the system's own
    /// language model. The `model` should have the domain's target words already.
    pub fn new(
        source_text: &'a DomainText,
        target_text: &'a DomainText,
        entries: &EntriesBySource,
        model: &CandidateModel,
        general: &TargetWords,
    ) -> Result<Self> {
        let sources = Sources::new(source_text, entries, model)?;
        let priors =
            sources.words.iter().flat_map(|word| sources.prior(word).iter().chain(word.guesses.iter()));
        let named: HashSet<&str> = priors.map(|(target, _)| target).collect();
        let targets = Targets::new(target_text, &named, general);

        let occurrences: Vec<_> =
            sources.words.iter().map(|word| (&source_text.positions[word.id as usize][..], 1)).collect();
        Ok(Self {
            source_text,
            target_text,
            contexts: Contexts::count(source_text, &occurrences),
            relatives: relatives(&sources, source_text),
            vectors: DomainVectors::new(&sources, &targets, &model.resources().vectors)?,
            sources,
            targets,
        })
    }

    pub fn learn(&self, ranker: &SenseRanker, progress: &dyn Progress) -> Senses {
        progress.begin("learning the domain's senses", ROUNDS as u64);
        let mut belief = self.first_belief();
        for _ in 0..ROUNDS {
            belief = self.belief_in(self.round(&belief, |_, list| rank(ranker, &list)));
            progress.advance(1);
        }
        Senses(belief.senses)
    }

    /// The chance that a token of the commonest domain words has no translation among the target text's
    /// words. It is high if the two texts are of different domains.
    pub fn share_without_sense(&self, senses: &Senses) -> f32 {
        let words = self.sources.words.iter().zip(&senses.0);
        let mut tokens = 0.0;
        let mut without_sense = 0.0;
        for (word, senses) in words
            .filter(|(word, _)| {
                is_domain_word(word.count as usize, self.source_text.length(), self.table_rate(word.id))
            })
            .take(WORDS_TO_JUDGE_MATCH)
        {
            tokens += word.count;
            without_sense +=
                word.count * (1.0 - senses.iter().map(|(_, confidence)| confidence).sum::<f32>());
        }
        without_sense / tokens.max(1.0)
    }

    /// Lists each source word's possible senses, and returns what `finish` makes of its index and its list.
    pub(super) fn round<T: Send>(
        &self,
        belief: &Belief,
        finish: impl Fn(usize, SenseList) -> T + Sync,
    ) -> Vec<T> {
        let word_count = self.target_text.word_count();
        let contexts = self.contexts.translated(&belief.translations, word_count).weighted(word_count);
        let source_count = self.sources.words.len();
        let chunks = parallel::map((0..source_count).step_by(ROWS_PER_TASK), |first| {
            let mut workspace = Workspace::new(self);
            let finish_word =
                |index| finish(index, WordSignals::new(self, belief, index).list(&contexts, &mut workspace));
            (first..source_count.min(first + ROWS_PER_TASK)).map(finish_word).collect::<Vec<T>>()
        });
        chunks.into_iter().flatten().collect()
    }

    /// Translates each word by its prior. Punctuation, numbers and other words without one stand for
    /// themselves.
    pub(super) fn first_belief(&self) -> Belief {
        let translations_of = |id: WordId, prior: &WeightedTexts| {
            let word = self.source_text.word(id);
            if prior.0.is_empty() || !word.contains(char::is_alphabetic) {
                return self.target_text.find(word).map(|same| (same, 1.0)).into_iter().collect();
            }
            let mut row = Row::new();
            for (target, probability) in
                prior.iter().filter(|(_, probability)| *probability > LEAST_PROBABILITY_IN_CONTEXT)
            {
                row.extend(
                    target.split(' ').filter_map(|word| Some((self.target_text.find(word)?, probability))),
                );
            }
            row
        };
        let mut translations: Vec<Row> =
            (0..).zip(&self.sources.table).map(|(id, known)| translations_of(id, &known.prior)).collect();
        for word in &self.sources.words {
            translations[word.id as usize] = translations_of(word.id, self.sources.prior(word));
        }
        Belief { senses: Vec::new(), translations, uses_of_words: vec![0.0; self.target_text.word_count()] }
    }

    /// Takes each source word's `senses` as its translations.
    pub(super) fn belief_in(&self, senses: Vec<Row>) -> Belief {
        let Belief { mut translations, mut uses_of_words, .. } = self.first_belief();
        for (word, senses) in self.sources.words.iter().zip(&senses) {
            let row = &mut translations[word.id as usize];
            row.clear();
            for &(id, confidence) in senses {
                for &target_word in &self.targets.get(id).words {
                    uses_of_words[target_word as usize] += word.count * confidence;
                    if confidence > LEAST_PROBABILITY_IN_CONTEXT {
                        row.push((target_word, confidence));
                    }
                }
            }
        }
        Belief { senses, translations, uses_of_words }
    }
}

/// Whether a word is typical of a text of this `length`, which has it `count` times. `general_rate` is its
/// share of general text.
pub fn is_domain_word(count: usize, length: usize, general_rate: f32) -> bool {
    let least_count = (length / TOKENS_PER_OCCURRENCE).max(LEAST_DOMAIN_WORD_COUNT);
    count >= least_count && count as f32 / length as f32 > LEAST_DOMAIN_WORD_ODDS * general_rate
}

/// Returns a word's likeliest senses with their confidences.
pub fn rank(ranker: &SenseRanker, list: &SenseList) -> Row {
    let confidences = ranker.0.probabilities(&list.features);
    heaviest(list.targets.iter().copied().zip(confidences).collect(), SENSES_KEPT)
}

fn relatives(sources: &Sources, text: &DomainText) -> Vec<Vec<usize>> {
    let folded = |index: usize| text.word(sources.words[index].id);
    let mut by_stem = HashMap::<&str, Vec<usize>>::default();
    for index in 0..sources.words.len() {
        by_stem.entry(truncated_stem(folded(index))).or_default().push(index);
    }
    parallel::map(0..sources.words.len(), |index| {
        let is_relative = |&other: &usize| {
            other != index && likeness(folded(index), folded(other)) >= LIKENESS_OF_RELATIVES
        };
        by_stem[truncated_stem(folded(index))]
            .iter()
            .copied()
            .filter(is_relative)
            .take(MAX_RELATIVES)
            .collect()
    })
}
