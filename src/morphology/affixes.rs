//! What a prefix or a suffix does to a translation, by the table's words that have a known base:
//! "ge-" nothing, "un-" adds "un" or "in", and "-frei" adds "-free".

use std::collections::BTreeMap;

use compact_str::CompactString;
use rayon::prelude::*;

use super::{WordEntry, WordTable};
use crate::learn::lists::{WeightedList, WeightedListMap};
use crate::learn::spelling::is_same_word;
use crate::learn::weighted_texts::WeightedTexts;
use crate::store::stored;
use crate::text::fold;

/// Stands for the base's translation in a marker. Alone, it means that the affix changes nothing.
pub const SLOT: &str = "\u{1}";
const LONGEST_AFFIX: usize = 8;
const SHORTEST_BASE: usize = 4;
const LONGEST_MARKER: usize = 10;
const MARKERS: usize = 10;
/// What is seen less often is an accident.
const LEAST_COUNT: f32 = 2.0;
/// An affix that leaves this share of translations as they are says little.
const NEUTRAL: f32 = 0.12;

pub struct Affixes {
    /// By "un-" or "-frei", each marker's count. The empty one counts unrelated translations.
    seen: WeightedListMap,
}

stored!(Affixes { seen });

/// A word as an affix and the rest, which may or may not be a word.
#[derive(Clone, Copy)]
pub struct AffixCut<'a> {
    pub affix: &'a str,
    pub base: &'a str,
    pub is_prefix: bool,
    seen: Option<WeightedList<'a>>,
}

impl Affixes {
    pub fn learn(word_table: &WordTable) -> Self {
        let sightings = |row: usize| {
            let word = word_table.nth(row);
            cuts(word.word).filter_map(move |cut| Some((cut.key(), marker(word, word_table.get(cut.base)?))))
        };
        let mut counts = BTreeMap::<CompactString, WeightedTexts>::new();
        for (affix, marker) in
            (0..word_table.len()).into_par_iter().flat_map_iter(sightings).collect::<Vec<_>>()
        {
            counts.entry(affix).or_default().add(&marker, 1.0);
        }
        counts.retain(|_, markers| markers.total() >= LEAST_COUNT);
        let usual = |markers: &WeightedTexts| {
            let mut usual = markers.clone().best(MARKERS);
            usual.0.retain(|(_, count)| *count >= LEAST_COUNT);
            usual.add("", markers.total() - usual.total());
            usual
        };
        Self { seen: WeightedListMap::new(counts.iter().map(|(affix, markers)| (affix, usual(markers)))) }
    }

    pub fn cuts<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = AffixCut<'a>> {
        cuts(folded).map(|cut| AffixCut { seen: self.seen.get(&cut.key()), ..cut })
    }
}

impl<'a> AffixCut<'a> {
    /// Each with its share of the affix's sightings; the one that changes nothing too.
    pub fn outcomes(&self) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
        let total = self.seen.map_or(0.0, WeightedList::total) + LEAST_COUNT;
        let related =
            self.seen.into_iter().flat_map(WeightedList::iter).filter(|(marker, _)| !marker.is_empty());
        related.map(move |(marker, count)| (marker, count / total))
    }

    pub fn markers(&self) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
        self.outcomes().filter(|(marker, _)| *marker != SLOT)
    }

    /// The target shows it more often than not.
    pub fn is_carried(&self) -> bool {
        self.markers().map(|(_, share)| share).sum::<f32>() > self.unchanged()
    }

    pub fn is_neutral(&self) -> bool {
        !self.is_carried() && self.unchanged() >= NEUTRAL
    }

    /// It is seen, and makes another word of its base.
    pub fn is_opaque(&self) -> bool {
        self.seen.is_some() && !self.is_carried() && !self.is_neutral()
    }

    fn unchanged(&self) -> f32 {
        self.outcomes().find(|(marker, _)| *marker == SLOT).map_or(0.0, |(_, share)| share)
    }

    fn key(&self) -> CompactString {
        CompactString::from_iter(if self.is_prefix { [self.affix, "-"] } else { ["-", self.affix] })
    }
}

fn cuts(word: &str) -> impl Iterator<Item = AffixCut<'_>> {
    let letters = word.chars().count();
    word.char_indices().enumerate().skip(1).flat_map(move |(before, (at, _))| {
        let (head, tail) = (word[..at].trim_end_matches('-'), &word[at..]);
        let fits = |affix: usize| {
            affix <= LONGEST_AFFIX && letters - affix >= SHORTEST_BASE && !tail.starts_with('-')
        };
        let prefix =
            fits(before).then_some(AffixCut { affix: head, base: tail, is_prefix: true, seen: None });
        prefix.into_iter().chain(fits(letters - before).then_some(AffixCut {
            affix: tail,
            base: head,
            is_prefix: false,
            seen: None,
        }))
    })
}

/// How a word's translation comes from its base's; empty if it does not.
fn marker(word: WordEntry<'_>, base: WordEntry<'_>) -> String {
    let between = |own: &str, base: &str| match own.split_once(base).filter(|_| base.len() >= SHORTEST_BASE) {
        _ if is_same_word(own, base) => Some(SLOT.to_owned()),
        Some((before, after))
            if before.is_empty() != after.is_empty() && own.len() - base.len() <= LONGEST_MARKER =>
        {
            Some([before, SLOT, after].concat())
        }
        _ => None,
    };
    let of_own =
        |(own, _)| base.translations.iter().take(3).find_map(|(known, _)| between(&fold(own), &fold(known)));
    word.translations.iter().take(2).find_map(of_own).unwrap_or_default()
}
