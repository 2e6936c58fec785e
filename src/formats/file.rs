//! A file of pairs or terms, whose content tells whether it is a sheet or XML.

use std::path::Path;

use super::sheet::{Sheet, is_workbook};
use super::xml::{Document, is_xml};
use crate::support::error::Result;
use crate::support::io::Input;

pub enum Content {
    Sheet(Sheet),
    Xml(Document),
}

impl Content {
    pub fn of(path: &Path) -> Result<Self> {
        if is_workbook(path) {
            return Sheet::load(path).map(Self::Sheet);
        }
        let mut input = Input::open_text(path)?;
        if is_xml(&mut input)? {
            Document::read(input).map(Self::Xml)
        } else {
            Sheet::read(input).map(Self::Sheet)
        }
    }
}
