//! Reads the titles that Wikipedia's pages have in several languages, from MediaWiki's SQL dumps.
//!
//! The dump of the table `langlinks` gives each page's titles in other languages. The dump of `page` adds
//! its title in the wiki's own language. A dump has a `CREATE TABLE` that names the columns, and then
//! `INSERT` statements with many rows each:
//!
//! ```text
//! INSERT INTO `langlinks` VALUES (9,'en','Water'),(9,'fr','Eau');
//! ```

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use bstr::ByteSlice;
use nom::branch::alt;
use nom::bytes::complete::{is_not, take};
use nom::character::complete::{char, multispace0};
use nom::combinator::recognize;
use nom::multi::{many0_count, separated_list1};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::titles::clean;
use crate::error::{DAMAGED_FILE_HELP, Error, Result, quoted};
use crate::io::{Blocks, Input};
use crate::progress::Progress;

/// One page's titles, each as a language's code and the title in that language. A title is cleaned of its
/// underscores, its namespace and its note in brackets: "Category:Mercury_(planet)" becomes "Mercury".
pub type Page = Vec<(Box<str>, String)>;

/// Returns the pages that have at least two wanted titles, in the order of their ids, and with only those
/// titles. `langlinks` and `pages` are the two dumps. `is_wanted` gets a language's code and a cleaned title.
pub fn read_pages(
    langlinks: &Path,
    pages: Option<&Path>,
    is_wanted: impl Fn(&str, &str) -> bool + Sync,
    progress: &dyn Progress,
) -> Result<Vec<Page>> {
    let mut pages_by_id = BTreeMap::<u64, Page>::new();
    let mut add_title = |id: &str, language: &str, title: &str| {
        let title = clean(title);
        if let Ok(id) = id.parse()
            && is_wanted(language, &title)
        {
            pages_by_id.entry(id).or_default().push((language.into(), title));
        }
    };

    read_dump(langlinks, ["ll_from", "ll_lang", "ll_title"], progress, &mut |_, [id, language, title]| {
        add_title(id, language, title);
    })?;
    if let Some(path) = pages {
        let wiki_language =
            read_dump(path, ["page_id", "page_title"], progress, &mut |language, [id, title]| {
                add_title(id, language, title);
            })?;
        if wiki_language.is_empty() {
            let help = "use the dump with its header, which has `Database: eswiki` or the like";
            return Err(Error::in_file(path, "the dump does not say which wiki it is of", help));
        }
    }
    Ok(pages_by_id.into_values().filter(|page| page.len() > 1).collect())
}

/// A function that gets the wiki's language, and the values of one row's `N` wanted columns in the order in
/// which they were asked for.
type RowVisitor<'a, const N: usize> = dyn FnMut(&str, [&str; N]) + Send + 'a;

/// Visits each row of a dump. Returns the wiki's language, which is empty if the dump does not name it.
fn read_dump<const N: usize>(
    path: &Path,
    wanted_columns: [&str; N],
    progress: &dyn Progress,
    visit: &mut RowVisitor<'_, N>,
) -> Result<String> {
    let mut parser = DumpParser {
        path,
        wanted_columns,
        wiki_language: String::new(),
        columns: Vec::new(),
        is_in_insert: false,
    };
    Blocks::new(Input::open(path)?).for_each(progress, |block| {
        block.lines().try_for_each(|(number, line)| parser.parse_line(number, line.trim_ascii(), visit))
    })?;

    // Even a dump without rows must be of the right table.
    parser.wanted_positions()?;
    if parser.is_in_insert {
        return Err(Error::in_file(path, "the dump ends inside a statement", DAMAGED_FILE_HELP));
    }
    Ok(parser.wiki_language)
}

/// What is known of a dump after the lines so far.
struct DumpParser<'a, const N: usize> {
    path: &'a Path,
    wanted_columns: [&'a str; N],
    /// The language's code from the database's name: "es" for "eswiki".
    wiki_language: String,
    /// The names of all columns, in the order of `CREATE TABLE`.
    columns: Vec<Vec<u8>>,
    /// Whether an `INSERT` statement is open. It may span several lines.
    is_in_insert: bool,
}

