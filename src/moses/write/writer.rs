//! Writes all files of an augmented system: the lexicon, the tables or marked texts, and the ini.
//!
//! Nothing is published here. The files are returned uncommitted, so that a failure leaves an earlier
//! result whole.

use std::io::{self, Write};
use std::path::Path;

use super::destination::{Destination, Form, NewReordering};
use super::entries::NewEntries;
use super::forbidden::ForbiddenTargets;
use super::forced::ForcedSpans;
use super::markup::Markup;
use super::merge::{self, OldTable};
use super::new_ini;
use super::tags::Tagger;
use super::term_table::{TermTable, earlier_units};
use crate::error::{Error, Result, quoted};
use crate::io::{Output, ScratchFolder};
use crate::lexicon::Lexicon;
use crate::moses::corpus::Corpus;
use crate::moses::ini::Ini;
use crate::moses::programs::binarise;
use crate::moses::reordering::ReorderingTable;
use crate::moses::survey::Survey;
use crate::moses::system::System;
use crate::progress::Progress;

/// Everything but the lexicon that is needed to write an augmented system.
pub struct SystemWriter<'a> {
    pub system: &'a System,
    pub survey: &'a Survey,
    pub destination: &'a Destination,
    /// Each input's lines.
    pub texts: &'a [Vec<String>],
    /// If given, only the old lines that this text can use are copied.
    pub filter: Option<&'a Corpus>,
    /// If given, this weight replaces the ini's weight of the word penalty.
    pub word_penalty: Option<f32>,
    pub progress: &'a dyn Progress,
}

