//! Builds the examples that the ranker is fitted on: candidate lists whose right answers are known.
//!
//! There are two kinds. An unknown word of a dev set is translated somewhere in its reference, by words
//! that no known source word accounts for. And the table's rarest words can be hidden: all resources are
//! learned again without them, and their entries serve as the answers. The second kind needs no dev set.

use std::sync::Arc;

use foldhash::HashMap;

use super::list::CandidateList;
use super::rewards::{Answer, rewards};
use crate::error::Result;
use crate::learn::ranker::Example;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Gap, GapKind};
use crate::ngrams::TargetWords;
use crate::propose::Policy;
use crate::propose::resources::{Resources, Vectors};
use crate::propose::sources::Sources;
use crate::text::tokens;

/// With this many examples from a dev set, the hidden words count less, as their answers are only alignments.
const AMPLE_DEV_EXAMPLES: usize = 100;
/// The weight of a hidden word beside that many dev examples.
const REDUCED_HIDDEN_WEIGHT: f32 = 0.5;
/// A line with more words is no sentence, and tells little about where a word's translation is.
const LONGEST_SENTENCE: usize = 250;
/// A translation is sought within this share of the sentence's length from its source word's position.
const WINDOW_SHARE: f32 = 0.4;
/// In a short sentence, it is sought within this many words.
const LEAST_WINDOW_WORDS: f32 = 6.0;

/// A text with reference translations, to fit the ranker on.
pub struct DevSet {
    /// Each source sentence with its reference, both as plain words.
    pub sentences: Vec<(Vec<String>, Vec<String>)>,
    /// The text's unknown words.
    pub unknowns: Vec<Gap>,
}

/// Returns the examples from the dev set, if there is one, and then those from hidden words.
pub fn examples(sources: &Sources, dev: Option<&DevSet>) -> Result<Vec<Example>> {
    let mut examples = match dev {
        Some(dev) => from_dev_set(sources, dev)?,
        None => Vec::new(),
    };
    let weight = if examples.len() >= AMPLE_DEV_EXAMPLES { REDUCED_HIDDEN_WEIGHT } else { 1.0 };
    examples.extend(from_hidden_words(&sources.resources.vocabulary, &sources.resources.vectors, weight)?);
    Ok(examples)
}

/// Makes one example of each occurrence of an unknown word.
fn from_dev_set(sources: &Sources, dev: &DevSet) -> Result<Vec<Example>> {
    let vocabulary = &sources.resources.vocabulary;
    let lists = dev.unknowns.iter().zip(candidate_lists(sources, &dev.unknowns)?);
    let by_word: HashMap<&str, (&Gap, CandidateList)> =
        lists.map(|(gap, list)| (gap.word.as_str(), (gap, list))).collect();

    let mut examples = Vec::new();
    for (source, reference) in &dev.sentences {
        if source.len().max(reference.len()) > LONGEST_SENTENCE {
            continue;
        }
        let is_unexplained = unexplained_words(vocabulary, source, reference);
        for (position, word) in source.iter().enumerate() {
            let Some((gap, list)) = by_word.get(word.as_str()) else { continue };
            let near = positions_near(position, source.len(), reference.len());
            // The translation may consist of any of `words`, but with `is_copy` only the copy is right.
            let answer = Answer {
                words: near
                    .filter(|&index| is_unexplained[index])
                    .map(|index| reference[index].as_str())
                    .collect(),
                is_copy: reference.contains(word),
            };
            // A word that occurs often must not outweigh the others.
            let weight = 1.0 / (gap.usage.count as f32).sqrt();
            examples.push(example(list, &answer, &vocabulary.targets, weight));
        }
    }
    Ok(examples)
}

/// Lists the positions in a reference at which the translation of the source word at `position` may stand.
fn positions_near(
    position: usize,
    source_length: usize,
    reference_length: usize,
) -> impl Iterator<Item = usize> {
    let relative = |index: usize, length: usize| (index as f32 + 0.5) / length as f32;
    let window = WINDOW_SHARE.max(LEAST_WINDOW_WORDS / reference_length as f32);
    let centre = relative(position, source_length);
    (0..reference_length).filter(move |&index| (relative(index, reference_length) - centre).abs() <= window)
}

