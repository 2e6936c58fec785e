//! The candidate source that proposes the translations of words that start like this one.
//!
//! Finnish "kirjastosta" gets "library" from "kirjasto". This reaches forms that no learned rule of
//! inflection does. The relatives are the table's words that are nearby in the alphabet and start enough like
//! it. For a word without a vector, the word that starts most like it among those with vectors is a relative
//! too, and is translated by its vector. Each is weighted by its [`prefix_overlap`], which measures from 0 to
//! 1 how alike two words start.

use super::evidence::EvidenceKind;
use super::raw_candidates::RawCandidates;
use super::source::Source;
use crate::learn::weighted_texts::WeightedTexts;
use crate::morphology::{nearby_rows, prefix_overlap};
use crate::propose::query::{VectorTranslations, WordQuery};
use crate::propose::resources::Resources;

/// The source proposes at most this many targets.
const MOST_PROPOSED: usize = 6;
/// A relative weighs its overlap to this power, so that the closest relatives decide.
const OVERLAP_POWER: i32 = 3;
/// The weight of a relative with this overlap is set aside for translations that no relative has. That lowers
/// all shares if the relatives are few or distant.
const UNSEEN_OVERLAP: f32 = 0.5;
/// A target's prior is this, times its share of the weight, times the closest relative's overlap.
const HIGHEST_PRIOR: f32 = 0.5;
/// A word of the table is a relative only if its overlap exceeds this. With less, the shared letters are more
/// often just the first part of a compound.
const LEAST_PREFIX_OVERLAP: f32 = 0.4;

pub static SOURCE: Source = Source {
    name: "relative",
    description: "The translations of words that start alike",
    evidence: EvidenceKind::RelatedWord,
    vector_lookups: Some(vector_lookups),
    propose,
};

/// Names the word that the vectors must translate before [`propose`] runs: the relative with a vector, if
/// there is one.
fn vector_lookups(query: &WordQuery<'_>, _: &Resources) -> Vec<String> {
    query.relative.iter().map(|relative| relative.word.clone()).collect()
}

fn propose(
    query: &WordQuery<'_>,
    resources: &Resources,
    vector_translations: &VectorTranslations,
    candidates: &mut RawCandidates,
) {
    // `is_word` is false for a token that has no letter or is too long to be taken apart.
    if !query.is_word {
        return;
    }
    let word_table = &resources.word_table;
    let mut translations = WeightedTexts::default();
    let mut best_overlap = 0.0_f32;
    for row in nearby_rows(word_table.insertion_row(&query.folded), word_table.len()) {
        let entry = word_table.entry(row);
        let overlap = prefix_overlap(&query.folded, entry.word);
        if overlap > LEAST_PREFIX_OVERLAP {
            // `mix` adds the translations, with their weights multiplied by the relative's.
            translations.mix(entry.translations.iter(), overlap.powi(OVERLAP_POWER));
            best_overlap = best_overlap.max(overlap);
        }
    }
    if let Some(relative) = &query.relative
        && let Some(by_vector) = vector_translations.of(&relative.word)
    {
        translations.mix(by_vector.iter(), relative.prefix_overlap.powi(OVERLAP_POWER));
        best_overlap = best_overlap.max(relative.prefix_overlap);
    }

    let best = translations.normalised(UNSEEN_OVERLAP.powi(OVERLAP_POWER)).best(MOST_PROPOSED);
    for (rank, (target, share)) in best.iter().enumerate() {
        // `add` gives no features if it drops the target, as it does one with other digits or mixed scripts,
        // or if this source has voted for it before.
        let Some(features) = candidates.add(target, HIGHEST_PRIOR * share * best_overlap) else { continue };
        features.set("relative.share", share.sqrt());
        features.set("relative.closest", best_overlap);
        features.set_rank("relative.rank", rank);
    }
}

#[cfg(test)]
mod tests {
    use super::SOURCE;
    use crate::propose::testing::proposed;

    #[test]
    fn the_word_that_shares_most_comes_first() {
        // The overlaps are 0.73 and 0.45, and 0 for "kissa", which shares too few letters.
        let pairs = "kirjasto=library kirja=book kissa=cat";
        assert_eq!(proposed(&SOURCE, pairs, "", "kirjastosta"), ["library", "book"]);
    }
}
