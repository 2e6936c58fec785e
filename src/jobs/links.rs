//! Reads the links that `train` can learn from: Wikipedia titles, and words of third languages.
//!
//! A link here is evidence that two words translate each other. A Wikipedia page may have the title "Hund" in
//! German and "Dog" in English. Or two pivot dictionaries, which each join the source or the target language
//! to a third, may give French "chien" as both "Hund" and "dog". Each such page or third-language word
//! becomes one [`Bridge`] for the training of the vector model. A bridge keeps only sources of one word and
//! targets that have a vector. It is dropped if that leaves a side with no words, or with so many that it
//! says nothing about any of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::formats::dictionary::mediawiki::read_pages;
use crate::formats::dictionary::{Dictionary, DictionaryFile, titles};
use crate::induction::Both;
use crate::induction::links::{Bridge, Route};
use crate::language::{ExpectedLanguages, Language, Languages};
use crate::progress::Progress;
use crate::store::words::Words;
use crate::text::fold;

/// The files of linked Wikipedia titles and of third languages that training may learn from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct LinkFiles {
    /// Files with pairs of linked Wikipedia titles, source first.
    pub titles: Vec<PathBuf>,
    /// Dictionaries between a third language and either the source or the target language.
    pub pivot: Vec<Pivot>,
    /// The langlinks.sql dump of a Wikipedia in any language.
    pub langlinks: Option<PathBuf>,
    /// The same Wikipedia's page.sql dump, which adds the titles in its own language.
    pub pages: Option<PathBuf>,
}

/// A dictionary with a third language, parsed from `fr-en=FILE` or from a path named `fr-en.*`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Pivot {
    /// The languages of the file's first and second columns.
    columns: (Language, Language),
    path: PathBuf,
}

/// How a pivot dictionary relates to the two languages of the model.
struct PivotLayout<'a> {
    third_language: &'a str,
    /// Whether the third language is in the file's first column.
    is_third_first: bool,
    /// Whether the other column is in the source language, and not the target language.
    has_sources: bool,
}

/// The source and target translations of each third-language word, under its [`third_key`].
type ThirdWords = BTreeMap<(String, String), Both<Vec<String>>>;

/// A third-language word is identified by its language code and its folded spelling.
fn third_key(language: &str, word: &str) -> (String, String) {
    (language.to_owned(), fold(word).into_owned())
}

impl LinkFiles {
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.titles
            .iter_mut()
            .chain(self.pivot.iter_mut().map(|pivot| &mut pivot.path))
            .chain(&mut self.langlinks)
            .chain(&mut self.pages)
    }

    /// Whether there is nothing to learn links from. `pages` does not count, since it is of no use alone.
    pub(crate) fn is_empty(&self) -> bool {
        self.titles.is_empty() && self.pivot.is_empty() && self.langlinks.is_none()
    }

    /// Finds mistakes in the settings, without opening any file.
    pub(crate) fn check(&self, languages: &Languages) -> Result<()> {
        if self.pages.is_some() && self.langlinks.is_none() {
            return Err(Error::call(
                "a page dump can be used only with the same Wikipedia's langlinks dump",
                "give --langlinks too",
            ));
        }
        if self.langlinks.is_some() {
            require_codes(languages)?;
        }
        for pivot in &self.pivot {
            pivot.layout(languages)?;
        }
        Ok(())
    }

    /// Reads all files, and returns their bridges. The `target_words` are those that have vectors.
    pub(crate) fn read(
        &self,
        languages: &Languages,
        target_words: &Words,
        progress: &dyn Progress,
    ) -> Result<Vec<Bridge>> {
        let mut bridges = Vec::new();
        for path in &self.titles {
            for pair in &Dictionary::read(path, &ExpectedLanguages::stated(languages), progress)?.pairs {
                // Cleaning turns "Category:Mercury_(planet)" into "Mercury".
                let source = titles::clean(&pair.source);
                let target = titles::clean(&pair.target);
                bridges.extend(title_bridge(&source, &target, target_words));
            }
        }
        let mut third_words = ThirdWords::new();
        for pivot in &self.pivot {
            pivot.read_into(&mut third_words, languages, progress)?;
        }
        if let Some(langlinks) = &self.langlinks {
            bridges.extend(self.read_dump(langlinks, &mut third_words, languages, target_words, progress)?);
        }

        let title_count = bridges.len();
        for translations in third_words.values() {
            let sources = translations.source.iter().map(String::as_str);
            let targets = translations.target.iter().map(String::as_str);
            bridges.extend(Bridge::new(Route::Third, sources, targets, target_words));
        }
        if !self.is_empty() {
            // A "candidate" here is a target word that has a vector.
            progress.note(&format!(
                "{title_count} titles and {} words of third languages link a source word to a candidate",
                bridges.len() - title_count
            ));
        }
        Ok(bridges)
    }

    /// Returns a bridge for each page of a Wikipedia dump that has one-word titles in the source and the
    /// target language, the latter among `target_words`. If a page has a one-word source title, and its title
    /// in a third language is among `third_words`, that third-language word gains the source title as a
    /// translation.
    fn read_dump(
        &self,
        langlinks: &Path,
        third_words: &mut ThirdWords,
        languages: &Languages,
        target_words: &Words,
        progress: &dyn Progress,
    ) -> Result<Vec<Bridge>> {
        let codes = require_codes(languages)?;
        let is_wanted = |language: &str, title: &str| {
            ((language == codes.source || language == codes.target) && !title.contains(' '))
                || (!third_words.is_empty() && third_words.contains_key(&third_key(language, title)))
        };

        let mut bridges = Vec::new();
        for page in read_pages(langlinks, self.pages.as_deref(), is_wanted, progress)? {
            let title_in =
                |code: &str| page.iter().find(|(language, _)| **language == *code).map(|(_, title)| title);
            let Some(source) = title_in(codes.source) else { continue };
            if let Some(target) = title_in(codes.target) {
                bridges.extend(title_bridge(source, target, target_words));
            }
            for (language, title) in &page {
                if let Some(translations) = third_words.get_mut(&third_key(language, title)) {
                    translations.source.push(source.clone());
                }
            }
        }
        Ok(bridges)
    }
}

