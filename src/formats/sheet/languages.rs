//! Choosing a sheet's columns and rows by the languages that it names.

use std::path::Path;

use foldhash::HashMap;

use super::Row;
use crate::error::{Error, Result};
use crate::language::{Expected, Language, Languages};
use crate::progress::Progress;

/// A source and a target language.
pub type Direction = [Language; 2];

/// The direction to read a file in. Those `offered` may also be turned round.
pub fn choose(
    path: &Path,
    offered: &[Direction],
    expected: &Expected,
    progress: &dyn Progress,
) -> Result<Direction> {
    let mut names: Vec<&str> = offered.iter().flatten().map(Language::code).collect();
    names.sort_unstable();
    names.dedup();
    let problem = |more: &str| format!("the file is for the languages {}{more}", names.join(", "));
    let turned = offered.iter().map(|[source, target]| [target.clone(), source.clone()]);
    let mut left: Vec<Direction> = offered.iter().cloned().chain(turned).collect();
    for (languages, is_stated) in [(&expected.stated, true), (&expected.guessed, false)] {
        for (side, language) in
            sides(languages).filter(|&(side, _)| is_stated || expected.stated.sides()[side].is_none())
        {
            let (fits, role) =
                (|direction: &Direction| direction[side].is_like(language), ["source", "target"][side]);
            if left.iter().any(fits) {
                left.retain(fits);
            } else if is_stated {
                let help =
                    "give a file for the system's own languages, or correct --source-lang and --target-lang";
                return Err(Error::in_file(
                    path,
                    problem(&format!(", but the {role} language is {language}")),
                    help,
                ));
            } else {
                let doubt = problem(&format!(", but the {role} language seems to be {language}"));
                progress.note(&format!("{}: {doubt}", path.display()));
            }
        }
    }
    match left.split_first() {
        Some((first, rest)) if rest.iter().flatten().all(|language| first.contains(language)) => {
            Ok(first.clone())
        }
        _ => Err(Error::in_file(
            path,
            problem(""),
            "say which two to use with --source-lang and --target-lang",
        )),
    }
}

fn sides(languages: &Languages) -> impl Iterator<Item = (usize, &Language)> {
    languages.sides().into_iter().enumerate().filter_map(|(side, language)| Some((side, language?)))
}

/// Of a sheet with a column for each language.
pub(super) fn columns(
    path: &Path,
    named: &[(usize, Language)],
    expected: &Expected,
    progress: &dyn Progress,
) -> Result<(usize, usize)> {
    let mut distinct: Vec<&Language> = Vec::new();
    named
        .iter()
        .for_each(|(_, language)| distinct.extend((!distinct.contains(&language)).then_some(language)));
    let [source, target] = choose(path, &directions(&distinct), expected, progress)?;
    Ok((
        in_region(named, &source, expected.stated.source_lang.as_ref()),
        in_region(named, &target, expected.stated.target_lang.as_ref()),
    ))
}

/// Of a language's columns, the one for the `stated` region, or else the first.
pub(super) fn in_region(
    named: &[(usize, Language)],
    language: &Language,
    stated: Option<&Language>,
) -> usize {
    let own = || named.iter().filter(|(_, other)| other == language);
    let in_region = own().find(|(_, other)| stated.is_some_and(|stated| stated.region() == other.region()));
    in_region.or(own().next()).map_or(0, |(column, _)| *column)
}

/// Every two of some languages, in their order.
pub fn directions(languages: &[&Language]) -> Vec<Direction> {
    let from = |(at, first): (usize, &&Language)| {
        languages[at + 1..].iter().map(|second| [(*first).clone(), (*second).clone()]).collect::<Vec<_>>()
    };
    languages.iter().enumerate().flat_map(from).collect()
}

/// Each row's direction, if every one names it in these two columns.
pub(super) fn of_rows(rows: &[Row], columns: (usize, usize)) -> Option<Vec<Direction>> {
    let mut known = HashMap::<&str, Option<Language>>::default();
    let mut language = |row, column: usize| {
        let label = Row::cell(row, Some(column))?;
        known.entry(label).or_insert_with(|| Language::named(label)).clone()
    };
    let direction = |row| Some([language(row, columns.0)?, language(row, columns.1)?]);
    rows.iter().map(direction).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}
