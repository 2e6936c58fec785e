//! Checks an experiment before any of it is run, so that a mistake does not show only after hours.
//!
//! The checks make sure that the file has something to do, that all input files exist, that the test sets'
//! commands and a Moses given by its path exist, and that the settings of each test set, model and system
//! agree with each other. A *system* here is a `[[system]]` of the file: a Moses system with the settings for
//! augmenting it.

use std::path::Path;

use foldhash::HashSet;

use super::config::{DomainSettings, ModelSettings, Named, TestSet};
use super::context::Experiment;
use crate::error::{Error, Result};
use crate::io::{read_lines, require_files};
use crate::jobs::augment::Augmenting;
use crate::metrics::Text;
use crate::moses::decoder::DecoderConfig;
use crate::moses::ini::Ini;
use crate::moses::paths::absolute_for_moses;
use crate::moses::write::Form;

/// A dev set may share up to this percentage of a test set's sentences without a warning.
const MAX_PERCENT_SHARED: usize = 5;

impl Experiment<'_> {
    pub fn check(&self) -> Result<()> {
        let file = self.file;
        self.check_outline()?;
        require_files(&file.general.scoring.synonyms)?;
        // A bare program name is looked up on the search path, and so need not be a file here.
        require_files(self.moses.filter(|moses| moses.components().count() > 1))?;

        for set in &file.sets {
            self.blame_on(&set.name, check_test_set(&set.settings))?;
            // `prepare` and `finish` are the user's commands for before and after decoding. Building them
            // runs nothing, but fails if a program is missing.
            self.commands(set.settings.pipelines.prepare.as_ref())?;
            self.commands(set.settings.pipelines.finish.as_ref())?;
        }
        for model in &file.models {
            self.blame_on(&model.name, self.check_model(model))?;
        }
        for domain in &file.domains {
            self.blame_on(&domain.name, self.check_domain(domain))?;
        }
        for system in &file.systems {
            // A system translates the test sets that its key `sets` matches, or all if that is empty.
            if !file.sets.iter().any(|set| system.settings.translates(&set.name)) {
                let problem = format!("{}: `sets` names no set", system.name);
                return Err(Error::in_file(&file.path, problem, "correct the names"));
            }
            self.blame_on(&system.name, self.check_system(&system.settings.augmenting))?;
        }
        Ok(())
    }

    /// Checks that there is a model or a system, that systems have a test set, and that `--system`
    /// (`self.only`), if given, names a model or a system of the file.
    fn check_outline(&self) -> Result<()> {
        let file = self.file;
        if file.names().next().is_none() {
            let problem = "the file has no [[model]], [[domain]] or [[system]]";
            return Err(Error::in_file(&file.path, problem, "configs/demo.toml is an example"));
        }
        if file.sets.is_empty() && !file.systems.is_empty() {
            let problem = "the systems have no [[set]] to translate";
            return Err(Error::in_file(&file.path, problem, "add one with a source"));
        }
        if let Some(only) = self.only
            && !file.names().any(|name| name == only)
        {
            let problem = format!("{} has no system or model named {only}", file.path.display());
            return Err(Error::call(problem, "`run --list` shows the names"));
        }
        Ok(())
    }

    fn check_model(&self, model: &Named<ModelSettings>) -> Result<()> {
        let ModelSettings { test, sweep, matching, training } = &model.settings;
        // A sweep retrains the model with several numbers of seed words, and measures each on `test`.
        if test.is_none() && !sweep.is_empty() {
            return Err(Error::call("a sweep needs a `test` dictionary", "add one"));
        }
        if let Some(dev_source) = &training.dev.dev_source {
            self.note_test_sentences_in_dev_set(&model.name, dev_source);
        }
        // `lemmas` is an optional file of target lemmas, by which an answer may match the `test` dictionary.
        require_files(training.inputs()?.iter().chain(test).chain(&matching.lemmas))
    }

    fn check_domain(&self, domain: &Named<DomainSettings>) -> Result<()> {
        if self.file.model_named(Some(Path::new(&domain.name))).is_some() {
            return Err(Error::call("a [[model]] has this name too", "rename one of them"));
        }
        self.commands(domain.settings.prepare.as_ref())?;
        self.commands(domain.settings.prepare_target.as_ref())?;
        let job = &domain.settings.adapting;
        let mut inputs = job.inputs()?;
        if self.file.model_named(job.model.as_deref()).is_some() {
            inputs.retain(|path| Some(path) != job.model.as_ref());
        }
        require_files(inputs)
    }

    /// Warns if a dev set has more than [`MAX_PERCENT_SHARED`] percent of a test set's sentences, since a
    /// ranker that was fitted on it has seen the answers.
    fn note_test_sentences_in_dev_set(&self, model_name: &str, dev_source: &Path) {
        let dev: HashSet<String> = sentences(dev_source).into_iter().collect();
        if dev.is_empty() {
            return;
        }
        for set in &self.file.sets {
            let test = sentences(&set.settings.source);
            let total = test.len();
            let shared = test.iter().filter(|&sentence| dev.contains(sentence)).count();
            if 100 * shared > MAX_PERCENT_SHARED * total {
                self.progress.note(&format!(
                    "{model_name}: its dev set has {shared} of the {total} sentences of {}, which flatters it there",
                    set.name
                ));
            }
        }
    }

    fn check_system(&self, job: &Augmenting) -> Result<()> {
        // An adapted system does not exist yet, so the one that it will be made from is checked.
        let job = &Augmenting { system: self.file.general_system(job).clone(), ..job.clone() };
        let Some(ini) = &job.system.ini else {
            return Err(Error::call("`ini` is missing", "a system needs a moses.ini to be decoded"));
        };
        if job.translation.is_some() {
            return Err(Error::call("`run` makes the translation itself", "leave out `translation`"));
        }
        if self.moses.is_none() {
            // Without `--moses`, lexfill's own decoder will run the system. This only reads its
            // settings, and fails if the ini or the flags ask for something that it lacks.
            let mut ini = self.system_to_decode(job)?.ini.map_or_else(|| Ini::read(ini), Ok)?;
            ini.override_with(&self.decoder_flags()?)?;
            DecoderConfig::new(&ini)?;
            if job.layout.form == Some(Form::Markup) || job.layout.binarize.is_some() {
                return Err(Error::call(
                    "markup and binarised tables need real Moses",
                    "run with --moses PATH",
                ));
            }
        }
        // These two are called only for their errors: wrong settings for choosing options, and an output path
        // that a moses.ini cannot hold.
        job.choosing.policy(&job.languages)?;
        absolute_for_moses(self.folder)?;

        let mut inputs = job.inputs()?;
        let model = job.model.as_deref();
        if self.file.model_named(model).is_some() || self.file.domain_named(model).is_some() {
            // The experiment will make the job's model, so it need not exist yet.
            inputs.retain(|path| Some(path) != job.model.as_ref());
        }
        require_files(inputs)
    }

    /// Reports wrong settings (an `Error::Call`) as a mistake in the experiment's file, under the `name` of
    /// their test set, model or system. Other errors pass unchanged.
    fn blame_on(&self, name: &str, result: Result<()>) -> Result<()> {
        result.map_err(|error| match error {
            Error::Call { problem, help } => {
                Error::in_file(&self.file.path, format!("{name}: {problem}"), help)
            }
            other => other,
        })
    }
}

fn check_test_set(set: &TestSet) -> Result<()> {
    if set.source == Path::new("") {
        return Err(Error::call("`source` is missing", "name the text to translate"));
    }
    let source = Text::read(&set.source)?;
    set.reference.iter().try_for_each(|reference| Text::read(reference)?.check_length(&source))
}

/// Reads the lines that have several words, since single words recur by chance. A file that cannot be read
/// gives none, and is left to other checks.
fn sentences(path: &Path) -> Vec<String> {
    let mut lines = read_lines(path).unwrap_or_default();
    lines.retain(|line| line.contains(' '));
    lines
}
