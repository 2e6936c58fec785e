//! Writes the excerpt of a phrase table that a model keeps, and reads entries from it in place of the table.
//!
//! The excerpt has every line whose source has at most [`LONGEST_SPAN`] words. Looking a text's phrases up in
//! it gathers the same entries as a scan of the table would, in a time that does not grow with the table.

use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::gather::{GatherPlan, GatheredEntries};
use super::input::InputSyntax;
use super::scan_lines::LineParser;
use super::shape::TableShape;
use super::system::System;
use super::table::{SEPARATOR, find_separator};
use super::table_feature::is_large;
use super::table_weights::TableWeights;
use crate::error::Result;
use crate::io::{Block, Codec, Digest};
use crate::learn::sparse::feature as stable_hash;
use crate::lexicon::entries::LONGEST_SPAN;
use crate::lexicon::excerpt::{IndexedLines, LinesWriter, TableExcerpt};
use crate::parallel;
use crate::text::tokens;

/// A parallel task unpacks and parses this many of the excerpt's packs.
const PACKS_PER_TASK: usize = 16;
/// The entries of this many packs are in memory at once, before each source's best are picked from them.
const PACKS_PER_BATCH: usize = 1024;

/// What a scan found out about the table as a whole. Model files hold it under the names of its fields.
#[derive(Serialize, Deserialize)]
pub struct TableFormat {
    pub shape: TableShape,
    /// Whether the table is in the byte order that Moses' binarisers need.
    pub is_sorted: bool,
    /// The encoding in which the table was read.
    codec: Codec,
}

/// Adds those lines of a block that belong in the excerpt.
pub(super) fn add_lines(writer: &mut LinesWriter, block: &Block, syntax: &InputSyntax) -> Result<()> {
    let mut sources = SourceHasher::new(syntax);
    for (_, line) in block.lines() {
        if let Some(hash) = sources.hash_of_line(line) {
            writer.add(hash, line)?;
        }
    }
    Ok(())
}

/// Completes the excerpt of a system's main table, whose `lines` a scan has collected.
pub(super) fn finish(
    system: &System,
    lines: IndexedLines,
    shape: &TableShape,
    is_sorted: bool,
) -> TableExcerpt {
    let files = system.main_table_text().into_iter().chain([system.main_table().path.as_path()]);
    let mut digests: Vec<Digest> = files.filter_map(Digest::of).collect();
    digests.dedup();
    let format = TableFormat { shape: shape.clone(), is_sorted, codec: system.syntax.codec };
    TableExcerpt { digests, format: serde_json::json!(format), vocabulary: None, lines }
}

/// A model's excerpt, which stands in for a system's main table.
pub struct StandIn {
    excerpt: Arc<TableExcerpt>,
    pub format: TableFormat,
    /// Whether the system's file is known to be the one that the model was trained on. If not, the table is
    /// binarised, and was presumably made from that one.
    pub is_same_file: bool,
}

impl StandIn {
    /// Returns `None` if the excerpt cannot serve for this system, or if its text table should be read: that
    /// is another table than the model's, or it is small and the plan needs lines with long sources too.
    pub fn new(excerpt: &Arc<TableExcerpt>, system: &System, gather_plan: GatherPlan<'_>) -> Option<Self> {
        let format: TableFormat = serde_json::from_value(excerpt.format.clone()).ok()?;
        let table = system.main_table();
        let has_same_format = format.codec == system.syntax.codec
            && table.weights.as_ref().is_none_or(|weights| weights.len() == format.shape.columns.len())
            && system.why_no_competing_options().is_none();
        if !has_same_format {
            return None;
        }

        let text = system.main_table_text();
        if text.is_some_and(|text| gather_plan.kept_whole.is_some() && !is_large(text)) {
            return None;
        }
        let digest = Digest::of(text.unwrap_or(&table.path));
        let is_same_file = digest.is_some_and(|digest| excerpt.digests.contains(&digest));
        (is_same_file || text.is_none()).then(|| Self { excerpt: Arc::clone(excerpt), format, is_same_file })
    }

    /// Adds to `gathered` what the plan asks for of the entries for single `words`, and for the spans in the
    /// `sentences`. Those of the words that have an entry are always added to its list of words.
    pub fn gather<'a>(
        &self,
        system: &System,
        words: impl Iterator<Item = &'a str>,
        sentences: &[Vec<&str>],
        gather_plan: GatherPlan<'_>,
        gathered: &mut GatheredEntries,
    ) -> Result<()> {
        let mut hashes: HashSet<u64> = words.map(|word| stable_hash(0, word)).collect();
        for sentence in sentences {
            for start in 0..sentence.len() {
                let mut hash = 0;
                for word in sentence[start..].iter().take(LONGEST_SPAN) {
                    hash = stable_hash(hash, word);
                    hashes.insert(hash);
                }
            }
        }

        let shape = &self.format.shape;
        let parser = LineParser {
            syntax: &system.syntax,
            // The lines were checked in training, so no error needs the table's name or a line's number.
            path: Path::new(""),
            shape,
            gather_plan,
            table_weights: TableWeights::of(system, shape),
            halvings: 0,
            score_count: shape.columns.len(),
        };
        let parse_packs = |numbers: &[usize]| {
            let packs = numbers.iter().map(|&number| self.excerpt.lines.pack(number));
            let packs = packs.collect::<Result<Vec<_>>>()?;
            let mut sources = SourceHasher::new(&system.syntax);
            let is_sought =
                |line: &&[u8]| sources.hash_of_line(line).is_some_and(|hash| hashes.contains(&hash));
            let lines = packs.iter().flat_map(|pack| pack.lines()).filter(is_sought);
            parser.parse(lines.map(|line| (0, line))).map(|run| run.kept)
        };

        let packs = self.excerpt.lines.packs_with(hashes.iter().copied())?;
        for batch in packs.chunks(PACKS_PER_BATCH) {
            for kept in parallel::map(batch.chunks(PACKS_PER_TASK), parse_packs) {
                let kept = kept?;
                gathered.add_wanted(&kept.wanted, false);
                for (source, lines) in kept.whole_lines {
                    gathered.add_whole_lines(source, lines);
                }
                gathered.words.extend(kept.words.into_iter().map(|word| word.token));
            }
        }
        Ok(())
    }
}

/// Hashes the sources of a table's lines. The lines of one source follow each other, so it is hashed once.
struct SourceHasher<'a> {
    syntax: &'a InputSyntax,
    /// The start of the latest line, up to and including its first separator.
    start: Vec<u8>,
    hash: Option<u64>,
}

impl<'a> SourceHasher<'a> {
    fn new(syntax: &'a InputSyntax) -> Self {
        // No line starts like this.
        Self { syntax, start: b"\n".to_vec(), hash: None }
    }

    /// Returns `None` if the line has no source, or one that is too long for the excerpt.
    #[inline]
    fn hash_of_line(&mut self, line: &[u8]) -> Option<u64> {
        if !line.starts_with(&self.start) {
            let end = find_separator(line)?;
            line[..end + SEPARATOR.len()].clone_into(&mut self.start);
            let source = self.syntax.codec.decode(&line[..end]);
            let words = || tokens(&source).map(|token| self.syntax.factors(token, 1));
            let is_short = (1..=LONGEST_SPAN).contains(&words().count());
            self.hash = is_short.then(|| words().fold(0, stable_hash));
        }
        self.hash
    }
}
