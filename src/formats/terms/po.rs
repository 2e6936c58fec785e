//! Reads the concepts of a glossary in gettext's PO format, as the tools Weblate, Pootle and
//! poterminology keep it.
//!
//! Each message is a concept: `msgid` has the source terms and `msgstr` the target terms. If the file's
//! header shows that it translates in the opposite direction to the system, the two are swapped, except in a
//! message that is marked as never translated.

use std::path::Path;

use ferrocat_po::{PoItem, parse_po_bytes};

use super::alternatives;
use super::concept::{Concept, DropReason, Term};
use crate::error::{Error, Result};
use crate::formats::sheet::{PairSide, TermFlags};
use crate::language::{ExpectedLanguages, Language};

/// Returns a concept for each message in `bytes`, the content of the file at `path`.
pub(super) fn concepts(path: &Path, bytes: &[u8], expected: &ExpectedLanguages) -> Result<Vec<Concept>> {
    let file = parse_po_bytes(bytes).map_err(|error| {
        let problem = format!("this gettext PO file cannot be read: {}", error.message());
        let help = "check it with msgfmt, and convert it with msgconv --to-code=UTF-8";
        match error.position() {
            Some(position) => Error::at_line(path, position.line(), problem, help),
            None => Error::in_file(path, problem, help),
        }
    })?;

    let language_in_header = |key: &str| {
        let header = file.headers.iter().find(|header| header.key.eq_ignore_ascii_case(key))?;
        Language::named(&header.value)
    };
    // Unless the header names another language, a `msgid` is English, by gettext's convention.
    let msgid_language = language_in_header("X-Source-Language").unwrap_or_else(Language::english);
    let is_reversed = match language_in_header("Language") {
        Some(msgstr_language) => is_reversed(path, &msgid_language, &msgstr_language, expected)?,
        None => false,
    };
    Ok(file.items.iter().map(|message| concept(message, is_reversed)).collect())
}

/// Whether the file translates from the system's target language into its source language.
///
/// If the target language is not known, it is enough that `msgstr` is in the source language. If it is known,
/// either `msgstr` must be in it, or the file must fit the opposite direction with both its languages.
/// Anything else is an error.
fn is_reversed(
    path: &Path,
    msgid_language: &Language,
    msgstr_language: &Language,
    expected: &ExpectedLanguages,
) -> Result<bool> {
    // These are the languages that the user stated, or else those that were guessed from the system.
    let system = expected.likeliest();
    // `is_like` tests for the same language, and takes the Norwegian codes "nb", "nn" and "no" for one.
    let translates_into_source =
        system.source_lang.as_ref().is_some_and(|source| source.is_like(msgstr_language));
    let Some(target) = &system.target_lang else { return Ok(translates_into_source) };

    if target.is_like(msgstr_language) {
        Ok(false)
    } else if translates_into_source && target.is_like(msgid_language) {
        Ok(true)
    } else {
        Err(Error::in_file(
            path,
            format!(
                "the PO file translates into {msgstr_language}, which is not the system's target language"
            ),
            "give the file for the system's own languages, or correct --source-lang and --target-lang",
        ))
    }
}

/// Makes a concept of a message. A message with plurals gives only its singular, whose inflected forms
/// are later found like those of any other term.
fn concept(message: &PoItem, is_reversed: bool) -> Concept {
    // A message's flags give its status, as "forbidden" does, or say that it is never translated, as
    // "read-only" does. They are read like the cells of a sheet's column with the heading "flags".
    let flags = TermFlags::of(message.flags.iter().map(|flag| ("flags", flag.as_str())));
    let mut source = message.msgid.trim();
    let mut target = message.msgstr.first().unwrap_or_default().trim();
    // A term that is never translated stands in `msgid`, whatever the direction.
    if is_reversed && !flags.is_never_translated {
        std::mem::swap(&mut source, &mut target);
    }

    // A text may list several terms, as in "knife, blade". A comma or a slash separates terms only if the
    // `opposite` text, that of the other language, lacks it. `side` is needed because only a source is
    // checked for being one inverted term, such as "Schraube, verzinkt".
    let terms = |text: &str, opposite: &str, side: PairSide| {
        let texts = alternatives::split(text, opposite, side).into_iter().filter(|text| !text.is_empty());
        texts.map(|text| Term { text, flags, ..Term::default() }).collect()
    };
    // In gettext, a "fuzzy" translation awaits review, and an obsolete message is commented out.
    let is_unfinished = message.obsolete || message.flags.iter().any(|flag| flag == "fuzzy");
    Concept {
        // The parser does not tell a message's line, and 0 stands for an unknown one.
        line: 0,
        sources: terms(source, target, PairSide::Source),
        targets: terms(target, source, PairSide::Target),
        known_drop_reason: is_unfinished.then_some(DropReason::Unfinished),
    }
}
