//! Stores a list of lists as two flat arrays, which a model file can hold.
//!
//! The items of all the lists lie end to end in one array, where each list is a *run*. A second array
//! says where each run ends. So `[[a, b], [], [c]]` has the items `[a, b, c]` and the ends `[2, 2, 3]`.

use std::ops::Range;

use super::array::Array;

/// Computes where each run ends, from the runs' lengths.
pub fn ends_of_runs(lengths: impl Iterator<Item = usize>) -> Array<u32> {
    let mut run_ends = Vec::new();
    let mut end = 0;
    for length in lengths {
        end += length as u32;
        run_ends.push(end);
    }
    run_ends.into()
}

/// Whether `run_ends` divides exactly `item_count` items into `run_count` runs.
pub fn are_run_ends(run_ends: &[u32], run_count: usize, item_count: usize) -> bool {
    run_ends.len() == run_count
        && run_ends.is_sorted()
        && run_ends.last().map_or(0, |&end| end as usize) == item_count
}

/// The range of items that make up the run with this index.
pub fn run_range(run_ends: &[u32], index: usize) -> Range<usize> {
    let start = if index == 0 { 0 } else { run_ends[index - 1] };
    start as usize..run_ends[index] as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_begins_where_the_one_before_it_ends() {
        let run_ends = ends_of_runs([2, 0, 1].into_iter());
        assert_eq!([0, 1, 2].map(|index| run_range(&run_ends, index)), [0..2, 2..2, 2..3]);
        assert!(are_run_ends(&run_ends, 3, 3));
        assert!(!are_run_ends(&run_ends, 3, 4));
    }
}
