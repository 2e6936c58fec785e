//! Reads the pairs of a bilingual dictionary (`.dix`) of Apertium, a rule-based translation system.
//!
//! In this file, "entry" is Apertium's word for an element `<e>`, and a "form" is one pair of texts that it
//! gives. An entry spells out its left and its right side from a sequence of parts:
//!
//! - `<p><l>house</l><r>casa</r></p>` adds a text to each side.
//! - `<i>AT&amp;T</i>` adds the same text to both.
//! - `<par n="plural"/>` continues with each entry of the paradigm `<pardef n="plural">`, so one entry
//!   can give both "house, casa" and "houses, casas".
//!
//! Within a text, `<b/>` is a space and `<s/>` a grammatical tag, which is dropped. An entry that is
//! restricted to one direction is used all the same, since its pair is still a translation.

use foldhash::HashMap;

use super::pair::DictionaryPair;
use crate::error::Result;
use crate::formats::xml::{Document, Element};

/// An entry or a paradigm keeps only its first forms, up to this many. Paradigms in a row multiply their
/// numbers of forms, and an entry with more than this usually spells out numerals or the like.
const MAX_FORMS: usize = 64;
/// A form with a longer side is dropped. Paradigms that build on each other could otherwise double a side's
/// length at each step, until memory runs out.
const MAX_SIDE_BYTES: usize = 256;

/// The two sides of one form of an entry, or of a part of it.
#[derive(Clone, Default, PartialEq)]
struct BilingualForm {
    left: String,
    right: String,
}

/// The forms of each paradigm that has been defined so far, by its name.
type Paradigms = HashMap<String, Vec<BilingualForm>>;

/// Returns a pair for each form that has text on both sides, with the left side as the source. A paradigm's
/// own entries give no pairs by themselves: they only continue the entries that name the paradigm.
pub(super) fn read(document: &Document) -> Result<Vec<DictionaryPair>> {
    let mut paradigms = Paradigms::default();
    let mut pairs = Vec::new();
    document.for_each_record(&["pardef", "e"], |record| {
        if record.name == "e" {
            for BilingualForm { left, right } in forms_of_entry(&record, &paradigms) {
                if !left.is_empty() && !right.is_empty() {
                    pairs.push(DictionaryPair::new(left, right));
                }
            }
        } else {
            let mut forms = Vec::new();
            for form in record.children().flat_map(|entry| forms_of_entry(entry, &paradigms)) {
                add_within_limits(&mut forms, form);
            }
            paradigms.insert(record.attribute("n").unwrap_or_default().to_owned(), forms);
        }
    })?;
    Ok(pairs)
}

/// Returns the ways to join one form of each of the entry's parts, as far as [`add_within_limits`] allows.
fn forms_of_entry(entry: &Element, paradigms: &Paradigms) -> Vec<BilingualForm> {
    // The attribute `i="yes"` tells Apertium to ignore the entry.
    let is_ignored = entry.attribute("i") == Some("yes");
    if is_ignored {
        return Vec::new();
    }

    let mut forms = vec![BilingualForm::default()];
    for part in entry.children() {
        let continuations = forms_of_part(part, paradigms);
        for start in std::mem::take(&mut forms) {
            for continuation in &continuations {
                let left = format!("{}{}", start.left, continuation.left);
                let right = format!("{}{}", start.right, continuation.right);
                add_within_limits(&mut forms, BilingualForm { left, right });
            }
        }
    }
    forms
}

fn forms_of_part(part: &Element, paradigms: &Paradigms) -> Vec<BilingualForm> {
    let text_of = |element: &Element| element.text_replacing(&|name| (name == "b").then_some(" "));
    let side = |name| part.outermost_descendants(&[name]).into_iter().map(text_of).collect::<String>();
    let paradigm = || paradigms.get(part.attribute("n")?).cloned();
    // An unknown element, or a paradigm that is not defined earlier in the file, has one empty form, which
    // leaves the entry as it is.
    let empty_form = || vec![BilingualForm::default()];

    match part.name.as_str() {
        // `<ig>` is a variant of `<i>` for the invariable words of a phrase.
        "i" | "ig" => vec![BilingualForm { left: text_of(part), right: text_of(part) }],
        "p" => vec![BilingualForm { left: side("l"), right: side("r") }],
        "par" => paradigm().unwrap_or_else(empty_form),
        // A regular expression cannot be spelled out, so its entry gets no forms.
        "re" => Vec::new(),
        _ => empty_form(),
    }
}

/// Adds `form` unless it is there already, a side of it is too long, or the list is full.
fn add_within_limits(forms: &mut Vec<BilingualForm>, form: BilingualForm) {
    let is_short = form.left.len().max(form.right.len()) <= MAX_SIDE_BYTES;
    if is_short && forms.len() < MAX_FORMS && !forms.contains(&form) {
        forms.push(form);
    }
}
