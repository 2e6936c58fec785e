//! The candidate model: the part of a model that is learned from one system's table.
//!
//! It holds the candidate sources with their resources, the ranker that weighs their raw candidates,
//! and what was learned about phrases. Given gaps, it returns each one's candidates with their
//! confidences. The [`Proposer`](super::Proposer) then decides which of them are offered.

use std::sync::Arc;

use super::Policy;
use super::guards::LabelWords;
use super::phrases::PhraseModel;
use super::rank::{self, DevSet, INITIAL_WEIGHTS};
use super::resources::{Resources, Vectors};
use super::sources::Sources;
use crate::error::Result;
use crate::induction::VectorModel;
use crate::learn::ranker::{Ranker, RankerSettings};
use crate::lexicon::entries::AlignedPair;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Candidate, Gap, Scores};
use crate::ngrams::TargetWords;
use crate::progress::Progress;
use crate::store::{Sections, Store, Stored};
use crate::{parallel, sort};

/// Gaps are ranked in batches of this size, which bounds the memory for their queries and vector searches.
const GAPS_PER_BATCH: usize = 4096;
/// The ranker's section. A model file has it if and only if it has a candidate model.
const RANKER_SECTION: &str = "system.ranker";

/// Proposes and ranks candidates for the gaps of one system.
pub struct CandidateModel {
    sources: Sources,
    ranker: Ranker,
    /// This is `None` in a model file of format version 1, in a model that was learned for a system
    /// that takes no competing options, and in an [unfitted](Self::unfitted) one.
    pub(super) phrase_model: Option<PhraseModel>,
    /// The words after which a number is a label, as in "figure 5.2". There are none if `phrase_model` is
    /// `None`, or if the model file has no section for them.
    pub(super) label_words: LabelWords,
}

impl CandidateModel {
    /// Learns the sources' resources, the phrase model and the label words, and fits the ranker.
    /// `aligned_pairs` are the table's entries for one or two source words, with their word alignments, which
    /// a binarised table cannot give. `dev` is a text with references, whose unknown words are further
    /// examples for the ranker. `seed` is the random seed.
    pub fn learn(
        vocabulary: Arc<SystemVocabulary>,
        vector_model: Option<Arc<VectorModel>>,
        aligned_pairs: Option<&[AlignedPair]>,
        dev: Option<&DevSet>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.begin("learning to choose options", 0);
        let learn_words = || -> Result<_> {
            let sources = Sources::all(Resources::learn(Arc::clone(&vocabulary), Vectors(vector_model))?);
            let settings =
                RankerSettings { hand_weights: &INITIAL_WEIGHTS, seed, ..RankerSettings::default() };
            let ranker = Ranker::fit(&rank::examples(&sources, dev)?, settings);
            Ok((sources, ranker))
        };
        let learn_phrases = || aligned_pairs.map(|pairs| PhraseModel::learn(pairs, &vocabulary, seed));
        let (for_words, phrase_model) = parallel::join(learn_words, learn_phrases);

        let (sources, ranker) = for_words?;
        let label_words = LabelWords::learn(aligned_pairs.unwrap_or_default());
        Ok(Self { sources, ranker, phrase_model, label_words })
    }

    /// Learns only the resources, which is quick. The ranker is not fitted, and just follows the
    /// sources' priors.
    pub fn unfitted(
        vocabulary: Arc<SystemVocabulary>,
        vector_model: Option<Arc<VectorModel>>,
    ) -> Result<Self> {
        Ok(Self {
            sources: Sources::all(Resources::learn(vocabulary, Vectors(vector_model))?),
            ranker: Ranker::fit(
                &[],
                RankerSettings { hand_weights: &INITIAL_WEIGHTS, ..RankerSettings::default() },
            ),
            phrase_model: None,
            label_words: LabelWords::default(),
        })
    }

    pub fn vocabulary(&self) -> &Arc<SystemVocabulary> {
        &self.resources().vocabulary
    }

    /// Makes the model propose the words of other language models than it was trained with.
    pub fn replace_targets(&mut self, targets: TargetWords) {
        self.sources.resources.replace_targets(targets);
    }

