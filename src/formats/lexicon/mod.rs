//! Reads the files of `--lexicon` as [`Instruction`]s, and writes `lexicon.tsv`.
//!
//! Such a file is the user's own lexicon, one that lexfill wrote, or a review sheet. All but the
//! review sheets are read as one. The user's row for a source that lexfill has rows for is a correction.

mod rows;
mod write;

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use self::rows::Stated;
use super::review::ReviewSheet;
use super::sheet::{Numbers, Sheet};
use crate::error::Result;
use crate::language::{Casing, Expected};
use crate::lexicon::{Authority, Instruction, Matching, Origin, Scores, TableOption, loose_key, rank};
use crate::progress::Progress;

/// Where a row that lexfill wrote has its signal.
const SIGNAL_COLUMN: usize = 4;
/// The round of corrections that were made before any of the files at hand.
const EARLIEST_ROUND: usize = 0;

/// The files, before the system's languages are known.
pub struct LexiconFiles(Vec<Sheet>);

#[derive(Default)]
pub struct Lexicons {
    pub instructions: Vec<Instruction>,
    /// The number of the latest review sheet among the files; zero without one.
    pub last_review: usize,
}

/// One source's rows from all files.
#[derive(Clone, Default)]
struct Rows {
    own: Vec<Stated>,
    written: Vec<Stated>,
    /// The last file that has rows of each kind, counted from 1.
    own_file: usize,
    written_file: usize,
}

impl LexiconFiles {
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self> {
        paths.iter().map(|path| Sheet::load(path.as_ref(), Numbers::Exact)).collect::<Result<_>>().map(Self)
    }

    /// Whether a lexicon that lexfill wrote lists terms.
    pub fn has_terms(&self) -> bool {
        let mut rows = self.0.iter().flat_map(|sheet| &sheet.rows);
        rows.any(|row| row.cell(Some(SIGNAL_COLUMN)) == Some(Origin::Term.signal()))
    }

    pub fn read(self, expected: &Expected, progress: &dyn Progress) -> Result<Lexicons> {
        let casing = Casing::of(expected.likeliest().source_lang.as_ref());
        let mut by_source = BTreeMap::<String, Rows>::new();
        let mut reviews = Vec::new();
        let mut places_of_reviews = Vec::new();
        for (file, sheet) in (1..).zip(self.0) {
            if let Some(review) = ReviewSheet::of(&sheet, progress) {
                reviews.push(review);
                places_of_reviews.push(file);
                continue;
            }
            for (source, row) in rows::read(sheet.pairs(expected, progress)?, casing, progress)? {
                by_source.entry(source).or_default().add(row, file);
            }
        }

        spread_corrections(&mut by_source, casing);
        let mut instructions: Vec<Instruction> =
            by_source.into_iter().flat_map(|(source, rows)| rows.into_instructions(source, casing)).collect();
        // A sheet knows which round it belongs to, so the sheets may be given in any order.
        reviews.sort_by_key(ReviewSheet::round);
        for (review, place) in reviews.iter().zip(places_of_reviews) {
            review.note_missing_rounds(&instructions, progress);
            instructions.extend(review.instructions(Authority::Correction(place)));
        }
        // Corrections that come in a lexicon were made in a first round, if not in a later one.
        let has_corrections =
            instructions.iter().any(|instruction| matches!(instruction.authority, Authority::Correction(_)));
        let last_review = reviews.last().map_or(usize::from(has_corrections), ReviewSheet::round);
        Ok(Lexicons { instructions, last_review })
    }
}

/// A correction typed as "honig" is meant for the rows that lexfill wrote for "Honig".
fn spread_corrections(by_source: &mut BTreeMap<String, Rows>, casing: Casing) {
    if by_source.values().all(|rows| rows.written.is_empty()) {
        return;
    }
    let unmatched = by_source.iter().filter(|(_, rows)| rows.written.is_empty());
    let unmatched: HashMap<String, (String, Rows)> =
        unmatched.map(|(source, rows)| (loose_key(source, casing), (source.clone(), rows.clone()))).collect();
    let mut spread = HashSet::default();
    for (source, rows) in by_source.iter_mut().filter(|(_, rows)| rows.own.is_empty()) {
        if let Some((typed, corrections)) = unmatched.get(&loose_key(source, casing)) {
            rows.own.clone_from(&corrections.own);
            rows.own_file = corrections.own_file;
            spread.insert(typed);
        }
    }
    by_source.retain(|source, _| !spread.contains(source));
}

impl Rows {
    fn add(&mut self, row: Stated, file: usize) {
        if row.origin.is_some() {
            self.written.push(row);
            self.written_file = file;
        } else {
            self.own.push(row);
            self.own_file = file;
        }
    }

