//! The candidate source that proposes the vector model's translations: the target words nearest to the
//! word's vector.
//!
//! A word without a vector borrows the translations of another of its forms that has one. Their endings are
//! then adapted, so that "Hütten" gets "huts" from the "hut" of "Hütte".

use super::evidence::EvidenceKind;
use super::raw_candidates::RawCandidates;
use super::source::Source;
use crate::learn::weighted_texts::WeightedTexts;
use crate::morphology::{Inflections, OtherForm};
use crate::ngrams::TargetWords;
use crate::propose::query::{VectorTranslations, WordQuery};
use crate::propose::resources::{Resources, Vectors};

/// A form needs more *trust* than this, or it is too often a different word. Trust is the rough chance that a
/// form which a learned rule gives really belongs to the word.
const LEAST_TRUST: f32 = 0.15;
/// The factor on the *share* (the vector model's probability) of a borrowed translation as it is. The shares
/// of its inflected versions count in full.
const UNINFLECTED_WEIGHT: f32 = 0.3;
/// This is added to the total that borrowed shares are divided by, for translations that the other form does
/// not suggest.
const UNSEEN_WEIGHT: f32 = 0.1;

pub static SOURCE: Source = Source {
    name: "neighbour",
    description: "The model's translations of the word's vector",
    evidence: EvidenceKind::Vector,
    vector_lookups: Some(vector_lookups),
    propose,
};

/// Lists the words whose translations `propose` needs from the vector model.
fn vector_lookups(query: &WordQuery<'_>, resources: &Resources) -> Vec<String> {
    let mut words = vec![query.word.to_string()];
    if let Some(form) = form_with_vector(&query.folded, &resources.inflections, &resources.vectors) {
        words.push(form.word.into());
    }
    words
}

fn propose(
    query: &WordQuery<'_>,
    resources: &Resources,
    vector_translations: &VectorTranslations,
    candidates: &mut RawCandidates,
) {
    // `is_word` means that the token has a letter, and is short enough to be taken apart.
    if !query.is_word {
        return;
    }
    let vectors = &resources.vectors;
    let is_in_dictionary = vectors.model().is_some_and(|model| model.is_in_dictionary(&query.word));
    if let Some(translations) = vector_translations.of(&query.word) {
        add_all(translations, None, is_in_dictionary, candidates);
    } else if let Some(form) = form_with_vector(&query.folded, &resources.inflections, vectors)
        && let Some(of_form) = vector_translations.of(&form.word)
    {
        let borrowed = adapt_endings(of_form, &form, resources.targets());
        add_all(&borrowed, Some(form.trust()), is_in_dictionary, candidates);
    }
}

/// Proposes the translations, which are sorted best first. `is_in_dictionary` says whether the user's
/// dictionaries have any translation of the gap's word. If the translations are borrowed, `form_trust` is the
/// trust in the form that they come from, and their priors are multiplied by it.
fn add_all(
    translations: &WeightedTexts,
    form_trust: Option<f32>,
    is_in_dictionary: bool,
    candidates: &mut RawCandidates,
) {
    for (rank, (target, share)) in translations.iter().enumerate() {
        let Some(features) = candidates.add(target, share * form_trust.unwrap_or(1.0)) else { continue };
        features.set_logarithm("neighbour.log_share", share);
        features.set("neighbour.share", share);
        features.set_rank("neighbour.rank", rank);
        features.flag("neighbour.dictionary", is_in_dictionary);
        if let Some(trust) = form_trust {
            features.flag("neighbour.borrowed", true);
            features.set("neighbour.trust", trust);
        }
    }
}

/// For a word without a vector, finds the most trusted of its other forms that has one, if that is trusted
/// enough. A word has a `source_rank` if the source vectors list it, in upper or lower case.
fn form_with_vector<'a>(
    folded: &'a str,
    inflections: &'a Inflections,
    vectors: &Vectors,
) -> Option<OtherForm<'a>> {
    if vectors.model().is_none() || vectors.source_rank(folded).is_some() {
        return None;
    }
    let is_usable =
        |form: &OtherForm<'_>| form.trust() > LEAST_TRUST && vectors.source_rank(&form.word).is_some();
    inflections.forms(folded).filter(is_usable).max_by(|one, other| one.trust().total_cmp(&other.trust()))
}

/// Mixes another form's translations with their inflected versions. Returns as many as there were, best
/// first, with shares that sum to less than 1.
fn adapt_endings(translations: &WeightedTexts, form: &OtherForm<'_>, targets: &TargetWords) -> WeightedTexts {
    // This changes the endings of the first few translations to suit the gap's word. Each may also stay
    // unchanged, with a part of its share.
    let inflected = form.inflect(translations.iter(), targets);
    let uninflected = translations.iter().map(|(target, share)| (target, UNINFLECTED_WEIGHT * share));
    let mixed: WeightedTexts = inflected.iter().chain(uninflected).collect();
    mixed.normalised(UNSEEN_WEIGHT).best(translations.0.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::{query, resources, unknown};

    #[test]
    fn shares_become_priors_and_impossible_targets_are_dropped() {
        let resources = resources("Haus=house", "");
        let shares = WeightedTexts(vec![("hut".into(), 0.5), ("4x4".into(), 0.3), ("<unk>".into(), 0.1)]);
        let vector_translations = VectorTranslations([("Hütte".into(), shares)].into_iter().collect());

        let mut candidates = RawCandidates::new("Hütte", 0.25);
        candidates.begin_source(SOURCE.name, SOURCE.evidence);
        propose(&query(&unknown("Hütte"), &resources), &resources, &vector_translations, &mut candidates);
        let candidates = candidates.into_vec();
        let priors: Vec<_> =
            candidates.iter().map(|candidate| (&*candidate.target, candidate.prior)).collect();
        // The copy comes first, with the prior that it was given above. `RawCandidates` drops "4x4", whose
        // digits the word lacks, and the reserved token "<unk>".
        assert_eq!(priors, [("Hütte", 0.25), ("hut", 0.5)]);
    }
}
