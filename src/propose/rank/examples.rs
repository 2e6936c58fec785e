//! What the ranker learns from: a dev set's unknown words, and rare words hidden from the table.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{CandidateList, candidate_lists};
use crate::error::Result;
use crate::learn::ranker::Example;
use crate::learn::spelling::is_same_word;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Gap, GapKind};
use crate::ngrams::TargetWords;
use crate::propose::Policy;
use crate::propose::resources::Resources;
use crate::propose::sources::Sources;
use crate::text::{fold, is_capitalised, tokens};

/// Beside so many examples from a dev set, the table's count less: their translations are only alignments.
const AMPLE_DEV: usize = 100;
const TABLE_BESIDE_DEV: f32 = 0.5;
/// A longer line is no sentence, and tells little of where a word's translation is.
const LONGEST_SENTENCE: usize = 250;
/// What a phrase earns that is right but drops a part, and one that is right only in part.
const TOO_SHORT: f32 = 0.1;
const PARTLY_RIGHT: f32 = 0.5;
/// Of that, what is left beside a phrase that is wholly right.
const BESIDE_RIGHT_PHRASE: f32 = 0.2;
/// What is left of any reward if a guard will reject the candidate.
const IF_REJECTED: f32 = 0.2;
/// What the right word earns with another ending.
const OTHER_FORM_ALONE: f32 = 0.9;
const BESIDE_VERY_FORM: f32 = 0.3;
/// A translation lies within this share of the sentence from where its source word does, or so many words.
const REACH: (f32, f32) = (0.4, 6.0);

/// Sentences as plain words, each with its reference.
pub struct DevSet {
    pub sentences: Vec<(Vec<String>, Vec<String>)>,
    /// The words to learn from.
    pub unknowns: Vec<Gap>,
}

pub fn examples(sources: &Sources, dev: Option<&DevSet>) -> Result<Vec<Example>> {
    let mut examples = dev.map(|dev| from_dev_set(sources, dev)).transpose()?.unwrap_or_default();
    let table_weight = if examples.len() >= AMPLE_DEV { TABLE_BESIDE_DEV } else { 1.0 };
    examples.extend(from_table(&sources.resources, table_weight)?);
    Ok(examples)
}

fn from_dev_set(sources: &Sources, dev: &DevSet) -> Result<Vec<Example>> {
    let (gaps, vocabulary): (Vec<&Gap>, _) = (dev.unknowns.iter().collect(), &sources.resources.vocabulary);
    let candidate_lists = gaps.iter().zip(candidate_lists(sources, &gaps, &Policy::default(), |list| list)?);
    let candidate_lists: HashMap<&str, (CandidateList, usize)> =
        candidate_lists.map(|(gap, list)| (gap.word.as_str(), (list, gap.usage.count))).collect();
    let mut examples = Vec::new();
    for (source, reference) in dev
        .sentences
        .iter()
        .filter(|(source, reference)| source.len().max(reference.len()) <= LONGEST_SENTENCE)
    {
        let unexplained = unexplained(vocabulary, source, reference);
        let place = |at: usize, sentence: &[String]| (at as f32 + 0.5) / sentence.len() as f32;
        for (at, word) in source.iter().enumerate() {
            let Some((list, count)) = candidate_lists.get(word.as_str()) else { continue };
            let is_near = |other: usize| {
                (place(other, reference) - place(at, source)).abs()
                    <= REACH.0.max(REACH.1 / reference.len() as f32)
            };
            let near = (0..reference.len()).filter(|&other| unexplained[other] && is_near(other));
            let wanted: Vec<&str> = near.map(|other| reference[other].as_str()).collect();
            examples.push(list.example(
                reference.contains(word),
                &wanted,
                &vocabulary.targets,
                1.0 / (*count as f32).sqrt(),
            ));
        }
    }
    Ok(examples)
}

/// For each word of a reference, whether no known source word accounts for it.
fn unexplained(vocabulary: &SystemVocabulary, source: &[String], reference: &[String]) -> Vec<bool> {
    let mut is_free = vec![true; reference.len()];
    for row in source.iter().filter_map(|word| vocabulary.sources.exact(word)) {
        let mut translations =
            vocabulary.translations(row).map(|(phrase, _)| vocabulary.targets.core(phrase));
        let found = translations
            .find_map(|phrase| (0..reference.len()).find(|&at| is_free[at] && reference[at] == phrase));
        found.inspect(|&at| is_free[at] = false);
    }
    is_free
}

