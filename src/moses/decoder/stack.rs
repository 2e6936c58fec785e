//! The hypotheses that cover equally many words: recombined, and cut by beam and by count.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::coverage::CoverageId;
use super::language_model::{MAX_MODELS, State};

/// All that a hypothesis' future depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub coverage: CoverageId,
    pub ending: u32,
    pub states: [State; MAX_MODELS],
}

/// One way to reach a hypothesis.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The hypothesis before, among those that were expanded.
    pub from: u32,
    pub option: u32,
    pub score: f32,
}

/// A hypothesis that is yet to be admitted.
#[derive(Clone, Copy)]
pub struct Successor {
    pub key: Key,
    pub edge: Edge,
    pub outlook: f32,
}

pub struct Hypothesis {
    pub key: Key,
    pub edge: Edge,
    /// With the estimate for the remaining words.
    pub outlook: f32,
    /// The worse edges that were recombined into it, if an n-best list needs them.
    pub alternatives: Vec<Edge>,
}

pub struct Stack {
    hypotheses: Vec<Hypothesis>,
    places: HashMap<Key, usize>,
    size: usize,
    beam: f32,
    keeps_alternatives: bool,
    /// An outlook below this has no chance.
    pub floor: f32,
}

impl Stack {
    pub fn new(size: usize, beam: f32, keeps_alternatives: bool) -> Self {
        Self {
            hypotheses: Vec::new(),
            places: HashMap::default(),
            size,
            beam,
            keeps_alternatives,
            floor: f32::NEG_INFINITY,
        }
    }

    pub fn add(&mut self, Successor { key, edge, outlook }: Successor) {
        if outlook < self.floor {
            return;
        }
        self.floor = self.floor.max(outlook + self.beam);
        match self.places.entry(key) {
            Entry::Vacant(place) => {
                place.insert(self.hypotheses.len());
                self.hypotheses.push(Hypothesis { key, edge, outlook, alternatives: Vec::new() });
            }
            Entry::Occupied(place) => {
                let held = &mut self.hypotheses[*place.get()];
                let loser =
                    if outlook > held.outlook { std::mem::replace(&mut held.edge, edge) } else { edge };
                held.outlook = held.outlook.max(outlook);
                held.alternatives.extend(self.keeps_alternatives.then_some(loser));
            }
        }
        if self.hypotheses.len() >= 2 * self.size {
            self.floor = self.floor.max(
                self.hypotheses
                    .select_nth_unstable_by(self.size - 1, |a, b| b.outlook.total_cmp(&a.outlook))
                    .1
                    .outlook,
            );
            self.hypotheses.truncate(self.size);
            self.places.clear();
            self.places.extend(
                self.hypotheses.iter().enumerate().map(|(place, hypothesis)| (hypothesis.key, place)),
            );
        }
    }

    /// Empties the stack, and returns the survivors, best first.
    pub fn take_best(&mut self) -> Vec<Hypothesis> {
        let mut best = std::mem::take(&mut self.hypotheses);
        self.places = HashMap::default();
        best.sort_by(|a, b| b.outlook.total_cmp(&a.outlook));
        best.truncate(self.size);
        best
    }
}
