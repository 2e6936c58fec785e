//! Rejects candidates that may reverse a word's meaning.
//!
//! Antonyms occur in the same contexts, so their vectors are close: the nearest neighbour of
//! "ungiftig" is "toxic". From the phrase table we know the word's [`NegationRate`]: how often words with
//! its affixes get a *marked* translation, one with an affix such as "un-" or "-less". If they usually
//! do, this word's candidates must be marked too.
//!
//! The candidates also warn of each other. If the vectors offer both "deforestation" and
//! "reforestation", they cannot tell which is meant, and both are rejected.

use super::vector_only::is_backed_only_by_vectors;
use super::verdict::Verdict;
use crate::learn::spelling::common_prefix;
use crate::lexicon::Reason;
use crate::morphology::{AffixCut, BASE_SLOT, NegationRate, are_forms_of_one_word};
use crate::propose::query::WordQuery;
use crate::propose::resources::Resources;
use crate::propose::sources::{EvidenceKind, RawCandidate};
use crate::sort;
use crate::text::fold;

/// A word needs a marked translation if the best estimate of its negation rate (`likely`) reaches this.
const CERTAIN_NEGATION_RATE: f32 = 0.33;
/// A word may need one if the upper estimate (`possible`) reaches this, and an unmarked candidate has to be
/// more confident.
const POSSIBLE_NEGATION_RATE: f32 = 0.15;
/// A word of the table is taken for another form of the word if their common start has at least this many
/// bytes.
const SHARED_BYTES_OF_FORMS: usize = 4;
/// This many of the vectors' best candidates are searched for opposites.
const VECTOR_CANDIDATES_COMPARED: usize = 6;
/// An opposite casts doubt on a candidate if it has more than this share of the candidate's prior.
const LEAST_OPPOSITE_SHARE: f32 = 0.04;
/// Two opposites differ in prefixes of at most this many letters.
const LONGEST_PREFIX: usize = 3;
/// After their prefixes, two opposites share at least this many letters.
const SHORTEST_SHARED_REST: usize = 7;

/// Knows whether one word may be negated, and which of its candidates may be opposites.
pub struct OppositeGuard<'a> {
    query: &'a WordQuery<'a>,
    resources: &'a Resources,
    rate: NegationRate,
    /// The vectors' best candidates among those that no other guard rejects.
    best_by_vector: Vec<&'a RawCandidate>,
    /// If the word may be negated, the bases of its marked candidates: "toxic" for "nontoxic". These
    /// are rejected.
    rejected_bases: Vec<&'a str>,
    /// If the word has a meaningful prefix, the bases of the vectors' marked candidates. These are only
    /// doubted.
    doubted_bases: Vec<&'a str>,
}

