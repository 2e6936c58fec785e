//! What a reader wants first: did it help, is that more than chance, and which words need a look.

use crate::jobs::compare::{Comparison, Scored};
use crate::metrics::Estimate;
use crate::metrics::unknown_words::Occurrence;
use crate::text::counted;
use crate::text::escape::unescape;

pub const SIGNIFICANCE: f64 = 0.05;
const WORDS_SHOWN: usize = 12;

pub struct Overview<'a> {
    pub verdict: String,
    /// Sets whose systems have the same names share a table.
    pub grids: Vec<Grid<'a>>,
}

pub struct Grid<'a> {
    pub systems: Vec<&'a str>,
    pub rows: Vec<(&'a str, Vec<Cell>)>,
}

/// A system's BLEU on a set.
pub struct Cell {
    pub score: f64,
    /// Over the baseline, unless it is that.
    pub change: Option<f64>,
    /// The style's class: `better`, `worse` or `same`.
    pub verdict: &'static str,
}

/// A word that was translated, and not as in a reference.
pub struct Doubt<'a> {
    pub word: &'a str,
    pub choice: &'a str,
    pub confidence: f32,
    pub count: usize,
    pub is_broken: bool,
    /// Of its first sentence.
    pub line: usize,
    pub reference: String,
}

impl<'a> Overview<'a> {
    pub fn of(comparisons: &[(&'a str, &'a Comparison)]) -> Self {
        let mut grids: Vec<Grid<'a>> = Vec::new();
        for &(title, comparison) in comparisons {
            let systems: Vec<&str> = comparison.systems.iter().map(|system| system.name.as_str()).collect();
            let row = (
                title,
                comparison
                    .systems
                    .iter()
                    .map(|system| {
                        Cell::of(system.scores.bleu, comparison.systems[0].scores.bleu.score, false)
                    })
                    .collect(),
            );
            match grids.iter_mut().find(|grid| grid.systems == systems) {
                Some(grid) => grid.rows.push(row),
                None => grids.push(Grid { systems, rows: vec![row] }),
            }
        }
        Self { verdict: verdict(comparisons), grids }
    }
}

impl Cell {
    pub fn of(Estimate { score, p, .. }: Estimate, baseline: f64, is_lower_better: bool) -> Self {
        let verdict = match p {
            Some(p) if p < SIGNIFICANCE && (score < baseline) == is_lower_better => "better",
            Some(p) if p < SIGNIFICANCE => "worse",
            _ => "same",
        };
        Self { score, change: p.map(|_| score - baseline), verdict }
    }
}

/// Of each set, the baseline and the last system.
fn pairs<'a>(comparisons: &[(&str, &'a Comparison)]) -> Vec<(&'a Scored, &'a Scored)> {
    comparisons
        .iter()
        .filter_map(|(_, comparison)| comparison.systems.split_first())
        .filter_map(|(baseline, others)| Some((baseline, others.last()?)))
        .collect()
}

fn verdict(comparisons: &[(&str, &Comparison)]) -> String {
    let pairs = pairs(comparisons);
    let Some(&(baseline, system)) = pairs.first() else { return String::new() };
    let cells: Vec<Cell> = pairs
        .iter()
        .map(|(baseline, system)| Cell::of(system.scores.bleu, baseline.scores.bleu.score, false))
        .collect();
    let gain = cells.iter().filter_map(|cell| cell.change).sum::<f64>() / cells.len() as f64;
    let are_same =
        pairs.iter().all(|(own_baseline, own)| own.name == system.name && own_baseline.name == baseline.name);
    let (who, whom) = if are_same {
        (system.name.as_str(), baseline.name.as_str())
    } else {
        ("The last system of each set", "its baseline")
    };
    let count = |verdict: &str| cells.iter().filter(|cell| cell.verdict == verdict).count();
    let significance = match cells.len() {
        1 => format!(
            ", which is {}significant (p = {:.3})",
            if count("same") == 1 { "not " } else { "" },
            system.scores.bleu.p.unwrap_or(1.0)
        ),
        sets => format!(
            " on average, and is significantly better on {} of {sets} sets and worse on {}",
            count("better"),
            count("worse")
        ),
    };
    let words = pairs
        .iter()
        .filter_map(|(_, system)| system.unknown_words.as_ref())
        .map(|words| (words.copies_fixed, words.copies_broken));
    let words = words
        .reduce(|a, b| (a.0 + b.0, a.1 + b.1))
        .map(|(fixed, broken)| format!("; it fixed {} and broke {broken}", counted(fixed, "unknown word")));
    format!(
        "{who} {} {:.2} BLEU against {whom}{significance}{}.",
        if gain < 0.0 { "loses" } else { "gains" },
        gain.abs(),
        words.unwrap_or_default()
    )
}

/// Of each set's last system. Broken copies come first, then what is frequent and unsure.
pub fn doubts<'a>(comparisons: &[(&str, &'a Comparison)]) -> Vec<Doubt<'a>> {
    let mut doubts = indexmap::IndexMap::<(&str, &str), Doubt<'a>>::new();
    for (_, comparison) in comparisons {
        let occurrences = comparison.systems.last().into_iter().flat_map(|system| &system.occurrences);
        for occurrence @ Occurrence { word, line, .. } in
            occurrences.filter(|occurrence| !occurrence.is_right())
        {
            let Some((option, _)) = occurrence
                .chosen
                .map(|at| &occurrence.options[at])
                .filter(|(option, _)| option.target != *word)
            else {
                continue;
            };
            let reference = || unescape(&comparison.references[0].lines[*line]).into_owned();
            let first = || Doubt {
                word,
                choice: &option.target,
                confidence: option.confidence,
                count: 0,
                is_broken: false,
                line: line + 1,
                reference: reference(),
            };
            let doubt = doubts.entry((word, &option.target)).or_insert_with(first);
            (doubt.count, doubt.is_broken) = (doubt.count + 1, doubt.is_broken || occurrence.is_broken());
        }
    }
    let harm =
        |doubt: &Doubt<'_>| doubt.count as f32 * if doubt.is_broken { 2.0 } else { 1.0 - doubt.confidence };
    doubts.sort_by(|_, a, _, b| harm(b).total_cmp(&harm(a)));
    doubts.into_values().take(WORDS_SHOWN).collect()
}
