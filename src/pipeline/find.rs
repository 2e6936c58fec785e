//! The unknown words of some texts, with their classes.

use std::cmp::Reverse;
use std::fmt;
use std::path::PathBuf;

use foldhash::HashSet;

use super::model::Model;
use crate::error::Result;
use crate::language::Languages;
use crate::moses::escape::unescape;
use crate::moses::survey::Survey;
use crate::moses::system::System;
use crate::progress::Progress;
use crate::text::{counted, percent};
use crate::unknowns::{Class, Names, Unknown, WordCounts};

/// How many of the table's source words are kept to learn from.
const VOCABULARY_LIMIT: usize = 100_000;

pub struct Findings {
    /// The most frequent first.
    pub unknowns: Vec<Unknown>,
    /// The length of the texts.
    pub tokens: usize,
    pub survey: Survey,
}

impl Findings {
    pub fn extent(&self) -> Extent {
        let tokens_of = |class: Option<Class>| {
            self.unknowns
                .iter()
                .filter(|unknown| class.is_none_or(|class| unknown.class == class))
                .map(|unknown| unknown.count)
                .sum()
        };
        Extent {
            words: self.unknowns.len(),
            unknown_tokens: tokens_of(None),
            name_tokens: tokens_of(Some(Class::Name)),
            tokens: self.tokens,
        }
    }
}

/// How much of a text is unknown.
pub struct Extent {
    pub words: usize,
    pub unknown_tokens: usize,
    pub name_tokens: usize,
    pub tokens: usize,
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { words, unknown_tokens, name_tokens, tokens } = *self;
        write!(
            f,
            "{}: {unknown_tokens} of {} ({:.1}%)",
            counted(words, "unknown word"),
            counted(tokens, "token"),
            percent(unknown_tokens, tokens)
        )?;
        write!(f, ", of which {:.0}% are names", percent(name_tokens, unknown_tokens))
    }
}

/// `languages` override the model's; without either, the text chooses its stop words.
pub fn find(
    system: &System,
    texts: &[PathBuf],
    model: Option<&Model>,
    languages: &Languages,
    progress: &dyn Progress,
) -> Result<Findings> {
    let counts = WordCounts::read(texts, &system.factor_delimiter, progress)?;
    let mut tokens: HashSet<&str> = counts.0.keys().map(String::as_str).collect();
    let survey = Survey::of(system, &mut tokens, VOCABULARY_LIMIT, progress)?;

    let language = languages.or(model.map_or(languages, |model| &model.languages)).source_lang;
    let stop_words =
        language.or_else(|| counts.language()).map(|language| language.stop_words()).unwrap_or_default();
    let names = Names::learn(model.and_then(|model| model.vocabulary.as_ref()).unwrap_or(&survey.vocabulary));
    let classify = |token: &str| {
        let word = unescape(token).into_owned();
        let copy_probability = names.copy_probability(&word);
        let open_class =
            if copy_probability > 0.5 && names.could_be_name(&word) { Class::Name } else { Class::Content };
        let class = Class::by_form(&word, &stop_words).unwrap_or(open_class);
        Unknown { token: token.to_owned(), word, count: counts.0[token], class, copy_probability }
    };
    let mut unknowns: Vec<Unknown> = tokens.into_iter().map(classify).collect();
    unknowns.sort_unstable_by(|a, b| (Reverse(a.count), &a.token).cmp(&(Reverse(b.count), &b.token)));
    Ok(Findings { unknowns, tokens: counts.tokens(), survey })
}
