//! Sums up all comparisons of a report, for the top of the page and the end of the terminal's output.
//!
//! The overview has tables of BLEU with a row for each test set, and a headline such as "augmented gains 1.20
//! BLEU against baseline, which is significant (p = 0.003)." The baseline is the first system of each
//! comparison.

use super::results::{Comparison, Scored};
use super::significance::Verdict;
use crate::text::counted;

/// The headline and the BLEU tables of a report.
pub struct Overview<'a> {
    /// One sentence on how the last system compares with the baseline, on average over the test sets that
    /// have at least two systems. It is empty if there is no such set.
    pub headline: String,
    /// Test sets share a table if their systems have the same names in the same order.
    pub tables: Vec<BleuTable<'a>>,
}

/// BLEU scores, with a column for each system and a row for each test set.
pub struct BleuTable<'a> {
    pub systems: Vec<&'a str>,
    pub rows: Vec<BleuRow<'a>>,
}

/// The systems' BLEU scores on one test set.
pub struct BleuRow<'a> {
    pub test_set: &'a str,
    pub cells: Vec<BleuCell>,
}

/// One system's BLEU score on one test set.
pub struct BleuCell {
    pub score: f64,
    /// The score minus the baseline's. The baseline itself has `None`.
    pub change: Option<f64>,
    /// Whether the system is significantly better or worse than the baseline.
    pub verdict: Verdict,
}

impl<'a> Overview<'a> {
    /// Sums up the comparisons, which each come with the title of their test set.
    pub fn of(comparisons: &[(&'a str, &'a Comparison)]) -> Self {
        let mut tables: Vec<BleuTable<'a>> = Vec::new();
        for &(test_set, comparison) in comparisons {
            let systems = &comparison.systems;
            let names: Vec<&str> = systems.iter().map(|system| system.name.as_str()).collect();
            let cells = systems.iter().map(|system| BleuCell::of(system, &systems[0])).collect();
            let row = BleuRow { test_set, cells };
            match tables.iter_mut().find(|table| table.systems == names) {
                Some(table) => table.rows.push(row),
                None => tables.push(BleuTable { systems: names, rows: vec![row] }),
            }
        }
        Self { headline: headline(comparisons), tables }
    }
}

impl BleuCell {
    fn of(system: &Scored, baseline: &Scored) -> Self {
        let bleu = system.scores.bleu;
        let baseline_score = baseline.scores.bleu.score;
        let is_lower_better = false;
        // Only the baseline has no p-value.
        Self {
            score: bleu.score,
            change: bleu.p.is_some().then_some(bleu.score - baseline_score),
            verdict: Verdict::of(bleu, baseline_score, is_lower_better),
        }
    }
}

/// The two systems of a test set that the headline is about: the first and the last.
struct Matchup<'a> {
    baseline: &'a Scored,
    system: &'a Scored,
}

fn headline(comparisons: &[(&str, &Comparison)]) -> String {
    let mut matchups = Vec::new();
    for (_, comparison) in comparisons {
        if let [baseline, .., system] = &comparison.systems[..] {
            matchups.push(Matchup { baseline, system });
        }
    }
    let Some(first) = matchups.first() else { return String::new() };

    let have_same_names = matchups
        .iter()
        .all(|other| other.system.name == first.system.name && other.baseline.name == first.baseline.name);
    let system = if have_same_names { &first.system.name } else { "The last system of each set" };
    let baseline = if have_same_names { &first.baseline.name } else { "its baseline" };

    let cells: Vec<_> =
        matchups.iter().map(|matchup| BleuCell::of(matchup.system, matchup.baseline)).collect();
    let mean_gain = cells.iter().filter_map(|cell| cell.change).sum::<f64>() / cells.len() as f64;
    let verb = if mean_gain < 0.0 { "loses" } else { "gains" };

    let significance = if let [cell] = &cells[..] {
        let not = if cell.verdict.is_significant() { "" } else { "not " };
        format!(", which is {not}significant (p = {:.3})", first.system.scores.bleu.p.unwrap_or(1.0))
    } else {
        let count = |verdict: Verdict| cells.iter().filter(|cell| cell.verdict == verdict).count();
        format!(
            " on average, and is significantly better on {} of {} sets and worse on {}",
            count(Verdict::Better),
            cells.len(),
            count(Verdict::Worse)
        )
    };
    let unknown_words = unknown_words_clause(&matchups);
    format!("{system} {verb} {:.2} BLEU against {baseline}{significance}{unknown_words}.", mean_gain.abs())
}

/// The end of the headline, on the last systems of all test sets together. It counts the occurrences of
/// unknown words where the translation was right and the copy would have been wrong ("fixed"), and those
/// where it was the other way round ("broke"). It is empty if no such system had its unknown words judged.
fn unknown_words_clause(matchups: &[Matchup<'_>]) -> String {
    let scores: Vec<_> =
        matchups.iter().filter_map(|matchup| matchup.system.unknown_words.as_ref()).collect();
    if scores.is_empty() {
        return String::new();
    }
    let fixed: usize = scores.iter().map(|words| words.copies_fixed).sum();
    let broken: usize = scores.iter().map(|words| words.copies_broken).sum();
    format!("; it fixed {} and broke {broken}", counted(fixed, "unknown word"))
}
