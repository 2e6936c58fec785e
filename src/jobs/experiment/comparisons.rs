//! Compares the translations that an experiment's systems made of one test set.
//!
//! An experiment may hold several baselines, such as a small and a large system, each with its own augmented
//! versions. So the systems are grouped by the moses.ini that they start from, and the systems of a group are
//! compared with its first one. But if that would leave a system alone, all form one group.

use std::path::Path;

use super::config::{ExperimentFile, Named, SystemSettings, TestSet};
use super::context::Experiment;
use crate::error::Result;
use crate::jobs::compare::{SystemOutput, check_terms};
use crate::progress::Silent;
use crate::report::{Comparison, Titled};

/// Systems that are compared with each other, with their outputs. The first is the baseline.
type Group<'a> = Vec<(&'a Named<SystemSettings>, SystemOutput)>;

impl Experiment<'_> {
    /// Returns one comparison for each group of the systems that translated the `set`. `source` is the set's
    /// source text, and `outputs` has all those systems, not yet grouped.
    pub fn compare(
        &self,
        set: &Named<TestSet>,
        source: &Path,
        outputs: Group<'_>,
    ) -> Result<Vec<Titled<Comparison>>> {
        let groups = group_by_ini(self.file, outputs);
        let has_several_groups = groups.len() > 1;
        let scoring = &self.file.general.scoring;
        self.progress.begin("scoring", 0);

        let mut comparisons = Vec::new();
        for group in groups {
            let (systems, outputs): (Vec<_>, Vec<_>) = group.into_iter().unzip();
            let mut result =
                scoring.compare(&outputs, &set.settings.reference, Some(source), self.seed, self.progress)?;

            // All outputs of a group are checked against the same termbases: those of the first system that
            // has any. `columns` says which of their columns to read. Notes on these files are dropped, as
            // augmenting that system has read them before.
            let mut jobs = systems.iter().map(|system| &system.settings.augmenting);
            if let Some(job) = jobs.find(|job| !job.terms.is_empty()) {
                check_terms(&mut result, &job.terms, &job.columns, &job.languages, &Silent)?;
            }

            let name = if has_several_groups {
                format!("{}, against {}", set.name, systems[0].name)
            } else {
                set.name.clone()
            };
            comparisons.push(Titled { name, result });
        }
        Ok(comparisons)
    }
}

/// Groups the systems that start from the same ini, adapted or not. If any group would have only one system,
/// the inis are evidently what the user wants to compare, and all systems form one group.
fn group_by_ini<'a>(file: &ExperimentFile, outputs: Group<'a>) -> Vec<Group<'a>> {
    let ini_of =
        |system: &Named<SystemSettings>| file.general_system(&system.settings.augmenting).ini.clone();
    let mut groups: Vec<Group<'_>> = Vec::new();
    for (system, output) in outputs {
        match groups.iter_mut().find(|group| ini_of(group[0].0) == ini_of(system)) {
            Some(group) => group.push((system, output)),
            None => groups.push(vec![(system, output)]),
        }
    }

    if groups.iter().any(|group| group.len() == 1) {
        return vec![groups.into_iter().flatten().collect()];
    }
    groups
}
