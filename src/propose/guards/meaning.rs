//! Rejects candidates that translate only a part of the word.
//!
//! Vectors put "Apfelbaum" beside "tree", and "ungiftig" beside "toxic". So the word is taken apart,
//! and each part that means something by itself is translated. A candidate that translates such a
//! part has dropped the rest: another part of a compound, or an affix that the target should show.
//!
//! Two more rules catch targets that are not among a part's known translations. One compares vectors. The
//! other looks at the *joined candidates*, which a source has put together part by part, as "driver door" is
//! for "Fahrertür": just one word of those is no translation either.

use super::thresholds::TRANSLATION_COSINE;
use crate::error::Result;
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::{GapKind, Reason};
use crate::linalg::dot;
use crate::morphology::{
    AffixCut, BASE_SLOT, CompoundPart, Split, WordTable, are_forms_of_one_word,
    differ_by_a_last_letter_at_most, truncated_stem,
};
use crate::ngrams::TargetWords;
use crate::propose::query::WordQuery;
use crate::propose::resources::Resources;
use crate::propose::sources::{EvidenceKind, RawCandidate};
use crate::text::{fold, tokens};

/// An affix or a compound's part is *long* if it has at least this many letters. A shorter one is a word by
/// accident too often.
const SHORTEST_PART: usize = 4;
/// A split without hyphens is trusted only if each part is long and has at least this score. A part's score
/// is about the natural logarithm of its count, so this asks for some three occurrences.
const SURE_PART_SCORE: f32 = 1.0;
/// A suffix is taken to be a word itself, like a compound's last part, if it is long and the table has seen
/// it at least this often as a word of its own.
const AFFIX_AS_WORD_COUNT: f32 = 10.0;
/// Where a long affix is also a word of the table, that word's translations are sought inside the target. A
/// translation with fewer bytes than this is not sought, as it would be found by accident.
const SHORTEST_AFFIX_TRANSLATION: usize = 3;
/// A one-word target is taken to translate only a part if its cosine with the part is above
/// [`TRANSLATION_COSINE`], the least that suggests a translation, and exceeds its cosine with the whole word
/// by more than this. That needs a vector for the whole word, and does not apply to the base of an affix that
/// shows in translations.
const COSINE_MARGIN: f32 = 0.05;
/// A one-word target is also taken to translate only a part if it is a content word of joined candidates,
/// give or take a last letter, and their priors add up to at least this.
const LEAST_JOINED_PRIOR: f32 = 0.01;

/// Knows what the parts of one word mean.
pub struct MeaningGuard<'a> {
    query: &'a WordQuery<'a>,
    resources: &'a Resources,
    parts: Vec<MeaningfulPart<'a>>,
    /// The folded content words of the joined candidates, each with the sum of those candidates' priors. It
    /// is empty if the best split's last part is an ending, since a translation may leave that out.
    words_of_joined_candidates: WeightedTexts,
}

/// A part of the word that means something by itself: the base of an affix, or a part of a compound.
struct MeaningfulPart<'a> {
    /// The part's folded translations in the table or, if it has none, those that its other forms suggest.
    /// Their weights are not used.
    translations: WeightedTexts,
    /// The part's vector, if it has one. The base of a prefix gets none unless that prefix shows in
    /// translations, as the base may otherwise be a word by accident.
    vector: Option<Vec<f32>>,
    /// The affix that the word adds to this part, if it *shows in translations*: the table's targets add
    /// something for it more often than nothing, as they do for "un-". An [`AffixCut`] is the word cut into
    /// one affix and a base.
    translated_affix: Option<&'a AffixCut<'a>>,
}

