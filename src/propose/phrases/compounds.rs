//! Writes the translations of two source words as one closed compound: "cell range" becomes "Zellbereich".
//!
//! The second word's translation is the compound's *head*. What stands before the head is its *modifier*. A
//! modifier is usually the first word's translation with a *link*, up to two letters that it loses and up to
//! two that it gains, perhaps none: "Zelle" becomes "Zell", and "Arbeit" becomes "Arbeits". Some words have a
//! modifier of their own, as "economic" has "Wirtschafts".
//!
//! Links and such modifiers are learned from the table's entries with two source words and one target word. A
//! language that does not join its words has few such entries, and so learns next to nothing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::learn::lists::WeightedListMap;
use crate::learn::spelling::common_prefix;
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::entries::AlignedPair;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::sort;
use crate::store::{Json, stored};
use crate::text::{capitalise, fold, is_capitalised, is_letter};

/// A head or a modifier has at least this many letters. A shorter stretch is a word by accident too often.
const SHORTEST_PART: usize = 3;
/// A link removes at most this many letters, and adds at most as many.
const LONGEST_LINK: usize = 2;
/// This many of the commonest links are kept.
const MOST_LINKS: usize = 8;
/// A link is kept only if it occurs in at least this share of the table's source phrases of two content
/// words. Here and in the next limit, each entry counts as its p(target | source), so that all entries of one
/// source phrase count as one at most.
const LEAST_LINK_SHARE: f32 = 0.0003;
/// A link must also be seen this often, so that a small table does not learn from an accident.
const LEAST_LINK_COUNT: f32 = 3.0;
/// A source word keeps this many modifiers.
const MODIFIERS_PER_WORD: usize = 3;
/// Smoothing: every word is taken to have this many more compounds with unseen modifiers, so a modifier that
/// was seen once is not trusted much.
const UNSEEN_MODIFIERS: f32 = 4.0;

/// What the table teaches about closed compounds. It is empty if no link is frequent enough to keep, and for
/// a model file that lacks its sections.
#[derive(Default)]
pub struct CompoundModel {
    /// The usual links, the commonest first.
    links: Json<Vec<Link>>,
    /// For each folded source word, the modifiers that it has become, in lower case and with their
    /// probabilities.
    modifiers: WeightedListMap,
}

stored!(CompoundModel { links, modifiers });

/// What turns a word into a modifier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Link {
    /// The letters that the word loses at its end.
    removed: String,
    /// The letters that the word gains at its end, which may include a hyphen.
    added: String,
    /// The link's share among the compounds whose link is frequent enough to count.
    probability: f32,
}

impl CompoundModel {
    /// Learns from those `pairs` whose source has two words, and whose target is one word that ends in a
    /// translation of the second. The `vocabulary` gives the translations of single words.
    pub fn learn(pairs: &[AlignedPair], vocabulary: &SystemVocabulary) -> Self {
        // This counts the source phrases of two content words, which here are words with translations that
        // could be parts of a compound.
        let mut content_sources = 0.0;
        let mut link_counts = BTreeMap::<(String, String), f32>::new();
        let mut modifiers = BTreeMap::<String, WeightedTexts>::new();
        for pair in pairs {
            let Some((first, second)) = pair.source.split_once(' ') else { continue };
            let [of_first, heads] = [first, second].map(|word| content_translations(word, vocabulary));
            if of_first.is_empty() || heads.is_empty() {
                continue;
            }
            content_sources += pair.probability;

            let target = fold(&pair.target);
            // If several heads fit, `min` takes the shortest modifier, and so the longest head.
            let before_heads = heads.iter().filter_map(|head| target.strip_suffix(head));
            let Some(modifier) =
                before_heads.filter(|modifier| is_part(modifier.trim_end_matches('-'))).min()
            else {
                continue;
            };
            modifiers.entry(fold(first).into_owned()).or_default().add(modifier, pair.probability);
            // If several translations of the first word lead to the modifier, the shortest link counts.
            let links = of_first.iter().filter_map(|translation| link_between(translation, modifier));
            if let Some((removed, added)) = links.min_by_key(|(removed, added)| removed.len() + added.len()) {
                *link_counts.entry((removed.to_owned(), added.to_owned())).or_default() += pair.probability;
            }
        }

        link_counts.retain(|_, count| *count >= LEAST_LINK_COUNT.max(LEAST_LINK_SHARE * content_sources));
        let total: f32 = link_counts.values().sum();
        let mut links: Vec<Link> = link_counts
            .into_iter()
            .map(|((removed, added), count)| Link { removed, added, probability: count / total })
            .collect();
        sort::best_first(&mut links, |link| link.probability);
        links.truncate(MOST_LINKS);
        if links.is_empty() {
            return Self::default();
        }
        let best_modifiers = |(word, seen): (String, WeightedTexts)| {
            (word, seen.normalised(UNSEEN_MODIFIERS).best(MODIFIERS_PER_WORD))
        };
        Self {
            links: Json(links),
            modifiers: WeightedListMap::new(modifiers.into_iter().map(best_modifiers)),
        }
    }

