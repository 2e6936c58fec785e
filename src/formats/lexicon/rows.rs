//! Reads the rows of one lexicon file. A row with a signal was written by lexfill, and one without by the user.

use crate::error::{Error, Result, quoted};
use crate::formats::sheet::{Pairs, Row, Status, number, unguarded};
use crate::language::Casing;
use crate::lexicon::{Origin, loose_key};
use crate::progress::Progress;
use crate::text::tokens;

const LAYOUT: &str =
    "a row is source, target and optionally probability, inverse and signal, with tabs between them";

/// A row before its defaults are filled in.
#[derive(Clone)]
pub(super) struct Stated {
    pub target: String,
    pub probability: Option<f32>,
    pub inverse: Option<f32>,
    /// `None` for the user's own row.
    pub origin: Option<Origin>,
    pub status: Status,
    pub confidence: Option<f32>,
}

impl Stated {
    pub fn is_withheld(&self) -> bool {
        self.probability == Some(0.0) || self.status == Status::Forbidden
    }
}

/// Each row with its source.
pub(super) fn read(
    mut pairs: Pairs,
    casing: Casing,
    progress: &dyn Progress,
) -> Result<Vec<(String, Stated)>> {
    let columns = Columns::of(&pairs, progress)?;
    pairs.tidy(|row| columns.signal_of(row).is_some(), progress);
    let parse = |row: &Row| {
        let stated = columns
            .parse(&pairs, row, casing)
            .map_err(|problem| Error::at_line(&pairs.path, row.line, problem, LAYOUT))?;
        Ok((unguarded(pairs.sides(row)[0]).into_owned(), stated))
    };
    pairs.rows.iter().map(parse).collect()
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
            comma_width: (pairs.separator == ",").then(|| header.map_or(0, |header| header.width())),
        };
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
        let headings = &pairs.header.as_ref().filter(|_| self.probability.is_none())?.row.cells;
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
        let origin = self.signal_of(row).map(|signal| {
            Origin::of_signal(&unguarded(signal).to_lowercase().replace(char::is_control, " "))
        });
        let probability = |column| {
            let is_comment = |text: &&str| {
                pairs.header.is_none()
                    && text.starts_with(char::is_alphabetic)
                    && text.parse::<f32>().is_err()
            };
            let highest = if origin.as_ref().is_some_and(Origin::competes) { f32::MAX } else { 1.0 };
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
            status: pairs.status(row),
            confidence: probability(self.confidence).unwrap_or_default(),
            origin,
        };
        // A target typed over a copy is a correction.
        if stated.origin == Some(Origin::Copy) && loose_key(source, casing) != loose_key(target, casing) {
            return Ok(Stated { probability: None, inverse: None, origin: None, ..stated });
        }
        Ok(stated)
    }
}
