//! Reads the concepts of a termbase in XML: TBX of 2008 or 2019, TMX, or MultiTerm's export.
//!
//! These formats differ in little but their elements' names. A concept holds a group for each
//! language, which holds a group for each term. In TBX of 2008 that is:
//!
//! ```text
//! <termEntry><langSet xml:lang="de"><tig><term>Platte</term></tig></langSet> ... </termEntry>
//! ```
//!
//! A field is an element that describes a term. Fields state *flags*: the term's status, whether it is never
//! translated, and whether its case matters. They may stand on any of the three levels, and hold for all
//! terms below. Where levels disagree, the stronger flag wins on whichever level it stands, as "forbidden"
//! does over "preferred" (see [`TermFlags::merged_with`]).

use std::path::Path;

use foldhash::HashMap;

use super::concept::{Concept, DropReason, Term, choose_direction_among};
use crate::error::{Error, Result};
use crate::formats::sheet::TermFlags;
use crate::formats::sheet::languages::Direction;
use crate::formats::xml::{Document, Element};
use crate::language::{ExpectedLanguages, Language};
use crate::progress::Progress;
use crate::text::single_spaced;

/// The root elements of TBX 2008, TBX 2019, TMX and MultiTerm.
const ROOTS: [&str; 4] = ["martif", "tbx", "tmx", "mtf"];
/// The elements that hold one concept.
const CONCEPTS: [&str; 4] = ["termEntry", "conceptEntry", "tu", "conceptGrp"];
/// The elements that hold a concept's terms in one language.
const LANGUAGE_GROUPS: [&str; 4] = ["langSet", "langSec", "tuv", "languageGrp"];
/// The elements that hold one term with its fields. TMX has none, so there the language's group stands in.
const TERM_GROUPS: [&str; 4] = ["tig", "ntig", "termSec", "termGrp"];
/// The elements that hold a term's text.
const TERM_TEXTS: [&str; 2] = ["term", "seg"];
/// The elements within a term's text that hold another format's markup, such as HTML tags, and no words.
const INLINE_CODES: [&str; 5] = ["bpt", "ept", "it", "ph", "ut"];
/// The elements that point to something else, record who changed the concept, or list a term's components,
/// and so hold no flags.
const WITHOUT_FLAGS: [&str; 4] = ["ref", "xref", "transacGrp", "termCompList"];

/// A concept with its terms in all of the file's languages.
struct MultilingualConcept {
    /// The concept's line in the file.
    line: usize,
    terms: Vec<TermWithLanguage>,
}

struct TermWithLanguage {
    term: Term,
    language: Language,
    /// Whether the term's text has an XML entity that could not be expanded. If the term is in one of the two
    /// chosen languages, its whole concept is then dropped.
    has_unknown_entity: bool,
}

/// The language that each label, such as "en-US" or "Deutsch", stands for, or `None` if it names none.
/// Looking one up is slow.
type LanguageCache = HashMap<String, Option<Language>>;

/// Returns the document's concepts, each with only its terms in the two languages that fit the system's
/// `expected` ones. A file with a single language gives concepts without targets, which suits words to keep.
pub(super) fn concepts(
    path: &Path,
    document: &Document,
    expected: &ExpectedLanguages,
    progress: &dyn Progress,
) -> Result<Vec<Concept>> {
    let root = document.root_name();
    if !ROOTS.contains(&root.as_str()) {
        let help = "terms come as TBX, TMX, MultiTerm's XML, gettext PO, a spreadsheet or columns of text";
        return Err(Error::in_file(path, format!("the file holds <{root}>, which is no termbase"), help));
    }

    let mut concepts = Vec::new();
    let mut languages = LanguageCache::default();
    document.for_each_record(&CONCEPTS, |element| {
        concepts.push(MultilingualConcept::of(&element, &mut languages))
    })?;

    let all_terms = concepts.iter().flat_map(|concept| &concept.terms);
    let direction = choose_direction_among(path, all_terms.map(|term| &term.language), expected, progress)?;
    Ok(concepts.into_iter().map(|concept| concept.narrowed_to(&direction)).collect())
}

