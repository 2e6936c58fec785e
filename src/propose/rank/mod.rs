//! Weighing all sources' drafts against each other, and against "none of these is right".

mod examples;
mod target;
mod word;

use rayon::prelude::*;

pub use self::examples::{DevSet, examples};
use super::Policy;
use super::shared::{Query, Shared};
use super::sources::{Draft, Sources};
use crate::learn::ranker::{Features, Ranker};
use crate::lexicon::{Candidate, Gap};
use crate::support::error::Result;

/// Before any learning, a candidate is as probable as its sources believe.
pub const PRIOR: [(&str, f32); 1] = [("belief.log", 1.0)];
/// The belief that no candidate is right, and the least that one gets.
const DOUBT: f32 = 0.5;
const LEAST_BELIEF: f32 = 1e-5;

/// A gap's drafts with all their features. The first is the copy.
pub struct Slate {
    drafts: Vec<Draft>,
    /// The features of "none of these is right".
    none: Features,
}

pub fn slates(sources: &Sources, gaps: &[&Gap], policy: &Policy) -> Result<Vec<Slate>> {
    sources
        .draft(gaps, policy)?
        .into_par_iter()
        .map(|(query, drafts)| Slate::new(&query, drafts.into_vec(), &sources.shared))
        .collect()
}

impl Slate {
    fn new(query: &Query<'_>, mut drafts: Vec<Draft>, shared: &Shared) -> Result<Self> {
        let mut of_word = word::describe(query, shared);
        of_word
            .set("word.best_belief", drafts[1..].iter().map(|draft| draft.belief).fold(0.0, f32::max).sqrt());
        for draft in &mut drafts {
            draft.features.extend(&of_word);
            draft.features.set("belief.log", draft.belief.max(LEAST_BELIEF).ln());
        }
        target::describe(query, &mut drafts, shared)?;
        drafts[0].features.flag("copy", true).set("copy.name", of_word.get("word.name").unwrap_or(0.0));
        of_word.flag("none", true).set("belief.log", DOUBT.ln());
        Ok(Self { drafts, none: of_word })
    }

    fn features(&self) -> impl Iterator<Item = &Features> {
        self.drafts.iter().map(|draft| &draft.features).chain([&self.none])
    }

    pub fn ranked(self, ranker: &Ranker, is_explained: bool) -> Vec<Candidate> {
        let confidences = ranker.probabilities(self.features());
        let candidate = |(draft, confidence): (Draft, f32)| Candidate {
            contributions: if is_explained { ranker.contributions(&draft.features) } else { Vec::new() },
            ..Candidate::new(&draft.target, confidence, draft.signal())
        };
        let mut candidates: Vec<Candidate> =
            self.drafts.into_iter().zip(confidences).map(candidate).collect();
        candidates.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        candidates
    }
}
