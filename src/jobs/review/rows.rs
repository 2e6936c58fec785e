//! Makes the rows of a review sheet, puts those first that are likeliest to hold mistakes, and publishes it.

use std::ops::Range;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::offers::{Offer, Offers, WordOffers};
use super::written::SentencePair;
use crate::error::Result;
use crate::formats::review::{self, ReviewRow};
use crate::lexicon::{Class, PhraseMap};
use crate::morphology::are_forms_of_one_word;
use crate::moses::input::InputSyntax;
use crate::sort;

/// A choice's harm is its doubt, which is 1 less its confidence, to this power. A choice that is somewhat
/// doubtful is mostly a synonym of the right word, and only a very doubtful one is often really wrong. This
/// and the two factors below were chosen on dev sets, with benches/review_order.py.
const DOUBT_POWER: i32 = 4;
/// The factor on the harm of an untranslated word, which a reader sees and is not misled by.
const HARM_IF_UNTRANSLATED: f32 = 0.05;
/// The factor for a choice of several words, which is seldom wrong as a whole.
const HARM_IF_PHRASE: f32 = 0.5;
/// A row shows at most this many of lexfill's runners-up. The table's best target does not count.
const RUNNERS_UP_SHOWN: usize = 3;
/// A sentence is cut to this many words on each side of the word.
const CONTEXT_WORDS: usize = 20;

/// A review sheet that is yet to be written.
pub struct Review {
    round: usize,
    /// The words that get a row, those with the most harm to be expected first.
    pub words: Vec<ReviewedWord>,
    /// The first option of every word, whether or not it gets a row.
    first_options: HashMap<String, String>,
}

/// A row of the sheet, with what a report needs to know of it.
pub struct ReviewedWord {
    pub row: ReviewRow,
    pub class: Class,
    /// The row's count and confidence, as numbers.
    pub count: usize,
    pub confidence: f32,
    /// The line of the row's sentence, counted from 1.
    pub line: usize,
    /// Whether the choice is the word's copy.
    pub is_untranslated: bool,
    /// The harm to expect from all uses of the word. It is 0 for a translation that the user has given.
    pub harm: f32,
}

/// One occurrence of a word, with the option that is reviewed there.
struct Place {
    /// The sentence's line, counted from 0.
    line: usize,
    source_positions: Range<usize>,
    target_positions: Range<usize>,
    choice: Offer,
}

impl Review {
    /// Makes the sheet for the source `lines`. With their `translations`, a word gets a row only if the
    /// decoder has used one of its options. Without them, it gets one if that is to be expected.
    pub fn new(
        offers: &Offers,
        lines: &[impl AsRef<str>],
        translations: Option<&[String]>,
        syntax: &InputSyntax,
    ) -> Self {
        let sentence_pair = |line: usize| {
            let translation = translations.and_then(|translations| translations.get(line));
            SentencePair::new(lines[line].as_ref(), translation.map_or("", String::as_str), syntax)
        };
        let spans: HashSet<&str> = offers.spans.iter().map(String::as_str).collect();
        let used_words = offers.words.iter().enumerate().filter(|(_, word)| word.uses > 0);
        let indices: PhraseMap<usize> = used_words.map(|(index, word)| (word.word.clone(), index)).collect();

        let mut places: Vec<Vec<Place>> = offers.words.iter().map(|_| Vec::new()).collect();
        for line in 0..lines.len() {
            let pair = sentence_pair(line);
            for found in indices.occurrences(&pair.source) {
                let word = &offers.words[*found.value];
                let places = &mut places[*found.value];
                let source_positions = found.span;
                if translations.is_none() {
                    if word.is_expected && places.is_empty() {
                        let choice = word.options[0].clone();
                        places.push(Place { line, source_positions, target_positions: 0..0, choice });
                    }
                } else if let Some(written) = pair.written(word, source_positions.clone(), &spans)
                    // The system would have written its own best translation without lexfill too.
                    && word.best_of_table.as_ref() != Some(&written.choice.target)
                {
                    let (target_positions, choice) = (written.positions, written.choice);
                    places.push(Place { line, source_positions, target_positions, choice });
                }
            }
        }

        let mut words = Vec::new();
        for (word, mut places) in offers.words.iter().zip(places) {
            // The row shows the most doubtful of the options that were written.
            sort::best_first(&mut places, |place| expected_harm(word, &place.choice));
            let Some(shown) = places.first() else { continue };
            let (count, harm) = match translations {
                Some(_) => {
                    (places.len(), places.iter().map(|place| expected_harm(word, &place.choice)).sum())
                }
                None => (word.uses, word.uses as f32 * expected_harm(word, &shown.choice)),
            };
            words.push(ReviewedWord {
                row: row(word, shown, count, &sentence_pair(shown.line)),
                class: word.class,
                count,
                confidence: shown.choice.confidence,
                line: shown.line + 1,
                is_untranslated: shown.choice.is_copy(),
                harm,
            });
        }
        sort::best_first(&mut words, |word| word.harm);

        let first_options =
            offers.words.iter().map(|word| (word.word.clone(), word.options[0].target.clone()));
        Self { round: offers.round, words, first_options: first_options.collect() }
    }

