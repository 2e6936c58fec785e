//! The settings of `score`, under the names of sacreBLEU's flags.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::io::Codec;
use crate::metrics::resample::RESAMPLES;
use crate::metrics::{Bleu, Chrf, Metric, Smoothing, Ter, Tokenizer};

const SWAPS: usize = 10_000;

/// A metric that [`score`](crate::score) has.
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
    /// Papineni et al. 2002
    Bleu,
    /// Popović 2015
    Chrf,
    /// Snover et al. 2006
    Ter,
}

/// How scores are printed.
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
    /// An object for each metric, or for each system
    #[default]
    Json,
    /// A line for each metric, or a table of systems
    Text,
    /// The table for LaTeX
    Latex,
    /// The line of Moses' multi-bleu.perl, which does not tokenise
    MultiBleu,
}

/// The settings of [`score`](crate::score).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Measuring {
    /// By default, BLEU alone.
    pub metrics: Vec<MetricName>,
    /// As `en-zh`. The target chooses BLEU's tokeniser.
    pub language_pair: Option<String>,
    /// The one file of references has so many on each line, with tabs between them.
    pub num_refs: Option<std::num::NonZeroU16>,
    /// Of the files; by default, utf-8.
    pub encoding: Option<Codec>,
    /// Score each sentence by itself.
    pub sentence_level: bool,
    /// BLEU's own.
    #[serde(flatten)]
    pub bleu: BleuSettings,
    /// chrF's own.
    #[serde(flatten)]
    pub chrf: ChrfSettings,
    /// TER's own.
    #[serde(flatten)]
    pub ter: TerSettings,
    /// Intervals and tests.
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
    /// By default, 13a, or zh for Chinese.
    pub tokenize: Option<Tokenizer>,
    /// Ignore case.
    pub lowercase: bool,
    /// What an order without a match counts as.
    pub smooth_method: Smoothing,
    /// For `floor` and `add-k`.
    pub smooth_value: Option<f64>,
    /// Say nothing of translations that look tokenised.
    pub force: bool,
}

/// How chrF is computed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct ChrfSettings {
    /// By default, 6.
    pub chrf_char_order: Option<u8>,
    /// By default, 0; chrF++ has 2.
    pub chrf_word_order: Option<u8>,
    /// How many times as much recall counts as precision; by default, 2.
    pub chrf_beta: Option<u32>,
    /// Count blanks as characters.
    pub chrf_whitespace: bool,
    /// Ignore case.
    pub chrf_lowercase: bool,
    /// Average every order's own score, as chrF++.py does.
    pub chrf_eps_smoothing: bool,
}

/// How TER is computed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct TerSettings {
    /// Heed case.
    pub ter_case_sensitive: bool,
    /// Split off punctuation.
    pub ter_normalized: bool,
    /// Drop punctuation.
    pub ter_no_punct: bool,
    /// Do either to Chinese characters and their punctuation too.
    pub ter_asian_support: bool,
}

/// Which interval or test is wanted.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Resampling {
    /// One system's 95% interval, by bootstrap.
    pub confidence: bool,
    /// Its resamples; by default, 1000.
    pub confidence_n: Option<u32>,
    /// Test each system against the first by paired bootstrap.
    pub paired_bs: bool,
    /// Its resamples; by default, 1000.
    pub paired_bs_n: Option<u32>,
    /// Test each system against the first by approximate randomisation.
    pub paired_ar: bool,
    /// Its trials; by default, 10000.
    pub paired_ar_n: Option<u32>,
}

/// How [`Measures`](crate::Measures) print.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Printing {
    /// In which style.
    pub format: Style,
    /// Nothing but the scores.
    pub score_only: bool,
    /// How many decimals; by default, 1.
    pub width: Option<u8>,
    /// Shorten the signatures.
    pub short: bool,
}

