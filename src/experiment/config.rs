//! An experiment's TOML file. Paths in it are relative to the file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::keys::{Document, Keys};
use crate::error::Result;
use crate::io::read_lines;
use crate::pipeline::augment::Augmenting;
use crate::pipeline::train::Training;

pub struct Config {
    pub sets: Vec<Set>,
    pub models: Vec<Model>,
    pub systems: Vec<System>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Tables {
    set: Vec<Keys>,
    model: Vec<Keys>,
    system: Vec<Keys>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Set {
    pub name: String,
    pub source: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Model {
    pub name: String,
    #[serde(flatten)]
    pub training: Training,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct System {
    pub name: String,
    #[serde(flatten)]
    pub augmenting: Augmenting,
}

impl Config {
    /// A system's `model` names one of the file's models, which will be trained into `folder`.
    pub fn read(path: &Path, folder: &Path) -> Result<Self> {
        let document = Document { path, text: &read_lines(path)?.join("\n") };
        let tables: Tables = document.parse()?;
        let mut config = Self {
            sets: tables.set.iter().map(|keys| document.settings(keys)).collect::<Result<_>>()?,
            models: tables.model.iter().map(|keys| document.settings(keys)).collect::<Result<_>>()?,
            systems: tables.system.iter().map(|keys| document.settings(keys)).collect::<Result<_>>()?,
        };
        let resolve = |named: &mut PathBuf| *named = path.with_file_name(&named);
        config.sets.iter_mut().for_each(|set| resolve(&mut set.source));
        config.models.iter_mut().flat_map(|model| model.training.paths_mut()).for_each(resolve);
        for System { augmenting, .. } in &mut config.systems {
            let model = augmenting.model.take();
            augmenting.paths_mut().for_each(resolve);
            augmenting.model = model.map(|name| model_path(folder, &name.to_string_lossy()));
        }
        Ok(config)
    }
}

pub fn model_path(folder: &Path, name: &str) -> PathBuf {
    folder.join("models").join(format!("{name}.model"))
}
