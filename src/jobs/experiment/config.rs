//! An experiment's TOML file. Paths in it are relative to the file, and may hold `${VARIABLES}`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::keys::{Document, Keys};
use super::pipeline::Pipelines;
use crate::error::{Error, Result};
use crate::io::read_lines;
use crate::jobs::augment::Augmenting;
use crate::jobs::compare::Scoring;
use crate::jobs::evaluate::Matching;
use crate::jobs::train::Training;

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{(\w+)\}").expect("a valid pattern"));

pub struct Config {
    pub path: PathBuf,
    pub general: General,
    pub sets: Vec<Named<Set>>,
    pub models: Vec<Named<Model>>,
    pub systems: Vec<Named<System>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tables {
    set: Vec<Spanned<Keys>>,
    model: Vec<Spanned<Keys>>,
    system: Vec<Spanned<Keys>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct General {
    /// For either decoder, spelled as in Moses.
    pub decoder_flags: Vec<String>,
    #[serde(flatten)]
    pub scoring: Scoring,
    /// For the sets that have none of their own.
    #[serde(flatten)]
    pub pipelines: Pipelines,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Named<T> {
    pub name: String,
    #[serde(flatten)]
    pub settings: T,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Set {
    pub source: PathBuf,
    pub reference: Vec<PathBuf>,
    #[serde(flatten)]
    pub pipelines: Pipelines,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Model {
    /// A dictionary to evaluate the model on.
    pub test: Option<PathBuf>,
    /// Numbers of seed words to train and evaluate with as well, for a curve.
    pub sweep: Vec<std::num::NonZeroUsize>,
    #[serde(flatten)]
    pub matching: Matching,
    #[serde(flatten)]
    pub training: Training,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct System {
    /// The sets that it translates, if not all. A `*` at a name's end stands for anything.
    sets: Vec<String>,
    #[serde(flatten)]
    pub augmenting: Augmenting,
}

impl System {
    pub fn translates(&self, set: &str) -> bool {
        let fits = |name: &String| name.strip_suffix('*').map_or(name == set, |start| set.starts_with(start));
        self.sets.is_empty() || self.sets.iter().any(fits)
    }
}

impl Config {
    /// A system's `model` is the name of one of the file's models, or else a path.
    pub fn read(path: &Path) -> Result<Self> {
        let document = Document { path, text: &read_lines(path)?.join("\n") };
        let (tables, mut general): (Tables, Keys) = (document.parse()?, document.parse()?);
        general.retain(|key, _| !["set", "model", "system"].contains(&key.get_ref().as_str()));
        let mut config = Self {
            path: path.to_owned(),
            general: document.settings(&general)?,
            sets: named(&document, &tables.set)?,
            models: named(&document, &tables.model)?,
            systems: named(&document, &tables.system)?,
        };
        let mut paths: Vec<&mut PathBuf> = config.general.scoring.synonyms.iter_mut().collect();
        for Set { source, reference, pipelines } in config.sets.iter_mut().map(|set| &mut set.settings) {
            let usual = config.general.pipelines.clone();
            for (own, usual) in
                [(&mut pipelines.prepare, usual.prepare), (&mut pipelines.finish, usual.finish)]
            {
                *own = own.take().or(usual);
                for word in own.iter_mut().flat_map(|pipeline| pipeline.commands_mut()).flatten() {
                    *word = expand(path, word, word.contains('/'))?;
                }
            }
            paths.extend([source].into_iter().chain(reference));
        }
        let names: Vec<PathBuf> = config.models.iter().map(|model| model.name.clone().into()).collect();
        for Model { test, matching, training, .. } in
            config.models.iter_mut().map(|model| &mut model.settings)
        {
            training.languages = training.languages.or(&config.general.scoring.languages);
            paths.extend(training.paths_mut().chain(test).chain(&mut matching.lemmas));
        }
        for system in config.systems.iter_mut().map(|system| &mut system.settings.augmenting) {
            system.languages = system.languages.or(&config.general.scoring.languages);
            let own_model = system.model.clone().filter(|model| names.contains(model));
            paths.extend(system.paths_mut().filter(move |path| Some(&**path) != own_model.as_ref()));
        }
        paths.into_iter().try_for_each(|named| resolve(path, named))?;
        Ok(config)
    }

    pub fn model_of(&self, system: &Augmenting) -> Option<&Named<Model>> {
        self.models.iter().find(|model| system.model.as_deref() == Some(Path::new(&model.name)))
    }
}

/// Names become folders, so they are plain and differ in more than case.
fn named<T: Default + Serialize + DeserializeOwned>(
    document: &Document<'_>,
    tables: &[Spanned<Keys>],
) -> Result<Vec<Named<T>>> {
    let mut all: Vec<Named<T>> = Vec::new();
    for (place, keys) in super::repeat::expand(document, tables)? {
        let next: Named<T> = document.settings(&keys)?;
        let is_plain = next.name.starts_with(char::is_alphanumeric)
            && next.name.chars().all(|letter| letter.is_alphanumeric() || "-_+.".contains(letter));
        if !is_plain || all.iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&next.name)) {
            let problem = format!("the name {:?} is missing, taken or not plain", next.name);
            return Err(document.error(
                place,
                problem,
                "give each table a name of its own, made of letters, digits and - _ + .",
            ));
        }
        all.push(next);
    }
    Ok(all)
}

fn expand(config: &Path, written: &str, is_path: bool) -> Result<String> {
    let mut text = written.to_owned();
    for found in VARIABLE.captures_iter(written) {
        let unset = || {
            Error::in_file(
                config,
                format!("the variable {} is not set", &found[1]),
                "export it, or write the path out",
            )
        };
        let value = std::env::var(&found[1]).map_err(|_| unset())?;
        // A variable is the caller's, so a path that starts with one counts from the working directory.
        let value = if is_path && text.starts_with(&found[0]) {
            std::path::absolute(&value).map_err(|_| unset())?.display().to_string()
        } else {
            value
        };
        text = text.replace(&found[0], &value);
    }
    Ok(text)
}

fn resolve(config: &Path, named: &mut PathBuf) -> Result<()> {
    let text = expand(config, &named.to_string_lossy(), true)?;
    if !text.is_empty() {
        *named = config.parent().filter(|folder| *folder != "").unwrap_or(Path::new(".")).join(text);
    }
    Ok(())
}
