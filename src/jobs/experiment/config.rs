//! Reads an experiment's TOML file into settings.
//!
//! The file has general keys, and any number of `[[set]]`, `[[model]]`, `[[domain]]` and `[[system]]` tables;
//! configs/demo.toml is an example. A model's keys include the flags of `train`, a domain's those of `adapt`,
//! and a system's those of `augment`. Paths may hold environment variables such as `${DATA}`. A relative path
//! starts from the file's folder or, if it begins with a variable, from the working directory.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::document::{Document, Keys};
use super::repeat::expand_tables;
use crate::error::{Error, Result};
use crate::io::read_lines;
use crate::jobs::adapt::Adapting;
use crate::jobs::augment::Augmenting;
use crate::jobs::compare::Scoring;
use crate::jobs::evaluate::Matching;
use crate::jobs::system_files::SystemFiles;
use crate::jobs::train::Training;

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{(\w+)\}").expect("a valid pattern"));

/// The contents of an experiment's file, with its paths resolved.
pub struct ExperimentFile {
    pub path: PathBuf,
    pub general: GeneralSettings,
    pub sets: Vec<Named<TestSet>>,
    pub models: Vec<Named<ModelSettings>>,
    /// The systems to adapt to a domain. Such a table's `model` is the name of a `[[model]]`, or a path.
    pub domains: Vec<Named<DomainSettings>>,
    pub systems: Vec<Named<SystemSettings>>,
}

/// The file's TOML tables as they are written, with their positions for error messages.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RawTables {
    set: Vec<Spanned<Keys>>,
    model: Vec<Spanned<Keys>>,
    domain: Vec<Spanned<Keys>>,
    system: Vec<Spanned<Keys>>,
}

/// The keys at the top of the file, which hold for the whole experiment.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct GeneralSettings {
    /// Flags for Moses or the embedded decoder, spelled as in Moses.
    pub decoder_flags: Vec<String>,
    /// The settings of the metrics. Its languages are also the default for models and systems.
    #[serde(flatten)]
    pub scoring: Scoring,
    /// The default `prepare` and `finish` commands, for test sets that have none of their own.
    #[serde(flatten)]
    pub pipelines: Pipelines,
    /// The default for the domains' key of this name.
    pub prepare_target: Option<Pipeline>,
}

/// The settings of one TOML table, with its `name` key.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Named<T> {
    pub name: String,
    #[serde(flatten)]
    pub settings: T,
}

/// A `[[set]]`: a text to translate, and its references if it has any.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestSet {
    pub source: PathBuf,
    pub reference: Vec<PathBuf>,
    #[serde(flatten)]
    pub pipelines: Pipelines,
}

/// A `[[model]]`: how to train a model, and how to evaluate it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelSettings {
    /// A dictionary to evaluate the model on.
    pub test: Option<PathBuf>,
    /// The model is also trained and evaluated with each of these numbers of seed words, for a learning
    /// curve.
    pub sweep: Vec<NonZeroUsize>,
    /// The ways in which the model's translation may match one in `test` without being equal to it, such as
    /// by its lemma.
    #[serde(flatten)]
    pub matching: Matching,
    #[serde(flatten)]
    pub training: Training,
}

/// A `[[domain]]`: how to adapt a system.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct DomainSettings {
    /// The commands that turn a raw source text into what the system reads.
    pub prepare: Option<Pipeline>,
    /// The commands that turn a raw target text into what the system writes.
    pub prepare_target: Option<Pipeline>,
    #[serde(flatten)]
    pub adapting: Adapting,
}

/// A `[[system]]`: a Moses system, and how to augment it. Its `ini` is a path or the name of a `[[domain]]`.
/// Its `model` is a path, or the name of a `[[model]]` or of a `[[domain]]`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SystemSettings {
    /// The names of the test sets to translate; by default, all. A `*` at a name's end stands for anything.
    sets: Vec<String>,
    #[serde(flatten)]
    pub augmenting: Augmenting,
}

/// The user's own commands for before and after decoding.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pipelines {
    /// The commands that turn a raw source into the decoder's input, such as a tokeniser.
    pub prepare: Option<Pipeline>,
    /// The commands that turn the decoder's output into the text to be scored, such as a detokeniser.
    pub finish: Option<Pipeline>,
}

/// Commands, each a program with its arguments. Each command reads what the one before it printed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a command is a list of arguments, as in [\"tokenizer.perl\", \"-l\", \"en\"], and several are a list of such lists"
)]
pub enum Pipeline {
    Several(Vec<Vec<String>>),
    One(Vec<String>),
}

impl Pipeline {
    pub fn commands(&self) -> &[Vec<String>] {
        match self {
            Self::Several(commands) => commands,
            Self::One(command) => std::slice::from_ref(command),
        }
    }

    fn commands_mut(&mut self) -> &mut [Vec<String>] {
        match self {
            Self::Several(commands) => commands,
            Self::One(command) => std::slice::from_mut(command),
        }
    }
}

