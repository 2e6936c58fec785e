//! Keeping a query's best scores while the panels go by.

use super::Hit;
use super::tiles::PANEL_ROWS;

pub trait Picker: Send {
    fn new(k: usize, panels: usize) -> Self;

    fn offer(&mut self, panel: usize, scores: &[f32; PANEL_ROWS]);

    /// The best, among others and in no order.
    fn keys(&self) -> impl Iterator<Item = Key>;
}

/// A hit as one number that sorts as [`Hit::order`] does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    fn new(row: usize, score: f32) -> Self {
        Self(u64::from(Self::flip(score.to_bits())) << 32 | row as u64)
    }

    pub fn hit(self) -> Hit {
        Hit { row: self.0 as u32 as usize, score: f32::from_bits(Self::flip((self.0 >> 32) as u32)) }
    }

    /// Negative floats already count up as they fall; positive ones must be made to.
    fn flip(bits: u32) -> u32 {
        if bits >> 31 == 0 { bits ^ (u32::MAX >> 1) } else { bits }
    }
}

/// Holds the best `k` hits so far, and about as many again that await the next cut.
pub struct Best {
    keys: Vec<Key>,
    k: usize,
    floor: f32,
}

impl Picker for Best {
    fn new(k: usize, _: usize) -> Self {
        Self { keys: Vec::with_capacity(2 * k + PANEL_ROWS), k, floor: f32::MIN }
    }

    fn keys(&self) -> impl Iterator<Item = Key> {
        self.keys.iter().copied()
    }

    #[inline(always)]
    fn offer(&mut self, panel: usize, scores: &[f32; PANEL_ROWS]) {
        // Most panels have no such score, and that is quicker to see than which they are.
        if !scores.iter().fold(false, |is_any, &score| is_any | (score > self.floor)) {
            return;
        }
        let mut above = 0_u64;
        for (at, &score) in scores.iter().enumerate() {
            above |= u64::from(score > self.floor) << at;
        }
        while above != 0 {
            let at = above.trailing_zeros() as usize;
            self.keys.push(Key::new(panel * PANEL_ROWS + at, scores[at]));
            above &= above - 1;
        }
        if self.keys.len() >= 2 * self.k {
            self.floor = self.keys.select_nth_unstable(self.k - 1).1.hit().score;
            self.keys.truncate(self.k);
        }
    }
}

/// Deals the rows out into bins and holds the best of each, which takes no branch (Chern et al. 2022).
/// A hit is lost to a better one in its bin: the first never, and the `k`th one time in five.
pub struct Bins {
    /// The lowest bits of a score tell its panel.
    best: Vec<[f32; PANEL_ROWS]>,
    panel_bits: u32,
}

impl Picker for Bins {
    fn new(k: usize, panels: usize) -> Self {
        const BINS_PER_HIT: usize = 4;
        let sets = (BINS_PER_HIT * k).div_ceil(PANEL_ROWS).next_power_of_two();
        Self { best: vec![[f32::MIN; PANEL_ROWS]; sets], panel_bits: panels.next_power_of_two() as u32 - 1 }
    }

    #[inline(always)]
    fn offer(&mut self, panel: usize, scores: &[f32; PANEL_ROWS]) {
        let set = panel & (self.best.len() - 1);
        for (best, score) in self.best[set].iter_mut().zip(scores) {
            let marked = f32::from_bits(score.to_bits() & !self.panel_bits | panel as u32);
            *best = if marked > *best { marked } else { *best };
        }
    }

    fn keys(&self) -> impl Iterator<Item = Key> {
        let filled =
            self.best.as_flattened().iter().enumerate().filter(|(_, score)| **score > f32::MIN / 2.0);
        filled.map(|(bin, &score)| {
            Key::new((score.to_bits() & self.panel_bits) as usize * PANEL_ROWS + bin % PANEL_ROWS, score)
        })
    }
}
