//! TBX of 2008 and 2019, TMX and MultiTerm differ in their elements' names, and in little else:
//! a concept holds a group for each language, and that a group for each term.

use std::path::Path;

use foldhash::HashMap;

use super::{Concept, Term};
use crate::formats::sheet::Status;
use crate::formats::xml::{Document, Element};
use crate::support::error::{Error, Result};
use crate::support::language::Language;

const ROOTS: [&str; 4] = ["martif", "tbx", "tmx", "mtf"];
const CONCEPTS: [&str; 4] = ["termEntry", "conceptEntry", "tu", "conceptGrp"];
const LANGUAGES: [&str; 4] = ["langSet", "langSec", "tuv", "languageGrp"];
const TERM_GROUPS: [&str; 4] = ["tig", "ntig", "termSec", "termGrp"];
const TERMS: [&str; 2] = ["term", "seg"];
/// These hold another format's markup, and no words.
const CODES: [&str; 5] = ["bpt", "ept", "it", "ph", "ut"];

pub(super) fn concepts(path: &Path, document: &Document) -> Result<Vec<Concept>> {
    let root = document.root();
    if !ROOTS.contains(&root.as_str()) {
        let help = "terms come as TBX, TMX, MultiTerm's XML, a spreadsheet or columns of text";
        return Err(Error::in_file(path, format!("the file holds <{root}>, which is no termbase"), help));
    }
    let (mut concepts, mut languages) = (Vec::new(), HashMap::<String, Option<Language>>::default());
    document.records(&CONCEPTS, |concept| {
        let mut terms = Vec::new();
        for group in concept.find(&LANGUAGES) {
            let label = group
                .find(&["language"])
                .into_iter()
                .chain([group])
                .find_map(|holder| holder.attribute("lang").or(holder.attribute("type")));
            let named = |label: &str| Language::named(label).or_else(|| label.parse().ok());
            let language = label
                .and_then(|label| languages.entry(label.to_owned()).or_insert_with(|| named(label)).clone());
            let holders = Some(group.find(&TERM_GROUPS))
                .filter(|holders| !holders.is_empty())
                .unwrap_or_else(|| vec![group]);
            terms.extend(holders.into_iter().filter_map(|holder| term(holder, language.clone()?)));
        }
        let says_no =
            |note: &&Element| note.attribute("type") == Some("Translation needed") && note.text() == "No";
        concepts.push(Concept { terms, is_kept: concept.find(&["descrip"]).iter().any(says_no) });
    })?;
    Ok(concepts)
}

fn term(holder: &Element, language: Language) -> Option<Term> {
    let text = holder.find(&TERMS).first()?.text_with(&|name| CODES.contains(&name).then_some(""));
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    (!text.is_empty()).then(|| Term { language, text, status: status(holder) })
}

/// The gravest that any field of a term gives it.
fn status(element: &Element) -> Status {
    let fields = element.children().filter(|child| !TERMS.contains(&child.name.as_str()));
    let of_field = |field: &Element| match field.children().next() {
        Some(_) => status(field),
        None => Status::of_field(field.attribute("type").unwrap_or(&field.name), &field.text()),
    };
    fields.map(of_field).max().unwrap_or_default()
}
