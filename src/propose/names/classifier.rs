//! Estimates whether a word is copied in translation, and decides whether a gap is a name.
//!
//! A capital alone does not tell: German gives one to every noun, and many scripts have none. So the
//! table's rarest words teach both which letters mark a copied word and what a capital means in this
//! language. The decision also uses the word's context and its ranked candidates.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use serde::{Deserialize, Serialize};

use super::letters::LetterModel;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Candidate, Gap};
use crate::linalg::sigmoid;
use crate::ngrams::TargetWords;
use crate::sort;
use crate::store::{Json, stored};
use crate::text::is_capitalised;

/// The classifier learns from this many of the table's rarest words, which are the most like unknown ones.
const EXAMPLES: usize = 40_000;
/// A capital adds this much to the log-odds of being copied if no example has one. With n capitalised
/// examples, it is divided by 1 + n², since the letter model then learns the real effect from them.
const CAPITAL_PRIOR: f32 = 3.0;
/// The log-odds added for a word that the language model knows. The table cannot teach this, as the
/// language model knows every word that the table copies.
const IN_TARGET_LOG_ODDS: f32 = 2.0;
/// The log-odds added for a word that the language model lacks.
const NOT_IN_TARGET_LOG_ODDS: f32 = -0.1;
/// If a larger share of the common words (see [`capitalised_share`]) have a capital, a capital does not mark
/// a name.
const CAPITALISED_NOUNS_SHARE: f32 = 0.25;
/// If a larger share of the names lose an ending in translation, the language inflects its names.
const INFLECTED_NAMES_SHARE: f32 = 0.15;

/// Tells names from common words, for one source language.
pub struct NameClassifier {
    /// Gives the log-odds that a word is copied, by the word's letters.
    letters: LetterModel,
    conventions: Json<NameConventions>,
}

stored!(NameClassifier { letters, conventions as "capitals" });

/// How the source language uses capitals and writes names.
#[derive(Serialize, Deserialize)]
struct NameConventions {
    /// The log-odds that a capital adds, which matters only where the letter model saw hardly any capitals.
    #[serde(rename = "weight")]
    capital_log_odds: f32,
    /// Among the words that do not start with a small letter and are not copied, the share that are common
    /// words, which means that their translation has no capital.
    common_share: f32,
    /// This is false if the system's source text was lower-cased.
    is_cased: bool,
    /// Whether many common words have a capital, as German nouns do. If not, a capital inside a sentence
    /// nearly always marks a name.
    #[serde(rename = "are_on_common_words")]
    capitalises_common_words: bool,
    /// Whether many names lose an ending in translation.
    #[serde(rename = "are_inflected")]
    inflects_names: bool,
}

impl NameClassifier {
    pub fn learn(vocabulary: &SystemVocabulary) -> Self {
        // Each of the rarest words that has a letter is paired with its best translation.
        let mut pairs = Vec::new();
        let mut shuffle_keys = Vec::new();
        for row in (0..vocabulary.sources.len()).rev().take(EXAMPLES) {
            let word = vocabulary.sources.get(row);
            if let Some((target, _)) = vocabulary.translations(row).next()
                && word.contains(char::is_alphabetic)
            {
                shuffle_keys.push((FixedState::default().hash_one(row), pairs.len()));
                pairs.push((word, target));
            }
        }

        // Sorting by a hash shuffles the examples in the same way at every run.
        sort::ascending(&mut shuffle_keys);
        let shuffled = shuffle_keys.iter().map(|&(_, index)| pairs[index]);
        let examples: Vec<(&str, bool)> = shuffled.map(|(word, target)| (word, word == target)).collect();

        let capitalised = pairs.iter().filter(|(word, _)| is_capitalised(word)).count();
        let conventions = NameConventions {
            capital_log_odds: CAPITAL_PRIOR / (1 + capitalised * capitalised) as f32,
            common_share: common_share(&pairs),
            is_cased: !vocabulary.is_source_lower_case(),
            capitalises_common_words: capitalised_share(&pairs) > CAPITALISED_NOUNS_SHARE,
            inflects_names: inflected_share(&pairs) > INFLECTED_NAMES_SHARE,
        };
        Self { letters: LetterModel::learn(&examples), conventions: Json(conventions) }
    }

