//! Every part of a word must show in its translation. Vectors put "ungiftig" beside "toxic",
//! "Apfelbaum" beside "tree" and "dreifach" beside "double".

use super::numerals::Numerals;
use crate::error::Result;
use crate::learn::spelling::{is_same_word, plain, similarity, stem};
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::{GapKind, Reason};
use crate::linalg::dot;
use crate::morphology::{AffixCut, SLOT};
use crate::propose::query::Query;
use crate::propose::resources::Resources;
use crate::propose::sources::RawCandidate;
use crate::text::{fold, tokens};

/// A shorter stretch is a word by accident too often.
pub const SHORTEST_PART: usize = 4;
/// A split whose weakest part scores less may be none.
const SURE_PART: f32 = 1.0;
/// A target is a part's, by its vector, from this cosine on, if it is closer than to the word by the second.
const CLOSE: (f32, f32) = (0.35, 0.05);
/// Another source backs a vector's guess from this share of the belief in it.
const BACKING: f32 = 0.15;
/// An affix that the table has seen so often as a word is a part of a compound.
const AS_A_WORD: f32 = 10.0;

/// A word that stands in the compound's phrases, with this much belief in them, is a part's.
const IN_PHRASES: f32 = 0.01;
/// A target that shares so much of a word's letters is related to it.
const ALIKE: f32 = 0.6;

/// A word's proper parts that mean something by themselves.
pub struct Parts<'a> {
    query: &'a Query<'a>,
    resources: &'a Resources,
    /// With the affix that the target would show, if that is all that the part lacks.
    parts: Vec<(Meaning, Option<AffixCut<'a>>)>,
    numerals: Numerals,
    /// The words of the phrases that translate it part by part, with the belief in those.
    in_phrases: WeightedTexts,
    /// Whether it ends in a word of the table, after enough letters for another.
    has_head: bool,
}

struct Meaning {
    translations: WeightedTexts,
    vector: Option<Vec<f32>>,
}

impl<'a> Parts<'a> {
    pub fn of(query: &'a Query<'a>, drafts: &[RawCandidate], resources: &'a Resources) -> Result<Self> {
        let mut parts = Vec::new();
        let cuts: Vec<AffixCut<'_>> =
            resources.affixes.cuts(&query.folded).filter(|_| query.is_word).collect();
        let is_word = |cut: &AffixCut<'_>| {
            cut.affix.chars().count() >= SHORTEST_PART
                && resources.word_table.get(cut.affix).is_some_and(|entry| entry.count >= AS_A_WORD)
        };
        // Alignments often lose a part, which makes it seem to mean nothing.
        let is_idle = |cut: &AffixCut<'_>| cut.is_neutral() && (cut.is_prefix || !is_word(cut));
        let has_meaning = |cut: &&AffixCut<'_>| match cut.is_prefix {
            _ if cut.is_carried() => true,
            true => cut.is_opaque() || (!is_idle(cut) && cut.affix.chars().count() >= SHORTEST_PART),
            false => is_word(cut),
        };
        for cut in cuts.iter().filter(has_meaning) {
            parts.push((
                Meaning::of(cut.base, cut.is_carried() || !cut.is_prefix, resources)?,
                cut.is_carried().then_some(*cut),
            ));
        }
        let is_sure = |part: &crate::morphology::CompoundPart| {
            part.score >= SURE_PART && part.text.chars().count() >= SHORTEST_PART
        };
        let is_empty = |text: &str| cuts.iter().any(|cut| cut.affix == fold(text) && is_idle(cut));
        let split =
            query.splits.iter().find(|split| query.word.contains('-') || split.parts.iter().all(is_sure));
        let split = split
            .filter(|split| split.parts.len() > 1 && !split.parts.iter().any(|part| is_empty(&part.text)));
        for part in split.iter().flat_map(|split| &split.parts) {
            let mut meaning = Meaning::of(&part.base, true, resources)?;
            meaning.translations.add(&fold(&part.text), 0.0);
            parts.push((meaning, None));
        }
        // An ending may be a word by itself, as Finnish "-ssa" is after a number.
        let last = query.splits.first().and_then(|split| split.parts.last()).map(|last| fold(&last.text));
        let has_ending =
            cuts.iter().any(|cut| !cut.is_prefix && Some(cut.affix) == last.as_deref() && is_idle(cut));
        let in_phrases = if has_ending { WeightedTexts::default() } else { in_phrases(drafts, resources) };
        let mut ends = query.folded.char_indices().skip(SHORTEST_PART).map(|(at, _)| &query.folded[at..]);
        let has_head =
            ends.any(|end| end.chars().count() > SHORTEST_PART && resources.word_table.get(end).is_some());
        Ok(Self { query, resources, parts, numerals: Numerals::of(query, resources), in_phrases, has_head })
    }

    pub fn fault(&self, draft: &RawCandidate) -> Result<Option<Reason>> {
        let target = fold(&draft.target);
        let is_own_entry = draft.features.get("variant").is_some();
        if !is_own_entry && !self.numerals.are_in(&target) {
            return Ok(Some(Reason::Uncounted));
        }
        let closeness_to = |vector: &Option<Vec<f32>>| {
            vector.as_ref().and_then(|vector| draft.closeness(vector)).unwrap_or(0.0)
        };
        let own = closeness_to(&self.query.vector);
        let content = self.resources.targets().core(&target);
        // For a rare word, the table's own entries are just what is in doubt.
        let is_tables =
            draft.features.get("variant.same_share").is_some() && self.query.kind != GapKind::Rare;
        let as_part = self.in_phrases.iter().filter(|(word, _)| is_close_form(word, content));
        if !is_tables && as_part.map(|(_, prior)| prior).sum::<f32>() >= IN_PHRASES {
            return Ok(Some(Reason::DropsPart));
        }
        for (part, affix) in &self.parts {
            let closeness = closeness_to(&part.vector);
            let is_listed = part.translations.iter().any(|(known, _)| {
                known == content || (is_same_word(known, content) && known.contains(char::is_alphabetic))
            });
            let Some(affix) = affix else {
                let is_closer = !content.contains([' ', '-'])
                    && closeness > CLOSE.0
                    && self.query.vector.is_some()
                    && closeness > own + CLOSE.1;
                if (is_listed || is_closer) && !is_tables {
                    return Ok(Some(Reason::DropsPart));
                }
                continue;
            };
            let is_akin = affix.is_prefix
                && part
                    .translations
                    .iter()
                    .any(|(known, _)| tokens(content).any(|word| stem(known) == stem(word)));
            if (is_listed || is_akin || closeness > own.max(CLOSE.0))
                && !self.shows(affix, part, &target, closeness)?
            {
                return Ok(Some(Reason::DropsAffix));
            }
        }
        Ok(None)
    }

    /// Whether the target is the affix's translation and the base's. "Installed" is not "in" and "stalled".
    fn shows(&self, affix: &AffixCut<'_>, base: &Meaning, target: &str, closeness: f32) -> Result<bool> {
        let mut as_word = self
            .resources
            .word_table
            .get(affix.affix)
            .into_iter()
            .flat_map(|entry| entry.translations.iter());
        if as_word
            .any(|(known, _)| known.len() >= SHORTEST_PART - 1 && known != target && target.contains(known))
            && affix.affix.chars().count() >= SHORTEST_PART
        {
            return Ok(true);
        }
        for (before, after) in affix.markers().filter_map(|(marker, _)| marker.split_once(SLOT)) {
            let Some(rest) = target.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)) else {
                continue;
            };
            let is_apart = before.ends_with([' ', '-']) || after.starts_with([' ', '-']);
            if is_apart
                || base.translations.iter().any(|(known, _)| stem(known) == stem(rest))
                || self.closeness(base.vector.as_deref(), rest)? > closeness
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A vector by itself offers what is merely related: for a compound, mostly something about one of
    /// its parts, and for a word that is far from every target, anything.
    pub fn is_shaky(&self, draft: &RawCandidate) -> bool {
        let is_far = self
            .query
            .vector
            .as_ref()
            .and_then(|vector| draft.closeness(vector))
            .is_some_and(|own| own < CLOSE.0);
        self.rests_on_vector(draft) && (is_far || (self.has_head && !draft.target.contains([' ', '-'])))
    }

    /// Whether neither another source nor its spelling speaks for a draft.
    pub fn rests_on_vector(&self, draft: &RawCandidate) -> bool {
        is_by_vector(draft) && similarity(&self.query.plain, &plain(&draft.target)) < ALIKE
    }

    /// Zero without both vectors.
    fn closeness(&self, vector: Option<&[f32]>, target: &str) -> Result<f32> {
        Ok(vector
            .zip(self.resources.target_direction(target)?)
            .map_or(0.0, |(vector, direction)| dot(vector, &direction)))
    }
}

