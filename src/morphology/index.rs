//! Finds, in a list of words, those that differ from a given word by a short ending.
//!
//! Forms of one word start alike, so they lie together once the list is sorted. A binary search finds that
//! stretch, and only its words are compared. Case and accents are ignored: "haus" finds "Häuser".
//!
//! A *base* here is a dictionary form. A form of it keeps at least [`SHORTEST_STEM`] of its first letters,
//! drops at most [`MOST_REMOVED`], and adds at most [`MOST_ADDED`]. `differing_ends(base, form)` is `Some`
//! for just such a pair. Results are in the index's alphabetical order.

use compact_str::CompactString;
use rayon::slice::ParallelSliceMut;

use super::ending::{MOST_ADDED, MOST_REMOVED, SHORTEST_STEM, differing_ends, without_accents};
use crate::text::fold;

/// A list's words, folded and without accents, in alphabetical order. Each has its index in the list.
pub struct FormIndex(Vec<(CompactString, usize)>);

impl FormIndex {
    /// Indexes the words. Those with digits have no forms, and are left out.
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut keys: Vec<(CompactString, usize)> = Vec::new();
        for (index, word) in words.enumerate() {
            if !word.contains(char::is_numeric) {
                keys.push((without_accents(&fold(word)).into(), index));
            }
        }
        keys.par_sort_unstable();
        Self(keys)
    }

    /// Returns the indices of the words that may be forms of the folded `base`, or are `base` itself.
    pub fn forms_of(&self, base: &str) -> Vec<usize> {
        let base = without_accents(base);
        let near = self.starting_like(&base, MOST_REMOVED);
        near.filter(|(word, _)| differing_ends(&base, word).is_some()).map(|&(_, index)| index).collect()
    }

    /// Returns the indices of the words that the folded `form` may be a form of, or that are `form` itself.
    pub fn bases_of(&self, form: &str) -> Vec<usize> {
        let form = without_accents(form);
        let near = self.starting_like(&form, MOST_ADDED);
        near.filter(|(word, _)| differing_ends(word, &form).is_some()).map(|&(_, index)| index).collect()
    }

    /// Lists the words that start with `word` less its last `ignored` letters. At least [`SHORTEST_STEM`]
    /// letters are kept, and a `word` that is shorter than that finds nothing.
    fn starting_like<'a>(
        &'a self,
        word: &'a str,
        ignored: usize,
    ) -> impl Iterator<Item = &'a (CompactString, usize)> {
        let kept = word.chars().count().saturating_sub(ignored).max(SHORTEST_STEM);
        let end = word.char_indices().nth(kept).map_or(word.len(), |(end, _)| end);
        let start = &word[..end];
        let is_long_enough = start.chars().count() >= SHORTEST_STEM;
        let first = self.0.partition_point(|(other, _)| other.as_str() < start);
        self.0[first..].iter().take_while(move |(other, _)| is_long_enough && other.starts_with(start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_by_their_start_in_any_case_and_with_any_accents() {
        let index = FormIndex::new(["Häuser", "Hase", "Haus", "Haushaltsplan", "Haus2"].into_iter());
        // "Hase" shares too few letters, "Haushaltsplan" adds too many, and "Haus2" has a digit.
        assert_eq!(index.forms_of("haus"), [2, 0]);
        assert_eq!(index.bases_of("häusern"), [2, 0]);
        assert!(index.forms_of("ha").is_empty());
    }
}
