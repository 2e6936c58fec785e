//! Which words of two translations differ.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::text::tokens;

#[derive(Debug, PartialEq)]
pub struct Piece {
    pub text: String,
    pub is_changed: bool,
}

pub fn differences(before: &str, after: &str) -> (Vec<Piece>, Vec<Piece>) {
    /// A longer line is no sentence, and comparing all of it would take long.
    const WORDS_SHOWN: usize = 500;
    let [before, after] = [before, after].map(|line| tokens(line).take(WORDS_SHOWN).collect::<Vec<_>>());
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for step in capture_diff_slices(Algorithm::Myers, &before, &after) {
        let piece = |words: &[&str]| {
            (!words.is_empty())
                .then(|| Piece { text: words.join(" "), is_changed: step.tag() != DiffTag::Equal })
        };
        old.extend(piece(&before[step.old_range()]));
        new.extend(piece(&after[step.new_range()]));
    }
    (old, new)
}
