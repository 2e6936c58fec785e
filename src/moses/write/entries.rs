//! A lexicon's options as Moses must read them: escaped, scored, factored and encoded.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::forced::{Forced, without_mark};
use crate::error::Result;
use crate::io::{Blocks, Input};
use crate::lexicon::{Lexicon, Origin, TableOption};
use crate::moses::shape::Shape;
use crate::moses::system::{Reordering, System};
use crate::moses::table::{Entry, Order, is_label};
use crate::moses::weighing::Weighing;
use crate::progress::Progress;

/// A score's logarithm must fit a 32-bit float.
pub const HIGHEST_LOGARITHM: f32 = 85.0;
/// Where no term table can be added, each unit of a bonus adds this much to the logarithm of every score.
const LOGARITHM_OF_A_UNIT: f32 = 40.0;

pub struct Entries<'a> {
    pub system: &'a System,
    /// In tokens.
    pub longest_source: usize,
    pub has_competing: bool,
    pub shape: &'a Shape,
    /// By token; each word's options are best first.
    words: HashMap<&'a str, Vec<Offer<'a>>>,
    pub weighing: Weighing,
    /// The plain words inside new phrases.
    bridged: HashSet<&'a str>,
}

pub struct Offer<'a> {
    /// Escaped, without factors.
    target: String,
    option: &'a TableOption,
    /// A factor on its scores.
    boost: f32,
}

impl<'a> Entries<'a> {
    /// The `boosted` spans are forced by very high scores in these entries. Other terms are no entries here.
    pub fn new(
        tokens: &[&'a str],
        lexicon: &'a Lexicon,
        system: &'a System,
        shape: &'a Shape,
        boosted: Option<&Forced<'_>>,
    ) -> Self {
        let syntax = &system.syntax;
        let most_units =
            boosted.iter().flat_map(|forced| forced.0.iter()).map(|(_, span)| span.units).max().unwrap_or(1);
        let unit = LOGARITHM_OF_A_UNIT.min(HIGHEST_LOGARITHM / most_units as f32);
        let word = |&token: &&'a str| {
            let unmarked = without_mark(token, tokens);
            let span = boosted.and_then(|forced| forced.0.get(token));
            let boost = span.map_or(1.0, |span| (unit * span.units as f32).exp());
            let is_entry = |option: &&TableOption| match option.origin {
                _ if span.is_some() => option.is_forced(),
                Origin::Term | Origin::Keep => false,
                _ => option.is_usable(),
            };
            let options = lexicon.entries.get(&syntax.plain(unmarked))?.iter().filter(is_entry);
            let target = |option: &TableOption| {
                if option.is_copy() {
                    syntax.factors(unmarked, 1).to_owned()
                } else {
                    shape.escaping().escape(&option.target)
                }
            };
            let offers = options.map(|option| Offer { target: target(option), option, boost }).collect();
            // Moses would take "[x]" for a rule's label.
            (!token.split(' ').any(|word| is_label(word.as_bytes()))).then_some((token, offers))
        };
        let phrases = lexicon
            .entries
            .iter()
            .filter(|(_, options)| options.iter().any(|option| option.origin == Origin::Phrase));
        Self {
            system,
            shape,
            longest_source: tokens.iter().map(|source| source.split(' ').count()).max().unwrap_or(0),
            has_competing: lexicon.entries.values().flatten().any(TableOption::competes),
            words: tokens.par_iter().filter_map(word).collect(),
            weighing: Weighing::of(system, shape),
            bridged: phrases.flat_map(|(source, _)| source.split(' ')).collect(),
        }
    }

    /// Whether any option is left to the decoder's choice. If none is, sentences without a forced
    /// span must stay just as they are.
    pub fn has_free_options(&self) -> bool {
        self.words.values().flatten().any(|offer| !offer.option.is_forced() && !offer.option.is_copy())
    }

