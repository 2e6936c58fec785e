//! TEI as FreeDict writes it: an `<entry>` has headwords in `<orth>`, and translations in the
//! `<quote>`s of `<cit type="trans">`, or in older files in `<tr>`.

use super::Pair;
use crate::error::Result;
use crate::formats::xml::{Document, Element};

pub(super) fn read(document: &Document) -> Result<Vec<Pair>> {
    let mut pairs = Vec::new();
    document.records(&["entry"], |entry| {
        let targets: Vec<String> = entry.find(&["cit", "tr"]).into_iter().flat_map(translations).collect();
        let own_forms = entry.children().filter(|child| child.name == "form");
        let headwords = own_forms.flat_map(Element::children).filter(|child| child.name == "orth");
        for source in
            headwords.map(Element::text).filter(|source| !source.is_empty()).take(super::MOST_ALTERNATIVES)
        {
            pairs.extend(targets.iter().map(|target| Pair::new(&source, target)));
        }
    })?;
    Ok(pairs)
}

fn translations(element: &Element) -> impl Iterator<Item = String> {
    let holders = match element.attribute("type") {
        _ if element.name == "tr" => vec![element],
        Some("trans" | "translation") => element.children().filter(|child| child.name == "quote").collect(),
        _ => Vec::new(),
    };
    holders.into_iter().map(Element::text).filter(|target| !target.is_empty())
}
