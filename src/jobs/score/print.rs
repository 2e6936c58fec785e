//! Scores in sacreBLEU's layouts, which scripts parse.

use std::fmt;

use super::table::{boxed, latex};
use super::{Figure, Measures, Printing, Style};

const SIGNIFICANCE: f64 = 0.05;

impl fmt::Display for Measures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (printing, first) = (self.job.printing, &self.systems[0].figures);
        match printing.format {
            Style::MultiBleu => writeln!(f, "{}", first[0].details.as_deref().unwrap_or_default()),
            _ if self.job.sentence_level => self
                .systems
                .iter()
                .try_for_each(|sentence| writeln!(f, "{}", printing.line(&sentence.figures[0]))),
            Style::Json if self.systems.len() > 1 => writeln!(f, "{}", self.json_of_systems()),
            _ if self.systems.len() > 1 => self.write_table(f),
            Style::Json => {
                let objects: Vec<String> = first.iter().map(|figure| printing.json(figure)).collect();
                if let [object] = &objects[..] {
                    writeln!(f, "{object}")
                } else {
                    writeln!(f, "[\n{}\n]", objects.join(",\n"))
                }
            }
            Style::Text | Style::Latex => {
                let lines: Vec<String> = first.iter().map(|figure| printing.line(figure)).collect();
                let indent = |line: &String| line.find('=').unwrap_or(0);
                let deepest = lines.iter().map(indent).max().unwrap_or(0);
                lines.iter().try_for_each(|line| {
                    writeln!(
                        f,
                        "{}{line}",
                        " ".repeat(if line.contains('=') { deepest - indent(line) } else { 0 })
                    )
                })
            }
        }
    }
}

impl Printing {
    fn number(&self, value: f64) -> String {
        format!("{value:.*}", self.width.unwrap_or(1).into())
    }

    fn confidence(&self, figure: &Figure) -> Option<[String; 3]> {
        let [mean, half] = figure.interval.filter(|[mean, _]| *mean > 0.0)?.map(|value| self.number(value));
        Some([format!("μ = {mean} ± {half}"), mean, half])
    }

    fn line(&self, figure: &Figure) -> String {
        let score = self.number(figure.score)
            + &self.confidence(figure).map(|[text, ..]| format!(" ({text})")).unwrap_or_default();
        let details = figure.details.as_ref().map(|details| format!(" {details}")).unwrap_or_default();
        if self.score_only {
            score
        } else {
            format!("{}|{} = {score}{details}", figure.metric, figure.signature)
        }
    }

    fn json(&self, figure: &Figure) -> String {
        if self.score_only {
            return self.line(figure);
        }
        let (text, rounded) =
            (|text: &str| serde_json::json!(text).to_string(), |shown: &str| float(shown.parse().ok()));
        let mut members = vec![
            ("name", text(&figure.metric)),
            ("score", rounded(&self.number(figure.score))),
            ("signature", text(&figure.signature)),
        ];
        if let Some([whole, mean, half]) = self.confidence(figure) {
            members.extend([
                ("confidence_mean", rounded(&mean)),
                ("confidence_var", rounded(&half)),
                ("confidence", text(&whole)),
            ]);
        }
        members.extend(figure.details.as_deref().map(|details| ("verbose_score", text(details))));
        members.extend(
            figure
                .signature
                .split('|')
                .filter_map(|setting| setting.split_once(':'))
                .map(|(name, value)| (name, text(value))),
        );
        object(members, " ")
    }
}

impl Measures {
    fn is_paired(&self) -> bool {
        self.job.resampling.paired_bs || self.job.resampling.paired_ar
    }

    fn json_of_systems(&self) -> String {
        const INDENT: &str = "    ";
        let of_figure = |Figure { score, p, interval, .. }: &Figure| {
            let members = [
                ("score", Some(*score)),
                ("p_value", *p),
                ("mean", interval.map(|[mean, _]| mean)),
                ("ci", interval.map(|[_, half]| half)),
            ];
            if self.is_paired() {
                object(members.map(|(name, value)| (name, float(value))), INDENT)
            } else {
                format!("\"{}\"", self.job.printing.number(*score))
            }
        };
        let systems = self.systems.iter().map(|system| {
            let figures = system.figures.iter().map(|figure| (figure.metric.as_str(), of_figure(figure)));
            object([("system", ascii_json(&system.name))].into_iter().chain(figures), INDENT)
        });
        nested(['[', ']'], systems, INDENT)
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (printing, first) = (self.job.printing, &self.systems[0].figures);
        let cell = |figure: &Figure| {
            let interval = figure
                .interval
                .map(|[mean, half]| format!(" ({} ± {})", printing.number(mean), printing.number(half)));
            let p = figure.p.map(|p| {
                format!(
                    "{}(p = {p:.4}){}",
                    if printing.format == Style::Text { '\n' } else { ' ' },
                    if p > SIGNIFICANCE { "" } else { "*" }
                )
            });
            printing.number(figure.score) + &interval.unwrap_or_default() + &p.unwrap_or_default()
        };
        let heading = |figure: &Figure| {
            figure.metric.clone() + if figure.interval.is_some() { " (μ ± 95% CI)" } else { "" }
        };
        let mut rows: Vec<Vec<String>> =
            vec![["System".to_owned()].into_iter().chain(first.iter().map(heading)).collect()];
        rows.extend(self.systems.iter().map(|system| {
            [system.name.replace(char::is_control, " ")]
                .into_iter()
                .chain(system.figures.iter().map(cell))
                .collect()
        }));
        writeln!(f, "{}\n", if printing.format == Style::Text { boxed(&rows) } else { latex(&rows) })?;
        let title = |f: &mut fmt::Formatter<'_>, title: &str| {
            writeln!(f, "{0}\n{title}\n{0}", "-".repeat(title.len()))
        };
        match self.job.resampling.trials() {
            (Some(count), _) => {
                title(f, &format!("Paired bootstrap resampling test with {count} resampling trials"))?
            }
            (_, Some(count)) => {
                title(f, &format!("Paired approximate randomization test with {count} trials"))?
            }
            _ => {}
        }
        if self.is_paired() {
            writeln!(
                f,
                " - p is how often chance alone would part a system so far from the baseline, up or down.\n - * marks a p of {SIGNIFICANCE} or less.\n"
            )?;
        }
        title(f, "Metric signatures")?;
        first.iter().try_for_each(|figure| writeln!(f, " - {:<10} {}", figure.metric, figure.signature))
    }
}

fn object<'a>(members: impl IntoIterator<Item = (&'a str, String)>, indent: &str) -> String {
    nested(['{', '}'], members.into_iter().map(|(name, value)| format!("\"{name}\": {value}")), indent)
}

fn nested([open, close]: [char; 2], items: impl Iterator<Item = String>, indent: &str) -> String {
    format!(
        "{open}\n{indent}{}\n{close}",
        items.collect::<Vec<_>>().join(",\n").replace('\n', &format!("\n{indent}"))
    )
}

/// As Python writes one: its exponents have two digits.
fn float(value: Option<f64>) -> String {
    let text = value.map_or("null".into(), |value| format!("{value:?}"));
    text.split_once("e-").map_or(text.clone(), |(digits, exponent)| format!("{digits}e-{exponent:0>2}"))
}

fn ascii_json(text: &str) -> String {
    let unit = |unit: u16| {
        u8::try_from(unit)
            .ok()
            .filter(|byte| *byte < 0x7f)
            .map_or_else(|| format!("\\u{unit:04x}"), |byte| char::from(byte).into())
    };
    serde_json::json!(text).to_string().encode_utf16().map(unit).collect()
}
