//! The table's words without regard to case, with their translations stripped of context.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::learn::shares::Shares;
use crate::learn::spelling::{LONGEST_WORD, plain};
use crate::lexicon::vocabulary::{SystemVocabulary, TargetWords};
use crate::support::text::{fold, is_capitalised, tokens};

/// So many of the commonest target words are articles, prepositions and punctuation.
const FUNCTION_WORDS: usize = 40;

pub struct Gloss {
    pub word: String,
    pub count: f32,
    /// The share of its occurrences that have a capital.
    pub capital_share: f32,
    /// They sum to less than 1, the more so the rarer the word.
    pub translations: Shares,
}

pub struct Glossary {
    /// Sorted by word.
    glosses: Vec<Gloss>,
    by_word: HashMap<String, usize>,
    /// Only for words with accents or in another script.
    by_plain: HashMap<String, usize>,
}

impl Glossary {
    pub fn new(vocabulary: &SystemVocabulary) -> Self {
        let mut rows: Vec<_> = (0..vocabulary.sources.len())
            .into_par_iter()
            .map(|row| (fold(vocabulary.sources.get(row)), row))
            .collect();
        rows.retain(|(word, _)| word.len() <= 2 * LONGEST_WORD && word.contains(char::is_alphabetic));
        rows.par_sort_unstable();
        let gloss = |spellings: &[(std::borrow::Cow<'_, str>, usize)]| {
            let (mut translations, mut count, mut capitals) = (Shares::default(), 0.0, 0.0);
            for &(_, row) in spellings {
                let seen = vocabulary.counts[row].max(1.0);
                let mut own = Shares::default();
                vocabulary.translations(row).for_each(|(phrase, evidence)| {
                    own.add(core(phrase, &vocabulary.targets), evidence.merit())
                });
                translations.mix(&own.normalised(0.02), seen);
                count += seen;
                capitals += seen * f32::from(is_capitalised(vocabulary.sources.get(row)));
            }
            translations.0.retain(|(phrase, _)| !phrase.is_empty());
            Gloss {
                word: spellings[0].0.to_string(),
                count,
                capital_share: capitals / count,
                translations: translations.normalised(0.5).best(4),
            }
        };
        let glosses: Vec<Gloss> = rows.par_chunk_by(|a, b| a.0 == b.0).map(gloss).collect();
        let numbered = || glosses.iter().enumerate();
        let by_word = numbered().map(|(at, gloss)| (gloss.word.clone(), at)).collect();
        let by_plain = numbered()
            .filter(|(_, gloss)| !gloss.word.is_ascii())
            .map(|(at, gloss)| (plain(&gloss.word), at))
            .collect();
        Self { glosses, by_word, by_plain }
    }

    pub fn all(&self) -> &[Gloss] {
        &self.glosses
    }

    pub fn get(&self, folded: &str) -> Option<&Gloss> {
        self.by_word.get(folded).map(|&at| &self.glosses[at])
    }

    /// A word that differs only in its accents, as "Kongress" does from "Kongreß".
    pub fn respelled(&self, folded: &str) -> Option<&Gloss> {
        let plain = plain(folded);
        let at = self.by_word.get(&plain).filter(|_| plain != folded).or(self.by_plain.get(&plain));
        at.map(|&at| &self.glosses[at]).filter(|gloss| gloss.word != folded)
    }

    pub fn starting_with(&self, prefix: &str) -> impl Iterator<Item = &Gloss> {
        let first = self.glosses.partition_point(|gloss| gloss.word.as_str() < prefix);
        self.glosses[first..].iter().take_while(move |gloss| gloss.word.starts_with(prefix))
    }
}

pub fn is_function_word(word: &str, targets: &TargetWords) -> bool {
    let frequent = FUNCTION_WORDS.min(targets.words().len() / 100);
    !word.contains(char::is_alphanumeric) || targets.words().exact(word).is_some_and(|row| row < frequent)
}

/// A phrase without the function words that alignment left at its edges.
pub fn core<'a>(phrase: &'a str, targets: &TargetWords) -> &'a str {
    if !phrase.contains(' ') {
        return phrase;
    }
    let mut content = tokens(phrase).filter(|word| !is_function_word(word, targets));
    let offset = |word: &str| word.as_ptr().addr() - phrase.as_ptr().addr();
    content.next().map_or("", |first| {
        let last = content.next_back().unwrap_or(first);
        &phrase[offset(first)..offset(last) + last.len()]
    })
}
