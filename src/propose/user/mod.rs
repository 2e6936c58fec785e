//! Holds all of the user's instructions, and finds those that are about a gap.
//!
//! The rows of lexicons and review sheets are looked up by their *sources*, which in this file are source
//! words or phrases. Terms and words to keep also match inflected or differently tokenised text, so the
//! [`Matcher`] has to find them in the sentences. [`UserInstructions::find_in`] must therefore see a text
//! before its gaps are decided. [`UserInstructions::about`] then lists a gap's instructions, and
//! `precedence.rs` says which wins. `unused.rs` explains to the user why an instruction had no effect.
//!
//! A loose key is a word's [`loose_key`]: its form without regard to case, escapes or Unicode variants.

mod precedence;
mod unused;

use std::ops::Range;

use foldhash::HashMap;

pub(super) use self::precedence::resolve;
use self::precedence::{is_veto, rules_out};
use crate::language::Casing;
use crate::lexicon::{
    Authority, CaseRule, GapKind, Instruction, MatchRule, PhraseMap, TableOption, loose_key,
};
use crate::terms::{MatchKind, Matcher, SourceLanguage, TermMatch};

/// The instructions from all of a job's lexicons, review sheets and termbases, and its list to keep.
#[derive(Default)]
pub struct UserInstructions {
    /// The instructions from lexicons and review sheets, by their source words or phrases. Later rows stand
    /// first.
    by_source: HashMap<String, Vec<Instruction>>,
    /// Some rows also hold for unknown words in another case ([`MatchRule::AnyCaseIfUnknown`]). These are
    /// their sources, by loose key. Of several sources with one key, the first is kept.
    source_by_loose_key: HashMap<String, String>,
    /// The sources in `by_source` with an instruction that holds for known words and phrases too: a
    /// correction, or a row with an option of a forced origin, such as a term or a word to keep.
    overruling_sources: PhraseMap<()>,
    /// The options that an earlier run gave to rare words, frames and spans, by their sources.
    competing: HashMap<String, Vec<TableOption>>,
    /// The matcher for the terms and the list to keep, or `None` if there are neither.
    matcher: Option<Matcher>,
    /// Instructions to keep the single words of the phrases on the list to keep, by their loose
    /// keys. They hold only for unknown words, so "Bank of America" leaves "of" to the system.
    kept_if_unknown: HashMap<String, Instruction>,
    /// For each word or phrase of the current text, the terms that it matches, the closest first. The current
    /// text is the one that [`Self::find_in`] saw last. Near matches are left out.
    terms_by_phrase: HashMap<String, Vec<MatchedTerm>>,
    /// The source language's rules for case folding.
    casing: Casing,
}

/// A term that a phrase of the text matches. Closer matches sort first: the same spelling, then another case,
/// then an inflected form. Among equally close ones, earlier terms do.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MatchedTerm {
    match_kind: MatchKind,
    /// The term's index in [`UserInstructions::terms`].
    index: usize,
}

/// What [`UserInstructions::find_in`] found in one sentence.
#[derive(Default)]
pub struct SentenceMatches {
    /// The positions of the words and phrases whose instructions overrule the table. They may overlap.
    pub spans: Vec<Range<usize>>,
    /// The near matches of terms, which are only reported.
    pub near: Vec<TermMatch>,
}

impl UserInstructions {
    /// Takes the `rows` of lexicons and review sheets, the termbases' `terms`, and the list to `keep`.
    pub fn new(
        rows: Vec<Instruction>,
        mut terms: Vec<Instruction>,
        keep: Vec<String>,
        language: SourceLanguage,
    ) -> Self {
        let casing = language.casing();
        let mut user = Self { casing, ..Self::default() };

        for instruction in rows {
            user.add_row(instruction);
        }
        let overruling =
            user.by_source.iter().filter(|(_, rows)| rows.iter().any(Instruction::overrules_table));
        user.overruling_sources = overruling.map(|(source, _)| (source.clone(), ())).collect();

        let to_keep =
            |source: &str| Instruction::to_keep(source.to_owned(), Authority::KeepList, CaseRule::Unstated);
        for phrase in &keep {
            terms.push(to_keep(phrase));
            if phrase.contains(' ') {
                for word in phrase.split(' ') {
                    user.kept_if_unknown.insert(loose_key(word, casing), to_keep(word));
                }
            }
        }
        if !terms.is_empty() {
            user.matcher = Some(Matcher::new(terms, language));
        }
        user
    }

