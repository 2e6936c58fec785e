//! Evaluates a vector model on a test dictionary, for `lexfill evaluate`.
//!
//! The model translates each test word, and the rank of its first right answer is noted. The result has
//! the accuracy overall, by the word's frequency and by signal, and says how well calibrated the
//! probabilities are.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::precision::Accuracy;
use crate::error::Result;
use crate::formats::dictionary::Dictionary;
use crate::induction::guess::Guess;
use crate::induction::seeds::check_column_order;
use crate::induction::vector_model::VectorModel;
use crate::text::{fold, percent};

/// Each word gets this many guesses, so a translation ranked lower adds nothing to the mean reciprocal rank.
const DEEPEST_RANK: usize = 100;
/// Test words are grouped into bands by their frequency rank. Each band ends at one of these ranks.
const BAND_ENDS: [usize; 5] = [5_000, 20_000, 50_000, 200_000, usize::MAX];
/// For the calibration error, probabilities are sorted into this many bins of equal width.
const CALIBRATION_BINS: usize = 10;

/// What [`evaluate`](crate::evaluate) measured. It prints as a table, and serialises with more figures.
#[derive(Debug, Serialize, Deserialize)]
pub struct Evaluation {
    /// The number of different source words in the test dictionary, ignoring case.
    pub words: usize,
    /// The number of words that were scored: those that have a vector, and at least one translation in the
    /// test dictionary that has a vector too.
    pub scored: usize,
    /// The scored words as a percentage of all.
    coverage: f64,
    /// The number of scored words that the model was trained on as seed words, and that so flatter it.
    pub seeds: usize,
    /// The accuracy on the scored words: precision at 1, 5 and 10 and the mean reciprocal rank, in percent.
    #[serde(flatten)]
    pub of_scored: Accuracy,
    /// The accuracy on all words, where an unscored one counts as wrong.
    pub all: Accuracy,
    /// The first guess's expected calibration error, from 0 to 1.
    pub calibration_error: f64,
    /// The scored words, grouped by their frequency rank.
    by_frequency: Vec<Group>,
    /// The scored words, grouped by the signal that their first guess is credited to, such as "spelling".
    by_signal: Vec<Group>,
}

/// The accuracy on some of the scored words.
#[derive(Debug, Serialize, Deserialize)]
struct Group {
    name: String,
    words: usize,
    #[serde(flatten)]
    accuracy: Accuracy,
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:<20}{:>7}{:>7}{:>7}{:>7}{:>7}", "", "words", "P@1", "P@5", "P@10", "MRR")?;
        write_row(f, "scored", self.scored, self.of_scored)?;
        write_row(f, "all", self.words, self.all)?;
        for group in &self.by_frequency {
            write_row(f, &format!("rank {}", group.name), group.words, group.accuracy)?;
        }
        for group in &self.by_signal {
            write_row(f, &format!("from {}", group.name), group.words, group.accuracy)?;
        }
        write!(f, "coverage {:.1}%, calibration error {:.3}", self.coverage, self.calibration_error)
    }
}

fn write_row(f: &mut fmt::Formatter<'_>, name: &str, words: usize, accuracy: Accuracy) -> fmt::Result {
    let Accuracy { p1, p5, p10, mrr } = accuracy;
    writeln!(f, "{name:<20}{words:>7}{p1:>7.1}{p5:>7.1}{p10:>7.1}{mrr:>7.1}")
}

/// How the model did on one scored word.
struct WordResult {
    /// The word's row among the source vectors, which is its frequency rank counted from 0.
    source_row: usize,
    /// The rank, from 1, of the first right guess, or `None` if no guess is right.
    rank: Option<usize>,
    /// The probability of the first guess, or 0 if there is no guess.
    probability: f32,
    /// The signal of the first guess, or "none" if there is no guess.
    signal: String,
}

