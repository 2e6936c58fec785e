//! The unknown words of some texts, with their classes.

use std::cmp::Reverse;
use std::path::PathBuf;

use foldhash::HashSet;

use super::languages::Languages;
use super::model::Model;
use crate::error::Result;
use crate::moses::escape::unescape;
use crate::moses::survey::Survey;
use crate::moses::system::System;
use crate::progress::Progress;
use crate::unknowns::{Class, Names, StopWords, Unknown, WordCounts};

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
    pub fn unknown_tokens(&self) -> usize {
        self.unknowns.iter().map(|unknown| unknown.count).sum()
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
        language.map_or_else(|| StopWords::fitting(&counts), |language| StopWords::of(language.code()));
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
