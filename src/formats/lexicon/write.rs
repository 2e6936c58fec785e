//! A lexicon as rows of source, target, probability, inverse, signal and confidence.

use std::io::{self, Write};

use rayon::prelude::*;

use crate::formats::sheet::cell;
use crate::lexicon::{Lexicon, TableOption};
use crate::text::{decimal, decimals};

impl TableOption {
    /// As a line of a lexicon file, without the confidence.
    pub fn row(&self, source: &str) -> String {
        [
            cell(source),
            cell(&self.target),
            decimals([self.scores.direct, self.scores.inverse], "\t"),
            cell(self.origin.signal()),
        ]
        .join("\t")
    }
}

impl Lexicon {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        const SOURCES_AT_ONCE: usize = 4096;
        let rows = |&(source, options): &(&String, &Vec<TableOption>)| -> String {
            options
                .iter()
                .map(|option| format!("{}\t{}\n", option.row(source), decimal(option.confidence)))
                .collect()
        };
        Vec::from_iter(&self.entries).chunks(SOURCES_AT_ONCE).try_for_each(|entries| {
            out.write_all(entries.par_iter().map(rows).collect::<String>().as_bytes())
        })
    }
}
