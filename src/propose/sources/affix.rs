//! The candidate source that translates a word's base, and adds what its prefix or suffix usually becomes.
//!
//! The table has "geimpft" as "vaccinated", and shows that "un-" is rendered as "un…". So "ungeimpft"
//! gets "unvaccinated". A rendering that makes one new word is used only if the language model knows
//! that word.

use super::evidence::EvidenceKind;
use super::raw_candidates::RawCandidates;
use super::source::Source;
use crate::learn::weighted_texts::WeightedTexts;
use crate::morphology::{AffixCut, BASE_SLOT, WordTable};
use crate::ngrams::TargetWords;
use crate::propose::query::{VectorTranslations, WordQuery};
use crate::propose::resources::Resources;
use crate::sort;

/// This many of a base's best translations are used.
const TRANSLATIONS_PER_BASE: usize = 3;
/// The source proposes at most this many targets.
const MOST_PROPOSED: usize = 9;
/// The prior is multiplied by this if the rendering adds something, and the language model knows the result.
const ATTESTED_FACTOR: f32 = 4.0;
/// A rendering that a smaller share of the affix's words show is an accident.
const LEAST_RENDERING_SHARE: f32 = 0.01;

pub static SOURCE: Source = Source {
    name: "affix",
    description: "The translation of the word without its prefix or suffix, with what that adds",
    evidence: EvidenceKind::RelatedWord,
    vector_lookups: Some(vector_lookups),
    propose,
};

/// A translation of a base, with one rendering of its affix applied.
struct AffixedTarget<'a> {
    target: String,
    /// The translation's weight times `rendering_share`, times [`ATTESTED_FACTOR`] if it is attested, but at
    /// most 1.
    prior: f32,
    /// The share of the table's words with this affix that show this rendering.
    rendering_share: f32,
    /// Whether the rendering adds something, and the language model knows the result.
    is_attested: bool,
    /// The word's division into the affix and the base.
    cut: &'a AffixCut<'a>,
}

/// Lists the bases that the vectors should translate: those that are worth a search and have a vector.
fn vector_lookups(query: &WordQuery<'_>, resources: &Resources) -> Vec<String> {
    let cuts = query.analysis.affix_cuts.iter().filter(|cut| needs_vectors(cut, &resources.word_table));
    let bases = cuts.map(|cut| cut.base.as_str());
    bases.filter(|base| resources.vectors.source_rank(base).is_some()).map(str::to_owned).collect()
}

/// Tells whether the base is worth a vector search: the table lacks it, and the target adds something for its
/// affix more often than nothing.
fn needs_vectors(cut: &AffixCut<'_>, word_table: &WordTable) -> bool {
    cut.shows_in_translations() && word_table.get(&cut.base).is_none()
}

fn propose(
    query: &WordQuery<'_>,
    resources: &Resources,
    vector_translations: &VectorTranslations,
    candidates: &mut RawCandidates,
) {
    let mut affixed_targets = Vec::new();
    for cut in &query.analysis.affix_cuts {
        if cut.renderings().next().is_some() {
            let translations = translations_of_base(cut, resources, vector_translations);
            apply_renderings(cut, &translations, resources.targets(), &mut affixed_targets);
        }
    }
    sort::best_first(&mut affixed_targets, |affixed| affixed.prior);

    for affixed in affixed_targets.iter().take(MOST_PROPOSED) {
        // There are no features to set if the vote is dropped for the target's spelling, or if this source
        // has voted for the target before.
        let Some(features) = candidates.add(&affixed.target, affixed.prior) else { continue };
        // Models store these names, so they stay although "share" is the prior's square root and "usual" the
        // rendering's share.
        features.set("affix.share", affixed.prior.sqrt());
        features.set("affix.usual", affixed.rendering_share);
        features.flag("affix.attested", affixed.is_attested);
        features.flag("affix.prefix", affixed.cut.is_prefix);
        features.set("affix.base", affixed.cut.base.len() as f32 / query.folded.len() as f32);
    }
}

/// Returns the base's best translations with their weights: those from the table and, if the base
/// [`needs_vectors`], those from the vectors.
fn translations_of_base(
    cut: &AffixCut<'_>,
    resources: &Resources,
    vector_translations: &VectorTranslations,
) -> WeightedTexts {
    // After a prefix, the base may be an inflected form of a word in the table. Before a suffix, it must be
    // in the table as it is, since guessing its ending too would pile one guess on another.
    let mut translations = if cut.is_prefix || resources.word_table.get(&cut.base).is_some() {
        resources.translations_of_any_form(&cut.base)
    } else {
        WeightedTexts::default()
    };
    if let Some(by_vector) = vector_translations.of(&cut.base)
        && needs_vectors(cut, &resources.word_table)
    {
        translations.mix(by_vector.iter(), 1.0);
    }
    translations.best(TRANSLATIONS_PER_BASE)
}

/// Applies each usual rendering of the affix to each translation of the base. A result is kept if the
/// language model knows it, or if the addition is set off by a space or a hyphen. The unchanged translation
/// is kept only if the affix often leaves translations unchanged, and no less often than it adds something.
fn apply_renderings<'a>(
    cut: &'a AffixCut<'a>,
    translations: &WeightedTexts,
    targets: &TargetWords,
    results: &mut Vec<AffixedTarget<'a>>,
) {
    for (translation, share) in translations.iter() {
        for (rendering, rendering_share) in cut.renderings() {
            // `BASE_SLOT` stands for the base's translation in a rendering.
            let is_unchanged = rendering == BASE_SLOT;
            if rendering_share < LEAST_RENDERING_SHARE
                || (is_unchanged && !cut.leaves_translations_unchanged())
            {
                continue;
            }
            let target = rendering.replace(BASE_SLOT, translation);
            let is_attested = !is_unchanged && targets.score(&target).is_some();
            let adds_separate_word = rendering.contains([' ', '-']);
            if is_attested || is_unchanged || adds_separate_word {
                let factor = if is_attested { ATTESTED_FACTOR } else { 1.0 };
                let prior = (share * rendering_share * factor).min(1.0);
                results.push(AffixedTarget { target, prior, rendering_share, is_attested, cut });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SOURCE;
    use crate::propose::testing::proposed;

    #[test]
    fn a_prefix_is_carried_over_where_the_target_has_the_result() {
        let pairs = "klar=clear unklar=unclear sicher=safe unsicher=unsafe geimpft=vaccinated giftig=toxic";
        // `proposed` takes the table's pairs, further words of the language model, and the unknown word. The
        // language model lacks "untoxic", so "ungiftig" gets nothing.
        assert_eq!(proposed(&SOURCE, pairs, "unvaccinated", "ungeimpft"), ["unvaccinated"]);
        assert!(proposed(&SOURCE, pairs, "", "ungiftig").is_empty());
    }
}
