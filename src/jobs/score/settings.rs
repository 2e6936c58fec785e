//! The settings of `score`, under the names of sacreBLEU's flags.
//!
//! This file also builds the metrics that the settings ask for, with sacreBLEU's defaults.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::io::Codec;
use crate::metrics::resample::RESAMPLES;
use crate::metrics::{Bleu, Chrf, Metric, Smoothing, Ter, Tokenizer};
use crate::sort;

/// Approximate randomisation makes this many trials by default, as in sacreBLEU.
const DEFAULT_RANDOMISATION_TRIALS: usize = 10_000;

/// A metric that [`score`](crate::score) can compute.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum MetricName {
    /// Precision of word n-grams (Papineni et al. 2002)
    Bleu,
    /// F-score of character n-grams (Popović 2015)
    Chrf,
    /// Translation edit rate (Snover et al. 2006)
    Ter,
}

/// The format in which scores are printed.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    /// A JSON object for each metric, or for each system
    #[default]
    Json,
    /// A line for each metric, or a table of systems
    Text,
    /// The table of systems, for LaTeX
    Latex,
    /// The line of Moses' multi-bleu.perl, which does not tokenise
    MultiBleu,
}

/// The settings of [`score`](crate::score).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Measuring {
    /// The metrics to compute; by default, BLEU alone.
    pub metrics: Vec<MetricName>,
    /// The language pair, such as `en-zh`. Its target language chooses BLEU's default tokeniser.
    pub language_pair: Option<String>,
    /// The number of references on each line, if they are all in one file with tabs between them.
    pub num_refs: Option<std::num::NonZeroU16>,
    /// The files' encoding; by default, utf-8.
    pub encoding: Option<Codec>,
    /// Whether to score each sentence by itself.
    pub sentence_level: bool,
    /// BLEU's settings.
    #[serde(flatten)]
    pub bleu: BleuSettings,
    /// chrF's settings.
    #[serde(flatten)]
    pub chrf: ChrfSettings,
    /// TER's settings.
    #[serde(flatten)]
    pub ter: TerSettings,
    /// The confidence interval or significance test to compute.
    #[serde(flatten)]
    pub resampling: Resampling,
    /// How the result prints.
    #[serde(flatten)]
    pub printing: Printing,
}

/// How BLEU is computed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct BleuSettings {
    /// How a line is split into words. The default is none for the format multi-bleu, and otherwise 13a, or
    /// zh for Chinese. Japanese and Korean then have no default, since sacreBLEU's needs MeCab.
    pub tokenize: Option<Tokenizer>,
    /// Whether to ignore case.
    pub lowercase: bool,
    /// How to smooth the n-gram precisions, so that an order without a match does not make the score zero.
    /// The format multi-bleu ignores this, and never smooths.
    pub smooth_method: Smoothing,
    /// The constant of the smoothing methods `floor` and `add-k`; by default, 0.1 and 1.
    pub smooth_value: Option<f64>,
    /// Whether to leave out the warning about translations that look tokenised.
    pub force: bool,
}

/// How chrF is computed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct ChrfSettings {
    /// The length of the longest character n-grams; by default, 6.
    pub chrf_char_order: Option<u8>,
    /// The length of the longest word n-grams; by default, 0. chrF++ has 2.
    pub chrf_word_order: Option<u8>,
    /// How many times as much recall counts as precision; by default, 2.
    pub chrf_beta: Option<u32>,
    /// Whether to count whitespace as characters.
    pub chrf_whitespace: bool,
    /// Whether to ignore case.
    pub chrf_lowercase: bool,
    /// Whether to average the F-scores of the n-gram orders, as chrF++.py does, instead of taking one F-score
    /// of their mean precision and mean recall.
    pub chrf_eps_smoothing: bool,
}

/// How TER is computed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct TerSettings {
    /// Whether case matters.
    pub ter_case_sensitive: bool,
    /// Whether to normalise the text and split off punctuation.
    pub ter_normalized: bool,
    /// Whether to drop punctuation.
    pub ter_no_punct: bool,
    /// Whether `ter_normalized` and `ter_no_punct` also apply to Chinese characters and their punctuation.
    pub ter_asian_support: bool,
}

/// Which confidence interval or significance test is wanted.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Resampling {
    /// Whether to give a single system's 95% confidence interval, by bootstrap resampling.
    pub confidence: bool,
    /// The number of resamples for `confidence`; by default, 1000.
    pub confidence_n: Option<u32>,
    /// Whether to test each system against the first by paired bootstrap.
    pub paired_bs: bool,
    /// The number of resamples for `paired_bs`; by default, 1000.
    pub paired_bs_n: Option<u32>,
    /// Whether to test each system against the first by approximate randomisation.
    pub paired_ar: bool,
    /// The number of trials for `paired_ar`; by default, 10000.
    pub paired_ar_n: Option<u32>,
}

/// How the results of `score`, its [`Measures`](crate::Measures), are printed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Printing {
    /// The output format.
    pub format: Style,
    /// Whether to print nothing but the scores.
    pub score_only: bool,
    /// The number of decimals; by default, 1.
    pub width: Option<u8>,
    /// Whether to abbreviate the names in the signatures.
    pub short: bool,
}

