//! From title lists, Wikipedia dumps and third-language dictionaries to bridges.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::formats::dictionary::mediawiki::read_pages;
use crate::formats::dictionary::{Dictionary, Unread, titles};
use crate::induction::links::{Bridge, Route};
use crate::language::{Expected, Language, Languages};
use crate::progress::Progress;
use crate::store::words::Words;
use crate::text::fold;

/// Translations that were observed: linked titles, and words of third languages.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct LinkFiles {
    /// Linked Wikipedia titles, source first.
    pub titles: Vec<PathBuf>,
    /// Pairs between a third language and either side, as fr-en=FILE, or just FILE if it is
    /// named fr-en.*.
    pub pivot: Vec<Pivot>,
    /// Any Wikipedia's langlinks.sql dump.
    pub langlinks: Option<PathBuf>,
    /// The same Wikipedia's page.sql dump, which adds its own titles.
    pub pages: Option<PathBuf>,
}

/// A dictionary with a third language, parsed from `fr-en=FILE` or from a path named `fr-en.*`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Pivot {
    columns: (Language, Language),
    path: PathBuf,
}

impl FromStr for Pivot {
    type Err = String;

    fn from_str(given: &str) -> std::result::Result<Self, String> {
        let pair = |label: &str| {
            label.split_once('-').and_then(|(first, second)| first.parse().ok().zip(second.parse().ok()))
        };
        let labelled = given
            .split_once('=')
            .filter(|(label, _)| !label.contains('/'))
            .and_then(|(label, path)| Some((pair(label)?, path)));
        let named = || Some((pair(given.rsplit('/').next()?.split('.').next()?)?, given));
        let (columns, path) = labelled
            .or_else(named)
            .ok_or_else(|| format!("{given:?} does not tell its two languages; write fr-en=FILE"))?;
        Ok(Self { columns, path: path.into() })
    }
}

impl TryFrom<String> for Pivot {
    type Error = String;

    fn try_from(given: String) -> std::result::Result<Self, String> {
        given.parse()
    }
}

/// Each third-language word, by language, with its source words and its target words.
type Thirds = BTreeMap<(String, String), [Vec<String>; 2]>;

impl LinkFiles {
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.titles
            .iter_mut()
            .chain(self.pivot.iter_mut().map(|pivot| &mut pivot.path))
            .chain(&mut self.langlinks)
            .chain(&mut self.pages)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.titles.is_empty() && self.pivot.is_empty() && self.langlinks.is_none()
    }

    pub(crate) fn check(&self, languages: &Languages) -> Result<()> {
        if self.pages.is_some() && self.langlinks.is_none() {
            return Err(Error::call("a page dump is no use without its langlinks", "give --langlinks too"));
        }
        if self.langlinks.is_some() {
            sides(languages)?;
        }
        self.pivot.iter().try_for_each(|pivot| pivot.side(languages).map(drop))
    }

    pub(crate) fn read(
        &self,
        languages: &Languages,
        candidates: &Words,
        progress: &dyn Progress,
    ) -> Result<Vec<Bridge>> {
        let (mut bridges, mut thirds) = (Vec::new(), Thirds::new());
        let title = |source: &str, target: &str| {
            Bridge::new(Route::Title, [source].into_iter(), [target].into_iter(), candidates)
        };
        for path in &self.titles {
            bridges.extend(
                Dictionary::read(path, &Expected::stated(languages), progress)?
                    .pairs
                    .iter()
                    .filter_map(|pair| title(&titles::clean(&pair.source), &titles::clean(&pair.target))),
            );
        }
        for pivot in &self.pivot {
            let (side, third, is_third_first) = pivot.side(languages)?;
            let named = Languages {
                source_lang: Some(pivot.columns.0.clone()),
                target_lang: Some(pivot.columns.1.clone()),
            };
            let expected = Expected::stated(&if is_third_first { named } else { named.reversed() });
            for pair in Unread::open(&pivot.path)?.read(&expected, !is_third_first, progress)?.pairs {
                thirds
                    .entry((third.to_owned(), fold(&titles::clean(&pair.source)).into_owned()))
                    .or_default()[side]
                    .push(titles::clean(&pair.target));
            }
        }
        if let Some(langlinks) = &self.langlinks {
            let sides = sides(languages)?;
            let key = |language: &str, title: &str| (language.to_owned(), fold(title).into_owned());
            let is_wanted = |language: &str, title: &str| {
                (sides.contains(&language) && !title.contains(' '))
                    || (!thirds.is_empty() && thirds.contains_key(&key(language, title)))
            };
            for page in read_pages(langlinks, self.pages.as_deref(), is_wanted, progress)? {
                let [source, target] = sides.map(|side| {
                    page.iter().find(|(language, _)| **language == *side).map(|(_, title)| title)
                });
                bridges.extend(source.zip(target).and_then(|(source, target)| title(source, target)));
                for (language, title) in &page {
                    thirds
                        .get_mut(&key(language, title))
                        .into_iter()
                        .for_each(|[sources, _]| sources.extend(source.cloned()));
                }
            }
        }
        let linked_titles = bridges.len();
        let third = |[sources, targets]: &[Vec<String>; 2]| {
            Bridge::new(
                Route::Third,
                sources.iter().map(String::as_str),
                targets.iter().map(String::as_str),
                candidates,
            )
        };
        bridges.extend(thirds.values().filter_map(third));
        if !self.is_empty() {
            progress.note(&format!(
                "{linked_titles} titles and {} words of third languages link a source word to a candidate",
                bridges.len() - linked_titles
            ));
        }
        Ok(bridges)
    }
}

impl Pivot {
    /// Which side the file touches (0 for the source), the third language, and whether it comes first.
    fn side(&self, languages: &Languages) -> Result<(usize, &str, bool)> {
        let (sides, (first, second)) = (sides(languages)?, (self.columns.0.code(), self.columns.1.code()));
        match [first, second].map(|code| sides.iter().position(|side| *side == code)) {
            [None, Some(side)] => Ok((side, first, true)),
            [Some(side), None] => Ok((side, second, false)),
            _ => Err(Error::call(
                format!(
                    "{} is for {first}-{second}, which does not join a third language to {} or {}",
                    self.path.display(),
                    sides[0],
                    sides[1]
                ),
                "give pairs of the two languages themselves as --dictionary or --titles",
            )),
        }
    }
}

fn sides(languages: &Languages) -> Result<[&str; 2]> {
    let both = languages.source_lang.as_ref().zip(languages.target_lang.as_ref());
    both.map(|(source, target)| [source.code(), target.code()]).ok_or_else(|| {
        Error::call("pivots and dumps need both languages named", "give --source-lang and --target-lang")
    })
}
