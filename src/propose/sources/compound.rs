//! Compounds and hyphenated words, translated part by part into phrases.

use compact_str::CompactString;

use super::{RawCandidates, Source};
use crate::learn::weighted_texts::WeightedTexts;
use crate::linalg::sigmoid;
use crate::morphology::{CompoundPart, FIRST, LAST, Split};
use crate::ngrams::TargetWords;
use crate::propose::query::{Neighbours, Query};
use crate::propose::resources::Resources;
use crate::store::stored;
use crate::text::{capitalise, fold, same_digits};

const TRANSLATIONS_PER_PART: usize = 5;
const PHRASES_PER_SPLIT: usize = 14;
/// A part seen this often in the table needs no help from its vector.
const WELL_KNOWN: f32 = 30.0;
/// A split that scores this much less than the best is not tried.
const SPLIT_MARGIN: f32 = 4.0;
/// A compound common enough to have a vector often means more than its parts.
const TRUST_IF_COMMON: f32 = 0.3;
/// The target sometimes does without the first part.
const HEAD_ALONE: f32 = 0.05;

/// How far each kind of evidence on a part's meaning is trusted, beside the table's own entry.
mod trust {
    pub const INSIDE_COMPOUNDS: f32 = 2.0;
    /// So many sightings inside compounds are taken to be unseen.
    pub const INSIDE_DOUBT: f32 = 1.5;
    pub const OTHER_FORMS: f32 = 0.6;
    pub const NEIGHBOURS: f32 = 1.5;
    pub const COGNATE: f32 = 0.4;
    pub const CODE: f32 = 2.0;
    /// For the part as it is: at least, and if it is surely a name.
    pub const COPY: (f32, f32) = (0.02, 0.7);
    pub const DOUBT: f32 = 0.2;
}

/// Factors for what the language model has seen.
mod fluency {
    pub const CLOSED_COMPOUND: f32 = 2.0;
    pub const PHRASE: f32 = 4.0;
    pub const HYPHENATED: f32 = 8.0;
}

pub struct Compound;

stored!(Compound {});

impl Source for Compound {
    fn about() -> (&'static str, &'static str) {
        ("compound", "The word's parts, translated one by one")
    }

    fn learn(_: &Resources) -> Self {
        Self
    }

    fn lookups(&self, query: &Query<'_>, resources: &Resources) -> Vec<String> {
        let bases = query.splits.iter().flat_map(|split| &split.parts).map(|part| &part.base);
        bases
            .filter(|base| resources.word_table.get(base).is_none_or(|entry| entry.count < WELL_KNOWN))
            .map(ToString::to_string)
            .collect()
    }

    fn propose(
        &self,
        query: &Query<'_>,
        resources: &Resources,
        found: &Neighbours,
        drafts: &mut RawCandidates,
    ) {
        let Some(best) = query.splits.first() else { return };
        let novelty = if resources.vector_rank(&query.word).is_some() { TRUST_IF_COMMON } else { 1.0 };
        for split in query.splits.iter().filter(|split| split.score > best.score - SPLIT_MARGIN) {
            let last = split.parts.len() - 1;
            let meanings: Vec<WeightedTexts> = split
                .parts
                .iter()
                .enumerate()
                .map(|(at, part)| meanings(part, at == last, resources, found))
                .collect();
            let phrases = arrange(split, &meanings, resources);
            let weakest = split.parts.iter().map(|part| part.score).fold(f32::MAX, f32::min);
            let shortest = split.parts.iter().map(|part| part.text.chars().count()).min().unwrap_or(0);
            let trust = novelty * sigmoid(weakest) * (split.score - best.score).exp();
            let heads = meanings[last]
                .iter()
                .take(2)
                .filter(|_| last > 0)
                .map(|(phrase, share)| (phrase, HEAD_ALONE * share, true));
            for (rank, (phrase, share, is_head)) in
                phrases.iter().map(|(phrase, share)| (phrase, share, false)).chain(heads).enumerate()
            {
                let Some(features) = drafts.add(phrase, share * trust) else { continue };
                features
                    .set_logarithm("compound.log_share", share)
                    .set("compound.share", share.sqrt())
                    .set_rank("compound.rank", rank);
                features
                    .set("compound.score", split.score)
                    .set("compound.gap", best.score - split.score)
                    .set("compound.weakest", weakest);
                features
                    .set("compound.parts", split.parts.len() as f32)
                    .set("compound.shortest", (shortest as f32).ln());
                features.flag("compound.head_alone", is_head);
            }
        }
    }
}

