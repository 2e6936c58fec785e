//! The settings by which a job names its Moses system, and the opening of that system.
//!
//! A system is named by its moses.ini, or by a bare phrase table. Further settings supply what those files do
//! not say: their encoding, and the words of binarised tables and language models.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::io::Codec;
use crate::moses::ini::Ini;
use crate::moses::system::{BinaryFileAids, System};

/// The files of a Moses system, and what lexfill needs to know to read them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct SystemFiles {
    /// The system's moses.ini.
    pub ini: Option<PathBuf>,
    /// A text phrase table, in place of an ini, or as the text form of the ini's binarised table.
    pub table: Option<PathBuf>,
    /// The encoding of the system's files and of its text, such as latin1; by default, utf-8.
    pub encoding: Option<Codec>,
    /// The Moses program, which is run to ask which words a binarised table knows.
    pub moses: Option<PathBuf>,
    /// A file of the words that a binarised table does not know, as Moses' -output-unknowns lists them.
    pub unknowns: Option<PathBuf>,
    /// A file of the words of a language model that lexfill cannot read, one a line, with or without counts.
    pub target_vocabulary: Option<PathBuf>,
    /// Whether to accept a text that does not seem tokenised, escaped or cased like the table.
    pub as_is: bool,
}

impl SystemFiles {
    /// Opens the system, or returns `None` if none is named.
    pub(crate) fn open(&self) -> Result<Option<System>> {
        let Some(ini) = &self.ini else {
            return Ok(self.table.as_deref().map(|table| self.complete(System::from_table(table))));
        };
        let system = System::from_ini(Ini::read(ini)?)?;
        if self.table.is_some() && system.main_table().is_text {
            return Err(Error::call(
                "both an ini and a table are named, but the ini's table is text already",
                "give only one; --table goes with an ini whose table is binarised",
            ));
        }
        Ok(Some(self.complete(system)))
    }

    /// Opens the system, for a job that cannot do without one.
    pub(crate) fn require(&self) -> Result<System> {
        self.open()?.ok_or_else(|| Error::call("no Moses system is named", "give --ini or --table"))
    }

    /// Gives a `system` the settings that neither an ini nor a table holds: the encoding, and the means to
    /// learn the words of binarised files. `as_is` is not among them, since each job reads it from `self`.
    pub(crate) fn complete(&self, mut system: System) -> System {
        system.syntax.codec = self.encoding.unwrap_or_default();
        system.aids = BinaryFileAids {
            text_table: if system.main_table().is_text { None } else { self.table.clone() },
            moses: self.moses.clone(),
            unknowns: self.unknowns.clone(),
            target_vocabulary: self.target_vocabulary.clone(),
        };
        system
    }

    /// The paths of the input files that are set. They are mutable so that an experiment can resolve them
    /// against its TOML file's folder. `moses` is a program, and is left out.
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [&mut self.ini, &mut self.table, &mut self.unknowns, &mut self.target_vocabulary]
            .into_iter()
            .flatten()
    }
}
