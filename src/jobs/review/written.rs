//! Finds which of a word's options the decoder has written in each sentence.
//!
//! A translation with segmentation shows which target phrase translates the word. A translation without it,
//! such as a chart decoder's, is searched for the options' words instead.

use std::ops::Range;

use foldhash::HashSet;

use super::offers::{Offer, WordOffers};
use crate::lexicon::Origin;
use crate::moses::input::InputSyntax;
use crate::moses::segmentation::{PhrasePair, SegmentedLine};
use crate::text::tokens;

/// A source sentence with its translation, both as plain words.
pub struct SentencePair {
    pub source: Vec<String>,
    pub target: Vec<String>,
    /// The phrases that the decoder used, if it has reported them.
    phrases: Vec<PhrasePair>,
}

/// What the decoder has made of one occurrence of a word.
pub struct Written {
    pub choice: Offer,
    /// Where the choice stands in the translation.
    pub positions: Range<usize>,
}

impl SentencePair {
    /// Takes the lines as the decoder read and printed them.
    pub fn new(source: &str, translation: &str, syntax: &InputSyntax) -> Self {
        let plain = |words: Vec<&str>| words.into_iter().map(|word| syntax.plain(word)).collect();
        let SegmentedLine { words, phrases } = SegmentedLine::parse(translation);
        Self { source: plain(syntax.all_words(source)), target: plain(words), phrases }
    }

    /// Returns what was written for the word at `positions` in the source. It is `None` if that is none of
    /// lexfill's doing, but the system's own translation. `spans` are those of `Offers::spans`.
    pub fn written(
        &self,
        word: &WordOffers,
        positions: Range<usize>,
        spans: &HashSet<&str>,
    ) -> Option<Written> {
        if self.phrases.is_empty() && !self.target.is_empty() {
            return self.find_option(word, 0..self.target.len());
        }

        let phrase = self.phrases.iter().find(|phrase| phrase.source.contains(&positions.start));
        // Moses may be set to mark a word without a translation, or to drop it, and then prints no phrase.
        if let [only] = &word.options[..]
            && only.is_copy()
            && phrase.is_none_or(|phrase| phrase.source == positions)
        {
            let positions = phrase.map_or(0..0, |phrase| phrase.target.clone());
            return Some(Written { choice: only.clone(), positions });
        }

        let phrase = phrase?;
        let target = self.target[phrase.target.clone()].join(" ");

        let is_from_lexfill = if word.is_forced {
            // A longer forced span wins over this one, and has a row of its own.
            phrase.source == positions || !spans.contains(&*self.source.get(phrase.source.clone())?.join(" "))
        } else if phrase.source == positions {
            let mut targets = word.options.iter().map(|option| &option.target).chain(&word.variants);
            word.is_unknown || targets.any(|offered| *offered == target)
        } else {
            spans.contains(&*self.source.get(phrase.source.clone())?.join(" "))
        };
        if !is_from_lexfill {
            return None;
        }

        // A composed phrase may have changed an option, by joining it into a compound or by inflecting it. An
        // unknown word has no other translation, so the whole phrase is shown then.
        self.find_option(word, phrase.target.clone()).or_else(|| {
            let likeliest = word.options.first().filter(|_| word.is_unknown)?;
            let signal = Origin::Phrase.signal().to_owned();
            let choice = Offer { target, confidence: likeliest.confidence, signal };
            Some(Written { choice, positions: phrase.target.clone() })
        })
    }

    /// Finds the option that stands among these target words. Of several, the one with most words wins, since
    /// it may contain another, and then the likeliest. A term counts in any of its forms.
    fn find_option(&self, word: &WordOffers, within: Range<usize>) -> Option<Written> {
        let options = word.options.iter().map(|option| (&option.target, option));
        let forms = word.variants.iter().filter(|_| word.is_forced).map(|form| (form, &word.options[0]));

        let mut best: Option<Written> = None;
        for (target, option) in options.chain(forms) {
            let length = tokens(target).count();
            if length <= best.as_ref().map_or(0, |best| best.positions.len()) {
                continue;
            }
            let mut stretches = self.target[within.clone()].windows(length);
            if let Some(offset) = stretches.position(|words| words.iter().eq(tokens(target))) {
                let start = within.start + offset;
                let choice = Offer { target: target.clone(), ..option.clone() };
                best = Some(Written { choice, positions: start..start + length });
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::ChangedWord;

    /// Returns what was written for "Apfelbaum", which has the options "tree" and "apple tree".
    fn choice(translation: &str, is_unknown: bool) -> Option<String> {
        let change = ChangedWord {
            word: "Apfelbaum".into(),
            count: 1,
            old: None,
            new: "tree".into(),
            confidence: 0.5,
            sentence: String::new(),
        };
        let mut word = WordOffers { is_unknown, ..WordOffers::of_sense(&change) };
        word.options.push(Offer { target: "apple tree".into(), ..word.options[0].clone() });
        let pair = SentencePair::new("alter Apfelbaum steht", translation, &InputSyntax::default());
        let written = pair.written(&word, 1..2, &HashSet::from_iter(["alter Apfelbaum"]))?;
        Some(written.choice.target)
    }

    #[test]
    fn the_phrase_that_covers_the_word_decides() {
        assert_eq!(choice("apple tree |0-0| tree |1-1| stands |2-2|", true).unwrap(), "tree");
        assert_eq!(choice("old apple tree |0-1| stands |2-2|", true).unwrap(), "apple tree");
        assert_eq!(choice("old appletree |0-1| stands |2-2|", true).unwrap(), "old appletree");
        // These two are the system's own entries.
        assert_eq!(choice("old |0-0| tree stands |1-2|", true), None);
        assert_eq!(choice("old |0-0| the tree |1-1| stands |2-2|", false), None);
    }

    #[test]
    fn without_segmentation_the_longest_option_in_the_sentence_counts() {
        assert_eq!(choice("old apple tree stands", false).unwrap(), "apple tree");
        assert_eq!(choice("old orchard stands", false), None);
    }
}