impl SystemSettings {
    /// Whether the system is to translate the test set with the name `set`.
    pub fn translates(&self, set: &str) -> bool {
        let matches_set = |pattern: &String| match pattern.strip_suffix('*') {
            Some(prefix) => set.starts_with(prefix),
            None => pattern == set,
        };
        self.sets.is_empty() || self.sets.iter().any(matches_set)
    }
}

impl ExperimentFile {
    pub fn read(path: &Path) -> Result<Self> {
        let document = Document { path, text: &read_lines(path)?.join("\n") };
        let tables: RawTables = document.parse()?;
        // `Keys` maps each key of one TOML table to its value. Here that table is the whole file.
        let mut general_keys: Keys = document.parse()?;
        general_keys.retain(|key, _| !["set", "model", "domain", "system"].contains(&key.get_ref().as_str()));

        let mut file = Self {
            path: path.to_owned(),
            general: document.settings(&general_keys)?,
            sets: read_tables(&document, &tables.set)?,
            models: read_tables(&document, &tables.model)?,
            domains: read_tables(&document, &tables.domain)?,
            systems: read_tables(&document, &tables.system)?,
        };
        file.inherit_general_settings();
        file.expand_commands()?;
        file.resolve_paths()?;
        Ok(file)
    }

    /// The names of the models, of the domains, and of the systems.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let models = self.models.iter().map(|model| model.name.as_str());
        let domains = self.domains.iter().map(|domain| domain.name.as_str());
        models.chain(domains).chain(self.systems.iter().map(|system| system.name.as_str()))
    }

    /// Finds the `[[model]]` that the value of a `model` key names. Returns `None` if that is a file.
    pub fn model_named(&self, value: Option<&Path>) -> Option<&Named<ModelSettings>> {
        self.models.iter().find(|model| value == Some(Path::new(&model.name)))
    }

    /// Finds the `[[domain]]` that the value of an `ini` or `model` key names.
    pub fn domain_named(&self, value: Option<&Path>) -> Option<&Named<DomainSettings>> {
        self.domains.iter().find(|domain| value == Some(Path::new(&domain.name)))
    }

    /// The files of the user's own system that a `[[system]]` starts from, before any adapting.
    pub fn general_system<'a>(&'a self, job: &'a Augmenting) -> &'a SystemFiles {
        self.domain_named(job.system.ini.as_deref())
            .map_or(&job.system, |domain| &domain.settings.adapting.training.system)
    }

    /// Gives the general pipelines and languages to the tables that have none of their own.
    fn inherit_general_settings(&mut self) {
        let general = &self.general;
        for set in &mut self.sets {
            let pipelines = &mut set.settings.pipelines;
            pipelines.prepare = pipelines.prepare.take().or(general.pipelines.prepare.clone());
            pipelines.finish = pipelines.finish.take().or(general.pipelines.finish.clone());
        }
        for model in &mut self.models {
            let training = &mut model.settings.training;
            training.languages = training.languages.or(&general.scoring.languages);
        }
        for domain in &mut self.domains {
            let DomainSettings { prepare, prepare_target, adapting } = &mut domain.settings;
            *prepare = prepare.take().or(general.pipelines.prepare.clone());
            *prepare_target = prepare_target.take().or(general.prepare_target.clone());
            adapting.training.languages = adapting.training.languages.or(&general.scoring.languages);
        }
        for system in &mut self.systems {
            let augmenting = &mut system.settings.augmenting;
            augmenting.languages = augmenting.languages.or(&general.scoring.languages);
        }
    }

    /// Fills in the variables in the commands of the sets and the domains. An argument with a slash is taken for a path, so a
    /// variable at its start is made absolute. Other relative paths stay as they are, since the commands run
    /// in the file's folder.
    fn expand_commands(&mut self) -> Result<()> {
        let mut pipelines = Vec::new();
        for set in &mut self.sets {
            pipelines.extend([&mut set.settings.pipelines.prepare, &mut set.settings.pipelines.finish]);
        }
        for domain in &mut self.domains {
            pipelines.extend([&mut domain.settings.prepare, &mut domain.settings.prepare_target]);
        }
        for argument in pipelines.into_iter().flatten().flat_map(Pipeline::commands_mut).flatten() {
            *argument = expand_variables(&self.path, argument, argument.contains('/'))?;
        }
        Ok(())
    }

    /// Fills in the variables in all paths, and resolves relative paths against the file's folder. An empty
    /// path, such as that of a missing key, stays empty.
    fn resolve_paths(&mut self) -> Result<()> {
        // The name of a `[[model]]` or a `[[domain]]` is no path, and stays as it is.
        let mut names: Vec<PathBuf> = self.models.iter().map(|model| (&model.name).into()).collect();
        names.extend(self.domains.iter().map(|domain| (&domain.name).into()));
        let names_among = |values: &[&Option<PathBuf>]| -> Vec<PathBuf> {
            values.iter().copied().flatten().filter(|value| names.contains(value)).cloned().collect()
        };

        let mut paths: Vec<&mut PathBuf> = self.general.scoring.synonyms.iter_mut().collect();
        for set in &mut self.sets {
            paths.push(&mut set.settings.source);
            paths.extend(&mut set.settings.reference);
        }
        for model in &mut self.models {
            let ModelSettings { test, matching, training, .. } = &mut model.settings;
            paths.extend(training.paths_mut().chain(test).chain(&mut matching.lemmas));
        }
        for domain in &mut self.domains {
            let job = &mut domain.settings.adapting;
            let used_names = names_among(&[&job.model]);
            paths.extend(job.paths_mut().filter(|path| !used_names.contains(path)));
        }
        for system in &mut self.systems {
            let job = &mut system.settings.augmenting;
            let used_names = names_among(&[&job.model, &job.system.ini]);
            paths.extend(job.paths_mut().filter(|path| !used_names.contains(path)));
        }

        let folder = self.path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        for path in paths {
            let expanded = expand_variables(&self.path, &path.to_string_lossy(), true)?;
            if !expanded.is_empty() {
                *path = folder.join(expanded);
            }
        }
        Ok(())
    }
}