impl Resampling {
    /// How many of the bootstrap, and how many of randomisation.
    pub(super) fn trials(&self) -> (Option<usize>, Option<usize>) {
        let or = |count: Option<u32>, usual| {
            count.filter(|&count| count > 0).map_or(usual, |count| count as usize)
        };
        let alone = Some(or(self.confidence_n, RESAMPLES)).filter(|&count| self.confidence && count > 1);
        (
            self.paired_bs.then(|| or(self.paired_bs_n, RESAMPLES)).or(alone),
            self.paired_ar.then(|| or(self.paired_ar_n, SWAPS)),
        )
    }
}

impl Measuring {
    /// A single system's are in alphabetical order, and a paired test's as they were named.
    pub(super) fn metrics(&self) -> Result<Vec<Box<dyn Metric>>> {
        let mut names = if self.metrics.is_empty() { vec![MetricName::Bleu] } else { self.metrics.clone() };
        if !self.resampling.paired_bs && !self.resampling.paired_ar {
            names.sort_by_key(|&name| name as u8);
        }
        let metric = |name: &MetricName| -> Result<Box<dyn Metric>> {
            let TerSettings { ter_case_sensitive, ter_normalized, ter_no_punct, ter_asian_support } =
                self.ter;
            Ok(match name {
                MetricName::Bleu => Box::new(self.bleu()?),
                MetricName::Chrf => Box::new(self.chrf()?),
                MetricName::Ter => Box::new(Ter {
                    is_cased: ter_case_sensitive,
                    is_normalised: ter_normalized,
                    drops_punctuation: ter_no_punct,
                    is_asian: ter_asian_support,
                }),
            })
        };
        names
            .iter()
            .enumerate()
            .filter(|&(at, name)| !names[..at].contains(name))
            .map(|(_, name)| metric(name))
            .collect()
    }

    /// multi-bleu.perl knows nothing of Unicode.
    pub(super) fn is_bytewise(&self) -> bool {
        self.printing.format == Style::MultiBleu && self.bleu.tokenize.is_none()
    }

    pub(super) fn bleu(&self) -> Result<Bleu> {
        let unpaired = || Error::call("the language pair lacks its target", "write it as -l en-de");
        let target = self
            .language_pair
            .as_ref()
            .map(|pair| pair.split('-').nth(1).ok_or_else(unpaired))
            .transpose()?;
        let tokenizer = match (self.bleu.tokenize, target) {
            (Some(tokenizer), _) => tokenizer,
            _ if self.is_bytewise() => Tokenizer::None,
            (None, Some("zh")) => Tokenizer::Zh,
            (None, Some(language @ ("ja" | "ko"))) => {
                return Err(Error::call(
                    format!("sacreBLEU's tokeniser for this language, {language}-mecab, needs MeCab"),
                    "give -tok char, or segment the text and give -tok none",
                ));
            }
            (None, _) => Tokenizer::Mteval13a,
        };
        Ok(Bleu {
            tokenizer,
            is_lower_case: self.bleu.lowercase,
            smoothing: if self.printing.format == Style::MultiBleu {
                Smoothing::None
            } else {
                self.bleu.smooth_method
            },
            smoothing_value: self.bleu.smooth_value,
            is_effective: self.sentence_level,
        })
    }

    fn chrf(&self) -> Result<Chrf> {
        let (usual, own) = (Chrf::default(), &self.chrf);
        let chrf = Chrf {
            char_order: own.chrf_char_order.map_or(usual.char_order, usize::from),
            word_order: own.chrf_word_order.map_or(usual.word_order, usize::from),
            beta: own.chrf_beta.unwrap_or(usual.beta),
            has_blanks: own.chrf_whitespace,
            is_lower_case: own.chrf_lowercase,
            is_smoothed: own.chrf_eps_smoothing,
        };
        (chrf.width() > 0)
            .then_some(chrf)
            .ok_or_else(|| Error::call("chrF has no n-grams to count", "give an order of 1 or more"))
    }
}
