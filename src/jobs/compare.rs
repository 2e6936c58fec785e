//! The `compare` command: scores several systems' translations of one test set against each other.
//!
//! Each file gets BLEU, chrF, TER and METEOR, with confidence intervals and a paired bootstrap test
//! against the first file, the baseline. Given the source text and a system's lexicon, the command
//! also checks how each unknown word was translated. Given a termbase, it counts the terms obeyed.
//! The result is a [`Comparison`], which `report/` presents. Experiments use the same scoring.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::scored_text::{is_tokenised, read_first_text, read_references, warn_of_misleading_scores};
use crate::error::{Error, Result};
use crate::formats::lexicon::LexiconFiles;
use crate::formats::sheet::{ColumnNames, Sheet};
use crate::io::protect_inputs;
use crate::language::{ExpectedLanguages, Language, Languages};
use crate::lexicon::{Lexicon, Origin};
use crate::metrics::resample::{RESAMPLES, bootstrap};
use crate::metrics::unknown_words::{Judge, WordScores};
use crate::metrics::{Bleu, Chrf, Counts, Meteor, Metric, PerMetric, Ter, Text, Tokenizer, signature};
use crate::progress::Progress;
use crate::report::{Comparison, Scored, write_page};
use crate::terms::{Matcher, Obedience, SourceLanguage, TermUses};
use crate::text::tokens;
use crate::{formats, sort};

/// The index of BLEU in the order of [`PerMetric`].
const BLEU: usize = 0;
/// The index of chrF in the order of [`PerMetric`].
const CHRF: usize = 1;
/// A text's language is guessed from this many of its first lines.
const LINES_FOR_GUESSING: usize = 200;

/// The settings of the metrics, which [`compare`] and experiments share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Scoring {
    /// How BLEU and METEOR split a line into words; by default, 13a, or zh for Chinese.
    pub tokenize: Option<Tokenizer>,
    /// A file of synonyms for METEOR to match words by, with one set of synonyms on each line.
    pub synonyms: Option<PathBuf>,
    /// The source and target languages. By default they are guessed from the texts.
    #[serde(flatten)]
    pub languages: Languages,
}

/// The settings of [`compare`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Comparing {
    /// The files of reference translations.
    pub reference: Vec<PathBuf>,
    /// The text that was translated. The reports on unknown words and on terms need it.
    pub source: Option<PathBuf>,
    /// The lexicon.tsv that `augment` wrote: one for all systems after the baseline, or one for each.
    pub lexicon: Vec<PathBuf>,
    /// Termbases, to count the uses of their terms that each translation obeys.
    pub terms: Vec<PathBuf>,
    /// Which columns hold the terms, in a termbase whose header does not settle that.
    #[serde(flatten)]
    pub columns: ColumnNames,
    /// Where to write a report as a self-contained HTML page.
    pub html: Option<PathBuf>,
    /// The settings of the metrics.
    #[serde(flatten)]
    pub scoring: Scoring,
}

/// One system to be compared: its translations, and the lexicon that it was augmented with.
pub struct SystemOutput {
    pub name: String,
    pub translations: PathBuf,
    pub lexicon: Option<PathBuf>,
}

/// Scores files of `translations`, and tests whether each differs significantly from the first.
pub fn compare(
    job: &Comparing,
    translations: &[PathBuf],
    seed: u64,
    progress: &dyn Progress,
) -> Result<Comparison> {
    let outputs = pair_with_lexicons(translations, &job.lexicon)?;
    if let Some(page) = &job.html {
        let inputs = translations.iter().chain(&job.reference).chain(&job.lexicon).chain(&job.source);
        protect_inputs(page, inputs.chain(&job.terms).chain(&job.scoring.synonyms))?;
    }

    progress.begin("scoring", 0);
    let mut comparison =
        job.scoring.compare(&outputs, &job.reference, job.source.as_deref(), seed, progress)?;
    let (paths, columns, languages) = (job.terms.clone(), job.columns.clone(), job.scoring.languages.clone());
    check_terms(&mut comparison, &TermFiles { paths, columns, languages }, progress)?;

    if let Some(page) = &job.html {
        // The page has no models to show, and its one comparison needs no title.
        write_page(page, &[], &[], &[], &[("", &comparison)])?.commit()?;
    }
    Ok(comparison)
}

