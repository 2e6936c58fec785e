//! What the user states about a word or a phrase, whichever file it comes from.

use super::{Origin, TableOption};

/// Who has a say in a translation. The later ones win over the earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Authority {
    /// The system's own entries, which stand wherever nobody else has anything to say.
    System,
    Model,
    /// The rows that lexfill wrote into a lexicon in an earlier run.
    EarlierRun,
    /// The user's own rows in a lexicon.
    Lexicon,
    Termbase,
    KeepList,
    /// A round of corrections. Later rounds have higher numbers.
    Correction(usize),
}

/// Which spans of a text an instruction is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Matching {
    /// Those spelled just like its source.
    Exact,
    /// Those too, and unknown words in another case.
    AnyCaseIfUnknown,
    /// Its source in any tokenisation, and as a termbase's rule for case allows.
    Term(CaseRule),
}

/// What a termbase says about a term's case. Of several statements, the last of these holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseRule {
    /// Any case matches, unless it makes another word.
    #[default]
    Unstated,
    Insensitive,
    Sensitive,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// Plain text.
    pub source: String,
    pub authority: Authority,
    pub matching: Matching,
    /// Best first. The withheld ones are ruled out. A correction without any option withdraws all
    /// that lexfill offered.
    pub options: Vec<TableOption>,
    /// Review sheets of format 2 have no record of what they showed, so their choices may be edits or not.
    pub may_be_untouched: bool,
}

impl Instruction {
    pub fn new(source: String, authority: Authority, matching: Matching, options: Vec<TableOption>) -> Self {
        Self { source, authority, matching, options, may_be_untouched: false }
    }

    /// For a word or a phrase that is never translated.
    pub fn to_keep(source: String, authority: Authority, case: CaseRule) -> Self {
        let itself = TableOption::stated(&source, Origin::Keep);
        Self::new(source, authority, Matching::Term(case), vec![itself])
    }

    pub fn is_kept(&self) -> bool {
        self.options.first().is_some_and(|option| option.origin == Origin::Keep)
    }

    /// The options that the decoder may use.
    pub fn offered(&self) -> impl Iterator<Item = &TableOption> {
        self.options.iter().filter(|option| option.is_usable())
    }

    /// Whether it holds for words that the table knows, and for phrases.
    pub fn overrules_table(&self) -> bool {
        self.authority >= Authority::Termbase || self.options.iter().any(|option| option.origin.is_forced())
    }
}