/// Tells for each word of a reference whether it is left over once each known source word has claimed one
/// translation. A word claims the first of its translations whose core is one unclaimed word of the
/// reference.
fn unexplained_words(vocabulary: &SystemVocabulary, source: &[String], reference: &[String]) -> Vec<bool> {
    let mut is_unexplained = vec![true; reference.len()];
    for row in source.iter().filter_map(|word| vocabulary.sources.exact(word)) {
        for (phrase, _) in vocabulary.translations(row) {
            let translation = vocabulary.targets.core(phrase);
            let is_match = |&index: &usize| is_unexplained[index] && reference[index] == translation;
            if let Some(index) = (0..reference.len()).find(is_match) {
                is_unexplained[index] = false;
                break;
            }
        }
    }
    is_unexplained
}

/// Takes the rarest words out of the vocabulary, and makes an example of translating each from what is left.
fn from_hidden_words(vocabulary: &SystemVocabulary, vectors: &Vectors, weight: f32) -> Result<Vec<Example>> {
    // `sources` are the candidate sources, whereas `vocabulary.sources` are the source words.
    let hidden_rows = vocabulary.rarest_rows();
    let sources =
        Sources::all(Resources::learn(Arc::new(vocabulary.without(&hidden_rows)), vectors.clone())?);
    // A listed gap comes from no text, and so has no count or neighbours.
    let gaps: Vec<Gap> =
        hidden_rows.iter().map(|&row| Gap::listed(vocabulary.sources.get(row), GapKind::Unknown)).collect();

    let mut examples = Vec::new();
    for (list, &row) in candidate_lists(&sources, &gaps)?.into_iter().zip(&hidden_rows) {
        let words: Vec<&str> = vocabulary.translations(row).flat_map(|(phrase, _)| tokens(phrase)).collect();
        let answer = Answer { is_copy: words.contains(&vocabulary.sources.get(row)), words };
        let mut example = example(&list, &answer, &vocabulary.targets, weight);
        // The weight is below 1 only beside an ample dev set. This flag then lets the ranker learn how hidden
        // words differ from unknown ones.
        for features in &mut example.items {
            features.flag("hidden_word", weight < 1.0);
        }
        examples.push(example);
    }
    Ok(examples)
}

fn candidate_lists(sources: &Sources, gaps: &[Gap]) -> Result<Vec<CandidateList>> {
    let gaps: Vec<&Gap> = gaps.iter().collect();
    sources.propose(&gaps, &Policy::default(), |query, candidates| {
        CandidateList::new(query, candidates, &sources.resources)
    })
}

/// Pairs a list's features with its rewards, which say from 0 to 1 how well each item matches the answer. The
/// items are the candidates and, last, "none of these is right".
fn example(list: &CandidateList, answer: &Answer<'_>, targets: &TargetWords, weight: f32) -> Example {
    let rewards = rewards(&list.candidates, &list.verdicts, answer, targets);
    Example { items: list.features().cloned().collect(), rewards, weight }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::vocabulary;

    #[test]
    fn each_known_word_claims_one_word_of_the_reference() {
        let words = |sentence| tokens(sentence).map(String::from).collect::<Vec<_>>();
        let vocabulary = vocabulary("Haus=house alt=old", "");
        let unexplained =
            unexplained_words(&vocabulary, &words("Haus und Baumhaus"), &words("house and tree house"));
        assert_eq!(unexplained, [false, true, true, true]);
    }

    #[test]
    fn a_translation_is_sought_near_its_word() {
        // The window is 0.4 of 21 words, or 8.4 words, to either side.
        assert!(positions_near(10, 21, 21).eq(2..=18));
        assert!(positions_near(0, 5, 5).eq(0..5));
    }
}
