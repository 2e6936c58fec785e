//! From files of translations to scores, and to what became of the unknown words.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::scored_text::{is_tokenised, note_doubts, read_one, read_references};
use crate::error::{Error, Result};
use crate::formats::lexicon::LexiconFiles;
use crate::formats::sheet::{ColumnNames, Sheet};
use crate::io::protect_inputs;
use crate::language::{Expected, Language, Languages};
use crate::lexicon::{Lexicon, Origin};
use crate::metrics::resample::{RESAMPLES, bootstrap};
use crate::metrics::unknown_words::{Judge, Occurrence, WordScores};
use crate::metrics::{
    Bleu, Chrf, Counts, Estimate, Meteor, Metric, PerMetric, Ter, Text, Tokenizer, signature,
};
use crate::progress::Progress;
use crate::terms::{Matcher, Obedience, SourceLanguage, TermUses};
use crate::text::tokens;
use crate::{formats, report};

/// How translations are scored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Scoring {
    /// How BLEU and METEOR split a line into words; by default, 13a, or zh for Chinese.
    pub tokenize: Option<Tokenizer>,
    /// Synonyms for METEOR's third stage, one set a line.
    pub synonyms: Option<PathBuf>,
    /// The two languages.
    #[serde(flatten)]
    pub languages: Languages,
}

/// The settings of [`compare`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Comparing {
    /// A reference translation.
    pub reference: Vec<PathBuf>,
    /// The text that was translated, for the reports on unknown words and terms, and the page.
    pub source: Option<PathBuf>,
    /// The lexicon.tsv that `augment` wrote: one for all systems, or one for each.
    pub lexicon: Vec<PathBuf>,
    /// Termbases, to count the uses of their terms that each translation obeys.
    pub terms: Vec<PathBuf>,
    /// The columns of a termbase whose header does not settle them.
    #[serde(flatten)]
    pub columns: ColumnNames,
    /// Also write a self-contained page.
    pub html: Option<PathBuf>,
    /// How translations are scored.
    #[serde(flatten)]
    pub scoring: Scoring,
}

/// Scores files of `translations`, and tests each against the first.
pub fn compare(
    job: &Comparing,
    translations: &[PathBuf],
    seed: u64,
    progress: &dyn Progress,
) -> Result<Comparison> {
    let systems = translations
        .len()
        .checked_sub(1)
        .ok_or_else(|| Error::call("there is nothing to score", "name a file of translations"))?;
    if job.lexicon.len() > 1 && job.lexicon.len() != systems {
        let problem = format!("there are {} lexicons for {systems} systems", job.lexicon.len());
        return Err(Error::call(
            problem,
            "give one lexicon for all systems, or one for each after the baseline",
        ));
    }
    let entrant = |(at, path): (usize, &PathBuf)| Entrant {
        name: path.display().to_string(),
        translations: path.clone(),
        lexicon: job
            .lexicon
            .get(at.saturating_sub(1))
            .or(job.lexicon.first())
            .filter(|_| at > 0 || systems == 0)
            .cloned(),
    };
    let inputs = translations
        .iter()
        .chain(&job.reference)
        .chain(&job.lexicon)
        .chain(&job.source)
        .chain(&job.terms)
        .chain(&job.scoring.synonyms);
    job.html.iter().try_for_each(|page| protect_inputs(page, inputs.clone()))?;
    progress.begin("scoring", 0);
    let entrants: Vec<Entrant> = translations.iter().enumerate().map(entrant).collect();
    let mut comparison =
        job.scoring.compare(&entrants, &job.reference, job.source.as_deref(), seed, progress)?;
    comparison.check_terms(&job.terms, &job.columns, &job.scoring.languages, progress)?;
    job.html.iter().try_for_each(|page| report::page(page, &[], &[("", &comparison)])?.commit())?;
    Ok(comparison)
}

/// A system's translations, and the lexicon that it was augmented with.
pub struct Entrant {
    pub name: String,
    pub translations: PathBuf,
    pub lexicon: Option<PathBuf>,
}

/// What [`compare`] measured. It prints as tables, with `{:#}` with the signatures too, and
/// serialises as `compare --json` does.
#[derive(Serialize)]
pub struct Comparison {
    /// The baseline first.
    pub systems: Vec<Scored>,
    /// All that each score depends on, in sacreBLEU's notation.
    pub signatures: PerMetric<String>,
    #[serde(skip)]
    pub(crate) source: Option<Text>,
    #[serde(skip)]
    pub(crate) references: Vec<Text>,
}

/// One system's scores.
#[derive(Serialize)]
pub struct Scored {
    /// Of its file, or in its experiment.
    pub name: String,
    /// With their intervals.
    #[serde(flatten)]
    pub scores: PerMetric<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unknown_words: Option<WordScores>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) terms: Option<Obedience>,
    #[serde(skip)]
    pub(crate) occurrences: Vec<Occurrence>,
    #[serde(skip)]
    pub(crate) lines: Vec<String>,
    /// Of each line.
    #[serde(skip)]
    pub(crate) chrf: Vec<f64>,
}

