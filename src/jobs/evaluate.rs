//! The `evaluate` command: measures a model's vector model on a test dictionary.
//!
//! Each source word of the dictionary is translated if it and one of its listed translations have vectors,
//! and the result says how often a listed translation is among the first 1, 5 and 10 answers.
//! `induction/accuracy/` does the counting. This file reads the files, and lets an answer also match by its
//! lemma or its stem.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::formats::dictionary::Dictionary;
use crate::induction::accuracy::{self, Evaluation};
use crate::language::{ExpectedLanguages, Languages};
use crate::progress::Progress;
use crate::propose::Model;
use crate::text::fold;

/// The ways in which an answer may match a test word's translation without being equal to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Matching {
    /// A file with a target word and its lemma on each line. An answer then counts if it shares a lemma with
    /// a listed translation. Every word is also a lemma of itself.
    pub lemmas: Option<PathBuf>,
    /// Whether an answer with the right Snowball stem counts.
    pub stem: bool,
}

/// Measures the vector model of `model` on the dictionary `test`. It fails if `model` was trained without
/// vectors. `languages` override those of the model.
pub fn evaluate(
    model: &Model,
    test: &Path,
    matching: &Matching,
    languages: &Languages,
    progress: &dyn Progress,
) -> Result<Evaluation> {
    let languages = languages.or(&model.languages);
    let stemmer = match &languages.target_lang {
        Some(language) if matching.stem => language.stemmer(),
        _ => None,
    };
    if matching.stem && stemmer.is_none() {
        return Err(Error::call(
            "stemming needs a target language that has a Snowball stemmer",
            "give --target-lang, or a file of --lemmas",
        ));
    }
    let lemmas = match &matching.lemmas {
        Some(path) => read_lemmas(path, progress)?,
        None => HashMap::default(),
    };
    // Two folded target words match if they share one of these forms.
    let forms_of = |word: &str| {
        let mut forms = vec![word.to_owned()];
        forms.extend(lemmas.get(word).into_iter().flatten().cloned());
        forms.extend(stemmer.as_ref().map(|stemmer| stemmer.stem(word).into_owned()));
        forms
    };

    // A cell such as "boat, ship" gives a pair for each alternative.
    let test = Dictionary::read(test, &ExpectedLanguages::stated(&languages), progress)?.split_alternatives();
    progress.begin("translating the test words", 0);
    let evaluation = accuracy::evaluate(model.require_vector_model()?, &test, forms_of)?;
    if evaluation.seeds > 0 {
        progress.note(&format!(
            "{} of the scored words were seeds too, which flatters the model",
            evaluation.seeds
        ));
    }
    Ok(evaluation)
}

/// Reads the lemmas of each word, all folded. The file has the format of a dictionary.
fn read_lemmas(path: &Path, progress: &dyn Progress) -> Result<HashMap<String, Vec<String>>> {
    let mut lemmas = HashMap::<String, Vec<String>>::default();
    for pair in &Dictionary::read(path, &ExpectedLanguages::default(), progress)?.pairs {
        lemmas.entry(fold(&pair.source).into_owned()).or_default().push(fold(&pair.target).into_owned());
    }
    Ok(lemmas)
}
