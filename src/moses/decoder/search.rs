//! The beam search for one sentence.
//!
//! There is a stack for each number of translated source words. Each in turn is pruned, and its hypotheses
//! are extended into later stacks: by every option in the full search, or by the most promising ones with
//! cube pruning. The survivors of all stacks form the search graph.

use super::config::MAX_MODELS;
use super::coverage::Coverages;
use super::cube::CubePruning;
use super::expansion::Expander;
use super::nbest::{self, Derivation};
use super::sentence::Sentence;
use super::stack::{EMPTY_HYPOTHESIS, Edge, Hypothesis, RecombinationKey, Stack, Successor};
use crate::ngrams::NO_CONTEXT;

/// Returns the best derivation, followed by the next best up to the size of an n-best list. A derivation is a
/// sequence of options that translates the whole sentence.
pub fn best_derivations(sentence: &Sentence<'_>) -> Vec<Derivation> {
    let config = sentence.config;
    let length = sentence.words.len();
    // An n-best list needs the worse hypotheses that recombination would discard.
    let keeps_alternatives = config.nbest.as_ref().is_some_and(|nbest| nbest.size > 1);
    let mut stacks: Vec<Stack> =
        (0..=length).map(|_| Stack::new(config.stack_size, config.beam, keeps_alternatives)).collect();
    stacks[0].add(empty_hypothesis(sentence));

    let expander = Expander::new(sentence);
    // A coverage is the set of source words that a hypothesis has translated.
    let mut coverages = Coverages::new(sentence);
    // The pop limit is how many hypotheses cube pruning makes for a stack. Without one, the search is full.
    let mut cube_pruning = config.pop_limit.map(|limit| CubePruning::new(limit, length));
    let mut graph: Vec<Hypothesis> = Vec::new();
    for covered in 0..length {
        let first_new = graph.len();
        graph.extend(stacks[covered].take_best());
        if let Some(cube_pruning) = &mut cube_pruning {
            // A grid pairs hypotheses with the options for a span. All grids that lead to the next stack are
            // now known, so that stack can be filled with their best pairs.
            cube_pruning.add_grids(&expander, &graph, first_new, covered, &mut coverages);
            cube_pruning.fill(&expander, &graph, covered + 1, &mut stacks[covered + 1]);
            continue;
        }
        for (hypothesis, index) in graph[first_new..].iter().zip(first_new as u32..) {
            // An extension is an untranslated span that may come next, with its options.
            for extension in coverages.extensions(hypothesis.key.coverage).iter() {
                let covered_after = covered + extension.span_options.span.len();
                // The expansion holds what the span's options share, such as the cost of the jump to the
                // span. There is none beyond the distortion limit.
                if let Some(expansion) = expander.expansion(hypothesis, index, extension, covered_after) {
                    expansion.add_successors(&mut stacks[covered_after]);
                }
            }
        }
    }

    let first_complete = graph.len();
    graph.extend(stacks[length].take_best());
    nbest::derivations(sentence, &graph, first_complete)
}

/// The hypothesis that has translated nothing. Its edge to a predecessor is never followed, and its outlook
/// (the score that pruning compares) has no rival, so both hold dummy values.
fn empty_hypothesis(sentence: &Sentence<'_>) -> Successor {
    // Each language model starts in its state after `<s>`. The array's other places are unused.
    let mut states = [NO_CONTEXT; MAX_MODELS];
    for (state, (model, _)) in states.iter_mut().zip(&sentence.language_models) {
        *state = model.start;
    }
    Successor {
        key: RecombinationKey { coverage: Coverages::EMPTY, reordering_state: 0, states },
        edge: Edge { from: EMPTY_HYPOTHESIS, option: 0, score: 0.0 },
        outlook: 0.0,
    }
}
