//! The guards, which reject candidates with a reason. A word left alone is better than a fluent wrong one.
//!
//! | File | It rejects a candidate that |
//! |---|---|
//! | `names.rs` | translates a name, or turns it into a common word |
//! | `well_formed.rs` | changes a code ("kWh"), has the wrong script or no content word, or is invented |
//! | `prefixes.rs` | translates the word without its prefix |
//! | `numerals.rs` | loses a number that is spelled out in the word |
//! | `meaning.rs` | translates only a part of a compound, or drops an affix |
//! | `opposites.rs` | may mean the opposite of the word |
//! | `vector_only.rs` | has nothing but a vector behind it, and little confidence |
//! | `amounts/` | changes the meaning of a token with digits |
//! | `block.rs` | is on the user's list to block, or is offensive |
//!
//! All but the last two run before the ranker, in [`verdicts`], which gives each raw candidate a [`Verdict`]
//! (`verdict.rs`). A verdict holds an objection, or a doubt that only the candidate's confidence can settle;
//! `vector_only.rs` raises only doubts. There are two doubts: `needs_high_confidence` always demands a high
//! confidence, and `rests_on_vector` demands a moderate one, but only if a different translation comes close.
//! `thresholds.rs` has the limits that several guards share.
//!
//! Whether a verdict has an objection is also a feature of the ranker, named "guard", and an objection makes
//! a candidate count as less right when the ranker is fitted. So changing what a guard objects to changes the
//! confidences of all of a word's candidates, even with a model that is already trained.
//!
//! After ranking, the [`Proposer`](super::Proposer) runs the last two guards, and rejects the candidates that
//! any guard objects to (`propose/filter.rs`).

mod amounts;
mod block;
mod meaning;
mod names;
mod numerals;
mod opposites;
mod prefixes;
mod thresholds;
mod vector_only;
mod verdict;
mod well_formed;

pub use self::amounts::{Amounts, LabelWords};
pub use self::block::BlockList;
use self::meaning::MeaningGuard;
use self::names::NameGuard;
use self::numerals::NumeralGuard;
use self::opposites::OppositeGuard;
use self::prefixes::PrefixGuard;
use self::vector_only::VectorOnlyGuard;
pub use self::verdict::Verdict;
use self::well_formed::WellFormedGuard;
use super::query::WordQuery;
use super::resources::Resources;
use super::sources::RawCandidate;
use crate::error::Result;
use crate::lexicon::Reason;

/// Returns a verdict for each of a word's raw candidates, the first of which is the copy. The copy and the
/// pairs of the user's dictionaries are not guesses, and always pass.
pub fn verdicts(
    query: &WordQuery<'_>,
    candidates: &[RawCandidate],
    resources: &Resources,
) -> Result<Vec<Verdict>> {
    let is_guess = |candidate: &RawCandidate| {
        let is_in_dictionary = || {
            resources
                .vectors
                .model()
                .is_some_and(|model| model.has_dictionary_pair(&query.word, &candidate.target))
        };
        !candidate.is_copy() && !is_in_dictionary()
    };
    let guards = WordGuards::new(query, candidates, resources)?;
    let mut verdicts = vec![Verdict::default(); candidates.len()];
    let mut passed = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        if is_guess(candidate) {
            verdicts[index] = guards.verdict(candidate)?;
            if verdicts[index].objection.is_none() {
                passed.push(index);
            }
        }
    }

    // This guard compares the candidates that the others have left, so it comes last.
    let opposites = OppositeGuard::new(query, candidates, &verdicts, resources);
    for index in passed {
        opposites.amend(&candidates[index], &mut verdicts[index]);
    }
    Ok(verdicts)
}

/// The guards that judge one candidate at a time. Each has already worked out what depends only on the word.
struct WordGuards<'a> {
    names: NameGuard<'a>,
    well_formed: WellFormedGuard<'a>,
    prefixes: PrefixGuard<'a>,
    numerals: NumeralGuard,
    meaning: MeaningGuard<'a>,
    vector_only: VectorOnlyGuard<'a>,
}

impl<'a> WordGuards<'a> {
    fn new(query: &'a WordQuery<'a>, candidates: &[RawCandidate], resources: &'a Resources) -> Result<Self> {
        Ok(Self {
            names: NameGuard::new(query, resources),
            well_formed: WellFormedGuard::new(query, resources),
            prefixes: PrefixGuard::new(query, &resources.negation, &resources.vectors, resources.targets())?,
            numerals: NumeralGuard::new(query, &resources.word_table),
            meaning: MeaningGuard::new(query, candidates, resources)?,
            vector_only: VectorOnlyGuard::new(query, &resources.word_table),
        })
    }

    fn verdict(&self, candidate: &RawCandidate) -> Result<Verdict> {
        let rests_on_vector = self.vector_only.rests_on_vector(candidate);
        Ok(Verdict {
            objection: self.first_objection(candidate)?,
            needs_high_confidence: rests_on_vector && self.vector_only.is_vector_unreliable(candidate),
            rests_on_vector,
        })
    }

    fn first_objection(&self, candidate: &RawCandidate) -> Result<Option<Reason>> {
        if let Some(reason) =
            self.names.objection(candidate).or_else(|| self.well_formed.objection(&candidate.target))
        {
            return Ok(Some(reason));
        }
        if let Some(reason) =
            self.prefixes.objection(candidate)?.or_else(|| self.numerals.objection(candidate))
        {
            return Ok(Some(reason));
        }
        self.meaning.objection(candidate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::sources::EvidenceKind::Vector;
    use crate::propose::testing::{query, raw_candidates, resources, unknown};

    #[test]
    fn each_guess_gets_the_first_objection_and_the_copy_none() {
        // The target language has the words "garden", "house" and "shed". The copy comes first and passes, as
        // does "shed". "house" translates only "Haus", and "hause" is no target word.
        let resources = resources("Garten=garden Haus=house", "shed");
        let proposals = ["shed", "house", "hause"].map(|target| (target, Vector, 0.1));
        let candidates = raw_candidates("Gartenhaus", &proposals);
        let verdicts = verdicts(&query(&unknown("Gartenhaus"), &resources), &candidates, &resources).unwrap();
        let objections: Vec<_> = verdicts.iter().map(|verdict| verdict.objection).collect();
        assert_eq!(objections, [None, None, Some(Reason::DropsPart), Some(Reason::Invented)]);
    }
}
