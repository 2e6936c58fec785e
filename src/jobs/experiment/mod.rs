//! A whole experiment from one file: train, augment, decode and compare.

mod check;
mod config;
mod keys;
mod models;

mod pipeline;
mod repeat;
mod step;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use config::Config;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::config::{Named, Set};
pub use self::models::Measured;
use self::step::Step;
use crate::error::Result;
use crate::io::{Folder, Output, protect_inputs};
use crate::jobs::augment::augment;
use crate::jobs::compare::{Comparison, Entrant};
use crate::jobs::decode::{configure, translate_file};
use crate::moses::flags::Flags;
use crate::moses::ini::Ini;
use crate::moses::programs;
use crate::moses::system::System;
use crate::progress::{Progress, Silent};
use crate::report;

/// The settings of [`run`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Running {
    /// The folder to write to; by default, runs/NAME, after the file.
    pub output: Option<PathBuf>,
    /// Decode with this Moses program instead of the embedded decoder.
    pub moses: Option<PathBuf>,
    /// Do only this system or model, as one job of many; a later run compares.
    pub system: Option<String>,
}

/// Trains, augments, decodes and compares as the TOML file `config` says. Finished steps are reused.
pub fn run(job: &Running, config: &Path, seed: u64, progress: &dyn Progress) -> Result<Results> {
    let folder =
        &job.output.clone().unwrap_or_else(|| Path::new("runs").join(config.file_stem().unwrap_or_default()));
    Experiment {
        config: &Config::read(config)?,
        folder,
        moses: job.moses.as_deref(),
        only: job.system.as_deref(),
        seed,
        progress,
    }
    .run()
}

/// The names of an experiment's models and systems.
pub fn experiment_names(config: &Path) -> Result<Vec<String>> {
    let Config { models, systems, .. } = Config::read(config)?;
    Ok(models
        .into_iter()
        .map(|model| model.name)
        .chain(systems.into_iter().map(|system| system.name))
        .collect())
}

struct Experiment<'a> {
    pub config: &'a Config,
    pub folder: &'a Path,
    /// The user's Moses, in place of the embedded decoder.
    pub moses: Option<&'a Path>,
    /// One system or model to do, leaving the comparison to a later run.
    pub only: Option<&'a str>,
    pub seed: u64,
    pub progress: &'a dyn Progress,
}

/// What [`run`] measured. It prints as tables, and serialises as `results.json`.
#[derive(Default, Serialize)]
pub struct Results {
    pub(crate) models: Vec<Titled<Measured>>,
    pub(crate) comparisons: Vec<Titled<Comparison>>,
    /// The report, unless only one system was asked for.
    #[serde(skip)]
    pub page: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Titled<T> {
    pub name: String,
    #[serde(flatten)]
    pub result: T,
}

impl Experiment<'_> {
    pub fn run(&self) -> Result<Results> {
        self.check()?;
        let config = self.config;
        let is_wanted = |name: &String| self.only.is_none_or(|only| only == name);
        let systems: Vec<_> = config.systems.iter().filter(|system| is_wanted(&system.name)).collect();
        let is_needed = |name: &String| {
            systems.iter().any(|system| {
                config.model_of(&system.settings.augmenting).is_some_and(|model| model.name == *name)
            })
        };
        let mut results = Results::default();
        for model in config.models.iter().filter(|model| is_wanted(&model.name) || is_needed(&model.name)) {
            self.train(model)?;
            results.models.extend(self.evaluate(model)?);
        }
        for set in &config.sets {
            let own = systems.iter().filter(|system| system.settings.translates(&set.name));
            let prepared = self.folder.join("sets").join(&set.name).join("source.txt");
            let source = self.pipe(
                format!("source {}", set.name),
                set.settings.pipelines.prepare.as_ref(),
                &set.settings.source,
                prepared,
            )?;
            let entrants: Vec<_> = own
                .map(|system| {
                    Ok((&system.settings.augmenting.system.ini, self.translate(system, set, &source)?))
                })
                .collect::<Result<_>>()?;
            if self.only.is_none() {
                results.comparisons.extend(self.compare(set, &source, entrants)?);
            }
        }
        if self.only.is_none() {
            results.page = Some(self.write_results(&results)?);
        }
        Ok(results)
    }

    fn flags(&self) -> Result<Flags> {
        let words = self.config.general.decoder_flags.iter().flat_map(|flags| {
            if flags.starts_with('-') { crate::text::tokens(flags).collect() } else { vec![flags.as_str()] }
        });
        Flags::parse(&words.map(str::to_owned).collect::<Vec<_>>())
    }

