//! The texts to serve, as Moses will read them.

use std::path::PathBuf;

use crate::error::Result;
use crate::lexicon::Gap;
use crate::moses::counts::WordCounts;
use crate::moses::system::System;
use crate::moses::write::Markup;
use crate::progress::Progress;

/// Each text's lines, and all their words.
pub fn read(
    texts: &[PathBuf],
    system: &System,
    is_markup: bool,
    progress: &dyn Progress,
) -> Result<(Vec<Vec<String>>, WordCounts)> {
    let mut lines: Vec<Vec<String>> =
        texts.iter().map(|text| system.syntax.read_lines(text, progress)).collect::<Result<_>>()?;
    if is_markup {
        for (path, lines) in texts.iter().zip(&mut lines) {
            Markup::prepare_text(system, path, lines)?;
        }
    }
    let counts = WordCounts::of(lines.iter().flatten(), &system.syntax);
    Ok((lines, counts))
}

/// The gaps that a byte-order mark stands before, as Moses will see them.
pub fn marked_gaps(
    texts: &[PathBuf],
    gaps: &[Gap],
    system: &System,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let mut tokens = Vec::new();
    for text in texts {
        let Some(token) = system.syntax.marked_first_token(text)? else { continue };
        let path = text.display();
        progress.note(&format!("{path} starts with a byte-order mark, which Moses takes for a letter; save it as UTF-8 without one"));
        tokens.extend(
            gaps.iter().any(|gap| Some(&*gap.token) == token.strip_prefix('\u{feff}')).then_some(token),
        );
    }
    Ok(tokens)
}
