//! Learns what a source prefix or suffix does to a translation.
//!
//! Where the table has both a word and its base, as with "unklar" and "klar", their translations are
//! compared. The difference is the affix's *rendering*: the base's translation with what the target
//! adds to it. So German "un-" is rendered as "un…" or "in…", "-frei" as "…-free", and "ge-" as "…" alone.

use std::collections::BTreeMap;

use compact_str::CompactString;

use super::stems::are_forms_of_one_word;
use super::word_table::{WordEntry, WordTable, collect_in_parallel};
use crate::learn::lists::{WeightedList, WeightedListMap};
use crate::learn::weighted_texts::WeightedTexts;
use crate::store::stored;
use crate::text::fold;

/// Stands for the base's translation in a rendering. Alone, it means that the affix changes nothing.
pub const BASE_SLOT: &str = "\u{1}";
/// Is counted in place of a rendering where the translations of a word and its base are unrelated.
const UNRELATED: &str = "";
/// A source affix has at most this many letters.
const LONGEST_AFFIX: usize = 8;
/// A shorter base is part of another word by accident too often. This counts letters for a source word, and
/// bytes for its translation.
const SHORTEST_BASE: usize = 4;
/// A rendering adds at most this many bytes to the base's translation.
const LONGEST_ADDITION: usize = 10;
/// This many of a word's best translations are searched for a translation of its base.
const WORD_TRANSLATIONS: usize = 2;
/// This many of the base's best translations are searched for.
const BASE_TRANSLATIONS: usize = 3;
/// An affix keeps at most this many renderings. [`UNRELATED`] may be one of them.
const RENDERINGS_KEPT: usize = 10;
/// An affix that fewer words show is an accident, and so is a rendering that fewer of the affix's words show.
const LEAST_COUNT: f32 = 2.0;
/// Smoothing: every affix is taken to have this many more words with unrelated translations.
const UNSEEN_COUNT: f32 = 2.0;
/// An affix can count as leaving translations unchanged only if at least this share of its words are
/// translated just like their bases.
const NEUTRAL_SHARE: f32 = 0.12;

/// The renderings of the source language's affixes.
pub struct Affixes {
    /// Maps a key such as "un-" or "-frei" to the count of each rendering. An affix's *words* are the table's
    /// words that have the affix and whose base is in the table too. Each of them counts once.
    renderings: WeightedListMap,
}

stored!(Affixes { renderings as "seen" });

/// A folded word, cut into an affix and a base. The base need not be a real word.
pub struct AffixCut<'a> {
    pub affix: CompactString,
    pub base: CompactString,
    pub is_prefix: bool,
    /// The count of each rendering, or `None` if the table does not show this affix.
    counts: Option<WeightedList<'a>>,
}

impl Affixes {
    pub fn learn(word_table: &WordTable) -> Self {
        let observations = collect_in_parallel(word_table.len(), |row, observations| {
            let entry = word_table.entry(row);
            for_each_cut(entry.word, |affix, base, is_prefix| {
                if let Some(base) = word_table.get(base) {
                    observations.push((key(affix, is_prefix), observed_rendering(entry, base)));
                }
            });
        });

        let mut counts = BTreeMap::<CompactString, WeightedTexts>::new();
        for (affix, rendering) in observations {
            counts.entry(affix).or_default().add(&rendering, 1.0);
        }
        counts.retain(|_, renderings| renderings.total() >= LEAST_COUNT);
        let pruned = counts.into_iter().map(|(affix, renderings)| (affix, prune(renderings)));
        Self { renderings: WeightedListMap::new(pruned) }
    }

    /// Lists a folded word's cuts, as [`for_each_cut`] finds them, whether or not the table shows their
    /// affixes.
    pub(super) fn cuts(&self, folded: &str) -> Vec<AffixCut<'_>> {
        let mut cuts = Vec::new();
        for_each_cut(folded, |affix, base, is_prefix| {
            let counts = self.renderings.get(&key(affix, is_prefix));
            cuts.push(AffixCut { affix: affix.into(), base: base.into(), is_prefix, counts });
        });
        cuts
    }
}

