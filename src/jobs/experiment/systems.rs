//! Translates one of an experiment's test sets with one of its systems.
//!
//! There are up to four steps, which write to `systems/SYSTEM/SET/`. "augment" augments the system for the set,
//! or just copies a baseline's ini. "decode" translates. "finish" runs the user's own commands, if there are
//! any, such as a detokeniser, on the translation. "review" writes the review sheet (`reviews.rs`).

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::config::{Named, SystemSettings, TestSet};
use super::context::Experiment;
use super::pipeline::PIPELINE_LEDGER;
use super::reviews::Reviewed;
use super::rounds::take_corrections;
use crate::error::Result;
use crate::io::{Output, OutputFolder, protect_inputs};
use crate::jobs::augment::{Augmentation, Augmenting, Extras};
use crate::jobs::compare::SystemOutput;
use crate::jobs::decode::translate_text;
use crate::jobs::review::Offers;
use crate::lexicon::ChangedWord;
use crate::moses::ini::Ini;
use crate::moses::programs::{locate, read_for_moses};
use crate::moses::segmentation::{has_marks, without_marks};
use crate::moses::system::System;
use crate::report::ReviewSummary;

/// A set without a reference gets a review sheet of this name, unless the system names another.
const DEFAULT_SHEET: &str = "review.xlsx";
/// The decoder's output.
const TRANSLATION_FILE: &str = "translation.txt";
/// The same with its segmentation, which is kept for a review.
const SEGMENTED_FILE: &str = "segmented.txt";

/// What a system has made of a set.
pub struct Translated {
    pub output: SystemOutput,
    pub review: Option<ReviewSummary>,
}

/// The result of the step "augment".
#[derive(Default, Serialize, Deserialize)]
struct AugmentedSystem {
    /// If the options are written as markup, the text that must be decoded in place of the source.
    marked_source: Option<PathBuf>,
    /// What was offered for each word, if there is to be a review.
    offers: Option<Offers>,
}

