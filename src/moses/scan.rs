//! Reads a text phrase table once, checking every line and collecting what a survey needs.
//!
//! The one-word entries join the system's vocabulary, and entries of any length are also gathered as a
//! [`GatherPlan`] asks. The scan also learns the table's [`TableShape`], and whether it is sorted. Three
//! blocks of the file are in hand at once: one is read and decompressed, one is parsed on all cores by
//! `scan_lines.rs`, and the entries of one are collected. Each thread parses a *run* of consecutive lines.

use foldhash::HashSet;

use super::excerpt;
use super::gather::{GatherPlan, GatheredEntries};
use super::scan_lines::{KeptEntries, LineParser, WordEntries};
use super::shape::TableShape;
use super::system::System;
use super::table::{Entry, OrderCheck};
use super::table_feature::PhraseTable;
use super::table_weights::TableWeights;
use crate::error::{Error, Result};
use crate::io::{Block, Blocks, Input};
use crate::lexicon::excerpt::LinesWriter;
use crate::lexicon::vocabulary::VocabularyBuilder;
use crate::parallel;
use crate::progress::Progress;
use crate::text::byte_tokens;
use crate::text::escape::unescape;

/// A file with a NUL among this many first bytes is binary.
const BYTES_TO_TELL_BINARY: usize = 256;

/// Collects the entries of a system's text tables, one table after another.
pub struct Scanner<'a> {
    pub system: &'a System,
    /// The tokens that no table has translated so far. A token is removed when a one-word entry for it is
    /// found that has no negative score.
    pub unknown: &'a mut HashSet<String>,
    /// Collects the one-word entries for the system's vocabulary.
    pub builder: VocabularyBuilder,
    pub gathered: GatheredEntries,
    /// If given, this receives the lines for a model's excerpt.
    pub excerpt_lines: Option<LinesWriter>,
}

impl Scanner<'_> {
    /// Reads a table. Returns its shape, and whether its lines are sorted by their bytes.
    pub fn scan(
        &mut self,
        table: &PhraseTable,
        gather_plan: GatherPlan<'_>,
        progress: &dyn Progress,
    ) -> Result<(TableShape, bool)> {
        let system = self.system;
        let path = &table.path;
        // The number of scores in a line, if an ini gives the table's weights.
        let declared_scores = table.weights.as_ref().map(Vec::len);
        let mut shape = None;
        let mut order = OrderCheck::default();
        // The number of one-word entries with a negative score, less that of the others whose first score is
        // positive. A surplus over the whole table means that its scores are logarithms.
        let mut negative_surplus = 0;
        // The entries of the previous block, which are collected while the next is parsed.
        let mut pending = Vec::new();

        Blocks::new(Input::open(path)?).for_each(progress, |block| {
            let shape = match &mut shape {
                Some(shape) => shape,
                None => shape.insert(shape_of_first_line(table, block)?),
            };
            let parser = LineParser {
                syntax: &system.syntax,
                path,
                shape,
                gather_plan,
                table_weights: TableWeights::of(system, shape),
                // The sample of entries is halved whenever it grows too large. With this count, the parser
                // does not sample the sources that have dropped out.
                halvings: self.gathered.halvings,
                score_count: declared_scores.unwrap_or(shape.columns.len()),
            };
            // The previous block is collected, and this one's encoding checked, while this one is parsed.
            let (encoding_check, runs) = parallel::join(
                || {
                    self.collect(std::mem::take(&mut pending), gather_plan);
                    if let Some(writer) = &mut self.excerpt_lines {
                        excerpt::add_lines(writer, block, &system.syntax)?;
                    }
                    system.syntax.codec.check(block, path)
                },
                || parallel::map(block.line_chunks(), |lines| parser.parse(lines)),
            );
            encoding_check?;

            for run in runs {
                let run = run?;
                // `sorted_ends` are the run's first and last line, or `None` if the run is not sorted.
                order.see_run(run.sorted_ends);
                // A score column that is no translation probability is taken to be constant, as a phrase
                // penalty is. This notes any such column that varies in the run.
                shape.see_columns(&run.shape);
                negative_surplus += run.negative_surplus;
                pending.push(run.kept);
            }
            // This notes whether the table escapes its quotes.
            shape.see_text(&block.bytes);
            Ok(())
        })?;
        self.collect(pending, gather_plan);

        if negative_surplus > 0 {
            let help =
                "Moses ignores every line with a negative score; turn the log scores into probabilities";
            return Err(Error::in_file(path, "the table's scores are logarithms", help));
        }
        // An empty table is accepted if an ini gives its layout, since it may have been filtered down to
        // nothing. It gets the standard shape, which Moses' training would have written.
        if shape.is_none() && declared_scores.is_none() {
            return Err(Error::in_file(path, "the table is empty", "give the system's phrase table"));
        }
        Ok((shape.unwrap_or_else(|| TableShape::standard(table)), order.is_sorted()))
    }

    /// Adds a block's entries to the vocabulary and to what is gathered.
    fn collect(&mut self, runs: Vec<KeptEntries>, gather_plan: GatherPlan<'_>) {
        for run in runs {
            self.gathered.add_wanted(&run.wanted, gather_plan.is_added_table);
            for (source, lines) in run.whole_lines {
                self.gathered.add_whole_lines(source, lines);
            }
            self.gathered.add_to_sample(run.sample);

            for WordEntries { token, count, translations } in &run.words {
                self.unknown.remove(token.as_str());
                if gather_plan.lists_words {
                    self.gathered.words.insert(token.clone());
                }
                // The vocabulary has plain words: the token's first factor, unescaped.
                self.builder.add(
                    &unescape(self.system.syntax.factors(token, 1)),
                    *count,
                    translations.iter(),
                );
            }
        }
    }
}

