//! A dev set, from which the ranker learns which options are right.

use std::path::PathBuf;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::lexicon::{Gap, Status};
use crate::metrics::Text;
use crate::moses::counts::WordCounts;
use crate::moses::system::System;
use crate::propose::DevSet;
use crate::support::error::{Error, Result};
use crate::support::progress::Silent;

/// A dev set: sentences with their translations, which are no part of a test set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct DevFiles {
    /// A dev set's source, prepared like the table, to fit the choice among options on.
    pub dev_source: Option<PathBuf>,
    /// Its reference translation.
    pub dev_reference: Option<PathBuf>,
}

#[derive(Default)]
pub struct DevText {
    sentences: Vec<(Vec<String>, Vec<String>)>,
    counts: WordCounts,
    /// The source's tokens, until a survey takes the known ones out.
    pub unknown: HashSet<String>,
}

impl DevFiles {
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.dev_source.iter_mut().chain(&mut self.dev_reference)
    }

    pub(crate) fn check(&self, has_system: bool) -> Result<()> {
        if self.dev_source.is_some() != self.dev_reference.is_some()
            || (self.dev_source.is_some() && !has_system)
        {
            return Err(Error::call(
                "a dev set needs its source, its reference and a system",
                "give --dev-source, --dev-reference and --ini",
            ));
        }
        Ok(())
    }

    /// Empty without a dev set.
    pub(crate) fn read(&self, system: &System) -> Result<DevText> {
        let (Some(source), Some(reference)) = (&self.dev_source, &self.dev_reference) else {
            return Ok(DevText::default());
        };
        let syntax = &system.syntax;
        let read = |path: &PathBuf| {
            Ok::<_, Error>(Text {
                name: path.display().to_string(),
                lines: syntax.read_lines(path, &Silent)?,
            })
        };
        let (source, reference) = (read(source)?, read(reference)?);
        source.check_length(&reference)?;
        let plain = |line: &String| syntax.words(line).into_iter().map(|token| syntax.plain(token)).collect();
        let sentences = source
            .lines
            .iter()
            .zip(&reference.lines)
            .map(|(source, reference)| (plain(source), plain(reference)))
            .collect();
        let counts = WordCounts::of(&source.lines, syntax);
        Ok(DevText { sentences, unknown: counts.0.keys().cloned().collect(), counts })
    }
}

impl DevText {
    pub(crate) fn into_dev_set(self, system: &System) -> Option<DevSet> {
        let unknowns = self.counts.0.into_iter().filter(|(token, _)| self.unknown.contains(token));
        let gap = |(token, usage): (String, _)| Gap {
            usage,
            ..Gap::listed(&system.syntax.plain(&token), Status::Unknown)
        };
        let mut unknowns: Vec<Gap> = unknowns.map(gap).collect();
        unknowns.sort_by(|a, b| (&a.word, &a.usage.neighbours).cmp(&(&b.word, &b.usage.neighbours)));
        (!self.sentences.is_empty()).then_some(DevSet { sentences: self.sentences, unknowns })
    }
}
