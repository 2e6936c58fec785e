//! Which words a translation keeps as they are. A capital does not tell: German gives one to
//! every noun, and many scripts have none. So it is learned from the table's own rare words.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use serde::{Deserialize, Serialize};

use super::letters::Letters;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Candidate, Gap};
use crate::linalg::sigmoid;
use crate::ngrams::TargetWords;
use crate::store::{Json, stored};
use crate::text::is_capitalised;

/// The rarest words are the most like unknown ones.
const EXAMPLES: usize = 40_000;
/// Before any evidence, a capital means a name. A few nouns that show otherwise overturn it.
const CAPITAL_PRIOR: f32 = 3.0;
/// The table cannot teach these two: the language model knows every word that it copies.
const KNOWN_TO_TARGET: f32 = 2.0;
const UNKNOWN_TO_TARGET: f32 = -0.1;

/// If more of the common words have a capital, it marks no name.
const MANY_CAPITALS: f32 = 0.25;

const MANY_ENDINGS: f32 = 0.15;

pub struct NameClassifier {
    letters: Letters,
    capitals: Json<Capitals>,
}

stored!(NameClassifier { letters, capitals });

/// What a capital means in the source language.
#[derive(Serialize, Deserialize)]
struct Capitals {
    weight: f32,
    /// Of the words that look like names but are translated, the share that are common words.
    common_share: f32,
    is_cased: bool,
    /// As German does; elsewhere, a capital inside a sentence nearly always marks a name.
    are_on_common_words: bool,
    /// Whether many names lose an ending in translation.
    are_inflected: bool,
}

impl NameClassifier {
    pub fn learn(vocabulary: &SystemVocabulary) -> Self {
        let rare = (0..vocabulary.sources.len()).rev().take(EXAMPLES);
        let best = |row| Some((row, (vocabulary.sources.get(row), vocabulary.translations(row).next()?.0)));
        let (rows, pairs): (Vec<usize>, Vec<(&str, &str)>) =
            rare.filter_map(best).filter(|(_, (word, _))| word.contains(char::is_alphabetic)).unzip();
        let letters = || {
            let mut shuffled: Vec<_> = (rows.iter().zip(&pairs))
                .map(|(row, &(word, target))| (FixedState::default().hash_one(row), (word, word == target)))
                .collect();
            shuffled.sort_unstable_by_key(|&(place, _)| place);
            Letters::learn(&shuffled.into_iter().map(|(_, example)| example).collect::<Vec<_>>())
        };
        let capitals = || {
            let capitalised = pairs.iter().filter(|(word, _)| is_capitalised(word)).count();
            Json(Capitals {
                weight: CAPITAL_PRIOR / (1 + capitalised * capitalised) as f32,
                common_share: common_share(&pairs),
                is_cased: !vocabulary.is_source_lower_case(),
                are_on_common_words: capitalised_share(&pairs) > MANY_CAPITALS,
                are_inflected: inflected_share(&pairs) > MANY_ENDINGS,
            })
        };
        let (letters, capitals) = rayon::join(letters, capitals);
        Self { letters, capitals }
    }

    pub fn is_cased(&self) -> bool {
        self.capitals.is_cased
    }

    pub fn are_inflected(&self) -> bool {
        self.capitals.are_inflected
    }

    /// The log-odds that a word is copied, from its letters alone.
    pub fn logit(&self, word: &str) -> f32 {
        self.letters.logit(word) + if is_capitalised(word) { self.capitals.weight } else { 0.0 }
    }

    pub fn copy_probability(&self, word: &str, targets: &TargetWords) -> f32 {
        sigmoid(
            self.logit(word)
                + if targets.score(word).is_some() { KNOWN_TO_TARGET } else { UNKNOWN_TO_TARGET },
        )
    }

    /// A name is copied, or has a translation with a capital. `candidates` are a ranker's, or none.
    pub fn is_name(&self, gap: &Gap, candidates: &[Candidate], vocabulary: &SystemVocabulary) -> bool {
        let is_likely = || self.name_probability(gap, candidates, &vocabulary.targets) > 0.5;
        !self.is_plainly_common(gap, vocabulary)
            && self.by_capital(gap, candidates, vocabulary).unwrap_or_else(is_likely)
    }

