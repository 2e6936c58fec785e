//! Prints a [`Comparison`] or an experiment's [`Results`] as tables with aligned columns.

use std::fmt::{self, Formatter};

use unicode_width::UnicodeWidthStr;

use super::overview::{BleuTable, Overview};
use super::results::{Comparison, ModelAccuracy, Results, Scored, Titled};
use super::terms::CheckedTerms;
use super::translations::Translations;
use crate::induction::accuracy::Accuracy;
use crate::metrics::unknown_words::JudgedOccurrence;
use crate::metrics::{Estimate, PerMetric};
use crate::text::{listed, visible};

/// The occurrences of unknown words are listed with their translations only if a test set has at most this
/// many.
const MAX_OCCURRENCES_LISTED: usize = 60;
/// That list has this many occurrences side by side.
const OCCURRENCES_PER_ROW: usize = 2;
/// For each system, up to this many missed uses of terms are listed. A *use* is an occurrence of a term in
/// the source text. It is *missed* if the translation does not obey the term.
const MAX_MISSES_LISTED: usize = 20;
/// This many of the choices that are most worth checking are listed. The page has more.
const MAX_CHOICES_LISTED: usize = 4;
/// The number of spaces between two columns.
const COLUMN_GAP: usize = 2;

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_scores(f, &self.systems)?;
        write_unknown_word_scores(f, &self.systems)?;
        write_terms(f, &self.checked_terms())?;

        // The format `{:#}` adds the metrics' signatures.
        if f.alternate() {
            let signatures = PerMetric::<()>::NAMES.into_iter().zip(self.signatures.each());
            let rows: Vec<_> = signatures.map(|(metric, signature)| row(metric, &[signature])).collect();
            writeln!(f)?;
            write_table(f, &rows)?;
        }
        Ok(())
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_models(f, &self.models)?;

        for Titled { name, result: comparison } in &self.comparisons {
            writeln!(f, "\n== {name} ==")?;
            if let Some(last_system) = comparison.systems.last() {
                write_chosen_translations(f, &last_system.occurrences)?;
            }
            write!(f, "{comparison}")?;
        }

        for Titled { name, result } in &self.translations {
            writeln!(f, "\n== {name} ==")?;
            write_translations(f, result)?;
        }

        let overview = Overview::of(&self.titled_comparisons());
        if self.comparisons.len() > 1 {
            for table in &overview.tables {
                write_bleu_table(f, table)?;
            }
        }
        // The headline is a sentence on how the last system compares with the baseline, on average.
        if !overview.headline.is_empty() {
            writeln!(f, "\n{}", printable(&overview.headline))?;
        }
        Ok(())
    }
}

/// Writes what the systems have made of a set without a reference, and where their files are. What the
/// baseline does with the terms is left to the page, since that translation is not delivered.
fn write_translations(f: &mut Formatter<'_>, translations: &Translations) -> fmt::Result {
    for system in translations.delivered() {
        writeln!(f, "{}", printable(&translations.headline(system)))?;
        let mut rows = vec![row("translation", &[system.text.display()])];
        if let Some(review) = &system.review {
            rows.push(row("review sheet", &[review.sheet.display()]));
            let choices = review.to_check.iter().map(|word| format!("{} → {}", word.word, word.choice));
            rows.push(row("check first", &[listed(choices.take(MAX_CHOICES_LISTED))]));
            let words = review.untranslated.iter().map(|word| word.word.clone());
            rows.push(row("untranslated", &[listed(words)]));
        }
        if let Some(terms) = &system.terms {
            let shown = terms.missed.iter().map(|miss| format!("{} in line {}", miss.source, miss.line));
            rows.push(row("missed terms", &[listed(shown)]));
        }
        rows.retain(|cells| !cells[1].is_empty());
        write_table(f, &rows)?;
    }
    Ok(())
}

/// Writes each system's scores with their 95% confidence intervals. The first system is the baseline. Under
/// each other system come its differences from the baseline, with their p-values.
fn write_scores(f: &mut Formatter<'_>, systems: &[Scored]) -> fmt::Result {
    let with_interval =
        |Estimate { score, low, high, .. }: &Estimate| format!("{score:.2} ({low:.1}–{high:.1})");
    let difference = |(estimate, baseline): (&Estimate, &Estimate)| {
        format!("{:+.2} p={:.3}", estimate.score - baseline.score, estimate.p.unwrap_or(1.0))
    };

    let mut rows = vec![row("system", &PerMetric::<()>::NAMES)];
    for (index, system) in systems.iter().enumerate() {
        let estimates = system.scores.each();
        rows.push(row(&system.name, &estimates.map(with_interval)));
        if index > 0 {
            let differences: Vec<_> =
                estimates.into_iter().zip(systems[0].scores.each()).map(difference).collect();
            rows.push(row("", &differences));
        }
    }
    write_table(f, &rows)
}

/// Writes how well the unknown words were translated, for the systems whose lexicon was given.
///
/// An occurrence (a "token") is *reachable* if a reference has any of its options, and *right* if a reference
/// has the chosen one. It is *fixed* if it is right and its copy would be wrong, and *broken* if its copy
/// would be right and a wrong option was chosen. The last column has the baseline's BLEU and then the
/// system's.
fn write_unknown_word_scores(f: &mut Formatter<'_>, systems: &[Scored]) -> fmt::Result {
    let headings = ["tokens", "reachable", "right", "fixed", "broken", "BLEU of their sentences"];
    let mut rows = vec![row("unknown words", &headings)];
    for system in systems {
        let Some(words) = &system.unknown_words else { continue };
        let cells = [
            words.tokens.to_string(),
            format!("{:.1}%", words.reachable),
            format!("{:.1}%", words.right),
            words.copies_fixed.to_string(),
            words.copies_broken.to_string(),
            format!("{:.2} → {:.2}", words.baseline_bleu, words.bleu),
        ];
        rows.push(row(&system.name, &cells));
    }
    write_unless_empty(f, &rows)
}

