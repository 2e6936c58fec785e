//! Estimates from a source word's first and last letters whether its translation is negated.
//!
//! No list of negations is used. A target word counts as *marked* if it is another target word with a
//! productive prefix ("un-", "in-") or with a frequent word as its suffix ("-less"); most such affixes
//! negate. For each beginning and ending of source words, the *negation rate* is the share of their
//! translations that are marked. It is high for German "un-" and Finnish "-maton".
//!
//! [`Affixes`](super::Affixes) serves only a word whose base is in the table. This needs no known base, so it
//! also works where stems change and tables are small.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use rayon::slice::ParallelSliceMut;

use super::stems::truncated_stem;
use super::word_table::{WordEntry, WordTable, collect_in_parallel};
use crate::learn::sparse::feature;
use crate::ngrams::TargetWords;
use crate::sort;
use crate::store::array::Array;
use crate::store::{Json, stored};

/// The base of a marked target word has at least this many letters, and so has its suffix.
const SHORTEST_TARGET_PART: usize = 4;
/// A target prefix has this many letters.
const TARGET_PREFIX_LETTERS: RangeInclusive<usize> = 2..=3;
/// A target prefix is productive only if at least this many words are *derived* by it: without the prefix,
/// such a word is another target word that is more frequent.
const LEAST_DERIVED_WORDS: f32 = 20.0;
/// The derived words must also be at least this share of all lower-case words that start with the prefix and
/// have a long enough rest.
const LEAST_DERIVED_SHARE: f32 = 0.17;
/// A target suffix must be one of this many most frequent words, as "less" is.
const SUFFIX_WORDS: usize = 1000;
/// Source beginnings of these lengths are counted.
const BEGINNING_LETTERS: RangeInclusive<usize> = 2..=6;
/// Source endings of these lengths are counted.
const ENDING_LETTERS: RangeInclusive<usize> = 3..=7;
/// A source word must have this many letters beside its affix.
const SHORTEST_SOURCE_REST: usize = 3;
/// This many of a word's best translations are searched for a marked one.
const TRANSLATIONS_TRIED: usize = 2;
/// A beginning or an ending needs this many different marked translations to raise the rate. With fewer, it
/// is probably the stem of one negated word, and no affix.
const LEAST_MARKED: f32 = 6.0;
/// Back-off: an affix's rate is smoothed towards that of the next shorter affix, or towards 0 for the
/// shortest. That rate weighs as much as this many translations.
const BACK_OFF_WEIGHT: f32 = 4.0;

/// The target's productive prefixes, and the counts behind each source affix's negation rate.
pub struct NegationAffixes {
    target_prefixes: Json<Vec<String>>,
    /// The hashes of the source beginnings and endings, in ascending order.
    affixes: Array<u64>,
    /// For each affix, how many different translations its words have. Translations with the same stem count
    /// once, unless only some of them are marked.
    translation_counts: Array<f32>,
    /// For each affix, how many of those translations are marked.
    marked_counts: Array<f32>,
}

stored!(
    NegationAffixes {
        target_prefixes as "prefixes",
        affixes,
        translation_counts as "all",
        marked_counts as "marked"
    },
    |negation| {
        negation.translation_counts.len() == negation.affixes.len()
            && negation.marked_counts.len() == negation.affixes.len()
    }
);

/// Two estimates of the chance that a source word's translation is marked.
#[derive(Clone, Copy, Default)]
pub struct NegationRate {
    /// The best estimate. It is the rate of the word's longest known beginning or that of its longest known
    /// ending, whichever is higher.
    pub likely: f32,
    /// The upper estimate: the highest rate of any of its beginnings and endings.
    pub possible: f32,
}

/// The end of a word at which an affix stands. Model files hold hashes of these numbers.
#[derive(Clone, Copy)]
enum WordEdge {
    Beginning = 0,
    Ending = 1,
}

/// A source affix together with the translation of one word that has it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Observation {
    affix: u64,
    /// The hash of the translation's stem, so that the forms of one word count once.
    target_stem: u64,
    is_marked: bool,
}

