//! A lexicon as rows of source, target, probability, inverse and signal. A row with a signal was
//! written by lexfill, and one without by the user.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use foldhash::HashSet;
use rayon::prelude::*;

use super::review::{self, Reviewed};
use crate::formats::sheet::{Pairs, Row, Sheet, Status, cell, number, unguarded};
use crate::lexicon::{
    COPY, Lexicon, RARE, SHOWN, Scores, TERM, TableOption, USER, competes, loose_key, rank,
};
use crate::support::error::{Error, Result, quoted};
use crate::support::language::{Casing, Expected};
use crate::support::progress::Progress;
use crate::support::text::{decimal, decimals, tokens};

const LAYOUT: &str =
    "a row is source, target and optionally probability, inverse and signal, with tabs between them";

impl TableOption {
    /// As a line of a lexicon file, without the confidence.
    pub fn row(&self, source: &str) -> String {
        [
            cell(source),
            cell(&self.target),
            decimals([self.scores.direct, self.scores.inverse], "\t"),
            cell(&self.signal),
        ]
        .join("\t")
    }
}

impl Lexicon {
    /// Several files are read as one.
    pub fn read(paths: &[impl AsRef<Path>], expected: &Expected, progress: &dyn Progress) -> Result<Self> {
        let casing = Casing::of(expected.likeliest().source_lang.as_ref());
        let mut entries = BTreeMap::<String, Vec<Stated>>::new();
        for path in paths {
            let mut pairs = Sheet::load(path.as_ref())?.pairs(expected, progress)?;
            let mut add = |source: &str, stated| {
                entries.entry(unguarded(source).into_owned()).or_default().push(stated)
            };
            if let Some(rows) = review::read(&pairs, progress) {
                rows.for_each(|row| {
                    Stated::of_review(&row).into_iter().for_each(|stated| add(row.word, stated))
                });
                continue;
            }
            let columns = Columns::of(&pairs, progress)?;
            pairs.tidy(|row| columns.signal_of(row).is_some(), progress);
            for row in &pairs.rows {
                let stated = columns.parse(&pairs, row, casing);
                add(
                    pairs.sides(row)[0],
                    stated.map_err(|problem| Error::at_line(&pairs.path, row.line, problem, LAYOUT))?,
                );
            }
        }
        spread_corrections(&mut entries, casing);
        let completed = |(source, rows): (String, _)| {
            let options = complete(&source, rows, casing);
            (source, options)
        };
        Ok(Self { entries: entries.into_iter().map(completed).collect() })
    }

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

/// A row before its defaults are filled in.
#[derive(Clone)]
struct Stated {
    target: String,
    probability: Option<f32>,
    inverse: Option<f32>,
    /// `None` for the user's own row.
    signal: Option<String>,
    status: Status,
    confidence: Option<f32>,
}

impl Stated {
    /// The choice as it was shown, and any correction.
    fn of_review(row: &Reviewed<'_>) -> Vec<Self> {
        let stated = |target: &str, signal: Option<&str>| Self {
            target: unguarded(&target.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned(),
            probability: signal.map(|_| 1.0),
            inverse: None,
            signal: signal.map(str::to_owned),
            status: Status::default(),
            confidence: Some(1.0),
        };
        // Only a term can beat the entries of a word that the table may have, or hold any punctuation.
        let needs_term = |correction: &str| {
            row.signal == RARE
                || row.choice.is_empty()
                || correction.contains(|mark| "(),;:!?/".contains(mark))
        };
        let is_term = row.signal == TERM || row.correction.is_some_and(needs_term);
        let shown = Some(row.choice).filter(|choice| !choice.is_empty()).or(row.correction);
        let shown = shown.map(|choice| stated(choice, Some(if is_term { TERM } else { SHOWN })));
        shown.into_iter().chain(row.correction.map(|correction| stated(correction, None))).collect()
    }
    fn is_withheld(&self) -> bool {
        self.probability == Some(0.0) || self.status == Status::Forbidden
    }
}

/// A correction typed as "honig" is meant for the rows that lexfill wrote for "Honig".
fn spread_corrections(entries: &mut BTreeMap<String, Vec<Stated>>, casing: Casing) {
    let is_own = |row: &Stated| row.signal.is_none();
    if entries.values().flatten().all(is_own) {
        return;
    }
    let unmatched = entries.iter().filter(|(_, rows)| rows.iter().all(is_own));
    let unmatched: BTreeMap<String, (String, Vec<Stated>)> =
        unmatched.map(|(source, rows)| (loose_key(source, casing), (source.clone(), rows.clone()))).collect();
    let mut spread = HashSet::default();
    for (source, rows) in entries.iter_mut().filter(|(_, rows)| !rows.iter().any(is_own)) {
        if let Some((typed, corrections)) = unmatched.get(&loose_key(source, casing)) {
            rows.extend_from_slice(corrections);
            spread.insert(typed);
        }
    }
    entries.retain(|source, _| !spread.contains(source));
}

/// The user's translations replace lexfill's, and a withheld target goes whoever else offers it.
fn complete(source: &str, rows: Vec<Stated>, casing: Casing) -> Vec<TableOption> {
    let (own, mut written): (Vec<Stated>, Vec<Stated>) =
        rows.into_iter().partition(|row| row.signal.is_none());
    // What a review sheet shows counts beside other rows only if it was typed over.
    let shown: Vec<Stated> = written.extract_if(.., |row| row.signal.as_deref() == Some(SHOWN)).collect();
    let is_listed = |row: &Stated| {
        written
            .iter()
            .chain(&own)
            .any(|other| loose_key(&other.target, casing) == loose_key(&row.target, casing))
    };
    let own = match shown.into_iter().find(|row| own.is_empty() && !is_listed(row)) {
        Some(row) if written.is_empty() => {
            return vec![TableOption { confidence: 1.0, ..TableOption::new(row.target, 1.0, SHOWN) }];
        }
        Some(row) => vec![Stated { probability: None, signal: None, ..row }],
        None => own,
    };
    let signals = || written.iter().filter_map(|row| row.signal.as_deref());
    let is_known = !written.is_empty() && signals().all(competes) && own.iter().any(|row| !row.is_withheld());
    let own_signal = if is_known || signals().any(|signal| signal == TERM) { TERM } else { USER };
    let (withheld, mut own): (Vec<Stated>, Vec<Stated>) = own.into_iter().partition(Stated::is_withheld);
    let barred: HashSet<String> = withheld.iter().map(|row| loose_key(&row.target, casing)).collect();
    for rows in [&mut own, &mut written].into_iter().filter(|_| !barred.is_empty()) {
        rows.retain(|row| !barred.contains(&loose_key(&row.target, casing)));
    }
    let is_corrected = own.iter().any(|row| row.probability.is_none() || !written.is_empty());
    let best = own.iter().map(|row| row.status).max().unwrap_or_default();
    let mut seen = HashSet::default();
    let unscored = own.iter().filter(|row| row.probability.is_none() && seen.insert(&row.target));
    let total: f32 = unscored.map(|row| row.status.weight(best)).sum();
    let filled = |row: Stated| {
        let probability = match row.probability {
            _ if row.is_withheld() => 0.0,
            Some(stated) => stated * row.status.weight(best),
            None => row.status.weight(best) / total.max(row.status.weight(best)),
        };
        let confidence =
            if row.signal.is_some() { row.confidence.unwrap_or(0.0) } else { f32::from(probability > 0.0) };
        let signal = row.signal.unwrap_or_else(|| own_signal.into());
        TableOption {
            target: row.target,
            scores: Scores { direct: probability, inverse: row.inverse.unwrap_or(probability) },
            signal,
            confidence,
        }
    };
    let offered = if own.is_empty() { written } else { own };
    let mut options: Vec<TableOption> = offered.into_iter().chain(withheld).map(filled).collect();
    // Beside a correction, even a faint copy wins where the language model knows only the copy.
    options.extend((is_corrected && own_signal == USER).then(|| TableOption::new(source, 0.0, COPY)));
    rank(&mut options);
    options
}

struct Columns {
    probability: Option<usize>,
    inverse: Option<usize>,
    signal: Option<usize>,
    confidence: Option<usize>,
    /// With commas between cells, how many a row has before a decimal comma can have made one more.
    comma_width: Option<usize>,
}

impl Columns {
    fn of(pairs: &Pairs, progress: &dyn Progress) -> Result<Self> {
        // Above the first pair stands a title, and a row with an empty cell is yet to be filled in.
        let rows = &pairs.rows[pairs.rows.iter().position(|row| pairs.is_pair(row)).unwrap_or(0)..];
        if let Some(row) = rows.iter().find(|row| row.is_spaced && !pairs.is_pair(row)) {
            let problem = format!("{} is not one source and one target", row.quoted());
            return Err(Error::at_line(&pairs.path, row.line, problem, LAYOUT));
        }
        let header = pairs.header.as_ref();
        let mut columns = Self {
            probability: pairs.column("probability prob p score weight confidence", 1),
            inverse: pairs.column("inverse", 2),
            signal: pairs.column("signal", 3),
            confidence: pairs.column("confidence", 4),
            comma_width: (pairs.separator == ",").then(|| header.map_or(0, |header| header.headings().len())),
        };
        if columns.probability == Some(pairs.target) {
            return Err(Error::in_file(&pairs.path, "the header names no target column", LAYOUT));
        }
        // Without a header, the third column may be one of comments.
        let cells = rows.iter().filter_map(|row| row.cell(columns.probability));
        if header.is_none() && 2 * cells.clone().filter_map(number).count() < cells.count() {
            (columns.probability, columns.inverse, columns.signal) = (None, None, None);
        }
        if let Some(heading) = columns.unread_numbers(pairs) {
            let (path, heading) = (pairs.path.display(), quoted(heading));
            progress
                .note(&format!("{path}: the column {heading} is not used; call it probability if it is one"));
        }
        Ok(columns)
    }

