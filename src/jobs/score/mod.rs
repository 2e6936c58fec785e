//! sacreBLEU's command, for local files.

mod inputs;
mod print;
mod settings;
mod table;

use std::path::PathBuf;

use serde::Serialize;

pub use self::settings::{
    BleuSettings, ChrfSettings, Measuring, MetricName, Printing, Resampling, Style, TerSettings,
};
use crate::error::{Error, Result};
use crate::metrics::resample::{bootstrap, randomise};
use crate::metrics::{Counts, Metric, Setting, Text, signature};
use crate::progress::Progress;

/// What [`score`] measured. It prints as sacreBLEU would.
#[derive(Serialize)]
pub struct Measures {
    /// With `sentence_level`, each sentence of the one system, by its line's number.
    pub systems: Vec<Measure>,
    #[serde(skip)]
    job: Measuring,
}

/// One system's figures.
#[derive(Serialize)]
pub struct Measure {
    /// Of its file.
    pub name: String,
    /// One for each metric.
    pub figures: Vec<Figure>,
}

/// One metric's verdict.
#[derive(Serialize)]
pub struct Figure {
    /// As sacreBLEU calls it: `BLEU`, `chrF2`, `TER`.
    pub metric: String,
    /// Not rounded.
    pub score: f64,
    /// All that it depends on.
    pub signature: String,
    /// BLEU's precisions and lengths.
    pub details: Option<String>,
    /// Of the resampled scores: their mean, and half the width of their 95% interval.
    pub interval: Option<[f64; 2]>,
    /// How likely chance is to give such a difference from the first system.
    pub p: Option<f64>,
}

/// Scores files of `translations` against files of `references`. Without translations, standard
/// input has them, with tabs between those of several systems.
///
/// ```
/// let reference = [std::path::PathBuf::from("testdata/demo/test.en")];
/// let measures = lexfill::score(&Default::default(), &reference, &reference, 1, &lexfill::Silent)?;
/// assert_eq!(measures.systems[0].figures[0].score.round(), 100.0);
/// # Ok::<(), lexfill::Error>(())
/// ```
pub fn score(
    job: &Measuring,
    references: &[PathBuf],
    translations: &[PathBuf],
    seed: u64,
    progress: &dyn Progress,
) -> Result<Measures> {
    let metrics = job.metrics()?;
    let (references, texts) = inputs::read(job, references, translations, progress)?;
    job.check(texts.len())?;
    let names: Vec<String> = if job.sentence_level {
        (1..=texts[0].lines.len()).map(|line| line.to_string()).collect()
    } else {
        texts.iter().map(|text| text.name.clone()).collect()
    };
    let mut systems: Vec<Measure> =
        names.into_iter().map(|name| Measure { name, figures: Vec::new() }).collect();
    for metric in &metrics {
        let figures = job.figures(&**metric, &texts, &references, seed)?;
        systems.iter_mut().zip(figures).for_each(|(system, figure)| system.figures.push(figure));
    }
    Ok(Measures { systems, job: job.clone() })
}

impl Measuring {
    fn check(&self, systems: usize) -> Result<()> {
        let Resampling { confidence, paired_bs, paired_ar, .. } = self.resampling;
        let is_alone = systems == 1 && self.metrics()?.len() == 1 && !(confidence || paired_bs || paired_ar);
        let (problem, help) = match () {
            () if paired_bs && paired_ar => {
                ("two paired tests are asked for", "give --paired-bs or --paired-ar")
            }
            () if self.sentence_level && !is_alone => {
                ("--sentence-level takes one system, one metric and no test", "leave out the others")
            }
            () if self.printing.format == Style::MultiBleu
                && (!is_alone || self.sentence_level || self.metrics()?[0].name() != "BLEU") =>
            {
                ("multi-bleu is one system's BLEU alone", "choose another --format")
            }
            () if (paired_bs || paired_ar) && systems == 1 => {
                ("a paired test needs several systems", "give them after -i, the baseline first")
            }
            () if confidence && systems > 1 => {
                ("--confidence is for one system", "give --paired-bs for several")
            }
            () => return Ok(()),
        };
        Err(Error::call(problem, help))
    }

    fn figures(
        &self,
        metric: &dyn Metric,
        texts: &[Text],
        references: &[Text],
        seed: u64,
    ) -> Result<Vec<Figure>> {
        let (counts, (resamples, swaps)) = (Counts::of(metric, texts, references)?, self.resampling.trials());
        let trials = [("bs", resamples), ("ar", swaps)]
            .into_iter()
            .filter_map(|(name, count)| Some((name, name, count?.to_string())));
        let seed_setting = resamples.or(swaps).map(|_| ("seed", "rs", seed.to_string()));
        let version = ("version", "v", format!("lexfill-{}", env!("CARGO_PKG_VERSION")));
        let settings: Vec<Setting> = [("nrefs", "#", references.len().to_string())]
            .into_iter()
            .chain(trials)
            .chain(seed_setting)
            .chain(metric.settings())
            .chain([version])
            .collect();
        let signature = signature(
            &settings,
            self.printing.short && (self.sentence_level || self.printing.format != Style::Json),
        );
        let figure = |counts: &[f64]| Figure {
            metric: metric.name(),
            score: metric.score(counts),
            signature: signature.clone(),
            details: if self.printing.format == Style::MultiBleu {
                self.bleu().ok().map(|bleu| bleu.multi_bleu_line(counts))
            } else {
                metric.details(counts)
            },
            interval: None,
            p: None,
        };
        if self.sentence_level {
            return Ok((0..counts[0].sentences()).map(|line| figure(counts[0].sentence(line))).collect());
        }
        let mut figures: Vec<Figure> = counts.iter().map(|counts| figure(&counts.total())).collect();
        for (figure, (estimate, mean)) in figures
            .iter_mut()
            .zip(resamples.map(|count| bootstrap(metric, &counts, count, seed)).unwrap_or_default())
        {
            (figure.interval, figure.p) = (Some([mean, (estimate.high - estimate.low) / 2.0]), estimate.p);
        }
        for (figure, own) in figures.iter_mut().zip(&counts).skip(1) {
            figure.p = swaps.map(|count| randomise(metric, [&counts[0], own], count, seed)).or(figure.p);
        }
        Ok(figures)
    }
}