    /// Whether the target language was seen to join words often enough for a link to be kept.
    pub fn joins_words(&self) -> bool {
        !self.links.is_empty()
    }

    /// Returns the modifiers that the links make of a word's translation, each with its link's probability.
    pub fn linked_modifiers<'a>(&'a self, translation: &'a str) -> impl Iterator<Item = (String, f32)> {
        self.links.iter().filter_map(move |link| {
            let stem = translation.strip_suffix(&link.removed).filter(|stem| is_part(stem))?;
            Some(([stem, &link.added].concat(), link.probability))
        })
    }

    /// Returns the modifiers that the table has for a source word, each with its probability.
    pub fn modifiers_seen_in_table(&self, source: &str) -> impl Iterator<Item = (&str, f32)> {
        self.modifiers.get(&fold(source)).into_iter().flat_map(|modifiers| modifiers.iter())
    }
}

/// Joins a modifier and a head. A closed compound starts with a capital if its head does, and has none
/// inside. If the modifier ends in a hyphen, both parts keep their capitals, and the modifier still gains a
/// first capital if the head has one. Returns `None` unless the head consists of letters, and has at least
/// [`SHORTEST_PART`].
pub fn compound(modifier: &str, head: &str) -> Option<String> {
    if !is_part(head) {
        return None;
    }
    let joined = if modifier.ends_with('-') {
        [modifier, head].concat()
    } else {
        [modifier, head].concat().to_lowercase()
    };
    Some(if is_capitalised(head) { capitalise(&joined) } else { joined })
}

/// Whether a text could be a part of a compound: a head, or a modifier without its hyphen.
fn is_part(text: &str) -> bool {
    text.chars().all(is_letter) && text.chars().count() >= SHORTEST_PART
}

/// Returns the folded cores of a source word's translations, if they could be parts of a compound and are no
/// function words.
fn content_translations(word: &str, vocabulary: &SystemVocabulary) -> Vec<String> {
    let Some(row) = vocabulary.sources.exact(word) else { return Vec::new() };
    let cores = vocabulary.translations(row).map(|(target, _)| vocabulary.targets.core(target));
    cores
        .filter(|core| is_part(core) && !vocabulary.targets.is_function_word(core))
        .map(|core| fold(core).into_owned())
        .collect()
}

/// Returns what `translation` loses and gains to become `modifier`, if that is little enough for a link and
/// the start that they share could be a part.
fn link_between<'a>(translation: &'a str, modifier: &'a str) -> Option<(&'a str, &'a str)> {
    let stem_length = common_prefix(translation, modifier);
    let removed = &translation[stem_length..];
    let added = &modifier[stem_length..];
    let is_short = removed.chars().count() <= LONGEST_LINK && added.chars().count() <= LONGEST_LINK;
    (is_short && is_part(&translation[..stem_length])).then_some((removed, added))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::{aligned_pair, vocabulary};

    const WORDS: &str = "work=Arbeit labour=Mühe time=Zeit market=Markt place=Platz law=Recht";

    /// Learns from four source phrases, each with one of `targets` at the probability 1. The word alignments
    /// play no part, and are empty.
    fn learned(targets: [&str; 4]) -> CompoundModel {
        let sources = ["work time", "labour market", "work place", "work law"];
        let pairs: Vec<_> = sources
            .into_iter()
            .zip(targets)
            .map(|(source, target)| aligned_pair(source, target, [0, 0]))
            .collect();
        CompoundModel::learn(&pairs, &vocabulary(WORDS, ""))
    }

    #[test]
    fn the_table_shows_links_and_modifiers() {
        let model = learned(["Arbeitszeit", "Arbeitsmarkt", "Arbeitsplatz", "Arbeitsrecht"]);
        // The only link adds "s", and the three phrases with "work" show it.
        assert_eq!(model.linked_modifiers("Zeitung").collect::<Vec<_>>(), [("Zeitungs".to_owned(), 1.0)]);
        // No link leads from "Mühe" to "Arbeits". Seen once, it has the probability 1 / (1 +
        // UNSEEN_MODIFIERS).
        assert_eq!(model.modifiers_seen_in_table("Labour").collect::<Vec<_>>(), [("arbeits", 0.2)]);
    }

    #[test]
    fn a_language_that_writes_words_apart_learns_nothing() {
        let model = learned(["Arbeit Zeit", "Mühe Markt", "Arbeit Platz", "Arbeit Recht"]);
        assert!(!model.joins_words() && model.modifiers_seen_in_table("work").next().is_none());
    }

    #[test]
    fn a_compound_takes_the_case_of_its_head() {
        assert_eq!(compound("arbeits", "Markt").unwrap(), "Arbeitsmarkt");
        assert_eq!(compound("Welt", "weit").unwrap(), "weltweit");
        assert_eq!(compound("NATO-", "Gipfel").unwrap(), "NATO-Gipfel");
        assert_eq!(compound("Arbeits", "der Markt"), None);
    }
}
