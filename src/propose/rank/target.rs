//! Features of a candidate, whichever source proposed it.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::learn::ranker::Features;
use crate::learn::spelling::{Spelled, plain};
use crate::ngrams::{TargetWord, TargetWords};
use crate::propose::query::Query;
use crate::propose::resources::Resources;
use crate::propose::sources::RawCandidate;
use crate::text::{is_capitalised, tokens};

/// So many respellings are compared with a candidate, and a shared start counts up to so many letters.
const RESPELLINGS: usize = 3;
const LONGEST_PREFIX: usize = 8;
const NEIGHBOURS_OPTIONS: usize = 3;

pub fn describe(query: &Query<'_>, drafts: &mut [RawCandidate], resources: &Resources) {
    let (spelled, overlaps) =
        (Spelled::new(&query.plain, &query.respellings, RESPELLINGS, LONGEST_PREFIX), overlaps(drafts));
    let beside = translations_beside(query, resources);
    for (draft, (agreement, within)) in drafts.iter_mut().zip(overlaps) {
        let [own, by_relative] =
            [query.vector.as_ref(), query.relative.as_ref().map(|relative| &relative.vector)]
                .map(|vector| draft.closeness(vector?));
        let RawCandidate { target, origin, prior, features, .. } = draft;
        features.flag("vector", own.is_some()).set(
            if origin.is_some() { "vector.closeness" } else { "copy.closeness" },
            own.unwrap_or(f32::NAN),
        );
        if origin.is_some() {
            features.set("vector.by_relative", by_relative.unwrap_or(f32::NAN));
            features
                .set("belief.root", prior.sqrt())
                .set("belief.agreement", agreement.sqrt())
                .set("belief.within", within.sqrt());
            describe_phrase(target, resources.targets(), features);
            describe_fit(target, &beside, resources.targets(), features);
            let mut letters = plain(target);
            letters.retain(|letter| ![' ', '-'].contains(&letter));
            let likeness = spelled.describe(target, &letters, features);
            features
                .flag("spelling.same", query.plain == letters)
                .set("spelling.close", Spelled::closeness(likeness.respelled));
            features
                .set("spelling.endings", resources.endings.affinity(&query.word, target))
                .set("spelling.length_gap", likeness.length_ratio.abs());
        }
    }
}

/// The target words that are likely to stand before the word's translation, and after it.
fn translations_beside(query: &Query<'_>, resources: &Resources) -> [Vec<TargetWord>; 2] {
    let vocabulary = &resources.vocabulary;
    [0, 1].map(|side| {
        let rows = query.usage.neighbours.iter().filter_map(|pair| vocabulary.sources.exact(&pair[side]));
        let phrases = rows.flat_map(|row| vocabulary.translations(row).take(NEIGHBOURS_OPTIONS));
        let edge = |(phrase, _)| if side == 0 { tokens(phrase).next_back() } else { tokens(phrase).next() };
        let words: BTreeSet<&str> = phrases.filter_map(edge).collect();
        words.into_iter().map(|word| resources.targets().word(word)).collect()
    })
}

/// How much likelier the language model finds the phrase beside those words than anywhere.
fn describe_fit(
    phrase: &str,
    [before, after]: &[Vec<TargetWord>; 2],
    targets: &TargetWords,
    features: &mut Features,
) {
    let lift =
        |first: &TargetWord, second: &TargetWord| Some(-second.score? + targets.pair_score(first, second)?);
    let first = &targets.word(tokens(phrase).next().unwrap_or_default());
    let last = phrase.rsplit_once(' ').map(|(_, last)| targets.word(last));
    let last = last.as_ref().unwrap_or(first);
    let best = |lifts: &mut dyn Iterator<Item = Option<f32>>| {
        lifts.map(|lift| lift.map_or(0.0, |lift| 1.0 + lift.max(-0.5))).reduce(f32::max).unwrap_or(f32::NAN)
    };
    features
        .set("fit.before", best(&mut before.iter().map(|word| lift(word, first))))
        .set("fit.after", best(&mut after.iter().map(|word| lift(last, word))));
}

fn describe_phrase(phrase: &str, targets: &TargetWords, features: &mut Features) {
    let scores: Vec<Option<f32>> = tokens(phrase).map(|word| targets.score(word)).collect();
    features
        .flag("target.phrase", scores.len() > 1)
        .flag("target.long", scores.len() > 2)
        .flag("target.hyphen", phrase.contains('-'));
    features
        .flag("target.capital", is_capitalised(phrase))
        .flag("target.later_capital", tokens(phrase).skip(1).any(is_capitalised));
    features.flag("target.unseen", scores.contains(&None));
    features.set("target.rarest", scores.iter().flatten().copied().reduce(f32::min).unwrap_or(f32::NAN));
    features.set("target.commonest", scores.iter().flatten().copied().reduce(f32::max).unwrap_or(f32::NAN));
    features.set("target.seen_pairs", targets.seen_pairs(phrase).unwrap_or(f32::NAN));
}

/// For each draft, how much belief other sources put in its words, and the most that is put in a
/// longer phrase around it: "bacteria" lies within "gut bacteria", and drops a part.
fn overlaps(drafts: &[RawCandidate]) -> Vec<(f32, f32)> {
    let mut by_word = HashMap::<&str, Vec<usize>>::default();
    for (at, draft) in drafts.iter().enumerate() {
        tokens(&draft.target).for_each(|word| by_word.entry(word).or_default().push(at));
    }
    let of_draft = |(at, own): (usize, &RawCandidate)| {
        let mut others: Vec<usize> = tokens(&own.target)
            .flat_map(|word| &by_word[word])
            .copied()
            .filter(|&other| other != at)
            .collect();
        others.sort_unstable();
        others.dedup();
        let others = others.iter().map(|&other| &drafts[other]);
        let is_around = |other: &&RawCandidate| {
            tokens(&own.target).all(|word| tokens(&other.target).any(|others| others == word))
        };
        let agreement = others
            .clone()
            .filter(|other| other.signal() != own.signal())
            .fold(0.0, |sum, other| sum + other.prior);
        (agreement, others.filter(is_around).map(|other| other.prior).fold(0.0, f32::max))
    };
    drafts.iter().enumerate().map(of_draft).collect()
}
