//! Reads the pairs of a dictionary in TEI, the XML format that the FreeDict project uses.
//!
//! An `<entry>` has its headwords in `<form><orth>`, and its translations in `<cit type="trans"><quote>` or,
//! in older files, in `<tr>`. Each headword is paired with each translation. Examples of use, which are
//! `<cit>`s of another type, are left out.

use super::pair::{DictionaryPair, MAX_ALTERNATIVES};
use crate::error::Result;
use crate::formats::xml::{Document, Element};

/// Returns the pairs of all entries, with the headwords as their sources.
pub(super) fn read(document: &Document) -> Result<Vec<DictionaryPair>> {
    let mut pairs = Vec::new();
    document.for_each_record(&["entry"], |entry| {
        let targets = translations(&entry);
        // The number of headwords is capped, since an entry's pairs grow as headwords times translations.
        for source in headwords(&entry).take(MAX_ALTERNATIVES) {
            pairs.extend(targets.iter().map(|target| DictionaryPair::new(&source, target)));
        }
    })?;
    Ok(pairs)
}

fn headwords(entry: &Element) -> impl Iterator<Item = String> {
    let forms = entry.children().filter(|child| child.name == "form");
    let spellings = forms.flat_map(Element::children).filter(|child| child.name == "orth");
    spellings.map(Element::text).filter(|headword| !headword.is_empty())
}

/// Returns an entry's translations. Only the outermost `<cit>`s count, since one inside an example
/// translates the example.
fn translations(entry: &Element) -> Vec<String> {
    let mut texts = Vec::new();
    for element in entry.outermost_descendants(&["cit", "tr"]) {
        if element.name == "tr" {
            texts.push(element.text());
        } else if matches!(element.attribute("type"), Some("trans" | "translation")) {
            texts.extend(element.children().filter(|child| child.name == "quote").map(Element::text));
        }
    }
    texts.retain(|text| !text.is_empty());
    texts
}
