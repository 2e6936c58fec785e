//! Gaps: the words and spans of a text that a system needs options for.
//!
//! A job finds the gaps of its text and hands them to a proposer, which answers each with candidates.

use super::Class;

/// A word, or a span of words, that needs options.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    /// The word or span as the text spells it, with Moses' escapes and the table's factors. It merely repeats
    /// `word` in a gap of the kind `Frame` or `Span`, and in one from [`Gap::listed`].
    pub token: String,
    /// The same as plain text. A span has single spaces between its words.
    pub word: String,
    pub kind: GapKind,
    /// The class as far as the spelling and the source language's stop words show it. A name still counts as
    /// a content word here, and the proposer tells the two apart later.
    pub class: Class,
    pub usage: Usage,
}

/// Why a word or a span needs options.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GapKind {
    /// The table has no entry for the word.
    Unknown,
    /// The table's entries for the word come from too few occurrences to be trusted alone.
    Rare,
    /// The word is a gap only for the user's sake. Either the user has given an instruction for a word that
    /// the table has, or has asked `translate` about a word that the model's table or dictionary has. A span
    /// with an instruction has this kind too, whether or not the table has it.
    Known,
    /// A word, known or not, whose ending may imply function words that its translations lack.
    Frame,
    /// Two or more words that the table has no entry for.
    Span,
}

impl GapKind {
    /// Whether the gap's candidates are composed from the translations of single words.
    pub fn is_composed(self) -> bool {
        matches!(self, Self::Frame | Self::Span)
    }
}

impl Gap {
    /// Makes the gap for a plain word that comes from a list, and so has an empty `usage`. Its class is found
    /// without stop words, since no language is given.
    pub fn listed(word: &str, kind: GapKind) -> Self {
        Self {
            token: word.to_owned(),
            word: word.to_owned(),
            kind,
            // `by_spelling` gives `None` for a name or a content word.
            class: Class::by_spelling(word, &Default::default()).unwrap_or(Class::Content),
            usage: Usage::default(),
        }
    }
}

/// How a text uses a word.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// How often the word occurs.
    pub count: usize,
    /// The token before it and the token after it, for each of its first few occurrences. The one before
    /// skips straight double quotes and "(", and is the empty string at the start of a line or after ".", "!"
    /// or "?". The one after is the empty string at the end of a line.
    pub neighbours: Vec<[String; 2]>,
}

impl Usage {
    /// Whether `neighbours` records some occurrences, and all are at the start of a sentence, where a capital
    /// does not mark a name.
    pub fn is_always_first(&self) -> bool {
        !self.neighbours.is_empty() && self.neighbours.iter().all(|[before, _]| before.is_empty())
    }
}
