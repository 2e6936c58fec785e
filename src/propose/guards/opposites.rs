//! Rejects candidates that may reverse a word's meaning.
//!
//! Antonyms occur in the same contexts, so their vectors are close: the nearest neighbour of "ungiftig" is
//! "toxic". The phrase table gives the word's [`NegationRate`]: how often words with its affixes get a
//! *marked* translation, one with an affix such as "un-" or "-less". If that is often enough, this word's
//! candidates must be marked too.
//!
//! The candidates also warn of each other. If the vectors offer both "deforestation" and "reforestation",
//! they cannot tell which is meant. Each is then rejected, unless other evidence backs it. The exact rules
//! are at [`OppositeGuard::amend`].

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

/// A word counts as negated, and needs a marked translation, if the best estimate of its negation rate
/// (`likely`) reaches this.
const CERTAIN_NEGATION_RATE: f32 = 0.33;
/// A word may be negated if the upper estimate (`possible`) reaches this. An unmarked candidate is then
/// rejected if it is the base of a marked one, and otherwise doubted, which means that it needs a high
/// confidence.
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
    /// The candidates with the highest priors among those that have a vote from a vector, and that no other
    /// guard rejects. The copy is not among them.
    best_by_vector: Vec<&'a RawCandidate>,
    /// If the word may be negated, the bases of its marked candidates: "toxic" for "nontoxic". An unmarked
    /// candidate that is a form of one is rejected.
    rejected_bases: Vec<&'a str>,
    /// If the word has a prefix that changes its meaning, the bases of the marked candidates in
    /// `best_by_vector`. An unmarked candidate that is a form of one is doubted, if only vectors back it.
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
        // `is_word` says that the token has a letter and is short enough to be taken apart. Any other gets a
        // rate of zero.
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

        // A prefix changes the meaning if the table's words with it are translated unlike their bases, or
        // with something added. It must have several letters, and the base must be a word with a vector.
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
    /// The first of these rules that applies decides, where "unmarked" means [`Self::lacks_negation`]:
    ///
    /// 1. An unmarked candidate is rejected if the word is negated, or if it is among `rejected_bases`.
    /// 2. A candidate that only vectors back is rejected if they also offer its opposite, unless the word is
    ///    negated or the candidate renders the word's prefix.
    /// 3. An unmarked candidate is doubted if the word may be negated, or if only vectors back it and it is
    ///    among `doubted_bases`.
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

    /// Tells whether the target is a single unmarked word of small letters that has no excuse. Such a word
    /// can be right, as "wrong" is for "unrichtig". So it is excused if the table gives a word with its stem
    /// to another form of the source word that may be negated too.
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

    /// Tells whether `best_by_vector` has a possible opposite of the candidate, with enough prior to cast
    /// doubt. That is another word with the same long end, before which the candidate has one to
    /// [`LONGEST_PREFIX`] characters, and the other word up to [`LONGEST_PREFIX`] small letters or none. No
    /// list of prefixes is used.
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

    /// This guard's objections to two targets that only vectors propose for `word`, with equal priors.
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
        // In this table, every word that ends in "-maton" has a translation with "un-", and no other word
        // has. `known` lists words for the language model. It makes the bases commoner than those
        // translations, so that "un-" is learned as a prefix.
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

        // This table shows that "ent-" is rendered as "de".
        let pairs = "Wertung=valuation Entwertung=devaluation Eisung=icing Enteisung=deicing";
        assert_eq!(objections(&resources(pairs, ""), "Entwaldung", targets), [None, Some(Reason::Opposite)]);
    }
}