impl<'a> MeaningGuard<'a> {
    pub fn new(
        query: &'a WordQuery<'a>,
        candidates: &[RawCandidate],
        resources: &'a Resources,
    ) -> Result<Self> {
        let word_table = &resources.word_table;
        let mut parts = Vec::new();
        for cut in query.analysis.affix_cuts.iter().filter(|cut| adds_meaning(cut, word_table)) {
            // The second argument asks for the base's vector.
            let mut base =
                MeaningfulPart::new(&cut.base, cut.shows_in_translations() || !cut.is_prefix, resources)?;
            base.translated_affix = cut.shows_in_translations().then_some(cut);
            parts.push(base);
        }
        if let Some(split) = sure_split(query, word_table) {
            for compound_part in &split.parts {
                // `text` is the part as the compound spells it ("Zeitungs"), and `base` its folded word
                // ("zeitung").
                let mut part = MeaningfulPart::new(&compound_part.base, true, resources)?;
                // A part that is merely copied does not translate the whole word either, so its own text
                // counts as one of its translations.
                part.translations.add(&fold(&compound_part.text), 0.0);
                parts.push(part);
            }
        }

        let words_of_joined_candidates = if last_part_is_ending(query, word_table) {
            WeightedTexts::default()
        } else {
            words_of_joined_candidates(candidates, resources.targets())
        };
        Ok(Self { query, resources, parts, words_of_joined_candidates })
    }

    /// Returns `DropsAffix` if the candidate translates a base without an affix that shows in translations,
    /// and `DropsPart` if it translates only some other part. The first finding is returned.
    pub fn objection(&self, candidate: &RawCandidate) -> Result<Option<Reason>> {
        let target = fold(&candidate.target);
        let core = self.resources.targets().core(&target);
        let word_cosine = candidate.cosine(self.query.vector.as_deref()).unwrap_or(0.0);
        // A candidate may leave out a part, though not an affix that shows in translations, if the table
        // gives it to the same word in another case or spelling. A rare word is not excused in this way,
        // since its own entries are what is in doubt.
        let may_drop_part =
            candidate.has_evidence(EvidenceKind::SameWord) && self.query.kind != GapKind::Rare;

        if !may_drop_part && self.is_word_of_joined_candidates(core) {
            return Ok(Some(Reason::DropsPart));
        }
        for part in &self.parts {
            let part_cosine = candidate.cosine(part.vector.as_deref()).unwrap_or(0.0);
            if let Some(affix) = part.translated_affix {
                let translates_base = part.has_translation(core)
                    || (affix.is_prefix && tokens(core).any(|word| part.has_translation_with_stem_of(word)))
                    || part_cosine > word_cosine.max(TRANSLATION_COSINE);
                if translates_base && !self.shows_affix(&target, affix, part, part_cosine)? {
                    return Ok(Some(Reason::DropsAffix));
                }
            } else if !may_drop_part {
                let is_closer_to_part = self.query.vector.is_some()
                    && !core.contains([' ', '-'])
                    && part_cosine > TRANSLATION_COSINE
                    && part_cosine > word_cosine + COSINE_MARGIN;
                if is_closer_to_part || part.has_translation(core) {
                    return Ok(Some(Reason::DropsPart));
                }
            }
        }
        Ok(None)
    }

    /// Tells whether a target's core is just one word of the joined candidates, as "door" is of "driver
    /// door". See [`LEAST_JOINED_PRIOR`].
    fn is_word_of_joined_candidates(&self, core: &str) -> bool {
        let matching = self
            .words_of_joined_candidates
            .iter()
            .filter(|(word, _)| differ_by_a_last_letter_at_most(word, core));
        matching.map(|(_, prior)| prior).sum::<f32>() >= LEAST_JOINED_PRIOR
    }