impl NegationAffixes {
    pub fn learn(word_table: &WordTable, targets: &TargetWords) -> Self {
        let mut negation = Self {
            target_prefixes: Json(productive_prefixes(targets)),
            affixes: Array::default(),
            translation_counts: Array::default(),
            marked_counts: Array::default(),
        };
        let mut observations = collect_in_parallel(word_table.len(), |row, observations| {
            negation.observe(word_table.entry(row), targets, observations);
        });
        observations.par_sort_unstable();
        observations.dedup();

        let by_affix = observations.chunk_by(|one, other| one.affix == other.affix);
        // An affix with a single translation is not worth storing.
        let groups: Vec<&[Observation]> = by_affix.filter(|group| group.len() > 1).collect();
        let count_marked = |group: &[Observation]| group.iter().filter(|seen| seen.is_marked).count();
        negation.affixes = groups.iter().map(|group| group[0].affix).collect();
        negation.translation_counts = groups.iter().map(|group| group.len() as f32).collect();
        negation.marked_counts = groups.iter().map(|group| count_marked(group) as f32).collect();
        negation
    }

    /// Records one translation of the word for each of its affixes: the first marked one among its best
    /// [`TRANSLATIONS_TRIED`], or else the best. If that does not start with a small letter, nothing is
    /// recorded, as it may be a name.
    fn observe(&self, entry: WordEntry<'_>, targets: &TargetWords, observations: &mut Vec<Observation>) {
        let mut best = entry.translations.iter().take(TRANSLATIONS_TRIED).map(|(phrase, _)| phrase);
        let marked = best.clone().find(|phrase| self.is_marked(phrase, targets));
        let Some(target) = marked.or(best.next()) else { return };
        if !target.starts_with(char::is_lowercase) {
            return;
        }
        // `feature` hashes a string. Its first argument keeps kinds of strings apart, and here there is only
        // one kind. A truncated stem is just the first few letters.
        let target_stem = feature(0, truncated_stem(target));
        for edge in [WordEdge::Beginning, WordEdge::Ending] {
            for affix in affix_hashes(entry.word, edge) {
                observations.push(Observation { affix, target_stem, is_marked: marked.is_some() });
            }
        }
    }

    /// Estimates a folded source word's negation rate, going from its shortest affixes to its longest.
    pub fn rate(&self, folded: &str) -> NegationRate {
        let mut rate = NegationRate::default();
        for edge in [WordEdge::Beginning, WordEdge::Ending] {
            // This is the rate of the longest affix so far. The walk ends at the first affix that is not
            // stored.
            let mut share = 0.0;
            for affix in affix_hashes(folded, edge) {
                let Ok(index) = self.affixes.binary_search(&affix) else { break };
                let marked = self.marked_counts[index];
                let smoothed =
                    (marked + BACK_OFF_WEIGHT * share) / (self.translation_counts[index] + BACK_OFF_WEIGHT);
                share = if marked >= LEAST_MARKED { smoothed } else { smoothed.min(share) };
                rate.possible = rate.possible.max(share);
            }
            rate.likely = rate.likely.max(share);
        }
        rate
    }

    /// Tells whether any word of a target phrase is marked.
    pub fn is_marked(&self, phrase: &str, targets: &TargetWords) -> bool {
        phrase.split(' ').any(|word| self.bases(word, targets).next().is_some())
    }

    /// Lists the language model's words that remain when `word` loses a productive prefix, or a frequent word
    /// as its suffix: "harm" for "harmless". Hyphens at the ends of a base are trimmed. Bases and suffixes
    /// shorter than [`SHORTEST_TARGET_PART`] do not count.
    pub fn bases<'a>(&'a self, word: &'a str, targets: &'a TargetWords) -> impl Iterator<Item = &'a str> {
        let is_suffix =
            |end: &str| is_long(end) && targets.words().exact(end).is_some_and(|row| row < SUFFIX_WORDS);
        let after_prefix = self.target_prefixes.iter().filter_map(move |prefix| word.strip_prefix(prefix));
        let cuts =
            word.char_indices().skip(SHORTEST_TARGET_PART).map(move |(offset, _)| word.split_at(offset));
        let before_suffix = cuts.filter(move |(_, end)| is_suffix(end)).map(|(base, _)| base);
        let bases = after_prefix.chain(before_suffix).map(|base| base.trim_matches('-'));
        // A word has a score if the language model has it in exactly this spelling.
        bases.filter(|base| is_long(base) && targets.score(base).is_some())
    }
}

