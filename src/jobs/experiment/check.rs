//! Everything that can be found wrong with an experiment before any of it is run.

use std::path::Path;

use super::Experiment;
use super::config::Set;
use crate::error::{Error, Result};
use crate::io::{read_lines, require_files};
use crate::jobs::decode::configure;
use crate::metrics::Text;
use crate::moses::paths::absolute_for_moses;
use crate::moses::write::Form;

impl Experiment<'_> {
    pub(super) fn check(&self) -> Result<()> {
        let config = self.config;
        if config.models.is_empty() && config.systems.is_empty() {
            return Err(Error::in_file(
                &config.path,
                "the file has no [[model]] and no [[system]]",
                "configs/demo.toml is an example",
            ));
        }
        if config.sets.is_empty() && !config.systems.is_empty() {
            return Err(Error::in_file(
                &config.path,
                "the systems have no [[set]] to translate",
                "add one with a source and a reference",
            ));
        }
        if let Some(name) = self.only.filter(|&name| {
            config.systems.iter().all(|system| system.name != name)
                && config.models.iter().all(|model| model.name != name)
        }) {
            return Err(Error::call(
                format!("{} has no system or model named {name}", config.path.display()),
                "`run --list` shows the names",
            ));
        }
        require_files(config.general.scoring.synonyms.clone())?;
        require_files(self.moses.filter(|moses| moses.components().count() > 1).map(Path::to_owned))?;
        for set in &config.sets {
            self.within(&set.name, check_set(&set.settings))?;
            self.commands(set.settings.pipelines.prepare.as_ref())?;
            self.commands(set.settings.pipelines.finish.as_ref())?;
        }
        for model in &config.models {
            if model.settings.test.is_none() && !model.settings.sweep.is_empty() {
                return Err(Error::in_file(
                    &config.path,
                    format!("{}: a sweep needs a `test` dictionary", model.name),
                    "add one",
                ));
            }
            self.note_leaks(&model.name, model.settings.training.dev.dev_source.as_deref());
            let inputs = model.settings.training.inputs();
            self.within(
                &model.name,
                inputs.and_then(|inputs| {
                    require_files(
                        inputs
                            .into_iter()
                            .chain(model.settings.test.clone())
                            .chain(model.settings.matching.lemmas.clone()),
                    )
                }),
            )?;
        }
        for system in &config.systems {
            if !config.sets.iter().any(|set| system.settings.translates(&set.name)) {
                return Err(Error::in_file(
                    &config.path,
                    format!("{}: `sets` names no set", system.name),
                    "correct the names",
                ));
            }
            self.within(&system.name, self.check_system(&system.settings.augmenting))?;
        }
        Ok(())
    }

    /// A ranker that was fitted on a test set's sentences has seen their answers.
    fn note_leaks(&self, model: &str, dev: Option<&Path>) {
        let lines =
            |path: &Path| read_lines(path).unwrap_or_default().into_iter().filter(|line| line.contains(' '));
        let dev: foldhash::HashSet<String> = dev.into_iter().flat_map(lines).collect();
        for set in self.config.sets.iter().filter(|_| !dev.is_empty()) {
            let (shared, all) = lines(&set.settings.source)
                .fold((0, 0), |(shared, all), line| (shared + usize::from(dev.contains(&line)), all + 1));
            if 20 * shared > all {
                self.progress.note(&format!(
                    "{model}: its dev set has {shared} of the {all} sentences of {}, which flatters it there",
                    set.name
                ));
            }
        }
    }

    fn check_system(&self, system: &crate::jobs::augment::Augmenting) -> Result<()> {
        let ini = system
            .system
            .ini
            .as_ref()
            .ok_or_else(|| Error::call("`ini` is missing", "a system needs a moses.ini to be decoded"))?;
        if self.moses.is_none() {
            configure(ini, &self.flags()?)?;
            if system.layout.form == Some(Form::Markup) || system.layout.binarize.is_some() {
                return Err(Error::call(
                    "markup and binarised tables need real Moses",
                    "run with --moses PATH",
                ));
            }
        }
        system.choosing.policy(&system.languages)?;
        absolute_for_moses(self.folder)?;
        let own_model = self.config.model_of(system).and(system.model.as_ref());
        require_files(system.inputs()?.into_iter().filter(|path| Some(path) != own_model))
    }

    /// A wrong call is here a mistake in the file.
    fn within(&self, name: &str, result: Result<()>) -> Result<()> {
        result.map_err(|error| match error {
            Error::Call { problem, help } => {
                Error::in_file(&self.config.path, format!("{name}: {problem}"), help)
            }
            other => other,
        })
    }
}

fn check_set(set: &Set) -> Result<()> {
    if set.source == Path::new("") || set.reference.is_empty() {
        return Err(Error::call("`source` or `reference` is missing", "a set needs both"));
    }
    let source = Text::read(&set.source)?;
    set.reference.iter().try_for_each(|reference| Text::read(reference)?.check_length(&source))
}
