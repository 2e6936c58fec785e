//! Reads a term's flags from the fields beside it: its status, whether it is translated at all, and
//! whether its case matters.
//!
//! A field has a name and a value. It is a cell with its column's heading, or an element of a
//! termbase's XML. A field can state a property such as "forbidden" in two ways: as its value
//! (`status: forbidden`), or as its name with a yes (`forbidden: TRUE`). Names and values are compared
//! after they are normalised to lower-case letters and digits.

use std::borrow::Cow;

use super::status::TermStatus;
use crate::lexicon::CaseRule;

/// The values that mean yes.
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
/// The values that mean no.
const NO: &[&str] =
    &["false", "no", "n", "0", "nein", "falsch", "non", "faux", "falso", "não", "нет", "ложь"];
/// The properties that mark a term as never translated.
const DO_NOT_TRANSLATE: &[&str] = &[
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
/// A "no" in a field with one of these names marks the term as never translated.
const TRANSLATABLE: &[&str] =
    &["translatable", "istranslatable", "entrytranslatable", "translate", "translationneeded"];
/// A "no" in a field with one of these names forbids the term.
const ALLOWED: &[&str] = &["allowed", "permitted", "erlaubt", "zulässig"];
/// The properties that make a term's case matter.
const CASE_SENSITIVE: &[&str] = &["casesensitive", "iscasesensitive", "casesensitivity", "matchcase", "case"];
/// A field whose name contains one of these words is meant for a status.
const STATUS_NAMES: &[&str] = &["status", "normativeauthorization", "forbidden", "preferred"];
/// A field whose name contains one of these words holds running text or another term. It is ignored, unless
/// its name also marks it as a status field.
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

/// What a termbase states about a term, besides its text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TermFlags {
    pub status: TermStatus,
    /// Whether the term is never translated, but kept as it is.
    pub is_never_translated: bool,
    pub case: CaseRule,
}

impl TermFlags {
    /// Reads the flags from each field's name and value. A name is empty in a sheet without a header.
    pub fn of<'a>(fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut flags = Self::default();
        let mut status_of_status_fields = TermStatus::Admitted;
        for (name, value) in fields {
            let name = normalised(name);
            let is_status_field = contains_any(&name, STATUS_NAMES);
            if !is_status_field && contains_any(&name, PROSE_NAMES) {
                continue;
            }
            let of_field = Self::of_field(&name, value);
            if is_status_field {
                status_of_status_fields = status_of_status_fields.max(of_field.status);
            }
            flags = flags.merged_with(of_field);
        }