/// For the systems that were checked against terms, writes the share of term uses that each obeys, and then
/// the first uses that it misses.
fn write_terms(f: &mut Formatter<'_>, checked: &[CheckedTerms<'_>]) -> fmt::Result {
    let mut shares = vec![row("terms", &["uses", "obeyed", "missed"])];
    for CheckedTerms { name, terms, .. } in checked {
        let cells = [terms.uses.to_string(), format!("{:.1}%", terms.share), terms.missed.len().to_string()];
        shares.push(row(name, &cells));
    }
    write_unless_empty(f, &shares)?;

    for CheckedTerms { name, terms, .. } in checked.iter().filter(|system| !system.terms.missed.is_empty()) {
        let mut misses = Vec::new();
        for miss in terms.missed.iter().take(MAX_MISSES_LISTED) {
            let what_is_wrong = miss.fault();
            misses.push(row(&format!("line {}", miss.line), &[&miss.source, &what_is_wrong]));
        }
        writeln!(f, "\nmissed by {}", printable(name))?;
        write_table(f, &misses)?;

        let unlisted = terms.missed.len() - misses.len();
        if unlisted > 0 {
            writeln!(f, "and {unlisted} more, which the JSON and the HTML report list")?;
        }
    }
    Ok(())
}

/// Writes each model's precision at 1, 5 and 10 on its test dictionary, and under it those of its sweep,
/// which retrained it with various numbers of seed words. A test word is scored and counted only if both it
/// and one of its translations have a vector.
fn write_models(f: &mut Formatter<'_>, models: &[Titled<ModelAccuracy>]) -> fmt::Result {
    let mut rows = vec![row("model", &["words", "P@1", "P@5", "P@10"])];
    for Titled { name, result } in models {
        let accuracy_row = |name: &str, Accuracy { p1, p5, p10, .. }| {
            let words = result.evaluation.scored.to_string();
            row(name, &[words, format!("{p1:.1}"), format!("{p5:.1}"), format!("{p10:.1}")])
        };
        rows.push(accuracy_row(name, result.evaluation.of_scored));
        for point in &result.sweep {
            rows.push(accuracy_row(&format!("  with {} seed words", point.seed_words), point.accuracy));
        }
    }
    write_unless_empty(f, &rows)
}

/// Writes each occurrence of an unknown word with the translation that the decoder chose, if there are few
/// enough to read.
fn write_chosen_translations(f: &mut Formatter<'_>, occurrences: &[JudgedOccurrence]) -> fmt::Result {
    if occurrences.is_empty() || occurrences.len() > MAX_OCCURRENCES_LISTED {
        return Ok(());
    }
    let cell = |occurrence: &JudgedOccurrence| {
        // The choice is inferred from the translated sentence, and is "?" if that shows none of the options.
        let translation = occurrence.chosen.map_or("?", |chosen| &occurrence.options[chosen].0.target);
        format!("{} → {translation}", occurrence.word)
    };
    let rows: Vec<Vec<String>> =
        occurrences.chunks(OCCURRENCES_PER_ROW).map(|chunk| chunk.iter().map(cell).collect()).collect();
    write_table(f, &rows)?;
    writeln!(f)
}

/// Writes a row for each test set and a column for each system. A score is followed by its difference from
/// the baseline's.
fn write_bleu_table(f: &mut Formatter<'_>, table: &BleuTable<'_>) -> fmt::Result {
    let mut rows = vec![row("BLEU", &table.systems)];
    for bleu_row in &table.rows {
        let mut cells = Vec::new();
        for cell in &bleu_row.cells {
            let change = cell.change.map(|change| format!(" {change:+.2}")).unwrap_or_default();
            cells.push(format!("{:.2}{change}", cell.score));
        }
        rows.push(row(bleu_row.test_set, &cells));
    }
    write_unless_empty(f, &rows)
}

/// Writes a blank line and the table, unless the table has nothing but its row of headings.
fn write_unless_empty(f: &mut Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    if rows.len() > 1 {
        writeln!(f)?;
        write_table(f, rows)?;
    }
    Ok(())
}

/// Writes the rows with each column as wide as its widest cell.
fn write_table(f: &mut Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (cell, width) in row.iter().zip(&mut widths) {
            *width = printable(cell).width().max(*width);
        }
    }

    for row in rows {
        let mut line = String::new();
        for (cell, width) in row.iter().zip(&widths) {
            let cell = printable(cell);
            line += &cell;
            line += &" ".repeat(COLUMN_GAP + width - cell.width());
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Removes invisible characters, such as marks of writing direction, and turns tabs and line breaks into
/// spaces. They would move the columns.
fn printable(text: &str) -> String {
    visible(text).replace(char::is_control, " ")
}

fn row(name: &str, cells: &[impl ToString]) -> Vec<String> {
    let mut row = vec![name.to_owned()];
    row.extend(cells.iter().map(ToString::to_string));
    row
}