    fn is_plainly_common(&self, Gap { word, usage, .. }: &Gap, vocabulary: &SystemVocabulary) -> bool {
        // Where names have capitals, a word without one is a loan word, however often it is copied.
        let lacks_capital = self.capitals.is_cased
            && word.starts_with(char::is_lowercase)
            && (word.contains('-') || !word.contains(char::is_uppercase));
        lacks_capital || (usage.is_always_first() && vocabulary.sources.exact(&word.to_lowercase()).is_some())
    }

    /// The verdict, in a language that keeps capitals for names, unless a sentence's start hides it.
    fn by_capital(
        &self,
        Gap { word, usage, .. }: &Gap,
        candidates: &[Candidate],
        vocabulary: &SystemVocabulary,
    ) -> Option<bool> {
        if !self.capitals.is_cased || self.capitals.are_on_common_words || !is_capitalised(word) {
            return None;
        }
        // Beside another capital, the word is part of a name or a title, even at a sentence's start.
        if usage.neighbours.iter().flatten().any(|neighbour| is_capitalised(neighbour)) {
            return Some(true);
        }
        // Alone, "Dax-listed" and "Venetian" are common words.
        let head = word.rsplit_once('-').map(|(_, head)| head);
        if head.is_some_and(|head| {
            head.starts_with(char::is_lowercase) && vocabulary.sources.exact(head).is_some()
        }) {
            return Some(false);
        }
        let common = mass(candidates, |candidate| candidate.target.starts_with(char::is_lowercase));
        (!usage.is_always_first()).then_some(common <= 0.5)
    }

    fn name_probability(
        &self,
        Gap { word, usage, .. }: &Gap,
        candidates: &[Candidate],
        targets: &TargetWords,
    ) -> f32 {
        let copied = |word: &str| self.copy_probability(word, targets);
        let with_rest = |probability: f32| (probability, 1.0 - probability);
        let (named, open) = match candidates {
            [] if usage.is_always_first() => with_rest((copied(word) + copied(&word.to_lowercase())) / 2.0),
            [] => with_rest(copied(word)),
            _ => (
                mass(candidates, |candidate| candidate.is_copy() || is_capitalised(&candidate.target)),
                1.0 - mass(candidates, |_| true),
            ),
        };
        named + if usage.is_always_first() { 0.0 } else { open * (1.0 - self.capitals.common_share) }
    }
}

fn mass(candidates: &[Candidate], is_counted: impl Fn(&Candidate) -> bool) -> f32 {
    candidates.iter().filter(|candidate| is_counted(candidate)).map(|candidate| candidate.confidence).sum()
}

/// Of the translated words that have a capital or are of a script without any, the share whose
/// translation has none. One where there is no evidence.
fn common_share(pairs: &[(&str, &str)]) -> f32 {
    let translated =
        pairs.iter().filter(|(word, target)| word != target && !word.starts_with(char::is_lowercase));
    let common = translated.clone().filter(|(_, target)| !target.contains(char::is_uppercase));
    (1 + common.count()) as f32 / (1 + translated.count()) as f32
}

/// Of the words whose translation starts with a small letter, the share that have a capital. A half
/// where there is no evidence, as with a target script that has no case.
fn capitalised_share(pairs: &[(&str, &str)]) -> f32 {
    let common = pairs.iter().filter(|(_, target)| target.starts_with(char::is_lowercase));
    (1 + common.clone().filter(|(word, _)| is_capitalised(word)).count()) as f32 / (2 + common.count()) as f32
}

/// Of the words that start with their capitalised translation, the share that go on.
fn inflected_share(pairs: &[(&str, &str)]) -> f32 {
    let names = pairs.iter().filter(|(word, target)| is_capitalised(target) && word.starts_with(target));
    names.clone().filter(|(word, target)| word != target).count() as f32 / (1 + names.count()) as f32
}
