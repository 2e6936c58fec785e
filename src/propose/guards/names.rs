//! Rejects candidates that would turn a name into something else.
//!
//! Two cases are caught. After a title or a first name, a word stays a name whatever it would mean
//! alone: "Frau Koch" is not "Mrs cook". And a name from another script must not become a common
//! word that only looks like it, as "Louna" would in "луна" (moon).

use crate::learn::spelling::{common_prefix, romanise, similarity};
use crate::lexicon::Reason;
use crate::propose::query::WordQuery;
use crate::propose::resources::{Resources, Vectors};
use crate::propose::sources::{EvidenceKind, RawCandidate};
use crate::text::{is_capitalised, tokens};

/// A word with a higher [name cue](Resources::name_cue), the chance that a name follows it, is a title or a
/// first name.
const LEAST_NAME_CUE: f32 = 0.55;
/// A name's transliteration has at least this [`similarity`] of spelling, from 0 to 1, to the name, or to one
/// of its respellings.
const TRANSLITERATION_SIMILARITY: f32 = 0.55;
/// When a name loses its ending, the target may end in this many letters that the name does not have there.
const MOST_CHANGED_LETTERS: usize = 2;

/// Knows whether one word is a name, and judges its candidates accordingly.
pub struct NameGuard<'a> {
    query: &'a WordQuery<'a>,
    follows_title: bool,
    /// Whether the word is in Latin letters and the target language is not, or the reverse.
    needs_other_script: bool,
    /// Whether the word needs another script and is cased like a name, and the system writes capitals.
    needs_capital: bool,
    /// Whether the source language gives endings to its names.
    inflects_names: bool,
}

impl<'a> NameGuard<'a> {
    pub fn new(query: &'a WordQuery<'a>, resources: &Resources) -> Self {
        let needs_other_script = resources.respeller.needs_other_script(&query.word);
        Self {
            query,
            follows_title: follows_title(query, resources),
            needs_other_script,
            needs_capital: needs_other_script
                && !resources.targets().is_lower_case()
                && is_cased_like_name(query, &resources.vectors),
            inflects_names: resources.names.inflects_names(),
        }
    }

    pub fn objection(&self, candidate: &RawCandidate) -> Option<Reason> {
        if self.follows_title && !self.keeps_name(&candidate.target) {
            return Some(Reason::Name);
        }
        (self.needs_capital && is_unbacked_common_word(candidate)).then_some(Reason::CommonWord)
    }

    /// Tells whether the target's first capitalised word is still the name. A name may lose its accents and
    /// change its script. It may lose its ending if the source language inflects names and at least half of
    /// the name remains. A target without a capitalised word never keeps the name.
    fn keeps_name(&self, target: &str) -> bool {
        let Some(written) = tokens(target).find(|word| is_capitalised(word)) else { return false };
        let written = romanise(written);
        let name = romanise(&self.query.word);
        if self.needs_other_script {
            let mut spellings =
                self.query.respellings.iter().map(|(spelling, _)| romanise(spelling)).chain([name]);
            return spellings.any(|spelling| similarity(&spelling, &written) >= TRANSLITERATION_SIMILARITY);
        }

        let shared = common_prefix(&name, &written);
        let loses_ending = self.inflects_names
            && written.len() <= name.len()
            && written.len() - shared <= MOST_CHANGED_LETTERS
            && 2 * shared >= name.len();
        // In any language a last letter may become a word of its own, as in "Merkels" and "Merkel 's".
        let splits_off_letter =
            shared == written.len() && name.len() == shared + 1 && tokens(target).count() > 1;
        name == written || loses_ending || splits_off_letter
    }
}

/// Tells whether the word is capitalised, and follows a title or a first name in one of its first few
/// occurrences, whose neighbours are recorded. If it has a hyphen, its last part must look like a name too.
fn follows_title(query: &WordQuery<'_>, resources: &Resources) -> bool {
    // "Mann-Preis" in "Thomas Mann-Preis" is more than the name, and may be translated. A part looks like a
    // name if, by its letters and by whether the language model knows it, it would probably be copied.
    let ends_in_name =
        |(_, last): (&str, &str)| resources.names.copy_probability(last, resources.targets()) > 0.5;
    let is_title =
        |word: &str| word.contains(char::is_alphabetic) && resources.name_cue(word) > LEAST_NAME_CUE;
    is_capitalised(&query.word)
        && query.word.rsplit_once('-').is_none_or(ends_in_name)
        && query.usage.neighbours.iter().any(|[before, _]| is_title(before))
}

/// Tells whether each part of the word between hyphens starts with a capital, and the word is not all in
/// capitals. The answer is no if the start of a sentence explains the capital: the word was seen only there,
/// and the vectors have it in lower case.
fn is_cased_like_name(query: &WordQuery<'_>, vectors: &Vectors) -> bool {
    let exists_in_lower_case =
        vectors.source_words().is_some_and(|words| words.exact(&query.folded).is_some());
    query.word.split('-').all(is_capitalised)
        && query.word.contains(char::is_lowercase)
        && !(query.usage.is_always_first() && exists_in_lower_case)
}

/// Tells whether the candidate has no capital, and no vote that rests on a vector or on the table's entry for
/// the word in some spelling or inflection. Such a vote shows that the word is a common one in spite of its
/// capital, as "Venetian" is, whose Russian translation has none.
fn is_unbacked_common_word(candidate: &RawCandidate) -> bool {
    let is_backing =
        |evidence: EvidenceKind| evidence == EvidenceKind::Vector || evidence.is_table_entry_for_word();
    !candidate.target.contains(char::is_uppercase)
        && !candidate.votes.iter().any(|vote| is_backing(vote.evidence))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::sources::EvidenceKind::{Spelling, Vector};
    use crate::propose::testing::{query, raw_candidates, resources, unknown_between};

    fn objection(
        pairs: &str,
        before: &str,
        word: &str,
        target: &str,
        evidence: EvidenceKind,
    ) -> Option<Reason> {
        let resources = resources(pairs, "");
        let gap = unknown_between(before, word, ".");
        let candidates = raw_candidates(word, &[(target, evidence, 0.5)]);
        // The first raw candidate is the copy, and the second is `target`.
        NameGuard::new(&query(&gap, &resources), &resources).objection(&candidates[1])
    }

    #[test]
    fn a_word_after_a_title_stays_a_name() {
        // "Frau" counts as a title because its translation is capitalised, which is enough if the language
        // model has no bigrams.
        let pairs = "Frau=Mrs Haus=house";
        assert_eq!(objection(pairs, "Frau", "Koch", "cook", Vector), Some(Reason::Name));
        assert_eq!(objection(pairs, "der", "Koch", "cook", Vector), None);
        assert_eq!(objection(pairs, "Frau", "Kochs", "Koch 's", Vector), None);
    }

    #[test]
    fn spelling_alone_makes_no_common_word_of_a_name() {
        let pairs = "Anton=Антон house=дом";
        assert_eq!(objection(pairs, "with", "Louna", "луна", Spelling), Some(Reason::CommonWord));
        assert_eq!(objection(pairs, "with", "Louna", "Луна", Spelling), None);
        assert_eq!(objection(pairs, "with", "Venetian", "венецианский", Vector), None);
    }
}
