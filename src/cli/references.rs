//! In `--reference ref.0 ref.1 before after`, only their names tell where the references end.

use std::path::{Path, PathBuf};

use lexfill::Progress;

pub fn take_more(references: &mut Vec<PathBuf>, translations: &mut Vec<PathBuf>, progress: &dyn Progress) {
    let is_reference =
        |path: &&PathBuf| references.iter().any(|reference| are_numbered_alike(reference, path));
    let (more, first) = (translations.iter().take_while(is_reference).count(), translations[0].display());
    if (1..translations.len()).contains(&more) {
        progress.note(&format!(
            "by its name, {first} is one more reference, and {} the baseline",
            translations[more].display()
        ));
        references.extend(translations.drain(..more));
    } else if translations.len() > 1
        && translations[0].file_name().is_some_and(|name| name.to_string_lossy().contains("ref"))
    {
        progress.note(&format!("{first} is the baseline; a reference needs a --reference of its own"));
    }
}

/// Whether two names differ, but only in a number or, where they say "ref", in one letter.
fn are_numbered_alike(one: &Path, other: &Path) -> bool {
    let [one, other] = [one, other].map(|path| path.to_string_lossy());
    let [bare, other_bare] = [&one, &other]
        .map(|name| name.replace(char::is_numeric, "").trim_end_matches(['.', '-', '_']).to_owned());
    let differing = one.chars().zip(other.chars()).filter(|(a, b)| a != b).count();
    one != other
        && (bare == other_bare || (one.contains("ref") && one.len() == other.len() && differing == 1))
}
