//! What a glossary says of a translation's standing.

/// How TBX, TermWeb, memoQ, Weblate and people start to say each, without blanks and in lower case.
const PREFERRED: [&str; 6] = ["preferred", "recommended", "bevorzugt", "vorzugs", "préféré", "preferido"];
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

/// The usual words for the rest.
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

    /// Whether a status, given as for [`Self::named`], has a meaning that is known.
    pub(super) fn is_known(word: &str) -> bool {
        Self::named(word) != Self::Admitted || ADMITTED.iter().any(|name| word.starts_with(name))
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
