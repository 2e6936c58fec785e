//! A stack of the beam search: the hypotheses (partial translations) that cover equally many source words.
//!
//! Hypotheses that any continuation would score alike are recombined into the best of them. A new hypothesis
//! is discarded if it is too far below the best so far (outside the beam). One that was admitted is pruned
//! only if the stack has too many.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::config::MAX_MODELS;
use super::coverage::CoverageId;
use crate::ngrams::State;
use crate::sort;

/// The search graph starts with the hypothesis that has translated nothing, so this is its index.
pub const EMPTY_HYPOTHESIS: u32 = 0;

/// All that the score of a hypothesis' continuations depends on. Hypotheses with equal keys are recombined.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RecombinationKey {
    /// Stands for the set of source words that are translated.
    pub coverage: CoverageId,
    /// An id for what the next phrase's distortion and reordering scores depend on: the last option's span
    /// and its forward reordering scores.
    pub reordering_state: u32,
    /// For each language model, the id of the n-gram that is the next word's context.
    pub states: [State; MAX_MODELS],
}

/// One way to reach a hypothesis: an earlier hypothesis and an option.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The earlier hypothesis' index in the search graph.
    pub from: u32,
    /// The option's index among the sentence's options.
    pub option: u32,
    /// The score of the whole partial translation that ends with this edge.
    pub score: f32,
}

/// A new hypothesis that is offered to a stack.
#[derive(Clone, Copy)]
pub struct Successor {
    pub key: RecombinationKey,
    pub edge: Edge,
    /// The edge's score plus the estimate for the untranslated words (Moses' future cost). Higher is better.
    pub outlook: f32,
}

/// A partial translation that a stack has admitted.
pub struct Hypothesis {
    pub key: RecombinationKey,
    /// The best way to reach the hypothesis.
    pub edge: Edge,
    /// The best edge's score plus the estimate for the untranslated words. Pruning compares this.
    pub outlook: f32,
    /// The worse edges that were recombined into it, if an n-best list needs them.
    pub alternatives: Vec<Edge>,
}

/// The hypotheses that cover the same number of source words.
pub struct Stack {
    hypotheses: Vec<Hypothesis>,
    /// Each key's index in `hypotheses`.
    indices: HashMap<RecombinationKey, usize>,
    /// The most hypotheses that survive pruning. It must be at least 1.
    size: usize,
    /// How far an outlook may be below the best, as a negative number.
    beam: f32,
    keeps_alternatives: bool,
    /// A successor with a lower outlook than this is discarded. It is the best outlook plus `beam`, or the
    /// worst outlook that the last pruning kept if that is higher. So it only rises.
    pub threshold: f32,
}

impl Stack {
    pub fn new(size: usize, beam: f32, keeps_alternatives: bool) -> Self {
        Self {
            hypotheses: Vec::new(),
            indices: HashMap::default(),
            size,
            beam,
            keeps_alternatives,
            threshold: f32::NEG_INFINITY,
        }
    }

    /// Admits a successor, recombines it with a hypothesis that has its key, or discards it.
    pub fn add(&mut self, Successor { key, edge, outlook }: Successor) {
        if outlook < self.threshold {
            return;
        }
        self.threshold = self.threshold.max(outlook + self.beam);
        match self.indices.entry(key) {
            Entry::Vacant(index) => {
                index.insert(self.hypotheses.len());
                self.hypotheses.push(Hypothesis { key, edge, outlook, alternatives: Vec::new() });
            }
            Entry::Occupied(index) => {
                let existing = &mut self.hypotheses[*index.get()];
                let loser = if outlook > existing.outlook {
                    std::mem::replace(&mut existing.edge, edge)
                } else {
                    edge
                };
                existing.outlook = existing.outlook.max(outlook);
                if self.keeps_alternatives {
                    existing.alternatives.push(loser);
                }
            }
        }
        // Like Moses, we let the stack grow to twice its size, so that pruning is rare.
        if self.hypotheses.len() >= 2 * self.size {
            self.prune_to_size();
        }
    }

    fn prune_to_size(&mut self) {
        let (_, worst_kept, _) =
            self.hypotheses.select_nth_unstable_by(self.size - 1, |a, b| b.outlook.total_cmp(&a.outlook));
        self.threshold = self.threshold.max(worst_kept.outlook);
        self.hypotheses.truncate(self.size);
        self.indices.clear();
        self.indices
            .extend(self.hypotheses.iter().enumerate().map(|(index, hypothesis)| (hypothesis.key, index)));
    }

    /// Empties the stack, and returns its `size` best hypotheses, best first. The threshold is not reset.
    pub fn take_best(&mut self) -> Vec<Hypothesis> {
        let mut best = std::mem::take(&mut self.hypotheses);
        self.indices = HashMap::default();
        sort::best_first(&mut best, |hypothesis| hypothesis.outlook);
        best.truncate(self.size);
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hypotheses_are_recombined_and_pruned() {
        let mut stack = Stack::new(2, -10.0, true);
        // -3 is recombined into -1, -12 is outside the beam, and -5 is not among the best two.
        for (coverage, score) in [(1, -3.0), (1, -1.0), (2, -12.0), (3, -5.0), (4, -2.0)] {
            let key = RecombinationKey { coverage, reordering_state: 0, states: [0; MAX_MODELS] };
            stack.add(Successor { key, edge: Edge { from: 0, option: 0, score }, outlook: score });
        }
        let best = stack.take_best();
        assert_eq!(best.iter().map(|hypothesis| hypothesis.edge.score).collect::<Vec<_>>(), [-1.0, -2.0]);
        assert_eq!(best[0].alternatives[0].score, -3.0);
    }
}
