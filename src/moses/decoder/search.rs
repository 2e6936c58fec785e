//! Stack search. It keeps what Moses' search would keep, but skips the language model for
//! options whose ceiling shows that they would be discarded.

use super::config::Kind;
use super::coverage::{Coverages, Extension};
use super::cube::Cubes;
use super::language_model::{MAX_MODELS, NO_CONTEXT};
use super::nbest::{self, Path};
use super::sentence::{Placed, Sentence, Slot};
use super::stack::{Edge, Hypothesis, Key, Stack, Successor};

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
    let key = Key { coverage: Coverages::EMPTY, ending: 0, states };
    stacks[0].add(Successor { key, edge: Edge { from: 0, option: 0, score: 0.0 }, outlook: 0.0 });

    let search = Search { sentence, distortion_weight: config.weight(Kind::Distortion) };
    let (mut coverages, mut cubes) =
        (Coverages::new(sentence), config.pop_limit.map(|limit| Cubes::new(limit, length)));
    let mut expanded: Vec<Hypothesis> = Vec::new();
    for covered in 0..length {
        let first = expanded.len();
        expanded.extend(stacks[covered].take_best());
        if let Some(cubes) = &mut cubes {
            cubes.add(&search, &expanded, first, covered, &mut coverages);
            cubes.fill(&search, &expanded, covered + 1, &mut stacks[covered + 1]);
            continue;
        }
        for (hypothesis, from) in expanded[first..].iter().zip(first as u32..) {
            for extension in coverages.extensions(hypothesis.key.coverage).iter() {
                let next = covered + extension.slot.span.len();
                search
                    .step(hypothesis, from, extension, next)
                    .inspect(|step| step.take_all(&mut stacks[next]));
            }
        }
    }
    let first_complete = expanded.len();
    expanded.extend(stacks[length].take_best());
    nbest::paths(sentence, &expanded, first_complete)
}

pub struct Search<'a> {
    sentence: &'a Sentence<'a>,
    distortion_weight: f32,
}

/// A hypothesis on its way to a span, before an option is chosen.
pub struct Step<'a> {
    sentence: &'a Sentence<'a>,
    hypothesis: &'a Hypothesis,
    from: u32,
    extension: &'a Extension<'a>,
    is_complete: bool,
    score: f32,
    /// Which of an option's reordering scores it will get.
    column: Option<usize>,
}

impl<'a> Search<'a> {
    /// Hypothesis 0 is the empty one.
    fn last_option(&self, hypothesis: &Hypothesis, from: u32) -> Option<&'a Placed<'a>> {
        (from > 0).then(|| &self.sentence.placed[hypothesis.edge.option as usize])
    }

    /// The score with the distortion; `None` past its limit.
    #[inline]
    pub fn after_jump(&self, hypothesis: &Hypothesis, from: u32, slot: &Slot) -> Option<f32> {
        let distance = slot.span.distance_from(self.last_option(hypothesis, from).map(|before| before.span));
        let is_allowed = self.sentence.config.distortion_limit.is_none_or(|limit| distance <= limit);
        is_allowed.then_some(hypothesis.edge.score - self.distortion_weight * distance as f32)
    }

    /// The step will have `covered` so many words.
    #[inline]
    pub fn step<'s>(
        &'s self,
        hypothesis: &'s Hypothesis,
        from: u32,
        extension: &'s Extension<'s>,
        covered: usize,
    ) -> Option<Step<'s>> {
        let (sentence, before) = (self.sentence, self.last_option(hypothesis, from));
        let score = self.after_jump(hypothesis, from, extension.slot)?;
        let orientations = sentence.config.orientations.as_ref();
        let (column, before_column) = orientations.map_or((None, None), |model| {
            model.columns(before.map(|before| before.span), extension.slot.span)
        });
        let score =
            score + before.zip(before_column).map_or(0.0, |(before, column)| before.reordering[column]);
        Some(Step {
            sentence,
            hypothesis,
            from,
            extension,
            is_complete: covered == sentence.words.len(),
            score,
            column,
        })
    }
}

impl Step<'_> {
    fn take_all(&self, stack: &mut Stack) {
        let slot = self.extension.slot;
        let best_start = self.score
            + self.extension.future
            + self.column.map_or(0.0, |column| slot.best_reordering[column]);
        for index in slot.options.clone() {
            if best_start + self.sentence.placed[index].choice.ceiling < stack.floor {
                break;
            }
            if self.ceiling(index) >= stack.floor {
                stack.add(self.take(index));
            }
        }
    }

    /// An outlook that the option cannot beat.
    #[inline]
    pub fn ceiling(&self, index: usize) -> f32 {
        let option = &self.sentence.placed[index];
        self.reordered(option) + option.choice.ceiling + self.extension.future
    }

    #[inline]
    pub fn take(&self, index: usize) -> Successor {
        let option = &self.sentence.placed[index];
        let (mut score, mut states) =
            (self.reordered(option) + option.choice.base, self.hypothesis.key.states);
        for ((model, weight), state) in self.sentence.options.language_models.iter().zip(&mut states) {
            score += weight * model.score(state, &option.choice.target);
            // Moses does not score the sentence's end after an empty phrase.
            if self.is_complete && !option.choice.target.is_empty() {
                score += weight * model.score_end(*state);
            }
        }
        Successor {
            key: Key { coverage: self.extension.coverage, ending: option.ending, states },
            edge: Edge { from: self.from, option: index as u32, score },
            outlook: score + self.extension.future,
        }
    }

    fn reordered(&self, option: &Placed<'_>) -> f32 {
        self.score + self.column.map_or(0.0, |column| option.reordering[column])
    }
}