    /// Tells whether a folded target, which is known to translate the base, also has something that stands
    /// for the affix. `base_cosine` is the whole target's cosine with the base.
    fn shows_affix(
        &self,
        target: &str,
        affix: &AffixCut<'_>,
        base: &MeaningfulPart<'_>,
        base_cosine: f32,
    ) -> Result<bool> {
        // A long affix may be a word too, and be translated as one.
        let is_in_target =
            |word: &str| word.len() >= SHORTEST_AFFIX_TRANSLATION && word != target && target.contains(word);
        if is_long(&affix.affix)
            && let Some(entry) = self.resources.word_table.get(&affix.affix)
            && entry.translations.iter().any(|(translation, _)| is_in_target(translation))
        {
            return Ok(true);
        }

        // A rendering is the text before and after the base's translation, for which `BASE_SLOT` stands.
        for (before, after) in
            affix.renderings_that_add_text().filter_map(|(rendering, _)| rendering.split_once(BASE_SLOT))
        {
            let Some(rest) = target.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)) else {
                continue;
            };
            // An attached affix counts only if the rest translates the base: "installed" is not "in" and
            // "stalled". So the rest must have the stem of one of the base's translations, or be closer to
            // the base than the whole target is.
            let is_separate_word = before.ends_with([' ', '-']) || after.starts_with([' ', '-']);
            if is_separate_word
                || base.has_translation_with_stem_of(rest)
                || self.cosine(base, rest)? > base_cosine
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the cosine between a part and a target phrase, or zero if either has no vector.
    fn cosine(&self, part: &MeaningfulPart<'_>, target: &str) -> Result<f32> {
        let Some(part_vector) = &part.vector else { return Ok(0.0) };
        let target_vector = self.resources.vectors.of_target_phrase(target)?;
        Ok(target_vector.map_or(0.0, |target_vector| dot(part_vector, &target_vector)))
    }
}

impl MeaningfulPart<'_> {
    fn new(folded: &str, wants_vector: bool, resources: &Resources) -> Result<Self> {
        let mut translations = resources.translations_of_any_form(folded);
        for (phrase, _) in &mut translations.0 {
            *phrase = fold(phrase).into();
        }
        // The part must be among the words of the source vectors, which is what having a rank means.
        // Otherwise character n-grams would give a vector to any string.
        let has_vector = wants_vector && resources.vectors.source_rank(folded).is_some();
        let vector = if has_vector { resources.vectors.of_source_word(folded)? } else { None };
        Ok(Self { translations, vector, translated_affix: None })
    }

    /// Tells whether the target is one of the part's translations, in any form. A number has no other forms.
    fn has_translation(&self, target: &str) -> bool {
        let is_form_of =
            |known: &str| are_forms_of_one_word(known, target) && known.contains(char::is_alphabetic);
        self.translations.iter().any(|(known, _)| known == target || is_form_of(known))
    }

    /// Tells whether one of the part's translations has the word's truncated stem, which is its first five
    /// letters.
    fn has_translation_with_stem_of(&self, word: &str) -> bool {
        self.translations.iter().any(|(known, _)| truncated_stem(known) == truncated_stem(word))
    }
}

/// Tells whether the affix makes the word mean something other than its base does. Any affix that shows in
/// translations does. So does a prefix whose words have translations unrelated to their bases' ("ver-"), or a
/// long prefix, unless the table shows that its words are often translated just like their bases. Any other
/// suffix is taken for an inflection, unless [`is_word_itself`] holds.
fn adds_meaning(cut: &AffixCut<'_>, word_table: &WordTable) -> bool {
    if cut.shows_in_translations() {
        true
    } else if cut.is_prefix {
        cut.gives_unrelated_translations() || (!cut.leaves_translations_unchanged() && is_long(&cut.affix))
    } else {
        is_word_itself(cut, word_table)
    }
}

/// Tells whether translations may ignore the affix, since the table often translates its words just like
/// their bases. That never holds for a suffix that is a word itself: alignments often lose a compound's part,
/// which makes that part seem to mean nothing.
fn is_meaningless(cut: &AffixCut<'_>, word_table: &WordTable) -> bool {
    cut.leaves_translations_unchanged() && (cut.is_prefix || !is_word_itself(cut, word_table))
}

/// Tells whether the affix is long, and is also a frequent word of the table.
fn is_word_itself(cut: &AffixCut<'_>, word_table: &WordTable) -> bool {
    is_long(&cut.affix) && word_table.get(&cut.affix).is_some_and(|entry| entry.count >= AFFIX_AS_WORD_COUNT)
}

fn is_long(part: &str) -> bool {
    part.chars().count() >= SHORTEST_PART
}