        // A status field that prefers or forbids the term overrules all other fields, such as a note that
        // says "obsolete".
        if status_of_status_fields != TermStatus::Admitted {
            flags.status = status_of_status_fields;
        }
        flags
    }

    /// Combines two sets of flags. "Forbidden" wins over "preferred", and that over "admitted". "Never
    /// translated" and "case-sensitive" hold if either set says so, and "case-insensitive" wins over an
    /// unstated rule.
    pub fn merged_with(self, other: Self) -> Self {
        Self {
            status: self.status.max(other.status),
            is_never_translated: self.is_never_translated || other.is_never_translated,
            case: self.case.max(other.case),
        }
    }

    /// Whether `text` by itself states a flag, as "forbidden" or "DNT" does.
    pub(super) fn is_flag_name(text: &str) -> bool {
        Self::of([("", text)]) != Self::default()
    }

    /// Whether a cell in the place of a target says "do not translate".
    pub fn says_do_not_translate(text: &str) -> bool {
        // The first letter and the length rule out most targets, without the cost of normalising them.
        text.trim_start_matches(['(', '[', '<']).starts_with(['d', 'D'])
            && text.len() <= "(do not translate)".len()
            && ["donottranslate", "donttranslate", "dnt"].contains(&&*normalised(text))
    }

    /// Whether a field holds a forbidden term: its name forbids, as "Do not use" does, and its value is not
    /// empty, a yes, a no or a status.
    pub(super) fn is_forbidden_term(name: &str, value: &str) -> bool {
        TermStatus::named(&normalised(name)) == TermStatus::Forbidden && !is_flag_value(&normalised(value))
    }

    /// Whether a field has "status" in its `name`, which must be normalised already, and a value whose
    /// meaning lexfill does not know.
    pub(super) fn is_unknown_status(name: &str, value: &str) -> bool {
        name.contains("status")
            && !is_flag_value(&normalised(value))
            && Self::of_field(name, value) == Self::default()
    }

    /// Reads the flags of one field, whose `name` is already normalised.
    fn of_field(name: &str, value: &str) -> Self {
        let answer = normalised(value);
        if YES.contains(&&*answer) {
            return Self::of_property(name);
        }
        if NO.contains(&&*answer) {
            return Self {
                status: if ALLOWED.contains(&name) { TermStatus::Forbidden } else { TermStatus::Admitted },
                is_never_translated: TRANSLATABLE.contains(&name),
                case: if CASE_SENSITIVE.contains(&name) { CaseRule::Insensitive } else { CaseRule::Unstated },
            };
        }
        // The tools memoQ and Weblate list several properties in one field.
        let properties = value.split([';', ',']).map(|property| Self::of_property(&normalised(property)));
        properties.fold(Self::default(), Self::merged_with)
    }

    /// Returns the flags of a term that has a normalised `property`, such as "isforbidden" or "readonly".
    fn of_property(property: &str) -> Self {
        let case = if CASE_SENSITIVE.contains(&property) {
            CaseRule::Sensitive
        } else if property == "caseinsensitive" {
            CaseRule::Insensitive
        } else {
            CaseRule::Unstated
        };
        let status = TermStatus::named(property.strip_prefix("is").unwrap_or(property));
        Self { status, is_never_translated: DO_NOT_TRANSLATE.contains(&property), case }
    }
}

/// Whether a normalised value is empty, a yes, a no or a known status.
fn is_flag_value(value: &str) -> bool {
    value.is_empty() || YES.contains(&value) || NO.contains(&value) || TermStatus::is_known(value)
}

/// Keeps only the letters and digits of `text`, in lower case.
fn normalised(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Cow::Borrowed(text);
    }
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn contains_any(name: &str, words: &[&str]) -> bool {
    !name.is_empty() && words.iter().any(|word| name.contains(word))
}

#[cfg(test)]
mod tests {
    use super::TermStatus::*;
    use super::*;

    #[test]
    fn a_status_is_a_value_or_a_field_name_with_a_yes_but_never_running_text() {
        for (fields, status) in [
            (&[("status", "deprecatedTerm-admn-sts")][..], Forbidden),
            (&[("", "Do not use")], Forbidden),
            (&[("usage", "Preferred")], Preferred),
            (&[("forbidden", "TRUE"), ("preferred", "TRUE")], Forbidden),
            (&[("forbidden", "false")], Admitted),
            // "NonTerm" is memoQ's word for a forbidden term.
            (&[("Term_Info", "CasePermissive;NonTerm")], Forbidden),
            // A value that only starts with a status is none, and a context is ignored whatever it says.
            (&[("note", "forbidden fruit")], Admitted),
            (&[("context", "Rejected.")], Admitted),
            (&[("administrativeStatus", "preferredTerm-admn-sts"), ("note", "obsolete")], Preferred),
        ] {
            assert_eq!(TermFlags::of(fields.iter().copied()).status, status, "{fields:?}");
        }
    }

    #[test]
    fn never_translating_and_matching_case_are_recognised_in_various_spellings() {
        for field in [
            ("translatable", "no"),
            ("Do not translate", "x"),
            ("flags", "terminology, read-only"),
            ("", "DNT"),
        ] {
            assert!(TermFlags::of([field]).is_never_translated, "{field:?}");
        }
        assert!(!TermFlags::of([("translatable", "yes")]).is_never_translated);
        let case = |field| TermFlags::of([field]).case;
        assert_eq!(case(("is_case_sensitive", "True")), CaseRule::Sensitive);
        assert_eq!(case(("case sensitive", "false")), CaseRule::Insensitive);
        // Neither of these properties of memoQ is read as a rule for case.
        assert_eq!(case(("Term_Info", "CasePermissive;HalfPrefix")), CaseRule::Unstated);
    }
}
