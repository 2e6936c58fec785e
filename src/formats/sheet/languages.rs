//! Chooses the source and the target language among those that a file has.
//!
//! A file may have many languages, in any order: "de, fr, en". The choice follows the languages that the user
//! stated, and on a side without one, the language that was guessed from the system. A file that lacks a
//! stated language is an error. If it lacks a guessed one, the user gets a note and the guess is ignored.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashMap;

use super::row::{ColumnPair, Row};
use crate::error::{Error, Result};
use crate::language::{ExpectedLanguages, Language, Languages};
use crate::progress::Progress;

/// One of the two sides of a translation pair.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum PairSide {
    Source,
    Target,
}

impl PairSide {
    fn language_in(self, languages: &Languages) -> Option<&Language> {
        match self {
            Self::Source => languages.source_lang.as_ref(),
            Self::Target => languages.target_lang.as_ref(),
        }
    }
}

/// A direction of translation. Comparing directions ignores their languages' regions, so en-GB equals en-US.
#[derive(Clone, PartialEq)]
pub struct Direction {
    pub source: Language,
    pub target: Language,
}

impl Direction {
    pub fn reversed(&self) -> Self {
        Self { source: self.target.clone(), target: self.source.clone() }
    }

    fn language(&self, side: PairSide) -> &Language {
        match side {
            PairSide::Source => &self.source,
            PairSide::Target => &self.target,
        }
    }

    fn has(&self, language: &Language) -> bool {
        self.source == *language || self.target == *language
    }
}

/// A column that holds the words of a language.
pub struct LanguageColumn {
    pub column: usize,
    pub language: Language,
}

/// Chooses the direction in which to read a file: one of those `offered`, or the reverse of one. Of the
/// directions that fit the expected languages, the first wins, and the offered ones come before their
/// reverses. Fails if a stated language does not fit, or if the directions that fit involve more than two
/// languages.
pub fn choose_direction(
    path: &Path,
    offered: &[Direction],
    expected: &ExpectedLanguages,
    progress: &dyn Progress,
) -> Result<Direction> {
    let mut codes = BTreeSet::new();
    let mut remaining = offered.to_vec();
    for direction in offered {
        codes.extend([direction.source.code(), direction.target.code()]);
        remaining.push(direction.reversed());
    }
    let description = format!("the file is for the languages {}", Vec::from_iter(codes).join(", "));

    for side in [PairSide::Source, PairSide::Target] {
        let Some(language) = side.language_in(&expected.stated) else { continue };
        if !narrow_to(&mut remaining, side, language) {
            let problem = format!("{description}, but the {side} language is {language}");
            let help =
                "give a file for the system's own languages, or correct --source-lang and --target-lang";
            return Err(Error::in_file(path, problem, help));
        }
    }
    for side in [PairSide::Source, PairSide::Target] {
        let Some(language) = side.language_in(&expected.guessed) else { continue };
        if side.language_in(&expected.stated).is_none() && !narrow_to(&mut remaining, side, language) {
            let path = path.display();
            progress.note(&format!("{path}: {description}, but the {side} language seems to be {language}"));
        }
    }

    // The choice is clear only if all remaining directions are between the same two languages.
    match remaining.split_first() {
        Some((first, rest))
            if rest.iter().all(|other| first.has(&other.source) && first.has(&other.target)) =>
        {
            Ok(first.clone())
        }
        _ => Err(Error::in_file(
            path,
            description,
            "say which two to use with --source-lang and --target-lang",
        )),
    }
}

/// Keeps the directions that have `language` on `side`, or a code that may stand for it, as "nb" may for
/// "no". If none has, keeps all and returns false.
fn narrow_to(directions: &mut Vec<Direction>, side: PairSide, language: &Language) -> bool {
    let fits = |direction: &Direction| direction.language(side).is_like(language);
    let any_fits = directions.iter().any(fits);
    if any_fits {
        directions.retain(fits);
    }
    any_fits
}

/// Chooses the source and target columns of a sheet that has a column for each language.
pub(super) fn choose_columns(
    path: &Path,
    columns: &[LanguageColumn],
    expected: &ExpectedLanguages,
    progress: &dyn Progress,
) -> Result<ColumnPair> {
    let languages = distinct(columns.iter().map(|column| &column.language));
    let direction = choose_direction(path, &directions_between(&languages), expected, progress)?;
    Ok(ColumnPair {
        source: column_for_region(columns, &direction.source, expected.stated.source_lang.as_ref()),
        target: column_for_region(columns, &direction.target, expected.stated.target_lang.as_ref()),
    })
}

/// Among the columns of `language`, returns the first with the same region as the user's `stated` language,
/// such as GB for en-GB. Two codes without a region match too. Failing that, it returns the first column of
/// `language`, or 0 if that has no column.
pub(super) fn column_for_region(
    columns: &[LanguageColumn],
    language: &Language,
    stated: Option<&Language>,
) -> usize {
    let of_language = || columns.iter().filter(|column| column.language == *language);
    let of_region =
        of_language().find(|column| stated.is_some_and(|stated| stated.region() == column.language.region()));
    of_region.or(of_language().next()).map_or(0, |chosen| chosen.column)
}

/// Returns each item once, in order. It suits only lists with few distinct items.
pub fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// Returns a direction from each of the `languages` to each later one.
pub fn directions_between(languages: &[&Language]) -> Vec<Direction> {
    let mut directions = Vec::new();
    for (index, &source) in languages.iter().enumerate() {
        for &target in &languages[index + 1..] {
            directions.push(Direction { source: source.clone(), target: target.clone() });
        }
    }
    directions
}

/// Returns each row's direction, if there are rows and all name a language in both `columns`, as
/// "Haus,maison,de,fr" does in its last two.
pub(super) fn directions_of_rows(rows: &[Row], columns: ColumnPair) -> Option<Vec<Direction>> {
    // Looking a language up is slow, and the same few labels recur.
    let mut by_label = HashMap::<&str, Option<Language>>::default();
    let mut language_of = |label| by_label.entry(label).or_insert_with(|| Language::named(label)).clone();

    let mut directions = Vec::new();
    for row in rows {
        let source = language_of(row.cell(columns.source)?)?;
        let target = language_of(row.cell(columns.target)?)?;
        directions.push(Direction { source, target });
    }
    (!directions.is_empty()).then_some(directions)
}
