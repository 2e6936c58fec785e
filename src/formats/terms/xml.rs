//! TBX of 2008 and 2019, TMX and MultiTerm differ in their elements' names, and in little else:
//! a concept holds a group for each language, and that holds a group for each term.

use std::path::Path;

use foldhash::HashMap;

use super::{Cause, Entry, Term, direction};
use crate::error::{Error, Result};
use crate::formats::sheet::Flags;
use crate::formats::xml::{Document, Element};
use crate::language::{Expected, Language};
use crate::progress::Progress;
use crate::text::single_spaced;

const ROOTS: [&str; 4] = ["martif", "tbx", "tmx", "mtf"];
const CONCEPTS: [&str; 4] = ["termEntry", "conceptEntry", "tu", "conceptGrp"];
const LANGUAGES: [&str; 4] = ["langSet", "langSec", "tuv", "languageGrp"];
const TERM_GROUPS: [&str; 4] = ["tig", "ntig", "termSec", "termGrp"];
const TERMS: [&str; 2] = ["term", "seg"];
/// These hold another format's markup, and no words.
const CODES: [&str; 5] = ["bpt", "ept", "it", "ph", "ut"];
/// These point to something else, or record who changed the entry, so they hold no flag.
const REFERENCES: [&str; 4] = ["ref", "xref", "transacGrp", "termCompList"];

/// A concept with its terms in all languages.
struct Concept {
    line: usize,
    terms: Vec<Labelled>,
}

struct Labelled {
    language: Language,
    term: Term,
    has_unknown_entity: bool,
}

pub(super) fn entries(
    path: &Path,
    document: &Document,
    expected: &Expected,
    progress: &dyn Progress,
) -> Result<Vec<Entry>> {
    let root = document.root();
    if !ROOTS.contains(&root.as_str()) {
        let help = "terms come as TBX, TMX, MultiTerm's XML, gettext PO, a spreadsheet or columns of text";
        return Err(Error::in_file(path, format!("the file holds <{root}>, which is no termbase"), help));
    }
    let mut concepts = Vec::new();
    let mut languages = HashMap::default();
    document.records(&CONCEPTS, |element| concepts.push(concept(&element, &mut languages)))?;

    let all_terms = concepts.iter().flat_map(|concept| &concept.terms);
    let [source, target] = direction(path, all_terms.map(|labelled| &labelled.language), expected, progress)?;
    let entry = |concept: Concept| {
        let mut entry = Entry { line: concept.line, ..Entry::default() };
        for Labelled { language, term, has_unknown_entity } in concept.terms {
            let side = match language {
                _ if language == source => &mut entry.sources,
                _ if language == target => &mut entry.targets,
                _ => continue,
            };
            side.push(term);
            if has_unknown_entity {
                entry.fault = Some(Cause::UnknownEntity);
            }
        }
        entry
    };
    Ok(concepts.into_iter().map(entry).collect())
}

/// `languages` remembers what each label means, since looking one up takes a while.
fn concept(element: &Element, languages: &mut HashMap<String, Option<Language>>) -> Concept {
    let of_concept = flags(element);
    let mut terms = Vec::new();
    for group in element.find(&LANGUAGES) {
        let mut labelled = group.find(&["language"]).into_iter().chain([group]);
        let Some(label) = labelled.find_map(|holder| holder.attribute("lang").or(holder.attribute("type")))
        else {
            continue;
        };
        let named = || Language::named(label).or_else(|| label.parse().ok());
        let Some(language) = languages.entry(label.to_owned()).or_insert_with(named) else { continue };

        let of_language = of_concept.and(flags(group));
        let mut holders = group.find(&TERM_GROUPS);
        if holders.is_empty() {
            holders.push(group);
        }
        terms.extend(holders.into_iter().filter_map(|holder| term(holder, language, of_language)));
    }
    Concept { line: element.line, terms }
}

fn term(holder: &Element, language: &Language, inherited: Flags) -> Option<Labelled> {
    let element = *holder.find(&TERMS).first()?;
    let text = element.text_with(&|name| CODES.contains(&name).then_some(""));
    let text = single_spaced(&text);
    if text.is_empty() {
        return None;
    }
    // An `ntig` keeps the term's own fields one level further down.
    let own =
        holder.children().filter(|child| child.name == "termGrp").map(flags).fold(flags(holder), Flags::and);
    let term = Term { text, region: language.region().to_owned(), flags: inherited.and(own) };
    Some(Labelled { language: language.clone(), term, has_unknown_entity: element.has_unknown_entity })
}

/// What an element's own fields say, without those of the languages and terms below it.
fn flags(element: &Element) -> Flags {
    let mut fields = Vec::new();
    fields.extend(element.attribute("weblate-flags").map(|value| ("flags", value.to_owned())));
    collect_fields(element, &mut fields);
    Flags::of(fields.iter().map(|(name, value)| (*name, value.as_str())))
}

fn collect_fields<'a>(element: &'a Element, fields: &mut Vec<(&'a str, String)>) {
    for child in element.children() {
        let name = child.name.as_str();
        if [&LANGUAGES[..], &TERM_GROUPS, &TERMS, &REFERENCES].iter().any(|names| names.contains(&name)) {
            continue;
        }
        if name.ends_with("Grp") {
            collect_fields(child, fields);
        } else {
            fields.push((child.attribute("type").unwrap_or(name), child.text()));
        }
    }
}
