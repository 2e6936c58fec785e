//! Compares the translations that an experiment's systems made of one test set.
//!
//! An experiment may hold several baselines, such as a small and a large system, each with its own augmented
//! versions. So the systems are grouped by the moses.ini that they start from, and the systems of a group are
//! compared with its first one. But if that would leave a system alone, all form one group. Without a
//! reference there are no scores, so the translations are only described.

use std::path::Path;

use super::config::{ExperimentFile, Named, SystemSettings, TestSet};
use super::context::Experiment;
use super::systems::Translated;
use crate::error::Result;
use crate::jobs::compare::{TermFiles, check_terms};
use crate::metrics::Text;
use crate::progress::Silent;
use crate::report::{Comparison, Results, SystemTranslation, Titled, Translations};
use crate::text::tokens;

/// Systems that are compared with each other, with their outputs. The first is the baseline.
type Group<'a> = Vec<(&'a Named<SystemSettings>, Translated)>;

impl Experiment<'_> {
    /// Adds to the `results` a comparison for each group of the systems that translated the `set`. `source` is
    /// the set's prepared source text, and `outputs` has all those systems, not yet grouped.
    pub fn compare(
        &self,
        set: &Named<TestSet>,
        source: &Path,
        outputs: Group<'_>,
        results: &mut Results,
    ) -> Result<()> {
        let groups = group_by_ini(self.file, outputs);
        let has_several_groups = groups.len() > 1;
        self.progress.begin("comparing", 0);

        for group in groups {
            let (systems, outputs): (Vec<_>, Vec<_>) = group.into_iter().unzip();
            // All outputs of a group are checked against the same termbases: those of the first system that
            // has any. Notes on these files are dropped, as augmenting that system has read them before.
            let terms = systems.iter().find_map(|system| self.terms_of(system)).unwrap_or_default();
            let name = if has_several_groups {
                format!("{}, against {}", set.name, systems[0].name)
            } else {
                set.name.clone()
            };
            if set.settings.reference.is_empty() {
                let result = describe(&set.settings, source, outputs, &terms)?;
                results.translations.push(Titled { name, result });
            } else {
                let result = self.score(&set.settings, source, outputs, &terms)?;
                results.comparisons.push(Titled { name, result });
            }
        }
        Ok(())
    }

    /// Returns the termbases of a system or of its domain, if there are any.
    fn terms_of(&self, system: &Named<SystemSettings>) -> Option<TermFiles> {
        let job = self.augment_settings(&system.settings);
        let files = TermFiles { paths: job.terms, columns: job.columns, languages: job.languages };
        (!files.paths.is_empty()).then_some(files)
    }

    fn score(
        &self,
        set: &TestSet,
        source: &Path,
        outputs: Vec<Translated>,
        terms: &TermFiles,
    ) -> Result<Comparison> {
        let outputs: Vec<_> = outputs.into_iter().map(|translated| translated.output).collect();
        let scoring = &self.file.general.scoring;
        let mut comparison =
            scoring.compare(&outputs, &set.reference, Some(source), self.seed, self.progress)?;
        check_terms(&mut comparison, terms, &Silent)?;
        Ok(comparison)
    }
}

/// Describes the translations of a set without a reference. `source` is its prepared text.
fn describe(
    set: &TestSet,
    source: &Path,
    outputs: Vec<Translated>,
    terms: &TermFiles,
) -> Result<Translations> {
    let mut texts = Vec::new();
    for translated in &outputs {
        texts.push(Text::read(&translated.output.translations)?);
    }
    let lines: Vec<&[String]> = texts.iter().map(|text| &text.lines[..]).collect();
    let mut obedience = terms.check(&Text::read(source)?, &texts, &lines, &Silent)?.into_iter();

    let mut systems: Vec<SystemTranslation> = Vec::new();
    for (Translated { output, review }, text) in outputs.into_iter().zip(texts) {
        let differs = |(line, before): &(&String, &String)| !tokens(line).eq(tokens(before));
        systems.push(SystemTranslation {
            name: output.name,
            text: output.translations,
            changed: systems
                .first()
                .map(|baseline| text.lines.iter().zip(&baseline.lines).filter(differs).count()),
            review,
            terms: obedience.next(),
            lines: text.lines,
        });
    }
    Ok(Translations { systems, source: Text::read(&set.source)?.lines })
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
