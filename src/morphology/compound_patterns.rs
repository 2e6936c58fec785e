//! What the table's own compounds teach: how parts are joined in the source, how their
//! translations are arranged in the target, and what each part means inside a compound.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{WordEntry, WordTable};
use crate::learn::lists::{WeightedList, WeightedListMap};
use crate::learn::spelling::common_prefix;
use crate::learn::weighted_texts::WeightedTexts;
use crate::ngrams::TargetWords;
use crate::store::{Json, stored};
use crate::text::{fold, tokens};

pub const SHORTEST_PART: usize = 3;
/// The most letters that a word loses or gains before the next part.
const LONGEST_LINK: usize = 2;
/// Stand for the translations of the first and the last part in an arrangement.
pub const FIRST: char = '\u{1}';
pub const LAST: char = '\u{2}';

/// What a part's translation counts for if the table does not confirm the other part's.
const UNCONFIRMED: f32 = 0.6;
/// The least share and the greatest number of the links that are kept, and of the arrangements.
const USUAL_LINKS: (f32, usize) = (0.002, 12);
const USUAL_ARRANGEMENTS: (f32, usize) = (0.02, 4);

pub struct CompoundPatterns {
    /// What to take off a first part and put on it to get a word, and how usual that is.
    pub links: Json<Vec<(String, String, f32)>>,
    /// For closed compounds, and for those with a hyphen.
    pub arrangements: Json<[WeightedTexts; 2]>,
    firsts: WeightedListMap,
    lasts: WeightedListMap,
}

stored!(CompoundPatterns { links, arrangements, firsts, lasts });

/// One table word, cut in two.
struct Analysis<'a> {
    has_hyphen: bool,
    first: (&'a str, &'a str),
    last: (&'a str, &'a str),
    /// Known only if the table confirms both parts' translations.
    link_and_arrangement: Option<(String, String)>,
}

impl CompoundPatterns {
    pub fn learn(word_table: &WordTable, targets: &TargetWords) -> Self {
        let analyses: Vec<Analysis<'_>> = (0..word_table.len())
            .into_par_iter()
            .filter_map(|row| analyse(word_table.nth(row), word_table, targets))
            .collect();
        // Without examples, parts keep their form and their order.
        let mut links = WeightedTexts(vec![(" ".into(), 1.0)]);
        let mut arrangements = [" ", "-"].map(|joint| {
            WeightedTexts(vec![
                (format!("{FIRST} {LAST}").into(), 1.0),
                (format!("{FIRST}{joint}{LAST}").into(), 0.5),
            ])
            .normalised(0.0)
        });
        let (mut firsts, mut lasts) =
            (HashMap::<String, WeightedTexts>::default(), HashMap::<String, WeightedTexts>::default());
        for Analysis { has_hyphen, first, last, link_and_arrangement } in &analyses {
            let weight = if link_and_arrangement.is_some() { 1.0 } else { UNCONFIRMED };
            firsts.entry(first.0.to_owned()).or_default().add(first.1, weight);
            lasts.entry(last.0.to_owned()).or_default().add(last.1, weight);
            if let Some((link, arrangement)) = link_and_arrangement {
                links.add(link, 1.0);
                arrangements[usize::from(*has_hyphen)].add(arrangement, 1.0);
            }
        }
        let usual = |shares: WeightedTexts, (least, count): (f32, usize)| {
            WeightedTexts(
                shares
                    .normalised(0.0)
                    .best(count)
                    .0
                    .into_iter()
                    .filter(|(_, share)| *share >= least)
                    .collect(),
            )
        };
        let link = |(link, share): (&str, f32)| {
            link.split_once(' ').map(|(lost, gained)| (lost.to_owned(), gained.to_owned(), share))
        };
        Self {
            links: Json(usual(links, USUAL_LINKS).iter().filter_map(link).collect()),
            arrangements: Json(arrangements.map(|shares| usual(shares, USUAL_ARRANGEMENTS))),
            firsts: WeightedListMap::new(firsts),
            lasts: WeightedListMap::new(lasts),
        }
    }

