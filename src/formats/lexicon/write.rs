//! Writes a [`Lexicon`] as `lexicon.tsv`: a row for each option, without a header.
//!
//! The tab-separated columns are source, target, probability, inverse, signal and confidence. "Probability"
//! is the option's `direct` score for p(target | source), and "inverse" that for p(source | target). The
//! signal names the option's origin. Numbers have six significant digits. Text is escaped so that a
//! spreadsheet program neither cuts it apart nor takes it for a formula.

use std::io::{self, Write};

use crate::formats::sheet::escape_for_spreadsheet;
use crate::lexicon::{Lexicon, TableOption};
use crate::parallel;
use crate::text::{decimal, decimals};

/// The rows of this many sources are held in memory before they are written.
const SOURCES_PER_BATCH: usize = 4096;
/// A thread formats the rows of this many sources at a time.
const SOURCES_PER_TASK: usize = 64;

impl TableOption {
    /// Returns the first five columns of the option's row, joined by tabs: all but the confidence, which
    /// `lexfill translate` does not print.
    pub fn row(&self, source: &str) -> String {
        [
            escape_for_spreadsheet(source),
            escape_for_spreadsheet(&self.target),
            decimals([self.scores.direct, self.scores.inverse], "\t"),
            escape_for_spreadsheet(self.origin.signal()),
        ]
        .join("\t")
    }
}

impl Lexicon {
    /// Writes all options. Formatting their numbers is slow, so it is done on all threads.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        for batch in Vec::from_iter(&self.entries).chunks(SOURCES_PER_BATCH) {
            let texts = parallel::map(batch.chunks(SOURCES_PER_TASK), format_rows);
            out.write_all(texts.concat().as_bytes())?;
        }
        Ok(())
    }
}

fn format_rows(sources: &[(&String, &Vec<TableOption>)]) -> String {
    let mut text = String::new();
    for &(source, options) in sources {
        for option in options {
            text += &format!("{}\t{}\n", option.row(source), decimal(option.confidence));
        }
    }
    text
}
