//! Lets a `BinaryHeap` hold any item under a score, and give the highest score first.
//!
//! Floats have no `Ord`, and the items themselves must not be compared, so the order is written by hand.

use std::cmp::Ordering;

/// An item in a priority queue. Of two with equal scores, the one with the greater `tie_break` comes first.
pub struct Queued<T, TieBreak = ()> {
    pub score: f32,
    pub tie_break: TieBreak,
    pub item: T,
}

impl<T> Queued<T> {
    pub fn new(score: f32, item: T) -> Self {
        Self { score, tie_break: (), item }
    }
}

impl<T, TieBreak: Ord> Ord for Queued<T, TieBreak> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.score.total_cmp(&other.score).then(self.tie_break.cmp(&other.tie_break))
    }
}

impl<T, TieBreak: Ord> PartialOrd for Queued<T, TieBreak> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T, TieBreak: Ord> PartialEq for Queued<T, TieBreak> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T, TieBreak: Ord> Eq for Queued<T, TieBreak> {}
