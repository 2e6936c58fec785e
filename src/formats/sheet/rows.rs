//! Cutting lines into rows and cells.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::error::{Error, Result, quoted};
use crate::text::tokens;

/// In order of preference: a semicolon file may have decimal commas on every line.
const SEPARATORS: [&str; 10] = ["\t", "|||", " :: ", ";", ",", "|", " -> ", " => ", " → ", " = "];
/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
/// A quote that stays open for longer is a word, not the start of a cell.
const MOST_LINES_IN_A_ROW: usize = 50;

/// The end of an escape such as `&apos;`, and a decimal comma.
static NO_SEPARATOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"&(?:amp|lt|gt|apos|quot|#[0-9]+);|[0-9],[0-9]").expect("a valid pattern"));
/// A cell as a spreadsheet quotes it. Scripts do not quote, so one with a tab in it is two cells.
static QUOTED_CELL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:\n*(?:[^"\t\n]|""))+\n*"|"""#).expect("a valid pattern"));
/// A comment, Excel's hint at the separator, and Markdown's fences and rules.
static NO_ROW: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:(?:#+|//) [^\t]*|sep=.|```\w*|(?:\| ?:?---+:? ?)+\|)$").expect("a valid pattern")
});

/// What would end a row or mark a file's encoding, and what would be mistaken for its escape.
static UNWRITABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\x00-\x1f\u{feff}]|&#x").expect("a valid pattern"));
static ESCAPED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"&#x(00[01][0-9A-F]|0026|FEFF);").expect("a valid pattern"));
/// A row of `oov`, whose words are as the text has them, bare CRs and all.
static COUNTED_WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[^\t]+\t\d+\t[a-z]+$").expect("a valid pattern"));

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    /// The line had no separator, so each word became a cell.
    pub is_spaced: bool,
}

impl Row {
    pub(super) fn of_cells(line: usize, cells: impl Iterator<Item = String>, is_spaced: bool) -> Self {
        let mut cells: Vec<String> = cells.map(|cell| cell.trim_ascii().to_owned()).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Self { line, cells, is_spaced }
    }

    /// `None` for an empty one.
    pub fn cell(&self, column: Option<usize>) -> Option<&str> {
        self.cells.get(column?).map(String::as_str).filter(|text| !text.is_empty())
    }

    /// One with tabs in it, which may also be a header.
    pub(super) fn is_comment(&self) -> bool {
        self.cells[0].starts_with("# ")
    }

    /// For a message.
    pub fn quoted(&self) -> String {
        quoted(self.cells.join(if self.is_spaced { " " } else { " | " }))
    }
}

/// A sheet saved "for Macintosh" is one line, with a bare CR after each row. Among other line ends,
/// such a CR may end a row or not.
pub(super) fn sheet_lines(path: &Path, first_line: usize, mut lines: Vec<String>) -> Result<Vec<String>> {
    if let (1, [only]) = (first_line, &lines[..])
        && !COUNTED_WORD.is_match(only)
    {
        lines = only.split('\r').map(str::to_owned).collect();
    }
    let Some(at) =
        lines.iter().position(|line| line.trim_end().contains(['\r', '\0']) && !COUNTED_WORD.is_match(line))
    else {
        return Ok(lines);
    };
    let problem = "the line holds a bare CR or a NUL, as mixed line ends and UTF-16 without a mark do";
    Err(Error::at_line(path, first_line + at, problem, "save the file as UTF-8 with LF or CRLF line ends"))
}

pub(super) fn rows(lines: &[String], separator: &str) -> Vec<Row> {
    let rows = records(lines, separator).map(|(number, text)| split(number, &text, separator));
    rows.filter(|row| !row.cells.is_empty()).collect()
}

/// Of the separators that at least half of the rows have: the tab, or else the first that most have.
pub(super) fn separator(lines: &[String]) -> &'static str {
    let majority = |separator: &'static str| {
        let separates = |text: &str| {
            let text = if separator == "\t" { text.into() } else { NO_SEPARATOR.replace_all(text, "x") };
            // Alone, a mark is a word.
            text.contains(separator)
                && (text.contains(char::is_alphanumeric)
                    || text.trim_start_matches(separator).trim_end_matches(separator).contains(separator))
        };
        let filled = records(lines, separator).filter(|(_, text)| !text.trim().is_empty());
        let majority: isize = filled.map(|(_, text)| if separates(&text) { 1 } else { -1 }).sum();
        (majority >= 0).then_some((majority, separator))
    };
    let commonest = || SEPARATORS.into_iter().filter_map(majority).min_by_key(|(majority, _)| -majority);
    majority("\t").or_else(commonest).map_or("\t", |(_, separator)| separator)
}

/// Whether the last row may be inside a quoted cell that further lines will close.
pub(super) fn is_unfinished(lines: &[String], separator: &str) -> bool {
    let opening = format!("{separator}\"");
    records(lines, separator).any(|(number, text)| {
        lines.len() - number < MOST_LINES_IN_A_ROW && has_odd_quotes(&text) && text.contains(&opening)
    })
}

/// Each row's first line number and its text, which has several lines if a quoted cell does.
fn records<'a>(lines: &'a [String], separator: &str) -> impl Iterator<Item = (usize, Cow<'a, str>)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (first, number) = (lines.get(next)?, next + 1);
        let (text, length) = long_record(&lines[next..], separator)
            .map_or((first.into(), 1), |(text, length)| (text.into(), length));
        next += length;
        Some((number, text))
    })
    .filter(|(_, text): &(usize, Cow<'_, str>)| !NO_ROW.is_match(text))
}

/// The row of several lines that `lines` start with, and how many those are.
fn long_record(lines: &[String], separator: &str) -> Option<(String, usize)> {
    let mut is_open = false;
    let last = lines.iter().take(MOST_LINES_IN_A_ROW).position(|line| {
        is_open ^= has_odd_quotes(line);
        !is_open
    });
    let length = last.filter(|&last| last > 0)? + 1;
    let text = lines[..length].join("\n");
    let outline = QUOTED_CELL.replace_all(&text, "\"");
    let is_whole = |cell: &str| cell == "\"" || !cell.contains(['"', '\n']);
    (outline.contains(separator) && outline.split(separator).all(is_whole)).then_some((text, length))
}

fn has_odd_quotes(text: &str) -> bool {
    text.matches('"').count() % 2 == 1
}

fn split(line: usize, text: &str, separator: &str) -> Row {
    let text = &if separator.len() > 1 { text.replace(separator, "\t") } else { text.to_owned() };
    let is_spaced = !text.contains(separator) && !text.contains('\t');
    let plain = |cell: &str| unquoted(cell.trim_ascii()).unwrap_or_else(|| cell.to_owned());
    let cells: Vec<String> = if is_spaced {
        tokens(&plain(text)).map(plain).collect()
    } else if separator == "\t" || !text.contains(separator) {
        // Scripts write tabs without quoting, so a lone quote is a word here, unlike in CSV.
        text.split('\t').map(plain).collect()
    } else {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator.as_bytes()[0]).has_headers(false).buffer_capacity(text.len() + 1);
        let record = reader.from_reader(text.as_bytes()).into_records().flatten().next();
        record.unwrap_or_default().iter().map(str::to_owned).collect()
    };
    Row::of_cells(line, cells.into_iter(), is_spaced)
}

/// A cell for a tab-separated file, which a spreadsheet takes for text and [`unguarded`] restores.
pub fn cell(text: &str) -> String {
    let escape = |found: &Captures<'_>| {
        let mut characters = found[0].chars();
        format!("&#x{:04X};{}", characters.next().map_or(0, u32::from), characters.as_str())
    };
    let text = UNWRITABLE.replace_all(text, escape);
    match &*text {
        _ if is_formula(&text) => format!("'{text}"),
        _ if text.starts_with('"') => format!("\"{}\"", text.replace('"', "\"\"")),
        _ => text.into_owned(),
    }
}

pub fn unguarded(cell: &str) -> Cow<'_, str> {
    let text = cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell);
    ESCAPED.replace_all(text, |found: &Captures<'_>| {
        String::from_iter(u32::from_str_radix(&found[1], 16).ok().and_then(char::from_u32))
    })
}

/// Or would be one, had it lost an apostrophe or several.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

/// The inside of a cell that a spreadsheet has quoted.
fn unquoted(cell: &str) -> Option<String> {
    let inner = cell.strip_prefix('"')?.strip_suffix('"')?;
    (!inner.replace("\"\"", "").contains('"')).then(|| inner.replace("\"\"", "\""))
}
