//! What a system needs options for.

use super::Class;

/// A word, or a span of words.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    /// As the text spells it, with escapes and the table's factors.
    pub token: String,
    /// Plain, with spaces between a span's words.
    pub word: String,
    pub kind: GapKind,
    /// As far as its form tells; names are told apart later.
    pub class: Class,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GapKind {
    Unknown,
    /// The table has seen it too seldom to be trusted alone.
    Rare,
    /// The table or a dictionary has it.
    Known,
}

impl Gap {
    /// A word that comes from no text.
    pub fn listed(word: &str, kind: GapKind) -> Self {
        Self {
            token: word.to_owned(),
            word: word.to_owned(),
            kind,
            class: Class::by_form(word, &Default::default()).unwrap_or(Class::Content),
            usage: Usage::default(),
        }
    }
}

/// How a text uses a word.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    pub count: usize,
    /// The words before and after its first few occurrences; empty at a sentence's edge.
    pub neighbours: Vec<[String; 2]>,
}

impl Usage {
    /// There, a capital says nothing.
    pub fn is_always_first(&self) -> bool {
        !self.neighbours.is_empty() && self.neighbours.iter().all(|[before, _]| before.is_empty())
    }
}