impl<'a> OppositeGuard<'a> {
    /// Takes all of the word's raw candidates, the copy first, with the other guards' `verdicts` on them.
    pub fn new(
        query: &'a WordQuery<'a>,
        candidates: &'a [RawCandidate],
        verdicts: &[Verdict],
        resources: &'a Resources,
    ) -> Self {
        let rate =
            if query.is_word { resources.negation.rate(&query.folded) } else { NegationRate::default() };
        let bases_of =
            |candidate: &'a RawCandidate| resources.negation.bases(&candidate.target, resources.targets());

        let mut best_by_vector = Vec::new();
        for (candidate, verdict) in candidates.iter().zip(verdicts).skip(1) {
            if verdict.objection.is_none() && candidate.has_evidence(EvidenceKind::Vector) {
                best_by_vector.push(candidate);
            }
        }
        sort::best_first(&mut best_by_vector, |candidate| candidate.prior);
        best_by_vector.truncate(VECTOR_CANDIDATES_COMPARED);

        let mut rejected_bases = Vec::new();
        if rate.possible >= POSSIBLE_NEGATION_RATE {
            rejected_bases.extend(candidates[1..].iter().flat_map(bases_of));
        }

        let is_meaningful_prefix = |cut: &AffixCut<'_>| {
            cut.is_prefix
                && (cut.gives_unrelated_translations() || cut.shows_in_translations())
                && cut.affix.chars().count() > 1
                && resources.vectors.source_rank(&cut.base).is_some()
        };
        let mut doubted_bases = Vec::new();
        if query.analysis.affix_cuts.iter().any(is_meaningful_prefix) {
            doubted_bases.extend(best_by_vector.iter().copied().flat_map(bases_of));
        }
        Self { query, resources, rate, best_by_vector, rejected_bases, doubted_bases }
    }

    /// Adds this guard's objection or doubt to the verdict on a candidate that the other guards have passed.
    pub fn amend(&self, candidate: &RawCandidate, verdict: &mut Verdict) {
        let target = candidate.target.as_str();
        let is_among = |bases: &[&str]| bases.iter().any(|base| are_forms_of_one_word(base, target));
        let is_negated = self.rate.likely >= CERTAIN_NEGATION_RATE;
        let may_be_negated = self.rate.possible >= POSSIBLE_NEGATION_RATE;
        let is_by_vector = is_backed_only_by_vectors(candidate);

        if (is_negated || is_among(&self.rejected_bases)) && self.lacks_negation(target) {
            verdict.objection = Some(Reason::DropsAffix);
        } else if is_by_vector && !is_negated && self.has_opposite(candidate) && !self.renders_prefix(target)
        {
            verdict.objection = Some(Reason::Opposite);
        } else if (may_be_negated || (is_by_vector && is_among(&self.doubted_bases)))
            && self.lacks_negation(target)
        {
            verdict.needs_high_confidence = true;
        }
    }

    /// Tells whether the target is a single unmarked word in lower case. Such a word can still be right, as
    /// "wrong" is for "unrichtig". It is excused if the table gives it to another negated form of the word.
    fn lacks_negation(&self, target: &str) -> bool {
        let word = &self.query.folded;
        let negation = &self.resources.negation;
        let is_other_negated_form = |source: &str| {
            source != word
                && common_prefix(source, word) >= SHARED_BYTES_OF_FORMS
                && negation.rate(source).possible >= POSSIBLE_NEGATION_RATE
        };
        target.chars().all(char::is_lowercase)
            && !negation.is_marked(target, self.resources.targets())
            && !self
                .resources
                .related_words
                .sources_of(target)
                .any(|(source, _)| is_other_negated_form(source))
    }

    /// Tells whether the vectors also offer the candidate with another prefix, or without its prefix.
    fn has_opposite(&self, candidate: &RawCandidate) -> bool {
        let target = candidate.target.as_str();
        let is_prefix =
            |start: &str| start.chars().count() <= LONGEST_PREFIX && start.chars().all(char::is_lowercase);
        let is_opposite = |other: &RawCandidate, rest: &str| {
            other.prior > LEAST_OPPOSITE_SHARE * candidate.prior
                && other.target.strip_suffix(rest).is_some_and(is_prefix)
                && fold(&other.target) != fold(target)
        };
        let mut rests =
            target.char_indices().skip(1).take(LONGEST_PREFIX).map(|(offset, _)| &target[offset..]);
        rests.any(|rest| {
            rest.chars().count() >= SHORTEST_SHARED_REST
                && self.best_by_vector.iter().any(|other| is_opposite(other, rest))
        })
    }

    /// Tells whether the target starts as the table renders one of the word's prefixes, such as "de" for
    /// "ent-". That shows which of two opposites is meant.
    fn renders_prefix(&self, target: &str) -> bool {
        let cuts =
            self.query.analysis.affix_cuts.iter().filter(|cut| cut.is_prefix && cut.shows_in_translations());
        let renderings = cuts.flat_map(AffixCut::renderings_that_add_text);
        // `BASE_SLOT` stands for the base's translation, so what comes before it is a target prefix.
        let mut prefixes = renderings.filter_map(|(rendering, _)| rendering.strip_suffix(BASE_SLOT));
        prefixes.any(|prefix| target.starts_with(prefix))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::{query, raw_candidates, resources, unknown};

    fn objections(resources: &Resources, word: &str, targets: [&str; 2]) -> [Option<Reason>; 2] {
        let gap = unknown(word);
        let query = query(&gap, resources);
        let candidates = raw_candidates(word, &targets.map(|target| (target, EvidenceKind::Vector, 0.3)));
        let guard = OppositeGuard::new(&query, &candidates, &[Verdict::default(); 3], resources);
        [1, 2].map(|index| {
            let mut verdict = Verdict::default();
            guard.amend(&candidates[index], &mut verdict);
            verdict.objection
        })
    }

    #[test]
    fn a_word_with_a_negating_ending_needs_a_marked_translation() {
        let pairs: String =
            ('a'..='z').map(|x| format!("{x}{x}sana={x}word {x}kunmaton=un{x}word ")).collect();
        let known: String = ('a'..='z').map(|x| format!("{x}word {x}word ")).collect();
        let resources = resources(&pairs, &(known + "vaccinated unvaccinated"));
        let targets = ["vaccinated", "unvaccinated"];
        assert_eq!(objections(&resources, "rokottamaton", targets), [Some(Reason::DropsAffix), None]);
    }

    #[test]
    fn two_opposites_are_rejected_unless_the_words_prefix_chooses_one() {
        let targets = ["deforestation", "reforestation"];
        assert_eq!(
            objections(&resources("Haus=house", ""), "Entwaldung", targets),
            [Some(Reason::Opposite); 2]
        );

        let pairs = "Wertung=valuation Entwertung=devaluation Eisung=icing Enteisung=deicing";
        assert_eq!(objections(&resources(pairs, ""), "Entwaldung", targets), [None, Some(Reason::Opposite)]);
    }
}
