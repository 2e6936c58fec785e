//! Cuts the lines of a text file into [`Row`]s of cells.
//!
//! A record is the text of one row: one line, or several if a quoted cell has line breaks in it.
//! [`guess_separator`] first picks a separator that at least half of the records have. [`split_rows`] then
//! groups the lines into records and splits each record into cells.
//!
//! The `csv` crate gets each record, and not the whole file, because users' files are seldom strict
//! CSV. To `csv`, a stray quote would open a cell that swallows all following rows. It would also
//! neither skip our kinds of comment nor split a line that lacks the separator at its tabs or spaces.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::row::Row;
use crate::error::{Error, Result};
use crate::text::tokens;

/// The separators that are tried. If two divide equally many lines, the earlier wins: a file with semicolons
/// may also have a comma on every line.
const SEPARATORS: [&str; 10] = ["\t", "|||", " :: ", ";", ",", "|", " -> ", " => ", " → ", " = "];
/// If a quote is not closed within this many lines, its own included, its line is a record by itself.
const MAX_LINES_PER_RECORD: usize = 50;

/// Matches a semicolon or comma that does not count when the separator is guessed: in an escape such as
/// `&apos;`, or between digits. Once a separator is chosen, records are split at these too.
static FALSE_SEPARATOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"&(?:amp|lt|gt|apos|quot|#[0-9]+);|[0-9],[0-9]").expect("a valid pattern"));
/// Matches a cell as a spreadsheet program quotes it. It must not hold a tab: scripts write tabs
/// without quoting, so a tab between two quotes separates two cells.
static QUOTED_CELL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:\n*(?:[^"\t\n]|""))+\n*"|"""#).expect("a valid pattern"));
/// Matches a line that is no row: a comment, Excel's hint `sep=;`, Markdown's code fence, or the rule below a
/// Markdown table's header. A comment starts with `#` or `//` and a space. A line with a tab is not taken for
/// one here, because it may be the header.
static IGNORED_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:(?:#+|//) [^\t]*|sep=.|```\w*|(?:\| ?:?---+:? ?)+\|)$").expect("a valid pattern")
});
/// Matches a line that `lexfill oov` prints: an unknown word, its count and its class. The word is spelled as
/// in the user's text, and so may hold a CR or a NUL.
static OOV_LINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[^\t]+\t\d+\t[a-z]+$").expect("a valid pattern"));

/// The text of one row, before it is split into cells.
struct Record<'a> {
    /// The number of its first line, counted from 1.
    line: usize,
    text: Cow<'a, str>,
}

/// Splits `lines` at bare CRs, or refuses them. `first_line` is the number of the first line in its file.
///
/// A sheet saved "for Macintosh" arrives as one line with a CR after each row, and is split there. In a file
/// of several lines, nothing tells whether a CR inside a line ends a row, so it is an error. A NUL is an
/// error in any file. A line that matches [`OOV_LINE`] is neither split nor refused.
pub(super) fn split_or_refuse_bare_crs(
    path: &Path,
    first_line: usize,
    mut lines: Vec<String>,
) -> Result<Vec<String>> {
    if first_line == 1
        && let [only] = &lines[..]
        && !OOV_LINE.is_match(only)
    {
        lines = only.split('\r').map(str::to_owned).collect();
    }

    let is_faulty = |line: &String| line.trim_end().contains(['\r', '\0']) && !OOV_LINE.is_match(line);
    if let Some(index) = lines.iter().position(is_faulty) {
        let problem = "the line holds a bare CR or a NUL, as mixed line ends and UTF-16 without a mark do";
        let help = "save the file as UTF-8 with LF or CRLF line ends";
        return Err(Error::at_line(path, first_line + index, problem, help));
    }
    Ok(lines)
}

/// Cuts `lines` into rows, leaving out empty rows and the lines that match [`IGNORED_LINE`]. A row's line
/// number counts from 1 within `lines`.
pub(super) fn split_rows(lines: &[String], separator: &str) -> Vec<Row> {
    let rows = records(lines, separator).map(|record| split_record(&record, separator));
    rows.filter(|row| !row.cells.is_empty()).collect()
}

/// Picks a separator that at least half of the records have: the tab if it qualifies, and otherwise
/// the most widespread one. If none qualifies, the tab is returned.
pub(super) fn guess_separator(lines: &[String]) -> &'static str {
    let mut best_separator = "\t";
    let mut best_majority = -1;
    for separator in SEPARATORS {
        let majority = majority_for(separator, lines);
        if separator == "\t" && majority >= 0 {
            return separator;
        }
        if majority > best_majority {
            best_separator = separator;
            best_majority = majority;
        }
    }
    best_separator
}

/// Counts the records that `separator` divides, minus the other records that are not blank.
fn majority_for(separator: &str, lines: &[String]) -> isize {
    let filled = records(lines, separator).filter(|record| !record.text.trim().is_empty());
    filled.map(|record| if is_divided_by(&record.text, separator) { 1 } else { -1 }).sum()
}

/// Whether `separator` occurs in `text` as a border between cells.
fn is_divided_by(text: &str, separator: &str) -> bool {
    let text = if separator == "\t" { text.into() } else { FALSE_SEPARATOR.replace_all(text, "x") };
    // A line such as "," is a word of a word list. So in a line without letters and digits, the separator
    // counts only if it has other characters on both sides.
    let is_inside = || text.trim_start_matches(separator).trim_end_matches(separator).contains(separator);
    text.contains(separator) && (text.contains(char::is_alphanumeric) || is_inside())
}

/// Whether `lines` may end inside a quoted cell that further lines will close, so that a caller who has only
/// a part of the file should read on. Only a cell after a separator counts, and so not a row's first cell.
pub(super) fn may_end_inside_cell(lines: &[String], separator: &str) -> bool {
    let cell_opening = format!("{separator}\"");
    records(lines, separator).any(|record| {
        let is_near_end = lines.len() - record.line < MAX_LINES_PER_RECORD;
        is_near_end && has_odd_quotes(&record.text) && record.text.contains(&cell_opening)
    })
}

/// Groups `lines` into records, leaving out the lines that are no rows.
fn records<'a>(lines: &'a [String], separator: &str) -> impl Iterator<Item = Record<'a>> {
    let mut next = 0;
    let all = std::iter::from_fn(move || {
        let first = lines.get(next)?;
        let line = next + 1;
        let (text, line_count) = match multiline_record(&lines[next..], separator) {
            Some((text, line_count)) => (Cow::Owned(text), line_count),
            None => (Cow::Borrowed(first.as_str()), 1),
        };
        next += line_count;
        Some(Record { line, text })
    });
    all.filter(|record| !IGNORED_LINE.is_match(&record.text))
}

/// If `lines` start with a record of several lines, returns its text and its number of lines.
fn multiline_record(lines: &[String], separator: &str) -> Option<(String, usize)> {
    let mut is_quote_open = false;
    let last = lines.iter().take(MAX_LINES_PER_RECORD).position(|line| {
        is_quote_open ^= has_odd_quotes(line);
        !is_quote_open
    })?;
    if last == 0 {
        return None;
    }

    // The lines belong together only if they make at least two cells, and all quotes and line breaks lie in
    // properly quoted cells. To check that, each such cell is reduced to one `"`.
    let text = lines[..=last].join("\n");
    let reduced = QUOTED_CELL.replace_all(&text, "\"");
    let is_proper = |cell: &str| cell == "\"" || !cell.contains(['"', '\n']);
    (reduced.contains(separator) && reduced.split(separator).all(is_proper)).then_some((text, last + 1))
}

fn has_odd_quotes(text: &str) -> bool {
    text.matches('"').count() % 2 == 1
}

/// Splits a record at `separator`. If it has none it is split at tabs, and failing that at spaces.
fn split_record(record: &Record<'_>, separator: &str) -> Row {
    // `csv` takes only separators of one byte, so longer ones are replaced by tabs.
    let text =
        &if separator.len() > 1 { record.text.replace(separator, "\t") } else { record.text.to_string() };
    let is_split_at_spaces = !text.contains(separator) && !text.contains('\t');

    let cells: Vec<String> = if is_split_at_spaces {
        tokens(&without_quotes(text)).map(without_quotes).collect()
    } else if separator == "\t" || !text.contains(separator) {
        // Scripts write tabs without quoting, so a lone quote is a word here, unlike in CSV.
        text.split('\t').map(without_quotes).collect()
    } else {
        split_csv(text, separator.as_bytes()[0])
    };
    Row::of_cells(record.line, &cells, is_split_at_spaces)
}

fn split_csv(text: &str, delimiter: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).buffer_capacity(text.len() + 1);
    let record = reader.from_reader(text.as_bytes()).into_records().flatten().next();
    record.unwrap_or_default().iter().map(str::to_owned).collect()
}

/// Returns the inside of a properly quoted cell, and any other cell as it is.
fn without_quotes(cell: &str) -> String {
    let inner = cell.trim_ascii().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    match inner {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.replace("\"\"", "\""),
        _ => cell.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<String> {
        text.lines().map(str::to_owned).collect()
    }

    #[test]
    fn the_separator_is_the_tab_or_else_the_most_widespread_one() {
        // In turn: `;` divides both lines, and the commas are decimal; `,` divides more lines than `;`; the
        // tab wins with only half of the lines; and nothing divides a word list, so it gets the default.
        for (text, separator) in
            [("a;b;0,5\nc;d;0,2", ";"), ("a,b\nc,d\ne;f", ","), ("a,b\tc\nd,e", "\t"), ("&apos;s\n,", "\t")]
        {
            assert_eq!(guess_separator(&lines(text)), separator, "{text:?}");
        }
    }

    #[test]
    fn a_quoted_cell_spans_lines_but_a_stray_quote_swallows_no_row() {
        let rows = split_rows(&lines("a,\"b\nc\"\nd,\"e\nf,g"), ",");
        let shown: Vec<String> =
            rows.iter().map(|row| format!("{}:{}", row.line, row.cells.join("|"))).collect();
        assert_eq!(shown, ["1:a|b\nc", "3:d|e", "4:f|g"]);
    }
}
