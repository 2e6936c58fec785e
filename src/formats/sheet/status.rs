//! What a glossary says of a translation's standing.

/// How TBX, TermWeb, memoQ, Weblate and people start to say each, without blanks and in lower case.
const PREFERRED: [&str; 6] = ["preferred", "recommended", "bevorzugt", "vorzugs", "préféré", "preferido"];
const FORBIDDEN: [&str; 15] = [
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
const YES: [&str; 7] = ["true", "yes", "y", "x", "1", "ja", "wahr"];

/// Of several, the greatest holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Admitted,
    Preferred,
    Forbidden,
}

impl Status {
    /// A field's `value` names a status, or says yes to the one that is the field's `name`.
    pub fn of_field(name: &str, value: &str) -> Self {
        // As memoQ lists a term's properties.
        if value.split(';').any(|property| property == "NonTerm") {
            return Self::Forbidden;
        }
        Self::named(if YES.iter().any(|yes| yes.eq_ignore_ascii_case(value)) { name } else { value })
    }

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

    fn named(text: &str) -> Self {
        if !text.starts_with(char::is_alphabetic) {
            return Self::Admitted;
        }
        let letters: String =
            text.chars().filter(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).collect();
        // "Forbidden fruit" is a comment.
        let is = |name: &&str| {
            letters
                .strip_prefix(name)
                .is_some_and(|rest| ["", "term", "termadmnsts", "benennung"].contains(&rest))
        };
        match () {
            () if FORBIDDEN.iter().any(is) => Self::Forbidden,
            () if PREFERRED.iter().any(is) => Self::Preferred,
            () => Self::Admitted,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Status::*;
    use super::*;

    #[test]
    fn a_status_is_named_or_ticked() {
        for (name, value, status) in [
            ("status", "deprecatedTerm-admn-sts", Forbidden),
            ("", "Do not use", Forbidden),
            ("usage", "Preferred", Preferred),
            ("forbidden", "TRUE", Forbidden),
            ("forbidden", "false", Admitted),
            ("note", "forbidden fruit", Admitted),
        ] {
            assert_eq!(Status::of_field(name, value), status, "{value}");
        }
    }
}
