//! Stack search. It keeps what Moses' search would keep, but skips the language model for
//! options whose ceiling shows that they would be discarded.

use super::config::Kind;
use super::coverage::{Coverages, Extension};
use super::language_model::{MAX_MODELS, NO_CONTEXT};
use super::nbest::{self, Path};
use super::sentence::Sentence;
use super::stack::{Edge, Hypothesis, Key, Stack};

/// The best translation first, and as many more as an n-best list asks for.
pub fn best_paths(sentence: &Sentence<'_>) -> Vec<Path> {
    let (config, length) = (sentence.config, sentence.words.len());
    let keeps_alternatives = config.nbest.as_ref().is_some_and(|nbest| nbest.size > 1);
    let mut stacks: Vec<Stack> =
        (0..=length).map(|_| Stack::new(config.stack, config.beam, keeps_alternatives)).collect();
    let mut states = [NO_CONTEXT; MAX_MODELS];
    states
        .iter_mut()
        .zip(&sentence.options.language_models)
        .for_each(|(state, (model, _))| *state = model.start);
    stacks[0].add(
        Key { coverage: Coverages::EMPTY, ending: 0, states },
        Edge { from: 0, option: 0, score: 0.0 },
        0.0,
    );

    let search = Search { sentence, distortion_weight: config.weight(Kind::Distortion) };
    let mut coverages = Coverages::new(sentence);
    let mut expanded: Vec<Hypothesis> = Vec::new();
    for covered in 0..length {
        for hypothesis in stacks[covered].take_best() {
            for extension in coverages.extensions(hypothesis.key.coverage).iter() {
                let next = covered + extension.slot.span.last + 1 - extension.slot.span.first;
                search.extend(
                    &hypothesis,
                    expanded.len() as u32,
                    extension,
                    next == length,
                    &mut stacks[next],
                );
            }
            expanded.push(hypothesis);
        }
    }
    let first_complete = expanded.len();
    expanded.extend(stacks[length].take_best());
    nbest::paths(sentence, &expanded, first_complete)
}

struct Search<'a> {
    sentence: &'a Sentence<'a>,
    distortion_weight: f32,
}

impl Search<'_> {
    /// Hypothesis 0 is the empty one.
    fn extend(
        &self,
        hypothesis: &Hypothesis,
        from: u32,
        extension: &Extension<'_>,
        is_complete: bool,
        stack: &mut Stack,
    ) {
        let Sentence { config, options, placed, .. } = self.sentence;
        let before = (from > 0).then(|| &placed[hypothesis.edge.option as usize]);
        let (slot, before_span) = (extension.slot, before.map(|before| before.span));
        let distance = slot.span.distance_from(before_span);
        if config.distortion_limit.is_some_and(|limit| distance > limit) {
            return;
        }
        let (own_column, before_column) =
            config.orientations.as_ref().map_or((None, None), |model| model.columns(before_span, slot.span));
        let leaving = before.zip(before_column).map_or(0.0, |(before, column)| before.reordering[column]);
        let start = hypothesis.edge.score + leaving - self.distortion_weight * distance as f32;
        let best_reordering = own_column.map_or(0.0, |column| slot.best_reordering[column]);

        for (index, option) in slot.options.clone().zip(&placed[slot.options.clone()]) {
            let ceiling = start + option.choice.ceiling + extension.future;
            if ceiling + best_reordering < stack.floor {
                break;
            }
            let reordering = own_column.map_or(0.0, |column| option.reordering[column]);
            if ceiling + reordering < stack.floor {
                continue;
            }
            let (mut score, mut states) = (start + reordering + option.choice.base, hypothesis.key.states);
            for ((model, weight), state) in options.language_models.iter().zip(&mut states) {
                score += weight * model.score(state, &option.choice.target);
                // Moses does not score the sentence's end after an empty phrase.
                if is_complete && !option.choice.target.is_empty() {
                    score += weight * model.score_end(*state);
                }
            }
            let key = Key { coverage: extension.coverage, ending: option.ending, states };
            stack.add(key, Edge { from, option: index as u32, score }, score + extension.future);
        }
    }
}
