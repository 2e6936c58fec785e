//! Glossaries in gettext's PO format, as Weblate, Pootle and poterminology keep them.

use std::path::Path;

use ferrocat_po::{PoItem, parse_po_bytes};

use super::alternatives::Side;
use super::{Cause, Entry, Term, alternatives};
use crate::error::{Error, Result};
use crate::formats::sheet::Flags;
use crate::language::{Expected, Language};

pub(super) fn entries(path: &Path, bytes: &[u8], expected: &Expected) -> Result<Vec<Entry>> {
    let file = parse_po_bytes(bytes).map_err(|error| {
        let problem = format!("this gettext PO file cannot be read: {}", error.message());
        let help = "check it with msgfmt, and convert it with msgconv --to-code=UTF-8";
        match error.position() {
            Some(position) => Error::at_line(path, position.line(), problem, help),
            None => Error::in_file(path, problem, help),
        }
    })?;
    let language_in = |key: &str| {
        let header = file.headers.iter().find(|header| header.key.eq_ignore_ascii_case(key))?;
        Language::named(&header.value)
    };
    // By gettext's convention, the messages themselves are English.
    let of_messages = language_in("X-Source-Language").unwrap_or_else(Language::english);
    let is_reversed = is_reversed(path, &of_messages, language_in("Language").as_ref(), expected)?;
    Ok(file.items.iter().map(|item| entry(item, is_reversed)).collect())
}

/// Whether the file translates from the system's target language into its source language.
fn is_reversed(
    path: &Path,
    of_messages: &Language,
    of_translations: Option<&Language>,
    expected: &Expected,
) -> Result<bool> {
    let Some(of_translations) = of_translations else { return Ok(false) };
    let likeliest = expected.likeliest();
    let is_target =
        |language: &Language| likeliest.target_lang.as_ref().map(|target| target.is_like(language));
    let is_source = likeliest.source_lang.as_ref().is_some_and(|source| source.is_like(of_translations));
    match is_target(of_translations) {
        Some(true) => Ok(false),
        _ if is_source && is_target(of_messages) != Some(false) => Ok(true),
        None => Ok(false),
        Some(false) => Err(Error::in_file(
            path,
            format!(
                "the PO file translates into {of_translations}, which is not the system's target language"
            ),
            "give the file for the system's own languages, or correct --source-lang and --target-lang",
        )),
    }
}

/// A plural message gives only its singular, whose forms are found like any other term's.
fn entry(item: &PoItem, is_reversed: bool) -> Entry {
    let flags = Flags::of(item.flags.iter().map(|flag| ("flags", flag.as_str())));
    let mut sides = [item.msgid.trim(), item.msgstr.first().unwrap_or_default().trim()];
    if is_reversed && !flags.is_kept {
        sides.reverse();
    }
    let terms = |text: &str, other: &str, side: Side| {
        let listed = alternatives::split(text, other, side).into_iter().filter(|text| !text.is_empty());
        listed.map(|text| Term { text, flags, ..Term::default() }).collect()
    };
    let is_unfinished = item.obsolete || item.flags.iter().any(|flag| flag == "fuzzy");
    Entry {
        line: 0,
        sources: terms(sides[0], sides[1], Side::Source),
        targets: terms(sides[1], sides[0], Side::Target),
        fault: is_unfinished.then_some(Cause::Unfinished),
    }
}
