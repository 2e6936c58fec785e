//! How a job names its Moses system.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::moses::ini::Ini;
use crate::moses::system::System;

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct SystemFiles {
    /// The Moses system's ini
    #[arg(long)]
    pub ini: Option<PathBuf>,
    /// A text phrase table, in place of an ini
    #[arg(long, value_name = "PT")]
    pub table: Option<PathBuf>,
}

impl SystemFiles {
    pub fn open(&self) -> Result<Option<System>> {
        match (&self.ini, &self.table) {
            (Some(_), Some(_)) => Err(Error::call(
                "both an ini and a table are named",
                "give only one; the ini names its table",
            )),
            (Some(ini), None) => System::from_ini(Ini::read(ini)?).map(Some),
            (None, table) => Ok(table.as_deref().map(System::from_table)),
        }
    }

    pub fn require(&self) -> Result<System> {
        self.open()?.ok_or_else(|| Error::call("no Moses system is named", "give --ini or --table"))
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.ini.iter_mut().chain(&mut self.table)
    }
}
