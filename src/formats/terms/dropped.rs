//! Records the concepts of termbases that are not used, or only in part, so that no term is lost silently.
//!
//! The user gets a note with a few examples for each file and reason, and the whole list in
//! `dropped-terms.tsv`. Messages call a concept an "entry".

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::concept::{Concept, DropReason, Term};
use crate::error::quoted;
use crate::formats::sheet::escape_for_spreadsheet;
use crate::progress::Progress;
use crate::text::listed;

/// The dropped concepts, by their file and the reason.
#[derive(Default)]
pub struct DroppedTerms(BTreeMap<(PathBuf, DropReason), Vec<DroppedConcept>>);

struct DroppedConcept {
    /// The concept's line in its file, or 0 if that is not known.
    line: usize,
    /// The source terms, with "; " between them.
    sources: String,
    /// The target terms, with "; " between them.
    targets: String,
}

impl DroppedConcept {
    /// Names the concept for a note, as in `"Boot" (line 3)`: by its source terms, or by its targets if it
    /// has no source.
    fn label(&self) -> String {
        let text = quoted(if self.sources.is_empty() { &self.targets } else { &self.sources });
        if self.line == 0 { text } else { format!("{text} (line {})", self.line) }
    }
}

impl DroppedTerms {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, path: &Path, concept: &Concept, reason: DropReason) {
        let joined =
            |terms: &[Term]| terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join("; ");
        self.0.entry((path.to_owned(), reason)).or_default().push(DroppedConcept {
            line: concept.line,
            sources: joined(&concept.sources),
            targets: joined(&concept.targets),
        });
    }

    /// Gives one note for each file and reason, with the first concepts as examples.
    pub(super) fn report(&self, progress: &dyn Progress) {
        for ((path, reason), concepts) in &self.0 {
            let count = concepts.len();
            let noun = if count == 1 { "entry" } else { "entries" };
            let examples = listed(concepts.iter().map(DroppedConcept::label));
            progress.note(&format!("{}: dropped {count} {noun}: {reason}: {examples}", path.display()));
        }
    }

    /// Writes all dropped concepts as tab-separated rows below a header. The cells are escaped, so that a
    /// spreadsheet program neither cuts one apart nor takes it for a formula.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "file\tline\tsource\ttarget\treason")?;
        for ((path, reason), concepts) in &self.0 {
            let file = escape_for_spreadsheet(&path.to_string_lossy());
            for DroppedConcept { line, sources, targets } in concepts {
                let line = if *line == 0 { String::new() } else { line.to_string() };
                writeln!(
                    out,
                    "{file}\t{line}\t{}\t{}\t{reason}",
                    escape_for_spreadsheet(sources),
                    escape_for_spreadsheet(targets)
                )?;
            }
        }
        Ok(())
    }
}