fn title_bridge(source: &str, target: &str, target_words: &Words) -> Option<Bridge> {
    Bridge::new(Route::Title, [source].into_iter(), [target].into_iter(), target_words)
}

/// Returns the codes of the source and target languages, which the user must both have named.
fn require_codes(languages: &Languages) -> Result<Both<&str>> {
    match (&languages.source_lang, &languages.target_lang) {
        (Some(source), Some(target)) => Ok(Both { source: source.code(), target: target.code() }),
        _ => Err(Error::call(
            "pivot dictionaries and Wikipedia dumps need the source and target languages",
            "give --source-lang and --target-lang",
        )),
    }
}

impl Pivot {
    /// Adds the dictionary's pairs to the translations of their third-language words.
    fn read_into(
        &self,
        third_words: &mut ThirdWords,
        languages: &Languages,
        progress: &dyn Progress,
    ) -> Result<()> {
        let layout = self.layout(languages)?;
        let (first, second) = self.columns.clone();
        let in_file_order = Languages { source_lang: Some(first), target_lang: Some(second) };

        // The file is read so that each pair's `source` is the word of the third language.
        let is_reversed = !layout.is_third_first;
        let expected =
            ExpectedLanguages::stated(&if is_reversed { in_file_order.reversed() } else { in_file_order });
        for pair in DictionaryFile::open(&self.path)?.read(&expected, is_reversed, progress)?.pairs {
            let key = third_key(layout.third_language, &titles::clean(&pair.source));
            let translations = third_words.entry(key).or_default();
            let list = if layout.has_sources { &mut translations.source } else { &mut translations.target };
            list.push(titles::clean(&pair.target));
        }
        Ok(())
    }

    /// Fails unless exactly one of the file's columns is in one of the model's `languages`.
    fn layout(&self, languages: &Languages) -> Result<PivotLayout<'_>> {
        let Both { source, target } = require_codes(languages)?;
        let first = self.columns.0.code();
        let second = self.columns.1.code();
        let is_third = |code: &str| code != source && code != target;

        if is_third(first) == is_third(second) {
            let path = self.path.display();
            return Err(Error::call(
                format!(
                    "{path} is for {first}-{second}, which does not join a third language to {source} or {target}"
                ),
                "give pairs of the two languages themselves as --dictionary or --titles",
            ));
        }
        Ok(PivotLayout {
            third_language: if is_third(first) { first } else { second },
            is_third_first: is_third(first),
            has_sources: first == source || second == source,
        })
    }
}

impl FromStr for Pivot {
    type Err = String;

    fn from_str(given: &str) -> std::result::Result<Self, String> {
        // An "=" after a slash, or after anything but two languages, is a part of the path.
        if let Some((label, path)) = given.split_once('=')
            && !label.contains('/')
            && let Some(columns) = parse_language_pair(label)
        {
            return Ok(Self { columns, path: path.into() });
        }

        let file_name = given.rsplit('/').next().unwrap_or(given);
        match file_name.split('.').next().and_then(parse_language_pair) {
            Some(columns) => Ok(Self { columns, path: given.into() }),
            None => Err(format!("{given:?} does not tell its two languages; write fr-en=FILE")),
        }
    }
}

impl TryFrom<String> for Pivot {
    type Error = String;

    fn try_from(given: String) -> std::result::Result<Self, String> {
        given.parse()
    }
}

/// Parses a label such as `fr-en`.
fn parse_language_pair(label: &str) -> Option<(Language, Language)> {
    let (first, second) = label.split_once('-')?;
    first.parse().ok().zip(second.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_fails;

    #[test]
    fn a_pivot_joins_a_third_language_to_one_of_the_models() {
        let languages = Languages { source_lang: "de".parse().ok(), target_lang: "en".parse().ok() };
        for (given, path, is_third_first, has_sources) in
            [("fr-en=pairs.tsv", "pairs.tsv", true, false), ("data/de-fr.tsv", "data/de-fr.tsv", false, true)]
        {
            let pivot: Pivot = given.parse().unwrap();
            let layout = pivot.layout(&languages).unwrap();
            assert_eq!(pivot.path, Path::new(path));
            assert_eq!(layout.third_language, "fr");
            assert_eq!((layout.is_third_first, layout.has_sources), (is_third_first, has_sources));
        }
        assert_fails("de-en.tsv".parse::<Pivot>().unwrap().layout(&languages), "does not join");
        assert!("pairs.tsv".parse::<Pivot>().is_err());
    }
}
