//! Tells further references from translations on the command line of `compare`.
//!
//! The shell expands `--reference ref.* before after` to `--reference ref.0 ref.1 before after`. The flag
//! takes one value, so `ref.1` would become the first translation, which is the baseline. Only the names show
//! that it is a reference.

use std::path::{Path, PathBuf};

use lexfill::Progress;

/// Moves the leading `translations` that are named like a reference to the `references`, with a note to the
/// user. If all are named so, none is moved. If none is moved, and the first of several translations has
/// "ref" in its file name, the user gets a note that it is the baseline. `translations` must not be empty.
pub fn reclaim_references(
    references: &mut Vec<PathBuf>,
    translations: &mut Vec<PathBuf>,
    progress: &dyn Progress,
) {
    let is_reference = |path: &&PathBuf| references.iter().any(|reference| are_one_series(reference, path));
    let misplaced = translations.iter().take_while(is_reference).count();
    let first = translations[0].display();
    let first_says_ref =
        translations[0].file_name().is_some_and(|name| name.to_string_lossy().contains("ref"));

    if (1..translations.len()).contains(&misplaced) {
        let baseline = translations[misplaced].display();
        progress.note(&format!("by its name, {first} is one more reference, and {baseline} the baseline"));
        references.extend(translations.drain(..misplaced));
    } else if translations.len() > 1 && first_says_ref {
        progress.note(&format!("{first} is the baseline; a reference needs a --reference of its own"));
    }
}

/// Whether two different paths are the same apart from their digits and any ".", "-" or "_" that is then left
/// at the end, as `test`, `test.0` and `test.1` are. If `one` contains "ref", they may instead differ in one
/// character, as `refA` and `refB` do.
fn are_one_series(one: &Path, other: &Path) -> bool {
    let one = one.to_string_lossy();
    let other = other.to_string_lossy();
    let without_number =
        |name: &str| name.replace(char::is_numeric, "").trim_end_matches(['.', '-', '_']).to_owned();

    let differ_in_number = without_number(&one) == without_number(&other);
    let differing_letters = one.chars().zip(other.chars()).filter(|(a, b)| a != b).count();
    let differ_in_letter = one.contains("ref") && one.len() == other.len() && differing_letters == 1;
    one != other && (differ_in_number || differ_in_letter)
}