impl<const N: usize> DumpParser<'_, N> {
    /// Takes in a trimmed line, which has this `number` in the file. It may be the comment that names the
    /// database, the definition of a column, or a part of an `INSERT` statement. Any other line is ignored.
    fn parse_line(&mut self, number: usize, mut line: &[u8], visit: &mut RowVisitor<'_, N>) -> Result<()> {
        if let Some(comment) = line.strip_prefix(b"--")
            && let Some((_, database)) = comment.split_once_str("Database: ")
        {
            // The code stands before "wik", which also fits the sister projects, as in "eswiktionary".
            let code = database.split_str("wik").next().unwrap_or_default();
            self.wiki_language = code.to_str_lossy().replace('_', "-");
        } else if let Some(definition) = line.strip_prefix(b"`") {
            self.columns.extend(definition.split_str("`").next().map(<[u8]>::to_vec));
        } else if line.starts_with(b"INSERT ") {
            self.is_in_insert = true;
            line = line.split_once_str("VALUES").unwrap_or_default().1;
        }
        if self.is_in_insert { self.parse_rows(number, line, visit) } else { Ok(()) }
    }

    /// Visits the rows in `rest`, which is a line of an `INSERT` statement from its first row on.
    fn parse_rows(&mut self, number: usize, mut rest: &[u8], visit: &mut RowVisitor<'_, N>) -> Result<()> {
        let positions = self.wanted_positions()?;
        while !rest.is_empty() && self.is_in_insert {
            let parsed = parse_row(rest).ok().filter(|(_, values)| values.len() == self.columns.len());
            let Some((after_row, values)) = parsed else {
                let problem = format!("{} is not a row of the table", quoted(rest));
                return Err(Error::at_line(self.path, number, problem, DAMAGED_FILE_HELP));
            };
            let texts = positions.map(|position| without_backslash_escapes(values[position]));
            visit(&self.wiki_language, std::array::from_fn(|index| &*texts[index]));

            // A comma follows each row, and a semicolon the last.
            self.is_in_insert = !after_row.starts_with(b";");
            rest = after_row.get(1..).unwrap_or_default();
        }
        Ok(())
    }

    /// Returns the position of each wanted column among all columns.
    fn wanted_positions(&self) -> Result<[usize; N]> {
        let mut positions = [0; N];
        for (position, name) in positions.iter_mut().zip(self.wanted_columns) {
            *position =
                self.columns.iter().position(|column| column == name.as_bytes()).ok_or_else(|| {
                    let help = "check that the langlinks and page dumps are not swapped";
                    Error::in_file(self.path, format!("the dump's table has no column {name}"), help)
                })?;
        }
        Ok(positions)
    }
}

/// Parses a row such as `(9,'en','Water')` into its values, without their quotes.
fn parse_row(input: &[u8]) -> IResult<&[u8], Vec<&[u8]>> {
    let text = recognize(many0_count(alt((is_not("\\'"), preceded(char('\\'), take(1_usize))))));
    let value = preceded(multispace0, alt((delimited(char('\''), text, char('\'')), is_not(",)'"))));
    delimited((multispace0, char('(')), separated_list1(char(','), value), char(')')).parse(input)
}

/// Drops each escaping backslash and keeps the character after it: `O\'Neil` becomes `O'Neil`, and two
/// backslashes become one.
fn without_backslash_escapes(value: &[u8]) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(value);
    if text.contains('\\') {
        text.split("\\\\").map(|piece| piece.replace('\\', "")).collect::<Vec<_>>().join("\\").into()
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::progress::Silent;
    use crate::testing::{assert_fails, file};

    const LINKS: &str = "CREATE TABLE `langlinks` (\n  `ll_lang` x,\n  `ll_title` x,\n  `ll_from` x,\n  KEY `k` (`ll_lang`)\n);\n\
        INSERT INTO `langlinks` VALUES ('en','O\\'Neil, (a) (actor)',7),('xx','',7);\nINSERT INTO `langlinks` VALUES\n('en','Alone',8),\n('fr','Eau',9);\n";
    const PAGES: &str = "-- Host: h    Database: eswiki\nCREATE TABLE `page` (\n  `page_id` x,\n  `page_title` x,\n  `page_lang` x\n);\n\
        INSERT INTO `page` VALUES (7,'O_Neil',NULL),(9,'Agua',NULL);\n";

    fn read(links: &str, pages: &str) -> Result<Vec<Page>> {
        read_pages(file(links).path(), Some(file(pages).path()), |language, _| language != "xx", &Silent)
    }

    #[test]
    fn titles_are_joined_by_page_id_and_columns_are_found_by_name() {
        // Page 7 has an unwanted title in "xx", and only the last brackets of its English title are a note.
        // Page 8 is left out, as it has only one title.
        let title = |language: &str, title: &str| (language.into(), title.to_owned());
        assert_eq!(
            read(LINKS, PAGES).unwrap(),
            [[title("en", "O'Neil, (a)"), title("es", "O Neil")], [title("fr", "Eau"), title("es", "Agua")]]
        );
    }

    #[test]
    fn broken_dumps_are_errors() {
        // The dumps are swapped, then cut inside the last row, and then cut after the row before it.
        assert_fails(read(PAGES, LINKS), "no column ll_from");
        assert_fails(read(&LINKS[..LINKS.len() - 6], PAGES), ":10: \"('fr','Eau\" is not a row");
        assert_fails(read(&LINKS[..LINKS.len() - 16], PAGES), "ends inside a statement");
    }
}