/// All that is known of a part, mixed by how far each kind of evidence is trusted.
fn meanings(part: &CompoundPart, is_last: bool, resources: &Resources, found: &Neighbours) -> WeightedTexts {
    let (folded, mut meanings) = (fold(&part.text), WeightedTexts::default());
    if let Some(inside) = resources.compound_patterns.inside(&folded, is_last) {
        let total = inside.total() + trust::INSIDE_DOUBT;
        meanings.mix(inside.iter().map(|(phrase, count)| (phrase, count / total)), trust::INSIDE_COMPOUNDS);
    }
    let word = if is_last { &*folded } else { &part.base };
    let entry = resources.word_table.get(word);
    entry.inspect(|entry| meanings.mix(entry.translations.iter(), 1.0));
    if entry.is_none_or(|entry| entry.count < WELL_KNOWN) {
        meanings.mix(
            resources.inflections.translate(word, &resources.word_table, resources.targets()).0.iter(),
            trust::OTHER_FORMS,
        );
        found.of(&part.base).inspect(|found| meanings.mix(found.iter(), trust::NEIGHBOURS));
    }
    if entry.is_none() {
        add_by_letters(part, resources, &mut meanings);
    }
    meanings.0.retain(|(phrase, _)| same_digits(phrase, &part.text));
    meanings.normalised(trust::DOUBT).best(TRANSLATIONS_PER_PART)
}

/// A part that the table lacks may be a cognate, a name or a code.
fn add_by_letters(part: &CompoundPart, resources: &Resources, meanings: &mut WeightedTexts) {
    let words = resources.targets().words();
    for (spelling, share) in resources.respeller.respell(&part.base).iter() {
        words.commonest(spelling).inspect(|&row| meanings.add(words.get(row), trust::COGNATE * share.sqrt()));
    }
    let is_cased = part.follows_hyphen || fold(&part.text) != part.text;
    let itself = if is_cased {
        part.text.to_string()
    } else {
        resources.targets().known_spelling(&capitalise(&part.text))
    };
    let as_name =
        trust::COPY.0 + trust::COPY.1 * resources.names.copy_probability(&itself, resources.targets());
    meanings.add(&itself, if part.text.contains(char::is_lowercase) { as_name } else { trust::CODE });
}

/// Joins the parts' translations from the left, preferring word pairs that the target has.
fn arrange(split: &Split, meanings: &[WeightedTexts], resources: &Resources) -> WeightedTexts {
    let (mut phrases, targets) = (meanings[0].clone(), resources.targets());
    for (part, meanings) in split.parts.iter().zip(meanings).skip(1) {
        let mut longer = WeightedTexts::default();
        for ((first, so_far), (last, share)) in
            phrases.iter().flat_map(|first| meanings.iter().map(move |last| (first, last)))
        {
            for (arrangement, usual) in
                resources.compound_patterns.arrangements[usize::from(part.follows_hyphen)].iter()
            {
                let phrase = filled(arrangement, first, last);
                longer.add(&phrase, so_far * share * usual * fluency(&phrase, targets));
            }
            let closed = targets.words().commonest(&CompactString::from_iter([first, last]));
            closed.inspect(|&row| {
                longer.add(targets.words().get(row), so_far * share * fluency::CLOSED_COMPOUND)
            });
        }
        phrases = longer.best(PHRASES_PER_SPLIT);
    }
    phrases
}

fn filled(arrangement: &str, first: &str, last: &str) -> CompactString {
    let mut phrase = CompactString::default();
    for letter in arrangement.chars() {
        match letter {
            FIRST => phrase.push_str(first),
            LAST => phrase.push_str(last),
            _ => phrase.push(letter),
        }
    }
    phrase
}

fn fluency(phrase: &str, targets: &TargetWords) -> f32 {
    match phrase.contains(' ') {
        true if targets.seen_pairs(phrase) == Some(1.0) => fluency::PHRASE,
        false if targets.score(phrase).is_some() => fluency::HYPHENATED,
        _ => 1.0,
    }
}

#[cfg(test)]
mod tests {
    use crate::propose::testing::proposed;

    #[test]
    fn parts_are_linked_and_ordered_as_the_tables_compounds_are() {
        let pairs = "Arbeit=travail Zeit=temps Markt=marché Zeitung=journal Papier=papier \
            Arbeitszeit=temps_travail Arbeitsmarkt=marché_travail";
        assert_eq!(proposed("compound", pairs, "", "Zeitungsmarkt")[0], "marché journal");
    }
}
