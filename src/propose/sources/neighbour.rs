//! The candidate source that proposes the vector model's translations: the target words nearest to the
//! word's vector.
//!
//! A word without a vector borrows the translations of an inflected form that has one. Their endings
//! are then adapted, so that "Hütten" gets "huts" from the "hut" of "Hütte".

use super::evidence::EvidenceKind;
use super::raw_candidates::RawCandidates;
use super::source::Source;
use crate::learn::weighted_texts::WeightedTexts;
use crate::morphology::{Inflections, OtherForm};
use crate::ngrams::TargetWords;
use crate::propose::query::{VectorTranslations, WordQuery};
use crate::propose::resources::{Resources, Vectors};

/// A form with less *trust* is more often a different word. Trust is the rough chance that a form which a
/// learned rule gives really belongs to the word.
const LEAST_TRUST: f32 = 0.15;
/// The weight of a borrowed translation as it is, beside the weight 1 of its inflected forms.
const UNINFLECTED_WEIGHT: f32 = 0.3;
/// The weight that is set aside for translations that the other form does not suggest.
const UNSEEN_WEIGHT: f32 = 0.1;

pub static SOURCE: Source = Source {
    name: "neighbour",
    description: "The model's translations of the word's vector",
    evidence: EvidenceKind::Vector,
    vector_lookups: Some(vector_lookups),
    propose,
};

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

/// Proposes the translations. `is_in_dictionary` says whether the vector model's dictionaries have the source
/// word. If the translations are borrowed, `form_trust` is the trust in the form that they come from.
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

/// For a word without a vector, finds its most trusted inflected form that has one.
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

/// Mixes another form's translations with their inflected versions, and keeps as many as there were.
fn adapt_endings(translations: &WeightedTexts, form: &OtherForm<'_>, targets: &TargetWords) -> WeightedTexts {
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
    fn translations_keep_their_shares_but_never_change_digits() {
        let resources = resources("Haus=house", "");
        let shares = WeightedTexts(vec![("hut".into(), 0.5), ("4x4".into(), 0.3), ("<unk>".into(), 0.1)]);
        let vector_translations = VectorTranslations([("Hütte".into(), shares)].into_iter().collect());

        let mut candidates = RawCandidates::new("Hütte", 0.25);
        candidates.begin_source(SOURCE.name, SOURCE.evidence);
        propose(&query(&unknown("Hütte"), &resources), &resources, &vector_translations, &mut candidates);
        let candidates = candidates.into_vec();
        let priors: Vec<_> =
            candidates.iter().map(|candidate| (&*candidate.target, candidate.prior)).collect();
        assert_eq!(priors, [("Hütte", 0.25), ("hut", 0.5)]);
    }
}
