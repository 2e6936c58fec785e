//! What to add to a system: for each source word, ranked target phrases. Also a TSV file.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use foldhash::HashSet;

use crate::error::{Error, Result, quoted};
use crate::io::sheet::{Row, Sheet, cell, number};
use crate::progress::Progress;
use crate::text::{decimal, tokens};

/// The signal of the option that leaves a word as it is.
pub const COPY: &str = "copy";
/// The signal of a row that names none.
const UNNAMED: &str = "lexicon";

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// Plain text, without Moses' escapes; one word or several.
    pub target: String,
    /// p(target | source). Zero withholds the option, even if it is the copy.
    pub probability: f32,
    /// p(source | target).
    pub inverse: f32,
    /// What proposed it.
    pub signal: String,
}

impl Candidate {
    pub fn new(target: impl Into<String>, probability: f32, signal: &str) -> Self {
        Self { target: target.into(), probability, inverse: probability, signal: signal.to_owned() }
    }

    /// As a line of a lexicon file.
    pub fn row(&self, source: &str) -> String {
        [
            cell(source),
            cell(&self.target),
            decimal(self.probability),
            decimal(self.inverse),
            cell(&self.signal),
        ]
        .join("\t")
    }

    pub fn is_copy(&self) -> bool {
        self.signal == COPY
    }
}

