//! Reads the texts that a system is augmented for, and counts the words that Moses will look up in them.

use std::path::PathBuf;

use crate::error::Result;
use crate::lexicon::Gap;
use crate::moses::counts::WordCounts;
use crate::moses::system::System;
use crate::moses::write::Markup;
use crate::progress::Progress;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The input texts of a job.
pub struct Texts {
    /// Each text's lines, decoded from the system's encoding, and without a byte-order mark.
    pub lines_by_text: Vec<Vec<String>>,
    /// The words of all texts together.
    pub counts: WordCounts,
}

impl Texts {
    /// Reads the texts. If the options will be written as markup and the system reads tags already, a line
    /// with an opening bracket outside a tag is also escaped, lest Moses misread it. In that case, a line
    /// that the system reads as a parse tree is an error, since markup would disable its labels.
    pub fn read(
        paths: &[PathBuf],
        system: &System,
        is_markup: bool,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut lines_by_text = Vec::new();
        for path in paths {
            lines_by_text.push(system.syntax.read_lines(path, progress)?);
        }
        if is_markup {
            for (path, lines) in paths.iter().zip(&mut lines_by_text) {
                Markup::prepare_text(system, path, lines)?;
            }
        }
        let counts = WordCounts::of(lines_by_text.iter().flatten(), &system.syntax);
        Ok(Self { lines_by_text, counts })
    }
}

/// Finds the texts that start with a byte-order mark followed by a gap, and returns their first tokens, mark
/// included. Moses takes the mark for a letter, so the gap needs entries in that spelling too. Every text
/// with a mark gets a note, gap or not. A pipe is not checked, since it cannot be read again.
pub fn gaps_after_byte_order_marks(
    paths: &[PathBuf],
    gaps: &[Gap],
    system: &System,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let mut tokens = Vec::new();
    for path in paths {
        let Some(token) = system.syntax.first_token_with_bom(path)? else { continue };
        progress.note(&format!(
            "{} starts with a byte-order mark, which Moses takes for a letter; save it as UTF-8 without one",
            path.display()
        ));
        if gaps.iter().any(|gap| Some(gap.token.as_str()) == token.strip_prefix(BYTE_ORDER_MARK)) {
            tokens.push(token);
        }
    }
    Ok(tokens)
}