    /// Files an instruction from a lexicon or a review sheet under its source. An earlier run's options for
    /// rare words, frames and spans go to `competing` instead.
    fn add_row(&mut self, mut instruction: Instruction) {
        if instruction.authority == Authority::EarlierRun {
            let competing: Vec<TableOption> =
                instruction.options.extract_if(.., |option| option.competes()).collect();
            if !competing.is_empty() {
                self.competing.insert(instruction.source.clone(), competing);
            }
            if instruction.options.is_empty() {
                return;
            }
        }
        if instruction.matching == MatchRule::AnyCaseIfUnknown {
            let key = loose_key(&instruction.source, self.casing);
            self.source_by_loose_key.entry(key).or_insert_with(|| instruction.source.clone());
        }
        // Of two rows with the same source and authority, the later one wins, so it goes in front.
        self.by_source.entry(instruction.source.clone()).or_default().insert(0, instruction);
    }

    /// The source language's rules for case folding.
    pub fn casing(&self) -> Casing {
        self.casing
    }

    /// The termbases' terms, and after them the words and phrases of the list to keep.
    pub fn terms(&self) -> &[Instruction] {
        self.matcher.as_ref().map_or(&[], Matcher::terms)
    }

    /// The options of an earlier run that compete with the table's own entries, by their sources.
    pub fn competing(&self) -> &HashMap<String, Vec<TableOption>> {
        &self.competing
    }

    /// Whether any instruction may be about a known word or a phrase. If none is, a text need not
    /// be passed to [`Self::find_in`].
    pub fn may_overrule_table(&self) -> bool {
        self.matcher.is_some() || !self.overruling_sources.is_empty()
    }

    /// Whether a lexicon gives any option that is left to the decoder's choice: a competing one, or any other
    /// that is neither withheld, a term, a word to keep, a correction nor a copy.
    pub fn has_free_options(&self) -> bool {
        let is_free = |option: &TableOption| option.is_usable() && !option.is_forced() && !option.is_copy();
        // The authorities up to `Lexicon` are those of a lexicon's rows, the user's or an earlier run's,
        // unless they count as corrections.
        let is_lexicon_with_free_option = |instruction: &Instruction| {
            instruction.authority <= Authority::Lexicon && instruction.options.iter().any(is_free)
        };
        !self.competing.is_empty() || self.by_source.values().flatten().any(is_lexicon_with_free_option)
    }

    /// Makes the `sentences`, which are lists of plain words, the current text, and forgets the terms that
    /// were found in the previous one. Returns for each sentence where it has terms and other sources whose
    /// instructions overrule the table, and its near matches. `is_known` says whether the system can
    /// translate a word, which helps to tell an ordinary word from a term that is spelled like it.
    pub fn find_in(
        &mut self,
        sentences: &[Vec<String>],
        is_known: &dyn Fn(&str) -> bool,
    ) -> Vec<SentenceMatches> {
        let mut by_sentence = Vec::new();
        for words in sentences {
            let occurrences = self.overruling_sources.occurrences(words);
            let spans = occurrences.into_iter().map(|occurrence| occurrence.span).collect();
            by_sentence.push(SentenceMatches { spans, near: Vec::new() });
        }

        self.terms_by_phrase.clear();
        let Some(matcher) = &self.matcher else { return by_sentence };
        for (line, term_matches) in matcher.find(sentences, is_known).into_iter().enumerate() {
            for term_match in term_matches {
                if !term_match.match_kind.is_match() {
                    by_sentence[line].near.push(term_match);
                    continue;
                }
                let phrase = sentences[line][term_match.span.clone()].join(" ");
                let terms = self.terms_by_phrase.entry(phrase).or_default();
                let term = MatchedTerm { match_kind: term_match.match_kind, index: term_match.term };
                if let Err(position) = terms.binary_search(&term) {
                    terms.insert(position, term);
                }
                by_sentence[line].spans.push(term_match.span);
            }
        }
        by_sentence
    }

