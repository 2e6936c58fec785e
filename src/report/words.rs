//! Prepares the HTML page's two lists of unknown words from their occurrences in a test set.
//!
//! One list shows each unknown word that a system's lexicon has options for. The other picks the few
//! translations that are most worth correcting. A translation counts as right if one reference of its
//! sentence has all its content words, or all its words if it has only function words. A word's copy is
//! "broken" if leaving the word untranslated would have been right, as for a name, but the decoder chose a
//! wrong translation.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::results::Comparison;
use crate::metrics::unknown_words::JudgedOccurrence;
use crate::sort;
use crate::text::escape::unescape;

/// The page suggests checking up to this many translations.
const WORDS_TO_CHECK: usize = 12;
/// The harm of one broken copy. Any other wrong translation counts for at most 1.
const BROKEN_COPY_HARM: f32 = 2.0;

/// What became of all occurrences of one unknown word.
pub struct WordSummary<'a> {
    pub word: &'a str,
    pub count: usize,
    /// How many of the occurrences were translated right.
    pub right: usize,
    /// Whether the copy was broken in any occurrence.
    pub is_broken: bool,
    pub options: Vec<OptionSummary<'a>>,
}

/// How one option of an unknown word fared.
pub struct OptionSummary<'a> {
    pub target: &'a str,
    /// Where the option came from, as the lexicon names it.
    pub origin: &'a str,
    pub confidence: f32,
    pub times_chosen: usize,
    /// Whether the target would have been right in any sentence with this word.
    pub is_in_reference: bool,
}

/// A translation of an unknown word that the decoder chose, but that the references lack.
pub struct WordToCheck<'a> {
    pub word: &'a str,
    pub choice: &'a str,
    pub confidence: f32,
    /// How often the decoder chose this translation wrongly, over all comparisons.
    pub count: usize,
    /// Whether the copy was broken in any of these occurrences.
    pub is_broken: bool,
    /// The line number of the first such sentence, counted from 1.
    pub line: usize,
    /// The first reference of that sentence.
    pub reference: String,
}

/// Summarises each unknown word. Broken copies come first, since readers notice them, and then frequent
/// words.
pub fn word_summaries(occurrences: &[JudgedOccurrence]) -> Vec<WordSummary<'_>> {
    let mut by_word = BTreeMap::<&str, Vec<&JudgedOccurrence>>::new();
    for occurrence in occurrences {
        by_word.entry(&occurrence.word).or_default().push(occurrence);
    }

    let mut summaries: Vec<_> = by_word.values().map(|occurrences| summarise(occurrences)).collect();
    sort::by_key(&mut summaries, |summary| (!summary.is_broken, Reverse(summary.count)));
    summaries
}

/// Summarises the occurrences of one word, which all have the same options.
fn summarise<'a>(occurrences: &[&'a JudgedOccurrence]) -> WordSummary<'a> {
    let first = occurrences[0];
    let mut options = Vec::new();
    // Each option is paired with whether it is right in the occurrence's sentence.
    for (index, (option, _)) in first.options.iter().enumerate() {
        options.push(OptionSummary {
            target: &option.target,
            origin: option.origin.signal(),
            confidence: option.confidence,
            times_chosen: occurrences.iter().filter(|occurrence| occurrence.chosen == Some(index)).count(),
            is_in_reference: occurrences.iter().any(|occurrence| occurrence.options[index].1),
        });
    }
    WordSummary {
        word: &first.word,
        count: occurrences.len(),
        right: occurrences.iter().filter(|occurrence| occurrence.is_right()).count(),
        is_broken: occurrences.iter().any(|occurrence| occurrence.is_broken()),
        options,
    }
}

/// Picks the most harmful wrong translations that the last system of each comparison made. The comparisons
/// come with their titles, which are not used. A word that was left untranslated is not listed.
pub fn words_to_check<'a>(comparisons: &[(&str, &'a Comparison)]) -> Vec<WordToCheck<'a>> {
    let mut by_pair = IndexMap::<(&str, &str), WordToCheck<'a>>::new();
    for (_, comparison) in comparisons {
        let Some(system) = comparison.systems.last() else { continue };
        for occurrence in &system.occurrences {
            let Some(chosen) = occurrence.chosen else { continue };
            let (option, _) = &occurrence.options[chosen];
            if occurrence.is_right() || option.target == occurrence.word {
                continue;
            }
            let entry = by_pair.entry((&occurrence.word, &option.target)).or_insert_with(|| WordToCheck {
                word: &occurrence.word,
                choice: &option.target,
                confidence: option.confidence,
                count: 0,
                is_broken: false,
                line: occurrence.line + 1,
                reference: unescape(&comparison.references[0].lines[occurrence.line]).into_owned(),
            });
            entry.count += 1;
            entry.is_broken |= occurrence.is_broken();
        }
    }

    let mut words: Vec<_> = by_pair.into_values().collect();
    sort::best_first(&mut words, WordToCheck::harm);
    words.truncate(WORDS_TO_CHECK);
    words
}

impl WordToCheck<'_> {
    /// Multiplies the count by the harm of one occurrence. If any occurrence broke the copy, that is
    /// [`BROKEN_COPY_HARM`] for all of them. Otherwise it is the chance that the translation is wrong, by its
    /// confidence: a doubtful translation is less likely to be a mere synonym of the reference's word.
    fn harm(&self) -> f32 {
        let harm_of_one = if self.is_broken { BROKEN_COPY_HARM } else { 1.0 - self.confidence };
        self.count as f32 * harm_of_one
    }
}
