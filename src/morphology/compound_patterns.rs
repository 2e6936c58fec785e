//! Learns from the table's own compounds how to take new ones apart and translate them.
//!
//! A source word whose translation has two content words is cut so that its parts match those words.
//! "Arbeitsmarkt", translated as "marché du travail", teaches three things:
//!
//! - a *link*: the first part, "arbeits", turns into its *base*, the word "arbeit", by losing an "s";
//! - an *arrangement*: the translations are joined as "LAST du FIRST";
//! - what each part means inside a compound: "arbeits" is "travail", and "markt" is "marché".

use compact_str::CompactString;
use foldhash::HashMap;

use super::stems::{are_forms_of_one_word, letter_boundaries};
use super::word_table::{WordEntry, WordTable, collect_in_parallel};
use crate::learn::lists::{WeightedList, WeightedListMap};
use crate::learn::spelling::common_prefix;
use crate::learn::weighted_texts::WeightedTexts;
use crate::ngrams::TargetWords;
use crate::store::{Json, stored};
use crate::text::{fold, tokens};

/// A part of a compound without hyphens has at least this many letters.
pub const SHORTEST_PART: usize = 3;
/// A word loses or gains at most this many letters when it becomes a first part.
const LONGEST_LINK: usize = 2;
/// Of the words that start with a first part, the first so many in the alphabet are tried as its base.
const LONGER_WORDS_TRIED: usize = 40;
/// This many of a word's best translations are searched for one with two content words.
const TRANSLATIONS_TRIED: usize = 2;
/// Stands for the first part's translation in an arrangement.
const FIRST_SLOT: char = '\u{1}';
/// Stands for the last part's translation in an arrangement.
const LAST_SLOT: char = '\u{2}';
/// In the counts of the parts' translations, a compound counts this much instead of 1 if only one of its
/// parts is confirmed (see [`AlignedCompound::pattern`]). For links and arrangements it then does not count.
const UNCONFIRMED_WEIGHT: f32 = 0.6;
/// At most this many links are kept.
const LINKS_KEPT: usize = 12;
/// A link with a smaller share of the compounds is dropped.
const LEAST_LINK_SHARE: f32 = 0.002;
/// At most this many arrangements are kept for compounds with a hyphen, and as many for those without.
const ARRANGEMENTS_KEPT: usize = 4;
/// An arrangement with a smaller share of the compounds is dropped.
const LEAST_ARRANGEMENT_SHARE: f32 = 0.02;

/// The links, arrangements and meanings of parts that the table's compounds show.
pub struct CompoundPatterns {
    /// The `removed`, `added` and `share` of each [`Link`], the commonest link first.
    links: Json<Vec<(CompactString, CompactString, f32)>>,
    /// The arrangements' shares: first for compounds without a hyphen, then for those with one.
    arrangements: Json<[WeightedTexts; 2]>,
    /// Maps a first part to the counts of its translations.
    first_parts: WeightedListMap,
    /// Maps a last part to the counts of its translations.
    last_parts: WeightedListMap,
}

stored!(CompoundPatterns { links, arrangements, first_parts as "firsts", last_parts as "lasts" });

/// A change that turns a first part back into a word: "arbeits" has its "s" removed, "schul" has an "e"
/// added.
pub struct Link<'a> {
    pub removed: &'a str,
    pub added: &'a str,
    /// The share that have this link, among the table's compounds whose parts are both confirmed.
    pub share: f32,
}

impl CompoundPatterns {
    pub fn learn(word_table: &WordTable, targets: &TargetWords) -> Self {
        let compounds = collect_in_parallel(word_table.len(), |row, compounds| {
            compounds.extend(AlignedCompound::find(word_table.entry(row), word_table, targets));
        });

        // The counts start with one made-up compound, whose link changes nothing and whose translation keeps
        // the parts' order. So there is a link and an arrangement even if the table has no compounds.
        let mut links = WeightedTexts(vec![(link_between("", "").into(), 1.0)]);
        let mut arrangements = [initial_arrangements(" "), initial_arrangements("-")];
        let mut first_parts = HashMap::<&str, WeightedTexts>::default();
        let mut last_parts = HashMap::<&str, WeightedTexts>::default();
        for compound in &compounds {
            let weight = if compound.pattern.is_some() { 1.0 } else { UNCONFIRMED_WEIGHT };
            first_parts.entry(compound.first).or_default().add(compound.first_translation, weight);
            last_parts.entry(compound.last).or_default().add(compound.last_translation, weight);
            if let Some(pattern) = &compound.pattern {
                links.add(&pattern.link, 1.0);
                arrangements[usize::from(compound.has_hyphen)].add(&pattern.arrangement, 1.0);
            }
        }

        let mut usual_links = Vec::new();
        for (link, share) in usual_shares(links, LINKS_KEPT, LEAST_LINK_SHARE).iter() {
            if let Some((removed, added)) = link.split_once(' ') {
                usual_links.push((removed.into(), added.into(), share));
            }
        }
        let usual_arrangements =
            arrangements.map(|counts| usual_shares(counts, ARRANGEMENTS_KEPT, LEAST_ARRANGEMENT_SHARE));
        Self {
            links: Json(usual_links),
            arrangements: Json(usual_arrangements),
            first_parts: WeightedListMap::new(first_parts),
            last_parts: WeightedListMap::new(last_parts),
        }
    }

