//! Recognises the status that a termbase or a dictionary gives a translation: preferred, admitted
//! or forbidden.
//!
//! The termbase format TBX, tools such as TermWeb, memoQ and Weblate, and people all have their own words for
//! these statuses. The words that are listed here, and those that callers pass in, are normalised to
//! lower-case letters and digits, so "Do not use" is "donotuse".

/// The words that prefer a translation to others.
const PREFERRED: [&str; 6] = ["preferred", "recommended", "bevorzugt", "vorzugs", "préféré", "preferido"];
/// The words that forbid a translation.
const FORBIDDEN: [&str; 27] = [
    "nonterm",
    "forbidden",
    "prohibited",
    "deprecated",
    "superseded",
    "obsolete",
    "rejected",
    "banned",
    "notrecommended",
    "notallowed",
    "donotuse",
    "dontuse",
    "outdated",
    "blacklisted",
    "avoid",
    "verboten",
    "nichtverwenden",
    "veraltet",
    "unzulässig",
    "gesperrt",
    "obsolète",
    "obsoleto",
    "запрещено",
    "устаревший",
    "abgelehnt",
    "interdit",
    "prohibido",
];

/// The usual words for an ordinary translation. They serve only to tell a known status from an unknown one.
const ADMITTED: [&str; 14] = [
    "admitted",
    "approved",
    "accepted",
    "allowed",
    "active",
    "valid",
    "new",
    "draft",
    "standard",
    "final",
    "ok",
    "erlaubt",
    "zugelassen",
    "freigegeben",
];

/// What may follow a word of [`PREFERRED`] or [`FORBIDDEN`], as in TBX's "deprecatedTerm-admn-sts" or in
/// "Vorzugsbenennung". With any other ending the text is no status: "forbidden fruit" is a comment.
const STATUS_ENDINGS: [&str; 4] = ["", "term", "termadmnsts", "benennung"];
/// The weight of an admitted translation beside a preferred one, whose weight is 1. It is so low that the
/// decoder chooses the admitted one only if that fits the sentence much better.
const ADMITTED_BESIDE_PREFERRED: f32 = 0.01;

/// Whether a translation should be used. If several statuses are stated for it, the one that comes last in
/// this enum holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TermStatus {
    #[default]
    Admitted,
    Preferred,
    Forbidden,
}

impl TermStatus {
    /// Returns the factor, from 0 to 1, on the score of a translation with this status. `best` is the best
    /// status among the same source's translations that are not forbidden.
    pub fn weight_beside(self, best: Self) -> f32 {
        match (self, best) {
            (Self::Forbidden, _) => 0.0,
            (Self::Admitted, Self::Preferred) => ADMITTED_BESIDE_PREFERRED,
            _ => 1.0,
        }
    }

    /// Whether a normalised word names a status that we know. A word for "admitted" may have any ending.
    pub(super) fn is_known(word: &str) -> bool {
        Self::named(word) != Self::Admitted || ADMITTED.iter().any(|name| word.starts_with(name))
    }

    /// Returns the status that a normalised word names. Every word that neither forbids nor prefers counts as
    /// admitted, even an unknown one.
    pub(super) fn named(word: &str) -> Self {
        let is_match =
            |name: &&str| word.strip_prefix(name).is_some_and(|rest| STATUS_ENDINGS.contains(&rest));
        if FORBIDDEN.iter().any(is_match) {
            Self::Forbidden
        } else if PREFERRED.iter().any(is_match) {
            Self::Preferred
        } else {
            Self::Admitted
        }
    }
}
