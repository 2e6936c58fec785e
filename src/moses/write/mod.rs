//! Writing a lexicon into a Moses system: the new phrase table or markup, reordering table and ini.

mod config;
mod destination;
mod entries;
mod forbidden;
mod forced;
mod markup;
mod merge;
mod tags;
mod term_table;

use std::io::Write;
use std::path::Path;

pub use self::destination::{Binarize, Destination, Form, Layout};
use self::entries::Entries;
use self::forbidden::Forbidden;
use self::forced::Forced;
pub use self::markup::Markup;
use self::merge::Old;
use self::tags::Tags;
use self::term_table::TermTable;
use crate::error::{Error, Result, quoted};
use crate::io::{Output, Scratch};
use crate::lexicon::Lexicon;
use crate::moses::corpus::Corpus;
use crate::moses::ini::Ini;
use crate::moses::programs::binarise;
use crate::moses::survey::Survey;
use crate::moses::system::System;
use crate::progress::Progress;

pub struct Writer<'a> {
    pub system: &'a System,
    pub survey: &'a Survey,
    pub destination: &'a Destination,
    /// Each input's lines.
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
        let table = system.main_table();
        let mut forced = Forced::new(tokens, lexicon, &system.syntax);
        let is_in_tables = !forced.0.is_empty() && destination.form != Form::Markup;
        let lines = self.texts.iter().flatten().filter(|_| is_in_tables);
        let sentences: Vec<Vec<&str>> = lines.flat_map(|line| system.syntax.runs_of_words(line)).collect();
        forced.outbid_rivals(&sentences);
        let is_boosted = is_in_tables && destination.term_table.is_none();
        let entries = Entries::new(tokens, lexicon, system, &survey.shape, is_boosted.then_some(&forced));
        if is_boosted {
            self.check_boosts(&entries)?;
        }

        let forbidden = Forbidden::new(lexicon, system);
        let markup =
            Markup::for_texts(system, if destination.form == Form::Markup { self.texts } else { &[] });
        let mut ini = config::rewrite(system, destination, &entries, &markup, progress)?;
        if is_in_tables {
            self.allow_long_terms(&forced, ini.as_mut())?;
        }
        ini.iter_mut().zip(self.word_penalty).for_each(|(ini, weight)| ini.set_word_penalty(weight));
        let filter = self.filter;
        let old = |path, is_sorted, filter| Old {
            path,
            is_sorted,
            filter,
            forbidden: None,
            syntax: &system.syntax,
        };

        let lines = entries.table_lines(None);
        let mut outputs = vec![Output::filled(&destination.lexicon, |output| lexicon.write(output))?];
        if let Some(path) = &destination.overflow {
            outputs.push(merge::write(None, &entries.table_lines(Some(table.limit)), path, progress)?);
        }
        let mut count = lines.len();
        if let Some(path) = &destination.term_table {
            let lines = TermTable::lines(&forced, &sentences, system, survey);
            count += lines.len();
            outputs.push(merge::write(None, &lines, path, progress)?);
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
                forbidden: Some(&forbidden).filter(|forbidden| !forbidden.is_empty()),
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
        let tags = Tags { markup: &markup, entries: &entries, forced: &forced };
        if destination.form == Form::Markup {
            count += forced.0.iter().map(|(_, span)| span.options.len()).sum::<usize>();
            tags.changed_targets().iter().for_each(|note| progress.note(note));
        }
        for (lines, path) in self.texts.iter().zip(&destination.marked) {
            outputs.push(Output::filled(path, |output| {
                lines.iter().try_for_each(|line| {
                    let marked = tags.added_to(line) + "\n";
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
        Ok((count, outputs))
    }

    /// Without a term table, a term rests on high scores under the main table's own weights.
    fn check_boosts(&self, entries: &Entries<'_>) -> Result<()> {
        if !entries.weighing.is_positive() {
            return Err(Error::job(
                "under the table's weights, no score can force a term",
                "use --form markup",
            ));
        }
        let cause =
            if self.system.ini.is_none() { "without an --ini" } else { "with `alternate-weight-setting`" };
        self.progress.note(&format!(
            "{cause}, terms get no table of their own: they are forced by high scores, which tuning may undo"
        ));
        Ok(())
    }

    /// Moses passes over an entry that is longer than `max-phrase-length`. No trained table comes
    /// near the default, so raising that changes nothing else.
    fn allow_long_terms(&self, forced: &Forced<'_>, ini: Option<&mut Ini>) -> Result<()> {
        let limit = self.system.longest_phrase();
        let length = |source: &&str| source.split(' ').count();
        let sources = forced.0.iter().map(|(source, _)| source);
        let Some(longest) =
            sources.filter(|source| length(source) > limit).max_by_key(|source| (length(source), *source))
        else {
            return Ok(());
        };
        match ini {
            Some(ini) if ini.first("max-phrase-length").is_none() => {
                ini.append("max-phrase-length", &length(&longest).to_string());
                Ok(())
            }
            _ => Err(Error::job(
                format!(
                    "the term {} has {} tokens, but `max-phrase-length` is {limit}",
                    quoted(longest),
                    length(&longest)
                ),
                "raise it in the ini, shorten the term, or use --form markup",
            )),
        }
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
