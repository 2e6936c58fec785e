//! MediaWiki's SQL dumps: a `CREATE TABLE` that names the columns, then `INSERT` statements with
//! many tuples each. `langlinks` gives a page's titles in other languages, and `page` its own.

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
use crate::error::{DAMAGED, Error, Result, quoted};
use crate::io::{Blocks, Input};
use crate::progress::Progress;

/// One page's titles, each with its language's code.
pub type Page = Vec<(Box<str>, String)>;

/// The pages' titles that are wanted, by page number. The wiki's own language is in its name.
pub fn read_pages(
    langlinks: &Path,
    pages: Option<&Path>,
    is_wanted: impl Fn(&str, &str) -> bool + Sync,
    progress: &dyn Progress,
) -> Result<Vec<Page>> {
    let mut titles = BTreeMap::<u64, Page>::new();
    let mut add = |page: &str, language: &str, title: &str| {
        let title = clean(title);
        if let Some(page) = page.parse().ok().filter(|_| is_wanted(language, &title)) {
            titles.entry(page).or_default().push((language.into(), title));
        }
    };
    read_table(langlinks, ["ll_from", "ll_lang", "ll_title"], progress, |_, [page, language, title]| {
        add(page, language, title)
    })?;
    if let Some(path) = pages {
        let language = read_table(path, ["page_id", "page_title"], progress, |language, [page, title]| {
            add(page, language, title)
        })?;
        if language.is_empty() {
            return Err(Error::in_file(
                path,
                "the dump does not say which wiki it is of",
                "use the dump with its header, which has `Database: eswiki` or the like",
            ));
        }
    }
    Ok(titles.into_values().filter(|page| page.len() > 1).collect())
}

/// Visits the `wanted` columns of each tuple, with the wiki's language, which it also returns.
fn read_table<const N: usize>(
    path: &Path,
    wanted: [&str; N],
    progress: &dyn Progress,
    mut visit: impl FnMut(&str, [&str; N]) + Send,
) -> Result<String> {
    let (mut language, mut columns, mut is_inserting) = (String::new(), Vec::<Vec<u8>>::new(), false);
    let places = |columns: &[Vec<u8>]| -> Result<Vec<usize>> {
        let missing = |name| {
            Error::in_file(
                path,
                format!("the dump's table has no column {name}"),
                "check that the langlinks and page dumps are not swapped",
            )
        };
        wanted
            .iter()
            .map(|&name| {
                columns.iter().position(|column| column == name.as_bytes()).ok_or_else(|| missing(name))
            })
            .collect()
    };
    Blocks::new(Input::open(path)?).for_each(progress, |block| {
        for (number, line) in block.lines() {
            let mut rest = line.trim_ascii();
            if let Some((_, name)) =
                rest.strip_prefix(b"--").and_then(|comment| comment.split_once_str("Database: "))
            {
                language = name.split_str("wik").next().unwrap_or_default().to_str_lossy().replace('_', "-");
            } else if let Some(column) = rest.strip_prefix(b"`") {
                columns.extend(column.split_str("`").next().map(<[u8]>::to_vec));
            } else if rest.starts_with(b"INSERT ") {
                (is_inserting, rest) = (true, rest.split_once_str("VALUES").unwrap_or_default().1);
            }
            let places = if is_inserting { places(&columns)? } else { continue };
            while !rest.is_empty() && is_inserting {
                let parsed = tuple(rest).ok().filter(|(_, values)| values.len() == columns.len());
                let (after, values) = parsed.ok_or_else(|| {
                    Error::at_line(
                        path,
                        number,
                        format!("{} is not a row of the table", quoted(rest)),
                        DAMAGED,
                    )
                })?;
                let texts: [Cow<'_, str>; N] = std::array::from_fn(|at| unquote(values[places[at]]));
                visit(&language, std::array::from_fn(|at| &*texts[at]));
                (is_inserting, rest) = (!after.starts_with(b";"), after.get(1..).unwrap_or_default());
            }
        }
        Ok(())
    })?;
    places(&columns)?;
    if is_inserting {
        Err(Error::in_file(path, "the dump ends inside a statement", DAMAGED))
    } else {
        Ok(language)
    }
}

fn tuple(input: &[u8]) -> IResult<&[u8], Vec<&[u8]>> {
    let text = recognize(many0_count(alt((is_not("\\'"), preceded(char('\\'), take(1_usize))))));
    let value = preceded(multispace0, alt((delimited(char('\''), text, char('\'')), is_not(",)'"))));
    delimited((multispace0, char('(')), separated_list1(char(','), value), char(')')).parse(input)
}

fn unquote(value: &[u8]) -> Cow<'_, str> {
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
    fn columns_come_from_the_schema() {
        let title = |language: &str, title: &str| (language.into(), title.to_owned());
        assert_eq!(
            read(LINKS, PAGES).unwrap(),
            [[title("en", "O'Neil, (a)"), title("es", "O Neil")], [title("fr", "Eau"), title("es", "Agua")]]
        );
    }

    #[test]
    fn broken_dumps_are_errors() {
        assert_fails(read(PAGES, LINKS), "no column ll_from");
        assert_fails(read(&LINKS[..LINKS.len() - 6], PAGES), ":10: \"('fr','Eau\" is not a row");
        assert_fails(read(&LINKS[..LINKS.len() - 16], PAGES), "ends inside a statement");
    }
}
