//! Fits the ranker of senses on the dev sets of several domains together. It is a tool for lexfill's
//! developers, and `examples/fit_senses.rs` runs it.

use std::sync::Arc;

use foldhash::HashSet;

use super::settings::Adapting;
use super::study::Study;
use crate::error::{Error, Result};
use crate::learn::ranker::Example;
use crate::progress::{Progress, Silent};
use crate::propose::domain::SenseRanker;

/// The examples depend on the ranker that ran the rounds, so they are made again with each new ranker.
const PASSES: usize = 2;

/// Returns the text of a new `src/propose/domain/ranker.json`. Each job names a domain's texts, a system with
/// its model, and a dev set of that domain. Fitting starts from the ranker's hand-set weights.
pub fn fit_sense_ranker(jobs: &[Adapting], progress: &dyn Progress) -> Result<String> {
    let mut studies = Vec::new();
    for job in jobs {
        let system = Arc::new(job.training.system.require()?);
        let dev = job.training.dev.read(&system.syntax, &Silent)?;
        let dev = dev.and_then(|dev| dev.into_dev_set(&HashSet::default(), &system));
        let dev =
            dev.ok_or_else(|| Error::call("a domain has no dev set", "give its source and its reference"))?;
        studies.push((Study::new(job, system, 1, &Silent)?, dev));
    }
    let mut domains = Vec::new();
    for (study, dev) in &studies {
        let unsuitable =
            || Error::job("no senses can be learned from a domain's texts", "try them with `adapt`");
        let (domain, _) = study.domain(&Silent)?.ok_or_else(unsuitable)?;
        domains.push((domain, &dev.sentences));
    }

    let mut ranker = SenseRanker::fit(&[]);
    for pass in 1..=PASSES {
        let examples: Vec<Example> =
            domains.iter().flat_map(|(domain, dev)| domain.examples(&ranker, dev)).collect();
        let before = ranker.loss(&examples);
        ranker = SenseRanker::fit(&examples);
        let after = ranker.loss(&examples);
        progress.note(&format!(
            "pass {pass}: the loss on {} examples falls from {before:.3} to {after:.3}",
            examples.len()
        ));
    }
    Ok(serde_json::json!(ranker).to_string())
}
