//! The candidate source that translates a compound or a hyphenated word part by part.
//!
//! For each good split of the word, every part is translated by all that is known of it. The parts'
//! translations are then joined as the table's own compounds are: "Zeitungsmarkt" gives "newspaper
//! market" in English, and "marché du journal" in French. Phrases that the language model has seen are
//! preferred.

use super::evidence::EvidenceKind;
use super::raw_candidates::RawCandidates;
use super::source::Source;
use crate::learn::spelling::Respeller;
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::GapKind;
use crate::linalg::sigmoid;
use crate::morphology::{CompoundPart, CompoundPatterns, Split, fill_arrangement};
use crate::ngrams::TargetWords;
use crate::propose::names::NameClassifier;
use crate::propose::query::{VectorTranslations, WordQuery};
use crate::propose::resources::Resources;
use crate::text::{capitalise, fold, joined, same_digits};

/// Each part keeps this many translations.
const TRANSLATIONS_PER_PART: usize = 5;
/// Each split keeps this many phrases.
const PHRASES_PER_SPLIT: usize = 14;
/// A part with at least this count in the table needs no help from its other forms or its vector.
const WELL_KNOWN_COUNT: f32 = 30.0;
/// A split that scores at least this much less than the best one is not tried. A part's score is roughly the
/// natural logarithm of its count, and a split's is the sum of its parts' scores, less a cost for each part.
const SPLIT_MARGIN: f32 = 3.0;
/// Scales the priors of a compound that is common enough to be among the vectors' words, and so often means
/// more than its parts.
const COMMON_COMPOUND_FACTOR: f32 = 0.3;
/// The target sometimes does without the first parts, so this many translations of the last part are
/// proposed alone.
const HEADS_PROPOSED: usize = 2;
/// Scales the share of a translation of the last part when it is proposed alone. In this file, a *share* is
/// the weight of a translation in its list, which is a rough probability.
const HEAD_ALONE_FACTOR: f32 = 0.05;

/// The weights of the evidence for a part's translation. The table's entry for the part has the weight 1.
mod weight {
    /// Weighs the part's translations inside the table's compounds.
    pub const INSIDE_COMPOUNDS: f32 = 2.0;
    /// Weighs the translations of the part's other inflected forms.
    pub const OTHER_FORMS: f32 = 0.6;
    /// Weighs the translations of the part's vector.
    pub const VECTOR: f32 = 1.5;
    /// Weighs a target word that is a respelling of a part that the table lacks.
    pub const COGNATE: f32 = 0.4;
    /// Weighs the copy of a part that the table lacks, if it has no small letters, such as "EU" or "3D".
    pub const COPIED_CODE: f32 = 2.0;
    /// Weighs the copy of any other part that the table lacks.
    pub const COPIED_WORD: f32 = 0.02;
    /// This, times the chance that the part is copied as a name, is added to [`COPIED_WORD`].
    pub const COPIED_NAME: f32 = 0.7;
    /// This weight is set aside for the translations that nothing suggests.
    pub const UNSEEN: f32 = 0.2;
}

/// Smoothing: a part is taken to have this many more uses in compounds, with unseen translations.
const UNSEEN_USES: f32 = 1.5;
/// Two translations are not joined in an arrangement if the phrase would have a smaller share than this.
const LEAST_PHRASE_SHARE: f32 = 0.0005;
/// Scales a pair of translations that the language model knows as one word, such as "doorbell".
const KNOWN_CLOSED_FACTOR: f32 = 2.0;
/// Scales a phrase all of whose bigrams the language model has.
const KNOWN_PHRASE_FACTOR: f32 = 4.0;
/// Scales a joined phrase without spaces, such as a hyphenated word, that the language model knows.
const KNOWN_HYPHENATED_FACTOR: f32 = 8.0;

pub static SOURCE: Source = Source {
    name: "compound",
    description: "The word's parts, translated one by one",
    evidence: EvidenceKind::CompoundParts,
    vector_lookups: Some(vector_lookups),
    propose,
};

/// Lists the words that the vector model must translate before [`propose`] runs: the parts' bases, unless the
/// table knows them well. Here a *base* is the folded word that a part is a form of, such as "zeitung" for
/// "Zeitungs".
fn vector_lookups(query: &WordQuery<'_>, resources: &Resources) -> Vec<String> {
    let bases = good_splits(query).flat_map(|split| &split.parts).map(|part| part.base.as_str());
    bases.filter(|base| needs_vector(base, query.kind, resources)).map(str::to_owned).collect()
}

