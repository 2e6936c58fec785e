//! Results as tables for a terminal.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::compare::{Comparison, Scored};
use super::experiment::{Results, Titled};
use crate::induction::accuracy::Accuracy;
use crate::metrics::unknown_words::{Occurrence, WordScores};
use crate::metrics::{Estimate, PerMetric};
use crate::report::Overview;
use crate::terms::Obedience;
use crate::text::visible;

/// Up to this many unknown words are shown with what became of them.
const WORDS_SHOWN: usize = 60;
/// So many of the term uses that a system misses are shown.
const MISSES_SHOWN: usize = 20;

/// Each column is as wide as its widest cell.
fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    rows.iter().try_for_each(|row| {
        let cells =
            row.iter().zip(&widths).map(|(cell, width)| cell.clone() + &" ".repeat(2 + width - cell.width()));
        writeln!(f, "{}", cells.collect::<String>().trim_end())
    })
}

/// A tab, a line break or a mark of direction in a name would move the columns.
fn printable(text: &str) -> String {
    visible(text).replace(char::is_control, " ")
}

fn row(name: &str, cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    [name.to_owned()].into_iter().chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut scores = vec![row("system", PerMetric::<()>::NAMES)];
        let mut words = vec![row(
            "unknown words",
            ["tokens", "reachable", "right", "fixed", "broken", "BLEU of their sentences"],
        )];
        for (at, Scored { name, scores: own, unknown_words, .. }) in self.systems.iter().enumerate() {
            scores.push(row(
                name,
                own.each()
                    .map(|Estimate { score, low, high, .. }| format!("{score:.2} ({low:.1}–{high:.1})")),
            ));
            let change = |(own, baseline): (&Estimate, &Estimate)| {
                format!("{:+.2} p={:.3}", own.score - baseline.score, own.p.unwrap_or(1.0))
            };
            scores.extend(
                (at > 0)
                    .then(|| row("", own.each().into_iter().zip(self.systems[0].scores.each()).map(change))),
            );
            if let Some(WordScores {
                tokens,
                reachable,
                right,
                copies_fixed,
                copies_broken,
                baseline_bleu,
                bleu,
                ..
            }) = unknown_words
            {
                let [reachable, right] = [reachable, right].map(|share| format!("{share:.1}%"));
                let bleu = format!("{baseline_bleu:.2} → {bleu:.2}");
                words.push(row(
                    name,
                    [
                        tokens.to_string(),
                        reachable,
                        right,
                        copies_fixed.to_string(),
                        copies_broken.to_string(),
                        bleu,
                    ],
                ));
            }
        }
        write_table(f, &scores)?;
        if words.len() > 1 {
            writeln!(f).and_then(|()| write_table(f, &words))?;
        }
        write_terms(f, &self.systems)?;
        if f.alternate() {
            let signatures = PerMetric::<()>::NAMES.into_iter().zip(self.signatures.each());
            writeln!(f).and_then(|()| {
                write_table(
                    f,
                    &signatures.map(|(name, signature)| row(name, [signature])).collect::<Vec<_>>(),
                )
            })?;
        }
        Ok(())
    }
}

/// The share of term uses that each system obeys, and the first that it misses.
fn write_terms(f: &mut fmt::Formatter<'_>, systems: &[Scored]) -> fmt::Result {
    let checked: Vec<(&String, &Obedience)> =
        systems.iter().filter_map(|system| Some((&system.name, system.terms.as_ref()?))).collect();
    if checked.is_empty() {
        return Ok(());
    }
    let mut shares = vec![row("terms", ["uses", "obeyed", "missed"])];
    for (name, terms) in &checked {
        shares.push(row(
            name,
            [terms.uses.to_string(), format!("{:.1}%", terms.share), terms.missed.len().to_string()],
        ));
    }
    writeln!(f)?;
    write_table(f, &shares)?;

    for (name, terms) in checked.iter().filter(|(_, terms)| !terms.missed.is_empty()) {
        writeln!(f, "\nmissed by {}", printable(name))?;
        let shown = terms.missed.iter().take(MISSES_SHOWN);
        write_table(
            f,
            &shown
                .map(|miss| row(&format!("line {}", miss.line), [&miss.source, &miss.fault()]))
                .collect::<Vec<_>>(),
        )?;
        if terms.missed.len() > MISSES_SHOWN {
            writeln!(
                f,
                "and {} more, which the JSON and the HTML report list",
                terms.missed.len() - MISSES_SHOWN
            )?;
        }
    }
    Ok(())
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut models = vec![row("model", ["words", "P@1", "P@5", "P@10"])];
        for Titled { name, result } in &self.models {
            let measured = |name: &str, Accuracy { p1, p5, p10, .. }| {
                row(
                    name,
                    [
                        result.evaluation.scored.to_string(),
                        format!("{p1:.1}"),
                        format!("{p5:.1}"),
                        format!("{p10:.1}"),
                    ],
                )
            };
            models.push(measured(name, result.evaluation.of_scored));
            models.extend(
                result
                    .sweep
                    .iter()
                    .map(|&(seeds, accuracy)| measured(&format!("  with {seeds} seed words"), accuracy)),
            );
        }
        if models.len() > 1 {
            writeln!(f).and_then(|()| write_table(f, &models))?;
        }
        for Titled { name, result } in &self.comparisons {
            writeln!(f, "\n== {name} ==")?;
            write_choices(f, result.systems.last().map_or(&[], |system| &system.occurrences))?;
            write!(f, "{result}")?;
        }
        let overview = Overview::of(
            &self.comparisons.iter().map(|titled| (titled.name.as_str(), &titled.result)).collect::<Vec<_>>(),
        );
        for grid in overview.grids.iter().filter(|_| self.comparisons.len() > 1) {
            let rows = grid.rows.iter().map(|(set, cells)| {
                row(
                    set,
                    cells.iter().map(|cell| {
                        format!(
                            "{:.2}{}",
                            cell.score,
                            cell.change.map(|change| format!(" {change:+.2}")).unwrap_or_default()
                        )
                    }),
                )
            });
            writeln!(f).and_then(|()| {
                write_table(f, &[row("BLEU", &grid.systems)].into_iter().chain(rows).collect::<Vec<_>>())
            })?;
        }
        if overview.verdict.is_empty() { Ok(()) } else { writeln!(f, "\n{}", printable(&overview.verdict)) }
    }
}

/// For a set small enough to read: each unknown word, and what the last system made of it.
fn write_choices(f: &mut fmt::Formatter<'_>, occurrences: &[Occurrence]) -> fmt::Result {
    if occurrences.is_empty() || occurrences.len() > WORDS_SHOWN {
        return Ok(());
    }
    let shown = |word: &Occurrence| {
        format!("{} → {}", word.word, word.chosen.map_or("?", |at| &word.options[at].0.target))
    };
    write_table(f, &occurrences.chunks(2).map(|pair| pair.iter().map(shown).collect()).collect::<Vec<_>>())?;
    writeln!(f)
}
