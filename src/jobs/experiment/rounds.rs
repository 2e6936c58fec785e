//! Finds the review sheets that a reviewer has corrected in an experiment's output folder.
//!
//! The first sheet has the name that the settings give, such as `review.xlsx`. Once it has been edited, the
//! next run reads it as corrections, and writes `review-2.xlsx`, and so on. The reviewer may save a sheet
//! in another format, such as `review.ods`, and may add to its name, as in `review (1).xlsx`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::formats::review::{ReviewSheet, is_untouched_sheet};
use crate::formats::sheet::{Sheet, WorkbookNumbers};
use crate::io::is_same_file;
use crate::progress::Silent;
use crate::sort;

/// A sheet may be saved with any of these extensions, or with that of the first sheet.
const EXTENSIONS: [&str; 6] = ["xlsx", "xls", "ods", "csv", "tsv", "txt"];

/// Adds the corrected sheets in `folder` to the `lexicons`, and returns the path for the next sheet. Only the
/// file name of `first_sheet` counts.
pub fn take_corrections(folder: &Path, first_sheet: &Path, lexicons: &mut Vec<PathBuf>) -> Result<PathBuf> {
    let mut corrected = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if let Some(round) = round_of(&path, first_sheet)
            && is_corrected(&path)?
        {
            corrected.push((entry.metadata().and_then(|file| file.modified()).ok(), round, path));
        }
    }
    // Of two sheets of the same round, the one that is named last wins, and so the one that was saved last.
    sort::ascending(&mut corrected);

    let mut name = first_sheet.file_name().unwrap_or_default().to_owned();
    if let Some(last_round) = corrected.iter().map(|&(_, round, _)| round).max() {
        name = first_sheet.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{}", last_round + 1));
        if let Some(extension) = first_sheet.extension() {
            name.push(".");
            name.push(extension);
        }
    }
    for (_, _, path) in corrected {
        if !lexicons.iter().any(|lexicon| is_same_file(lexicon, &path)) {
            lexicons.push(path);
        }
    }
    Ok(folder.join(name))
}

/// Returns the round that a file's name stands for, if it is the name of a sheet.
fn round_of(path: &Path, first_sheet: &Path) -> Option<usize> {
    let extension = path.extension().unwrap_or_default();
    if path.extension() != first_sheet.extension()
        && !EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    {
        return None;
    }
    let suffix = path.file_stem()?.to_str()?.strip_prefix(first_sheet.file_stem()?.to_str()?)?;
    let number = suffix.strip_prefix('-').and_then(|rest| rest.split([' ', '-', '_', '.']).next());
    // A larger number is no round, but perhaps a year.
    Some(number.and_then(|number| number.parse::<u8>().ok()).map_or(1, usize::from))
}

/// Whether the file is a review sheet that someone has changed. One that cannot be read is an error, since
/// it may hold corrections.
fn is_corrected(path: &Path) -> Result<bool> {
    if is_untouched_sheet(path, &|_, _| false) {
        return Ok(false);
    }
    Ok(ReviewSheet::of(&Sheet::load(path, WorkbookNumbers::AllDigits)?, &Silent).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_its_round() {
        let round = |name: &str| round_of(Path::new(name), Path::new("review.xlsx"));
        for name in ["review.xlsx", "review.ODS", "review (1).xlsx", "review-anna.csv", "review-2031-05.xlsx"]
        {
            assert_eq!(round(name), Some(1), "{name}");
        }
        assert_eq!(["review-12.csv", "review-2 done.xlsx"].map(round), [Some(12), Some(2)]);
        assert_eq!(["review.bak", "~$review.xlsx", "old-review.xlsx"].map(round), [None; 3]);
    }
}
