//! Decides how much can be learned from a domain's texts without making the system worse.
//!
//! General text teaches a general system nothing, and its noise costs a little. Senses that are learned from
//! texts of two different domains are fluent and wrong. And a short text has too few contexts to learn from.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::lexicon::vocabulary::SystemVocabulary;
use crate::propose::domain::{DomainText, is_domain_word};
use crate::store::words::Words;
use crate::text::percent;

/// A shorter target text gives no language model that is worth having.
const LEAST_WORDS_FOR_LANGUAGE_MODEL: usize = 2000;
/// Senses need this many words in each language.
const LEAST_WORDS_FOR_SENSES: usize = 20_000;
/// A text is of a domain of its own if at least this percentage of its words are domain words.
const LEAST_PERCENT_OF_DOMAIN_WORDS: f64 = 4.0;
/// The two texts are of different domains if more than this percentage of the commonest domain words' tokens
/// have no sense among the target text's words. Matching texts were measured at 10 to 31, and others at 48 to
/// 83.
const MAX_PERCENT_WITHOUT_SENSE: f64 = 40.0;

/// Why a system is adapted only in part, or not at all. It prints as the reason.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    TargetTextTooShort { words: usize },
    GeneralText { percent_of_domain_words: f64 },
    DifferentDomains { percent_without_sense: f64 },
    NoSourceText,
    TextsTooShort { words: usize },
    NoEntries,
}

impl Obstacle {
    /// Judges the texts before anything is learned. `has_entries` tells whether the table's entries are at
    /// hand, and can be competed with.
    pub fn before_learning(
        source: &DomainText,
        target: &DomainText,
        general: &SystemVocabulary,
        has_entries: bool,
    ) -> Option<Self> {
        if target.length() < LEAST_WORDS_FOR_LANGUAGE_MODEL {
            return Some(Self::TargetTextTooShort { words: target.length() });
        }

        // The source text is what will be translated, so it decides if it can.
        let table_length: f32 = general.counts.iter().sum();
        let percent_of_domain_words = if source.length() >= LEAST_WORDS_FOR_SENSES && table_length > 0.0 {
            let rate = |row: Option<usize>| (row.map_or(0.0, |row| general.counts[row]) + 1.0) / table_length;
            percent_of_domain_words(source, &general.sources, &rate)
        } else {
            let targets = &general.targets;
            let rate = |row: Option<usize>| {
                10_f32.powf(row.map_or(targets.unseen_score(), |row| targets.scores()[row]))
            };
            percent_of_domain_words(target, targets.words(), &rate)
        };

        let words = source.length().min(target.length());
        if percent_of_domain_words < LEAST_PERCENT_OF_DOMAIN_WORDS {
            Some(Self::GeneralText { percent_of_domain_words })
        } else if source.length() == 0 {
            Some(Self::NoSourceText)
        } else if words < LEAST_WORDS_FOR_SENSES {
            Some(Self::TextsTooShort { words })
        } else {
            (!has_entries).then_some(Self::NoEntries)
        }
    }

    /// Judges the senses that were learned, by the share of the commonest domain words that got none.
    pub fn after_learning(share_without_sense: f32) -> Option<Self> {
        let percent_without_sense = 100.0 * f64::from(share_without_sense);
        (percent_without_sense > MAX_PERCENT_WITHOUT_SENSE)
            .then_some(Self::DifferentDomains { percent_without_sense })
    }

    /// Whether the domain's language model is worth having all the same.
    pub fn allows_language_model(self) -> bool {
        matches!(self, Self::NoSourceText | Self::TextsTooShort { .. } | Self::NoEntries)
    }
}

/// The percentage of a text's words that are domain words. `general_rate` gives the share of general text
/// that the word in a row of `general` has, or that a word without a row has.
fn percent_of_domain_words(
    text: &DomainText,
    general: &Words,
    general_rate: &dyn Fn(Option<usize>) -> f32,
) -> f64 {
    let mut words = 0;
    let mut domain_words = 0;
    for id in (0..text.word_count() as u32).filter(|&id| text.word(id).contains(char::is_alphabetic)) {
        let count = text.count(id);
        words += count;
        if is_domain_word(count, text.length(), general_rate(general.commonest(text.word(id)))) {
            domain_words += count;
        }
    }
    percent(domain_words, words)
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TargetTextTooShort { words } => write!(
                f,
                "the target text has only {words} words, and a language model needs {LEAST_WORDS_FOR_LANGUAGE_MODEL}"
            ),
            Self::GeneralText { percent_of_domain_words } => write!(
                f,
                "the text is like the system's own: only {percent_of_domain_words:.1}% of its words are far commoner \
                 there, and a domain has {LEAST_PERCENT_OF_DOMAIN_WORDS}% or more"
            ),
            Self::DifferentDomains { percent_without_sense } => write!(
                f,
                "the two texts seem to be of different domains: {percent_without_sense:.0}% of the source text's \
                 typical words have no translation in the target text"
            ),
            Self::NoSourceText => f.write_str("new senses need a --source-text too, such as the text to translate"),
            Self::TextsTooShort { words } => write!(
                f,
                "new senses need {LEAST_WORDS_FOR_SENSES} words in each language, and one text has only {words}"
            ),
            Self::NoEntries => f.write_str(
                "new senses need a phrase-based table without factors and, if it is binarised, its text as --table",
            ),
        }
    }
}