fn is_long(part: &str) -> bool {
    part.chars().nth(SHORTEST_TARGET_PART - 1).is_some()
}

/// Hashes a source word's beginnings or its endings, the shortest first, as far as they leave enough of the
/// word.
fn affix_hashes(word: &str, edge: WordEdge) -> impl Iterator<Item = u64> {
    let letters = word.chars().count();
    let offset_after = |count: usize| word.char_indices().nth(count).map_or(0, |(offset, _)| offset);
    let lengths = match edge {
        WordEdge::Beginning => BEGINNING_LETTERS,
        WordEdge::Ending => ENDING_LETTERS,
    };
    lengths.take_while(move |length| length + SHORTEST_SOURCE_REST <= letters).map(move |length| {
        let affix = match edge {
            WordEdge::Beginning => &word[..offset_after(length)],
            WordEdge::Ending => &word[offset_after(letters - length)..],
        };
        feature(edge as u64, affix)
    })
}

/// Finds the target's prefixes that often make a rarer word from a commoner one.
fn productive_prefixes(targets: &TargetWords) -> Vec<String> {
    #[derive(Default)]
    struct PrefixCounts {
        words: f32,
        derived_words: f32,
    }

    let mut by_prefix = HashMap::<&str, PrefixCounts>::default();
    for (row, word) in targets.words().iter().enumerate() {
        if !word.chars().all(char::is_lowercase) {
            continue;
        }
        let cuts =
            word.char_indices().take(TARGET_PREFIX_LETTERS.end() + 1).skip(*TARGET_PREFIX_LETTERS.start());
        for (prefix, rest) in cuts.map(|(offset, _)| word.split_at(offset)) {
            if is_long(rest) {
                // `folded` is a quicker `exact` for a word that is folded already. An earlier row means a
                // more frequent word.
                let is_derived = targets.words().folded(rest).is_some_and(|base_row| base_row < row);
                let counts = by_prefix.entry(prefix).or_default();
                counts.words += 1.0;
                counts.derived_words += f32::from(is_derived);
            }
        }
    }

    by_prefix.retain(|_, counts| {
        counts.derived_words >= LEAST_DERIVED_WORDS.max(LEAST_DERIVED_SHARE * counts.words)
    });
    let mut prefixes: Vec<String> = by_prefix.into_keys().map(str::to_owned).collect();
    sort::ascending(&mut prefixes);
    prefixes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::vocabulary;

    #[test]
    fn an_ending_has_a_high_rate_if_its_translations_have_a_prefix() {
        // For each letter, such as "b", the table has "bbsana" as "bword" and "bkunmaton" as "unbword". The
        // repeats make "bword" the more frequent, so "un" derives 26 words. All words in "-maton" then have
        // marked translations, and none in "-sana" has.
        let pairs: String = ('a'..='z')
            .map(|x| format!("{x}{x}sana={x}word {x}{x}sana={x}word {x}kunmaton=un{x}word "))
            .collect();
        let known: String = ('a'..='z').map(|x| format!("{x}word {x}word ")).collect();
        let vocabulary = vocabulary(&pairs, &known);
        let negation = NegationAffixes::learn(&WordTable::new(&vocabulary), &vocabulary.targets);
        assert_eq!(*negation.target_prefixes, ["un"]);
        assert!(negation.rate("rokottamaton").likely > 0.9);
        assert_eq!(negation.rate("rokotesana").possible, 0.0);
    }
}