    /// Tells whether the system's source text keeps its capitals.
    pub fn is_cased(&self) -> bool {
        self.conventions.is_cased
    }

    /// Tells whether many names lose an ending in translation, as Finnish "Obaman" does.
    pub fn inflects_names(&self) -> bool {
        self.conventions.inflects_names
    }

    /// Returns the log-odds that a word is copied, from its letters and its capital alone.
    pub fn copy_log_odds(&self, word: &str) -> f32 {
        let by_capital = if is_capitalised(word) { self.conventions.capital_log_odds } else { 0.0 };
        self.letters.copy_log_odds(word) + by_capital
    }

    /// Estimates the chance that a word is copied, from its letters, its capital, and whether the language
    /// model knows it.
    pub fn copy_probability(&self, word: &str, targets: &TargetWords) -> f32 {
        let by_target =
            if targets.score(word).is_some() { IN_TARGET_LOG_ODDS } else { NOT_IN_TARGET_LOG_ODDS };
        sigmoid(self.copy_log_odds(word) + by_target)
    }

    /// Decides whether a gap is a name: a word that is copied, or whose translation has a capital.
    /// `candidates` are the gap's ranked candidates, and may be empty.
    pub fn is_name(&self, gap: &Gap, candidates: &[Candidate], vocabulary: &SystemVocabulary) -> bool {
        if self.is_plainly_common(gap, vocabulary) {
            return false;
        }
        self.decide_by_capital(gap, candidates, vocabulary)
            .unwrap_or_else(|| self.name_probability(gap, candidates, &vocabulary.targets) > 0.5)
    }

    /// Tells whether the word lacks a capital although the system's source text keeps its capitals, or
    /// whether it occurs only at the start of sentences and the table has it in lower case.
    fn is_plainly_common(&self, gap: &Gap, vocabulary: &SystemVocabulary) -> bool {
        let word = &gap.word;
        // Where names have capitals, a word that starts with a small letter is no name. If it is copied, it
        // is a loan word. An inner capital may still mark a name ("iPhone"), but not in a hyphenated word
        // ("anti-Obama").
        let lacks_capital = self.conventions.is_cased
            && word.starts_with(char::is_lowercase)
            && (word.contains('-') || !word.contains(char::is_uppercase));
        lacks_capital
            || (gap.usage.is_always_first() && vocabulary.sources.exact(&word.to_lowercase()).is_some())
    }

    /// Decides whether a capitalised word is a name, if the system's source text keeps capitals for names.
    /// Returns `None` for any other word or system. It also returns `None` if the word only starts sentences,
    /// so that its capital says nothing, unless a capitalised neighbour or the word's last part settles the
    /// matter.
    fn decide_by_capital(
        &self,
        gap: &Gap,
        candidates: &[Candidate],
        vocabulary: &SystemVocabulary,
    ) -> Option<bool> {
        if !self.conventions.is_cased
            || self.conventions.capitalises_common_words
            || !is_capitalised(&gap.word)
        {
            return None;
        }
        // `neighbours` has the tokens on both sides of the word's first few occurrences. If any is
        // capitalised, the word is taken for part of a name or a title, even at a sentence's start.
        if gap.usage.neighbours.iter().flatten().any(|neighbour| is_capitalised(neighbour)) {
            return Some(true);
        }
        // "Dax-listed" is a common word, because its last part starts with a small letter and is in the
        // table.
        if let Some((_, head)) = gap.word.rsplit_once('-')
            && head.starts_with(char::is_lowercase)
            && vocabulary.sources.exact(head).is_some()
        {
            return Some(false);
        }
        if gap.usage.is_always_first() {
            return None;
        }
        // A word such as "Venetian" has a capital and is no name. That shows only in its candidates, if those
        // that start with a small letter have more than half of the confidence.
        let lower_case =
            total_confidence(candidates, |candidate| candidate.target.starts_with(char::is_lowercase));
        Some(lower_case <= 0.5)
    }

