//! A sentence's results in Moses' own formats.

use super::Translation;
use super::config::{Kind, Weighted};
use super::nbest::Path;
use super::options::COPY_PENALTY;
use super::sentence::{Placed, Sentence};
use crate::text::decimal;

pub fn translation(sentence: &Sentence<'_>, line: usize, paths: &[Path]) -> Translation {
    let steps = |path: &Path| -> Vec<&Placed<'_>> {
        path.options.iter().map(|&option| &sentence.placed[option]).collect()
    };
    let nbest_line = |path: &Path| {
        let steps = steps(path);
        let shown = sentence.config.features.iter().filter(|feature| feature.is_tuneable);
        let features: String = shown
            .map(|feature| format!(" {}= {}", feature.name, join(values(sentence, feature, &steps))))
            .collect();
        let has_segmentation = sentence.config.nbest.as_ref().is_some_and(|nbest| nbest.has_segmentation);
        let segmentation =
            if has_segmentation { format!(" |||{}", segmentation(&steps)) } else { String::new() };
        format!(
            "{line} ||| {} |||{features} ||| {}{segmentation}",
            text(sentence, &steps),
            decimal(path.score)
        )
    };
    let copies = sentence.placed.iter().filter(|placed| placed.choice.table.is_none());
    Translation {
        best: paths.first().map(|path| text(sentence, &steps(path))).unwrap_or_default(),
        words: paths.iter().take(1).flat_map(steps).map(|placed| placed.choice.target.len()).sum(),
        nbest: paths
            .iter()
            .take(sentence.config.nbest.as_ref().map_or(0, |nbest| nbest.size))
            .map(nbest_line)
            .collect(),
        unknowns: copies
            .map(|placed| format!("{} ", sentence.options.targets.get(sentence.words[placed.span.first])))
            .collect(),
    }
}

fn join(values: Vec<f32>) -> String {
    // Adding zero turns -0 into 0.
    values.into_iter().map(|value| decimal(value + 0.0)).collect::<Vec<_>>().join(" ")
}

/// Every word is followed by a space.
fn text(sentence: &Sentence<'_>, steps: &[&Placed<'_>]) -> String {
    let mut text = String::new();
    for Placed { choice, span, .. } in steps {
        let mark = if sentence.config.mark_unknown && choice.table.is_none() { "UNK" } else { "" };
        text.extend(choice.target.iter().flat_map(|&word| [mark, sentence.options.targets.get(word), " "]));
        if sentence.config.report_segmentation && !choice.target.is_empty() {
            text += &format!("|{}-{}| ", span.first, span.last);
        }
    }
    text
}

fn segmentation(steps: &[&Placed<'_>]) -> String {
    let range = |first: usize, end: usize| {
        if end > first + 1 { format!("{first}-{}", end - 1) } else { first.to_string() }
    };
    let mut written = 0;
    let pair = |step: &&Placed<'_>| {
        written += step.choice.target.len();
        format!(
            " {}={}",
            range(step.span.first, step.span.last + 1),
            range(written - step.choice.target.len(), written)
        )
    };
    steps.iter().map(pair).collect()
}

/// A feature's values before weighting, found by walking the path again.
fn values(sentence: &Sentence<'_>, feature: &Weighted, steps: &[&Placed<'_>]) -> Vec<f32> {
    let mut values = vec![0.0; feature.weights.len().max(1)];
    let mut state = None;
    for (at, step) in steps.iter().enumerate() {
        let (choice, before) = (step.choice, at.checked_sub(1).map(|before| steps[before]));
        let before_span = before.map(|before| before.span);
        match feature.kind {
            Kind::Distortion => values[0] -= step.span.distance_from(before_span) as f32,
            Kind::WordPenalty => values[0] -= choice.target.len() as f32,
            Kind::PhrasePenalty => values[0] += 1.0,
            Kind::UnknownPenalty if choice.table.is_none() => values[0] += COPY_PENALTY,
            Kind::Table(table) if choice.table == Some(table) => {
                values.iter_mut().zip(&choice.table_scores).for_each(|(sum, score)| *sum += score)
            }
            Kind::UnknownPenalty | Kind::Table(_) => {}
            Kind::LanguageModel(nth) => {
                let model = &sentence.options.language_models[nth].0;
                let state = state.get_or_insert(model.start);
                values[0] += model.score(state, &choice.target);
                if at + 1 == steps.len() && !choice.target.is_empty() {
                    values[0] += model.score_end(*state);
                }
            }
            Kind::Reordering => {
                let (own, previous) = sentence
                    .config
                    .orientations
                    .as_ref()
                    .map_or((None, None), |model| model.columns(before_span, step.span));
                for (placed, column) in [Some(*step).zip(own), before.zip(previous)].into_iter().flatten() {
                    values[column] += sentence.reordering_scores(placed.choice)[column];
                }
            }
        }
    }
    values
}
