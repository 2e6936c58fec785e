//! From files of translations to scores, and to what became of the unknown words.

use std::fmt;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::scored_text::{is_tokenised, note_doubts, read_one, read_references};
use crate::formats::sheet::Sheet;
use crate::lexicon::Lexicon;
use crate::metrics::unknown_words::{Judge, Occurrence, WordScores};
use crate::metrics::{Counts, Estimate, Meteor, PerMetric, Scorer, Text, Tokenizer};
use crate::support::error::{Error, Result};
use crate::support::language::{Expected, Language, Languages};
use crate::support::progress::Progress;
use crate::support::text::tokens;

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Scoring {
    /// How BLEU and METEOR split a line into words [default: 13a, or zh for Chinese]
    #[arg(long, value_enum)]
    pub tokenize: Option<Tokenizer>,
    /// Synonyms for METEOR's third stage, one set a line
    #[arg(long, value_name = "FILE")]
    pub synonyms: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub languages: Languages,
}

/// A system's translations, and the lexicon that it was augmented with.
pub struct Entrant {
    pub name: String,
    pub translations: PathBuf,
    pub lexicon: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Comparison {
    /// The baseline first.
    pub systems: Vec<Scored>,
    pub signatures: PerMetric<String>,
    #[serde(skip)]
    pub source: Option<Text>,
    #[serde(skip)]
    pub references: Vec<Text>,
}

#[derive(Serialize)]
pub struct Scored {
    pub name: String,
    #[serde(flatten)]
    pub scores: PerMetric<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown_words: Option<WordScores>,
    #[serde(skip)]
    pub occurrences: Vec<Occurrence>,
    #[serde(skip)]
    pub lines: Vec<String>,
    #[serde(skip)]
    pub counts: Vec<Counts>,
}

impl Scoring {
    /// The first entrant is the baseline. Unknown words are reported where there is a source and a lexicon.
    pub fn compare(
        &self,
        entrants: &[Entrant],
        references: &[PathBuf],
        source: Option<&Path>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Comparison> {
        let references = references
            .iter()
            .map(|path| read_references(path, progress))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let texts: Vec<Text> = entrants
            .iter()
            .map(|entrant| read_one(&entrant.translations, progress))
            .collect::<Result<_>>()?;
        let source = source.map(|path| read_one(path, progress)).transpose()?;
        let language = self
            .languages
            .target_lang
            .clone()
            .or_else(|| guess_language(&references))
            .unwrap_or_else(Language::english);
        let synonyms: Vec<Vec<String>> = match &self.synonyms {
            Some(path) => Sheet::open(path)?.rows.into_iter().map(|row| row.cells).collect(),
            None => Vec::new(),
        };
        let stop_words = language.stop_words();
        let tokenizer = self.tokenize.unwrap_or(if language.code() == "zh" {
            Tokenizer::Zh
        } else {
            Tokenizer::Mteval13a
        });
        let scorer = Scorer { tokenizer, meteor: Meteor::new(language, &synonyms) };
        let counts = scorer.count(&texts, &references)?;
        note_doubts(&texts, &references[0], tokenizer, progress);
        source.iter().try_for_each(|source| source.check_length(&references[0]))?;

        let mut systems = Vec::new();
        for (((entrant, text), own), scores) in
            entrants.iter().zip(&texts).zip(&counts).zip(scorer.estimate(&counts, seed))
        {
            let occurrences = match (&source, &entrant.lexicon) {
                (Some(source), Some(lexicon)) => {
                    let is_raw = [source, &references[0], text].map(|text| is_tokenised(text) == Some(false));
                    let judge = Judge { source, references: &references, is_raw, stop_words: &stop_words };
                    Some(judge.occurrences(
                        &Lexicon::read(lexicon, &Expected::stated(&self.languages), progress)?,
                        text,
                    ))
                }
                (None, Some(_)) => {
                    return Err(Error::call("a lexicon needs the source text too", "give --source"));
                }
                _ => None,
            };
            let unknown_words =
                occurrences.as_ref().map(|occurrences| WordScores::of(occurrences, &counts[0], own));
            let (name, lines, counts) = (entrant.name.clone(), text.lines.clone(), own.clone());
            systems.push(Scored {
                name,
                scores,
                unknown_words,
                occurrences: occurrences.unwrap_or_default(),
                lines,
                counts,
            });
        }
        Ok(Comparison { systems, signatures: scorer.signatures(references.len(), seed), source, references })
    }
}

fn guess_language(references: &[Text]) -> Option<Language> {
    const SAMPLE_LINES: usize = 200;
    let mut counts = HashMap::<&str, usize>::default();
    let words =
        references.iter().flat_map(|text| text.lines.iter().take(SAMPLE_LINES)).flat_map(|line| tokens(line));
    words.for_each(|word| *counts.entry(word).or_default() += 1);
    Language::guess(|word| counts.get(word).copied().unwrap_or(0), counts.values().sum())
}

/// The scores as tables for a terminal.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SCORE_WIDTH: usize = "100.00 (100.0-100.0)".len();
        let width = self
            .systems
            .iter()
            .map(|system| system.name.chars().count())
            .fold("unknown words".len(), usize::max);
        let row = |f: &mut fmt::Formatter<'_>, name: &str, cells: &[String], cell_width: usize| {
            let cells: String = cells.iter().map(|cell| format!("  {cell:<cell_width$}")).collect();
            writeln!(f, "{}", format!("{name:<width$}{cells}").trim_end())
        };
        row(f, "system", &PerMetric::<()>::NAMES.map(String::from), SCORE_WIDTH)?;
        for (at, Scored { name, scores, .. }) in self.systems.iter().enumerate() {
            row(
                f,
                name,
                &scores
                    .each()
                    .map(|Estimate { score, low, high, .. }| format!("{score:.2} ({low:.1}–{high:.1})")),
                SCORE_WIDTH,
            )?;
            if at > 0 {
                let change = |(own, baseline): (&Estimate, &Estimate)| {
                    format!("{:+.2} p={:.3}", own.score - baseline.score, own.p.unwrap_or(1.0))
                };
                row(
                    f,
                    "",
                    &scores
                        .each()
                        .into_iter()
                        .zip(self.systems[0].scores.each())
                        .map(change)
                        .collect::<Vec<_>>(),
                    SCORE_WIDTH,
                )?;
            }
        }
        let reported =
            self.systems.iter().filter_map(|system| Some((&system.name, system.unknown_words.as_ref()?)));
        for (at, (name, words)) in reported.enumerate() {
            if at == 0 {
                writeln!(f)?;
                row(
                    f,
                    "unknown words",
                    &["tokens", "reachable", "right", "fixed", "broken", "BLEU of their sentences"]
                        .map(String::from),
                    9,
                )?;
            }
            let WordScores {
                tokens, reachable, right, copies_fixed, copies_broken, baseline_bleu, bleu, ..
            } = words;
            let bleu = format!("{baseline_bleu:.2} → {bleu:.2}");
            row(
                f,
                name,
                &[
                    tokens.to_string(),
                    format!("{reachable:.1}%"),
                    format!("{right:.1}%"),
                    copies_fixed.to_string(),
                    copies_broken.to_string(),
                    bleu,
                ],
                9,
            )?;
        }
        Ok(())
    }
}
