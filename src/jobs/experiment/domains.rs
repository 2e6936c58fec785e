//! Adapts an experiment's systems to their domains, each into a folder `domains/NAME/`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::config::{DomainSettings, Named};
use super::context::Experiment;
use super::rounds::take_corrections;
use crate::error::Result;
use crate::jobs::adapt::{DomainTexts, adapt};
use crate::report::{DomainChanges, Results, Titled};

impl Experiment<'_> {
    pub fn domain_folder(&self, domain: &Named<DomainSettings>) -> PathBuf {
        self.folder.join("domains").join(&domain.name)
    }

    /// Writes the adapted system to its [`Self::domain_folder`], unless that is up to date. Its changes and its
    /// review sheet are added to the `results`.
    pub fn adapt(&self, domain: &Named<DomainSettings>, results: &mut Results) -> Result<()> {
        let folder = self.domain_folder(domain);
        let mut job = domain.settings.adapting.clone();
        job.texts = self.prepare_texts(domain)?;
        if let Some(model) = self.file.model_named(job.model.as_deref()) {
            job.model = Some(self.model_path(model));
        }
        let system = &mut job.training.system;
        system.moses = system.moses.take().or(self.moses.map(Path::to_owned));
        if let Some(first_sheet) = &job.review {
            job.review = Some(take_corrections(&folder, first_sheet, &mut job.lexicon)?);
        }

        // The step records its inputs by their real paths, so how the settings spell them must not count.
        let mut without_paths = job.clone();
        without_paths.paths_mut().for_each(PathBuf::clear);
        // The new ini holds absolute paths, so it must be written again if the folder has moved.
        let settings = json!([without_paths, self.seed, std::path::absolute(&folder).ok()]);

        let inputs = job.inputs()?;
        let result =
            self.step(format!("adapt {}", domain.name), settings, &inputs).run(self.progress, &mut || {
                let adapted = adapt(&job, &folder, self.seed, self.progress)?;
                self.progress.summary(&format!("{}: {adapted}", domain.name));
                Ok((DomainChanges { obstacle: adapted.obstacle, changes: adapted.changes }, adapted.files))
            })?;
        results.domains.push(Titled { name: domain.name.clone(), result });
        results.sheets.extend(job.review);
        Ok(())
    }

    /// Runs the domain's `prepare` and `prepare-target` commands, and returns the texts to learn from.
    fn prepare_texts(&self, domain: &Named<DomainSettings>) -> Result<DomainTexts> {
        let DomainSettings { prepare, prepare_target, adapting } = &domain.settings;
        let mut texts = adapting.texts.clone();
        let sides =
            [("source", prepare, &mut texts.source_text), ("target", prepare_target, &mut texts.target_text)];
        for (side, pipeline, paths) in sides {
            for (number, path) in (1..).zip(paths) {
                let name = format!("{side}-text-{number}");
                let prepared = self.domain_folder(domain).join(&name).join("text.txt");
                *path = self.pipe(format!("{name} {}", domain.name), pipeline.as_ref(), path, prepared)?;
            }
        }
        Ok(texts)
    }
}
