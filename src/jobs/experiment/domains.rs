//! Adapts an experiment's systems to their domains, each into a folder `domains/NAME/`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::config::Named;
use super::context::Experiment;
use crate::error::Result;
use crate::jobs::adapt::{Adapting, adapt};
use crate::report::{DomainChanges, Titled};

impl Experiment<'_> {
    pub fn domain_folder(&self, domain: &Named<Adapting>) -> PathBuf {
        self.folder.join("domains").join(&domain.name)
    }

    /// Writes the adapted system to its [`Self::domain_folder`], unless that is up to date.
    pub fn adapt(&self, domain: &Named<Adapting>) -> Result<Titled<DomainChanges>> {
        let folder = self.domain_folder(domain);
        let mut job = domain.settings.clone();
        if let Some(model) = self.file.model_named(job.model.as_deref()) {
            job.model = Some(self.model_path(model));
        }
        let system = &mut job.training.system;
        system.moses = system.moses.take().or(self.moses.map(Path::to_owned));
        job.review = job.review.and_then(|path| Some(folder.join(path.file_name()?)));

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
        Ok(Titled { name: domain.name.clone(), result })
    }
}