/// Returns the best split if the word has a hyphen, and otherwise the best one whose parts are all long and
/// frequent. Gives `None` if that split has only one part, or a part that is a meaningless affix.
fn sure_split<'a>(query: &'a WordQuery<'_>, word_table: &WordTable) -> Option<&'a Split> {
    let is_sure = |part: &CompoundPart| part.score >= SURE_PART_SCORE && is_long(&part.text);
    let has_hyphen = query.word.contains('-');
    let split = query.analysis.splits.iter().find(|split| has_hyphen || split.parts.iter().all(is_sure))?;

    let is_meaningless_affix = |part: &CompoundPart| {
        let folded = fold(&part.text);
        query.analysis.affix_cuts.iter().any(|cut| cut.affix == *folded && is_meaningless(cut, word_table))
    };
    (split.parts.len() > 1 && !split.parts.iter().any(is_meaningless_affix)).then_some(split)
}

/// Tells whether the best split's last part is really an ending, which is a meaningless suffix. The table may
/// have an ending as a word of its own, as it has Finnish "ssa" from its use after numbers.
fn last_part_is_ending(query: &WordQuery<'_>, word_table: &WordTable) -> bool {
    let Some(last) = query.analysis.splits.first().and_then(|split| split.parts.last()) else { return false };
    let folded = fold(&last.text);
    let mut suffixes = query.analysis.affix_cuts.iter().filter(|cut| !cut.is_prefix);
    suffixes.any(|cut| cut.affix == *folded && is_meaningless(cut, word_table))
}

/// Collects the content words of the joined candidates that have at least two. A candidate's prior here is
/// that of its first vote that rests on compound parts.
fn words_of_joined_candidates(candidates: &[RawCandidate], targets: &TargetWords) -> WeightedTexts {
    let mut words = WeightedTexts::default();
    for candidate in candidates {
        let Some(vote) = candidate.votes.iter().find(|vote| vote.evidence == EvidenceKind::CompoundParts)
        else {
            continue;
        };
        let target = fold(&candidate.target);
        let content_words = target.split([' ', '-']).filter(|word| !targets.is_function_word(word));
        if content_words.clone().count() > 1 {
            for word in content_words {
                words.add(word, vote.prior);
            }
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::sources::EvidenceKind::{CompoundParts, SameWord, Vector};
    use crate::propose::testing::{query, raw_candidates, resources, unknown};

    /// Returns the objection to each of the `proposals` for an unknown `word`, given a table of `pairs`. A
    /// proposal is a target, its kind of evidence and its prior.
    fn objections(pairs: &str, word: &str, proposals: &[(&str, EvidenceKind, f32)]) -> Vec<Option<Reason>> {
        let resources = resources(pairs, "");
        let gap = unknown(word);
        let query = query(&gap, &resources);
        let candidates = raw_candidates(word, proposals);
        let guard = MeaningGuard::new(&query, &candidates, &resources).unwrap();
        // The first candidate is the word's copy.
        candidates[1..].iter().map(|candidate| guard.objection(candidate).unwrap()).collect()
    }

    #[test]
    fn one_word_of_a_joined_candidate_is_no_translation() {
        let proposals = [
            ("driver door", CompoundParts, 0.2),
            ("driver", Vector, 0.2),
            ("doors", Vector, 0.2),
            ("hatch", Vector, 0.2),
        ];
        let drops_part = Some(Reason::DropsPart);
        // The table lacks both parts, so only the joined candidate "driver door" tells what they mean.
        assert_eq!(objections("Haus=house", "Fahrertür", &proposals), [None, drops_part, drops_part, None]);
    }

    #[test]
    fn only_a_translation_that_the_table_gives_the_same_word_may_drop_a_part() {
        let proposals = [("trees", Vector, 0.2), ("apple", SameWord, 0.2)];
        assert_eq!(
            objections("Apfel=apple Baum=tree", "Apfelbaum", &proposals),
            [Some(Reason::DropsPart), None]
        );
    }

    #[test]
    fn a_prefix_that_the_table_translates_must_show_in_the_target() {
        let pairs = "klar=clear unklar=unclear sicher=safe unsicher=unsafe geimpft=vaccinated";
        let proposals = [("vaccinated", Vector, 0.2), ("unvaccinated", Vector, 0.2)];
        assert_eq!(objections(pairs, "ungeimpft", &proposals), [Some(Reason::DropsAffix), None]);
    }
}