impl Experiment<'_> {
    /// Translates `source`, which is the `set`'s source after the user's `prepare` commands. `senses` are
    /// those of the system's domain, if it is adapted to one.
    pub fn translate(
        &self,
        system: &Named<SystemSettings>,
        senses: &[ChangedWord],
        set: &Named<TestSet>,
        source: &Path,
    ) -> Result<Translated> {
        let folder = self.folder.join("systems").join(&system.name).join(&set.name);
        let label = format!("{} {}", system.name, set.name);
        let mut job = self.augment_settings(&system.settings);
        if let Some(domain) = self.file.domain_named(system.settings.augmenting.system.ini.as_deref())
            && let Some(first_sheet) = &domain.settings.adapting.review
        {
            take_corrections(&self.domain_folder(domain), first_sheet, &mut job.lexicon)?;
        }
        // The sheet is written after decoding, and so not by `augment`.
        let is_reviewed_by_default = set.settings.reference.is_empty();
        let first_sheet = job.review.take().or(is_reviewed_by_default.then(|| DEFAULT_SHEET.into()));
        let sheet = match first_sheet.filter(|_| job.has_translations()) {
            Some(first_sheet) => Some(take_corrections(&folder, &first_sheet, &mut job.lexicon)?),
            None => None,
        };

        let extras = || Extras { senses, reviews_later: sheet.is_some(), ..Extras::default() };
        let augmented = self.augment_step(&label, &job, &extras, source, &folder)?;
        let to_decode = augmented.marked_source.as_deref().unwrap_or(source);
        self.decode_step(&label, &set.settings, to_decode, &folder, sheet.is_some())?;
        let finish = set.settings.pipelines.finish.as_ref();
        let decoded = folder.join(TRANSLATION_FILE);
        let finished = folder.join("finished.txt");
        let translations = self.pipe(format!("finish {label}"), finish, &decoded, finished.clone())?;
        if translations != finished && finished.exists() {
            // An earlier run's text must not be delivered by mistake. An empty result takes its place.
            OutputFolder::open(&folder, PIPELINE_LEDGER, &[])?.publish(Vec::new())?;
        }

        let mut review = None;
        if let Some((sheet, offers)) = sheet.as_ref().zip(augmented.offers.as_ref()) {
            let syntax = &job.system.require()?.syntax;
            let reviewed = Reviewed { offers, source, translation: &folder.join(SEGMENTED_FILE), syntax };
            review = Some(self.review(&label, reviewed, sheet)?);
        }

        // `has_translations` tells whether the job names a model, a lexicon, terms or words to keep.
        let lexicon = job.has_translations().then(|| folder.join("lexicon.tsv"));
        Ok(Translated { output: SystemOutput { name: system.name.clone(), translations, lexicon }, review })
    }

    /// Completes a system's settings with what depends on this run.
    pub fn augment_settings(&self, system: &SystemSettings) -> Augmenting {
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
            let adapting = &domain.settings.adapting;
            job.system.table = job.system.table.or(adapting.training.system.table.clone());
            // The adapted system obeys the user's files only for the words of the domain's text, and a set
            // may have others.
            job.lexicon.splice(0..0, adapting.lexicon.iter().cloned());
            job.keep = job.keep.or(adapting.keep.clone());
            if job.terms.is_empty() {
                job.terms.clone_from(&adapting.terms);
                job.columns.clone_from(&adapting.columns);
            }
        }
        job.system.moses = job.system.moses.or(self.moses.map(Path::to_owned));
        job
    }

    /// Writes a moses.ini to `folder`, with all other files of an augmented system, unless that is done.
    fn augment_step<'e>(
        &self,
        label: &str,
        job: &Augmenting,
        extras: &dyn Fn() -> Extras<'e>,
        source: &Path,
        folder: &Path,
    ) -> Result<AugmentedSystem> {
        let mut inputs = job.inputs()?;
        inputs.push(source.to_owned());
        // The step records its inputs by their real paths, so how the settings spell them must not count.
        let mut without_paths = job.clone();
        without_paths.paths_mut().for_each(PathBuf::clear);
        // The new ini holds absolute paths, so it must be written again if the folder has moved.
        let place = std::path::absolute(folder).ok();
        let settings = json!([without_paths, self.seed, place, self.moses.is_some(), extras().reviews_later]);

        // The closure returns the step's result and the files that it wrote. If the step is up to date, `run`
        // returns the recorded result without calling it.
        self.step(format!("augment {label}"), settings, &inputs).run(self.progress, &mut || {
            // With a dev set, `augment` refits the word penalty, even if it has no options to add.
            let is_baseline = !job.has_translations() && job.dev.dev_source.is_none();
            let system = Arc::new(self.system_to_decode(job)?);
            if is_baseline {
                copy_ini(&system, folder)?;
                return Ok((AugmentedSystem::default(), vec![folder.join("moses.ini")]));
            }
            let augmentation =
                Augmentation { job, system, domain_model: None, seed: self.seed, progress: self.progress };
            let outcome = augmentation.run(&[source.to_owned()], folder, extras())?;
            self.progress.summary(&format!("{label}: {}", outcome.summary));
            let marked_source = outcome.summary.marked.first().cloned();
            Ok((AugmentedSystem { marked_source, offers: outcome.offers }, outcome.summary.files))
        })
    }

    /// Decodes `source` with the system in `folder`, unless that is done. If the translation `is_reviewed`, it
    /// is also written with its segmentation.
    fn decode_step(
        &self,
        label: &str,
        set: &TestSet,
        source: &Path,
        folder: &Path,
        is_reviewed: bool,
    ) -> Result<()> {
        let ini_path = folder.join("moses.ini");
        let mut flags = self.decoder_flags()?;
        let ini = Ini::read_with_flags(&ini_path, &flags)?;
        let keeps_marks = ini.is_on("report-segmentation");
        let mut inputs = System::from_ini(ini)?.files();
        inputs.push(source.to_owned());
        inputs.extend(self.moses.map(locate));
        let mut paths = vec![folder.join(TRANSLATION_FILE)];
        paths.extend(is_reviewed.then(|| folder.join(SEGMENTED_FILE)));
        for path in &paths {
            // This fails if the translation would replace one of these files.
            protect_inputs(path, inputs.iter().chain(&set.reference))?;
        }

        let settings = json!([self.file.general.decoder_flags, is_reviewed]);
        self.step(format!("decode {label}"), settings, &inputs).run(self.progress, &mut || {
            // "translation" names the ledger. The inputs were protected above.
            let folder = OutputFolder::open(folder, "translation", &[])?;
            // This fails early if the translation would replace a file of the user's.
            paths.iter().try_for_each(|path| folder.claim(path))?;

            let adds_marks = is_reviewed && !keeps_marks && !has_marks(&read_for_moses(source)?);
            if adds_marks {
                flags.0.push(("report-segmentation".to_owned(), Vec::new()));
            }
            let printed = translate_text(&ini_path, &flags, self.moses, source, self.progress)?;
            let translation = if adds_marks { &without_marks(&printed) } else { &printed };

            let mut outputs = Vec::new();
            for (path, text) in paths.iter().zip([translation, &printed]) {
                outputs.push(Output::filled(path, |output| output.write_all(text))?);
            }
            folder.publish(outputs)?;
            Ok(((), paths.clone()))
        })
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
