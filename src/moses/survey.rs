//! One pass over a system's tables: which words it knows, and what its lines look like.

use std::path::Path;

use foldhash::HashSet;

use super::arpa;
use super::escape::unescape;
use super::input::first_factor;
use super::shape::Shape;
use super::system::{System, Table};
use super::table::{Entry, Order};
use crate::error::{Error, Result};
use crate::io::{Blocks, Input};
use crate::progress::Progress;
use crate::vocabulary::{SystemVocabulary, TargetWords, VocabularyBuilder};

pub struct Survey {
    pub vocabulary: SystemVocabulary,
    /// Of the main table.
    pub shape: Shape,
    pub is_sorted: bool,
}

impl Survey {
    /// Removes from `unknown` each word that has an entry of its own. The vocabulary holds the
    /// `limit` most frequent such words, so memory does not grow with the tables.
    pub fn of(
        system: &System,
        unknown: &mut HashSet<&str>,
        limit: usize,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut scanner =
            Scanner { system, unknown, builder: VocabularyBuilder::new(limit), scores: Vec::new() };
        let mut main = None;
        for table in system.used_tables() {
            let layout = scanner.scan(table, progress)?;
            if std::ptr::eq(table, system.main_table()) {
                main = Some(layout);
            }
        }
        let (shape, is_sorted) = main.expect("the main table is in use");
        Ok(Self { vocabulary: scanner.builder.finish(target_words(system, progress)?), shape, is_sorted })
    }
}

struct Scanner<'a, 'words> {
    system: &'a System,
    unknown: &'a mut HashSet<&'words str>,
    builder: VocabularyBuilder,
    scores: Vec<f32>,
}

impl Scanner<'_, '_> {
    fn scan(&mut self, table: &Table, progress: &dyn Progress) -> Result<(Shape, bool)> {
        let (path, declared) = (&table.path, table.weights.as_ref().map(Vec::len));
        let (mut shape, mut order) = (None, Order::default());
        let (mut usable, mut negative) = (0_usize, 0_usize);
        Blocks::new(Input::open(path)?).for_each(progress, |block| {
            for (number, line) in block.text_lines(path)? {
                let entry = Entry::parse(path, number, line.as_bytes())?;
                let shape = match &mut shape {
                    Some(shape) => shape,
                    None => shape.insert(self.first_shape(path, &entry)?),
                };
                entry.check_score_count(path, number, declared.unwrap_or(shape.columns.len()))?;
                order.see(line.as_bytes());
                if entry.is_one_word() {
                    entry.read_scores(path, number, &mut self.scores)?;
                    // Moses loads an entry with a negative score, but never uses it.
                    if self.scores.iter().any(|&score| score < 0.0) {
                        negative += 1;
                    } else {
                        usable += 1;
                        self.add(&entry, shape);
                    }
                }
            }
            shape.iter_mut().for_each(|shape| shape.see_text(&block.bytes));
            Ok(())
        })?;
        if negative > usable {
            let help = "Moses ignores every line with a negative score; turn the scores into probabilities";
            return Err(Error::in_file(path, "the table's scores are logarithms", help));
        }
        Ok((shape.unwrap_or_else(|| Shape::standard(declared)), order.is_sorted()))
    }

    fn first_shape(&mut self, path: &Path, entry: &Entry<'_>) -> Result<Shape> {
        let refused = match entry {
            _ if entry.source == b"[X]" => Some("this is a grammar in cdec's or Joshua's layout"),
            _ if entry.scores.starts_with(b"(") => {
                Some("this is a table in Phrasal's layout, with alignments before the scores")
            }
            _ if entry.is_rule() => Some("this is a hierarchical rule table"),
            _ if entry.target.len() > 1 && entry.target.contains(&b'|') => Some("this is a factored table"),
            _ if entry.scores.is_empty() => Some("the line has no scores"),
            _ => None,
        };
        if let Some(problem) = refused {
            return Err(Error::at_line(
                path,
                1,
                problem,
                "lexfill needs a Moses phrase table: source ||| target ||| scores",
            ));
        }
        entry.read_scores(path, 1, &mut self.scores)?;
        Ok(Shape::of(entry, &self.scores))
    }

    fn add(&mut self, entry: &Entry<'_>, shape: &mut Shape) {
        let (source, target) = (String::from_utf8_lossy(entry.source), String::from_utf8_lossy(entry.target));
        let source = first_factor(&source, &self.system.factor_delimiter);
        self.unknown.remove(source);
        shape.see_scores(&self.scores);
        let (evidence, source_count) = shape.evidence(entry, &self.scores);
        self.builder.add(&unescape(source), source_count, &unescape(&target), evidence);
    }
}

/// The words of the first language model that can be read.
fn target_words(system: &System, progress: &dyn Progress) -> Result<Option<TargetWords>> {
    for path in &system.language_models {
        if path.is_file() && arpa::is_arpa(path)? {
            return arpa::target_words(path).map(Some);
        }
        let what = if path.exists() { "is not an ARPA file" } else { "is missing" };
        progress
            .note(&format!("the language model {} {what}, so its casing cannot be followed", path.display()));
    }
    Ok(None)
}