impl<'a> AffixCut<'a> {
    /// Lists the affix's renderings, each with its smoothed share of the affix's words. The words with
    /// unrelated translations have no rendering, so the shares add up to less than 1.
    pub fn renderings(&self) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
        let total = self.counts.map_or(0.0, WeightedList::total) + UNSEEN_COUNT;
        let counts = self.counts.into_iter().flat_map(WeightedList::iter);
        let related = counts.filter(|(rendering, _)| *rendering != UNRELATED);
        related.map(move |(rendering, count)| (rendering, count / total))
    }

    /// Lists the renderings that add something to the base's translation.
    pub fn renderings_that_add_text(&self) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
        self.renderings().filter(|(rendering, _)| *rendering != BASE_SLOT)
    }

    /// Returns the share of the affix's words whose translation adds something to that of their base.
    pub fn share_that_adds_text(&self) -> f32 {
        self.renderings_that_add_text().map(|(_, share)| share).sum()
    }

    /// Tells whether the target adds something for this affix more often than nothing, as for "un-".
    pub fn shows_in_translations(&self) -> bool {
        self.share_that_adds_text() > self.unchanged_share()
    }

    /// Tells whether words with this affix are often translated just like their bases, as with "ge-", and no
    /// less often than with an addition.
    pub fn leaves_translations_unchanged(&self) -> bool {
        !self.shows_in_translations() && self.unchanged_share() >= NEUTRAL_SHARE
    }

    /// Tells whether the table has this affix, but neither of the two cases above holds. Its words'
    /// translations are then mostly unrelated to their bases', as with "verstehen" and "stehen".
    pub fn gives_unrelated_translations(&self) -> bool {
        self.counts.is_some() && !self.shows_in_translations() && !self.leaves_translations_unchanged()
    }

    fn unchanged_share(&self) -> f32 {
        self.renderings().find(|(rendering, _)| *rendering == BASE_SLOT).map_or(0.0, |(_, share)| share)
    }
}

fn key(affix: &str, is_prefix: bool) -> CompactString {
    CompactString::from_iter(if is_prefix { [affix, "-"] } else { ["-", affix] })
}

/// Calls `visit(affix, base, is_prefix)` for each cut of the word, from left to right, that leaves a short
/// enough affix and a long enough base. A hyphen at the cut belongs to neither side, though it counts towards
/// the length of the left one.
fn for_each_cut(word: &str, mut visit: impl FnMut(&str, &str, bool)) {
    let letters = word.chars().count();
    let is_affix_length = |length: usize| length <= LONGEST_AFFIX && letters - length >= SHORTEST_BASE;
    for (letters_before, (offset, letter)) in word.char_indices().enumerate().skip(1) {
        if letter == '-' {
            continue;
        }
        let start = word[..offset].trim_end_matches('-');
        let end = &word[offset..];
        if is_affix_length(letters_before) {
            visit(start, end, true);
        }
        if is_affix_length(letters - letters_before) {
            visit(end, start, false);
        }
    }
}

/// Keeps an affix's usual renderings, and counts all others as unrelated.
fn prune(renderings: WeightedTexts) -> WeightedTexts {
    let total = renderings.total();
    let mut usual = renderings.best(RENDERINGS_KEPT);
    usual.0.retain(|(_, count)| *count >= LEAST_COUNT);
    usual.add(UNRELATED, total - usual.total());
    usual
}

/// Finds the rendering that turns a translation of the base into one of the word, or else [`UNRELATED`].
fn observed_rendering(word: WordEntry<'_>, base: WordEntry<'_>) -> String {
    for (of_word, _) in word.translations.iter().take(WORD_TRANSLATIONS) {
        for (of_base, _) in base.translations.iter().take(BASE_TRANSLATIONS) {
            if let Some(rendering) = rendering_between(&fold(of_word), &fold(of_base)) {
                return rendering;
            }
        }
    }
    UNRELATED.to_owned()
}

/// Compares a word's translation with its base's. Gives [`BASE_SLOT`] alone if they are forms of one word.
/// Otherwise it gives a rendering only if the base's translation is long enough, and the word's adds little
/// to it, on one side only.
fn rendering_between(of_word: &str, of_base: &str) -> Option<String> {
    if are_forms_of_one_word(of_word, of_base) {
        return Some(BASE_SLOT.to_owned());
    }
    let (before, after) = of_word.split_once(of_base)?;
    let is_affixed = of_base.len() >= SHORTEST_BASE
        && before.is_empty() != after.is_empty()
        && before.len() + after.len() <= LONGEST_ADDITION;
    is_affixed.then(|| [before, BASE_SLOT, after].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::vocabulary;

    #[test]
    fn an_affix_adds_to_translations_or_leaves_them_or_makes_them_unrelated() {
        let pairs = "klar=clear unklar=unclear sicher=safe unsicher=unsafe \
            fahren=drive gefahren=driven geben=give gegeben=given \
            stehen=stand verstehen=grasp suchen=seek versuchen=try";
        let affixes = Affixes::learn(&WordTable::new(&vocabulary(pairs, "")));
        let cut = |word| affixes.cuts(word).into_iter().find(|cut| cut.base == "laufen").unwrap();

        // Two words show the rendering, and two more are taken to be unseen.
        assert!(cut("unlaufen").renderings().eq([("un\u{1}", 0.5)]));
        let kinds = |word| {
            [
                cut(word).shows_in_translations(),
                cut(word).leaves_translations_unchanged(),
                cut(word).gives_unrelated_translations(),
            ]
        };
        assert_eq!(kinds("unlaufen"), [true, false, false]);
        assert_eq!(kinds("gelaufen"), [false, true, false]);
        assert_eq!(kinds("verlaufen"), [false, false, true]);
        // The table does not show "zu-".
        assert_eq!(kinds("zulaufen"), [false; 3]);
    }
}