impl Meaning {
    /// Only a part that is surely one gets a vector.
    fn of(word: &str, is_sure: bool, resources: &Resources) -> Result<Self> {
        let has_vector = is_sure && resources.vector_rank(word).is_some();
        let mut translations = resources.meanings(word);
        translations.0.iter_mut().for_each(|(phrase, _)| *phrase = fold(phrase).into());
        Ok(Self { translations, vector: if has_vector { resources.direction(word)? } else { None } })
    }
}

fn in_phrases(drafts: &[RawCandidate], resources: &Resources) -> WeightedTexts {
    let mut words = WeightedTexts::default();
    for draft in drafts {
        let Some(&(_, prior)) = draft.sources.iter().find(|(source, _)| *source == "compound") else {
            continue;
        };
        let target = fold(&draft.target);
        let content = target.split([' ', '-']).filter(|word| !resources.targets().is_function_word(word));
        if content.clone().count() > 1 {
            content.for_each(|word| words.add(word, prior));
        }
    }
    words
}

/// The same word, but for one last letter, which a number cannot have.
fn is_close_form(one: &str, other: &str) -> bool {
    let has_one_more = |long: &str, short: &str| {
        short.contains(char::is_alphabetic)
            && long.strip_prefix(short).is_some_and(|rest| rest.chars().count() == 1)
    };
    one == other || has_one_more(one, other) || has_one_more(other, one)
}

pub fn is_by_vector(draft: &RawCandidate) -> bool {
    draft.sources.iter().all(|&(source, prior)| source == "neighbour" || prior < BACKING * draft.prior)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::Gap;
    use crate::propose::testing::vocabulary;

    #[test]
    fn a_word_of_the_compounds_phrase_is_no_translation_of_it() {
        let resources = Resources::learn(vocabulary("Haus=house", ""), None).unwrap();
        let gap = Gap::listed("Fahrertür", GapKind::Unknown);
        let draft = |(target, source): (&str, &'static str)| RawCandidate {
            target: target.into(),
            origin: Some((source, 0.2)),
            prior: 0.2,
            sources: vec![(source, 0.2)],
            features: Default::default(),
            direction: None,
        };
        let drafts = [
            ("driver door", "compound"),
            ("driver", "neighbour"),
            ("doors", "neighbour"),
            ("hatch", "neighbour"),
        ]
        .map(draft);
        let query = Query::new(&gap, &resources).unwrap();
        let parts = Parts::of(&query, &drafts, &resources).unwrap();
        assert_eq!(
            drafts.each_ref().map(|draft| parts.fault(draft).unwrap() == Some(Reason::DropsPart)),
            [false, true, true, false]
        );
    }
}