    /// Estimates the chance that the gap is a name. It starts from the confidence of the copy and of the
    /// capitalised candidates or, without candidates, from the chance that the word is copied.
    fn name_probability(&self, gap: &Gap, candidates: &[Candidate], targets: &TargetWords) -> f32 {
        let is_always_first = gap.usage.is_always_first();
        let as_name = if !candidates.is_empty() {
            total_confidence(candidates, |candidate| candidate.is_copy() || is_capitalised(&candidate.target))
        } else if is_always_first {
            // The capital may be due to the sentence's start, so both spellings count equally.
            let in_lower_case = self.copy_probability(&gap.word.to_lowercase(), targets);
            (self.copy_probability(&gap.word, targets) + in_lower_case) / 2.0
        } else {
            self.copy_probability(&gap.word, targets)
        };
        // At the start of a sentence the capital says nothing, so only the evidence above counts.
        if is_always_first {
            return as_name;
        }
        // The probability that neither a candidate nor the copy accounts for is that of some other
        // translation. It is divided between names and common words as `common_share` says.
        let assigned = if candidates.is_empty() { as_name } else { total_confidence(candidates, |_| true) };
        as_name + (1.0 - assigned) * (1.0 - self.conventions.common_share)
    }
}

fn total_confidence(candidates: &[Candidate], is_counted: fn(&Candidate) -> bool) -> f32 {
    candidates.iter().filter(|candidate| is_counted(candidate)).map(|candidate| candidate.confidence).sum()
}

/// Takes the words that are not copied, and that have a capital or are in a script without case.
/// Returns the smoothed share whose translation has no capital, which is 1 if there are no such words.
fn common_share(pairs: &[(&str, &str)]) -> f32 {
    let translated =
        pairs.iter().filter(|(word, target)| word != target && !word.starts_with(char::is_lowercase));
    let common = translated.clone().filter(|(_, target)| !target.contains(char::is_uppercase));
    (1 + common.count()) as f32 / (1 + translated.count()) as f32
}

/// Takes the words whose translation starts with a small letter, and returns the smoothed share that have a
/// capital. The result is a half if there are no such words, as with a target script that has no case.
fn capitalised_share(pairs: &[(&str, &str)]) -> f32 {
    let common = pairs.iter().filter(|(_, target)| target.starts_with(char::is_lowercase));
    let capitalised = common.clone().filter(|(word, _)| is_capitalised(word));
    (1 + capitalised.count()) as f32 / (2 + common.count()) as f32
}

/// Takes the words that start with their own capitalised translation, as "Obaman" does with "Obama". Returns
/// the smoothed share that are longer than it, which is 0 if there are no such words.
fn inflected_share(pairs: &[(&str, &str)]) -> f32 {
    let names = pairs.iter().filter(|(word, target)| is_capitalised(target) && word.starts_with(target));
    let inflected = names.clone().filter(|(word, target)| word != target);
    inflected.count() as f32 / (1 + names.count()) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::{unknown_between, vocabulary};

    /// Learns from a table of `source=target` pairs, and judges an unknown `word` without candidates. The
    /// word follows `before`, or starts its sentence if that is empty.
    fn is_name(pairs: &str, before: &str, word: &str) -> bool {
        let vocabulary = vocabulary(pairs, "");
        NameClassifier::learn(&vocabulary).is_name(&unknown_between(before, word, "."), &[], &vocabulary)
    }

    #[test]
    fn a_capital_marks_a_name_unless_a_sentence_or_a_common_head_explains_it() {
        let english = "house=maison tree=arbre water=eau listed=coté Smith=Smith";
        assert!(is_name(english, "with", "Miller"));
        assert!(!is_name(english, "with", "miller"));
        assert!(!is_name(english, "", "Water"));
        assert!(!is_name(english, "a", "Dax-listed"));
    }

    #[test]
    fn a_capital_marks_no_name_where_nouns_have_one() {
        assert!(!is_name("Zeitung=paper Lösung=solution Wohnung=flat Übung=drill", "die", "Ladung"));
    }
}
