//! The `score` command: a stand-in for sacreBLEU, with its flags, its scores and its output.
//!
//! It reads local files (`inputs.rs`), computes BLEU, chrF or TER with the code of `metrics/`, adds a
//! confidence interval or a significance test if asked, and returns [`Measures`], which print as sacreBLEU
//! would (`print.rs`, with `json.rs` and `table.rs`). Unlike sacreBLEU it downloads no test sets. For
//! lexfill's own fuller report, see `compare`. `sentences.rs` scores sentences that are not in a file.

mod inputs;
mod json;
mod print;
mod results;
mod sentences;
mod settings;
mod table;

use std::path::PathBuf;

pub use self::results::{Figure, Measure, Measures};
pub use self::sentences::{Statistics, score_sentences};
pub use self::settings::{
    BleuSettings, ChrfSettings, Measuring, MetricName, Printing, Resampling, Style, TerSettings,
};
use crate::error::{Error, Result};
use crate::metrics::resample::{bootstrap, randomise};
use crate::metrics::{Counts, Metric, SignatureField, Text, signature};
use crate::progress::Progress;

/// Scores files of `translations` against files of `references`. If `translations` is empty, they are
/// read from standard input, with tabs between those of several systems. `seed` starts the random numbers for
/// intervals and tests.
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
    let references = inputs::read_references(job, references)?;
    let texts = inputs::read_translations(job, translations)?;
    // This warns if BLEU is about to tokenise translations that look tokenised already.
    inputs::note_tokenised(job, &texts, progress)?;
    check_settings(job, &metrics, texts.len())?;

    let names: Vec<String> = if job.sentence_level {
        (1..=texts[0].lines.len()).map(|line| line.to_string()).collect()
    } else {
        texts.iter().map(|text| text.name.clone()).collect()
    };
    // With `sentence_level`, each sentence takes the place of a system, and is named by its line number.
    let mut systems: Vec<Measure> =
        names.into_iter().map(|name| Measure { name, figures: Vec::new() }).collect();
    for metric in &metrics {
        for (system, figure) in systems.iter_mut().zip(figures(job, &**metric, &texts, &references, seed)?) {
            system.figures.push(figure);
        }
    }
    Ok(Measures { systems, job: job.clone() })
}

/// Refuses settings that contradict each other, or that do not suit the number of `systems`.
fn check_settings(job: &Measuring, metrics: &[Box<dyn Metric>], systems: usize) -> Result<()> {
    let resampling = job.resampling;
    let is_one_plain_score =
        systems == 1 && metrics.len() == 1 && !resampling.confidence && !resampling.is_paired();
    let is_corpus_bleu_alone = is_one_plain_score && !job.sentence_level && metrics[0].name() == "BLEU";

    // The paired tests are the bootstrap (`bs`) and approximate randomisation (`ar`). `confidence` asks for a
    // confidence interval.
    if resampling.paired_bs && resampling.paired_ar {
        Err(Error::call("only one paired test can be made at a time", "give --paired-bs or --paired-ar"))
    } else if job.sentence_level && !is_one_plain_score {
        Err(Error::call("--sentence-level takes one system, one metric and no test", "leave out the others"))
    } else if job.printing.format == Style::MultiBleu && !is_corpus_bleu_alone {
        Err(Error::call(
            "--format multi-bleu can show only the BLEU score of one system's whole text",
            "choose another --format",
        ))
    } else if resampling.is_paired() && systems == 1 {
        Err(Error::call("a paired test needs several systems", "give them after -i, the baseline first"))
    } else if resampling.confidence && systems > 1 {
        Err(Error::call("--confidence is for one system", "give --paired-bs for several"))
    } else {
        Ok(())
    }
}

/// Returns a figure, which is a score with its details, for each of the `texts` under one metric. With
/// `sentence_level`, it returns one for each sentence of the only text.
fn figures(
    job: &Measuring,
    metric: &dyn Metric,
    texts: &[Text],
    references: &[Text],
    seed: u64,
) -> Result<Vec<Figure>> {
    let counts = Counts::of(metric, texts, references)?;
    let signature = full_signature(job, metric, references.len(), seed);
    let figure = |counts: &[f64]| Figure {
        metric: metric.name(),
        score: metric.score(counts),
        signature: signature.clone(),
        details: if job.printing.format == Style::MultiBleu {
            job.bleu().ok().map(|bleu| bleu.multi_bleu_line(counts))
        } else {
            metric.details(counts)
        },
        interval: None,
        p: None,
    };
    if job.sentence_level {
        return Ok((0..counts[0].sentences()).map(|line| figure(counts[0].sentence(line))).collect());
    }

    let mut figures: Vec<Figure> = counts.iter().map(|counts| figure(&counts.total())).collect();
    if let Some(resamples) = job.resampling.bootstrap_resamples() {
        for (figure, (estimate, mean)) in figures.iter_mut().zip(bootstrap(metric, &counts, resamples, seed))
        {
            // sacreBLEU gives an interval as the resamples' mean score and half the interval's width. The
            // p-value is against the first system, which itself has none.
            figure.interval = Some([mean, (estimate.high - estimate.low) / 2.0]);
            figure.p = estimate.p;
        }
    }
    if let Some(trials) = job.resampling.randomisation_trials() {
        for (figure, system_counts) in figures.iter_mut().zip(&counts).skip(1) {
            // This is the approximate randomisation test against the first system.
            figure.p = Some(randomise(metric, [&counts[0], system_counts], trials, seed));
        }
    }
    Ok(figures)
}

/// Lists all settings that a figure depends on, in sacreBLEU's order.
fn full_signature(job: &Measuring, metric: &dyn Metric, references: usize, seed: u64) -> String {
    let resamples = job.resampling.bootstrap_resamples();
    let trials = job.resampling.randomisation_trials();

    // A field is its long name, its short name and its value.
    let mut settings: Vec<SignatureField> = vec![("nrefs", "#", references.to_string())];
    if let Some(resamples) = resamples {
        settings.push(("bs", "bs", resamples.to_string()));
    }
    if let Some(trials) = trials {
        settings.push(("ar", "ar", trials.to_string()));
    }
    if resamples.is_some() || trials.is_some() {
        settings.push(("seed", "rs", seed.to_string()));
    }
    settings.extend(metric.settings());
    settings.push(("version", "v", format!("lexfill-{}", env!("CARGO_PKG_VERSION"))));

    // JSON always has the long names. Scores of sentences are never printed as JSON.
    let is_json = job.printing.format == Style::Json && !job.sentence_level;
    signature(&settings, job.printing.short && !is_json)
}
