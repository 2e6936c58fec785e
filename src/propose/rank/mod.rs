//! Weighing all sources' drafts against each other, and against "none of these is right".

mod examples;
mod support;
mod target;
mod word;

use compact_str::CompactString;
use foldhash::HashMap;

pub use self::examples::{DevSet, examples};
use super::sources::{RawCandidate, Sources};
use super::{Policy, guards};
use crate::error::Result;
use crate::learn::ranker::{Features, Ranker};
use crate::learn::spelling::{plain, stem};
use crate::lexicon::{Candidate, Gap, GapKind};
use crate::propose::query::Query;
use crate::propose::resources::Resources;

/// Before any learning, a candidate is as probable as its sources believe.
pub const PRIOR: [(&str, f32); 1] = [("belief.log", 1.0)];
/// The belief that no candidate is right, and the least that one gets.
const DOUBT: f32 = 0.5;
const LEAST_BELIEF: f32 = 1e-5;
/// With less, a guess for a word that has entries would not beat them.
const LEAST_BELIEF_IF_RARE: f32 = 0.01;
/// A form this likely keeps its confidence, and a less likely one gives up this share of it.
const OWN_FORM: f32 = 0.2;
const POOLED: f32 = 0.8;

/// A gap's drafts with all their features. The first is the copy.
pub struct CandidateList {
    drafts: Vec<RawCandidate>,
    verdicts: Vec<guards::Verdict>,
    /// The features of "none of these is right".
    none: Features,
    /// A rare word's forms stay apart, for phrases to choose among.
    pools: bool,
}

pub fn candidate_lists<T: Send>(
    sources: &Sources,
    gaps: &[&Gap],
    policy: &Policy,
    finish: impl Fn(CandidateList) -> T + Sync,
) -> Result<Vec<T>> {
    sources.draft(gaps, policy, |query, drafts| {
        CandidateList::new(query, drafts.into_vec(), &sources.resources).map(&finish)
    })
}

impl CandidateList {
    fn new(query: &Query<'_>, mut drafts: Vec<RawCandidate>, resources: &Resources) -> Result<Self> {
        if query.kind == GapKind::Rare {
            drafts.retain(|draft| draft.origin.is_none() || draft.prior >= LEAST_BELIEF_IF_RARE);
        }
        let mut of_word = word::describe(query, resources);
        of_word
            .set("word.best_belief", drafts[1..].iter().map(|draft| draft.prior).fold(0.0, f32::max).sqrt());
        for draft in &mut drafts {
            draft.direction = if query.is_word { resources.target_direction(&draft.target)? } else { None };
            draft.features.set("belief.log", draft.prior.max(LEAST_BELIEF).ln());
        }
        target::describe(query, &mut drafts, resources);
        support::describe(query, &mut drafts, resources)?;
        let verdicts = guards::verdicts(query, &drafts, resources)?;
        for (draft, verdict) in drafts.iter_mut().zip(&verdicts) {
            draft.features.flag("guard", verdict.objection.is_some());
        }
        drafts[0].features.flag("copy", true).set("copy.name", of_word.get("word.name").unwrap_or(0.0));
        for draft in &mut drafts {
            draft.features.extend(&of_word);
            draft.direction = None;
        }
        of_word.flag("none", true).set("belief.log", DOUBT.ln());
        Ok(Self { drafts, verdicts, none: of_word, pools: query.kind != GapKind::Rare })
    }

    fn features(&self) -> impl Iterator<Item = &Features> {
        self.drafts.iter().map(|draft| &draft.features).chain([&self.none])
    }

    /// "screams", "scream" and "screaming" split the chance that the word means that. So the likeliest
    /// form gets most of what the unlikely ones have.
    fn pool_forms(&self, confidences: &mut [f32]) {
        let mut order: Vec<usize> = (1..self.drafts.len())
            .filter(|&at| self.pools && self.verdicts[at].objection.is_none())
            .collect();
        order.sort_by(|&a, &b| confidences[b].total_cmp(&confidences[a]));
        let mut likeliest = HashMap::<Vec<CompactString>, usize>::default();
        for at in order {
            let first = *likeliest
                .entry(
                    self.drafts[at].target.split([' ', '-']).map(|word| stem(&plain(word)).into()).collect(),
                )
                .or_insert(at);
            let given = if confidences[at] < OWN_FORM { POOLED * confidences[at] } else { 0.0 };
            confidences[at] -= given;
            confidences[first] += given;
        }
    }

    /// The likeliest translations of an unknown word, romanised, with their confidences.
    fn leaders(&self, confidences: &[f32]) -> Vec<(CompactString, f32)> {
        const LEAST_CONFIDENCE: f32 = 0.05;
        let translations = self.drafts.iter().zip(confidences).skip(1);
        let likely = translations.filter(|&(_, &confidence)| self.pools && confidence >= LEAST_CONFIDENCE);
        let mut leaders: Vec<_> =
            likely.map(|(draft, &confidence)| (plain(&draft.target), confidence)).collect();
        leaders.sort_by(|a, b| b.1.total_cmp(&a.1));
        leaders
    }

    pub fn ranked(self, ranker: &Ranker, is_explained: bool) -> Vec<Candidate> {
        let mut confidences = ranker.probabilities(self.features());
        self.pool_forms(&mut confidences);
        let leaders = self.leaders(&confidences);
        let rival_of = |target: &str| {
            let mut others = leaders.iter().filter(|(other, _)| stem(other) != stem(&plain(target)));
            others.next().map_or(0.0, |&(_, confidence)| confidence)
        };
        let candidate = |((draft, verdict), confidence): ((RawCandidate, guards::Verdict), f32)| Candidate {
            objection: verdict.given(confidence, rival_of(&draft.target)),
            contributions: if is_explained { ranker.contributions(&draft.features) } else { Vec::new() },
            ..Candidate::new(draft.target.as_str(), confidence, draft.signal())
        };
        let mut candidates: Vec<Candidate> =
            self.drafts.into_iter().zip(self.verdicts).zip(confidences).map(candidate).collect();
        candidates.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        candidates
    }
}
