//! The HTML report: one page without scripts or outside files. The template escapes all text.

mod chart;
mod curve;
mod diff;
mod overview;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use askama::Template;

use self::chart::Chart;
use self::curve::Curve;
use self::diff::{Piece, differences};
pub use self::overview::Overview;
use self::overview::{Doubt, doubts};
use crate::error::{Error, Result};
use crate::io::Output;
use crate::jobs::compare::{Comparison, Scored};
use crate::jobs::experiment::{Measured, Titled};
use crate::metrics::PerMetric;
use crate::metrics::unknown_words::Occurrence;
use crate::terms::Obedience;
use crate::text::escape::unescape;

const SENTENCES_SHOWN: usize = 10;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    overview: Overview<'a>,
    doubts: Vec<Doubt<'a>>,
    models: &'a [Titled<Measured>],
    curves: Vec<Curve<'a>>,
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    title: &'a str,
    charts: Vec<Chart<'a>>,
    signatures: Vec<(&'static str, &'a String)>,
    /// For every system, the baseline too, if there are terms.
    terms: Vec<(&'a Scored, &'a Obedience)>,
    systems: Vec<Details<'a>>,
}

struct Details<'a> {
    scored: &'a Scored,
    words: Vec<Word<'a>>,
    changes: [(&'static str, Vec<Change>); 2],
}

impl Scored {
    /// The translation of a line, counted from 1, as plain text.
    fn plain_line(&self, line: &usize) -> String {
        unescape(&self.lines[line - 1]).into_owned()
    }
}

/// All occurrences of one unknown word.
struct Word<'a> {
    word: &'a str,
    count: usize,
    right: usize,
    is_broken: bool,
    options: Vec<Offer<'a>>,
}

struct Offer<'a> {
    target: &'a str,
    signal: &'a str,
    confidence: f32,
    times_chosen: usize,
    is_in_reference: bool,
}

struct Change {
    line: usize,
    gain: f64,
    source: Option<String>,
    reference: String,
    before: Vec<Piece>,
    after: Vec<Piece>,
}

/// Each comparison becomes a section under its title.
pub fn page(path: &Path, models: &[Titled<Measured>], comparisons: &[(&str, &Comparison)]) -> Result<Output> {
    let page = Page {
        overview: Overview::of(comparisons),
        doubts: doubts(comparisons),
        models,
        curves: models.iter().filter_map(Curve::of).collect(),
        sections: comparisons.iter().map(|&(title, comparison)| section(title, comparison)).collect(),
    };
    let html = page.render().map_err(|error| Error::io(path)(error.into_io_error()))?;
    Output::filled(path, |output| output.write_all(html.as_bytes()))
}

fn section<'a>(title: &'a str, comparison: &'a Comparison) -> Section<'a> {
    let details = |scored: &'a Scored| Details {
        scored,
        words: words(&scored.occurrences),
        changes: changes(comparison, scored),
    };
    Section {
        title,
        charts: (0..4).map(|metric| Chart::of(comparison, metric)).collect(),
        signatures: PerMetric::<()>::NAMES.into_iter().zip(comparison.signatures.each()).collect(),
        terms: comparison
            .systems
            .iter()
            .filter_map(|scored| Some((scored, scored.terms.as_ref()?)))
            .collect(),
        systems: comparison
            .systems
            .iter()
            .skip(usize::from(comparison.systems.len() > 1))
            .map(details)
            .collect(),
    }
}

/// Broken copies first, since those are what a reader notices; then by frequency.
fn words(occurrences: &[Occurrence]) -> Vec<Word<'_>> {
    let mut by_word = BTreeMap::<&str, Vec<&Occurrence>>::new();
    occurrences.iter().for_each(|occurrence| by_word.entry(&occurrence.word).or_default().push(occurrence));
    let mut words: Vec<Word<'_>> = by_word.into_iter().map(|(word, same)| summarise(word, &same)).collect();
    words.sort_by_key(|word| (!word.is_broken, std::cmp::Reverse(word.count)));
    words
}

fn summarise<'a>(word: &'a str, same: &[&'a Occurrence]) -> Word<'a> {
    let offers = same[0].options.iter().enumerate().map(|(at, (option, _))| Offer {
        target: &option.target,
        signal: option.origin.signal(),
        confidence: option.confidence,
        times_chosen: same.iter().filter(|occurrence| occurrence.chosen == Some(at)).count(),
        is_in_reference: same.iter().any(|occurrence| occurrence.options[at].1),
    });
    let right = same.iter().filter(|occurrence| occurrence.is_right()).count();
    Word {
        word,
        count: same.len(),
        right,
        is_broken: same.iter().any(|occurrence| occurrence.is_broken()),
        options: offers.collect(),
    }
}

/// By chrF, which unlike BLEU means something for a single sentence.
fn changes(comparison: &Comparison, scored: &Scored) -> [(&'static str, Vec<Change>); 2] {
    let baseline = &comparison.systems[0];
    let gain = |line: usize| scored.chrf[line] - baseline.chrf[line];
    let mut gains: Vec<(usize, f64)> = (0..scored.lines.len()).map(|line| (line, gain(line))).collect();
    gains.sort_by(|a, b| b.1.total_cmp(&a.1));
    let change = |&(line, gain): &(usize, f64)| {
        let (before, after) = differences(&unescape(&baseline.lines[line]), &unescape(&scored.lines[line]));
        let source = comparison.source.as_ref().map(|source| unescape(&source.lines[line]).into_owned());
        Change {
            line: line + 1,
            gain,
            source,
            reference: unescape(&comparison.references[0].lines[line]).into_owned(),
            before,
            after,
        }
    };
    [
        (
            "Sentences that gained most",
            gains.iter().take(SENTENCES_SHOWN).filter(|(_, gain)| *gain > 0.0).map(change).collect(),
        ),
        (
            "Sentences that lost most",
            gains.iter().rev().take(SENTENCES_SHOWN).filter(|(_, gain)| *gain < 0.0).map(change).collect(),
        ),
    ]
}
