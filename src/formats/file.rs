//! Reads a dictionary or a termbase, and tells from its first bytes whether it is a sheet, XML, gettext PO or JSON.
//! The caller then hands the content to the parser for that format.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::sheet::{Sheet, WorkbookNumbers, is_workbook};
use super::xml::{Document, is_xml};
use crate::error::{Error, Result};
use crate::io::Input;

/// How far to look for a file's first message or key. The comments of a PO file may hold a whole licence.
const PREAMBLE_BYTES: usize = 1 << 16;
/// A PO or JSON file is read into memory whole, so a larger one is refused.
const MAX_BYTES: usize = 256 << 20;

/// Matches the start of a PO file: any comments, and then a message.
static PO_START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)^(?:\s*#[^\n]*\n)*\s*(?:msgctxt|msgid) +""#).expect("a valid pattern")
});

/// Matches the start of a JSON object: its first key, or its end.
static JSON_START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)^\s*\{\s*(?:"(?:[^"\\\n]|\\.)*"\s*:|\}\s*$)"#).expect("a valid pattern")
});

/// A whole file in memory, by its kind.
pub enum FileContent {
    /// A workbook, or any text of no other kind.
    Sheet(Sheet),
    Xml(Document),
    /// The unparsed bytes of a PO file, decompressed and without a byte-order mark. UTF-16 that had such a
    /// mark has become UTF-8.
    Po(Vec<u8>),
    /// Those of a JSON file.
    Json(Vec<u8>),
}

impl FileContent {
    /// Reads the file at `path`. `numbers` says how a workbook's numbers become text, and matters for no
    /// other file.
    pub fn read(path: &Path, numbers: WorkbookNumbers) -> Result<Self> {
        // `open_any` accepts archives, since a workbook may be one. `into_text` refuses them.
        let mut input = Input::open_any(path)?;
        if is_workbook(&mut input)? {
            return Sheet::of_workbook(input, numbers).map(Self::Sheet);
        }

        let mut input = input.into_text()?;
        if is_xml(&mut input)? {
            Document::read(input).map(Self::Xml)
        } else if PO_START.is_match(&input.peek(PREAMBLE_BYTES)?) {
            read_whole(input, "PO").map(Self::Po)
        } else if JSON_START.is_match(&input.peek(PREAMBLE_BYTES)?) {
            read_whole(input, "JSON").map(Self::Json)
        } else {
            Sheet::of_text(input).map(Self::Sheet)
        }
    }
}

fn read_whole(mut input: Input, format: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if input.append_to(&mut bytes, MAX_BYTES + 1)? > MAX_BYTES {
        let problem = format!("the {format} file is larger than the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Error::in_file(input.path(), problem, "split it"));
    }
    Ok(bytes)
}