/// Puts the most probable first, and keeps only the best of equal targets.
pub fn rank(candidates: &mut Vec<Candidate>) {
    candidates.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let mut seen = HashSet::default();
    candidates.retain(|candidate| seen.insert(candidate.target.clone()));
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexicon {
    pub entries: BTreeMap<String, Vec<Candidate>>,
}

impl Lexicon {
    pub fn read(path: &Path, progress: &dyn Progress) -> Result<Self> {
        let sheet = Sheet::open(path)?;
        let help =
            "a row is source, target and optionally probability, inverse and signal, with tabs between them";
        let fail = |row: &Row, problem: String| Error::at_line(path, row.line, problem, help);
        // Above the first pair stands a title, and a row with an empty cell is yet to be filled in.
        let is_pair = sheet.pair_test();
        let first = sheet.rows.iter().position(&is_pair).unwrap_or(0);
        if let Some(row) = sheet.rows[first..].iter().find(|row| row.is_spaced && !is_pair(row)) {
            return Err(fail(row, format!("{} is not one source and one target", row.quoted())));
        }
        let columns = Columns::of(&sheet);
        if columns.probability == Some(columns.pair.1) {
            return Err(Error::in_file(path, "the header names no target column", help));
        }
        if let Some(heading) = columns.unread_numbers(&sheet) {
            let (path, heading) = (path.display(), quoted(heading));
            progress
                .note(&format!("{path}: the column {heading} is not used; call it probability if it is one"));
        }
        let mut entries = BTreeMap::<String, Vec<Stated>>::new();
        for row in &sheet.into_pairs(progress) {
            let stated = columns.parse(row).map_err(|problem| fail(row, problem))?;
            entries.entry(row.cells[columns.pair.0].clone()).or_default().push(stated);
        }
        Ok(Self { entries: entries.into_iter().map(|(source, stated)| (source, complete(stated))).collect() })
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut rows = self
            .entries
            .iter()
            .flat_map(|(source, candidates)| candidates.iter().map(|candidate| candidate.row(source)));
        rows.try_for_each(|row| writeln!(out, "{row}"))
    }
}

/// A row before its defaults are filled in.
struct Stated {
    target: String,
    probability: Option<f32>,
    inverse: Option<f32>,
    signal: String,
}

/// A row without a probability is a correction, so the copy that `augment` listed gives way to it.
fn complete(mut rows: Vec<Stated>) -> Vec<Candidate> {
    let unscored = rows.iter().filter(|row| row.probability.is_none());
    let corrections = unscored.map(|row| &row.target).collect::<HashSet<_>>().len();
    if corrections > 0 {
        rows.retain(|row| row.signal != COPY || row.probability.is_none_or(|probability| probability == 0.0));
    }
    let share = 1.0 / corrections as f32;
    let filled = |Stated { target, probability, inverse, signal }| {
        let probability = probability.unwrap_or(share);
        Candidate { target, probability, inverse: inverse.unwrap_or(probability), signal }
    };
    let mut candidates = rows.into_iter().map(filled).collect();
    rank(&mut candidates);
    candidates
}

struct Columns {
    pair: (usize, usize),
    probability: Option<usize>,
    inverse: Option<usize>,
    signal: Option<usize>,
    /// With commas between cells, how many a row has before a decimal comma can have made one more.
    comma_width: Option<usize>,
}

impl Columns {
    fn of(sheet: &Sheet) -> Self {
        let header = sheet.header.as_ref();
        let column =
            |names, usual| header.map_or(Some(sheet.first_column + usual), |header| header.column(names));
        Self {
            pair: sheet.pair_columns(),
            probability: column("probability prob p score weight confidence", 2),
            inverse: column("inverse", 3),
            signal: column("signal", 4),
            comma_width: (sheet.separator == ',').then(|| header.map_or(0, |header| header.headings().len())),
        }
    }

    /// The heading of a column of fractions, in a file that names no probabilities.
    fn unread_numbers<'a>(&self, sheet: &'a Sheet) -> Option<&'a String> {
        let headings = sheet.header.as_ref().filter(|_| self.probability.is_none())?.headings();
        let is_fraction = |cell: &String| number(cell).is_some_and(|value| 0.0 < value && value < 1.0);
        let has_fractions =
            |at: usize| sheet.rows.iter().any(|row| row.cells.get(at).is_some_and(is_fraction));
        let is_read = |at: usize| at == self.pair.0 || at == self.pair.1 || Some(at) == self.inverse;
        (0..headings.len()).find(|&at| !is_read(at) && has_fractions(at)).map(|at| &headings[at])
    }

    fn parse(&self, row: &Row) -> std::result::Result<Stated, String> {
        let text = |column: Option<usize>| {
            row.cells.get(column?).map(String::as_str).filter(|text| !text.is_empty())
        };
        let probability = |column| {
            let parse = |text| number(text).filter(|value| (0.0..=1.0).contains(value)).ok_or(text);
            text(column)
                .map(parse)
                .transpose()
                .map_err(|text| format!("{} is not a probability from 0 to 1", quoted(text)))
        };
        if let Some(("0", digits)) = text(self.probability).zip(text(self.probability.map(|at| at + 1)))
            && digits.parse::<u64>().is_ok_and(|digits| digits > 0)
            && self.comma_width.is_some_and(|width| row.cells.len() > width)
        {
            return Err(format!("\"0,{digits}\" is two cells, since commas part them; write 0.{digits}"));
        }
        Ok(Stated {
            target: tokens(&row.cells[self.pair.1]).collect::<Vec<_>>().join(" "),
            probability: probability(self.probability)?,
            inverse: probability(self.inverse)?,
            signal: text(self.signal).unwrap_or(UNNAMED).to_lowercase().replace(char::is_control, " "),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::progress::Silent;
    use crate::testing::{Notes, assert_fails, file};

    fn rewritten(content: &str) -> Result<String> {
        let mut out = Vec::new();
        Lexicon::read(file(content).path(), &Silent)?.write(&mut out).unwrap();
        Ok(String::from_utf8(out).unwrap())
    }

    #[test]
    fn two_columns_give_equal_shares() {
        let expected = "Hof\tyard\t0.5\t0.5\tlexicon\nHof\troyal court\t0.5\t0.5\tlexicon\n";
        assert_eq!(rewritten("Hof\tyard\nHof\troyal  court\nHof\tyard\n").unwrap(), expected);
    }

    #[test]
    fn a_header_names_the_columns_and_the_best_comes_first() {
        let expected = "Hof\tcourt\t0.75\t0.75\tlexicon\nHof\tyard\t0.25\t0.25\tlexicon\n";
        assert_eq!(rewritten("Probability;Target;Source\n25%;yard;Hof\n0,75;court;Hof\n").unwrap(), expected);
    }

    #[test]
    fn an_added_row_displaces_the_listed_copy() {
        let listed = "Hof\tHof\t1\t1\tcopy\nHof\tyard\n";
        assert_eq!(rewritten(listed).unwrap(), "Hof\tyard\t1\t1\tlexicon\n");
    }

    #[test]
    fn bad_rows_are_errors() {
        assert_fails(rewritten("a\tb\nc\td\t-3.5\n"), ":2: \"-3.5\" is not a probability");
        assert_fails(rewritten("a\tb\nc\n"), ":2: \"c\" is not one source and one target");
        assert_fails(rewritten("source,target,score\na,b,0,25\n"), ":2: \"0,25\" is two cells");
        assert_fails(rewritten("source,probability\na,0.5\n"), "names no target column");
    }

    #[test]
    fn a_column_of_fractions_under_an_unknown_heading_is_reported() {
        let notes = Notes::default();
        Lexicon::read(file("source;target;p(e|f)\na;b;0,5\n").path(), &notes).unwrap();
        assert!(notes.text().contains("the column \"p(e|f)\" is not used"));
    }

    #[test]
    fn rows_without_a_clear_target_are_reported() {
        let (content, notes) = ("Hof,\nHaus,house\nBoot,\"boat\nship\"\n", Notes::default());
        let lexicon = Lexicon::read(file(content).path(), &notes).unwrap();
        assert_eq!(lexicon.entries.keys().collect::<Vec<_>>(), ["Haus"]);
        assert!(notes.text().contains("skipped 2 lines without a clear pair, such as line 1: \"Hof\""));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_written_lexicon_reads_back(rows in prop::collection::btree_map("[ä\"&|,;#=\u{a0}]{1,4}", ("[b\"']{1,3}( c)?", 0u8..=100), 0..9)) {
            let entry = |(source, (target, percent)): (String, (String, u8))| (source, vec![Candidate::new(target, f32::from(percent) / 100.0, "x")]);
            let lexicon = Lexicon { entries: rows.into_iter().map(entry).collect() };
            let mut out = Vec::new();
            lexicon.write(&mut out).unwrap();
            prop_assert_eq!(Lexicon::read(file(out).path(), &Silent).unwrap(), lexicon);
        }
    }
}