impl Scoring {
    /// The first entrant is the baseline. Unknown words are reported where there is a source and a lexicon.
    pub(crate) fn compare(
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
        let tokenizer = self.tokenize.unwrap_or(if language.code() == "zh" {
            Tokenizer::Zh
        } else {
            Tokenizer::Mteval13a
        });
        let (stop_words, meteor) =
            (language.stop_words(), Meteor::new(tokenizer, language, &self.synonym_sets()?));
        let metrics: [&dyn Metric; 4] =
            [&Bleu { tokenizer, ..Bleu::default() }, &Chrf::default(), &Ter::default(), &meteor];
        let counts: Vec<Vec<Counts>> =
            metrics.iter().map(|metric| Counts::of(*metric, &texts, &references)).collect::<Result<_>>()?;
        note_doubts(&texts, &references[0], tokenizer, progress);
        source.iter().try_for_each(|source| source.check_length(&references[0]))?;

        let estimates =
            PerMetric::from_fn(|metric| bootstrap(metrics[metric], &counts[metric], RESAMPLES, seed));
        let scored = |(at, (entrant, text)): (usize, (&Entrant, Text))| {
            let judged = |lexicon: &PathBuf| {
                let source = source
                    .as_ref()
                    .ok_or_else(|| Error::call("a lexicon needs the source text too", "give --source"))?;
                let is_raw = [source, &references[0], &text].map(|text| is_tokenised(text) == Some(false));
                Ok(Judge { source, references: &references, is_raw, stop_words: &stop_words }
                    .occurrences(&self.unknown_words(lexicon, progress)?, &text))
            };
            let occurrences: Option<Vec<Occurrence>> = entrant.lexicon.as_ref().map(judged).transpose()?;
            Ok(Scored {
                name: entrant.name.clone(),
                scores: PerMetric::from_fn(|metric| estimates.each()[metric][at].0),
                unknown_words: occurrences
                    .as_ref()
                    .map(|occurrences| WordScores::of(occurrences, &counts[0][0], &counts[0][at])),
                terms: None,
                occurrences: occurrences.unwrap_or_default(),
                chrf: (0..text.lines.len())
                    .map(|line| metrics[1].score(counts[1][at].sentence(line)))
                    .collect(),
                lines: text.lines,
            })
        };
        let systems = entrants.iter().zip(texts).enumerate().map(scored).collect::<Result<_>>()?;
        let signed = |metric: usize| {
            format!(
                "nrefs:{}|bs:{RESAMPLES}|seed:{seed}|{}|lexfill:{}",
                references.len(),
                signature(&metrics[metric].settings(), false),
                env!("CARGO_PKG_VERSION")
            )
        };
        Ok(Comparison { systems, signatures: PerMetric::from_fn(signed), source, references })
    }

    fn synonym_sets(&self) -> Result<Vec<Vec<String>>> {
        let rows =
            self.synonyms.as_deref().map(Sheet::open).transpose()?.into_iter().flat_map(|sheet| sheet.rows);
        Ok(rows.map(|row| row.cells).collect())
    }

    /// The options of the unknown words in a lexicon: all but terms, rare words and phrases.
    fn unknown_words(&self, path: &Path, progress: &dyn Progress) -> Result<Lexicon> {
        let mut instructions =
            LexiconFiles::open(&[path])?.read(&Expected::stated(&self.languages), progress)?.instructions;
        instructions.sort_by_key(|instruction| instruction.authority);
        let mut lexicon = Lexicon::default();
        for mut instruction in instructions {
            // A forced word is an unknown one if its copy is listed too.
            let is_unknown =
                instruction.options.iter().any(|option| option.is_copy()) || !instruction.overrules_table();
            instruction
                .options
                .retain(|option| !option.competes() && !matches!(option.origin, Origin::Term | Origin::Keep));
            if is_unknown && !instruction.options.is_empty() {
                lexicon.entries.insert(instruction.source, instruction.options);
            }
        }
        Ok(lexicon)
    }
}

impl Comparison {
    /// Counts, for each system, the uses of the termbases' terms that it obeys.
    pub(crate) fn check_terms(
        &mut self,
        termbases: &[PathBuf],
        columns: &ColumnNames,
        stated: &Languages,
        progress: &dyn Progress,
    ) -> Result<()> {
        if termbases.is_empty() {
            return Ok(());
        }
        let source = self
            .source
            .as_ref()
            .ok_or_else(|| Error::call("terms need the source text too", "give --source"))?;
        let guessed = Languages {
            source_lang: guess_language(std::slice::from_ref(source)),
            target_lang: guess_language(&self.references),
        };
        let expected = Expected { stated: stated.clone(), guessed };
        let termbase = formats::terms::read(termbases, columns, &expected, progress)?;

        let languages = expected.likeliest();
        let mut source_language = SourceLanguage::new(&languages, Default::default());
        if !source.lines.iter().any(|line| line.contains(char::is_uppercase)) {
            source_language = source_language.lower_cased();
        }
        let matcher = Matcher::new(termbase.terms, source_language);
        let uses = TermUses::find(&matcher, &source.lines, languages.target_lang.as_ref());
        for system in &mut self.systems {
            system.terms = Some(uses.check(&system.lines));
        }
        Ok(())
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
