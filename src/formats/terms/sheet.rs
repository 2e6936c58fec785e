//! Reads the concepts of a termbase that is a sheet with one concept on each row.
//!
//! A row's terms come from all columns of its two languages. A cell may list several terms, as in "honey,
//! nectar", and a column such as "Do not use" may add forbidden targets. The user gets a note about three
//! kinds of guess: a cell that was split, brackets that were kept, and an unknown status.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::concept::{Concept, DropReason, Term};
use super::{alternatives, cells};
use crate::error::{Result, quoted};
use crate::formats::sheet::{
    ColumnNames, PairSheet, PairSide, Row, Sheet, TermColumn, TermFlags, TermStatus,
};
use crate::language::ExpectedLanguages;
use crate::progress::Progress;
use crate::text::listed;

/// Returns a concept for each row. Two kinds of row give a concept that carries its reason to be dropped: a
/// line without a separator that cannot be trusted as a pair, and a row for other languages than the system's
/// `expected` ones. `names` are the columns that the user has named.
pub(super) fn concepts(
    sheet: Sheet,
    names: &ColumnNames,
    expected: &ExpectedLanguages,
    progress: &dyn Progress,
) -> Result<Vec<Concept>> {
    let pairs = sheet.into_term_pairs(names, expected, progress)?;
    let mut reader = RowReader::new(&pairs);
    let mut concepts: Vec<Concept> = pairs.rows.iter().map(|row| reader.read(row)).collect();
    reader.report_guesses(progress);

    for row in &pairs.rows_of_other_languages {
        concepts.push(unusable(row, pairs.source(row).to_owned(), DropReason::OtherLanguages));
    }
    Ok(concepts)
}

/// Turns rows into concepts, and remembers what the user should be told about them.
struct RowReader<'a> {
    /// The sheet. Its `source` and `target` read a row's cell in the one column chosen for that side.
    pairs: &'a PairSheet,
    /// All columns with source terms, which may be several, such as one for each region.
    source_columns: Vec<TermColumn>,
    target_columns: Vec<TermColumn>,
    /// Whether more than half of the rows were cut at a separator, such as a tab, and not at their spaces.
    most_rows_have_separators: bool,
    /// The column `CID`, in which the tool Phrase writes each concept's id.
    id_column: Option<usize>,
    /// The source terms of the first row with each id.
    sources_by_id: HashMap<&'a str, Vec<Term>>,
    /// The rows in which a cell was split into several terms.
    rows_with_lists: Vec<Row>,
    /// The rows whose target ends in brackets that may be a remark.
    rows_with_brackets: Vec<Row>,
    /// The targets' statuses whose meaning lexfill does not know. Such a target is used like an admitted one.
    unknown_statuses: IndexSet<&'a str>,
}

impl<'a> RowReader<'a> {
    fn new(pairs: &'a PairSheet) -> Self {
        let rows_without_separator = pairs.rows.iter().filter(|row| row.is_split_at_spaces).count();
        Self {
            pairs,
            source_columns: pairs.source_term_columns(),
            target_columns: pairs.target_term_columns(),
            most_rows_have_separators: 2 * rows_without_separator < pairs.rows.len(),
            id_column: pairs.header.as_ref().and_then(|header| header.column("cid")),
            sources_by_id: HashMap::default(),
            rows_with_lists: Vec::new(),
            rows_with_brackets: Vec::new(),
            unknown_statuses: IndexSet::new(),
        }
    }

    fn read(&mut self, row: &'a Row) -> Concept {
        // A line without a separator is split at its spaces. That is trusted only if at least half of the
        // lines have no separator, and this one clearly has one source and one target. Otherwise a line such
        // as "hard disk" is taken for one term without a target, and is dropped.
        if row.is_split_at_spaces && (self.most_rows_have_separators || !self.pairs.is_pair(row)) {
            return unusable(row, row.cells.join(" "), DropReason::NoSeparator);
        }

        let mut concept = Concept {
            line: row.line,
            sources: self.terms(row, PairSide::Source),
            targets: self.terms(row, PairSide::Target),
            known_drop_reason: None,
        };
        self.inherit_sources(row, &mut concept);
        self.record_guesses(row, &concept);
        concept.targets.extend(self.forbidden_targets(row));
        concept
    }