    /// Counts of a part's translations where it stands first in a compound, or last.
    pub fn inside(&self, folded: &str, is_last: bool) -> Option<WeightedList<'_>> {
        if is_last { &self.lasts } else { &self.firsts }.get(folded)
    }
}

/// Finds the cut that the word's translation supports best.
fn analyse<'a>(
    entry: WordEntry<'a>,
    word_table: &'a WordTable,
    targets: &TargetWords,
) -> Option<Analysis<'a>> {
    let word = entry.word;
    let (phrase, words) = entry.translations.iter().take(2).find_map(|(phrase, _)| {
        let content = tokens(phrase).filter(|word| !targets.is_function_word(word));
        let words: Vec<&str> =
            content.flat_map(|word| word.split('-')).filter(|word| !word.is_empty()).collect();
        <[&str; 2]>::try_from(words).ok().map(|words| (phrase, words))
    })?;
    let position = |entry: WordEntry<'_>| {
        words.iter().position(|word| entry.translations.iter().any(|(known, _)| is_nearly(known, word)))
    };
    let has_hyphen = word.contains('-');
    let cuts = word.char_indices().filter(|&(_, letter)| !has_hyphen || letter == '-');
    let parts = cuts.map(|(at, _)| (&word[..at], &word[at + usize::from(has_hyphen)..]));
    let analysis = |(first, last): (&'a str, &'a str)| {
        let last_at = position(word_table.get(last)?);
        let base = bases(first, word_table)
            .filter_map(|base| Some((position(base).filter(|&at| Some(at) != last_at)?, base)))
            .min_by_key(|(_, base)| link(first, base.word).len());
        let first_at = base.map(|(at, _)| at).or(last_at.map(|at| 1 - at))?;
        let link_and_arrangement = base
            .zip(last_at)
            .map(|((_, base), _)| (link(first, base.word), arrangement(phrase, words, first_at)));
        Some(Analysis {
            has_hyphen,
            first: (first, words[first_at]),
            last: (last, words[1 - first_at]),
            link_and_arrangement,
        })
    };
    let is_long = |part: &str| has_hyphen || part.chars().count() >= SHORTEST_PART;
    parts
        .filter(|(first, last)| is_long(first) && is_long(last))
        .filter_map(analysis)
        .max_by_key(|found| (found.link_and_arrangement.is_some(), found.last.0.len()))
}

/// The table's words that a first part could be a form of.
fn bases<'a>(part: &'a str, word_table: &'a WordTable) -> impl Iterator<Item = WordEntry<'a>> {
    let cuts = part
        .char_indices()
        .map(|(at, _)| at)
        .chain([part.len()])
        .skip(SHORTEST_PART.min(part.chars().count()));
    let stems =
        cuts.map(|cut| &part[..cut]).filter(|stem| part[stem.len()..].chars().count() <= LONGEST_LINK);
    let longer = word_table
        .starting_with(part)
        .take(40)
        .filter(|entry| entry.word[part.len()..].chars().count() <= LONGEST_LINK);
    stems.filter_map(|stem| word_table.get(stem)).chain(longer)
}

fn link(part: &str, base: &str) -> String {
    let stem = common_prefix(part, base);
    format!("{} {}", &part[stem..], &base[stem..])
}

/// `words` are slices of `phrase`.
fn arrangement(phrase: &str, words: [&str; 2], first_at: usize) -> String {
    let offset = |word: &str| word.as_ptr().addr() - phrase.as_ptr().addr();
    let joint = &phrase[offset(words[0]) + words[0].len()..offset(words[1])];
    if first_at == 0 { format!("{FIRST}{joint}{LAST}") } else { format!("{LAST}{joint}{FIRST}") }
}

/// Equal but for case and two letters at the end.
fn is_nearly(one: &str, other: &str) -> bool {
    let (one, other) = (fold(one), fold(other));
    let stem = common_prefix(&one, &other);
    one == other || (stem >= 4 && one.len().max(other.len()) <= stem + 2)
}