    /// Writes the sheet to `path`, and lets it appear just after `publish_others` has run.
    ///
    /// The sheet may replace an older one only if no reviewer's edit would be lost. Edits are found by the
    /// checksums in the older sheet's rows. If it has no checksums, any correction counts as an edit, and so
    /// does any choice that differs from this run's. A reviewer may save the older sheet while the job runs,
    /// so it is checked just before each of the two steps.
    pub fn publish(&self, path: &Path, publish_others: impl FnOnce() -> Result<()>) -> Result<()> {
        let rows: Vec<ReviewRow> = self.words.iter().map(|word| word.row.clone()).collect();
        let mut sheet = review::write(path, &rows, self.round)?;
        sheet.sync()?;
        let is_current_choice =
            |word: &str, choice: &str| self.first_options.get(word).is_some_and(|first| first == choice);

        review::ensure_replaceable(path, &is_current_choice)?;
        publish_others()?;
        review::ensure_replaceable(path, &is_current_choice)?;
        sheet.commit()
    }
}

/// The harm to expect from writing this `choice` once.
fn expected_harm(word: &WordOffers, choice: &Offer) -> f32 {
    if word.is_users {
        return 0.0;
    }
    let mut harm = (1.0 - confidence_in_any_form(word, choice)).powi(DOUBT_POWER);
    if choice.is_copy() {
        harm *= HARM_IF_UNTRANSLATED;
    }
    if choice.target.contains(' ') {
        harm *= HARM_IF_PHRASE;
    }
    harm
}

/// The chance that the `choice` is the right word, whatever its ending. In a language with many endings, the
/// forms of one word share that chance, so each looks doubtful. But a wrong ending seldom misleads.
fn confidence_in_any_form(word: &WordOffers, choice: &Offer) -> f32 {
    let is_other_form = |option: &&Offer| {
        !option.is_copy()
            && option.target != choice.target
            && are_forms_of_one_word(&option.target, &choice.target)
    };
    let of_other_forms: f32 = word.options.iter().filter(is_other_form).map(|option| option.confidence).sum();
    (choice.confidence + of_other_forms).min(1.0)
}

fn row(word: &WordOffers, place: &Place, count: usize, pair: &SentencePair) -> ReviewRow {
    let choice = &place.choice;
    let mut runners_up: Vec<String> =
        word.best_of_table.iter().map(|target| format!("{target} (table)")).collect();
    for option in word.options.iter().filter(|option| option.target != choice.target).take(RUNNERS_UP_SHOWN) {
        runners_up.push(format!("{} ({:.2})", option.target, option.confidence));
    }
    ReviewRow {
        word: word.word.clone(),
        count: count.to_string(),
        sentence: context(&pair.source, &place.source_positions),
        translation: context(&pair.target, &place.target_positions),
        choice: choice.target.clone(),
        confidence: format!("{:.2}", choice.confidence),
        signal: choice.signal.clone(),
        runners_up: runners_up.join("; "),
        rejected: if choice.is_copy() { &word.rejected_beside_copy } else { &word.rejected }.clone(),
    }
}

/// Returns the words at `positions`, with [`CONTEXT_WORDS`] on each side.
fn context(words: &[String], positions: &Range<usize>) -> String {
    let end = words.len().min(positions.end + CONTEXT_WORDS);
    words[positions.start.saturating_sub(CONTEXT_WORDS)..end].join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::ChangedWord;

    /// Returns a word whose options are these two, with the confidences 0.25 and 0.5.
    fn with_options(word: &str, first: &str, second: &str) -> WordOffers {
        let mut offers = WordOffers::of_sense(&ChangedWord {
            word: word.into(),
            count: 1,
            old: None,
            new: first.into(),
            confidence: 0.25,
            sentence: String::new(),
        });
        offers.options.push(Offer { target: second.into(), confidence: 0.5, ..offers.options[0].clone() });
        offers
    }

    #[test]
    fn doubt_about_the_word_comes_before_doubt_about_its_ending() {
        let words = vec![with_options("Haus", "house", "houses"), with_options("Bank", "bench", "shore")];
        let offers = Offers { round: 1, words, spans: Vec::new() };
        let review = Review::new(&offers, &["Haus Bank"], None, &InputSyntax::default());

        let harms: Vec<_> = review.words.iter().map(|word| (word.row.word.as_str(), word.harm)).collect();
        assert_eq!(harms, [("Bank", 0.75f32.powi(4)), ("Haus", 0.25f32.powi(4))]);
    }
}
