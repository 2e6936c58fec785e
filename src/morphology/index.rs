//! Finds, in a list of words, those that differ from a given word by a short ending.

use compact_str::CompactString;
use rayon::prelude::*;

use super::{MOST_ADDED, MOST_REMOVED, SHORTEST_STEM, differing_ends, without_accents};
use crate::text::fold;

/// The words in lower case and without accents, sorted, each with its place in the list.
pub struct FormIndex(Vec<(CompactString, usize)>);

impl FormIndex {
    /// Words with digits have no forms, and are left out.
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let inflecting = words.enumerate().filter(|(_, word)| !word.contains(char::is_numeric));
        let mut keys: Vec<(CompactString, usize)> =
            inflecting.map(|(place, word)| (without_accents(&fold(word)).into(), place)).collect();
        keys.par_sort_unstable();
        Self(keys)
    }

    /// The places of the words that may be forms of `base`, in any case. `base` itself is among them.
    pub fn forms_of(&self, base: &str) -> Vec<usize> {
        let base = without_accents(base);
        let near = self.starting_like(&base, MOST_REMOVED);
        near.filter(|(word, _)| differing_ends(&base, word).is_some()).map(|&(_, place)| place).collect()
    }

    /// The places of the words that `form` may be a form of.
    pub fn bases_of(&self, form: &str) -> Vec<usize> {
        let form = without_accents(form);
        let near = self.starting_like(&form, MOST_ADDED);
        near.filter(|(word, _)| differing_ends(word, &form).is_some()).map(|&(_, place)| place).collect()
    }

    /// The words that start like `word` does without its last `letters`.
    fn starting_like<'a>(
        &'a self,
        word: &'a str,
        letters: usize,
    ) -> impl Iterator<Item = &'a (CompactString, usize)> {
        let kept = word.chars().count().saturating_sub(letters).max(SHORTEST_STEM);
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
        assert_eq!(index.forms_of("haus"), [2, 0]);
        assert_eq!(index.bases_of("häusern"), [2, 0]);
        assert!(index.forms_of("ha").is_empty());
    }
}
