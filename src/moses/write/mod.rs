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
pub use self::markup::Markup;
use self::merge::Old;
use self::terms::Withdrawn;
use crate::lexicon::Lexicon;
use crate::moses::corpus::Corpus;
use crate::moses::programs::binarise;
use crate::moses::survey::Survey;
use crate::moses::system::System;
use crate::support::error::{Error, Result};
use crate::support::io::{Output, Scratch};
use crate::support::progress::Progress;

pub struct Writer<'a> {
    pub system: &'a System,
    pub survey: &'a Survey,
    pub destination: &'a Destination,
    /// Each input's lines, where markup or a filter needs them.
    pub texts: &'a [Vec<String>],
    /// What a filter lets through.
    pub filter: Option<&'a Corpus>,
    /// In place of the ini's own.
    pub word_penalty: Option<f32>,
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
        let markup = Markup::for_texts(
            &system.syntax,
            if destination.form == Form::Markup { self.texts } else { &[] },
        );
        let mut ini = config::rewrite(system, destination, entries.most_options(), &markup, progress)?;
        ini.iter_mut().zip(self.word_penalty).for_each(|(ini, weight)| ini.set_word_penalty(weight));
        let filter = self.filter;
        let old = |path, is_sorted, filter| Old {
            path,
            is_sorted,
            filter,
            withdrawn: None,
            syntax: &system.syntax,
        };

        let lines = entries.table_lines(None);
        let mut outputs = vec![Output::filled(&destination.lexicon, |output| lexicon.write(output))?];
        if let Some(path) = &destination.overflow {
            outputs.push(merge::write(None, &entries.table_lines(Some(table.limit)), path, progress)?);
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
                ..old(&table.path, survey.is_sorted, filter)
            });
            outputs.push(self.write_table(old, &lines, path, "processPhraseTableMin", &arguments)?);
        }
        for (reordering, path) in system.reorderings.iter().zip(&destination.reorderings) {
            let Some(path) = path else { continue };
            let (lines, is_sorted) = entries.reordering_lines(reordering, progress)?;
            let old = old(
                &reordering.path,
                is_sorted,
                filter.filter(|_| {
                    reordering.feature.factor_counts()[0] == system.syntax.source_factors
                        && reordering.has_source()
                }),
            );
            outputs.push(self.write_table(Some(old), &lines, path, "processLexicalTableMin", &[])?);
        }
        for (lines, path) in self.texts.iter().zip(&destination.marked) {
            outputs.push(Output::filled(path, |output| {
                lines.iter().try_for_each(|line| {
                    let marked = markup.marked(line, &entries, &system.syntax) + "\n";
                    output.write_all(
                        &system
                            .syntax
                            .codec
                            .encode(&marked)
                            .ok_or_else(|| std::io::Error::other("the text does not fit its own encoding"))?,
                    )
                })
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
            return Err(terms::only_forbidden(term));
        }
        let has_weight = if form == Form::Markup {
            markup::mean_weight(system) > 0.0
        } else {
            entries.weighing.is_positive()
        };
        if !withdrawn.is_empty() && !has_weight {
            return Err(terms::unforceable());
        }
        let limit = system.longest_phrase();
        if entries.longest_source > limit {
            let problem =
                format!("a term has {} tokens, but `max-phrase-length` is {limit}", entries.longest_source);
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