    /// Learns the sources' resources again from another vocabulary. The ranker and the phrase model stay.
    pub fn replace_vocabulary(&mut self, vocabulary: SystemVocabulary) -> Result<()> {
        let vectors = Vectors(self.resources().vectors.0.clone());
        self.sources.resources = Resources::learn(Arc::new(vocabulary), vectors)?;
        Ok(())
    }

    /// Tells whether the model can join words' translations into options for spans. It cannot if it has
    /// learned no template, as from a table without word alignments. Returns `None` if there is no
    /// `phrase_model`.
    pub fn composes(&self) -> Option<bool> {
        self.phrase_model.as_ref().map(PhraseModel::composes)
    }

    pub(super) fn resources(&self) -> &Resources {
        &self.sources.resources
    }

    /// Returns each gap's candidates, best first. The copy is always among them, and so are those that a
    /// guard objects to. The `policy` says which sources to leave out, how many translations to seek from the
    /// vectors at least, and whether to explain the scores.
    pub(super) fn rank(&self, gaps: &[&Gap], policy: &Policy) -> Result<Vec<Vec<Candidate>>> {
        let mut ranked = Vec::new();
        for batch in gaps.chunks(GAPS_PER_BATCH) {
            ranked.extend(rank::rank_gaps(&self.sources, &self.ranker, batch, policy)?);
        }
        if let Some(vector_model) = self.resources().vectors.model() {
            // If there were many gaps, this frees the memory that their searches have touched in a mapped
            // model file.
            vector_model.space().release_after(gaps.len());
        }
        Ok(ranked)
    }

    /// Returns the table's own translations of a word as candidates with the table's scores, best first.
    pub(super) fn entries(&self, word: &str) -> Vec<Candidate> {
        let vocabulary = self.vocabulary();
        let Some(row) = vocabulary.sources.exact(word) else { return Vec::new() };
        let mut entries = Vec::new();
        for (target, statistics) in vocabulary.translations(row) {
            entries.push(Candidate {
                stated: Some(Scores { direct: statistics.probability, inverse: statistics.inverse }),
                ..Candidate::new(target, statistics.probability, "table")
            });
        }
        sort::best_first(&mut entries, |entry| entry.confidence);
        entries
    }

    pub(super) fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        self.sources.save(sections);
        sections.add_json(RANKER_SECTION, &self.ranker);
        if let Some(phrase_model) = &self.phrase_model {
            phrase_model.save("phrasing", sections);
        }
        self.label_words.save("label_words", sections);
    }

    /// Returns `None` for a model that was trained without a system.
    pub(super) fn load(store: &Store, vector_model: Option<Arc<VectorModel>>) -> Result<Option<Self>> {
        if !store.has(RANKER_SECTION) {
            return Ok(None);
        }
        Ok(Some(Self {
            sources: Sources::load(store, Vectors(vector_model))?,
            ranker: store.json(RANKER_SECTION)?,
            phrase_model: store.optional("phrasing")?,
            label_words: store.optional("label_words")?.unwrap_or_default(),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::{unknown, vocabulary};
    use crate::testing::file;

    #[test]
    fn a_stored_model_ranks_as_it_did_before() {
        let model =
            CandidateModel::unfitted(vocabulary("Garten=garden Haus=house 1,5=1.5", ""), None).unwrap();
        let mut sections = Sections::default();
        model.save(&mut sections);
        let mut bytes = Vec::new();
        sections.write(&mut bytes).unwrap();

        let file = file(bytes);
        let store = Store::open(file.path()).unwrap();
        let loaded = CandidateModel::load(&store, None).unwrap().unwrap();
        store.ensure_all_read().unwrap();

        let gaps = [&unknown("Gartenhaus"), &unknown("2,5")];
        let ranked = loaded.rank(&gaps, &Policy::default()).unwrap();
        assert_eq!(ranked, model.rank(&gaps, &Policy::default()).unwrap());
        assert!(ranked[0].iter().any(|candidate| candidate.target == "garden house"));
        assert!(ranked[1].iter().any(|candidate| candidate.target == "2.5"));
    }
}