/// Gives each system after the baseline its lexicon. The baseline gets one only if it is the only system.
fn pair_with_lexicons(translations: &[PathBuf], lexicons: &[PathBuf]) -> Result<Vec<SystemOutput>> {
    // `systems` is the number of systems after the baseline.
    let Some(systems) = translations.len().checked_sub(1) else {
        return Err(Error::call("there is nothing to score", "name a file of translations"));
    };
    if lexicons.len() > 1 && lexicons.len() != systems {
        return Err(Error::call(
            format!("there are {} lexicons for {systems} systems", lexicons.len()),
            "give one lexicon for all systems, or one for each after the baseline",
        ));
    }

    let mut outputs = Vec::new();
    for (index, path) in translations.iter().enumerate() {
        let lexicon = match index {
            0 if systems > 0 => None,
            0 => lexicons.first(),
            _ => lexicons.get(index - 1).or(lexicons.first()),
        };
        let name = path.display().to_string();
        outputs.push(SystemOutput { name, translations: path.clone(), lexicon: lexicon.cloned() });
    }
    Ok(outputs)
}

impl Scoring {
    /// Scores the systems, of which the first is the baseline. Each that has a lexicon also gets a
    /// report on its unknown words, which needs the `source`.
    pub(crate) fn compare(
        &self,
        outputs: &[SystemOutput],
        reference_files: &[PathBuf],
        source: Option<&Path>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Comparison> {
        // One file may hold several references. Of a source or a translation, only the first text counts, in
        // case it is an SGML file with several.
        let mut references = Vec::new();
        for path in reference_files {
            references.extend(read_references(path, progress)?);
        }
        let mut texts = Vec::new();
        for output in outputs {
            texts.push(read_first_text(&output.translations, progress)?);
        }
        let source = source.map(|path| read_first_text(path, progress)).transpose()?;

        let language = self.languages.target_lang.clone().or_else(|| guess_language(&references));
        let language = language.unwrap_or_else(Language::english);
        let default_tokenizer = if language.code() == "zh" { Tokenizer::Zh } else { Tokenizer::Mteval13a };
        let tokenizer = self.tokenize.unwrap_or(default_tokenizer);
        let stop_words = language.stop_words();
        let meteor = Meteor::new(tokenizer, language, &self.read_synonyms()?);
        let metrics: [&dyn Metric; 4] =
            [&Bleu { tokenizer, ..Bleu::default() }, &Chrf::default(), &Ter::default(), &meteor];

        // The counts and the estimates are indexed by metric, and then by system. An estimate is a score with
        // its interval and p-value. `bootstrap` pairs it with the resamples' mean, which is not used here.
        let mut counts = Vec::new();
        for metric in metrics {
            counts.push(Counts::of(metric, &texts, &references)?);
        }
        warn_of_misleading_scores(&texts, &references[0], tokenizer, progress);
        if let Some(source) = &source {
            source.check_length(&references[0])?;
        }
        let estimates =
            PerMetric::from_fn(|metric| bootstrap(metrics[metric], &counts[metric], RESAMPLES, seed));

        let mut systems = Vec::new();
        for (index, (output, text)) in outputs.iter().zip(texts).enumerate() {
            let mut occurrences = Vec::new();
            let mut unknown_words = None;
            if let Some(lexicon) = &output.lexicon {
                let Some(source) = &source else {
                    return Err(Error::call("a lexicon needs the source text too", "give --source"));
                };
                let is_untokenised =
                    [source, &references[0], &text].map(|text| is_tokenised(text) == Some(false));
                // For each occurrence of an unknown word, the judge finds the option that the translation
                // used, and whether a reference has that option's words. Its stop words may be missing there,
                // unless it has no others.
                let judge = Judge {
                    source,
                    references: &references,
                    is_raw: is_untokenised,
                    stop_words: &stop_words,
                };
                occurrences = judge.occurrences(&self.read_unknown_words(lexicon, progress)?, &text);
                // The counts give the baseline's and this system's BLEU on the sentences with unknown words.
                unknown_words = Some(WordScores::of(&occurrences, &counts[BLEU][0], &counts[BLEU][index]));
            }
            let chrf_of_line = |line| metrics[CHRF].score(counts[CHRF][index].sentence(line));
            systems.push(Scored {
                name: output.name.clone(),
                scores: PerMetric::from_fn(|metric| estimates.each()[metric][index].0),
                unknown_words,
                terms: None,
                occurrences,
                sentence_chrf: (0..text.lines.len()).map(chrf_of_line).collect(),
                lines: text.lines,
            });
        }

        let signatures = PerMetric::from_fn(|metric| full_signature(metrics[metric], references.len(), seed));
        Ok(Comparison { systems, signatures, source, references })
    }

    fn read_synonyms(&self) -> Result<Vec<Vec<String>>> {
        let Some(path) = &self.synonyms else { return Ok(Vec::new()) };
        Ok(Sheet::open(path)?.rows.into_iter().map(|row| row.cells).collect())
    }

    /// Reads the options of a lexicon's unknown words. It leaves out competing options, and those that come
    /// from a termbase or from the list of words to keep.
    fn read_unknown_words(&self, path: &Path, progress: &dyn Progress) -> Result<Lexicon> {
        let mut instructions = LexiconFiles::open(&[path])?
            .read(&ExpectedLanguages::stated(&self.languages), progress)?
            .instructions;
        // Inserting a word's options replaces any earlier ones, so the highest authority must come last.
        sort::by_key(&mut instructions, |instruction| instruction.authority);

        let mut lexicon = Lexicon::default();
        for mut instruction in instructions {
            // An instruction that overrules the table (a term, a word to keep or a correction) may be about a
            // known word. The word is then taken for unknown only if its copy is listed too. Any other
            // instruction is about an unknown word, or has only competing options, which are removed here.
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

/// Lists all settings that a metric's score and its interval depend on, in sacreBLEU's notation.
fn full_signature(metric: &dyn Metric, references: usize, seed: u64) -> String {
    let has_short_names = false;
    let settings = signature(&metric.settings(), has_short_names);
    format!("nrefs:{references}|bs:{RESAMPLES}|seed:{seed}|{settings}|lexfill:{}", env!("CARGO_PKG_VERSION"))
}

/// Records how many uses of the terms each system obeys, if there are any termbases.
pub fn check_terms(comparison: &mut Comparison, terms: &TermFiles, progress: &dyn Progress) -> Result<()> {
    if terms.paths.is_empty() {
        return Ok(());
    }
    let Some(source) = &comparison.source else {
        return Err(Error::call("terms need the source text too", "give --source"));
    };
    let translations: Vec<&[String]> = comparison.systems.iter().map(|system| &system.lines[..]).collect();
    let results = terms.check(source, &comparison.references, &translations, progress)?;
    for (system, obedience) in comparison.systems.iter_mut().zip(results) {
        system.terms = Some(obedience);
    }
    Ok(())
}

/// Termbases, with what the user has stated about their columns and languages.
#[derive(Default)]
pub struct TermFiles {
    pub paths: Vec<PathBuf>,
    pub columns: ColumnNames,
    pub languages: Languages,
}

impl TermFiles {
    /// Finds the terms in the `source`, and tells how well each of the `translations` obeys them. The list is
    /// empty if there is no termbase. `target_texts` serve to guess the target language.
    pub fn check(
        &self,
        source: &Text,
        target_texts: &[Text],
        translations: &[&[String]],
        progress: &dyn Progress,
    ) -> Result<Vec<Obedience>> {
        if self.paths.is_empty() {
            return Ok(Vec::new());
        }
        let guessed = Languages {
            source_lang: guess_language(std::slice::from_ref(source)),
            target_lang: guess_language(target_texts),
        };
        let expected = ExpectedLanguages { stated: self.languages.clone(), guessed };
        let termbase = formats::terms::read(&self.paths, &self.columns, &expected, progress)?;

        let languages = expected.likeliest();
        // There is no phrase table to tell a term's forms, so regular plurals are the only ones that match.
        let mut source_language = SourceLanguage::new(&languages, Default::default());
        // A text without a single capital was lower-cased, so its terms must match in any case.
        if !source.lines.iter().any(|line| line.contains(char::is_uppercase)) {
            source_language = source_language.lower_cased();
        }
        let matcher = Matcher::new(termbase.terms, source_language);
        let uses = TermUses::find(&matcher, &source.lines, languages.target_lang.as_ref());
        Ok(translations.iter().map(|lines| uses.check(lines)).collect())
    }
}

fn guess_language(texts: &[Text]) -> Option<Language> {
    let mut counts = HashMap::<&str, usize>::default();
    for line in texts.iter().flat_map(|text| text.lines.iter().take(LINES_FOR_GUESSING)) {
        for word in tokens(line) {
            *counts.entry(word).or_default() += 1;
        }
    }
    Language::guess(|word| counts.get(word).copied().unwrap_or(0), counts.values().sum())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_fails;

    /// Returns each system's lexicon, or `-` for none.
    fn paired(translations: &str, lexicons: &str) -> Result<Vec<PathBuf>> {
        let paths = |names: &str| tokens(names).map(PathBuf::from).collect::<Vec<_>>();
        let outputs = pair_with_lexicons(&paths(translations), &paths(lexicons))?;
        Ok(outputs.into_iter().map(|output| output.lexicon.unwrap_or("-".into())).collect())
    }

    #[test]
    fn lexicons_go_to_the_systems_after_the_baseline() {
        assert_eq!(paired("base a b", "x").unwrap(), ["-", "x", "x"].map(PathBuf::from));
        assert_eq!(paired("base a b", "x y").unwrap(), ["-", "x", "y"].map(PathBuf::from));
        assert_eq!(paired("alone", "x").unwrap(), [PathBuf::from("x")]);
        assert_fails(paired("base a", "x y"), "2 lexicons");
    }
}
