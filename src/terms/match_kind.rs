//! The ways in which words of a text can resemble a term.
//!
//! For the term "cell", the text's "cell" is the same, "Cell" has another case and "cells" is a
//! plural. All three get the term's translation. For "May", the text's "may" is only a near match:
//! it is left alone, and reported so that the user can add it as a term if it should match.

/// How closely words of a text resemble a term. The variants run from the closest to the furthest, and a
/// phrase has the furthest kind among its words. `Plural` follows `OtherForm` so that a phrase with a word of
/// each kind counts as a plural, for which the term's target is inflected differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchKind {
    /// The text spells the term as the termbase does, apart from tokenisation and optional marks such as
    /// stress accents.
    Same,
    /// The text has the term in another case.
    OtherCase,
    /// The text has an inflected form other than a regular plural. Either the phrase table translates the
    /// text's word like the term's, or its other words show that this ending only inflects. In the second
    /// case, the table must not show the text's word and the term's to be unrelated.
    OtherForm,
    /// The text has the term's regular plural, and the phrase table does not show that to be another word.
    Plural,
    /// A near match: the text's word is spelled like a form of the term, but the table does not bear that out.
    DoubtfulForm,
    /// A near match: the difference in case makes the text's word another word.
    OtherWord,
}

impl MatchKind {
    /// Whether the words get the term's translation. A near match does not.
    pub fn is_match(self) -> bool {
        self <= Self::Plural
    }
}