    /// Whether all of a source's options compete with the table's own.
    pub fn only_competes(&self, token: &str) -> bool {
        self.words.get(token).is_some_and(|offers| offers.iter().all(|offer| offer.option.competes()))
    }

    pub fn most_options(&self) -> usize {
        self.words
            .values()
            .map(|offers| offers.iter().filter(|offer| !offer.option.competes()).count())
            .max()
            .unwrap_or(0)
    }

    /// A word's targets with their scores. A word with just its copy has none, and Moses copies it.
    /// But then any new phrase over it would win, by avoiding the penalty for that.
    pub fn scored(&self, token: &str) -> impl Iterator<Item = (String, Vec<f32>)> {
        let offers = self
            .words
            .get(token)
            .filter(|offers| {
                offers.iter().any(|offer| {
                    !offer.option.is_copy() || self.bridged.contains(offer.option.target.as_str())
                })
            })
            .map_or(&[][..], Vec::as_slice);
        offers.iter().map(move |offer| {
            (
                self.system.syntax.with_factors(&offer.target, self.shape.target_factors),
                self.weighing.line(offer.option, offers[0].option, offer.boost),
            )
        })
    }

    /// Sorted, for the words that have more than so many options.
    pub fn table_lines(&self, more_than: Option<usize>) -> Vec<Vec<u8>> {
        let lines = self
            .words
            .par_iter()
            .filter(|(_, offers)| {
                more_than.is_none_or(|limit| {
                    offers.iter().filter(|offer| !offer.option.competes()).count() > limit
                })
            })
            .flat_map_iter(|(token, _)| {
                self.scored(token).map(|(target, scores)| self.shape.line(token, &target, scores.into_iter()))
            });
        let mut lines: Vec<Vec<u8>> = lines.filter_map(|line| self.encode(&line)).collect();
        lines.par_sort_unstable();
        lines
    }

    /// Sorted lines for the pairs that the reordering table lacks, and whether that is sorted.
    /// Words left alone get one too, or Moses moves them about at no cost. Terms were measured to gain nothing from one.
    pub fn reordering_lines(
        &self,
        reordering: &Reordering,
        progress: &dyn Progress,
    ) -> Result<(Vec<Vec<u8>>, bool)> {
        let (syntax, [source_factors, target_factors]) =
            (&self.system.syntax, reordering.feature.factor_counts());
        let key = |token, offer: &Offer<'_>| {
            reordering.key(
                &syntax.phrase_factors(token, source_factors),
                &syntax.with_factors(&offer.target, target_factors),
            )
        };
        let has_free_options = self.has_free_options();
        let needs_line = |offer: &&Offer<'_>| match offer.option.origin {
            Origin::Copy => has_free_options,
            Origin::Term => false,
            _ => true,
        };
        let pairs = self
            .words
            .iter()
            .flat_map(|(token, offers)| offers.iter().filter(needs_line).map(|offer| key(token, offer)));
        let mut keys: HashSet<Vec<u8>> = pairs.filter_map(|key| self.encode(&key)).collect();
        let (mut order, path) = (Order::default(), &reordering.path);
        Blocks::new(Input::open(path)?).for_each(progress, |block| {
            syntax.codec.check(block, path)?;
            for (number, line) in block.lines() {
                let (key, scores) = line.split_at(memchr::memrchr(b'|', line).map_or(0, |bar| bar + 1));
                Entry { source: b"", target: b"", scores: scores.trim_ascii(), rest: None }
                    .check_score_count(path, number, reordering.scores)?;
                order.see(line);
                keys.remove(key);
            }
            Ok(())
        })?;
        let scores = format!(" {}", reordering.scores_of_new_pair().join(" "));
        let mut lines: Vec<Vec<u8>> =
            keys.into_iter().map(|key| [&key, scores.as_bytes()].concat()).collect();
        lines.sort_unstable();
        Ok((lines, order.is_sorted()))
    }

    fn encode(&self, text: &str) -> Option<Vec<u8>> {
        self.system.syntax.codec.encode(text).map(Into::into)
    }
}
