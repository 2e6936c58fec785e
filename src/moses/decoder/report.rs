//! Formats a sentence's derivations as Moses prints them: the translation, the n-best list and the unknown
//! words. A *derivation* is a sequence of options that translates the whole sentence.
//!
//! A line of the list reads `0 ||| the house  ||| LM0= -9.2 TM0= -1.4 -0.7 ||| -5.1`. The search keeps only
//! total scores, so each feature's values are found here by going through the derivation again.

use super::config::{FeatureKind, WeightedFeature};
use super::nbest::Derivation;
use super::options::COPY_PENALTY;
use super::sentence::{PlacedOption, Sentence};
use crate::text::decimal;

/// One sentence's results, each as Moses would print it.
pub struct Translation {
    /// The best translation, with any marks that `-mark-unknown` and `-report-segmentation` ask for.
    pub best: String,
    /// The number of target words in `best`, without the marks of its segmentation.
    pub words: usize,
    /// The lines of the n-best list.
    pub nbest: Vec<String>,
    /// The line for `-output-unknowns`: each word that got an option to be copied, followed by a space.
    pub unknowns: String,
}

/// Formats the `derivations`, which are best first. `line` is the sentence's number, from 0.
pub fn translation(sentence: &Sentence<'_>, line: usize, derivations: &[Derivation]) -> Translation {
    let best = derivations.first().map(|best| phrases_of(sentence, best)).unwrap_or_default();
    let nbest_size = sentence.config.nbest.as_ref().map_or(0, |nbest| nbest.size);
    // `placed` has the options of all spans, whether used or not. One that comes from no table is the copy of
    // an unknown word. Despite its name, `targets` also gives the spellings of the source words.
    let mut unknowns = String::new();
    for copy in sentence.placed.iter().filter(|placed| placed.option.table.is_none()) {
        unknowns += sentence.options.targets.get(sentence.words[copy.span.first]);
        unknowns.push(' ');
    }
    Translation {
        best: text(sentence, &best),
        words: best.iter().map(|phrase| phrase.option.target.len()).sum(),
        nbest: derivations
            .iter()
            .take(nbest_size)
            .map(|derivation| nbest_line(sentence, line, derivation))
            .collect(),
        unknowns,
    }
}

fn phrases_of<'a>(sentence: &'a Sentence<'a>, derivation: &Derivation) -> Vec<&'a PlacedOption<'a>> {
    derivation.options.iter().map(|&index| &sentence.placed[index]).collect()
}

fn nbest_line(sentence: &Sentence<'_>, line: usize, derivation: &Derivation) -> String {
    let phrases = phrases_of(sentence, derivation);
    let mut features = String::new();
    // As in Moses, the list shows only the features whose weights tuning may change.
    for feature in sentence.config.features.iter().filter(|feature| feature.is_tuneable) {
        // Adding zero turns -0 into 0.
        let values: Vec<String> = feature_values(sentence, feature, &phrases)
            .into_iter()
            .map(|value| decimal(value + 0.0))
            .collect();
        features += &format!(" {}= {}", feature.name, values.join(" "));
    }
    let mut result =
        format!("{line} ||| {} |||{features} ||| {}", text(sentence, &phrases), decimal(derivation.score));
    if sentence.config.nbest.as_ref().is_some_and(|nbest| nbest.has_segmentation) {
        result += &format!(" |||{}", segmentation(&phrases));
    }
    result
}

/// The target words. As in Moses, each is followed by a space. If the settings ask for it, a copied word gets
/// the prefix "UNK", and each phrase that has words is followed by its source positions, as in `|0-1|`.
fn text(sentence: &Sentence<'_>, phrases: &[&PlacedOption<'_>]) -> String {
    let mut text = String::new();
    for PlacedOption { option, span, .. } in phrases {
        let mark = if sentence.config.mark_unknown && option.table.is_none() { "UNK" } else { "" };
        for &word in &option.target {
            text.extend([mark, sentence.options.targets.get(word), " "]);
        }
        if sentence.config.report_segmentation && !option.target.is_empty() {
            text += &format!("|{}-{}| ", span.first, span.last);
        }
    }
    text
}

/// Each phrase's source positions and target positions, as in ` 0-1=0 2=1-2`. A phrase without target words
/// shows the position that the next target word would have.
fn segmentation(phrases: &[&PlacedOption<'_>]) -> String {
    let range = |first: usize, end: usize| {
        if end > first + 1 { format!("{first}-{}", end - 1) } else { first.to_string() }
    };
    let mut text = String::new();
    let mut target_start = 0;
    for PlacedOption { option, span, .. } in phrases {
        let target_end = target_start + option.target.len();
        text += &format!(" {}={}", range(span.first, span.last + 1), range(target_start, target_end));
        target_start = target_end;
    }
    text
}

/// A feature's values for a derivation, before weighting. All scores that are summed here are logarithms.
fn feature_values(
    sentence: &Sentence<'_>,
    feature: &WeightedFeature,
    phrases: &[&PlacedOption<'_>],
) -> Vec<f32> {
    let mut values = vec![0.0; feature.weights.len().max(1)];
    // A language model's state, which stands for the target words so far.
    let mut state = None;
    let mut previous: Option<&PlacedOption<'_>> = None;
    for (index, &phrase) in phrases.iter().enumerate() {
        let option = phrase.option;
        let previous_span = previous.map(|previous| previous.span);
        match feature.kind {
            FeatureKind::Distortion => values[0] -= phrase.span.distance_from(previous_span) as f32,
            FeatureKind::WordPenalty => values[0] -= option.target.len() as f32,
            FeatureKind::PhrasePenalty => values[0] += 1.0,
            FeatureKind::UnknownPenalty if option.table.is_none() => values[0] += COPY_PENALTY,
            FeatureKind::Table(table) if option.table == Some(table) => {
                for (sum, score) in values.iter_mut().zip(&option.table_scores) {
                    *sum += score;
                }
            }
            FeatureKind::UnknownPenalty | FeatureKind::Table(_) => {}
            FeatureKind::LanguageModel(model) => {
                let (model, _) = &sentence.language_models[model];
                let state = state.get_or_insert(model.start);
                values[0] += model.score(state, &option.target);
                // Moses does not score the sentence's end after an empty phrase.
                if index + 1 == phrases.len() && !option.target.is_empty() {
                    values[0] += model.score_end(*state);
                }
            }
            FeatureKind::Reordering(table) => {
                // The orientation of two successive phrases picks a backward score of the second, and a
                // forward score of the first. A model may lack either direction.
                let columns = sentence.reordering_columns(previous_span, phrase.span);
                if let Some(column) = columns.backward {
                    values[column] += sentence.reordering_scores(option, table)[column];
                }
                if let Some((previous, column)) = previous.zip(columns.forward) {
                    values[column] += sentence.reordering_scores(previous.option, table)[column];
                }
            }
        }
        previous = Some(phrase);
    }
    values
}
