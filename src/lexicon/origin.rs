//! Where an option comes from: the model or the user, and in which way.
//!
//! The origin decides whether the decoder must use the option. A lexicon file stores the origin as a word in
//! the column `signal`, so that word is called the origin's signal.

use compact_str::CompactString;

/// The signal of the option that leaves a word as it is.
pub const COPY: &str = "copy";

/// Where an option comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// The model's translation of an unknown word, with its signal. The signal names the candidate source
    /// that proposed it or, if the vector model was used alone, that model's evidence, such as "spelling".
    Guess(CompactString),
    /// The unknown word itself.
    Copy,
    /// The model's translation of a word that the table has seldom seen.
    Rare,
    /// A rare word's translation, or a sense, that the table has already. The pair keeps its reordering
    /// scores.
    Rescored,
    /// A known word's new translation in a domain.
    Sense,
    /// A word's translation with the function words that its ending implies.
    Frame,
    /// A translation of several words, composed from those of its parts.
    Phrase,
    /// A row that the user wrote in a lexicon file.
    Lexicon,
    /// A termbase's target, or an inflected form of it.
    Term,
    /// A word that the user wants left untranslated (`--keep`), as its own translation.
    Keep,
    /// What a reviewer typed.
    Correction,
}

impl Origin {
    /// The origins that have a fixed signal.
    const NAMED: [Self; 10] = [
        Self::Copy,
        Self::Rare,
        Self::Rescored,
        Self::Sense,
        Self::Frame,
        Self::Phrase,
        Self::Lexicon,
        Self::Term,
        Self::Keep,
        Self::Correction,
    ];

    /// Parses a lexicon's signal. Any word that is not one of the fixed signals gives a [`Self::Guess`].
    pub fn of_signal(signal: &str) -> Self {
        let named = Self::NAMED.into_iter().find(|origin| origin.signal() == signal);
        named.unwrap_or_else(|| Self::Guess(signal.into()))
    }

    pub fn signal(&self) -> &str {
        match self {
            Self::Guess(source) => source,
            Self::Copy => COPY,
            Self::Rare => "rare",
            Self::Rescored => "rescored",
            Self::Sense => "sense",
            Self::Frame => "frame",
            Self::Phrase => "phrase",
            Self::Lexicon => "lexicon",
            Self::Term => "term",
            Self::Keep => "keep",
            Self::Correction => "correction",
        }
    }

    /// Whether the decoder weighs such an option against the table's entries for the same words. A frame
    /// always counts as competing, even that of an unknown word.
    pub fn competes(&self) -> bool {
        self.is_for_known_word() || matches!(self, Self::Frame | Self::Phrase)
    }

    /// Whether such an option is another translation of a single word that the table has.
    pub fn is_for_known_word(&self) -> bool {
        matches!(self, Self::Rare | Self::Rescored | Self::Sense)
    }

    /// Whether the decoder must use such an option, or another forced one for the same source.
    /// `TableOption::is_forced` also checks that the option is not withheld.
    pub fn is_forced(&self) -> bool {
        matches!(self, Self::Term | Self::Keep | Self::Correction)
    }

    /// Whether such an option is a translation that the model proposed: a [`Self::Guess`] or a competing
    /// option. The user's options and the copy are not.
    pub fn is_guess(&self) -> bool {
        self.competes() || matches!(self, Self::Guess(_))
    }
}