fn good_splits<'a>(query: &'a WordQuery<'_>) -> impl Iterator<Item = &'a Split> {
    let splits = &query.analysis.splits;
    splits.iter().filter(|split| split.score > splits[0].score - SPLIT_MARGIN)
}

/// The parts of a rare word do without vectors, which gain nothing beside the word's own entries.
fn needs_vector(base: &str, kind: GapKind, resources: &Resources) -> bool {
    kind != GapKind::Rare && resources.word_table.get(base).is_none_or(|entry| entry.count < WELL_KNOWN_COUNT)
}

fn propose(
    query: &WordQuery<'_>,
    resources: &Resources,
    vector_translations: &VectorTranslations,
    candidates: &mut RawCandidates,
) {
    let Some(best) = query.analysis.splits.first() else { return };
    // `source_rank` is the word's row among the source vectors, if it has one.
    let is_common = resources.vectors.source_rank(&query.word).is_some();
    let word_factor = if is_common { COMMON_COMPOUND_FACTOR } else { 1.0 };

    for split in good_splits(query) {
        let last = split.parts.len() - 1;
        let mut translations = Vec::new();
        for (index, part) in split.parts.iter().enumerate() {
            translations.push(translate_part(
                part,
                index == last,
                query.kind,
                resources,
                vector_translations,
            ));
        }

        let mut phrases = join_parts(split, &translations, &resources.compound_patterns, resources.targets());
        let joined_count = phrases.0.len();
        // A word such as "Haus-" has only one part, whose translations are the phrases already.
        if last > 0 {
            for (head, share) in translations[last].iter().take(HEADS_PROPOSED) {
                phrases.0.push((head.into(), HEAD_ALONE_FACTOR * share));
            }
        }

        let weakest_score = split.parts.iter().map(|part| part.score).fold(f32::MAX, f32::min);
        let shortest_length = split.parts.iter().map(|part| part.text.chars().count()).min().unwrap_or(0);
        // The priors fall if any part is rare, and with the split's distance from the best one.
        let split_factor = word_factor * sigmoid(weakest_score) * (split.score - best.score).exp();
        for (rank, (phrase, share)) in phrases.iter().enumerate() {
            // There are no features to set if an earlier vote of this source has set them, or if the phrase's
            // spelling rules it out.
            let Some(features) = candidates.add(phrase, share * split_factor) else { continue };
            features.set_logarithm("compound.log_share", share);
            features.set("compound.share", share.sqrt());
            features.set_rank("compound.rank", rank);
            features.set("compound.score", split.score);
            features.set("compound.gap", best.score - split.score);
            features.set("compound.weakest", weakest_score);
            features.set("compound.parts", split.parts.len() as f32);
            features.set("compound.shortest", (shortest_length as f32).ln());
            features.flag("compound.head_alone", rank >= joined_count);
        }
    }
}

/// Returns a part's best translations, as a weighted mixture of all the evidence on it. Those whose digits
/// differ from the part's are left out.
fn translate_part(
    part: &CompoundPart,
    is_last: bool,
    kind: GapKind,
    resources: &Resources,
    vector_translations: &VectorTranslations,
) -> WeightedTexts {
    let folded = fold(&part.text);
    let mut translations = WeightedTexts::default();
    if let Some(counts) = resources.compound_patterns.translations_of_part(&folded, is_last) {
        let total = counts.total() + UNSEEN_USES;
        translations
            .mix(counts.iter().map(|(phrase, count)| (phrase, count / total)), weight::INSIDE_COMPOUNDS);
    }

    // The last part is looked up with its ending, which inflects the whole compound. Any other part is looked
    // up by its base, without its link.
    let word = if is_last { &*folded } else { &part.base };
    let entry = resources.word_table.get(word);
    if let Some(entry) = entry {
        translations.mix(entry.translations.iter(), 1.0);
    }
    if entry.is_none_or(|entry| entry.count < WELL_KNOWN_COUNT) {
        let by_forms = resources.translate_by_forms(word);
        translations.mix(by_forms.translations.iter(), weight::OTHER_FORMS);
        // All gaps share `vector_translations`, so it may have a base that only another gap asked for. Using
        // that would make this gap's candidates depend on the others.
        if needs_vector(&part.base, kind, resources)
            && let Some(by_vector) = vector_translations.of(&part.base)
        {
            translations.mix(by_vector.iter(), weight::VECTOR);
        }
    }
    if entry.is_none() {
        add_cognates(part, &resources.respeller, resources.targets(), &mut translations);
        add_copy(part, &resources.names, resources.targets(), &mut translations);
    }

    translations.0.retain(|(phrase, _)| same_digits(phrase, &part.text));
    translations.normalised(weight::UNSEEN).best(TRANSLATIONS_PER_PART)
}

