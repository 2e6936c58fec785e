//! Links: translations that were observed rather than learned from vectors.
//!
//! They come from the titles that one Wikipedia page has in the two languages, and from words of a third
//! language that dictionaries translate into both the source and the target language. Each such page or word
//! is a [`Bridge`]. For example, French "maison" is a bridge from Spanish "casa" to English "house" and
//! "home". [`Links`] counts the bridges between each pair of words, as a [`Link`] that the ensemble can look
//! up.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::sort;
use crate::store::array::Array;
use crate::store::runs::{ends_of_runs, run_range};
use crate::store::words::Words;
use crate::store::{Sections, Store};
use crate::text::fold;

/// A bridge with more words than this on one side says nothing about any of them.
const MOST_WORDS_PER_SIDE: usize = 24;

/// What kind of thing a bridge is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// A page that has a title in both languages.
    Title,
    /// A word of a third language. Its source words may include the source title of a page that has this word
    /// as its title in the third language.
    Third,
}

/// A page or a third-language word, with the source and target words that stand for it.
pub struct Bridge {
    pub route: Route,
    /// The source words, folded and sorted.
    pub sources: Vec<String>,
    /// The target words, as sorted rows of the target vectors. Each row is that of the word's commonest
    /// spelling.
    pub targets: Vec<usize>,
}

impl Bridge {
    /// Keeps the sources that are single words, and the targets that have a vector, whatever their case.
    /// `target_words` are the words of the target vectors. It gives `None` if that leaves a side empty, or
    /// with too many words.
    pub fn new<'a>(
        route: Route,
        sources: impl Iterator<Item = &'a str>,
        targets: impl Iterator<Item = &'a str>,
        target_words: &Words,
    ) -> Option<Self> {
        let mut sources: Vec<String> =
            sources.filter(|source| !source.contains(' ')).map(|source| fold(source).into_owned()).collect();
        sort::ascending(&mut sources);
        sources.dedup();

        let mut targets: Vec<usize> = targets.filter_map(|target| target_words.commonest(target)).collect();
        targets.sort_unstable();
        targets.dedup();

        let usable_sizes = 1..=MOST_WORDS_PER_SIDE;
        let is_usable = usable_sizes.contains(&sources.len()) && usable_sizes.contains(&targets.len());
        is_usable.then_some(Self { route, sources, targets })
    }
}

/// The bridges from some source word to one target, counted. Model files hold it byte for byte.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Link {
    pub target_row: u32,
    /// The number of bridges that are linked titles.
    pub title_count: u32,
    /// The number of bridges through a third language.
    pub third_count: u32,
    /// The bridges through a third language once more, each counted as 1 over the number of word pairs
    /// that it joins, so that an ambiguous one counts less.
    pub third_weight: f32,
}

impl Link {
    /// The name that a lexicon shows as the origin of a translation by this link.
    pub fn signal(&self) -> &'static str {
        if self.title_count > 0 { "titles" } else { "third" }
    }

    /// How strongly the two words are linked. A title counts 1, and a third language's bridge as in
    /// `third_weight`.
    fn strength(&self) -> f32 {
        self.title_count as f32 + self.third_weight
    }
}

/// The links of every source word.
#[derive(Clone)]
pub struct Links {
    sources: Words,
    /// For each source word, where its links end in `links`.
    ends: Array<u32>,
    links: Array<Link>,
}

impl Links {
    pub fn new(bridges: &[Bridge]) -> Self {
        let mut by_source = BTreeMap::<&str, BTreeMap<usize, Link>>::new();
        for Bridge { route, sources, targets } in bridges {
            for source in sources {
                let by_target = by_source.entry(source).or_default();
                for &row in targets {
                    let link =
                        by_target.entry(row).or_insert(Link { target_row: row as u32, ..Link::default() });
                    match route {
                        Route::Title => link.title_count += 1,
                        Route::Third => {
                            link.third_count += 1;
                            link.third_weight += 1.0 / (sources.len() * targets.len()) as f32;
                        }
                    }
                }
            }
        }
        Self {
            sources: by_source.keys().collect(),
            ends: ends_of_runs(by_source.values().map(BTreeMap::len)),
            links: by_source.values().flat_map(BTreeMap::values).copied().collect(),
        }
    }

    /// A source word's links, sorted by target row. The word's case is ignored.
    pub fn links_of(&self, word: &str) -> &[Link] {
        self.sources.commonest(word).map_or(&[], |row| &self.links[run_range(&self.ends, row)])
    }

    /// Up to `count` of a source word's strongest links, the strongest first, each with its share of the
    /// strength of all the word's links.
    pub fn strongest(&self, word: &str, count: usize) -> Vec<(Link, f32)> {
        let links = self.links_of(word);
        let total: f32 = links.iter().map(Link::strength).sum();
        let mut shares: Vec<(Link, f32)> =
            links.iter().map(|link| (*link, link.strength() / total)).collect();
        sort::best_first(&mut shares, |&(_, share)| share);
        shares.truncate(count);
        shares
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        sections.add_words("links.sources", &self.sources);
        // A width of 1 makes a plain list.
        sections.add("links.ends", 1, &self.ends);
        // Model files hold the field `links` under the name "ties".
        sections.add_records("links.ties", &self.links);
    }

    /// Gives `None` if the model has no links. `target_count` is the number of its target vectors. A link to
    /// a row beyond them fails as a damaged model.
    pub fn load(store: &Store, target_count: usize) -> Result<Option<Self>> {
        if !store.has("links.ends") {
            return Ok(None);
        }
        let sources = store.words("links.sources")?;
        let links: Array<Link> = store.records("links.ties")?;
        store.ensure(links.iter().all(|link| (link.target_row as usize) < target_count))?;
        let ends = store.run_ends("links.ends", sources.len(), links.len())?;
        Ok(Some(Self { sources, ends, links }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_counts_fully_and_an_ambiguous_third_word_in_part() {
        let target_words: Words = ["home", "house"].into_iter().collect();
        let bridge = |route, targets: &[&'static str]| {
            Bridge::new(route, ["Casa"].into_iter(), targets.iter().copied(), &target_words)
        };
        // "hut" has no vector, which leaves the bridge without a target.
        assert!(bridge(Route::Title, &["hut"]).is_none());

        let bridges = [bridge(Route::Title, &["House"]), bridge(Route::Third, &["house", "home"])];
        let strongest = Links::new(&bridges.map(Option::unwrap)).strongest("casa", 5);
        let shares: Vec<_> =
            strongest.iter().map(|(link, share)| (link.target_row, link.signal(), *share)).collect();
        // The third language's bridge joins two pairs, and gives each 0.5. With its title, "house" (row 1)
        // has 1.5 of the total strength of 2, and "home" (row 0) has 0.5.
        assert_eq!(shares, [(1, "titles", 0.75), (0, "third", 0.25)]);
    }
}