/// Reads all TOML tables of one kind. `like` makes a table inherit an earlier one's keys, and `for` repeats
/// it with other values of its own variables (see `repeat.rs`). The tables' names become file names, so they
/// must pass [`is_safe_file_name`], and differ in more than ASCII case.
fn read_tables<T: Default + Serialize + DeserializeOwned>(
    document: &Document<'_>,
    tables: &[Spanned<Keys>],
) -> Result<Vec<Named<T>>> {
    let mut all: Vec<Named<T>> = Vec::new();
    for table in expand_tables(document, tables)? {
        let next: Named<T> = document.settings(&table.keys)?;
        let is_taken = all.iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&next.name));
        if is_taken || !is_safe_file_name(&next.name) {
            return Err(document.error(
                table.offset,
                format!("the name {:?} is missing, taken or not plain", next.name),
                "give each table a name of its own, made of letters, digits and - _ + .",
            ));
        }
        all.push(next);
    }
    Ok(all)
}

fn is_safe_file_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_+.".contains(letter))
}

/// Replaces each `${NAME}` in the value `written` by that environment variable, and fails if one is not set.
/// If the value `is_path` and starts with a variable, that variable's value is made an absolute path. `file`
/// is the experiment's, and serves only for the error.
fn expand_variables(file: &Path, written: &str, is_path: bool) -> Result<String> {
    let mut text = written.to_owned();
    for found in VARIABLE.captures_iter(written) {
        let (placeholder, [name]) = found.extract();
        let unset = || {
            Error::in_file(
                file,
                format!("the variable {name} is not set"),
                "export it, or write the path out",
            )
        };
        let mut value = std::env::var(name).map_err(|_| unset())?;
        // The user set the variable in a shell, so a relative path in it starts from the working directory,
        // and not from the file's folder.
        if is_path && text.starts_with(placeholder) {
            value = std::path::absolute(&value).map_err(|_| unset())?.display().to_string();
        }
        text = text.replace(placeholder, &value);
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_fails, file};

    #[test]
    fn a_table_repeats_and_inherits() {
        // `for` makes two models of the first table. The second inherits `for` and `dictionary`, and has its
        // own `rank`.
        let text = "[[model]]\nname = 'a.${x}'\nfor = [{ x = 'es' }, { x = 'it' }]\ndictionary = ['/${x}']\nrank = 1\n\
            [[model]]\nname = 'b.${x}'\nlike = 'a.${x}'\nrank = 2\n";
        let mut shown = Vec::new();
        for model in ExperimentFile::read(file(text).path()).unwrap().models {
            let job = model.settings.training;
            shown.push(format!(
                "{} {} {}",
                model.name,
                job.dictionary[0].display(),
                job.settings.rank.unwrap()
            ));
        }
        assert_eq!(shown, ["a.es /es 1", "a.it /it 1", "b.es /es 2", "b.it /it 2"]);
        assert_fails(
            ExperimentFile::read(file(text.replace("like = 'a", "like = 'c")).path()),
            ":6: `like` names no earlier table",
        );
    }

    #[test]
    fn a_wrong_key_or_value_is_reported_with_its_line() {
        for (key, message) in [
            ("rnak = 1", ":3: unknown key `rnak`"),
            ("rank = 'low'", ":3: `rank`: invalid type: string \"low\", expected whole number"),
            ("lambda = nan", ":3: `lambda`: invalid type"),
        ] {
            assert_fails(
                ExperimentFile::read(file(format!("[[model]]\nname = 'a'\n{key}\n")).path()),
                message,
            );
        }
    }
}
