//! Writing a lexicon into a Moses system: the new phrase table or markup, reordering table and ini.

mod config;
mod destination;
mod entries;
mod markup;
mod merge;
mod terms;

use std::io::Write;
use std::path::Path;

pub use self::destination::{Binarize, Destination, Form, Layout};
use self::entries::Entries;
use self::merge::Old;
use self::terms::Withdrawn;
use crate::lexicon::Lexicon;
use crate::moses::corpus::Corpus;
use crate::moses::programs::binarise;
use crate::moses::survey::Survey;
use crate::moses::system::System;
use crate::support::error::{Error, Result, quoted};
use crate::support::io::{Output, Scratch};
use crate::support::progress::Progress;

/// Moses' default.
const USUAL_PHRASE_LIMIT: usize = 20;

pub struct Writer<'a> {
    pub system: &'a System,
    pub survey: &'a Survey,
    pub destination: &'a Destination,
    /// Each input's lines, where markup or a filter needs them.
    pub texts: &'a [Vec<String>],
    pub is_filtered: bool,
    pub progress: &'a dyn Progress,
}

impl Writer<'_> {
    /// Gives each of `tokens` the options that `lexicon` has for it. Returns how many entries that
    /// made, and the files in the order to publish them, the ini last.
    pub fn write(&self, tokens: &[&str], lexicon: &Lexicon) -> Result<(usize, Vec<Output>)> {
        let Self { system, survey, destination, progress, .. } = *self;
        let (entries, table) = (Entries::new(tokens, lexicon, system, &survey.shape), system.main_table());
        let withdrawn = Withdrawn::new(lexicon, system);
        self.check_terms(&withdrawn, &entries)?;
        let brackets = markup::brackets(&system.syntax, self.texts);
        let ini = config::rewrite(system, destination, entries.most_options(), &brackets, progress)?;
        let filter = self.is_filtered.then(|| Corpus::new(&self.texts.concat(), &system.syntax));
        let old = |path, is_sorted, filter| Old {
            path,
            is_sorted,
            filter,
            withdrawn: None,
            syntax: &system.syntax,
        };

        let lines = entries.table_lines(0);
        let mut outputs = vec![Output::filled(&destination.lexicon, |output| lexicon.write(output))?];
        if let Some(path) = &destination.overflow {
            outputs.push(merge::write(None, &entries.table_lines(table.limit), path, progress)?);
        }
        if let Some(path) = &destination.table {
            let mut arguments = vec!["-nscores".to_owned(), survey.shape.columns.len().to_string()];
            arguments.extend(
                ["-encoding", "None", "-no-alignment-info"]
                    .into_iter()
                    .filter(|_| !survey.shape.has_alignments())
                    .map(str::to_owned),
            );
            let old = (destination.form == Form::Merged).then(|| Old {
                withdrawn: Some(&withdrawn).filter(|withdrawn| !withdrawn.is_empty()),
                ..old(&table.path, survey.is_sorted, filter.as_ref())
            });
            outputs.push(self.write_table(old, &lines, path, "processPhraseTableMin", &arguments)?);
        }
        for (reordering, path) in system.reorderings.iter().zip(&destination.reorderings) {
            let Some(path) = path else { continue };
            let (lines, is_sorted) = entries.reordering_lines(reordering, progress)?;
            let old = old(
                &reordering.path,
                is_sorted,
                filter.as_ref().filter(|_| {
                    reordering.feature.factor_counts()[0] == system.syntax.source_factors
                        && reordering.has_source()
                }),
            );
            outputs.push(self.write_table(Some(old), &lines, path, "processLexicalTableMin", &[])?);
        }
        for (lines, path) in self.texts.iter().zip(&destination.marked) {
            outputs.push(Output::filled(path, |output| {
                markup::write(output, lines, &entries, &system.syntax, &brackets)
            })?);
        }

        if let Some((ini, path)) = ini.zip(destination.ini.as_ref()) {
            outputs.push(Output::filled(path, |output| write!(output, "{ini}"))?);
        }
        Ok((lines.len(), outputs))
    }

    /// Fails if this system, in this form, cannot be made to obey the terms.
    fn check_terms(&self, withdrawn: &Withdrawn<'_>, entries: &Entries<'_>) -> Result<()> {
        let (system, form) = (self.system, self.destination.form);
        if let Some(term) =
            withdrawn.only_forbidden().filter(|_| form != Form::Merged || system.used_tables().count() > 1)
        {
            let problem = format!(
                "{} has only forbidden targets, and these can be taken only out of a single, merged table",
                quoted(term)
            );
            return Err(Error::job(
                problem,
                "give the term a target too, or use --form merged with the text table",
            ));
        }
        let has_weight = if form == Form::Markup {
            entries.mean_markup_weight() > 0.0
        } else {
            entries.weights().any(|weight| weight > 0.0)
        };
        if !withdrawn.is_empty() && !has_weight {
            return Err(Error::job(
                "under the table's weights, no score can force a term",
                "use a merged table with a positive weight",
            ));
        }
        let limit = system
            .ini
            .as_ref()
            .and_then(|ini| ini.first("max-phrase-length")?.parse().ok())
            .unwrap_or(USUAL_PHRASE_LIMIT);
        if entries.longest_source() > limit {
            let problem =
                format!("a term has {} tokens, but `max-phrase-length` is {limit}", entries.longest_source());
            return Err(Error::job(problem, "raise it in the ini, or shorten the term"));
        }
        Ok(())
    }

    fn write_table(
        &self,
        old: Option<Old<'_>>,
        lines: &[Vec<u8>],
        path: &Path,
        binariser: &str,
        arguments: &[String],
    ) -> Result<Output> {
        if !self.destination.is_binarised {
            return merge::write(old, lines, path, self.progress);
        }
        if let Some(old) = old.as_ref().filter(|old| !old.is_sorted) {
            return Err(Error::in_file(
                old.path,
                "Moses' binarisers need a sorted table",
                "sort it with LC_ALL=C sort",
            ));
        }
        let scratch = Scratch::new()?;
        let text = scratch.join("table.gz");
        merge::write(old, lines, &text, self.progress)?.commit()?;
        self.progress.begin(binariser, 0);
        let suffix = path.extension().unwrap_or_default().to_string_lossy();
        let compact = binarise(binariser, self.system.help.moses.as_deref(), &text, arguments, &suffix)?;
        let mut compact = std::fs::File::open(&compact).map_err(Error::io(&compact))?;
        Output::filled(path, |output| std::io::copy(&mut compact, output).map(drop))
    }
}
