//! Prints scores in sacreBLEU's layouts. Users' scripts parse these, so every byte matters.
//!
//! One system gets a line or a JSON object for each metric. Several systems get a table, or a JSON list with
//! an object for each system. With `sentence_level`, each sentence takes the place of a system, and gets a
//! line even if the format is JSON. The format `MultiBleu` is the one line of Moses' multi-bleu.perl.
//!
//! [`Measures`] is the result of `score`, with the settings in its `job`. A [`Figure`] is one system's score
//! under one metric. Only BLEU's has `details`: the n-gram precisions, the brevity penalty and the lengths.

use std::fmt::{self, Formatter};

use super::results::{Figure, Measures};
use super::settings::{Printing, Style};
use super::{json, table};

/// A p-value up to this level is marked as significant.
const SIGNIFICANCE_LEVEL: f64 = 0.05;
/// Scores have this many decimals unless `--width` is given.
const DEFAULT_DECIMALS: u8 = 1;
/// sacreBLEU indents the JSON of a single system by one space.
const ONE_SYSTEM_INDENT: &str = " ";
/// sacreBLEU indents the JSON of several systems by four spaces.
const SEVERAL_SYSTEMS_INDENT: &str = "    ";

impl fmt::Display for Measures {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let printing = self.job.printing;
        let first_figures = &self.systems[0].figures;
        let has_several_systems = self.systems.len() > 1;

        // `MultiBleu` and `sentence_level` allow only one system and one metric. Under `MultiBleu`, the
        // figure's `details` hold the whole line.
        match printing.format {
            Style::MultiBleu => writeln!(f, "{}", first_figures[0].details.as_deref().unwrap_or_default()),
            _ if self.job.sentence_level => self
                .systems
                .iter()
                .try_for_each(|sentence| writeln!(f, "{}", printing.line(&sentence.figures[0]))),
            Style::Json if has_several_systems => writeln!(f, "{}", self.json_of_systems()),
            Style::Json => {
                let objects: Vec<String> = first_figures.iter().map(|figure| printing.json(figure)).collect();
                match &objects[..] {
                    [object] => writeln!(f, "{object}"),
                    _ => writeln!(f, "{}", json::list(&objects, "")),
                }
            }
            Style::Text | Style::Latex if has_several_systems => {
                self.write_table(f)?;
                self.write_footer(f)
            }
            Style::Text | Style::Latex => {
                let lines: Vec<String> = first_figures.iter().map(|figure| printing.line(figure)).collect();
                write_aligned(f, &lines)
            }
        }
    }
}

/// Writes the lines indented so that their first `=` signs stand in one column.
fn write_aligned(f: &mut Formatter<'_>, lines: &[String]) -> fmt::Result {
    let column = lines.iter().filter_map(|line| line.find('=')).max().unwrap_or(0);
    for line in lines {
        let indent = line.find('=').map_or(0, |position| column - position);
        writeln!(f, "{}{line}", " ".repeat(indent))?;
    }
    Ok(())
}

/// A confidence interval as rounded text. It prints as `μ = 24.1 ± 0.9`.
struct RoundedInterval {
    mean: String,
    half_width: String,
}

impl fmt::Display for RoundedInterval {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "μ = {} ± {}", self.mean, self.half_width)
    }
}

impl Printing {
    fn rounded(&self, value: f64) -> String {
        format!("{value:.*}", self.width.unwrap_or(DEFAULT_DECIMALS).into())
    }

    /// Rounds a figure's interval, if it has one. Like sacreBLEU, it gives none if the mean is zero.
    fn interval(&self, figure: &Figure) -> Option<RoundedInterval> {
        let [mean, half_width] = figure.interval?;
        (mean > 0.0)
            .then(|| RoundedInterval { mean: self.rounded(mean), half_width: self.rounded(half_width) })
    }

    /// Formats a figure as one line, such as `TER|nrefs:1|… = 25.0`. With `score_only`, the line has just the
    /// score and any interval.
    fn line(&self, figure: &Figure) -> String {
        let mut score = self.rounded(figure.score);
        if let Some(interval) = self.interval(figure) {
            score += &format!(" ({interval})");
        }
        if self.score_only {
            return score;
        }
        let details = figure.details.as_ref().map(|details| format!(" {details}")).unwrap_or_default();
        format!("{}|{} = {score}{details}", figure.metric, figure.signature)
    }