impl MultilingualConcept {
    /// Reads a concept's element. A language's group is skipped if its language cannot be told.
    fn of(element: &Element, languages: &mut LanguageCache) -> Self {
        let concept_flags = flags_of(element);
        let mut terms = Vec::new();
        for language_group in element.outermost_descendants(&LANGUAGE_GROUPS) {
            let Some(language) = language_of(language_group, languages) else { continue };
            let inherited_flags = concept_flags.merged_with(flags_of(language_group));

            let mut term_groups = language_group.outermost_descendants(&TERM_GROUPS);
            if term_groups.is_empty() {
                term_groups.push(language_group);
            }
            for term_group in term_groups {
                terms.extend(term_in(term_group, language, inherited_flags));
            }
        }
        Self { line: element.line, terms }
    }

    /// Keeps only the terms in the two languages of `direction`, whatever their regions.
    fn narrowed_to(self, direction: &Direction) -> Concept {
        let mut concept = Concept { line: self.line, ..Concept::default() };
        for TermWithLanguage { term, language, has_unknown_entity } in self.terms {
            if language == direction.source {
                concept.sources.push(term);
            } else if language == direction.target {
                concept.targets.push(term);
            } else {
                continue;
            }
            if has_unknown_entity {
                concept.known_drop_reason = Some(DropReason::UnknownEntity);
            }
        }
        concept
    }
}

/// Returns a group's language. MultiTerm names it in the `lang` or `type` of an element `<language>`, and the
/// others in the group's own `xml:lang`, which is looked up without its prefix.
fn language_of<'a>(group: &Element, languages: &'a mut LanguageCache) -> Option<&'a Language> {
    let mut elements = group.outermost_descendants(&["language"]).into_iter().chain([group]);
    let label = elements.find_map(|element| element.attribute("lang").or(element.attribute("type")))?;
    // `named` knows the names and codes of the larger languages. `parse` also takes any other code.
    let look_up = || Language::named(label).or_else(|| label.parse().ok());
    languages.entry(label.to_owned()).or_insert_with(look_up).as_ref()
}

/// Reads the term in a term group, without its [`INLINE_CODES`]. Returns `None` if it has no text.
fn term_in(group: &Element, language: &Language, inherited_flags: TermFlags) -> Option<TermWithLanguage> {
    let element = *group.outermost_descendants(&TERM_TEXTS).first()?;
    let text = single_spaced(&element.text_replacing(&|name| INLINE_CODES.contains(&name).then_some("")));
    if text.is_empty() {
        return None;
    }

    let mut flags = inherited_flags.merged_with(flags_of(group));
    // An `<ntig>` keeps the term's fields one level further down.
    for inner_group in group.children().filter(|child| child.name == "termGrp") {
        flags = flags.merged_with(flags_of(inner_group));
    }
    Some(TermWithLanguage {
        term: Term { text, region: language.region().to_owned(), flags },
        language: language.clone(),
        has_unknown_entity: element.has_unknown_entity,
    })
}

/// Returns the flags in an element's own fields, without those of the languages and terms below it.
fn flags_of(element: &Element) -> TermFlags {
    let mut fields = Vec::new();
    // The tool Weblate writes its flags, such as "forbidden", into an attribute.
    if let Some(value) = element.attribute("weblate-flags") {
        fields.push(("flags", value.to_owned()));
    }
    collect_fields(element, &mut fields);
    TermFlags::of(fields.iter().map(|(name, value)| (*name, value.as_str())))
}

/// Appends the name and value of each field of `element`. `<descrip type="Status">` has the name "Status",
/// and a field without a `type` has its element's name.
fn collect_fields<'a>(element: &'a Element, fields: &mut Vec<(&'a str, String)>) {
    let non_fields = [&LANGUAGE_GROUPS[..], &TERM_GROUPS, &TERM_TEXTS, &WITHOUT_FLAGS];
    for child in element.children() {
        let name = child.name.as_str();
        if non_fields.iter().any(|names| names.contains(&name)) {
            continue;
        }
        // An element such as `<descripGrp>` only wraps fields.
        if name.ends_with("Grp") {
            collect_fields(child, fields);
        } else {
            fields.push((child.attribute("type").unwrap_or(name), child.text()));
        }
    }
}
