//! Noticing a text that was not prepared as the table was, and only seems full of unknown words.

use unicode_normalization::UnicodeNormalization;

use super::Unknown;
use crate::error::{Error, Result, quoted};
use crate::progress::Progress;
use crate::text::percent;
use crate::vocabulary::SystemVocabulary;

/// Fewer tokens than this may be a short text's accidents, and only earn a note.
const CONCLUSIVE_TOKENS: usize = 20;

struct Symptom<'a> {
    cause: &'static str,
    /// `None` for what only earns a note, because prepared texts can have it too.
    cure: Option<&'static str>,
    /// The share of a text's tokens, in percent, from which it is no accident.
    share: f64,
    shows_in: &'a dyn Fn(&Unknown) -> bool,
}

/// `tokens` is the text's length. With `is_accepted`, a symptom is only noted.
pub fn check_preparation(
    unknowns: &[Unknown],
    tokens: usize,
    vocabulary: &SystemVocabulary,
    is_accepted: bool,
    progress: &dyn Progress,
) -> Result<()> {
    let sources = &vocabulary.sources;
    let has_capital = |word: &str| word.contains(char::is_uppercase);
    let is_lower_case = vocabulary.is_source_lower_case();
    let is_text_lower_case = !unknowns.iter().any(|unknown| has_capital(&unknown.word));
    let has_loose_marks = |unknown: &Unknown| {
        let bare = unknown.word.trim_matches(|mark| ".,;:!?\"()„“”«»¿¡".contains(mark));
        bare.len() < unknown.word.len() && bare.chars().count() > 2 && sources.commonest(bare).is_some()
    };
    let symptoms = [
        Symptom {
            cause: "is not tokenised",
            cure: Some("run Moses' tokenizer.perl on it"),
            share: 2.0,
            shows_in: &has_loose_marks,
        },
        Symptom {
            cause: "is not escaped as the table is",
            cure: Some(
                "run Moses' escape-special-chars.perl, or deescape-special-chars.perl for a table with raw quotes",
            ),
            share: 0.2,
            shows_in: &|unknown| {
                unknown.word.contains(['&', '\'', '"', '<', '>', '[', ']'])
                    && sources.exact(&unknown.word).is_some()
            },
        },
        Symptom {
            cause: "has capitals, but the table has none",
            cure: Some("run Moses' lowercase.perl on it"),
            share: 2.0,
            shows_in: &|unknown| is_lower_case && has_capital(&unknown.word),
        },
        Symptom {
            cause: "is in lower case, but the table is cased",
            cure: Some("truecase the original text instead"),
            share: 2.0,
            shows_in: &|unknown| {
                is_text_lower_case
                    && sources.exact(&unknown.word).is_none()
                    && sources.commonest(&unknown.word).is_some()
            },
        },
        Symptom {
            cause: "has accents in another Unicode form than the table",
            cure: None,
            share: 0.1,
            shows_in: &|unknown| {
                let forms: [String; 2] = [unknown.word.nfc().collect(), unknown.word.nfd().collect()];
                forms.iter().any(|form| *form != unknown.word && sources.exact(form).is_some())
            },
        },
        Symptom {
            cause: "has a bare CR or a no-break space between words, where Moses does not part them",
            cure: None,
            share: 0.1,
            shows_in: &|unknown| unknown.word.contains(['\r', '\u{a0}']),
        },
    ];
    for Symptom { cause, cure, share, shows_in } in symptoms {
        let shown: Vec<&Unknown> = unknowns.iter().filter(|unknown| shows_in(unknown)).collect();
        let count = shown.iter().map(|unknown| unknown.usage.count).sum();
        if count > 0 && percent(count, tokens) >= share {
            let examples: Vec<String> = shown.iter().take(3).map(|unknown| quoted(&unknown.token)).collect();
            let problem = format!(
                "the text {cause}: {count} of its {tokens} tokens are unknown for that reason, such as {}",
                examples.join(", ")
            );
            if let Some(cure) = cure.filter(|_| count >= CONCLUSIVE_TOKENS && !is_accepted) {
                return Err(Error::job(
                    problem,
                    format!("{cure}; or give --as-is if Moses really gets it like this"),
                ));
            }
            progress.note(&format!("it seems that {problem}"));
        }
    }
    Ok(())
}