    /// Lists all instructions about a word or a phrase of the current text. Of those with the same
    /// authority, the one that should win comes first.
    pub fn about(&self, source: &str, kind: GapKind) -> Vec<&Instruction> {
        let mut instructions: Vec<&Instruction> = self.by_source.get(source).into_iter().flatten().collect();
        for term in self.matched_terms(source) {
            instructions.push(&self.terms()[term.index]);
        }
        let has_loose_keys = !self.source_by_loose_key.is_empty() || !self.kept_if_unknown.is_empty();
        if kind != GapKind::Unknown || !has_loose_keys {
            return instructions;
        }

        // An unknown word also gets the rows of the source that its loose key leads to, if they allow another
        // case. It gets them only from the authorities that have no instruction for it so far.
        let key = loose_key(source, self.casing);
        if let Some(other_spelling) = self.source_by_loose_key.get(&key) {
            let authorities: Vec<Authority> = instructions.iter().map(|exact| exact.authority).collect();
            for row in &self.by_source[other_spelling] {
                if row.matching == MatchRule::AnyCaseIfUnknown && !authorities.contains(&row.authority) {
                    instructions.push(row);
                }
            }
        }
        instructions.extend(self.kept_if_unknown.get(&key));
        instructions
    }

    fn matched_terms(&self, phrase: &str) -> &[MatchedTerm] {
        self.terms_by_phrase.get(phrase).map_or(&[], Vec::as_slice)
    }

    /// Whether a phrase of the current text is the regular plural of a `term`. That must be a reference that
    /// [`Self::about`] returned, since terms are compared by their addresses.
    pub(super) fn is_plural_of(&self, phrase: &str, term: &Instruction) -> bool {
        self.matched_terms(phrase).iter().any(|matched| {
            matched.match_kind == MatchKind::Plural && std::ptr::eq(&self.terms()[matched.index], term)
        })
    }

    /// Whether any instruction, of whatever authority, rules out the `target` as a translation of the
    /// `source`. The target's case is ignored, and a termbase's forbidden target also rules out the phrases
    /// that contain it.
    pub fn withholds(&self, source: &str, target: &str) -> bool {
        if self.by_source.is_empty() && self.terms_by_phrase.is_empty() {
            return false;
        }
        // Asking as for an unknown word finds the most instructions, including those for other spellings.
        let instructions = self.about(source, GapKind::Unknown);
        let mut options = instructions.into_iter().flat_map(|instruction| &instruction.options);
        // `is_veto` holds for a withheld option, unless it is a copy.
        options.any(|option| is_veto(option) && rules_out(option, target, self.casing))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::Origin;
    use crate::lexicon::testing::{languages, term};

    /// A row of the user's lexicon. The score 0 withholds its target.
    pub fn lexicon_row(source: &str, target: &str, score: f32) -> Instruction {
        let options = vec![TableOption::new(target, score, Origin::Lexicon)];
        Instruction::new(source.into(), Authority::Lexicon, MatchRule::AnyCaseIfUnknown, options)
    }

    /// The instructions for an English text, without a phrase table.
    pub fn instructions(rows: Vec<Instruction>, terms: Vec<Instruction>, keep: &[&str]) -> UserInstructions {
        let english = SourceLanguage::new(&languages("en", "de"), Default::default());
        UserInstructions::new(rows, terms, keep.iter().map(|phrase| phrase.to_string()).collect(), english)
    }

    #[test]
    fn a_term_holds_for_the_forms_that_the_current_text_has() {
        let mut user = instructions(Vec::new(), vec![term("cell", "Zelle")], &[]);
        let matches = user.find_in(&[vec!["two".into(), "cells".into()]], &|_| true);
        assert_eq!(matches[0].spans.first(), Some(&(1..2)));
        let about_cells = user.about("cells", GapKind::Known);
        assert_eq!(about_cells, [&term("cell", "Zelle")]);
        assert!(user.is_plural_of("cells", about_cells[0]));

        user.find_in(&[], &|_| true);
        assert!(user.about("cells", GapKind::Known).is_empty());
    }

    #[test]
    fn other_spellings_and_parts_of_kept_phrases_hold_only_for_unknown_words() {
        let user = instructions(vec![lexicon_row("widget", "Ding", 1.0)], Vec::new(), &["Acme Bank"]);
        for word in ["Widget", "Acme"] {
            assert_eq!(user.about(word, GapKind::Unknown).len(), 1, "{word}");
            assert!(user.about(word, GapKind::Known).is_empty(), "{word}");
        }
    }

    #[test]
    fn a_row_with_the_score_zero_withholds_its_target_whatever_its_capitals() {
        let user = instructions(vec![lexicon_row("disk", "Scheibe", 0.0)], Vec::new(), &[]);
        assert!(user.withholds("disk", "scheibe"));
        assert!(!user.withholds("disk", "Platte"));
        assert!(!user.has_free_options());
    }
}
