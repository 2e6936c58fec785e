//! What a review needs to know of the options that a system was given.
//!
//! An experiment stores this with the step that augments, since it writes the sheet only after decoding.

use serde::{Deserialize, Serialize};

use crate::lexicon::{COPY, ChangedWord, Class, Origin};

/// The options of all words that may get a row in the review sheet.
#[derive(Default, Serialize, Deserialize)]
pub struct Offers {
    /// The number of this round of review, from 1.
    pub round: usize,
    pub words: Vec<WordOffers>,
    /// The plain spans of several words that were given options. If the decoder translates any other span as
    /// a whole, it has used the system's own entry.
    pub spans: Vec<String>,
}

/// The options of one word, or of a span that the user has given a translation.
#[derive(Serialize, Deserialize)]
pub struct WordOffers {
    /// The word as plain text.
    pub word: String,
    pub class: Class,
    /// The number of places in the text where the options can be used. It is 0 if the forced option of an
    /// overlapping span wins wherever the word occurs.
    pub uses: usize,
    /// Whether the system has no entry for the word.
    pub is_unknown: bool,
    /// Whether the decoder must use one of the options.
    pub is_forced: bool,
    /// Whether the options come from the user's own files, and so are taken to be right.
    pub is_users: bool,
    /// Whether the decoder can be expected to use the first option, and not an entry of the system's.
    pub is_expected: bool,
    /// The options that a reviewer would see as different translations, likeliest first. There is at least
    /// one.
    pub options: Vec<Offer>,
    /// The targets of the other options, which are frames and the inflected forms of a term.
    pub variants: Vec<String>,
    /// The system's own best translation.
    pub best_of_table: Option<String>,
    /// The likeliest rejected candidates, as the sheet shows them beside a translation.
    pub rejected: String,
    /// The same beside the copy. These include the candidates that were only too doubtful, since they explain
    /// why the word is untranslated.
    pub rejected_beside_copy: String,
}

/// A translation with the chance that it is right, and with its signal as in a lexicon.
#[derive(Clone, Serialize, Deserialize)]
pub struct Offer {
    pub target: String,
    pub confidence: f32,
    pub signal: String,
}

impl Offer {
    pub fn is_copy(&self) -> bool {
        self.signal == COPY
    }
}

impl WordOffers {
    /// Describes the sense that `adapt` has given a word.
    pub fn of_sense(change: &ChangedWord) -> Self {
        let signal = Origin::Sense.signal().to_owned();
        Self {
            word: change.word.clone(),
            class: Class::Content,
            uses: change.count,
            is_unknown: false,
            is_forced: false,
            is_users: false,
            is_expected: true,
            options: vec![Offer { target: change.new.clone(), confidence: change.confidence, signal }],
            variants: Vec::new(),
            best_of_table: change.old.clone(),
            rejected: String::new(),
            rejected_beside_copy: String::new(),
        }
    }
}

impl Offers {
    /// Adds the senses of an adapted system. To `augment` they are entries like any other, but a reviewer
    /// needs to see them. A word that has options already gets its sense as one more, unless the user has
    /// decided its translation.
    pub fn add_senses(&mut self, changes: &[ChangedWord]) {
        let mut by_word: indexmap::IndexMap<String, WordOffers> =
            self.words.drain(..).map(|offers| (offers.word.clone(), offers)).collect();
        for change in changes {
            let mut of_sense = WordOffers::of_sense(change);
            match by_word.get_mut(&change.word) {
                Some(offers) if offers.is_users => {}
                Some(offers) => {
                    offers.options.retain(|option| option.target != change.new);
                    offers.options.insert(0, of_sense.options.remove(0));
                    offers.best_of_table = of_sense.best_of_table;
                    offers.is_expected = true;
                }
                None => _ = by_word.insert(change.word.clone(), of_sense),
            }
        }
        self.words = by_word.into_values().collect();
    }
}
