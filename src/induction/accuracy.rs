//! How often a model's best targets hold a test dictionary's translation.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::vector_model::VectorModel;
use crate::error::Result;
use crate::formats::dictionary::Dictionary;
use crate::text::{fold, percent};

/// A translation ranked lower than this adds nothing to the mean reciprocal rank.
const DEEPEST_RANK: usize = 100;
/// Where each band of source frequency ranks ends.
const BANDS: [usize; 5] = [5_000, 20_000, 50_000, 200_000, usize::MAX];
const CALIBRATION_BINS: usize = 10;

/// How often a translation is among the first guesses, in percent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// It is the first.
    pub p1: f64,
    /// It is among the first five.
    pub p5: f64,
    /// It is among the first ten.
    pub p10: f64,
    /// The mean reciprocal rank, down to rank 100.
    pub mrr: f64,
}

impl Accuracy {
    /// `ranks` count from 1, and leave out the words whose translation was not found.
    pub(crate) fn of(ranks: &[usize], words: usize) -> Self {
        let within = |k: usize| percent(ranks.iter().filter(|&&rank| rank <= k).count(), words);
        let mrr = ranks.iter().fold(0.0, |sum, &rank| sum + percent(1, words) / rank as f64);
        Self { p1: within(1), p5: within(5), p10: within(10), mrr }
    }
}

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "P@1 {:.1}, P@5 {:.1}, P@10 {:.1}", self.p1, self.p5, self.p10)
    }
}

/// What [`evaluate`](crate::evaluate) measured. It prints as a table, and serialises with more figures.
#[derive(Debug, Serialize, Deserialize)]
pub struct Evaluation {
    /// The test dictionary's source words.
    pub words: usize,
    /// The words that have a vector, as does one of their translations.
    pub scored: usize,
    coverage: f64,
    /// Scored words that were seeds too, and so flatter the model.
    pub seeds: usize,
    /// Over the scored words.
    #[serde(flatten)]
    pub of_scored: Accuracy,
    /// Over all words.
    pub all: Accuracy,
    /// The first choice's expected calibration error, from 0 to 1.
    pub calibration_error: f64,
    by_frequency: Vec<Group>,
    /// By the signal of the first choice.
    by_signal: Vec<Group>,
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let overall =
            [("scored".to_owned(), self.scored, self.of_scored), ("all".to_owned(), self.words, self.all)];
        let row = |label: &'static str| {
            move |group: &Group| (format!("{label} {}", group.name), group.words, group.accuracy)
        };
        let groups = self.by_frequency.iter().map(row("rank")).chain(self.by_signal.iter().map(row("from")));
        writeln!(f, "{:<20}{:>7}{:>7}{:>7}{:>7}{:>7}", "", "words", "P@1", "P@5", "P@10", "MRR")?;
        for (name, words, Accuracy { p1, p5, p10, mrr }) in overall.into_iter().chain(groups) {
            writeln!(f, "{name:<20}{words:>7}{p1:>7.1}{p5:>7.1}{p10:>7.1}{mrr:>7.1}")?;
        }
        write!(f, "coverage {:.1}%, calibration error {:.3}", self.coverage, self.calibration_error)
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Group {
    name: String,
    words: usize,
    #[serde(flatten)]
    accuracy: Accuracy,
}

/// How one scored word fared.
struct Outcome {
    source_row: usize,
    rank: Option<usize>,
    probability: f32,
    signal: String,
}

