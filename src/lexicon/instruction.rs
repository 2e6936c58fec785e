//! The one type for all that the user states about a word or a phrase.
//!
//! A termbase's entry, a lexicon's rows for one source, a correction in a review sheet and a line of the list
//! of words to leave untranslated are each read as an [`Instruction`]. It has a source, the options for it, a
//! rule for where it applies, and an [`Authority`]. Where several are about the same words,
//! `propose/user/precedence.rs` picks the winner by their authorities.

use super::{Origin, TableOption};

/// Who has a say in a translation. Later variants win over earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Authority {
    /// The system's own entries, which stand wherever nobody else has anything to say.
    System,
    /// The candidates that lexfill's model proposes in this run.
    Model,
    /// The rows that lexfill wrote into a lexicon in an earlier run.
    EarlierRun,
    /// The user's own rows in a lexicon, unless they count as a correction.
    Lexicon,
    /// The entries of a termbase (`--terms`).
    Termbase,
    /// The list of words to leave untranslated (`--keep`).
    KeepList,
    /// Corrections. They come from a review sheet, or are the user's rows in a lexicon, if those offer a
    /// target and lexfill wrote rows for the same source. The number only orders them: it is higher for a
    /// later file or a later round of review.
    Correction(usize),
}

/// The rule for which words of a text an instruction is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MatchRule {
    /// The words must be spelled exactly like the instruction's source.
    Exact,
    /// Like `Exact`, but an unknown word may also differ from the source in its case.
    AnyCaseIfUnknown,
    /// The source is found as a term: in any tokenisation, in inflected forms, and in upper or lower case as
    /// the [`CaseRule`] allows.
    Term(CaseRule),
}

/// What a termbase says about a term's case. If it has several rules for one term, the later variant wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseRule {
    /// Any case matches, unless it makes another word, as "may" is another word than the term "May".
    #[default]
    Unstated,
    /// Any case matches.
    Insensitive,
    /// Only the term's own case matches.
    Sensitive,
}

/// What one of the user's files states about the translation of one word or phrase.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// The source word or phrase, as plain text without Moses' escapes.
    pub source: String,
    pub authority: Authority,
    pub matching: MatchRule,
    /// The targets, best first. A withheld option (with the score 0) rules its target out. A
    /// correction without any option withdraws all that lexfill offered.
    pub options: Vec<TableOption>,
    /// Whether this is a row of a review sheet that the reviewer may not have edited. An old sheet without
    /// checksums does not record what lexfill wrote into it. So `precedence.rs` guesses whether such a row
    /// was edited, by comparing it with what lexfill would offer.
    pub may_be_untouched: bool,
}

impl Instruction {
    pub fn new(source: String, authority: Authority, matching: MatchRule, options: Vec<TableOption>) -> Self {
        Self { source, authority, matching, options, may_be_untouched: false }
    }

    /// Makes the instruction to leave a word or a phrase untranslated.
    pub fn to_keep(source: String, authority: Authority, case: CaseRule) -> Self {
        let unchanged = TableOption::stated(&source, Origin::Keep);
        Self::new(source, authority, MatchRule::Term(case), vec![unchanged])
    }

    /// Whether the instruction says to leave its source untranslated.
    pub fn leaves_untranslated(&self) -> bool {
        self.options.first().is_some_and(|option| option.origin == Origin::Keep)
    }

    /// The options that the decoder may use. Withheld ones are left out, and so are terms that are only
    /// admitted beside a preferred one.
    pub fn offered(&self) -> impl Iterator<Item = &TableOption> {
        self.options.iter().filter(|option| option.is_usable())
    }

    /// Whether the instruction also holds for phrases and for words that the table knows. Otherwise it holds
    /// only for unknown words. Besides a termbase and the authorities above it, a lexicon can overrule the
    /// table, with a row whose origin is a term, a word to keep or a correction.
    pub fn overrules_table(&self) -> bool {
        self.authority >= Authority::Termbase || self.options.iter().any(|option| option.origin.is_forced())
    }
}
