//! Finds the candidates that have nothing but the word's vector behind them.
//!
//! Vectors offer words that are merely related. For a compound, they mostly offer a word that has to do with
//! just one of its parts. For a word that is far from every target, they can offer anything. This guard
//! rejects nothing itself: its findings go into the [`Verdict`](super::Verdict). A candidate that rests on
//! the vector then needs more confidence, if the vector is unreliable for it or another candidate is nearly
//! as likely.

use super::thresholds::{COGNATE_SIMILARITY, TRANSLATION_COSINE};
use crate::learn::spelling::{romanise, similarity};
use crate::morphology::{WordTable, letter_boundaries};
use crate::propose::query::WordQuery;
use crate::propose::sources::{EvidenceKind, RawCandidate};

/// A vote on other evidence backs a candidate if it gives at least this share of the candidate's prior.
const BACKING_SHARE: f32 = 0.15;
/// A word looks like a compound if it ends in a word of the table that has at least this many letters, after
/// at least [`SHORTEST_MODIFIER`] others.
const SHORTEST_HEAD: usize = 5;
/// The fewest letters that the first part of a compound may have.
const SHORTEST_MODIFIER: usize = 4;

/// Judges how far one word's vector can be relied on.
pub struct VectorOnlyGuard<'a> {
    query: &'a WordQuery<'a>,
    looks_like_compound: bool,
}

impl<'a> VectorOnlyGuard<'a> {
    pub fn new(query: &'a WordQuery<'a>, word_table: &WordTable) -> Self {
        // `letter_boundaries` gives the offsets after 0, 1, 2 and more letters.
        let mut ends =
            letter_boundaries(&query.folded).skip(SHORTEST_MODIFIER).map(|offset| &query.folded[offset..]);
        let looks_like_compound =
            ends.any(|end| end.chars().count() >= SHORTEST_HEAD && word_table.get(end).is_some());
        Self { query, looks_like_compound }
    }

    /// Tells whether only vectors back the candidate, and its spelling is too unlike the source word's for a
    /// cognate.
    pub fn rests_on_vector(&self, candidate: &RawCandidate) -> bool {
        is_backed_only_by_vectors(candidate)
            && similarity(&self.query.romanised, &romanise(&candidate.target)) < COGNATE_SIMILARITY
    }

    /// Tells whether the candidate's vector is far from the word's, or the word looks like a compound and the
    /// candidate has neither a space nor a hyphen. If either lacks a vector, they do not count as far.
    pub fn is_vector_unreliable(&self, candidate: &RawCandidate) -> bool {
        let is_far =
            candidate.cosine(self.query.vector.as_deref()).is_some_and(|cosine| cosine < TRANSLATION_COSINE);
        is_far || (self.looks_like_compound && !candidate.target.contains([' ', '-']))
    }
}

/// Tells whether every vote for the candidate comes from a vector, apart from votes that each give less than
/// [`BACKING_SHARE`] of its prior.
pub fn is_backed_only_by_vectors(candidate: &RawCandidate) -> bool {
    let least_backing = BACKING_SHARE * candidate.prior;
    candidate.votes.iter().all(|vote| vote.evidence == EvidenceKind::Vector || vote.prior < least_backing)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::sources::EvidenceKind::{CompoundParts, Vector};
    use crate::propose::testing::{query, raw_candidates, resources, unknown};

    #[test]
    fn a_similar_spelling_or_a_strong_other_vote_backs_a_candidate() {
        let resources = resources("Garten=garden", "");
        let gap = unknown("Biergarten");
        let query = query(&gap, &resources);
        let guard = VectorOnlyGuard::new(&query, &resources.word_table);
        let proposals = [
            ("pub", Vector, 0.5),
            ("beergarden", Vector, 0.5),
            ("ale yard", Vector, 0.5),
            ("pub", CompoundParts, 0.01),
            ("ale yard", CompoundParts, 0.2),
        ];
        // The first raw candidate is the copy. The others are "pub", whose second vote is too weak to back
        // it, "beergarden", which is spelled like the word, and "ale yard", whose second vote backs it.
        let candidates = &raw_candidates(&gap.word, &proposals)[1..];
        assert!(candidates.iter().map(|candidate| guard.rests_on_vector(candidate)).eq([true, false, false]));
        // "Biergarten" looks like a compound, so a translation of one word is unreliable.
        assert!(
            candidates.iter().map(|candidate| guard.is_vector_unreliable(candidate)).eq([true, true, false])
        );
    }
}
