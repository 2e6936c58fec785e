//! One result of a search: a row and its score.

use std::cmp::Ordering;

/// A row that a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The index of the row among those searched.
    pub row: usize,
    /// How near the row is to the query. Higher is nearer.
    pub score: f32,
}

/// A hit packed into one integer, which sorts as [`Hit::order`] does but faster. The high half encodes the
/// score, and the low half is the row, which must fit in 32 bits.
pub type HitKey = u64;

impl Hit {
    /// Orders hits with the best first. Among equal scores, the earlier row comes first.
    pub fn order(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.row.cmp(&other.row))
    }

    #[inline]
    pub(super) fn key(self) -> HitKey {
        u64::from(flip_positive(self.score.to_bits())) << 32 | self.row as u64
    }

    #[inline]
    pub(super) fn from_key(key: HitKey) -> Self {
        Self { row: key as u32 as usize, score: f32::from_bits(flip_positive((key >> 32) as u32)) }
    }
}

/// Makes a float's bits, read as an integer, rise as the float falls. Those of negative floats already do,
/// and their sign bit puts them after all positive ones. Applying the function twice gives the original bits.
#[inline]
fn flip_positive(bits: u32) -> u32 {
    let is_positive = bits >> 31 == 0;
    if is_positive { bits ^ (u32::MAX >> 1) } else { bits }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_rise_from_the_best_hit_to_the_worst_and_can_be_unpacked() {
        let hits = [(7, 2.5), (1, 0.5), (4, 0.5), (0, 0.0), (9, -0.5), (2, -3.0)];
        let hits = hits.map(|(row, score)| Hit { row, score });
        let keys = hits.map(Hit::key);
        assert!(keys.is_sorted());
        assert_eq!(keys.map(Hit::from_key), hits);
    }
}
