//! A model's accuracy on a test dictionary.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::model::Model;
use crate::formats::dictionary::Dictionary;
use crate::induction::accuracy::{Evaluation, evaluate};
use crate::support::error::{Error, Result};
use crate::support::language::{Expected, Languages};
use crate::support::progress::Progress;
use crate::support::text::fold;

/// When an answer counts as a test word's translation, beside being equal to it.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct Matching {
    /// Count an answer with the right lemma; each line has a target word and its lemma
    #[arg(long, value_name = "FILE")]
    pub lemmas: Option<PathBuf>,
    /// Count an answer with the right Snowball stem
    #[arg(long)]
    pub stem: bool,
}

impl Matching {
    /// `languages` override the model's.
    pub fn evaluate(
        &self,
        model: &Model,
        test: &Path,
        languages: &Languages,
        progress: &dyn Progress,
    ) -> Result<Evaluation> {
        let stemmer = languages
            .or(&model.languages)
            .target_lang
            .and_then(|language| language.stemmer())
            .filter(|_| self.stem);
        if self.stem && stemmer.is_none() {
            return Err(Error::call(
                "stemming needs a target language that has a Snowball stemmer",
                "give --target-lang, or a file of --lemmas",
            ));
        }
        let mut lemmas = HashMap::<String, Vec<String>>::default();
        for pair in self
            .lemmas
            .as_ref()
            .map(|path| Dictionary::read(path, &Expected::default(), progress))
            .transpose()?
            .iter()
            .flat_map(|listed| &listed.pairs)
        {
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
        let test = Dictionary::read(test, &Expected::stated(&languages.or(&model.languages)), progress)?
            .with_alternatives_apart();
        progress.begin("translating the test words", 0);
        let evaluation = evaluate(model.require_inducer()?, &test, forms)?;
        if evaluation.seeds > 0 {
            progress.note(&format!(
                "{} of the scored words were seeds too, which flatters the model",
                evaluation.seeds
            ));
        }
        Ok(evaluation)
    }
}