/// Evaluates a model on the `test` dictionary, and fails if that seems to have its columns swapped. Case is
/// ignored: each test word is looked up in its most frequent (`commonest`) spelling. `lemmas` gives the forms
/// by which a folded word is compared: the word itself, and any lemmas or stem. A guess is right if it shares
/// one with a translation in the dictionary.
pub fn evaluate(
    vector_model: &VectorModel,
    test: &Dictionary,
    lemmas: impl Fn(&str) -> Vec<String>,
) -> Result<Evaluation> {
    let sources = &vector_model.space().source.words;
    let targets = &vector_model.space().target.words;
    check_column_order(test, sources, targets)?;

    let mut references = BTreeMap::<Cow<'_, str>, Vec<Cow<'_, str>>>::new();
    for pair in &test.pairs {
        references.entry(fold(&pair.source)).or_default().push(fold(&pair.target));
    }
    let mut scored = Vec::new();
    for (word, translations) in &references {
        if translations.iter().any(|target| targets.commonest(target).is_some())
            && let Some(source_row) = sources.commonest(word)
        {
            scored.push((source_row, translations));
        }
    }

    let words: Vec<&str> = scored.iter().map(|&(row, _)| sources.get(row)).collect();
    // The guesses need not say what made up their scores.
    let is_explained = false;
    let guesses = vector_model.guess(&words, DEEPEST_RANK, is_explained)?;
    let mut results = Vec::new();
    for (guesses, &(source_row, translations)) in guesses.iter().zip(&scored) {
        results.push(judge(source_row, guesses, translations, &lemmas));
    }

    let ranks: Vec<usize> = results.iter().filter_map(|result| result.rank).collect();
    Ok(Evaluation {
        words: references.len(),
        scored: scored.len(),
        coverage: percent(scored.len(), references.len()),
        seeds: scored.iter().filter(|&&(row, _)| vector_model.was_seed(row)).count(),
        of_scored: Accuracy::from_ranks(&ranks, scored.len()),
        all: Accuracy::from_ranks(&ranks, references.len()),
        calibration_error: calibration_error(&results),
        by_frequency: groups(&results, |result| frequency_band(result.source_row)),
        by_signal: groups(&results, |result| GroupLabel { order: 0, name: result.signal.clone() }),
    })
}

/// Compares one word's guesses with its folded `translations` in the test dictionary.
fn judge(
    source_row: usize,
    guesses: &[Guess],
    translations: &[Cow<'_, str>],
    lemmas: &dyn Fn(&str) -> Vec<String>,
) -> WordResult {
    let right_lemmas: Vec<String> = translations.iter().flat_map(|translation| lemmas(translation)).collect();
    let is_right =
        |guess: &Guess| lemmas(&fold(&guess.target)).iter().any(|lemma| right_lemmas.contains(lemma));
    WordResult {
        source_row,
        rank: guesses.iter().position(is_right).map(|index| index + 1),
        probability: guesses.first().map_or(0.0, |first| first.probability),
        signal: guesses.first().map_or("none", |first| &first.signal).to_owned(),
    }
}

/// Says which group a word belongs to. Groups are listed by `order`, and then by name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GroupLabel {
    order: usize,
    name: String,
}

/// The band of frequency ranks that a source row lies in, named like "5001-20000".
fn frequency_band(row: usize) -> GroupLabel {
    let band = BAND_ENDS.partition_point(|&end| end <= row);
    let first = if band == 0 { 1 } else { BAND_ENDS[band - 1] + 1 };
    let is_last = band + 1 == BAND_ENDS.len();
    let name = if is_last { format!("{first}+") } else { format!("{first}-{}", BAND_ENDS[band]) };
    GroupLabel { order: band, name }
}

/// The accuracy of each group of words that have the same label.
fn groups(results: &[WordResult], label: fn(&WordResult) -> GroupLabel) -> Vec<Group> {
    let mut by_label = BTreeMap::<GroupLabel, Vec<&WordResult>>::new();
    for result in results {
        by_label.entry(label(result)).or_default().push(result);
    }

    let mut groups = Vec::new();
    for (label, members) in by_label {
        let ranks: Vec<usize> = members.iter().filter_map(|result| result.rank).collect();
        groups.push(Group {
            name: label.name,
            words: members.len(),
            accuracy: Accuracy::from_ranks(&ranks, members.len()),
        });
    }
    groups
}

/// The expected calibration error: how far the first guesses' probabilities are from how often they
/// are right. The two are compared within each bin of probabilities, and bins count by their size.
fn calibration_error(results: &[WordResult]) -> f64 {
    let mut overconfidence = [0.0; CALIBRATION_BINS];
    for WordResult { probability, rank, .. } in results {
        let bin = ((probability * CALIBRATION_BINS as f32) as usize).min(CALIBRATION_BINS - 1);
        overconfidence[bin] += f64::from(*probability) - f64::from(*rank == Some(1));
    }
    overconfidence.iter().map(|excess| excess.abs()).sum::<f64>() / results.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calibration_error_by_arithmetic() {
        let result = |(probability, rank)| WordResult {
            source_row: 0,
            rank: Some(rank),
            probability,
            signal: String::new(),
        };
        // Half of the guesses at 0.75 are right, and none of those at 0.25. So each bin is off by 0.25.
        assert_eq!(calibration_error(&[(0.75, 1), (0.75, 2), (0.25, 3), (0.25, 2)].map(result)), 0.25);
    }

    #[test]
    fn bands_are_named_by_ranks_from_one() {
        let names = [4999, 5000, 200_000].map(|row| frequency_band(row).name);
        assert_eq!(names, ["1-5000", "5001-20000", "200001+"]);
    }
}