    /// One for lexfill's rows and one for the user's, where there are any.
    fn into_instructions(self, source: String, casing: Casing) -> Vec<Instruction> {
        let mut instructions = Vec::new();
        if !self.own.is_empty() {
            let corrects = !self.written.is_empty() && self.own.iter().any(|row| !row.is_withheld());
            let authority = match corrects {
                true if self.own_file == self.written_file => Authority::Correction(self.own_file),
                // A lexicon that is given beside an earlier result may be as old as that result.
                true => Authority::Correction(EARLIEST_ROUND),
                false => Authority::Lexicon,
            };
            let options = own_options(&source, self.own, corrects, casing);
            instructions.push(Instruction::new(
                source.clone(),
                authority,
                Matching::AnyCaseIfUnknown,
                options,
            ));
        }
        if !self.written.is_empty() {
            let mut options: Vec<TableOption> = self.written.into_iter().filter_map(written_option).collect();
            rank(&mut options);
            let is_corrected =
                instructions.is_empty() && options.iter().any(|option| option.origin == Origin::Correction);
            let authority =
                if is_corrected { Authority::Correction(EARLIEST_ROUND) } else { Authority::EarlierRun };
            let is_forced = options.iter().any(TableOption::is_forced);
            let matching = if is_forced { Matching::Exact } else { Matching::AnyCaseIfUnknown };
            instructions.push(Instruction::new(source, authority, matching, options));
        }
        instructions
    }
}

fn written_option(row: Stated) -> Option<TableOption> {
    let direct = if row.is_withheld() { 0.0 } else { row.probability? };
    Some(TableOption {
        target: row.target,
        scores: Scores { direct, inverse: row.inverse.unwrap_or(direct) },
        origin: row.origin?,
        confidence: row.confidence.unwrap_or(0.0),
    })
}

/// Rows without a probability get equal shares, which their statuses weigh.
fn own_options(source: &str, rows: Vec<Stated>, corrects: bool, casing: Casing) -> Vec<TableOption> {
    let (withheld, mut offered): (Vec<Stated>, Vec<Stated>) = rows.into_iter().partition(Stated::is_withheld);
    if !withheld.is_empty() {
        let barred: HashSet<String> = withheld.iter().map(|row| loose_key(&row.target, casing)).collect();
        offered.retain(|row| !barred.contains(&loose_key(&row.target, casing)));
    }
    let best = offered.iter().map(|row| row.status).max().unwrap_or_default();
    let mut seen = HashSet::default();
    let unscored = offered.iter().filter(|row| row.probability.is_none() && seen.insert(&row.target));
    let total: f32 = unscored.map(|row| row.status.weight(best)).sum();

    let option = |row: Stated| {
        let weight = row.status.weight(best);
        let direct = match row.probability {
            _ if row.is_withheld() => 0.0,
            Some(stated) => stated * weight,
            None => weight / total.max(weight),
        };
        let scores = Scores { direct, inverse: row.inverse.unwrap_or(direct) };
        TableOption {
            target: row.target,
            scores,
            origin: Origin::Lexicon,
            confidence: f32::from(direct > 0.0),
        }
    };
    let mut options: Vec<TableOption> = offered.into_iter().chain(withheld).map(option).collect();
    // Beside a sure translation, even a faint copy wins where the language model knows only the copy.
    if corrects || total > 0.0 {
        options.push(TableOption::new(source, 0.0, Origin::Copy));
    }
    rank(&mut options);
    options
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lexicon::Lexicon;
    use crate::progress::Silent;
    use crate::testing::{Notes, assert_fails, file};

    /// For each source, the options of the highest authority.
    fn read(content: impl AsRef<[u8]>, progress: &dyn Progress) -> Result<Lexicon> {
        let files = LexiconFiles::open(&[file(content).path()])?;
        let mut instructions = files.read(&Expected::default(), progress)?.instructions;
        instructions.sort_by_key(|instruction| instruction.authority);
        Ok(Lexicon {
            entries: instructions
                .into_iter()
                .map(|instruction| (instruction.source, instruction.options))
                .collect(),
        })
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
        assert_fails(offered("source,probability\na,0.5\n"), "does not say which columns");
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
        #![proptest_config(ProptestConfig { cases: 1000, ..crate::testing::seeded() })]

        #[test]
        fn a_written_lexicon_reads_back_and_holds_no_formula(
            rows in prop::collection::btree_map(ODD_WORD, (prop::collection::vec(ODD_WORD, 1..3), 0u8..=100), 0..5)
        ) {
            let entry = |(source, (target, percent)): (String, (Vec<String>, u8))| {
                (source, vec![TableOption::new(target.join(" "), f32::from(percent) / 100.0, Origin::of_signal("x"))])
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
