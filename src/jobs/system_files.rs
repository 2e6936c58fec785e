//! How a job names its Moses system.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::io::Codec;
use crate::moses::ini::Ini;
use crate::moses::system::{Help, System};

/// A Moses system, and what its files cannot say.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct SystemFiles {
    /// The system's moses.ini.
    pub ini: Option<PathBuf>,
    /// A text phrase table, in place of an ini.
    pub table: Option<PathBuf>,
    /// The encoding of the system's files and of its text, such as latin1; by default, utf-8.
    pub encoding: Option<Codec>,
    /// Your Moses program, to ask which words a binarised table knows.
    pub moses: Option<PathBuf>,
    /// The words that a binarised table does not know, as Moses' -output-unknowns lists them.
    pub unknowns: Option<PathBuf>,
    /// The words of a binary language model, one a line, with or without counts.
    pub target_vocabulary: Option<PathBuf>,
    /// Accept a text that does not seem tokenised, escaped or cased like the table.
    pub as_is: bool,
}

impl SystemFiles {
    pub(crate) fn open(&self) -> Result<Option<System>> {
        let system = match (&self.ini, &self.table) {
            (Some(_), Some(_)) => {
                return Err(Error::call(
                    "both an ini and a table are named",
                    "give only one; the ini names its table",
                ));
            }
            (Some(ini), None) => Some(System::from_ini(Ini::read(ini)?)?),
            (None, table) => table.as_deref().map(System::from_table),
        };
        Ok(system.map(|system| self.complete(system)))
    }

    pub(crate) fn require(&self) -> Result<System> {
        self.open()?.ok_or_else(|| Error::call("no Moses system is named", "give --ini or --table"))
    }

    /// Adds what an ini cannot say.
    pub(crate) fn complete(&self, mut system: System) -> System {
        system.syntax.codec = self.encoding.unwrap_or_default();
        system.help = Help {
            moses: self.moses.clone(),
            unknowns: self.unknowns.clone(),
            target_vocabulary: self.target_vocabulary.clone(),
        };
        system
    }

    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [&mut self.ini, &mut self.table, &mut self.unknowns, &mut self.target_vocabulary]
            .into_iter()
            .flatten()
    }
}
