//! Reads a bilingual dictionary into a list of [`DictionaryPair`]s, which serve as seed pairs or as a test
//! set.
//!
//! A dictionary is a sheet (`columns.rs`), Apertium's XML (`apertium.rs`) or FreeDict's TEI (`tei.rs`).
//! Wikipedia's links between languages are a kind of dictionary too, and are read by [`mediawiki`].
//! [`titles`] reduces the title of such a page to the word or phrase that would stand in a text.

mod apertium;
mod columns;
pub mod mediawiki;
mod pair;
mod tei;
#[cfg(test)]
mod tests;
pub mod titles;

use std::path::{Path, PathBuf};

pub use self::pair::DictionaryPair;
use super::file::FileContent;
use super::sheet::{Sheet, WorkbookNumbers};
use super::xml::Document;
use crate::error::{Error, Result};
use crate::language::ExpectedLanguages;
use crate::progress::Progress;

/// The pairs of one dictionary file, with the system's source language as their source.
pub struct Dictionary {
    pub path: PathBuf,
    pub pairs: Vec<DictionaryPair>,
    /// The pairs that the file lists only to rule them out.
    pub forbidden: Vec<DictionaryPair>,
}

impl Dictionary {
    /// Reads a dictionary that has its sources first, or a sheet that names its languages. `expected` has the
    /// system's languages.
    pub fn read(path: &Path, expected: &ExpectedLanguages, progress: &dyn Progress) -> Result<Self> {
        DictionaryFile::open(path)?.read(expected, false, progress)
    }

    /// Gives each alternative in a cell such as "boat, ship" a pair of its own. This is a separate step
    /// because it would be wrong for titles such as "Paris, Texas".
    pub fn split_alternatives(self) -> Self {
        let split = |pairs: Vec<DictionaryPair>| {
            pairs.into_iter().flat_map(DictionaryPair::split_alternatives).collect()
        };
        Self { pairs: split(self.pairs), forbidden: split(self.forbidden), ..self }
    }
}

/// A dictionary file that is loaded, but whose direction is yet to be chosen. Training opens its
/// dictionaries first, so that a bad file fails early, and only later knows the system's languages.
pub struct DictionaryFile {
    path: PathBuf,
    content: DictionaryContent,
}

enum DictionaryContent {
    /// A sheet's columns can be chosen only once the languages are known.
    Sheet(Sheet),
    /// XML gives its pairs at once, in the file's own direction.
    Pairs(Vec<DictionaryPair>),
}

impl DictionaryFile {
    /// Loads the file at `path`, and fails if it is in no dictionary's format. Whether it has any pairs is
    /// checked only by [`Self::read`].
    pub fn open(path: &Path) -> Result<Self> {
        // A workbook's numbers are not rounded as it displays them, since they may be probabilities.
        let content = match FileContent::read(path, WorkbookNumbers::AllDigits)? {
            FileContent::Sheet(sheet) => DictionaryContent::Sheet(sheet),
            FileContent::Xml(document) => DictionaryContent::Pairs(read_xml(path, &document)?),
            FileContent::Po(_) | FileContent::Json(_) => {
                let help = "a glossary in this format goes to `augment --terms`";
                return Err(Error::in_file(
                    path,
                    "this is a gettext PO or JSON file, and no dictionary",
                    help,
                ));
            }
        };
        Ok(Self { path: path.to_owned(), content })
    }

    /// Extracts the pairs. `is_reversed` says that the file has its targets first. If a sheet names its
    /// languages and the system's `expected` ones are known, those decide the direction instead.
    pub fn read(
        self,
        expected: &ExpectedLanguages,
        is_reversed: bool,
        progress: &dyn Progress,
    ) -> Result<Dictionary> {
        let mut dictionary = Dictionary { path: self.path, pairs: Vec::new(), forbidden: Vec::new() };
        match self.content {
            DictionaryContent::Pairs(pairs) if is_reversed => {
                dictionary.pairs =
                    pairs.into_iter().map(|pair| DictionaryPair::new(pair.target, pair.source)).collect();
            }
            DictionaryContent::Pairs(pairs) => dictionary.pairs = pairs,
            DictionaryContent::Sheet(sheet) => {
                let by_status = columns::read(sheet, expected, is_reversed, progress)?;
                dictionary.pairs = by_status.usable;
                dictionary.forbidden = by_status.forbidden;
            }
        }

        if dictionary.pairs.is_empty() && dictionary.forbidden.is_empty() {
            let help = "give a source word and a target word on each line, or an Apertium bilingual .dix";
            return Err(Error::in_file(&dictionary.path, "the file holds no word pairs", help));
        }
        Ok(dictionary)
    }
}

fn read_xml(path: &Path, document: &Document) -> Result<Vec<DictionaryPair>> {
    match document.root_name().as_str() {
        "dictionary" => apertium::read(document),
        "TEI" | "TEI.2" => tei::read(document),
        root => {
            let help = "a dictionary is columns of text, an Apertium .dix or FreeDict's TEI; \
                a termbase goes to `augment --terms`";
            Err(Error::in_file(path, format!("the file holds <{root}>, which is no dictionary"), help))
        }
    }
}