/// A test word stands for its most frequent spelling. An answer is right if, in lower case, it
/// shares one of its `lemmas` with a translation.
pub fn evaluate(
    vector_model: &VectorModel,
    test: &Dictionary,
    lemmas: impl Fn(&str) -> Vec<String>,
) -> Result<Evaluation> {
    let (sources, targets) = (&vector_model.space().source.words, &vector_model.space().target.words);
    super::seeds::check_column_order(test, sources, targets)?;
    let mut gold = BTreeMap::<Cow<'_, str>, Vec<Cow<'_, str>>>::new();
    test.pairs.iter().for_each(|pair| gold.entry(fold(&pair.source)).or_default().push(fold(&pair.target)));
    let answerable = gold
        .iter()
        .filter(|(_, translations)| translations.iter().any(|target| targets.commonest(target).is_some()));
    let scored: Vec<_> = answerable
        .filter_map(|(word, translations)| Some((sources.commonest(word)?, translations)))
        .collect();

    let words: Vec<&str> = scored.iter().map(|&(row, _)| sources.get(row)).collect();
    let mut outcomes = Vec::new();
    for (guesses, &(source_row, translations)) in
        vector_model.guess(&words, DEEPEST_RANK, false)?.iter().zip(&scored)
    {
        let wanted: Vec<String> = translations.iter().flat_map(|translation| lemmas(translation)).collect();
        let place = guesses
            .iter()
            .position(|guess| lemmas(&fold(&guess.target)).iter().any(|lemma| wanted.contains(lemma)));
        let (probability, signal) =
            guesses.first().map_or((0.0, "none"), |first| (first.probability, &first.signal));
        outcomes.push(Outcome {
            source_row,
            rank: place.map(|place| place + 1),
            probability,
            signal: signal.to_owned(),
        });
    }
    let ranks: Vec<usize> = outcomes.iter().filter_map(|outcome| outcome.rank).collect();
    Ok(Evaluation {
        words: gold.len(),
        scored: scored.len(),
        coverage: percent(scored.len(), gold.len()),
        seeds: scored.iter().filter(|&&(row, _)| vector_model.was_seed(row)).count(),
        of_scored: Accuracy::of(&ranks, scored.len()),
        all: Accuracy::of(&ranks, gold.len()),
        calibration_error: calibration_error(&outcomes),
        by_frequency: groups(&outcomes, |outcome| band(outcome.source_row)),
        by_signal: groups(&outcomes, |outcome| (0, outcome.signal.clone())),
    })
}

fn band(row: usize) -> (usize, String) {
    let band = BANDS.partition_point(|&end| end <= row);
    let first = band.checked_sub(1).map_or(0, |before| BANDS[before]) + 1;
    (band, if band + 1 == BANDS.len() { format!("{first}+") } else { format!("{first}-{}", BANDS[band]) })
}

/// `key` gives a group's place and its name.
fn groups(outcomes: &[Outcome], key: impl Fn(&Outcome) -> (usize, String)) -> Vec<Group> {
    let mut grouped = BTreeMap::<_, Vec<Option<usize>>>::new();
    outcomes.iter().for_each(|outcome| grouped.entry(key(outcome)).or_default().push(outcome.rank));
    let group = |((_, name), ranks): (_, Vec<Option<usize>>)| Group {
        name,
        words: ranks.len(),
        accuracy: Accuracy::of(&ranks.iter().flatten().copied().collect::<Vec<_>>(), ranks.len()),
    };
    grouped.into_iter().map(group).collect()
}

/// The mean gap between confidence and accuracy, over bins of equal width.
fn calibration_error(outcomes: &[Outcome]) -> f64 {
    let mut excess = [0.0; CALIBRATION_BINS];
    for Outcome { probability, rank, .. } in outcomes {
        excess[((probability * CALIBRATION_BINS as f32) as usize).min(CALIBRATION_BINS - 1)] +=
            f64::from(*probability) - f64::from(*rank == Some(1));
    }
    excess.iter().map(|excess| excess.abs()).sum::<f64>() / outcomes.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accuracy_and_calibration_by_arithmetic() {
        assert_eq!(Accuracy::of(&[1, 2, 10, 20], 5), Accuracy { p1: 20.0, p5: 40.0, p10: 60.0, mrr: 33.0 });
        let outcome = |(probability, rank)| Outcome {
            source_row: 0,
            rank: Some(rank),
            probability,
            signal: String::new(),
        };
        // 0.75 against a half right, and 0.25 against none right.
        assert_eq!(calibration_error(&[(0.75, 1), (0.75, 2), (0.25, 3), (0.25, 2)].map(outcome)), 0.25);
        assert_eq!([band(4999).1, band(5000).1, band(200_000).1], ["1-5000", "5001-20000", "200001+"]);
    }
}
