//! Finds the words in which two translations of a sentence differ, so that the report's HTML page can
//! highlight them.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::text::tokens;

/// Lines are cut after this many words. A longer line is no sentence, and comparing it would take long.
const MAX_WORDS: usize = 500;

/// Two translations of a sentence, each cut into changed and unchanged stretches.
#[derive(Default)]
pub struct WordDiff {
    pub before: Vec<Stretch>,
    pub after: Vec<Stretch>,
}

/// Adjacent words that are either all changed, or all shared with the other translation.
pub struct Stretch {
    pub text: String,
    pub is_changed: bool,
}

impl WordDiff {
    /// Compares two translations word by word. Words after the first [`MAX_WORDS`] of each are in no stretch.
    pub fn between(before: &str, after: &str) -> Self {
        let [before, after] = [before, after].map(|line| tokens(line).take(MAX_WORDS).collect::<Vec<_>>());

        let mut diff = Self::default();
        for operation in capture_diff_slices(Algorithm::Myers, &before, &after) {
            let is_changed = operation.tag() != DiffTag::Equal;
            push_stretch(&mut diff.before, &before[operation.old_range()], is_changed);
            push_stretch(&mut diff.after, &after[operation.new_range()], is_changed);
        }
        diff
    }

    /// The number of words that only one of the two translations has.
    pub fn changed_words(&self) -> usize {
        let changed = self.before.iter().chain(&self.after).filter(|stretch| stretch.is_changed);
        changed.map(|stretch| tokens(&stretch.text).count()).sum()
    }
}

fn push_stretch(stretches: &mut Vec<Stretch>, words: &[&str], is_changed: bool) {
    if !words.is_empty() {
        stretches.push(Stretch { text: words.join(" "), is_changed });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(stretches: &[Stretch]) -> Vec<(&str, bool)> {
        stretches.iter().map(|stretch| (stretch.text.as_str(), stretch.is_changed)).collect()
    }

    #[test]
    fn only_the_replaced_words_are_changed() {
        let diff = WordDiff::between("the Apfelbaum is old", "the apple tree is old");
        assert_eq!(parts(&diff.before), [("the", false), ("Apfelbaum", true), ("is old", false)]);
        assert_eq!(parts(&diff.after), [("the", false), ("apple tree", true), ("is old", false)]);
    }
}
