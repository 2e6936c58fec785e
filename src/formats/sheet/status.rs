//! What a glossary says of a translation's standing.

/// How TBX, TermWeb, memoQ, Weblate and people start to say each, without blanks and in lower case.
const PREFERRED: [&str; 6] = ["preferred", "recommended", "bevorzugt", "vorzugs", "préféré", "preferido"];
const FORBIDDEN: [&str; 16] = [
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
    "verboten",
    "abgelehnt",
    "interdit",
    "prohibido",
];

/// Of several, the greatest holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Admitted,
    Preferred,
    Forbidden,
}

impl Status {
    /// Of a translation whose source has some of the `best` status, relative to those.
    pub fn weight(self, best: Self) -> f32 {
        /// Low enough that only a much better fit to the sentence outweighs a preferred term.
        const BESIDE_PREFERRED: f32 = 0.01;
        match (self, best) {
            (Self::Forbidden, _) => 0.0,
            (Self::Admitted, Self::Preferred) => BESIDE_PREFERRED,
            _ => 1.0,
        }
    }

    /// `word` is in lower case, with nothing but its letters and digits.
    pub(super) fn named(word: &str) -> Self {
        // "Forbidden fruit" is a comment.
        let is = |name: &&str| {
            word.strip_prefix(name)
                .is_some_and(|rest| ["", "term", "termadmnsts", "benennung"].contains(&rest))
        };
        if FORBIDDEN.iter().any(is) {
            Self::Forbidden
        } else if PREFERRED.iter().any(is) {
            Self::Preferred
        } else {
            Self::Admitted
        }
    }
}