/// The shape that a table's first line shows. Fails if the file is no Moses text table.
fn shape_of_first_line(table: &PhraseTable, block: &Block) -> Result<TableShape> {
    if block.bytes[..block.bytes.len().min(BYTES_TO_TELL_BINARY)].contains(&0) {
        let help = "give a binarised system by its --ini, and as --table only the text that it was made from";
        return Err(Error::in_file(&table.path, "this is not a text table", help));
    }
    let (_, line) = block.lines().next().unwrap_or_default();
    let entry = Entry::parse(&table.path, 1, line)?;
    if let Some(problem) = layout_problem(table, &entry) {
        let help = "lexfill needs a Moses table, source ||| target ||| scores, or the --ini that names it";
        return Err(Error::at_line(&table.path, 1, problem, help));
    }

    let mut scores = Vec::new();
    entry.read_scores(&table.path, 1, &mut scores)?;
    let target_factors = table.target_factor_count().unwrap_or_else(|| factor_count(entry.target));
    Ok(TableShape::of(&entry, &scores, target_factors))
}

/// Why a table that starts with this entry cannot be read, if it cannot.
fn layout_problem(table: &PhraseTable, entry: &Entry<'_>) -> Option<&'static str> {
    if entry.source == b"[X]" {
        Some("this is a grammar in cdec's or Joshua's layout")
    } else if entry.scores.starts_with(b"(") {
        Some("this is a table in Phrasal's layout, with alignments before the scores")
    } else if entry.scores.is_empty() {
        Some("the line has no scores")
    } else if table.feature.is_none() && factor_count(entry.source) > 1 {
        // `feature` is the table's line in the ini, so there is no ini here.
        Some("the table's sources are factored, which only its ini explains")
    } else {
        None
    }
}

/// How many factors the first token of a phrase has.
fn factor_count(phrase: &[u8]) -> usize {
    let token = byte_tokens(phrase).next().unwrap_or_default();
    token.split(|&byte| byte == b'|').filter(|factor| !factor.is_empty()).count().max(1)
}
