//! Estimates a domain's language model, and puts it into a system's ini.
//!
//! If the system has one ARPA model, the two are mixed into one file, which takes its place. Otherwise the
//! domain's model becomes one more feature, and takes a share of the others' weights. Mixing translates a
//! little better, since a word that either model knows is then never penalised as unknown.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::texts::Sample;
use crate::error::{Error, Result};
use crate::io::{GzipWriter, Output};
use crate::moses::ini::Ini;
use crate::moses::paths::absolute_for_moses;
use crate::moses::system::{LanguageModelFeature, System};
use crate::ngrams::{self, BackoffModel, LanguageModel, arpa};
use crate::progress::Progress;
use crate::text::byte_tokens;

const ORDER: usize = 4;
/// The domain's share of the language models approaches this as its text grows.
const HIGHEST_SHARE: f32 = 0.85;
/// A text of this many words gets half of that.
const WORDS_FOR_HALF_SHARE: f32 = 10_000.0;
/// A general model with more n-grams than this is not mixed, which would take over a gigabyte of memory.
const MAX_MIXED_NGRAMS: usize = 12_000_000;
/// A language model that knows the domain deserves more trust. So the models' weight rises by this part of
/// the domain's share.
const RISE_PER_SHARE: f32 = 0.25;
/// One more word costs about this much in a language model's natural logarithm. The word penalty makes up for
/// that, so that the higher weight does not shorten the translations.
const COST_OF_WORD: f32 = 2.0;
/// In a system without any language model, the domain's gets this multiple of the table's weight.
const WEIGHT_IF_FIRST: f32 = 0.6;

/// How a domain's language model has joined the system's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DomainLanguageModel {
    /// Whether it is mixed into the system's model, and not a feature of its own.
    pub is_mixed: bool,
    /// Its share of the mixture, or of the language models' weights.
    pub share: f32,
}

/// Writes the language model of the `text` to `path`, and returns the system that uses it.
pub fn add_language_model(
    system: &System,
    mut ini: Ini,
    text: &Sample,
    path: &Path,
    progress: &dyn Progress,
) -> Result<(System, DomainLanguageModel)> {
    progress.begin("estimating the domain's language model", 0);
    let syntax = &system.syntax;
    let lines: Vec<Vec<u8>> = text
        .lines
        .iter()
        .filter_map(|line| Some(syntax.codec.encode(&syntax.phrase_factors(line, 1))?.into_owned()))
        .collect();
    let mut model = ngrams::estimate(lines.iter().map(|line| byte_tokens(line)), ORDER);

    let share = HIGHEST_SHARE * text.length as f32 / (text.length as f32 + WORDS_FOR_HALF_SHARE);
    let named = absolute_for_moses(path)?;
    let old_weight: f32 = system.language_models.iter().map(|model| model.weight.max(0.0)).sum();
    let factor = 1.0 + RISE_PER_SHARE * share;
    ini.set_word_penalty(system.weight_of("WordPenalty") - (factor - 1.0) * old_weight * COST_OF_WORD);

    let general = model_to_mix_with(system)?;
    if let Some(general) = general {
        model = ngrams::interpolate(model, share, &general.path)?;
        ini.set_argument(general.line, "path", &named);
        ini.set_argument(general.line, "order", &model.order().to_string());
        ini.set_first_weight(general.line, factor * general.weight);
    } else {
        for general in &system.language_models {
            ini.set_first_weight(general.line, factor * (1.0 - share) * general.weight);
        }
        let weight = if old_weight > 0.0 {
            factor * share * old_weight
        } else {
            WEIGHT_IF_FIRST * system.table_weight()
        };
        ini.add_language_model(&named, model.order(), weight);
    }

    write(&model, path.to_owned())?;
    Ok((system.with_ini(ini)?, DomainLanguageModel { is_mixed: general.is_some(), share }))
}

/// The system's only language model, if that is an ARPA file for KenLM, and not too large.
fn model_to_mix_with(system: &System) -> Result<Option<&LanguageModelFeature>> {
    let [only] = &system.language_models[..] else { return Ok(None) };
    let can_mix = only.is_kenlm
        && matches!(LanguageModel::open(&only.path)?, LanguageModel::Arpa(_))
        && arpa::ngram_count(&only.path)? <= MAX_MIXED_NGRAMS;
    Ok(can_mix.then_some(only))
}

fn write(model: &BackoffModel, path: PathBuf) -> Result<()> {
    let mut out = GzipWriter::new(Output::create(&path)?);
    model.write_arpa(&mut out).and_then(|()| out.finish()).map_err(Error::io(&path))?.commit()
}
