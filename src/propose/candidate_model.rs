//! The sources and their ranker, as learned from one system.

use std::sync::Arc;

use super::Policy;
use super::guards::LabelWords;
use super::phrases::Phrasing;
use super::rank::{self, DevSet, PRIOR};
use super::sources::Sources;
use crate::error::Result;
use crate::induction::VectorModel;
use crate::learn::ranker::{Ranker, Recipe};
use crate::lexicon::entries::AlignedPair;
use crate::lexicon::vocabulary::{PairStatistics, SystemVocabulary};
use crate::lexicon::{Candidate, Gap, Scores};
use crate::progress::Progress;
use crate::propose::resources::Resources;
use crate::store::{Sections, Store, Stored};

/// Bounds the memory that queries and their neighbours take.
const GAPS_PER_BATCH: usize = 4096;

pub struct CandidateModel {
    sources: Sources,
    ranker: Ranker,
    /// A model of format 1 has none, nor has one of a binarised system.
    pub(super) phrasing: Option<Phrasing>,
    /// Empty in a model of release 0.2.0.
    pub(super) label_words: LabelWords,
}

impl CandidateModel {
    pub fn learn(
        vocabulary: Arc<SystemVocabulary>,
        vector_model: Option<Arc<VectorModel>>,
        sightings: Option<&[AlignedPair]>,
        dev: Option<&DevSet>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.begin("learning to choose options", 0);
        let rank = || -> Result<_> {
            let sources = Sources::learn(Resources::learn(Arc::clone(&vocabulary), vector_model)?);
            let recipe = Recipe { prior: &PRIOR, seed, ..Recipe::default() };
            Ok((Ranker::fit(&rank::examples(&sources, dev)?, recipe), sources))
        };
        let (ranked, phrasing) = rayon::join(rank, || {
            sightings.map(|sightings| Phrasing::learn(sightings, &vocabulary.targets, seed))
        });
        let label_words = LabelWords::learn(sightings.unwrap_or_default());
        ranked.map(|(ranker, sources)| Self { sources, ranker, phrasing, label_words })
    }

    /// With a ranker that trusts the sources' own beliefs.
    pub fn unfitted(
        vocabulary: Arc<SystemVocabulary>,
        vector_model: Option<Arc<VectorModel>>,
    ) -> Result<Self> {
        Ok(Self {
            sources: Sources::learn(Resources::learn(vocabulary, vector_model)?),
            ranker: Ranker::fit(&[], Recipe { prior: &PRIOR, ..Recipe::default() }),
            phrasing: None,
            label_words: LabelWords::default(),
        })
    }

    pub fn vocabulary(&self) -> &Arc<SystemVocabulary> {
        &self.resources().vocabulary
    }

    /// `None` if it has learned nothing of phrases; else whether it can join words.
    pub fn composes(&self) -> Option<bool> {
        self.phrasing.as_ref().map(Phrasing::composes)
    }

    pub(super) fn resources(&self) -> &Resources {
        &self.sources.resources
    }

    /// Each gap's candidates, best first, the copy among them.
    pub(super) fn rank(&self, gaps: &[&Gap], policy: &Policy) -> Result<Vec<Vec<Candidate>>> {
        let mut ranked = Vec::new();
        for batch in gaps.chunks(GAPS_PER_BATCH) {
            ranked.extend(rank::candidate_lists(&self.sources, batch, policy, |list| {
                list.ranked(&self.ranker, policy.is_explained)
            })?);
        }
        self.resources()
            .vector_model
            .iter()
            .for_each(|vector_model| vector_model.space().release_after(gaps.len()));
        Ok(ranked)
    }

    /// What the table itself has for a word.
    pub(super) fn entries(&self, word: &str) -> Vec<Candidate> {
        let candidate = |(target, PairStatistics { probability, inverse, .. })| Candidate {
            stated: Some(Scores { direct: probability, inverse }),
            ..Candidate::new(target, probability, "table")
        };
        let vocabulary = self.vocabulary();
        let mut entries: Vec<Candidate> = vocabulary
            .sources
            .exact(word)
            .into_iter()
            .flat_map(|row| vocabulary.translations(row))
            .map(candidate)
            .collect();
        entries.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        entries
    }

    pub(super) fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        self.sources.save(sections);
        sections.add_json("system.ranker", &self.ranker);
        self.phrasing.iter().for_each(|phrasing| phrasing.save("phrasing", sections));
        self.label_words.save("label_words", sections);
    }

    /// `None` for a model that was trained without a system.
    pub(super) fn load(store: &Store, vector_model: Option<Arc<VectorModel>>) -> Result<Option<Self>> {
        let load = || {
            Ok(Self {
                sources: Sources::load(store, vector_model)?,
                ranker: store.json("system.ranker")?,
                phrasing: store.optional("phrasing")?,
                label_words: store.optional("label_words")?.unwrap_or_default(),
            })
        };
        store.has("system.ranker").then(load).transpose()
    }
}