    fn step<'a>(&self, label: String, settings: serde_json::Value, inputs: &'a [PathBuf]) -> Step<'a> {
        Step {
            record: self.folder.join("steps").join(format!("{}.json", label.replace(' ', "="))),
            label,
            settings,
            inputs,
        }
    }

    fn translate(
        &self,
        system: &Named<config::System>,
        set: &Named<Set>,
        source: &PathBuf,
    ) -> Result<Entrant> {
        let folder = self.folder.join("systems").join(&system.name).join(&set.name);
        let label = format!("{} {}", system.name, set.name);
        let mut augmenting = system.settings.augmenting.clone();
        augmenting.model =
            self.config.model_of(&augmenting).map(|model| self.model_path(model)).or(augmenting.model);
        augmenting.system.moses = augmenting.system.moses.or(self.moses.map(Path::to_owned));
        // Each set gets a sheet of its own.
        augmenting.review = augmenting.review.and_then(|path| Some(folder.join(path.file_name()?)));
        let inputs = [augmenting.inputs()?, vec![source.clone()]].concat();
        let ini = folder.join("moses.ini");
        let mut settings = augmenting.clone();
        settings.paths_mut().for_each(|path| path.clear());
        let marked: Option<PathBuf> = self
            .step(
                format!("prepare {label}"),
                json!([settings, self.seed, std::path::absolute(&folder).ok()]),
                &inputs,
            )
            .run(self.progress, || {
                if !augmenting.has_translations() && augmenting.dev.dev_source.is_none() {
                    return copy_ini(&augmenting.system.require()?, &folder)
                        .map(|()| (None, vec![ini.clone()]));
                }
                let summary =
                    augment(&augmenting, std::slice::from_ref(source), &folder, self.seed, self.progress)?;
                self.progress.summary(&format!("{label}: {summary}"));
                Ok((summary.marked.first().cloned(), summary.files))
            })?;

        let (source, translations) = (marked.as_ref().unwrap_or(source), folder.join("translation.txt"));
        let inputs = [
            System::from_ini(Ini::read_under(&ini, &self.flags()?)?)?.files(),
            [source.clone()].into_iter().chain(self.moses.map(programs::locate)).collect(),
        ]
        .concat();
        protect_inputs(&translations, inputs.iter().chain(&set.settings.reference))?;
        let step = self.step(format!("decode {label}"), json!(self.config.general.decoder_flags), &inputs);
        step.run(self.progress, || {
            self.decode(&ini, source, &translations).map(|()| ((), vec![translations.clone()]))
        })?;
        Ok(Entrant {
            name: system.name.clone(),
            translations: self.pipe(
                format!("finish {label}"),
                set.settings.pipelines.finish.as_ref(),
                &translations,
                folder.join("finished.txt"),
            )?,
            lexicon: augmenting.has_translations().then(|| folder.join("lexicon.tsv")),
        })
    }

    fn decode(&self, ini: &Path, source: &Path, translations: &Path) -> Result<()> {
        let folder = Folder::open(translations.parent().unwrap_or(self.folder), "translation", &[])?;
        let translations = &folder.join(translations.file_name().unwrap_or_default());
        folder.claim(translations)?;
        let mut output = Output::create(translations)?;
        if let Some(moses) = self.moses {
            self.progress.begin("decoding with Moses", 0);
            let printed = programs::decode(moses, ini, &self.flags()?, &programs::read_for_moses(source)?)?;
            output.fill(|output| output.write_all(&printed))?;
        } else {
            translate_file(
                &configure(ini, &self.flags()?)?,
                source,
                &mut output,
                translations,
                self.progress,
            )?;
        }
        folder.publish(vec![output])
    }

    /// Systems that start from the same ini are compared with the first of them.
    fn compare(
        &self,
        set: &Named<Set>,
        source: &Path,
        entrants: Vec<(&Option<PathBuf>, Entrant)>,
    ) -> Result<Vec<Titled<Comparison>>> {
        let mut groups: Vec<(&Option<PathBuf>, Vec<Entrant>)> = Vec::new();
        for (ini, entrant) in entrants {
            match groups.iter_mut().find(|(shared, _)| *shared == ini) {
                Some((_, group)) => group.push(entrant),
                None => groups.push((ini, vec![entrant])),
            }
        }
        // Systems that each have an ini of their own are meant to be compared with each other.
        let mut groups: Vec<Vec<Entrant>> = groups.into_iter().map(|(_, group)| group).collect();
        if groups.len() > 1 && groups.iter().any(|group| group.len() == 1) {
            groups = vec![groups.into_iter().flatten().collect()];
        }
        self.progress.begin("scoring", 0);
        let compare = |group: &Vec<Entrant>| {
            let mut result = self.config.general.scoring.compare(
                group,
                &set.settings.reference,
                Some(source),
                self.seed,
                self.progress,
            )?;
            // All systems of a group are held to the terms of the first one that has any.
            let in_group =
                |system: &&Named<config::System>| group.iter().any(|entrant| entrant.name == system.name);
            let mut jobs =
                self.config.systems.iter().filter(in_group).map(|system| &system.settings.augmenting);
            if let Some(job) = jobs.find(|job| !job.terms.is_empty()) {
                result.check_terms(&job.terms, &job.columns, &job.languages, &Silent)?;
            }
            Ok(Titled {
                name: if groups.len() > 1 {
                    format!("{}, against {}", set.name, group[0].name)
                } else {
                    set.name.clone()
                },
                result,
            })
        };
        groups.iter().map(compare).collect()
    }

    /// Returns the page's path.
    fn write_results(&self, results: &Results) -> Result<PathBuf> {
        let (folder, page) = (Folder::open(self.folder, "report", &[])?, self.folder.join("report.html"));
        let figures =
            Output::filled(&folder.join("results.json"), |output| writeln!(output, "{:#}", json!(results)))?;
        let sections: Vec<_> =
            results.comparisons.iter().map(|titled| (titled.name.as_str(), &titled.result)).collect();
        folder
            .publish(vec![figures, report::page(&folder.join("report.html"), &results.models, &sections)?])?;
        Ok(page)
    }
}

/// A baseline's ini, made to run from any directory.
fn copy_ini(system: &System, folder: &Path) -> Result<()> {
    let folder = Folder::open(folder, "augment", &system.files())?;
    let path = &folder.join("moses.ini");
    folder.claim(path)?;
    let Some(mut ini) = system.ini.clone() else { return Ok(()) };
    ini.make_paths_absolute()?;
    folder.publish(vec![Output::filled(path, |output| write!(output, "{ini}"))?])
}
