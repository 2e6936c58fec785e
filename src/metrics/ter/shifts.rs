//! Counts TER's edits between a hypothesis and a reference, whose words are given as numbers.
//!
//! A shift moves a block of words to another position, and costs one edit however long the block is. Finding
//! the best set of shifts is NP-complete, so the search is greedy: it applies the shift that lowers the edit
//! distance most, until none lowers it or [`MAX_SHIFTS_TRIED`] is reached. The result is the number of shifts
//! plus the remaining edit distance. The limits and the tie-breaks are sacreBLEU's, since they affect the
//! score.

use std::cmp::Reverse;
use std::ops::Range;

use super::edit_distance::{Alignment, DistanceMatrix};
use crate::sort;

/// The most words that one shift may move.
const MAX_SHIFT_LENGTH: usize = 10;
/// A block's positions in the hypothesis and in the reference may differ by at most this many words.
const MAX_SHIFT_DISTANCE: usize = 50;
/// The search ends once it has listed this many possible shifts, over all rounds of one [`count_edits`]. The
/// round that reaches the limit applies no shift.
const MAX_SHIFTS_TRIED: usize = 1000;

/// Counts the shifts, insertions, deletions and substitutions that turn `hypothesis` into `reference`.
pub fn count_edits(mut hypothesis: Vec<u32>, reference: &[u32]) -> usize {
    if hypothesis.is_empty() || reference.is_empty() {
        return hypothesis.len() + reference.len();
    }

    let mut matrix = DistanceMatrix::new(hypothesis.len(), reference);
    let mut shifts_applied = 0;
    let mut shifts_tried = 0;
    loop {
        // The second argument is the number of leading words whose rows the matrix may keep from its last
        // filling.
        let distance = matrix.fill(&hypothesis, 0);
        let alignment = matrix.align(&hypothesis);
        let shifts = possible_shifts(&hypothesis, reference, &alignment, MAX_SHIFTS_TRIED - shifts_tried);
        shifts_tried += shifts.len();

        if shifts_tried < MAX_SHIFTS_TRIED
            && let Some(best) = best_outcome(shifts, &hypothesis, &mut matrix)
            && best.distance < distance
        {
            hypothesis = best.hypothesis;
            shifts_applied += 1;
        } else {
            return shifts_applied + distance as usize;
        }
    }
}

/// A move of a block of the hypothesis' words to another position.
struct Shift {
    block: Range<usize>,
    /// The position, before the shift, of the word in front of which the block is put. A position from the
    /// block's start to its end has another meaning: see [`Self::apply`].
    destination: usize,
}

impl Shift {
    /// The first position at which the shift may change the hypothesis.
    fn first_change(&self) -> usize {
        self.block.start.min(self.destination)
    }

    fn apply(&self, hypothesis: &[u32]) -> Vec<u32> {
        let Range { start, end } = self.block;
        let length = end - start;
        let mut shifted = hypothesis.to_vec();
        if self.destination < start {
            shifted[self.destination..end].rotate_right(length);
        } else if self.destination > end {
            shifted[start..self.destination].rotate_left(length);
        } else {
            // sacreBLEU takes a destination within the block, or right after it, as the block's new start.
            let new_end = hypothesis.len().min(self.destination + length);
            shifted[start..new_end].rotate_left(length);
        }
        shifted
    }
}

/// The result of trying a shift. Outcomes are compared field by field, and the least is the best. So the
/// lowest distance wins, then the longest block, the earliest block and the earliest destination.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Outcome {
    /// The edit distance after the shift.
    distance: u32,
    block_length: Reverse<usize>,
    block_start: usize,
    destination: usize,
    /// The hypothesis after the shift.
    hypothesis: Vec<u32>,
}

/// Tries each of the `shifts`, and returns the best result. The `matrix` must have been filled for the
/// `hypothesis`, and is overwritten.
fn best_outcome(
    mut shifts: Vec<Shift>,
    hypothesis: &[u32],
    matrix: &mut DistanceMatrix<'_>,
) -> Option<Outcome> {
    // Each try refills the matrix only from the first word that it changes. The shifts whose first change is
    // furthest right are tried first, so that no try needs a row that an earlier try has overwritten.
    sort::by_key(&mut shifts, |shift| Reverse(shift.first_change()));
    let try_shift = |shift: &Shift| {
        let shifted = shift.apply(hypothesis);
        Outcome {
            distance: matrix.fill(&shifted, shift.first_change()),
            block_length: Reverse(shift.block.len()),
            block_start: shift.block.start,
            destination: shift.destination,
            hypothesis: shifted,
        }
    };
    shifts.iter().map(try_shift).min()
}

/// Lists the shifts that are worth trying: those that move a block to where the reference has the same words.
/// The list ends early once it has reached the `limit`, which it may overshoot.
fn possible_shifts(hypothesis: &[u32], reference: &[u32], alignment: &Alignment, limit: usize) -> Vec<Shift> {
    let mut shifts = Vec::new();
    for start in 0..hypothesis.len() {
        let nearby =
            start.saturating_sub(MAX_SHIFT_DISTANCE)..reference.len().min(start + MAX_SHIFT_DISTANCE + 1);
        for reference_start in nearby {
            let word_pairs = hypothesis[start..].iter().zip(&reference[reference_start..]);
            let equal_words =
                word_pairs.take(MAX_SHIFT_LENGTH).take_while(|(one, other)| one == other).count();

            for length in 1..=equal_words {
                let block = start..start + length;
                let reference_block = reference_start..reference_start + length;
                if !may_help(&block, &reference_block, alignment) {
                    continue;
                }
                // `hypothesis_position[j]` is the number of the hypothesis' words that the alignment has used
                // up after the reference's first j words. So these are the places in the hypothesis that
                // correspond to those before, within and after the reference's block. Each distinct one is
                // tried.
                let destinations =
                    &alignment.hypothesis_position[reference_block.start..=reference_block.end];
                for repeats in destinations.chunk_by(|one, other| one == other) {
                    shifts.push(Shift { block: block.clone(), destination: repeats[0] });
                }
            }
            if shifts.len() >= limit {
                return shifts;
            }
        }
    }
    shifts
}

/// Whether moving a `block` of the hypothesis to the equal `reference_block` may save edits. Each of the two
/// must have an unmatched word: one that the alignment substitutes, deletes or inserts. And the first word of
/// `reference_block` must not be aligned to a word of `block`, or inserted right after one, since the block
/// would then be in place already.
fn may_help(block: &Range<usize>, reference_block: &Range<usize>, alignment: &Alignment) -> bool {
    // The place in the hypothesis that corresponds to the one after the first word of `reference_block`.
    let after_first_word = alignment.hypothesis_position[reference_block.start + 1];
    let is_in_place = block.start < after_first_word && after_first_word <= block.end;
    !is_in_place
        && alignment.is_unmatched_in_hypothesis[block.clone()].contains(&true)
        && alignment.is_unmatched_in_reference[reference_block.clone()].contains(&true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shift_of_a_whole_block_is_one_edit() {
        assert_eq!(count_edits(vec![3, 4, 1, 2], &[1, 2, 3, 4]), 1);
        // One shift and one insertion.
        assert_eq!(count_edits(vec![3, 4, 1, 2], &[1, 2, 3, 4, 5]), 2);
        // Two insertions.
        assert_eq!(count_edits(Vec::new(), &[1, 2]), 2);
    }
}