impl Resampling {
    /// Whether each system is tested against the first, by either method.
    pub(super) fn is_paired(&self) -> bool {
        self.paired_bs || self.paired_ar
    }

    /// The number of bootstrap resamples to draw, for the paired bootstrap or else for the confidence
    /// interval. It is `None` if neither is wanted, or if the interval is to have just one resample.
    pub(super) fn bootstrap_resamples(&self) -> Option<usize> {
        if self.paired_bs {
            return Some(count_or(self.paired_bs_n, RESAMPLES));
        }
        // A single resample gives no interval.
        let resamples = count_or(self.confidence_n, RESAMPLES);
        (self.confidence && resamples > 1).then_some(resamples)
    }

    /// The number of trials of approximate randomisation, or `None` if that test is not wanted.
    pub(super) fn randomisation_trials(&self) -> Option<usize> {
        self.paired_ar.then(|| count_or(self.paired_ar_n, DEFAULT_RANDOMISATION_TRIALS))
    }
}

/// As in sacreBLEU, a count of zero stands for the default.
fn count_or(count: Option<u32>, default: usize) -> usize {
    match count {
        None | Some(0) => default,
        Some(count) => count as usize,
    }
}

impl Measuring {
    /// Builds the wanted metrics, each once. As in sacreBLEU, they are in alphabetical order, except that
    /// a paired test keeps the order in which they were named.
    pub(super) fn metrics(&self) -> Result<Vec<Box<dyn Metric>>> {
        let mut names = if self.metrics.is_empty() { vec![MetricName::Bleu] } else { self.metrics.clone() };
        if !self.resampling.is_paired() {
            // The variants are declared in alphabetical order.
            sort::by_key(&mut names, |&name| name as u8);
        }

        let mut metrics: Vec<Box<dyn Metric>> = Vec::new();
        for (index, name) in names.iter().enumerate() {
            if !names[..index].contains(name) {
                metrics.push(match name {
                    MetricName::Bleu => Box::new(self.bleu()?),
                    MetricName::Chrf => Box::new(self.chrf()?),
                    MetricName::Ter => Box::new(self.ter()),
                });
            }
        }
        Ok(metrics)
    }

    /// Whether the files are read as bytes, as by multi-bleu.perl, which knows nothing of Unicode. That holds
    /// for its format unless the user names a tokeniser.
    pub(super) fn is_bytewise(&self) -> bool {
        self.printing.format == Style::MultiBleu && self.bleu.tokenize.is_none()
    }

    pub(super) fn bleu(&self) -> Result<Bleu> {
        let is_multi_bleu = self.printing.format == Style::MultiBleu;
        Ok(Bleu {
            tokenizer: self.bleu_tokenizer()?,
            is_lower_case: self.bleu.lowercase,
            smoothing: if is_multi_bleu { Smoothing::None } else { self.bleu.smooth_method },
            smoothing_value: self.bleu.smooth_value,
            // As in sacreBLEU, a sentence's BLEU leaves out the n-gram orders that it is too short to have.
            uses_effective_order: self.sentence_level,
        })
    }

    /// Returns the tokeniser that the user named, or else none for the format multi-bleu, or else sacreBLEU's
    /// choice for the target language. It fails if that choice needs MeCab, or if the language pair has no
    /// target.
    fn bleu_tokenizer(&self) -> Result<Tokenizer> {
        let no_target = || Error::call("the language pair lacks its target", "write it as -l en-de");
        let target = match &self.language_pair {
            Some(pair) => Some(pair.split('-').nth(1).ok_or_else(no_target)?),
            None => None,
        };
        match (self.bleu.tokenize, target) {
            (Some(tokenizer), _) => Ok(tokenizer),
            _ if self.is_bytewise() => Ok(Tokenizer::None),
            (None, Some("zh")) => Ok(Tokenizer::Zh),
            (None, Some(language @ ("ja" | "ko"))) => Err(Error::call(
                format!("sacreBLEU's tokeniser for this language, {language}-mecab, needs MeCab"),
                "give -tok char, or segment the text and give -tok none",
            )),
            (None, _) => Ok(Tokenizer::Mteval13a),
        }
    }

    fn chrf(&self) -> Result<Chrf> {
        let default = Chrf::default();
        let settings = &self.chrf;
        let chrf = Chrf {
            char_order: settings.chrf_char_order.map_or(default.char_order, usize::from),
            word_order: settings.chrf_word_order.map_or(default.word_order, usize::from),
            beta: settings.chrf_beta.unwrap_or(default.beta),
            counts_whitespace: settings.chrf_whitespace,
            is_lower_case: settings.chrf_lowercase,
            uses_epsilon_smoothing: settings.chrf_eps_smoothing,
        };
        let counts_per_sentence = chrf.width();
        if counts_per_sentence == 0 {
            return Err(Error::call("chrF has no n-grams to count", "give an order of 1 or more"));
        }
        Ok(chrf)
    }

    fn ter(&self) -> Ter {
        Ter {
            is_cased: self.ter.ter_case_sensitive,
            is_normalised: self.ter.ter_normalized,
            drops_punctuation: self.ter.ter_no_punct,
            supports_asian_scripts: self.ter.ter_asian_support,
        }
    }
}
