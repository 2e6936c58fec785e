//! The words to serve: those of the texts, and a model's most frequent.

use std::path::PathBuf;

use crate::lexicon::{Gap, Lexicon, is_offered};
use crate::moses::counts::WordCounts;
use crate::moses::survey::{Depth, Survey};
use crate::moses::system::System;
use crate::propose::Model;
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;

/// Each text's lines, and all their words.
pub fn read(
    texts: &[PathBuf],
    system: &System,
    progress: &dyn Progress,
) -> Result<(Vec<Vec<String>>, WordCounts)> {
    let lines: Vec<Vec<String>> =
        texts.iter().map(|text| system.syntax.read_lines(text, progress)).collect::<Result<_>>()?;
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

/// The model's most frequent source words and the lexicon's, escaped and cased like the table's.
pub fn top_words(
    count: usize,
    model: Option<&Model>,
    lexicon: &Lexicon,
    system: &System,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    if system.syntax.source_factors > 1 {
        return Err(Error::call(
            "the table's sources are factored, and only a text can give a word's factors",
            "use --input",
        ));
    }
    let survey = Survey::of(system, &mut Default::default(), Depth::Words, progress)?;
    let stored = model.and_then(|model| model.guesser.as_ref()).map(|guesser| guesser.vocabulary());
    let is_lower_case = stored.unwrap_or(&survey.vocabulary).is_source_lower_case();
    let inducer = model.map(Model::require_inducer).transpose()?;
    let frequent = inducer.into_iter().flat_map(|inducer| inducer.space().source.words.iter().take(count));
    let is_token = |word: &&str| {
        !word.contains([' ', '\t']) && is_offered(word) && system.syntax.codec.encode(word).is_some()
    };
    let token = |word: &str| {
        survey.shape.escaping().escape(&if is_lower_case { word.to_lowercase() } else { word.to_owned() })
    };
    Ok(frequent.chain(lexicon.entries.keys().map(String::as_str)).filter(is_token).map(token).collect())
}
