//! Which words of two translations differ.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::text::tokens;

#[derive(Debug, PartialEq)]
pub struct Piece {
    pub text: String,
    pub is_changed: bool,
}

pub fn differences(before: &str, after: &str) -> (Vec<Piece>, Vec<Piece>) {
    let (before, after): (Vec<&str>, Vec<&str>) = (tokens(before).collect(), tokens(after).collect());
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
