//! Rejects candidates that lose a number that is spelled out at the start of the word, or after a hyphen in
//! it.
//!
//! Numerals occur in the same contexts, so vectors put "dreifach" beside "double". No list of numerals
//! is used: a numeral is a word that the table sometimes translates as digits, as it does "drei" as "3".

use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::Reason;
use crate::morphology::{WordEntry, WordTable, are_forms_of_one_word, letter_boundaries};
use crate::propose::query::WordQuery;
use crate::propose::sources::RawCandidate;
use crate::text::fold;

/// A numeral has at least this many letters. So has a target word that passes for another form of the
/// numeral's translation.
const SHORTEST_NUMERAL: usize = 3;
/// The word that follows a numeral has at least this many letters. A shorter one is a word by accident
/// too often.
const SHORTEST_FOLLOWER: usize = 4;

/// Knows the numerals in one word.
pub struct NumeralGuard {
    /// For each numeral, the folded target words that may translate it. Their weights are not used.
    numerals: Vec<WeightedTexts>,
}

impl NumeralGuard {
    /// Looks for a numeral at the word's start, and after each hyphen.
    pub fn new(query: &WordQuery<'_>, word_table: &WordTable) -> Self {
        let mut numerals = Vec::new();
        // `is_word` means that the token has a letter, and is short enough to be taken apart.
        if query.is_word {
            numerals.extend(
                query.folded.split('-').filter_map(|segment| numeral_translations(segment, word_table)),
            );
        }
        Self { numerals }
    }

    /// Objects unless the candidate translates every numeral, or has a vote from the table's entry for the
    /// word itself in some spelling or inflection. It translates a numeral if one of its words starts with
    /// one of the numeral's target words, or is another form of one.
    pub fn objection(&self, candidate: &RawCandidate) -> Option<Reason> {
        if self.numerals.is_empty()
            || candidate.votes.iter().any(|vote| vote.evidence.is_table_entry_for_word())
        {
            return None;
        }
        let target = fold(&candidate.target);
        // The length keeps "on" from passing for "one".
        let is_form_of = |word: &str, wanted: &str| {
            word.chars().count() >= SHORTEST_NUMERAL && are_forms_of_one_word(word, wanted)
        };
        let is_in_target = |wanted: &str| {
            target.split([' ', '-']).any(|word| word.starts_with(wanted) || is_form_of(word, wanted))
        };
        let has_all =
            self.numerals.iter().all(|translations| translations.iter().any(|(word, _)| is_in_target(word)));
        // `Uncounted` tells the user that the candidate does not translate the word's numeral.
        (!has_all).then_some(Reason::Uncounted)
    }
}

/// Finds the longest numeral that a segment starts with, and returns the first words of its translations. A
/// segment is a piece of the source word between hyphens. The numeral counts only if it is the whole segment,
/// or if a word of the table with at least [`SHORTEST_FOLLOWER`] letters follows it.
fn numeral_translations(segment: &str, word_table: &WordTable) -> Option<WeightedTexts> {
    let is_numeral = |entry: &WordEntry<'_>| {
        entry.translations.iter().any(|(phrase, _)| phrase.chars().all(char::is_numeric))
    };
    let numeral = words_at_start(segment, SHORTEST_NUMERAL, word_table).filter(is_numeral).last()?;
    let rest = &segment[numeral.word.len()..];
    if !rest.is_empty() && words_at_start(rest, SHORTEST_FOLLOWER, word_table).next().is_none() {
        return None;
    }

    // The table's longer words at the segment's start count too. If it has "dreifach", then "dreifache"
    // allows "triple" as well as "three".
    let mut translations = WeightedTexts::default();
    for entry in words_at_start(segment, numeral.word.chars().count(), word_table) {
        for (phrase, share) in entry.translations.iter() {
            let first_word = phrase.split([' ', '-']).next().unwrap_or_default();
            translations.add(&fold(first_word), share);
        }
    }
    Some(translations)
}

/// Lists the table's words of at least `shortest` letters that the text starts with, the shortest first.
fn words_at_start<'a>(
    text: &'a str,
    shortest: usize,
    word_table: &'a WordTable,
) -> impl Iterator<Item = WordEntry<'a>> {
    // The boundaries are byte offsets, and the one with index n has n letters before it.
    letter_boundaries(text).skip(shortest).filter_map(|end| word_table.get(&text[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::sources::EvidenceKind::{OtherForm, Vector};
    use crate::propose::testing::{query, raw_candidates, resources, unknown};

    #[test]
    fn a_numeral_before_a_word_must_be_translated() {
        // The word table folds case, so "drei" has both "3" and "three".
        let resources = resources("Drei=3 drei=three Fach=subject", "");
        let objects = |word, target, evidence| {
            let guard = NumeralGuard::new(&query(&unknown(word), &resources), &resources.word_table);
            // The candidate at index 0 is the copy.
            guard.objection(&raw_candidates(word, &[(target, evidence, 0.5)])[1]).is_some()
        };
        assert!(objects("dreifach", "double", Vector));
        assert!(!objects("dreifach", "threefold", Vector));
        // The table's translation of another form of the word is not checked.
        assert!(!objects("dreifach", "triple", OtherForm));
        // No word follows "drei" here, so it is no numeral.
        assert!(!objects("dreist", "bold", Vector));
    }
}