/// Adds the part's respellings that are target words.
fn add_cognates(
    part: &CompoundPart,
    respeller: &Respeller,
    targets: &TargetWords,
    translations: &mut WeightedTexts,
) {
    for (spelling, probability) in respeller.respell(&part.base).iter() {
        // `commonest` looks a word up regardless of case, and gives the row of its commonest spelling.
        if let Some(row) = targets.words().commonest(spelling) {
            translations.add(targets.words().get(row), weight::COGNATE * probability.sqrt());
        }
    }
}

/// Adds the part itself, which may be a name or a code.
fn add_copy(
    part: &CompoundPart,
    names: &NameClassifier,
    targets: &TargetWords,
    translations: &mut WeightedTexts,
) {
    // Inside a compound without hyphens, a name has lost its capital. So a part in small letters that follows
    // no hyphen is capitalised, and then cased as the system knows it, if it does.
    let has_own_case = part.follows_hyphen || fold(&part.text) != part.text;
    let copy =
        if has_own_case { part.text.to_string() } else { targets.known_spelling(&capitalise(&part.text)) };
    let copy_weight = if part.text.contains(char::is_lowercase) {
        weight::COPIED_WORD + weight::COPIED_NAME * names.copy_probability(&copy, targets)
    } else {
        weight::COPIED_CODE
    };
    translations.add(&copy, copy_weight);
}

/// Joins the parts' translations from left to right, and keeps the best phrases at each step. Two
/// translations are joined in each usual arrangement, and also as one word if the system can write that.
fn join_parts(
    split: &Split,
    translations: &[WeightedTexts],
    patterns: &CompoundPatterns,
    targets: &TargetWords,
) -> WeightedTexts {
    let mut phrases = translations[0].clone();
    for (part, of_part) in split.parts.iter().zip(translations).skip(1) {
        let mut longer = WeightedTexts::default();
        for (first, first_share) in phrases.iter() {
            for (last, last_share) in of_part.iter() {
                let share = first_share * last_share;
                for (arrangement, arrangement_share) in patterns.arrangements(part.follows_hyphen).iter() {
                    if share * arrangement_share < LEAST_PHRASE_SHARE {
                        continue;
                    }
                    let phrase = fill_arrangement(arrangement, first, last);
                    longer.add(&phrase, share * arrangement_share * fluency_factor(&phrase, targets));
                }
                if let Some(row) = targets.words().commonest(&joined(first, last)) {
                    longer.add(targets.words().get(row), share * KNOWN_CLOSED_FACTOR);
                }
            }
        }
        phrases = longer.best(PHRASES_PER_SPLIT);
    }
    phrases
}

/// Returns a factor above 1 if the language model has all bigrams of a phrase, or has a phrase without spaces
/// as a word. Otherwise it returns 1.
fn fluency_factor(phrase: &str, targets: &TargetWords) -> f32 {
    match phrase.contains(' ') {
        // `seen_pairs` is the share of the phrase's bigrams that the language model has.
        true if targets.seen_pairs(phrase) == Some(1.0) => KNOWN_PHRASE_FACTOR,
        false if targets.score(phrase).is_some() => KNOWN_HYPHENATED_FACTOR,
        _ => 1.0,
    }
}

#[cfg(test)]
mod tests {
    use super::SOURCE;
    use crate::propose::testing::proposed;

    #[test]
    fn parts_are_linked_and_ordered_as_the_tables_compounds_are() {
        // These are the table's entries, and `_` stands for a space. Its two compounds have the link "s", and
        // the translation of their last part comes first, with no word between the two.
        let pairs = "Arbeit=travail Zeit=temps Markt=marché Zeitung=journal Papier=papier \
            Arbeitszeit=temps_travail Arbeitsmarkt=marché_travail";
        assert_eq!(proposed(&SOURCE, pairs, "", "Zeitungsmarkt")[0], "marché journal");
    }
}
