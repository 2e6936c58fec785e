//! Collects one word's raw candidates while the candidate sources add to them.
//!
//! Each time a source proposes a target, it casts a *vote* with a prior. All votes for one target go to
//! one [`RawCandidate`], whose prior is their sum, so targets that several sources agree on stand out.

use compact_str::CompactString;
use foldhash::{HashMap, HashMapExt};

use super::evidence::EvidenceKind;
use crate::learn::ranker::Features;
use crate::lexicon::{COPY, reason_to_reject_by_spelling};
use crate::linalg::dot;

/// Room is reserved for this many raw candidates, which suffices for most words.
const USUAL_COUNT: usize = 64;

/// One source's proposal of a target.
#[derive(Clone, Copy)]
pub struct Vote {
    /// The name of the candidate source.
    pub source: &'static str,
    pub evidence: EvidenceKind,
    pub prior: f32,
}

/// A possible translation, before ranking.
pub struct RawCandidate {
    pub target: CompactString,
    /// The sum of the votes' priors. For the copy, it includes the prior that the list was started with.
    pub prior: f32,
    /// The votes in the order in which they were cast. One source may cast several.
    pub votes: Vec<Vote>,
    /// The first vote with the highest prior. For the copy it stays `None`, even if sources vote for it.
    strongest_vote: Option<Vote>,
    pub features: Features,
    /// The target's unit vector. It is set only while the features and the guards' verdicts are computed.
    pub vector: Option<Vec<f32>>,
}

impl RawCandidate {
    fn new(target: &str, prior: f32, strongest_vote: Option<Vote>) -> Self {
        Self {
            target: target.into(),
            prior,
            votes: Vec::new(),
            strongest_vote,
            features: Features::default(),
            vector: None,
        }
    }

    pub fn is_copy(&self) -> bool {
        self.strongest_vote.is_none()
    }

    /// Returns the name of the source with the strongest vote. For the copy, it always returns "copy".
    pub fn origin(&self) -> &'static str {
        self.strongest_vote.map_or(COPY, |vote| vote.source)
    }

    /// Tells whether any vote, however weak, rests on this kind of evidence.
    pub fn has_evidence(&self, kind: EvidenceKind) -> bool {
        self.votes.iter().any(|vote| vote.evidence == kind)
    }

    /// Returns the cosine between the target and a source word's unit vector, if both have a vector.
    pub fn cosine(&self, source_vector: Option<&[f32]>) -> Option<f32> {
        Some(dot(source_vector?, self.vector.as_ref()?))
    }
}

/// The list that the sources add to.
pub struct RawCandidates {
    /// The first candidate is always the copy.
    candidates: Vec<RawCandidate>,
    index_by_target: HashMap<CompactString, usize>,
    /// The name of the source whose turn it is.
    source: &'static str,
    /// The kind of evidence that this source declares.
    evidence: EvidenceKind,
}

impl RawCandidates {
    /// Starts a word's list with its copy. Call [`Self::begin_source`] before the first vote: until then, the
    /// source and its kind of evidence are mere placeholders.
    pub fn new(word: &str, copy_prior: f32) -> Self {
        let mut candidates = Vec::with_capacity(USUAL_COUNT);
        candidates.push(RawCandidate::new(word, copy_prior, None));
        let mut index_by_target = HashMap::with_capacity(USUAL_COUNT);
        index_by_target.insert(word.into(), 0);
        Self { candidates, index_by_target, source: COPY, evidence: EvidenceKind::Spelling }
    }

    /// Credits the votes that follow to this source.
    pub fn begin_source(&mut self, name: &'static str, evidence: EvidenceKind) {
        self.source = name;
        self.evidence = evidence;
    }

    /// Votes for a target with a rough probability. Returns the candidate's features, for the source to
    /// add its own.
    ///
    /// Returns `None` in two cases. If the source has voted for this target before, the vote counts, but the
    /// features are already set. If the target's spelling rules it out, the vote is dropped. That holds for a
    /// target whose digits differ from the word's, that mixes scripts, that is blank, or that has a control
    /// character or a reserved token such as `<unk>`.
    pub fn add(&mut self, target: &str, prior: f32) -> Option<&mut Features> {
        self.add_with_evidence(target, prior, self.evidence)
    }

    /// Does what [`Self::add`] does, for a vote that rests on other evidence than its source declares.
    pub fn add_with_evidence(
        &mut self,
        target: &str,
        prior: f32,
        evidence: EvidenceKind,
    ) -> Option<&mut Features> {
        // The first candidate is the copy, so its target is the source word.
        let word = &self.candidates[0].target;
        if reason_to_reject_by_spelling(word, target).is_some() {
            return None;
        }
        let vote = Vote { source: self.source, evidence, prior };
        let index = *self.index_by_target.entry(target.into()).or_insert_with(|| {
            self.candidates.push(RawCandidate::new(target, 0.0, Some(vote)));
            self.candidates.len() - 1
        });

        let candidate = &mut self.candidates[index];
        let is_repeated = candidate.votes.iter().any(|earlier| earlier.source == vote.source);
        candidate.prior += prior;
        candidate.votes.push(vote);
        if let Some(strongest) = &mut candidate.strongest_vote
            && prior > strongest.prior
        {
            *strongest = vote;
        }
        if is_repeated {
            return None;
        }
        // The source's bare name is the feature that says that it proposed the candidate.
        Some(candidate.features.flag(vote.source, true))
    }

    pub fn into_vec(self) -> Vec<RawCandidate> {
        self.candidates
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn votes_add_up_and_the_strongest_names_the_origin() {
        let mut candidates = RawCandidates::new("Hütte", 0.25);
        candidates.begin_source("first", EvidenceKind::Vector);
        assert!(candidates.add("hut", 0.125).is_some());
        assert!(candidates.add("hut", 0.125).is_none());
        candidates.begin_source("second", EvidenceKind::Spelling);
        candidates.add("hut", 0.5);
        candidates.add("Hütte", 0.5);

        let candidates = candidates.into_vec();
        let summary: Vec<_> =
            candidates.iter().map(|candidate| (candidate.origin(), candidate.prior)).collect();
        // The copy has 0.25 + 0.5, and stays "copy" despite its vote. "hut" has 0.125 + 0.125 + 0.5.
        assert_eq!(summary, [("copy", 0.75), ("second", 0.75)]);
        assert!(
            candidates[1].has_evidence(EvidenceKind::Vector)
                && !candidates[0].has_evidence(EvidenceKind::Vector)
        );
    }
}
