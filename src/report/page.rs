//! Writes the HTML report: one page without scripts or outside files.
//!
//! This file gathers the values that the askama template `page.html` reads. The template escapes all text.

use std::io::Write;
use std::path::Path;

use askama::Template;

use super::chart::Chart;
use super::curve::Curve;
use super::overview::Overview;
use super::results::{Comparison, DomainChanges, ModelAccuracy, Scored, Titled};
use super::sentences::{SentenceList, most_changed};
use super::terms::CheckedTerms;
use super::translations::Translations;
use super::words::{WordSummary, WordToCheck, word_summaries, words_to_check};
use crate::error::{Error, Result};
use crate::io::Output;
use crate::metrics::PerMetric;

/// The page lists this many of a domain's commonest words whose translation has changed.
const CHANGES_SHOWN: usize = 50;

/// The parts of the page, from top to bottom.
#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    overview: Overview<'a>,
    translations: &'a [Titled<Translations>],
    /// The wrong translations of unknown words that are most worth correcting.
    words_to_check: Vec<WordToCheck<'a>>,
    domains: &'a [Titled<DomainChanges>],
    /// How accurately each vector model translates.
    models: &'a [Titled<ModelAccuracy>],
    /// The models' learning curves: accuracy against the number of seed words.
    curves: Vec<Curve<'a>>,
    sections: Vec<ComparisonSection<'a>>,
}

/// The part of the page that shows one comparison.
struct ComparisonSection<'a> {
    title: &'a str,
    /// One chart for each metric.
    charts: Vec<Chart<'a>>,
    /// Each metric's name with its signature.
    signatures: Vec<(&'static str, &'a String)>,
    /// How well each system obeys the terms. The baseline, which is a comparison's first system, is included.
    /// The list is empty without a termbase.
    terms: Vec<CheckedTerms<'a>>,
    /// The systems after the baseline, or the baseline if it is alone.
    systems: Vec<SystemDetails<'a>>,
}

/// One system's unknown words, and the sentences that it changed most.
struct SystemDetails<'a> {
    /// The system's translation with its scores.
    scored: &'a Scored,
    words: Vec<WordSummary<'a>>,
    /// The sentences that gained most chrF against the baseline, and those that lost most.
    changes: [SentenceList; 2],
}

/// Writes the page, with a section for each comparison under its title. The caller commits the file.
pub fn write_page(
    path: &Path,
    models: &[Titled<ModelAccuracy>],
    domains: &[Titled<DomainChanges>],
    translations: &[Titled<Translations>],
    comparisons: &[(&str, &Comparison)],
) -> Result<Output> {
    let page = Page {
        overview: Overview::of(comparisons),
        words_to_check: words_to_check(comparisons),
        translations,
        domains,
        models,
        curves: models.iter().filter_map(Curve::of).collect(),
        sections: comparisons.iter().map(|&(title, comparison)| section(title, comparison)).collect(),
    };
    let html = page.render().map_err(|error| Error::io(path)(error.into_io_error()))?;
    Output::filled(path, |output| output.write_all(html.as_bytes()))
}

fn section<'a>(title: &'a str, comparison: &'a Comparison) -> ComparisonSection<'a> {
    let metric_names = PerMetric::<()>::NAMES;
    let systems = &comparison.systems[..];
    let detailed_systems = if systems.len() > 1 { &systems[1..] } else { systems };
    let details = |scored: &'a Scored| SystemDetails {
        scored,
        words: word_summaries(&scored.occurrences),
        changes: most_changed(comparison, scored),
    };
    ComparisonSection {
        title,
        charts: (0..metric_names.len()).map(|metric| Chart::of(comparison, metric)).collect(),
        signatures: metric_names.into_iter().zip(comparison.signatures.each()).collect(),
        terms: comparison.checked_terms(),
        systems: detailed_systems.iter().map(details).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_starts_with_its_doctype() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report.html");
        write_page(&path, &[], &[], &[], &[]).unwrap().commit().unwrap();
        assert!(std::fs::read_to_string(path).unwrap().starts_with("<!DOCTYPE html>\n"));
    }
}
