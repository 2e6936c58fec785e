//! Gaps: the words and spans of a text that a system needs options for.
//!
//! A job finds the gaps of its text and hands them to a proposer, which answers each with candidates.

use super::Class;

/// A word, or a span of words, that needs options.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    /// The word or span as the text spells it, with Moses' escapes and the table's factors.
    pub token: String,
    /// The same as plain text. A span has single spaces between its words.
    pub word: String,
    pub kind: GapKind,
    /// The class as far as the spelling shows it. The proposer tells names from content words later.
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
    /// The table or a dictionary has the word. It is a gap only because the user has asked about it,
    /// or has given an instruction for it. A span with an instruction has this kind too.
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
    /// Makes the gap for a word that comes from a list, and so has no context. Its class is found without
    /// stop words, since no language is given.
    pub fn listed(word: &str, kind: GapKind) -> Self {
        Self {
            token: word.to_owned(),
            word: word.to_owned(),
            kind,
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
    /// The word before it and the word after it, for each of its first few occurrences. At the start
    /// or the end of a sentence, that neighbour is the empty string.
    pub neighbours: Vec<[String; 2]>,
}

impl Usage {
    /// Whether all of the recorded occurrences are at the start of a sentence, where a capital does not mark
    /// a name.
    pub fn is_always_first(&self) -> bool {
        !self.neighbours.is_empty() && self.neighbours.iter().all(|[before, _]| before.is_empty())
    }
}
