//! Which beginnings and endings of source words bring an affix into the translation, as a negation
//! does: "un-" and Finnish "-maton" bring "un-", "in-" or "-less". Unlike [`super::Affixes`], this
//! needs no known base, so it holds where stems change and tables are small.

use foldhash::HashMap;
use rayon::prelude::*;

use super::WordTable;
use crate::learn::sparse::feature;
use crate::learn::spelling::stem;
use crate::ngrams::TargetWords;
use crate::store::array::Array;
use crate::store::{Json, stored};

const SHORTEST_BASE: usize = 4;
/// A target's prefix stands before a commoner word so often, and in this share of the words that start with it.
const PRODUCTIVE: (f32, f32) = (20.0, 0.17);
/// A suffix counts if it is one of so many frequent words, as "less" is.
const SUFFIX_WORDS: usize = 1000;
/// The lengths of the source's beginnings and of its endings, and what must be left beside them.
const LENGTHS: [std::ops::RangeInclusive<usize>; 2] = [2..=6, 3..=7];
const SHORTEST_REST: usize = 3;
/// With fewer different marked translations, a beginning is a stem and no affix.
const LEAST_MARKED: f32 = 6.0;
/// A longer affix starts from the share of the one that it extends, as from so many translations.
const INHERITED: f32 = 4.0;

pub struct NegationAffixes {
    prefixes: Json<Vec<String>>,
    /// Sorted. Each has a count of different translations, and of the marked ones among them.
    affixes: Array<u64>,
    all: Array<f32>,
    marked: Array<f32>,
}

stored!(NegationAffixes { prefixes, affixes, all, marked }, |negation| [
    negation.all.len(),
    negation.marked.len()
] == [negation.affixes.len(); 2]);

/// The share of translations that are marked: for words just like this one, and for the most telling of its affixes.
#[derive(Clone, Copy, Default)]
pub struct NegationRate {
    pub likely: f32,
    pub possible: f32,
}

impl NegationAffixes {
    pub fn learn(word_table: &WordTable, targets: &TargetWords) -> Self {
        let (affixes, all, marked) = Default::default();
        let negation = Self { prefixes: Json(productive_prefixes(targets)), affixes, all, marked };
        let sightings = |row: usize| {
            let entry = word_table.nth(row);
            let best = || entry.translations.iter().take(2).map(|(phrase, _)| phrase);
            let marked = best().find(|phrase| negation.is_marked(phrase, targets));
            let target = marked.or(best().next()).filter(|phrase| phrase.starts_with(char::is_lowercase));
            let seen = target.map(|target| (feature(0, stem(target)), marked.is_some()));
            (0..2).flat_map(move |side| keys(entry.word, side)).filter_map(move |key| Some((key, seen?)))
        };
        let mut seen: Vec<_> = (0..word_table.len()).into_par_iter().flat_map_iter(sightings).collect();
        seen.par_sort_unstable();
        seen.dedup();
        let runs: Vec<_> = seen.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1).collect();
        Self {
            affixes: runs.iter().map(|run| run[0].0).collect(),
            all: runs.iter().map(|run| run.len() as f32).collect(),
            marked: runs
                .iter()
                .map(|run| run.iter().filter(|(_, (_, is_marked))| *is_marked).count() as f32)
                .collect(),
            ..negation
        }
    }

    pub fn rate(&self, folded: &str) -> NegationRate {
        let mut rate = NegationRate::default();
        for side in 0..2 {
            let mut share = 0.0;
            for at in keys(folded, side).map_while(|key| self.affixes.binary_search(&key).ok()) {
                let own = (self.marked[at] + INHERITED * share) / (self.all[at] + INHERITED);
                share = if self.marked[at] >= LEAST_MARKED { own } else { own.min(share) };
                rate.possible = rate.possible.max(share);
            }
            rate.likely = rate.likely.max(share);
        }
        rate
    }

    pub fn is_marked(&self, phrase: &str, targets: &TargetWords) -> bool {
        phrase.split(' ').any(|word| self.bases(word, targets).next().is_some())
    }

    /// The words that a target word is with a prefix or a suffix.
    pub fn bases<'a>(&'a self, word: &'a str, targets: &'a TargetWords) -> impl Iterator<Item = &'a str> {
        let is_suffix =
            |end: &str| is_long(end) && targets.words().exact(end).is_some_and(|row| row < SUFFIX_WORDS);
        let after_prefix = self.prefixes.iter().filter_map(move |prefix| word.strip_prefix(prefix));
        let cuts = word.char_indices().skip(SHORTEST_BASE).map(move |(at, _)| word.split_at(at));
        let bases = after_prefix.chain(cuts.filter(move |(_, end)| is_suffix(end)).map(|(base, _)| base));
        bases.map(|base| base.trim_matches('-')).filter(|base| is_long(base) && targets.score(base).is_some())
    }
}

fn is_long(word: &str) -> bool {
    word.chars().nth(SHORTEST_BASE - 1).is_some()
}

/// Of a word's beginnings or of its endings, shortest first.
fn keys(word: &str, side: usize) -> impl Iterator<Item = u64> {
    let letters = word.chars().count();
    LENGTHS[side].clone().take_while(move |length| length + SHORTEST_REST <= letters).map(move |length| {
        let cut = word.char_indices().nth([length, letters - length][side]).map_or(0, |(at, _)| at);
        feature(side as u64, [&word[..cut], &word[cut..]][side])
    })
}

fn productive_prefixes(targets: &TargetWords) -> Vec<String> {
    let mut counts = HashMap::<&str, (f32, f32)>::default();
    for (row, word) in
        targets.words().iter().enumerate().filter(|(_, word)| word.chars().all(char::is_lowercase))
    {
        let cuts = word.char_indices().skip(2).take(2).map(|(at, _)| word.split_at(at));
        for (prefix, rest) in cuts.filter(|(_, rest)| is_long(rest)) {
            let (all, derived) = counts.entry(prefix).or_default();
            *all += 1.0;
            *derived += f32::from(targets.words().folded(rest).is_some_and(|base| base < row));
        }
    }
    counts.retain(|_, (all, derived)| *derived >= PRODUCTIVE.0.max(PRODUCTIVE.1 * *all));
    let mut prefixes: Vec<String> = counts.into_keys().map(str::to_owned).collect();
    prefixes.sort_unstable();
    prefixes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::vocabulary;

    #[test]
    fn an_ending_is_charged_if_its_words_get_a_prefix() {
        let pairs: String = ('a'..='z')
            .map(|own| {
                format!("{own}{own}sana={own}word {own}{own}sana={own}word {own}kunmaton=un{own}word ")
            })
            .collect();
        let known: String = ('a'..='z').map(|own| format!("{own}word {own}word ")).collect();
        let vocabulary = vocabulary(&pairs, &known);
        let negation = NegationAffixes::learn(&WordTable::new(&vocabulary), &vocabulary.targets);
        assert_eq!(*negation.prefixes, ["un"]);
        assert!(negation.rate("rokottamaton").likely > 0.9 && negation.rate("rokotesana").possible == 0.0);
    }
}