impl SystemWriter<'_> {
    /// Gives each of the `sources`, spelled as in the text, the options that `lexicon` has for it. Returns
    /// the number of new entries, and the files in the order to publish them, the ini last. The number
    /// includes the term table's lines and, in markup, the options that tags offer in place of entries.
    pub fn write(&self, sources: &[&str], lexicon: &Lexicon) -> Result<(usize, Vec<Output>)> {
        let Self { system, survey, destination, progress, .. } = *self;
        let is_markup = destination.form == Form::Markup;

        let mut forced = ForcedSpans::new(sources, lexicon, &system.syntax);
        let forces_by_table = !forced.spans.is_empty() && !is_markup;
        let mut sentences = Vec::new();
        if forces_by_table {
            // A line is cut wherever the input's own markup translates a word, since no span can cross that.
            sentences.extend(self.texts.iter().flatten().flat_map(|line| system.syntax.runs_of_words(line)));
            forced.outbid_earlier_tables(&earlier_units(system)?, &sentences);
            // Forced options win by a bonus on their score. Where forced spans overlap, this raises the bonus
            // of the one that should win above those of its rivals together, up to a limit.
            forced.outbid_rivals(&sentences);
        }
        // Without a term table, forced options become ordinary entries with very high (boosted) scores.
        let is_boosted = forces_by_table && destination.term_table.is_none();
        let entries = NewEntries::new(sources, lexicon, system, &survey.shape, is_boosted.then_some(&forced));
        if is_boosted {
            self.check_boosts(&entries)?;
        }

        // This chooses the brackets for the tags, which matter only in markup form.
        let markup = Markup::for_texts(system, if is_markup { self.texts } else { &[] });
        // This is `None` if the system has no ini.
        let mut ini = new_ini::rewrite(system, destination, &entries, &markup, progress)?;
        if forces_by_table {
            self.allow_long_terms(&forced, ini.as_mut())?;
        }
        if let Some((ini, weight)) = ini.as_mut().zip(self.word_penalty) {
            ini.set_word_penalty(weight);
        }

        // With `None`, `table_lines` gives the lines of all sources. With a limit, it gives all lines of
        // those sources that have more options than that, not counting competing options.
        let lines = entries.table_lines(None);
        let mut count = lines.len();
        let mut outputs = vec![Output::filled(&destination.lexicon, |output| lexicon.write(output))?];
        if let Some(path) = &destination.overflow {
            let overflow_lines = entries.table_lines(Some(system.main_table().limit));
            outputs.push(merge::write(None, &overflow_lines, path, progress)?);
        }
        if let Some(path) = &destination.term_table {
            let term_lines = TermTable::lines(&forced, &sentences, system, survey);
            count += term_lines.len();
            outputs.push(merge::write(None, &term_lines, path, progress)?);
        }
        if let Some(path) = &destination.table {
            outputs.push(self.write_phrase_table(&lines, lexicon, path)?);
        }
        for (reordering, new) in system.reorderings.iter().zip(&destination.reorderings) {
            match new {
                NewReordering::Copy(path) | NewReordering::PlainCopy(path) => {
                    let (mut lines, is_sorted) = entries.reordering_lines(reordering, progress)?;
                    if matches!(new, NewReordering::PlainCopy(_)) {
                        lines.clear();
                    }
                    outputs.push(self.write_reordering_table(reordering, &lines, is_sorted, path)?);
                }
                NewReordering::Supplement(path) => {
                    outputs.push(merge::write(None, &entries.supplement_lines(reordering), path, progress)?);
                }
                NewReordering::DefaultScores | NewReordering::Unchanged => {}
            }
        }
        if let Some([temporary, copy]) = &destination.copied_file {
            outputs.push(copy_of(temporary, copy)?);
        }
        if is_markup {
            count += forced.spans.iter().map(|(_, span)| span.options.len()).sum::<usize>();
            let tagger = Tagger { brackets: &markup.brackets, entries: &entries, forced: &forced };
            outputs.extend(self.write_marked_texts(&tagger)?);
        }
        if let Some((ini, path)) = ini.zip(destination.ini.as_ref()) {
            outputs.push(Output::filled(path, |output| write!(output, "{ini}"))?);
        }
        Ok((count, outputs))
    }

    /// Writes the new `lines` as a second table, or merged into the main table. Merging leaves out the old
    /// entries with a target that `lexicon` forbids.
    fn write_phrase_table(&self, lines: &[Vec<u8>], lexicon: &Lexicon, path: &Path) -> Result<Output> {
        let shape = &self.survey.shape;
        // These arguments are for the binariser, and go unused for a text table.
        let mut arguments = vec!["-nscores".to_owned(), shape.columns.len().to_string()];
        if !shape.has_alignments() {
            arguments.extend(["-encoding", "None", "-no-alignment-info"].map(str::to_owned));
        }
        let forbidden = ForbiddenTargets::new(lexicon, self.system);
        let old = (self.destination.form == Form::Merged).then(|| OldTable {
            path: &self.system.main_table().path,
            is_sorted: self.survey.is_sorted,
            filter: self.filter,
            forbidden: (!forbidden.is_empty()).then_some(&forbidden),
            syntax: &self.system.syntax,
        });
        self.write_table(old, lines, path, "processPhraseTableMin", &arguments)
    }

    /// Copies a reordering table, with new `lines`.
    fn write_reordering_table(
        &self,
        reordering: &ReorderingTable,
        lines: &[Vec<u8>],
        is_sorted: bool,
        path: &Path,
    ) -> Result<Output> {
        let syntax = &self.system.syntax;
        // The filter compares the start of each line with the input's words. So the lines must start with a
        // source phrase, and that must have as many factors as those words. Otherwise all lines are copied.
        let [source_factors, _] = reordering.feature.factor_counts();
        let can_filter = reordering.has_source() && source_factors == syntax.source_factors;
        let filter = if can_filter { self.filter } else { None };
        let old = OldTable { path: &reordering.path, is_sorted, filter, forbidden: None, syntax };
        self.write_table(Some(old), lines, path, "processLexicalTableMin", &[])
    }

    /// Writes each input with its options as markup.
    fn write_marked_texts(&self, tagger: &Tagger<'_>) -> Result<Vec<Output>> {
        // These notes name the forced targets whose double quotes a tag must spell as `&quot;`.
        for note in tagger.changed_targets() {
            self.progress.note(&note);
        }
        let mut outputs = Vec::new();
        for (lines, path) in self.texts.iter().zip(&self.destination.marked) {
            outputs.push(Output::filled(path, |output| {
                for line in lines {
                    let marked = tagger.marked_line(line) + "\n";
                    let Some(bytes) = self.system.syntax.codec.encode(&marked) else {
                        return Err(io::Error::other("the text does not fit its own encoding"));
                    };
                    output.write_all(&bytes)?;
                }
                Ok(())
            })?);
        }
        Ok(outputs)
    }

    /// Warns that, without a term table, terms rest on high scores under the main table's own weights.
    /// Fails if none of the table's probabilities has a positive weight, since high scores then force
    /// nothing.
    fn check_boosts(&self, entries: &NewEntries<'_>) -> Result<()> {
        if !entries.table_weights.is_positive() {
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

    /// Raises `max-phrase-length` to fit the longest forced span, since Moses skips longer entries. No
    /// trained table has entries as long as the default limit of 20 words, so raising that limit changes
    /// nothing else. Fails if the limit is too low, and either the user set it or there is no ini to raise it
    /// in.
    fn allow_long_terms(&self, forced: &ForcedSpans<'_>, ini: Option<&mut Ini>) -> Result<()> {
        let limit = self.system.max_phrase_length();
        let longest = forced.spans.iter().map(|(source, _)| (source.split(' ').count(), source)).max();
        let Some((length, term)) = longest.filter(|&(length, _)| length > limit) else { return Ok(()) };
        match ini {
            Some(ini) if ini.first("max-phrase-length").is_none() => {
                ini.append("max-phrase-length", &length.to_string());
                Ok(())
            }
            _ => Err(Error::job(
                format!("the term {} has {length} tokens, but `max-phrase-length` is {limit}", quoted(term)),
                "raise it in the ini, shorten the term, or use --form markup",
            )),
        }
    }

    /// Writes the sorted `lines`, merged into the `old` table if there is one. For a binarised result, the
    /// program `binariser` is then run with these `arguments`. It is taken from beside the user's `--moses`,
    /// or from the search path if that was not given.
    fn write_table(
        &self,
        old: Option<OldTable<'_>>,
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
        let scratch = ScratchFolder::new()?;
        let text = scratch.join("table.gz");
        merge::write(old, lines, &text, self.progress)?.commit()?;
        self.progress.begin(binariser, 0);
        let suffix = path.extension().unwrap_or_default().to_string_lossy();
        let compact = binarise(binariser, self.system.aids.moses.as_deref(), &text, arguments, &suffix)?;
        copy_of(&compact, path)
    }
}

fn copy_of(original: &Path, path: &Path) -> Result<Output> {
    let mut original = std::fs::File::open(original).map_err(Error::io(original))?;
    Output::filled(path, |output| io::copy(&mut original, output).map(drop))
}
