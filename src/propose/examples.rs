//! What the ranker learns from: a dev set's unknown words, and rare words hidden from the table.

use foldhash::{HashMap, HashSet};

use super::drafts::Drafts;
use super::glossary::{core, is_function_word};
use super::{Knowledge, Request, Unranked};
use crate::induction::Inducer;
use crate::learn::ranker::Example;
use crate::lexicon::vocabulary::{SystemVocabulary, TargetWords};
use crate::propose::gaps::Usage;
use crate::support::error::Result;
use crate::support::text::{fold, tokens};

/// A longer line is no sentence, and tells little of where a word's translation is.
const LONGEST_SENTENCE: usize = 250;
/// What a phrase earns that is right but drops a part, and one that is right only in part.
const TOO_SHORT: f32 = 0.1;
const PARTLY_RIGHT: f32 = 0.5;
/// A translation lies within this share of the sentence from where its source word does.
const REACH: f32 = 0.4;

/// Sentences as plain words, each with its reference.
pub struct DevSet {
    pub sentences: Vec<(Vec<String>, Vec<String>)>,
    /// The words to learn from.
    pub unknowns: HashMap<String, Usage>,
}

pub fn from_dev_set(knowledge: &Knowledge<'_>, dev: &DevSet) -> Result<Vec<Example>> {
    let mut requests: Vec<Request<'_>> =
        dev.unknowns.iter().map(|(word, usage)| Request { word, usage: Some(usage) }).collect();
    requests.sort_unstable_by_key(|request| request.word);
    let lists: HashMap<&str, Unranked> =
        requests.iter().map(|request| request.word).zip(knowledge.draft_all(&requests)?).collect();
    let mut examples = Vec::new();
    for (source, reference) in dev
        .sentences
        .iter()
        .filter(|(source, reference)| source.len().max(reference.len()) <= LONGEST_SENTENCE)
    {
        let unexplained = unexplained(knowledge.vocabulary, source, reference);
        for (at, word) in source.iter().enumerate() {
            let Some(list) = lists.get(word.as_str()) else { continue };
            let place = (at as f32 + 0.5) / source.len() as f32;
            let is_near = |&(other, _): &(usize, &String)| {
                ((other as f32 + 0.5) / reference.len() as f32 - place).abs()
                    <= REACH.max(6.0 / reference.len() as f32)
            };
            let words: Vec<&str> = reference
                .iter()
                .enumerate()
                .filter(|pair| unexplained[pair.0] && is_near(pair))
                .map(|(_, word)| word.as_str())
                .collect();
            let weight = 1.0 / (dev.unknowns[word].count as f32).sqrt();
            examples.push(list.example(
                rewards(&list.drafts, reference.contains(word), &words, knowledge.targets()),
                weight,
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
            vocabulary.translations(row).map(|(phrase, _)| core(phrase, &vocabulary.targets));
        let found = translations
            .find_map(|phrase| (0..reference.len()).find(|&at| is_free[at] && reference[at] == phrase));
        found.inspect(|&at| is_free[at] = false);
    }
    is_free
}

/// The rarest words are taken out of the vocabulary, and must be translated from the rest.
pub fn from_table(
    vocabulary: &SystemVocabulary,
    inducer: Option<&Inducer>,
    weight: f32,
) -> Result<Vec<Example>> {
    let hidden = vocabulary.rarest_rows();
    let rest = vocabulary.without(&hidden);
    let knowledge = Knowledge::learn(&rest, inducer)?;
    let requests: Vec<Request<'_>> =
        hidden.iter().map(|&row| Request { word: vocabulary.sources.get(row), usage: None }).collect();
    let example = |(list, &row): (Unranked, &usize)| {
        let words: Vec<&str> = vocabulary.translations(row).flat_map(|(phrase, _)| tokens(phrase)).collect();
        let mut example = list.example(
            rewards(&list.drafts, words.contains(&vocabulary.sources.get(row)), &words, &vocabulary.targets),
            weight,
        );
        if weight < 1.0 {
            example.items.iter_mut().for_each(|item| _ = item.flag("hidden_word", true));
        }
        example
    };
    Ok(knowledge.draft_all(&requests)?.into_iter().zip(&hidden).map(example).collect())
}

/// A reward for each draft, and last for "none is right". The phrase that accounts for most of
/// the `wanted` words earns 1; one that drops a part, or is partly wrong, earns little.
fn rewards(drafts: &Drafts, is_copy_right: bool, wanted: &[&str], targets: &TargetWords) -> Vec<f32> {
    let found = |phrase: &str| {
        let content = || tokens(phrase).filter(|word| !is_function_word(word, targets));
        let extra =
            tokens(phrase).filter(|word| is_function_word(word, targets) && !wanted.contains(word)).count();
        let right = content().filter(|word| wanted.contains(word)).map(fold).collect::<HashSet<_>>().len();
        (right, content().count().max(1) + extra)
    };
    let matches: Vec<(usize, usize)> = drafts.0.iter().map(|draft| found(&draft.target)).collect();
    let longest =
        matches.iter().filter(|(right, all)| right == all).map(|&(right, _)| right).max().unwrap_or(0);
    let reward = |&(right, all): &(usize, usize)| match right {
        _ if is_copy_right => 0.0,
        _ if right == all && right == longest => 1.0,
        _ if right == all => TOO_SHORT,
        _ => PARTLY_RIGHT * right as f32 / all as f32 * if longest > 1 { 0.2 } else { 1.0 },
    };
    let mut rewards: Vec<f32> = matches.iter().map(reward).collect();
    rewards[0] = f32::from(is_copy_right);
    let best = rewards.iter().copied().fold(0.0, f32::max);
    rewards.push(if best == 0.0 {
        1.0
    } else if best < 1.0 {
        best / 2.0
    } else {
        0.0
    });
    rewards
}