    /// Lists the usual links, the commonest first.
    pub(super) fn links(&self) -> impl Iterator<Item = Link<'_>> {
        self.links.iter().map(|(removed, added, share)| Link { removed, added, share: *share })
    }

    /// Returns the usual arrangements with their shares, to be passed to [`fill_arrangement`].
    pub fn arrangements(&self, has_hyphen: bool) -> &WeightedTexts {
        &self.arrangements[usize::from(has_hyphen)]
    }

    /// Returns the counts of a folded part's translations in compounds where it stands last, or first.
    pub fn translations_of_part(&self, folded: &str, is_last: bool) -> Option<WeightedList<'_>> {
        let parts = if is_last { &self.last_parts } else { &self.first_parts };
        parts.get(folded)
    }
}

/// Puts the translations of a compound's first and last part into an arrangement.
pub fn fill_arrangement(arrangement: &str, first: &str, last: &str) -> CompactString {
    let mut phrase = CompactString::default();
    for character in arrangement.chars() {
        match character {
            FIRST_SLOT => phrase.push_str(first),
            LAST_SLOT => phrase.push_str(last),
            _ => phrase.push(character),
        }
    }
    phrase
}

/// Returns the counts that learning starts from, which add up to one compound. Both arrangements keep the
/// parts' order: two thirds go to a space between them, and one third to the `joint`. If the joint is a
/// space, the same arrangement is listed twice.
fn initial_arrangements(joint: &str) -> WeightedTexts {
    let with_space = format!("{FIRST_SLOT} {LAST_SLOT}");
    let with_joint = format!("{FIRST_SLOT}{joint}{LAST_SLOT}");
    // `normalised(0.0)` divides the weights by their sum, and reserves nothing for unseen texts.
    WeightedTexts(vec![(with_space.into(), 1.0), (with_joint.into(), 0.5)]).normalised(0.0)
}

/// Turns counts into shares, and keeps the `most_kept` largest, as far as they reach `least_share`.
fn usual_shares(counts: WeightedTexts, most_kept: usize, least_share: f32) -> WeightedTexts {
    let mut shares = counts.normalised(0.0).best(most_kept);
    shares.0.retain(|(_, share)| *share >= least_share);
    shares
}

/// A word of the table, cut into two parts that are each paired with a word of its translation.
struct AlignedCompound<'a> {
    has_hyphen: bool,
    first: &'a str,
    first_translation: &'a str,
    last: &'a str,
    last_translation: &'a str,
    /// The pattern is known only if both parts are *confirmed*: the table translates each as a word by itself
    /// (the first part as its base) by some form of the word that it is paired with.
    pattern: Option<JoiningPattern>,
}

/// How one compound and its translation are put together.
struct JoiningPattern {
    /// The link, as [`link_between`] writes it.
    link: String,
    arrangement: String,
}

impl<'a> AlignedCompound<'a> {
    /// Finds the cut that the word's translation supports best. A cut that confirms both parts beats one that
    /// confirms only one, and then the longer last part wins. A word with hyphens is cut only at a hyphen.
    fn find(entry: WordEntry<'a>, word_table: &'a WordTable, targets: &TargetWords) -> Option<Self> {
        let mut phrases = entry.translations.iter().take(TRANSLATIONS_TRIED);
        let translation = phrases.find_map(|(phrase, _)| TwoWordPhrase::of(phrase, targets))?;

        let word = entry.word;
        let has_hyphen = word.contains('-');
        let cut_at = |(offset, letter): (usize, char)| {
            let (first, rest) = word.split_at(offset);
            if has_hyphen {
                return (letter == '-').then(|| (first, &rest[1..]));
            }
            let is_long = |part: &str| part.chars().count() >= SHORTEST_PART;
            (is_long(first) && is_long(rest)).then_some((first, rest))
        };
        word.char_indices()
            .filter_map(cut_at)
            .filter_map(|(first, last)| Self::align(first, last, has_hyphen, &translation, word_table))
            .max_by_key(|compound| (compound.pattern.is_some(), compound.last.len()))
    }

