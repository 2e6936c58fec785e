//! Apertium's bilingual `.dix`. An entry `<e>` of a `<section>` is built from `<l>` (left side),
//! `<r>` (right side), `<i>` (both) and `<par>` (each entry of a `<pardef>`); `<b/>` is a blank and
//! `<s/>` a tag. Direction restrictions are ignored, since such a pair is still a translation.

use foldhash::HashMap;

use super::Pair;
use crate::error::Result;
use crate::formats::xml::{Document, Element};

/// Paradigms multiply, and those that give more forms than this spell out numbers or the like.
const MOST_FORMS: usize = 64;
/// In bytes. A paradigm that names itself doubles a side at each step.
const LONGEST_SIDE: usize = 256;

type Paradigms = HashMap<String, Vec<[String; 2]>>;

pub(super) fn read(document: &Document) -> Result<Vec<Pair>> {
    let mut paradigms = Paradigms::default();
    let mut pairs = Vec::new();
    document.records(&["pardef", "e"], |record| {
        if record.name == "e" {
            let whole =
                forms(&record, &paradigms).into_iter().filter(|sides| !sides.iter().any(String::is_empty));
            pairs.extend(whole.map(|[left, right]| Pair::new(left, right)));
        } else {
            let own = distinct(record.children().flat_map(|entry| forms(entry, &paradigms)));
            paradigms.insert(record.attribute("n").unwrap_or_default().to_owned(), own);
        }
    })?;
    Ok(pairs)
}

fn forms(entry: &Element, paradigms: &Paradigms) -> Vec<[String; 2]> {
    let letters = |element: &Element| element.text_with(&|name| (name == "b").then_some(" "));
    let side = |pair: &Element, name| pair.find(&[name]).into_iter().map(letters).collect::<String>();
    let mut forms = Vec::from_iter((entry.attribute("i") != Some("yes")).then(<[String; 2]>::default));
    for part in entry.children() {
        let own = match part.name.as_str() {
            "i" | "ig" => vec![[letters(part), letters(part)]],
            "p" => vec![[side(part, "l"), side(part, "r")]],
            "re" => Vec::new(),
            _ => continue_with(part, paradigms),
        };
        let joined = |[left, right]: &[String; 2]| {
            own.iter()
                .map(|end| [format!("{left}{}", end[0]), format!("{right}{}", end[1])])
                .collect::<Vec<_>>()
        };
        forms = distinct(forms.iter().flat_map(joined));
    }
    forms
}

/// An unknown paradigm or element adds nothing.
fn continue_with(part: &Element, paradigms: &Paradigms) -> Vec<[String; 2]> {
    let named = part.attribute("n").filter(|_| part.name == "par").and_then(|name| paradigms.get(name));
    named.cloned().unwrap_or_else(|| vec![Default::default()])
}

fn distinct(forms: impl Iterator<Item = [String; 2]>) -> Vec<[String; 2]> {
    let mut kept = Vec::new();
    for form in forms.filter(|form| form.iter().all(|side| side.len() <= LONGEST_SIDE)) {
        if kept.len() < MOST_FORMS && !kept.contains(&form) {
            kept.push(form);
        }
    }
    kept
}
