//! Runs `adapt`, and writes its folder.
//!
//! The senses reach the system as any lexicon does: the system is augmented with them for the domain's source
//! text. So the user's terms and corrections win over them by the same rules, and the folder is one unit like
//! that of `augment`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::settings::Adapting;
use super::study::{LANGUAGE_MODEL_FILE, Study};
use super::summary::Adapted;
use crate::error::{Error, Result};
use crate::io::{Output, OutputFolder, require_files};
use crate::jobs::augment::{Augmentation, Extras, Outcome};
use crate::moses::write::Destination;
use crate::progress::Progress;
use crate::propose::Policy;
use crate::propose::domain::DomainLexicon;

/// Writes to `folder` a copy of the job's system that is adapted to the domain of the job's texts, with a
/// model for augmenting that copy. If the texts would make the system worse, the copy translates as the
/// system does, and the result says why. `seed` is the seed for random numbers.
pub fn adapt(job: &Adapting, folder: &Path, seed: u64, progress: &dyn Progress) -> Result<Adapted> {
    let inputs = job.inputs()?;
    require_files(job.named_files())?;
    let system = Arc::new(job.training.system.require()?);
    let mut augmenting = job.augmenting();
    let policy = augmenting.choosing.policy(&job.training.languages)?;

    let folder = OutputFolder::open(folder, "augment", &inputs)?;
    let mut destination = Destination::of_domain(&folder, &system)?;
    let model_path = folder.join("model");
    folder.claim(&model_path)?;
    folder.claim(&folder.join(LANGUAGE_MODEL_FILE))?;
    augmenting.check_dev_set_and_review(&destination, &inputs)?;

    let mut study = Study::new(job, system, seed, progress)?;
    // Senses have floors of their own, unless the user sets one.
    let floor = job.guarding.min_confidence.unwrap_or(0.0);
    let learned = study.learn_senses(Policy { floor, rare_floor: floor, ..policy }, progress)?;

    progress.begin("writing the model", 0);
    let model_file = study.model.write(Output::create(&model_path)?)?;
    let (text_path, lexicon_path) = write_scratch_files(&study, &learned)?;
    augmenting.lexicon.insert(0, lexicon_path);
    // The texts have been checked.
    augmenting.system.as_is = true;
    if let Some((_, path)) = &study.language_model {
        destination.copied_file = Some([path.clone(), folder.join(LANGUAGE_MODEL_FILE)]);
    }

    let system = Arc::clone(&study.system);
    let augmentation =
        Augmentation { job: &augmenting, system, domain_model: Some(&study.model), seed, progress };
    let extras = Extras { outputs: vec![model_file], senses: &learned.changes, ..Extras::default() };
    let Outcome { summary, lexicon, .. } =
        augmentation.run_into(&[text_path], folder, destination, extras)?;

    let mut changes = learned.changes;
    // The user's own files may have overruled a sense.
    changes.retain(|change| lexicon.options_of(&change.word).iter().all(|option| !option.is_forced()));
    Ok(Adapted::new(study, changes, summary, model_path))
}

/// Writes the source text and the senses for `augment` to read, and returns their paths.
fn write_scratch_files(study: &Study, learned: &DomainLexicon) -> Result<(PathBuf, PathBuf)> {
    let text_path = study.scratch.join("source-text");
    let text = study.source.lines.join("\n") + "\n";
    // The text was decoded from this encoding, so it fits.
    let bytes = study.system.syntax.codec.encode(&text).unwrap_or_default();
    fs::write(&text_path, bytes).map_err(Error::io(&text_path))?;

    let lexicon_path = study.scratch.join("senses.tsv");
    Output::filled(&lexicon_path, |output| learned.lexicon.write(output))?.commit()?;
    Ok((text_path, lexicon_path))
}
