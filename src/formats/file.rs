//! Reads a dictionary or a termbase, and tells from its first bytes whether it is a sheet, XML or gettext PO.
//! The caller then hands the content to the parser for that format.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::sheet::{Sheet, WorkbookNumbers, is_workbook};
use super::xml::{Document, is_xml};
use crate::error::{Error, Result};
use crate::io::Input;

/// How far to look for a PO file's first message. The comments before it may hold a whole licence.
const PO_PREAMBLE_BYTES: usize = 1 << 16;
/// A PO file is read into memory whole, so a larger one is refused.
const MAX_PO_BYTES: usize = 256 << 20;

/// Matches the start of a PO file: any comments, and then a message.
static PO_START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)^(?:\s*#[^\n]*\n)*\s*(?:msgctxt|msgid) +""#).expect("a valid pattern")
});

/// A whole file in memory, by its kind.
pub enum FileContent {
    /// A workbook, or any text that is neither XML nor PO.
    Sheet(Sheet),
    Xml(Document),
    /// The unparsed bytes of a PO file, decompressed and without a byte-order mark. UTF-16 that had such a
    /// mark has become UTF-8.
    Po(Vec<u8>),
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
        } else if PO_START.is_match(&input.peek(PO_PREAMBLE_BYTES)?) {
            read_po(input).map(Self::Po)
        } else {
            Sheet::of_text(input).map(Self::Sheet)
        }
    }
}

fn read_po(mut input: Input) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if input.append_to(&mut bytes, MAX_PO_BYTES + 1)? > MAX_PO_BYTES {
        let problem = format!("the PO file is larger than the limit of {} MiB", MAX_PO_BYTES >> 20);
        return Err(Error::in_file(input.path(), problem, "split it"));
    }
    Ok(bytes)
}