/// The rarest words are taken out of the vocabulary, and must be translated from the rest.
fn from_table(Resources { vocabulary, vector_model, .. }: &Resources, weight: f32) -> Result<Vec<Example>> {
    let hidden = vocabulary.rarest_rows();
    let sources =
        Sources::learn(Resources::learn(Arc::new(vocabulary.without(&hidden)), vector_model.clone())?);
    let gaps: Vec<Gap> =
        hidden.iter().map(|&row| Gap::listed(vocabulary.sources.get(row), GapKind::Unknown)).collect();
    let example = |(list, &row): (CandidateList, &usize)| {
        let wanted: Vec<&str> = vocabulary.translations(row).flat_map(|(phrase, _)| tokens(phrase)).collect();
        let mut example =
            list.example(wanted.contains(&vocabulary.sources.get(row)), &wanted, &vocabulary.targets, weight);
        example.items.iter_mut().for_each(|item| _ = item.flag("hidden_word", weight < 1.0));
        example
    };
    Ok(candidate_lists(&sources, &gaps.iter().collect::<Vec<_>>(), &Policy::default(), |list| list)?
        .into_iter()
        .zip(&hidden)
        .map(example)
        .collect())
}

impl CandidateList {
    /// The phrase that accounts for most of the `wanted` words earns 1; one that drops a part, or is
    /// partly wrong, earns little.
    fn example(&self, is_copy_right: bool, wanted: &[&str], targets: &TargetWords, weight: f32) -> Example {
        let matches: Vec<Match> =
            self.drafts.iter().map(|draft| Match::of(&draft.target, wanted, targets)).collect();
        let longest = matches
            .iter()
            .filter(|found| found.right == found.all)
            .map(|found| found.right)
            .max()
            .unwrap_or(0);
        let has_very_form =
            matches.iter().any(|found| found.is_exact && found.right == found.all && found.right == longest);
        let reward = |&Match { right, all, is_exact }: &Match| match right {
            _ if is_copy_right => 0.0,
            _ if right == all && right == longest && is_exact => 1.0,
            _ if right == all && right == longest => {
                if has_very_form {
                    BESIDE_VERY_FORM
                } else {
                    OTHER_FORM_ALONE
                }
            }
            _ if right == all => TOO_SHORT,
            _ => {
                PARTLY_RIGHT * right as f32 / all as f32 * if longest > 1 { BESIDE_RIGHT_PHRASE } else { 1.0 }
            }
        };
        let mut rewards: Vec<f32> = matches.iter().map(reward).collect();
        rewards[0] = f32::from(is_copy_right);
        rewards
            .iter_mut()
            .zip(&self.verdicts)
            .filter(|(_, verdict)| verdict.objection.is_some())
            .for_each(|(reward, _)| *reward *= IF_REJECTED);
        rewards.push(match rewards.iter().copied().fold(0.0, f32::max) {
            0.0 => 1.0,
            OTHER_FORM_ALONE.. => 0.0,
            best => best / 2.0,
        });
        Example { items: self.features().cloned().collect(), rewards, weight }
    }
}

/// How many of a phrase's words are wanted in some form, and how many count. A function word
/// counts only against it.
struct Match {
    right: usize,
    all: usize,
    is_exact: bool,
}

impl Match {
    fn of(phrase: &str, wanted: &[&str], targets: &TargetWords) -> Self {
        let (function, content): (Vec<&str>, Vec<&str>) =
            tokens(phrase).partition(|word| targets.is_function_word(word));
        // A name with other letters is not the same name.
        let is_wanted = |word: &&&str| {
            wanted
                .iter()
                .any(|other| other == *word || (!is_capitalised(word) && is_same_word(&fold(other), word)))
        };
        let right: HashSet<_> = content.iter().filter(is_wanted).map(|word| fold(word)).collect();
        let all = content.len().max(1) + function.iter().filter(|word| !wanted.contains(word)).count();
        Self { right: right.len(), all, is_exact: content.iter().all(|word| wanted.contains(word)) }
    }
}
