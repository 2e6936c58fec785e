//! What the fields beside a term say about it: its status, whether it is translated at all, and
//! whether its case matters. A field is a column of a sheet, or an element of a termbase's XML.

use std::borrow::Cow;

use super::Status;
use crate::lexicon::CaseRule;

/// All names and values below are in lower case, with nothing but their letters and digits.
const YES: &[&str] = &[
    "true",
    "yes",
    "y",
    "x",
    "1",
    "ja",
    "wahr",
    "oui",
    "vrai",
    "sí",
    "si",
    "verdadero",
    "sim",
    "vero",
    "да",
    "истина",
];
const NO: &[&str] =
    &["false", "no", "n", "0", "nein", "falsch", "non", "faux", "falso", "não", "нет", "ложь"];
/// A field of this name says yes, or has this value, if the term is never translated.
const KEPT: &[&str] = &[
    "donottranslate",
    "donttranslate",
    "dnt",
    "nontranslatable",
    "untranslatable",
    "nottranslatable",
    "notranslate",
    "readonly",
    "nichtübersetzen",
];
/// A field of this name says no to the same effect.
const TRANSLATED: &[&str] =
    &["translatable", "istranslatable", "entrytranslatable", "translate", "translationneeded"];
/// A field of this name says no if the term is forbidden.
const ALLOWED: &[&str] = &["allowed", "permitted", "erlaubt", "zulässig"];
const CASE_SENSITIVE: &[&str] = &["casesensitive", "iscasesensitive", "casesensitivity", "matchcase", "case"];
/// The name of a field that states a status has one of these in it.
const STATUS_NAMES: &[&str] = &["status", "normativeauthorization", "forbidden", "preferred"];
/// The name of a field that holds running text, or another term, has one of these in it.
const PROSE_NAMES: &[&str] = &[
    "context",
    "definition",
    "description",
    "example",
    "explanation",
    "ref",
    "source",
    "subject",
    "domain",
    "see",
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flags {
    pub status: Status,
    pub is_kept: bool,
    pub case: CaseRule,
}

impl Flags {
    /// From each field's name and value. A name is empty in a sheet without a header.
    pub fn of<'a>(fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut flags = Self::default();
        let mut stated: Option<Status> = None;
        for (name, value) in fields {
            let name = bare(name);
            let is_status_field = has_any(&name, STATUS_NAMES);
            if !is_status_field && has_any(&name, PROSE_NAMES) {
                continue;
            }
            let own = Self::of_field(&name, value);
            if is_status_field {
                stated = stated.max(Some(own.status));
            }
            flags = flags.and(own);
        }
        // Beside a field that makes a term preferred, a note such as "obsolete" is only a remark.
        Self { status: stated.filter(|&status| status != Status::Admitted).unwrap_or(flags.status), ..flags }
    }

    /// The stricter of each.
    pub fn and(self, other: Self) -> Self {
        Self {
            status: self.status.max(other.status),
            is_kept: self.is_kept || other.is_kept,
            case: self.case.max(other.case),
        }
    }

    /// Whether a cell in the place of a target says "do not translate".
    pub fn says_to_keep(text: &str) -> bool {
        text.trim_start_matches(['(', '[', '<']).starts_with(['d', 'D'])
            && text.len() <= "(do not translate)".len()
            && ["donottranslate", "donttranslate", "dnt"].contains(&&*bare(text))
    }

    /// Whether a field such as "Do not use" holds a term, and not a tick.
    pub(super) fn is_forbidden_term(name: &str, value: &str) -> bool {
        Status::named(&bare(name)) == Status::Forbidden && !is_answer(&bare(value))
    }

    /// Whether a field states a status whose meaning is not known.
    pub(super) fn is_unknown_status(name: &str, value: &str) -> bool {
        name.contains("status") && !is_answer(&bare(value)) && Self::of_field(name, value) == Self::default()
    }

    fn of_field(name: &str, value: &str) -> Self {
        let answer = bare(value);
        if YES.contains(&&*answer) {
            return Self::named(name);
        }
        if NO.contains(&&*answer) {
            let case =
                if CASE_SENSITIVE.contains(&name) { CaseRule::Insensitive } else { CaseRule::Unstated };
            let status = if ALLOWED.contains(&name) { Status::Forbidden } else { Status::Admitted };
            return Self { status, is_kept: TRANSLATED.contains(&name), case };
        }
        // memoQ and Weblate list several properties in one field.
        value.split([';', ',']).map(|property| Self::named(&bare(property))).fold(Self::default(), Self::and)
    }

    fn named(property: &str) -> Self {
        let case = match property {
            _ if CASE_SENSITIVE.contains(&property) => CaseRule::Sensitive,
            "caseinsensitive" => CaseRule::Insensitive,
            _ => CaseRule::Unstated,
        };
        let status = Status::named(property.strip_prefix("is").unwrap_or(property));
        Self { status, is_kept: KEPT.contains(&property), case }
    }
}

/// Whether a value says yes or no, or is a status.
fn is_answer(value: &str) -> bool {
    value.is_empty() || YES.contains(&value) || NO.contains(&value) || Status::is_known(value)
}

fn bare(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Cow::Borrowed(text);
    }
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn has_any(name: &str, parts: &[&str]) -> bool {
    !name.is_empty() && parts.iter().any(|part| name.contains(part))
}

#[cfg(test)]
mod tests {
    use super::Status::*;
    use super::*;

    #[test]
    fn a_status_is_named_or_ticked_and_prose_has_none() {
        for (fields, status) in [
            (&[("status", "deprecatedTerm-admn-sts")][..], Forbidden),
            (&[("", "Do not use")], Forbidden),
            (&[("usage", "Preferred")], Preferred),
            (&[("forbidden", "TRUE"), ("preferred", "TRUE")], Forbidden),
            (&[("forbidden", "false")], Admitted),
            (&[("Term_Info", "CasePermissive;NonTerm")], Forbidden),
            (&[("note", "forbidden fruit")], Admitted),
            (&[("context", "Rejected.")], Admitted),
            (&[("administrativeStatus", "preferredTerm-admn-sts"), ("note", "obsolete")], Preferred),
        ] {
            assert_eq!(Flags::of(fields.iter().copied()).status, status, "{fields:?}");
        }
    }

    #[test]
    fn tools_have_their_own_ways_to_say_keep_and_match_case() {
        for field in [
            ("translatable", "no"),
            ("Do not translate", "x"),
            ("flags", "terminology, read-only"),
            ("", "DNT"),
        ] {
            assert!(Flags::of([field]).is_kept, "{field:?}");
        }
        assert!(!Flags::of([("translatable", "yes")]).is_kept);
        let case = |field| Flags::of([field]).case;
        assert_eq!(case(("is_case_sensitive", "True")), CaseRule::Sensitive);
        assert_eq!(case(("case sensitive", "false")), CaseRule::Insensitive);
        assert_eq!(case(("Term_Info", "CasePermissive;HalfPrefix")), CaseRule::Unstated);
    }
}
