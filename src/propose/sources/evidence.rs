//! The kinds of evidence that a raw candidate can rest on.
//!
//! Each kind has its own typical mistakes: vectors confuse a word with its opposite, and spelling
//! confuses a name with a common word. Guards and ranker features therefore ask for the kind, and never
//! for a source's name. A new source gets the right checks by declaring its kind.

/// What speaks for a raw candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EvidenceKind {
    /// The vector model gives this translation for the word, or for an inflected form of it.
    Vector,
    /// The table gives this translation for the same word, which may differ in its capitals or accents.
    SameWord,
    /// The candidate comes from the table's translation of another inflected form of the word.
    OtherForm,
    /// The candidate comes from the translation of a different word: the word's base, a word that starts
    /// alike, or one half of a doubled word such as "rumahrumah".
    RelatedWord,
    /// The candidate is put together from the translations of a compound's parts.
    CompoundParts,
    /// The candidate has the word's letters or digits, as the target would write them, or is a target word
    /// that is spelled much like it. The copy is of this kind too.
    Spelling,
}

impl EvidenceKind {
    /// Tells whether the evidence is the table's entry for the word itself, in some spelling or inflection.
    pub fn is_table_entry_for_word(self) -> bool {
        matches!(self, Self::SameWord | Self::OtherForm)
    }
}
