//! The candidate source that proposes the table's translations of the same word in another guise.
//!
//! The word may differ from one in the table by its case ("WOHNUNG" and "Wohnung"), by its accents or special
//! letters ("Strasse" and "Straße"), or by its inflection. The translation of another inflected form is
//! proposed as it is, and also with its ending adapted if the system can write that: "Wohnungen" gets "flats"
//! and "flat" from the "flat" of "Wohnung".

use super::evidence::EvidenceKind;
use super::raw_candidates::RawCandidates;
use super::source::Source;
use crate::morphology::WordEntry;
use crate::propose::query::{VectorTranslations, WordQuery};
use crate::propose::resources::Resources;

pub static SOURCE: Source = Source {
    name: "variant",
    description: "The table's translations of the word in another case, spelling or inflection",
    evidence: EvidenceKind::OtherForm,
    // This source needs no translations from the vector model, and so ignores its `VectorTranslations`.
    vector_lookups: None,
    propose,
};

fn propose(
    query: &WordQuery<'_>,
    resources: &Resources,
    _: &VectorTranslations,
    candidates: &mut RawCandidates,
) {
    // `is_word` is false for a token that has no letter, or is too long to be taken apart.
    if !query.is_word {
        return;
    }
    let word_table = &resources.word_table;
    if let Some(entry) = word_table.get(&query.folded) {
        add_same_word(entry, "variant.case", candidates);
    }
    if let Some(entry) = word_table.with_other_accents(&query.folded) {
        add_same_word(entry, "variant.accents", candidates);
    }

    // These are the translations of the word's other inflected forms, best first. Here and below, a `share`
    // is a translation's rough probability, and serves as the vote's prior.
    let by_forms = resources.translate_by_forms(&query.folded);
    for (rank, (target, share)) in by_forms.translations.iter().enumerate() {
        // `add` gives no features to set if this source has voted for the target before, or if the target's
        // spelling rules it out, as when its digits differ from the word's.
        let Some(features) = candidates.add(target, share) else { continue };
        features.set("variant.share", share.sqrt());
        // This is the highest trust among the other forms that were used. A form's trust is the rough chance
        // that it really belongs to the word, but can exceed 1 for a long stem.
        features.set("variant.trust", by_forms.trust);
        features.set_rank("variant.rank", rank);
    }
}

/// Proposes the translations of another spelling of the word. `difference` is the feature that says how
/// it differs. `entry.count` is how often the table has seen that spelling, in upper or lower case.
fn add_same_word(entry: WordEntry<'_>, difference: &'static str, candidates: &mut RawCandidates) {
    for (target, share) in entry.translations.iter() {
        let Some(features) = candidates.add_with_evidence(target, share, EvidenceKind::SameWord) else {
            continue;
        };
        features.flag(difference, true);
        features.set("variant.same_share", share.sqrt());
        features.set("variant.count", entry.count.ln());
    }
}

#[cfg(test)]
mod tests {
    use super::SOURCE;
    use crate::propose::testing::proposed;

    const PAIRS: &str =
        "Zeitung=paper Zeitungen=papers Lösung=solution Lösungen=solutions Wohnung=flat Straße=street";

    #[test]
    fn an_ending_carries_over_only_if_the_system_can_write_the_new_form() {
        // The table teaches that "-en" adds "-s". The third argument lists the target words that the system
        // can write besides those of the table.
        assert_eq!(proposed(&SOURCE, PAIRS, "flats", "Wohnungen"), ["flats", "flat"]);
        assert_eq!(proposed(&SOURCE, PAIRS, "", "Wohnungen"), ["flat"]);
    }

    #[test]
    fn a_word_is_found_in_another_case_or_with_other_accents() {
        assert_eq!(
            ["WOHNUNG", "Strasse"].map(|word| proposed(&SOURCE, PAIRS, "", word).concat()),
            ["flat", "street"]
        );
    }
}
