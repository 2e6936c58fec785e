//! A file of pairs or terms, whose content tells whether it is a sheet, XML or gettext PO.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::sheet::{Numbers, Sheet, is_workbook};
use super::xml::{Document, is_xml};
use crate::error::{Error, Result};
use crate::io::Input;

/// A PO file's first message comes after its comments, which may hold a whole licence.
const PO_PREAMBLE_BYTES: usize = 1 << 16;
const MOST_PO_BYTES: usize = 256 << 20;

static PO_START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)^(?:\s*#[^\n]*\n)*\s*(?:msgctxt|msgid) +""#).expect("a valid pattern")
});

pub enum Content {
    Sheet(Sheet),
    Xml(Document),
    Po(Vec<u8>),
}

impl Content {
    pub fn of(path: &Path, numbers: Numbers) -> Result<Self> {
        let mut input = Input::open_any(path)?;
        if is_workbook(&mut input)? {
            return Sheet::of_workbook(input, numbers).map(Self::Sheet);
        }
        let mut input = input.into_text()?;
        if is_xml(&mut input)? {
            Document::read(input).map(Self::Xml)
        } else if PO_START.is_match(&input.peek(PO_PREAMBLE_BYTES)?) {
            read_po(input).map(Self::Po)
        } else {
            Sheet::read(input).map(Self::Sheet)
        }
    }
}

fn read_po(mut input: Input) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if input.append_to(&mut bytes, MOST_PO_BYTES + 1)? > MOST_PO_BYTES {
        let problem = format!("the PO file is larger than the limit of {} MiB", MOST_PO_BYTES >> 20);
        return Err(Error::in_file(input.path(), problem, "split it"));
    }
    Ok(bytes)
}