    /// Pairs the parts with the translation's words. The last part must be a word of the table, and
    /// the table must confirm the translation of at least one part.
    fn align(
        first: &'a str,
        last: &'a str,
        has_hyphen: bool,
        translation: &TwoWordPhrase<'a>,
        word_table: &'a WordTable,
    ) -> Option<Self> {
        let last_position = translation.position_of(word_table.get(last)?);
        // Of the bases that confirm the first part by a word that the last part has not taken, the one with
        // the shortest link wins.
        let confirmed_first = possible_bases(first, word_table)
            .filter_map(|base| Some((translation.position_of(base)?, base)))
            .filter(|&(position, _)| Some(position) != last_position)
            .map(|(position, base)| (position, link_between(first, base.word)))
            .min_by_key(|(_, link)| link.len());

        let (first_position, pattern) = match (confirmed_first, last_position) {
            (Some((position, link)), Some(_)) => {
                (position, Some(JoiningPattern { link, arrangement: translation.arrangement(position) }))
            }
            (Some((position, _)), None) => (position, None),
            (None, Some(last_position)) => (1 - last_position, None),
            (None, None) => return None,
        };
        Some(Self {
            has_hyphen,
            first,
            first_translation: translation.words[first_position],
            last,
            last_translation: translation.words[1 - first_position],
            pattern,
        })
    }
}

/// A target phrase with exactly two content words. The pieces of a hyphenated word count as separate words.
struct TwoWordPhrase<'a> {
    words: [&'a str; 2],
    /// The text between the two words, such as " du " or "-".
    joint: &'a str,
}

impl<'a> TwoWordPhrase<'a> {
    fn of(phrase: &'a str, targets: &TargetWords) -> Option<Self> {
        let content = tokens(phrase).filter(|word| !targets.is_function_word(word));
        let words: Vec<&str> =
            content.flat_map(|word| word.split('-')).filter(|word| !word.is_empty()).collect();
        let words: [&str; 2] = words.try_into().ok()?;

        // The words are slices of the phrase, so their addresses tell where they stand in it.
        let offset = |word: &str| word.as_ptr().addr() - phrase.as_ptr().addr();
        Some(Self { words, joint: &phrase[offset(words[0]) + words[0].len()..offset(words[1])] })
    }

    /// Returns the position, 0 or 1, of the first word that is a form of one of the source word's
    /// translations.
    fn position_of(&self, source: WordEntry<'_>) -> Option<usize> {
        let translates = |word: &&str| {
            source.translations.iter().any(|(known, _)| are_forms_of_one_word(&fold(known), &fold(word)))
        };
        self.words.iter().position(translates)
    }

    /// Returns the arrangement, given which word translates the compound's first part.
    fn arrangement(&self, first_position: usize) -> String {
        let joint = self.joint;
        if first_position == 0 {
            format!("{FIRST_SLOT}{joint}{LAST_SLOT}")
        } else {
            format!("{LAST_SLOT}{joint}{FIRST_SLOT}")
        }
    }
}

/// Lists the table's words that a first part could be a form of: the part without some last letters, the part
/// itself, and the part with some more letters. A word may be listed twice.
fn possible_bases<'a>(part: &'a str, word_table: &'a WordTable) -> impl Iterator<Item = WordEntry<'a>> {
    let is_link = |letters: &str| letters.chars().count() <= LONGEST_LINK;
    // `letter_boundaries` gives the offsets after 0, 1, 2 and more letters, up to the whole part.
    let shorter = letter_boundaries(part)
        .skip(SHORTEST_PART.min(part.chars().count()))
        .filter(move |&end| is_link(&part[end..]))
        .filter_map(|end| word_table.get(&part[..end]));
    let longer = word_table
        .starting_with(part)
        .take(LONGER_WORDS_TRIED)
        .filter(move |entry| is_link(&entry.word[part.len()..]));
    shorter.chain(longer)
}

/// Writes the letters that the part loses to become its base, a space, and the letters that it gains.
fn link_between(part: &str, base: &str) -> String {
    let shared = common_prefix(part, base);
    format!("{} {}", &part[shared..], &base[shared..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::vocabulary;

    #[test]
    fn compounds_teach_their_link_their_order_and_their_parts() {
        // These are the table's entries, and `_` stands for a space.
        let pairs =
            "Arbeit=travail Zeit=temps Markt=marché Arbeitszeit=temps_travail Arbeitsmarkt=marché_travail";
        let vocabulary = vocabulary(pairs, "");
        let patterns = CompoundPatterns::learn(&WordTable::new(&vocabulary), &vocabulary.targets);

        // Two compounds have the "s", and the made-up one that the counts start with does not.
        let link = patterns.links().next().unwrap();
        assert_eq!((link.removed, link.added, link.share), ("s", "", 2.0 / 3.0));
        let (arrangement, _) = patterns.arrangements(false).iter().next().unwrap();
        assert_eq!(fill_arrangement(arrangement, "first", "last"), "last first");
        assert!(patterns.translations_of_part("arbeits", false).unwrap().iter().eq([("travail", 2.0)]));
        assert!(patterns.translations_of_part("arbeits", true).is_none());
    }
}
