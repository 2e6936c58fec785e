//! Features that every candidate has, whichever source proposed it.

use foldhash::HashMap;

use super::drafts::Drafts;
use super::{Knowledge, Query};
use crate::learn::ranker::Features;
use crate::learn::spelling::{common_prefix, plain, similarity};
use crate::support::error::Result;
use crate::support::text::{fold, is_capitalised, tokens};

/// Before any learning, a candidate is as probable as its sources believe.
pub const PRIOR: [(&str, f32); 1] = [("belief.log", 1.0)];
/// The belief that no candidate is right.
const DOUBT: f32 = 0.5;

impl Knowledge<'_> {
    /// Completes the drafts' features, and returns those of "none of these is right".
    pub(super) fn describe(&self, query: &Query<'_>, drafts: &mut Drafts) -> Result<Features> {
        let mut of_word = self.describe_word(query);
        let best_belief = drafts.0[1..].iter().map(|draft| draft.belief).fold(0.0, f32::max);
        of_word.set("word.best_belief", best_belief.sqrt());
        let mut by_word = HashMap::<&str, Vec<usize>>::default();
        for (at, draft) in drafts.0.iter().enumerate() {
            tokens(&draft.target).for_each(|word| by_word.entry(word).or_default().push(at));
        }
        let overlaps: Vec<(f32, f32)> = (0..drafts.0.len()).map(|at| overlap(drafts, at, &by_word)).collect();
        let respelled: Vec<String> =
            query.respellings.iter().take(3).map(|(spelling, _)| plain(spelling)).collect();

        for (draft, (agreement, within)) in drafts.0.iter_mut().zip(overlaps) {
            let (target, features) = (draft.target.as_str(), &mut draft.features);
            features.extend(&of_word);
            features.set("belief.log", draft.belief.max(1e-5).ln());
            if let Some((vector, inducer)) = query.vector.as_ref().zip(self.inducer) {
                let closeness = inducer.space().closeness(vector, target)?;
                features.flag("vector", closeness.is_some()).set(
                    if draft.origin.is_some() { "vector.closeness" } else { "copy.closeness" },
                    closeness.unwrap_or(f32::NAN),
                );
            }
            if draft.origin.is_none() {
                features.flag("copy", true).set("copy.name", of_word.get("word.name").unwrap_or(0.0));
                continue;
            }
            features
                .set("belief.root", draft.belief.sqrt())
                .set("belief.agreement", agreement.sqrt())
                .set("belief.within", within.sqrt());
            self.describe_phrase(target, features);
            let letters = plain(target).replace([' ', '-'], "");
            features
                .set("spelling.similarity", similarity(&query.plain, &letters))
                .flag("spelling.same", query.plain == letters);
            let best = respelled.iter().map(|spelling| similarity(spelling, &letters)).fold(0.0, f32::max);
            features.set("spelling.respelled", best).set("spelling.close", best.powi(6));
            features.set(
                "spelling.predicted",
                query
                    .respellings
                    .iter()
                    .find(|(spelling, _)| *spelling == fold(target))
                    .map_or(0.0, |(_, share)| share.sqrt()),
            );
            features
                .set("spelling.prefix", common_prefix(&query.plain, &letters).min(8) as f32)
                .set("spelling.endings", self.endings.affinity(query.word, target));
            let ratio = ((letters.len() + 1) as f32 / (query.plain.len() + 1) as f32).ln();
            features.set("spelling.length_ratio", ratio).set("spelling.length_gap", ratio.abs());
        }
        of_word.flag("none", true).set("belief.log", DOUBT.ln());
        Ok(of_word)
    }

    fn describe_phrase(&self, phrase: &str, features: &mut Features) {
        let scores: Vec<Option<f32>> = tokens(phrase).map(|word| self.targets().score(word)).collect();
        features
            .flag("target.phrase", scores.len() > 1)
            .flag("target.long", scores.len() > 2)
            .flag("target.hyphen", phrase.contains('-'));
        features
            .flag("target.capital", is_capitalised(phrase))
            .flag("target.later_capital", tokens(phrase).skip(1).any(is_capitalised));
        features.flag("target.unseen", scores.contains(&None));
        features.set("target.rarest", scores.iter().flatten().copied().reduce(f32::min).unwrap_or(f32::NAN));
        features
            .set("target.commonest", scores.iter().flatten().copied().reduce(f32::max).unwrap_or(f32::NAN));
        features.set("target.seen_pairs", self.targets().seen_pairs(phrase).unwrap_or(f32::NAN));
    }
}

/// How much belief other sources put in a candidate's words, and the most that is put in a longer
/// phrase around it: "bacteria" lies within "gut bacteria", and drops a part.
fn overlap(drafts: &Drafts, at: usize, by_word: &HashMap<&str, Vec<usize>>) -> (f32, f32) {
    let own = &drafts.0[at];
    let source = |draft: &super::drafts::Draft| draft.origin.map(|(source, _)| source);
    let (mut agreement, mut within) = (0.0, 0.0_f32);
    let others: std::collections::BTreeSet<usize> =
        tokens(&own.target).flat_map(|word| &by_word[word]).copied().collect();
    for other in others.into_iter().filter(|&other| other != at).map(|other| &drafts.0[other]) {
        let shared =
            tokens(&own.target).filter(|word| tokens(&other.target).any(|others| others == *word)).count();
        if shared > 0 && source(other) != source(own) {
            agreement += other.belief;
        }
        if shared == tokens(&own.target).count() {
            within = within.max(other.belief);
        }
    }
    (agreement, within)
}