    /// Formats a single system's figure as a JSON object, which ends with the settings of its signature. With
    /// `score_only`, it gives the plain [line](Self::line) instead.
    fn json(&self, figure: &Figure) -> String {
        if self.score_only {
            return self.line(figure);
        }
        let as_number = |rounded: &str| json::number(rounded.parse().ok());

        let mut members = vec![
            ("name", json::string(&figure.metric)),
            ("score", as_number(&self.rounded(figure.score))),
            ("signature", json::string(&figure.signature)),
        ];
        if let Some(interval) = self.interval(figure) {
            members.push(("confidence_mean", as_number(&interval.mean)));
            // This is sacreBLEU's name for the half width, although that is no variance.
            members.push(("confidence_var", as_number(&interval.half_width)));
            members.push(("confidence", json::string(&interval.to_string())));
        }
        if let Some(details) = &figure.details {
            members.push(("verbose_score", json::string(details)));
        }
        for (name, value) in figure.signature.split('|').filter_map(|setting| setting.split_once(':')) {
            members.push((name, json::string(value)));
        }
        json::object(&members, ONE_SYSTEM_INDENT)
    }

    /// Formats a figure for the table of systems: the score, and its interval and p-value if it has them.
    fn table_cell(&self, figure: &Figure) -> String {
        let mut cell = self.rounded(figure.score);
        if let Some([mean, half_width]) = figure.interval {
            cell += &format!(" ({} ± {})", self.rounded(mean), self.rounded(half_width));
        }
        if let Some(p) = figure.p {
            let separator = if self.format == Style::Text { '\n' } else { ' ' };
            let star = if p > SIGNIFICANCE_LEVEL { "" } else { "*" };
            cell += &format!("{separator}(p = {p:.4}){star}");
        }
        cell
    }
}

impl Measures {
    fn json_of_systems(&self) -> String {
        let mut objects = Vec::new();
        for system in &self.systems {
            // Unlike `json::string`, this escapes all characters beyond ASCII, as sacreBLEU does here.
            let mut members = vec![("system", json::ascii_string(&system.name))];
            for figure in &system.figures {
                members.push((&figure.metric, self.json_of_figure(figure)));
            }
            objects.push(json::object(&members, SEVERAL_SYSTEMS_INDENT));
        }
        json::list(&objects, SEVERAL_SYSTEMS_INDENT)
    }

    /// Among several systems, a figure is its rounded score as a string. After a paired test, it is an object
    /// whose numbers are not rounded.
    fn json_of_figure(&self, figure: &Figure) -> String {
        if !self.job.resampling.is_paired() {
            return format!("\"{}\"", self.job.printing.rounded(figure.score));
        }
        let members = [
            ("score", json::number(Some(figure.score))),
            ("p_value", json::number(figure.p)),
            ("mean", json::number(figure.interval.map(|[mean, _]| mean))),
            ("ci", json::number(figure.interval.map(|[_, half_width]| half_width))),
        ];
        json::object(&members, SEVERAL_SYSTEMS_INDENT)
    }

    /// Writes a table with a row for each system and a column for each metric.
    fn write_table(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let printing = self.job.printing;
        let mut headings = vec!["System".to_owned()];
        for figure in &self.systems[0].figures {
            let legend = if figure.interval.is_some() { " (μ ± 95% CI)" } else { "" };
            headings.push(format!("{}{legend}", figure.metric));
        }

        let mut rows = vec![headings];
        for system in &self.systems {
            let mut row = vec![system.name.replace(char::is_control, " ")];
            row.extend(system.figures.iter().map(|figure| printing.table_cell(figure)));
            rows.push(row);
        }
        writeln!(
            f,
            "{}\n",
            if printing.format == Style::Text { table::boxed(&rows) } else { table::latex(&rows) }
        )
    }

    /// Writes what follows the table: which test was made, if any, and the metrics' signatures.
    fn write_footer(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let resampling = self.job.resampling;
        // `--confidence` is refused for several systems, so a bootstrap here is always the paired test.
        if let Some(count) = resampling.bootstrap_resamples() {
            write_title(f, &format!("Paired bootstrap resampling test with {count} resampling trials"))?;
        } else if let Some(count) = resampling.randomisation_trials() {
            write_title(f, &format!("Paired approximate randomization test with {count} trials"))?;
        }
        if resampling.is_paired() {
            writeln!(
                f,
                " - p is how often chance alone would part a system so far from the baseline, up or down."
            )?;
            writeln!(f, " - * marks a p of {SIGNIFICANCE_LEVEL} or less.\n")?;
        }

        write_title(f, "Metric signatures")?;
        for figure in &self.systems[0].figures {
            writeln!(f, " - {:<10} {}", figure.metric, figure.signature)?;
        }
        Ok(())
    }
}

fn write_title(f: &mut Formatter<'_>, title: &str) -> fmt::Result {
    let rule = "-".repeat(title.len());
    writeln!(f, "{rule}\n{title}\n{rule}")
}