    /// The heading of a column of fractions, in a file that names no probabilities.
    fn unread_numbers<'a>(&self, pairs: &'a Pairs) -> Option<&'a String> {
        let headings = pairs.header.as_ref().filter(|_| self.probability.is_none())?.headings();
        let is_fraction = |cell: &String| number(cell).is_some_and(|value| 0.0 < value && value < 1.0);
        let has_fractions =
            |at: usize| pairs.rows.iter().any(|row| row.cells.get(at).is_some_and(is_fraction));
        let is_read = |at: usize| at == pairs.source || at == pairs.target || Some(at) == self.inverse;
        (0..headings.len()).find(|&at| !is_read(at) && has_fractions(at)).map(|at| &headings[at])
    }

    fn signal_of<'a>(&self, row: &'a Row) -> Option<&'a str> {
        let is_scored = row.cell(self.probability).and_then(number).is_some();
        row.cell(self.signal).filter(|_| is_scored && row.cells.iter().take(2).all(|cell| !cell.is_empty()))
    }

    fn parse(&self, pairs: &Pairs, row: &Row, casing: Casing) -> std::result::Result<Stated, String> {
        let probability = |column| {
            let is_comment = |text: &&str| {
                pairs.header.is_none()
                    && text.starts_with(char::is_alphabetic)
                    && text.parse::<f32>().is_err()
            };
            let highest = if self.signal_of(row).is_some_and(competes) { f32::MAX } else { 1.0 };
            let parse = |text| number(text).filter(|value| (0.0..=highest).contains(value)).ok_or(text);
            let parsed = row.cell(column).filter(|text| !is_comment(text)).map(parse).transpose();
            parsed.map_err(|text| format!("{} is not a probability from 0 to 1", quoted(text)))
        };
        if let Some(("0", digits)) =
            row.cell(self.probability).zip(row.cell(self.probability.map(|at| at + 1)))
            && digits.parse::<u64>().is_ok_and(|digits| digits > 0)
            && self.comma_width.is_some_and(|width| row.cells.len() > width)
        {
            return Err(format!("\"0,{digits}\" is two cells, since commas part them; write 0.{digits}"));
        }
        let [source, target] = pairs.sides(row);
        let stated = Stated {
            target: unguarded(&tokens(target).collect::<Vec<_>>().join(" ")).into_owned(),
            probability: probability(self.probability)?,
            inverse: probability(self.inverse)?,
            signal: self
                .signal_of(row)
                .map(|signal| unguarded(signal).to_lowercase().replace(char::is_control, " ")),
            status: pairs.status(row),
            confidence: probability(self.confidence).unwrap_or_default(),
        };
        // A target typed over a copy is a correction.
        if stated.signal.as_deref() == Some(COPY) && loose_key(source, casing) != loose_key(target, casing) {
            return Ok(Stated { probability: None, inverse: None, signal: None, ..stated });
        }
        Ok(stated)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::progress::Silent;
    use crate::support::testing::{Notes, assert_fails, file};

    fn read(content: impl AsRef<[u8]>, progress: &dyn Progress) -> Result<Lexicon> {
        Lexicon::read(&[file(content).path()], &Expected::default(), progress)
    }

    /// The options that are not withheld.
    fn offered(content: &str) -> Result<String> {
        let entries = read(content, &Silent)?.entries;
        let rows = entries.iter().flat_map(|(source, rows)| rows.iter().map(move |row| (source, row)));
        let shown = rows.filter(|(_, row)| !row.is_withheld());
        Ok(shown.map(|(source, row)| format!("{source}={}:{:.2} ", row.target, row.scores.direct)).collect())
    }

    #[test]
    fn two_columns_give_equal_shares() {
        assert_eq!(
            offered("Hof\tyard\nHof\troyal  court\nHof\tyard\n").unwrap(),
            "Hof=yard:0.50 Hof=royal court:0.50 "
        );
    }

    #[test]
    fn a_header_names_the_columns_and_the_best_comes_first() {
        let found = offered("Probability;Target;Source\n25%;yard;Hof\n0,75;court;Hof\n").unwrap();
        assert_eq!(found, "Hof=court:0.75 Hof=yard:0.25 ");
    }

    #[test]
    fn a_correction_replaces_what_lexfill_wrote() {
        let written = "Hof\tcourt\t0.9\t1\tneighbour\nHof\tHof\t0.1\t1\tcopy\n";
        for correction in [
            "Hof\tyard\n",
            "HOF\tyard\n",
            "Hof\tyard\t1\n",
            "Hof\tyard\tsee a note\n",
            "Hof\tyard\t0.1\t1\tcopy\n",
        ] {
            assert_eq!(offered(&format!("{written}{correction}")).unwrap(), "Hof=yard:1.00 ", "{correction}");
        }
        assert_eq!(offered(&format!("{written}Hof\tCourt\t0\n")).unwrap(), "Hof=Hof:0.10 ");
    }

    #[test]
    fn a_status_orders_and_withholds() {
        let expected = "Hof=yard:0.99 Hof=farm:0.01 ";
        for saved in [
            "source,target,status\nHof,court,forbidden\nHof,farm,\nHof,yard,preferred\n",
            "Hof\tcourt\tdeprecated\nHof\tfarm\tadmitted\nHof\tyard\tPreferred\n",
            "de,status,en,status\nHof,preferred,court,obsolete\nHof,obsolete,farm,\nHof,,yard,preferred\n",
        ] {
            assert_eq!(offered(saved).unwrap(), expected, "{saved}");
        }
    }

    #[test]
    fn bad_rows_are_errors() {
        assert_fails(offered("a\tb\nc\td\t-3.5\n"), ":2: \"-3.5\" is not a probability");
        assert_fails(offered("a\tb\nc\n"), ":2: \"c\" is not one source and one target");
        assert_fails(offered("source,target,score\na,b,0,25\n"), ":2: \"0,25\" is two cells");
        assert_fails(offered("source,probability\na,0.5\n"), "names no target column");
    }

    #[test]
    fn a_column_of_fractions_under_an_unknown_heading_is_reported() {
        let notes = Notes::default();
        read("source;target;p(e|f)\na;b;0,5\n", &notes).unwrap();
        assert!(notes.text().contains("the column \"p(e|f)\" is not used"));
    }

    #[test]
    fn rows_without_a_clear_target_are_reported() {
        let notes = Notes::default();
        let lexicon = read("Hof,\nHaus,house\nBoot,\"boat\nship\"\n", &notes).unwrap();
        assert_eq!(lexicon.entries.keys().collect::<Vec<_>>(), ["Haus"]);
        assert!(notes.text().contains("skipped 2 lines without a clear pair, such as line 1: \"Hof\""));
    }

    const ODD_WORD: &str =
        "([ä\"'&|,;#=@1\u{a0}\r\0\u{c}\u{feff}-]|&#x000D;|NULL|#N/A|\\{m\\}|source|de|en){1,3}";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, ..crate::support::testing::seeded() })]

        #[test]
        fn a_written_lexicon_reads_back_and_holds_no_formula(
            rows in prop::collection::btree_map(ODD_WORD, (prop::collection::vec(ODD_WORD, 1..3), 0u8..=100), 0..5)
        ) {
            let entry = |(source, (target, percent)): (String, (Vec<String>, u8))| {
                (source, vec![TableOption::new(target.join(" "), f32::from(percent) / 100.0, "x")])
            };
            let lexicon = Lexicon { entries: rows.into_iter().map(entry).collect() };
            let mut out = Vec::new();
            lexicon.write(&mut out).unwrap();
            let text = String::from_utf8(out).unwrap();
            prop_assert!(!text.split(['\t', '\r', '\n']).any(|cell| cell.starts_with(['=', '+', '-', '@'])));
            prop_assert_eq!(read(text, &Silent).unwrap(), lexicon);
        }
    }
}
