//! A model's accuracy on a test dictionary.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::formats::dictionary::Dictionary;
use crate::induction::accuracy::{self, Evaluation};
use crate::language::{Expected, Languages};
use crate::progress::Progress;
use crate::propose::Model;
use crate::text::fold;

/// When an answer counts as a test word's translation, beside being equal to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Matching {
    /// Count an answer with the right lemma; each line has a target word and its lemma.
    pub lemmas: Option<PathBuf>,
    /// Count an answer with the right Snowball stem.
    pub stem: bool,
}

/// Measures a model's vectors on the dictionary `test`. `languages` override the model's.
pub fn evaluate(
    model: &Model,
    test: &Path,
    matching: &Matching,
    languages: &Languages,
    progress: &dyn Progress,
) -> Result<Evaluation> {
    let languages = languages.or(&model.languages);
    let stemmer =
        languages.target_lang.as_ref().and_then(|language| language.stemmer()).filter(|_| matching.stem);
    if matching.stem && stemmer.is_none() {
        return Err(Error::call(
            "stemming needs a target language that has a Snowball stemmer",
            "give --target-lang, or a file of --lemmas",
        ));
    }
    let listed = matching
        .lemmas
        .as_ref()
        .map(|path| Dictionary::read(path, &Expected::default(), progress))
        .transpose()?;
    let mut lemmas = HashMap::<String, Vec<String>>::default();
    for pair in listed.iter().flat_map(|listed| &listed.pairs) {
        lemmas.entry(fold(&pair.source).into_owned()).or_default().push(fold(&pair.target).into_owned());
    }
    let forms = |word: &str| {
        let stem = stemmer.iter().map(|stemmer| stemmer.stem(word).into_owned());
        [word.to_owned()]
            .into_iter()
            .chain(lemmas.get(word).into_iter().flatten().cloned())
            .chain(stem)
            .collect()
    };
    let test = Dictionary::read(test, &Expected::stated(&languages), progress)?.with_alternatives_apart();
    progress.begin("translating the test words", 0);
    let evaluation = accuracy::evaluate(model.require_vector_model()?, &test, forms)?;
    if evaluation.seeds > 0 {
        progress.note(&format!(
            "{} of the scored words were seeds too, which flatters the model",
            evaluation.seeds
        ));
    }
    Ok(evaluation)
}