    /// Returns the row's terms for one side, from all of that side's columns.
    fn terms(&self, row: &Row, side: PairSide) -> Vec<Term> {
        let (columns, opposite_columns) = match side {
            PairSide::Source => (&self.source_columns, &self.target_columns),
            PairSide::Target => (&self.target_columns, &self.source_columns),
        };
        // The other side's first filled cell helps to read this side's: it shows, for example, whether
        // brackets or a comma belong to the term.
        let opposite = opposite_columns.iter().find_map(|column| column.text(row)).unwrap_or_default();

        let mut terms = Vec::new();
        for column in columns {
            let Some(cell) = column.text(row) else { continue };
            // A fallback is a column such as "term" beside one that is headed by the source language. It
            // counts only if the columns before it gave no term. A placeholder, such as "n/a", marks a
            // missing translation.
            let is_needless_fallback = column.is_fallback && !terms.is_empty();
            if is_needless_fallback || (side == PairSide::Target && cells::is_placeholder(cell, opposite)) {
                continue;
            }
            let flags = column.flags(row);
            for text in alternatives::split(&cells::cleaned(cell, opposite, side), opposite, side) {
                terms.push(Term { text, region: column.region.clone(), flags });
            }
        }
        terms.retain(|term| !term.text.is_empty());
        terms
    }

    /// If the concept has no sources, gives it those of the first row with the same id. The tool Phrase
    /// writes a concept's further targets on rows of their own, without repeating the source.
    fn inherit_sources(&mut self, row: &'a Row, concept: &mut Concept) {
        let Some(id) = row.optional_cell(self.id_column) else { return };
        let first_sources = self.sources_by_id.entry(id).or_insert_with(|| concept.sources.clone());
        if concept.sources.is_empty() {
            concept.sources.clone_from(first_sources);
        }
    }

    /// Returns the targets that the row lists in columns such as "Do not use".
    fn forbidden_targets(&self, row: &Row) -> Vec<Term> {
        let flags = TermFlags { status: TermStatus::Forbidden, ..TermFlags::default() };
        let mut terms = Vec::new();
        for column in &self.target_columns {
            // Such a cell translates no other, so it is cleaned and split with an empty opposite cell.
            for cell in column.forbidden_terms(row) {
                for text in
                    alternatives::split(&cells::cleaned(cell, "", PairSide::Target), "", PairSide::Target)
                {
                    terms.push(Term { text, region: column.region.clone(), flags });
                }
            }
        }
        terms
    }

    /// Remembers the guesses that were made in reading `row` as `concept`, to report them later.
    fn record_guesses(&mut self, row: &'a Row, concept: &Concept) {
        let has_more_terms_than_cells = |terms: &[Term], columns: &[TermColumn]| {
            terms.len() > columns.iter().filter(|column| column.text(row).is_some()).count().max(1)
        };
        if has_more_terms_than_cells(&concept.sources, &self.source_columns)
            || has_more_terms_than_cells(&concept.targets, &self.target_columns)
        {
            self.rows_with_lists.push(row.clone());
        }
        if cells::ends_in_possible_remark(self.pairs.target(row), self.pairs.source(row)) {
            self.rows_with_brackets.push(row.clone());
        }
        for column in &self.target_columns {
            self.unknown_statuses.extend(column.unknown_statuses(row));
        }
    }

    fn report_guesses(self, progress: &dyn Progress) {
        self.pairs.note_rows("read", &self.rows_with_lists, "as lists of alternatives", progress);
        self.pairs.note_rows(
            "read",
            &self.rows_with_brackets,
            "with brackets as a part of the target",
            progress,
        );
        if !self.unknown_statuses.is_empty() {
            progress.note(&format!(
                "{}: terms with these statuses are used; write `forbidden` for any that must not be: {}",
                self.pairs.path.display(),
                listed(self.unknown_statuses.into_iter().map(quoted))
            ));
        }
    }
}

/// Makes a concept that serves only to be reported as dropped, under the name `text`.
fn unusable(row: &Row, text: String, reason: DropReason) -> Concept {
    Concept {
        line: row.line,
        sources: vec![Term { text, ..Term::default() }],
        targets: Vec::new(),
        known_drop_reason: Some(reason),
    }
}
