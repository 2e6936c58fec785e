//! Every part of a word must show in its translation. Vectors put "ungiftig" beside "toxic",
//! "Apfelbaum" beside "tree" and "dreifach" beside "double".

use super::numerals::Numerals;
use crate::learn::shares::Shares;
use crate::learn::spelling::{is_same_word, plain, similarity, stem};
use crate::lexicon::{Reason, Status};
use crate::propose::shared::{Cut, Query, SLOT, Shared};
use crate::propose::sources::Draft;
use crate::support::error::Result;
use crate::support::linalg::dot;
use crate::support::text::{fold, tokens};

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
    shared: &'a Shared,
    /// With the affix that the target would show, if that is all that the part lacks.
    parts: Vec<(Meaning, Option<Cut<'a>>)>,
    numerals: Numerals,
    /// The words of the phrases that translate it part by part, with the belief in those.
    in_phrases: Shares,
    /// Whether it ends in a word of the table, after enough letters for another.
    has_head: bool,
}

struct Meaning {
    translations: Shares,
    vector: Option<Vec<f32>>,
}

impl<'a> Parts<'a> {
    pub fn of(query: &'a Query<'a>, drafts: &[Draft], shared: &'a Shared) -> Result<Self> {
        let mut parts = Vec::new();
        let cuts: Vec<Cut<'_>> = shared.affixes.cuts(&query.folded).filter(|_| query.is_word).collect();
        let is_word = |cut: &Cut<'_>| {
            cut.affix.chars().count() >= SHORTEST_PART
                && shared.glossary.get(cut.affix).is_some_and(|gloss| gloss.count >= AS_A_WORD)
        };
        // Alignments often lose a part, which makes it seem to mean nothing.
        let is_idle = |cut: &Cut<'_>| cut.is_neutral() && (cut.is_prefix || !is_word(cut));
        let has_meaning = |cut: &&Cut<'_>| match cut.is_prefix {
            _ if cut.is_carried() => true,
            true => cut.is_opaque() || (!is_idle(cut) && cut.affix.chars().count() >= SHORTEST_PART),
            false => is_word(cut),
        };
        for cut in cuts.iter().filter(has_meaning) {
            parts.push((
                Meaning::of(cut.base, cut.is_carried() || !cut.is_prefix, shared)?,
                cut.is_carried().then_some(*cut),
            ));
        }
        let is_sure = |part: &crate::propose::shared::Part| {
            part.score >= SURE_PART && part.text.chars().count() >= SHORTEST_PART
        };
        let is_empty = |text: &str| cuts.iter().any(|cut| cut.affix == fold(text) && is_idle(cut));
        let split =
            query.splits.iter().find(|split| query.word.contains('-') || split.parts.iter().all(is_sure));
        let split = split
            .filter(|split| split.parts.len() > 1 && !split.parts.iter().any(|part| is_empty(&part.text)));
        for part in split.iter().flat_map(|split| &split.parts) {
            let mut meaning = Meaning::of(&part.base, true, shared)?;
            meaning.translations.add(&fold(&part.text), 0.0);
            parts.push((meaning, None));
        }
        // An ending may be a word by itself, as Finnish "-ssa" is after a number.
        let last = query.splits.first().and_then(|split| split.parts.last()).map(|last| fold(&last.text));
        let has_ending =
            cuts.iter().any(|cut| !cut.is_prefix && Some(cut.affix) == last.as_deref() && is_idle(cut));
        let in_phrases = if has_ending { Shares::default() } else { in_phrases(drafts, shared) };
        let mut ends = query.folded.char_indices().skip(SHORTEST_PART).map(|(at, _)| &query.folded[at..]);
        let has_head =
            ends.any(|end| end.chars().count() > SHORTEST_PART && shared.glossary.get(end).is_some());
        Ok(Self { query, shared, parts, numerals: Numerals::of(query, shared), in_phrases, has_head })
    }

    pub fn fault(&self, draft: &Draft) -> Result<Option<Reason>> {
        let target = fold(&draft.target);
        let is_own_entry = draft.features.get("variant").is_some();
        if !is_own_entry && !self.numerals.are_in(&target) {
            return Ok(Some(Reason::Uncounted));
        }
        let closeness_to = |vector: &Option<Vec<f32>>| {
            vector.as_ref().and_then(|vector| draft.closeness(vector)).unwrap_or(0.0)
        };
        let own = closeness_to(&self.query.vector);
        let content = self.shared.targets().core(&target);
        // For a rare word, the table's own entries are just what is in doubt.
        let is_tables =
            draft.features.get("variant.same_share").is_some() && self.query.status != Status::Rare;
        let as_part = self.in_phrases.iter().filter(|(word, _)| is_close_form(word, content));
        if !is_tables && as_part.map(|(_, belief)| belief).sum::<f32>() >= IN_PHRASES {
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
    fn shows(&self, affix: &Cut<'_>, base: &Meaning, target: &str, closeness: f32) -> Result<bool> {
        let mut as_word =
            self.shared.glossary.get(affix.affix).into_iter().flat_map(|gloss| gloss.translations.iter());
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
    pub fn is_shaky(&self, draft: &Draft) -> bool {
        let is_far = self
            .query
            .vector
            .as_ref()
            .and_then(|vector| draft.closeness(vector))
            .is_some_and(|own| own < CLOSE.0);
        self.rests_on_vector(draft) && (is_far || (self.has_head && !draft.target.contains([' ', '-'])))
    }

    /// Whether neither another source nor its spelling speaks for a draft.
    pub fn rests_on_vector(&self, draft: &Draft) -> bool {
        is_by_vector(draft) && similarity(&self.query.plain, &plain(&draft.target)) < ALIKE
    }

    /// Zero without both vectors.
    fn closeness(&self, vector: Option<&[f32]>, target: &str) -> Result<f32> {
        Ok(vector
            .zip(self.shared.target_direction(target)?)
            .map_or(0.0, |(vector, direction)| dot(vector, &direction)))
    }
}

impl Meaning {
    /// Only a part that is surely one gets a vector.
    fn of(word: &str, is_sure: bool, shared: &Shared) -> Result<Self> {
        let has_vector = is_sure && shared.vector_rank(word).is_some();
        let mut translations = shared.meanings(word);
        translations.0.iter_mut().for_each(|(phrase, _)| *phrase = fold(phrase).into());
        Ok(Self { translations, vector: if has_vector { shared.direction(word)? } else { None } })
    }
}

fn in_phrases(drafts: &[Draft], shared: &Shared) -> Shares {
    let mut words = Shares::default();
    for draft in drafts {
        let Some(&(_, belief)) = draft.sources.iter().find(|(source, _)| *source == "compound") else {
            continue;
        };
        let target = fold(&draft.target);
        let content = target.split([' ', '-']).filter(|word| !shared.targets().is_function_word(word));
        if content.clone().count() > 1 {
            content.for_each(|word| words.add(word, belief));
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

pub fn is_by_vector(draft: &Draft) -> bool {
    draft.sources.iter().all(|&(source, belief)| source == "neighbour" || belief < BACKING * draft.belief)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::Gap;
    use crate::propose::testing::vocabulary;

    #[test]
    fn a_word_of_the_compounds_phrase_is_no_translation_of_it() {
        let shared = Shared::learn(vocabulary("Haus=house", ""), None).unwrap();
        let gap = Gap::listed("Fahrertür", Status::Unknown);
        let draft = |(target, source): (&str, &'static str)| Draft {
            target: target.into(),
            origin: Some((source, 0.2)),
            belief: 0.2,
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
        let query = Query::new(&gap, &shared).unwrap();
        let parts = Parts::of(&query, &drafts, &shared).unwrap();
        assert_eq!(
            drafts.each_ref().map(|draft| parts.fault(draft).unwrap() == Some(Reason::DropsPart)),
            [false, true, true, false]
        );
    }
}
