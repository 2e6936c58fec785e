//! Takes words apart into stems, affixes and the parts of compounds, and relates a word to its forms.
//!
//! Start with [`Analyser::analyse`]. It takes a word of the source or the target language, and gives
//! its stem, its possible affixes and its likeliest splits, as far as the knowledge passed in allows.
//!
//! Most of that knowledge is learned from the phrase table, by comparing the translations of source
//! words that look alike. Each learner answers one question:
//!
//! | Question | Learner | Example |
//! |---|---|---|
//! | What does the table say of this word, ignoring its case? | [`WordTable`] | "haus": "house", "home" |
//! | What are its other forms, and their translations? | [`Inflections`] | "Zeitung-en": "paper-s" |
//! | What does an affix do to the translation of a known base? | [`Affixes`] | "zucker-frei": "sugar-free" |
//! | Is it probably negated, even if its base is unknown? | [`NegationAffixes`] | Finnish "-maton" |
//! | How are compounds joined, and their translations arranged? | [`CompoundPatterns`] | "Arbeit-s-markt" |
//! | Which words share a word's translation or start? | [`RelatedWords`] | "kirjasto", "kirjastosta" |
//!
//! [`Splitter`] uses the word table, the inflections and the compound patterns to decide where a compound is
//! cut: "Zeitungsmarkt" into "Zeitung" and "Markt".
//!
//! The rest needs no training, and works for either language:
//!
//! | Question | Answered by |
//! |---|---|
//! | Are these the same word, but for an ending? | [`are_forms_of_one_word`] |
//! | Is this a form of that word, by the language's stemmer and plurals? | [`LanguageRules`] |
//! | Which words of a long list may be forms of this one? | [`FormIndex`] |

mod affixes;
mod analysis;
mod compound_patterns;
mod ending;
mod index;
mod inflections;
mod language_rules;
mod negation;
mod plurals;
mod related_words;
mod split;
mod stems;
mod word_table;

pub use self::affixes::{AffixCut, Affixes, BASE_SLOT};
pub use self::analysis::{Analyser, WordAnalysis};
pub use self::compound_patterns::{CompoundPatterns, fill_arrangement};
pub use self::ending::{Ending, without_accents};
pub use self::index::FormIndex;
pub use self::inflections::{FormTranslations, Inflections, OtherForm};
pub use self::language_rules::LanguageRules;
pub use self::negation::{NegationAffixes, NegationRate};
pub use self::related_words::{RelatedWords, nearby_rows, prefix_overlap};
pub use self::split::{CompoundPart, Split, Splitter};
pub use self::stems::{
    are_forms_of_one_word, differ_by_a_last_letter_at_most, letter_boundaries, truncated_stem,
};
pub use self::word_table::{WordEntry, WordTable};
