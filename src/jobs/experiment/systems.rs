//! Translates one of an experiment's test sets with one of its systems.
//!
//! There are up to three steps, which write to `systems/SYSTEM/SET/`. "prepare" augments the system for the
//! set, or just copies a baseline's ini. "decode" translates. "finish" runs the user's own commands, if
//! there are any, such as a detokeniser, on the translation. The user's `prepare` commands are not the step
//! "prepare": `pipeline.rs` has already run them on the set's source.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::config::{Named, SystemSettings, TestSet};
use super::context::Experiment;
use crate::error::Result;
use crate::io::{Output, OutputFolder, protect_inputs};
use crate::jobs::augment::{Augmentation, Augmenting};
use crate::jobs::compare::SystemOutput;
use crate::jobs::decode::{configure, translate_file};
use crate::moses::ini::Ini;
use crate::moses::programs;
use crate::moses::system::System;

impl Experiment<'_> {
    /// Translates `source`, which is the `set`'s source after the user's `prepare` commands. Returns the
    /// paths of the finished translation and of the system's lexicon, if it has one, for the comparison.
    pub fn translate(
        &self,
        system: &Named<SystemSettings>,
        set: &Named<TestSet>,
        source: &Path,
    ) -> Result<SystemOutput> {
        let folder = self.folder.join("systems").join(&system.name).join(&set.name);
        let label = format!("{} {}", system.name, set.name);
        let job = self.augment_settings(&system.settings, &folder);

        let marked_source = self.prepare_system(&label, &job, source, &folder)?;
        let decoded =
            self.decode_step(&label, &set.settings, marked_source.as_deref().unwrap_or(source), &folder)?;
        let finish = set.settings.pipelines.finish.as_ref();
        let translations =
            self.pipe(format!("finish {label}"), finish, &decoded, folder.join("finished.txt"))?;

        // `has_translations` tells whether the job names a model, a lexicon, terms or words to keep.
        let lexicon = job.has_translations().then(|| folder.join("lexicon.tsv"));
        Ok(SystemOutput { name: system.name.clone(), translations, lexicon })
    }

    /// Completes a system's settings with what depends on this run.
    fn augment_settings(&self, system: &SystemSettings, folder: &Path) -> Augmenting {
        let mut job = system.augmenting.clone();
        // A system may name one of the experiment's `[[model]]` or `[[domain]]` tables in place of a file.
        if let Some(model) = self.file.model_named(job.model.as_deref()) {
            job.model = Some(self.model_path(model));
        } else if let Some(domain) = self.file.domain_named(job.model.as_deref()) {
            job.model = Some(self.domain_folder(domain).join("model"));
        }
        if let Some(domain) = self.file.domain_named(job.system.ini.as_deref()) {
            job.system.ini = Some(self.domain_folder(domain).join("moses.ini"));
            // Adapting leaves a binarised table as it is, so its text still serves.
            job.system.table = job.system.table.or(domain.settings.training.system.table.clone());
        }
        job.system.moses = job.system.moses.or(self.moses.map(Path::to_owned));
        // Each test set gets a review sheet of its own.
        job.review = job.review.and_then(|path| Some(folder.join(path.file_name()?)));
        job
    }

    /// Runs the step "prepare", which writes a moses.ini to `folder`, with all other files of an augmented
    /// system. If the options are written as markup, it returns the path of the marked source, which must be
    /// decoded in place of `source`.
    fn prepare_system(
        &self,
        label: &str,
        job: &Augmenting,
        source: &Path,
        folder: &Path,
    ) -> Result<Option<PathBuf>> {
        let mut inputs = job.inputs()?;
        inputs.push(source.to_owned());
        // The step records its inputs by their real paths, so how the settings spell them must not count.
        let mut without_paths = job.clone();
        without_paths.paths_mut().for_each(PathBuf::clear);
        // The new ini holds absolute paths, so it must be written again if the folder has moved.
        let settings =
            json!([without_paths, self.seed, std::path::absolute(folder).ok(), self.moses.is_some()]);

        // The closure returns the step's result and the files that it wrote. If the step is up to date, `run`
        // returns the recorded result without calling it.
        self.step(format!("prepare {label}"), settings, &inputs).run(self.progress, &mut || {
            // With a dev set, `augment` refits the word penalty, even if it has no options to add.
            let is_baseline = !job.has_translations() && job.dev.dev_source.is_none();
            let system = self.system_to_decode(job)?;
            if is_baseline {
                copy_ini(&system, folder)?;
                return Ok((None, vec![folder.join("moses.ini")]));
            }
            let summary = Augmentation {
                job,
                system: Arc::new(system),
                domain_model: None,
                seed: self.seed,
                progress: self.progress,
            }
            .run(&[source.to_owned()], folder)?;
            self.progress.summary(&format!("{label}: {summary}"));
            Ok((summary.marked.first().cloned(), summary.files))
        })
    }

    /// Decodes `source` with the system in `folder` unless that is done, and returns the translation's path.
    fn decode_step(&self, label: &str, set: &TestSet, source: &Path, folder: &Path) -> Result<PathBuf> {
        let ini = folder.join("moses.ini");
        let translations = folder.join("translation.txt");
        let mut inputs = System::from_ini(Ini::read_with_flags(&ini, &self.decoder_flags()?)?)?.files();
        inputs.push(source.to_owned());
        inputs.extend(self.moses.map(programs::locate));
        // This fails if the translation would replace one of these files.
        protect_inputs(&translations, inputs.iter().chain(&set.reference))?;

        let settings = json!(self.file.general.decoder_flags);
        self.step(format!("decode {label}"), settings, &inputs).run(self.progress, &mut || {
            self.decode(&ini, source, &translations)?;
            Ok(((), vec![translations.clone()]))
        })?;
        Ok(translations)
    }

    /// Decodes with the Moses program if this run names one, and otherwise with the embedded decoder.
    fn decode(&self, ini: &Path, source: &Path, translations: &Path) -> Result<()> {
        // "translation" names the ledger. The inputs to protect are left empty, as `decode_step` checks them.
        let folder = OutputFolder::open(translations.parent().unwrap_or(self.folder), "translation", &[])?;
        let translations = &folder.join(translations.file_name().unwrap_or_default());
        // This fails early if the translation would replace a file of the user's.
        folder.claim(translations)?;
        let mut output = Output::create(translations)?;

        let flags = self.decoder_flags()?;
        if let Some(moses) = self.moses {
            self.progress.begin("decoding with Moses", 0);
            let printed = programs::decode(moses, ini, &flags, &programs::read_for_moses(source)?)?;
            output.fill(|output| output.write_all(&printed))?;
        } else {
            translate_file(&configure(ini, &flags)?, source, &mut output, translations, self.progress)?;
        }
        folder.publish(vec![output])
    }
}

/// Copies a baseline's ini to `folder`, with absolute paths so that it runs from any directory. A system
/// without an ini gets no file, but `check.rs` has already refused such a system.
fn copy_ini(system: &System, folder: &Path) -> Result<()> {
    // The copy goes into the same ledger as the files of `augment`. So if the settings change, an augmented
    // system can replace the baseline, and the other way round.
    let folder = OutputFolder::open(folder, "augment", &system.files())?;
    let path = &folder.join("moses.ini");
    folder.claim(path)?;

    let Some(mut ini) = system.ini.clone() else { return Ok(()) };
    ini.make_paths_absolute()?;
    folder.publish(vec![Output::filled(path, |output| write!(output, "{ini}"))?])
}
