//! From a system and a text to an augmented system.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::choose::{Chooser, Outcome, Policy};
use super::find::{Extent, Finder};
use super::lists::UserLists;
use super::model::Model;
use super::system_files::SystemFiles;
use crate::formats::sheet::Sheet;
use crate::lexicon::{Candidate, Lexicon};
use crate::moses::survey::{Depth, Survey};
use crate::moses::system::System;
use crate::moses::write::{Destination, Form, Layout, Writer};
use crate::propose::gaps::{Class, WordCounts};
use crate::propose::is_offered;
use crate::support::error::{Error, Result};
use crate::support::io::{Folder, Input};
use crate::support::language::{Casing, Expected, Languages};
use crate::support::progress::Progress;
use crate::support::text::percent;

/// The flags of `augment`, and the keys of an experiment's `[[system]]`.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Augmenting {
    /// A model that `train` wrote
    #[arg(long)]
    pub model: Option<PathBuf>,
    /// Translations of your own, which win over the model's
    #[arg(long, value_name = "TSV")]
    pub lexicon: Option<PathBuf>,
    /// Words never to translate, one a line, in any case
    #[arg(long, value_name = "FILE")]
    pub keep: Option<PathBuf>,
    /// Also serve the model's N most frequent source words, as for a server without a test set
    #[arg(long, value_name = "N")]
    pub top_words: Option<usize>,
    #[command(flatten)]
    #[serde(flatten)]
    pub layout: Layout,
    #[command(flatten)]
    #[serde(flatten)]
    pub languages: Languages,
    #[command(flatten)]
    #[serde(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    #[serde(flatten)]
    pub system: SystemFiles,
}

/// Confident translations for fewer tokens than this hardly move BLEU.
const WORTHWHILE_PER_MILLE: f64 = 10.0;

pub struct Summary {
    pub extent: Extent,
    /// How many words a model has a confident translation for.
    pub confident: Option<usize>,
    /// How many distinct unknown words met each outcome.
    pub outcomes: BTreeMap<Outcome, usize>,
    pub entries: usize,
    pub destination: Destination,
}

impl Augmenting {
    pub fn has_translations(&self) -> bool {
        self.model.is_some() || self.lexicon.is_some()
    }

    /// Every file that is read, apart from the texts.
    pub fn inputs(&self) -> Result<Vec<PathBuf>> {
        Ok(self.clone().paths_mut().map(std::mem::take).chain(self.system.require()?.files()).collect())
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [&mut self.model, &mut self.lexicon, &mut self.keep]
            .into_iter()
            .flatten()
            .chain(self.system.paths_mut())
    }

    pub fn run(
        &self,
        texts: &[PathBuf],
        folder: &Path,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Summary> {
        if !self.has_translations() {
            return Err(Error::call(
                "there is nothing to translate with",
                "give a --model, a --lexicon or both",
            ));
        }
        self.run_on(&self.system.require()?, texts, folder, seed, progress)
    }

    /// Like [`Self::run`], for a system that is open already.
    pub fn run_on(
        &self,
        system: &System,
        texts: &[PathBuf],
        folder: &Path,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Summary> {
        let needs_lines = self.layout.filter || self.layout.form == Some(Form::Markup);
        if needs_lines && self.top_words.is_some() {
            return Err(Error::call(
                "a filter and markup serve just the input, not the top words",
                "leave out --top-words",
            ));
        }
        let own: Vec<PathBuf> = self.clone().paths_mut().map(std::mem::take).collect();
        let folder = Folder::open(folder, "augment", &[&own, texts, &system.files()].concat())?;
        let mut destination = Destination::new(&folder, &self.layout, system, texts)?;
        let model = self.model.as_deref().map(Model::open).transpose()?;
        let sheet = self.lexicon.as_deref().map(|path| Sheet::read(Input::open_text(path)?)).transpose()?;
        let keep = self.keep.as_deref().map(Sheet::open).transpose()?;
        let syntax = &system.syntax;
        let lines: Vec<Vec<String>> = texts
            .iter()
            .filter(|_| needs_lines)
            .map(|text| syntax.read_lines(text, progress))
            .collect::<Result<_>>()?;
        let mut counts = if needs_lines {
            WordCounts::of(lines.iter().flatten(), syntax)
        } else {
            WordCounts::read(texts, syntax, progress)?
        };
        let stated = self.languages.or(model.as_ref().map_or(&self.languages, |model| &model.languages));
        let expected =
            Expected { stated, guessed: Languages { source_lang: counts.language(), target_lang: None } };
        let lexicon = sheet.map(|sheet| Lexicon::of(sheet, &expected, progress)).transpose()?;
        if let Some(count) = self.top_words {
            top_words(count, model.as_ref(), lexicon.as_ref(), system, progress)?
                .into_iter()
                .for_each(|token| _ = counts.0.entry(token).or_default());
        }
        let finder = Finder {
            system,
            model: model.as_ref(),
            languages: &self.languages,
            scope: self.policy.scope(),
            depth: Depth::Words,
            as_is: self.system.as_is,
            seed,
            progress,
        };
        let findings = finder.find(counts)?;
        let lists = UserLists::new(lexicon, keep, Casing::of(expected.likeliest().source_lang.as_ref()));
        let chooser = Chooser { model: model.as_ref(), lists: &lists, policy: &self.policy, system };
        let (chosen, outcomes) = chooser.choose(&findings, progress)?;
        if self.keep.is_some() && !outcomes.contains_key(&Outcome::Kept) {
            progress.note("none of the unknown words is on the list to keep");
        }
        let marked = if destination.form == Form::Markup {
            Vec::new()
        } else {
            marked_first_tokens(texts, system, progress)?
        };
        let mut tokens: Vec<&str> = findings.unknowns.iter().map(|unknown| unknown.token.as_str()).collect();
        let aliases: Vec<&str> = marked
            .iter()
            .map(String::as_str)
            .filter(|token| tokens.contains(&token.trim_start_matches('\u{feff}')))
            .collect();
        tokens.extend(aliases);
        let offered =
            |options: &Vec<Candidate>| options.iter().filter(|option| option.probability > 0.0).count();
        destination.make_room(system, chosen.entries.values().map(offered).max().unwrap_or(0));
        let writer = Writer {
            system,
            survey: &findings.survey,
            destination: &destination,
            texts: &lines,
            is_filtered: self.layout.filter,
            progress,
        };
        let (entries, outputs) = writer.write(&tokens, &chosen)?;
        folder.publish(outputs)?;
        Ok(Summary {
            extent: findings.extent(),
            confident: model.map(|_| findings.confident_words(&chosen)),
            outcomes,
            entries,
            destination,
        })
    }
}

fn marked_first_tokens(texts: &[PathBuf], system: &System, progress: &dyn Progress) -> Result<Vec<String>> {
    let mut tokens = Vec::new();
    for text in texts {
        if let Some(token) = system.syntax.marked_first_token(text)? {
            let path = text.display();
            progress.note(&format!("{path} starts with a byte-order mark, which Moses takes for a letter; save it as UTF-8 without one"));
            tokens.push(token);
        }
    }
    Ok(tokens)
}

/// The model's most frequent source words and the lexicon's, escaped and cased like the table's.
fn top_words(
    count: usize,
    model: Option<&Model>,
    lexicon: Option<&Lexicon>,
    system: &System,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    if system.syntax.source_factors > 1 {
        return Err(Error::call(
            "the table's sources are factored, and only a text can give a word's factors",
            "use --input",
        ));
    }
    let survey = Survey::of(system, &mut Default::default(), Depth::Words, progress)?;
    let is_lower_case = model
        .and_then(|model| model.system.as_ref())
        .map_or(&survey.vocabulary, |(vocabulary, _)| vocabulary)
        .is_source_lower_case();
    let frequent = model
        .map(Model::require_inducer)
        .transpose()?
        .into_iter()
        .flat_map(|inducer| inducer.space().source.words.iter().take(count));
    let listed = lexicon.into_iter().flat_map(|lexicon| lexicon.entries.keys().map(String::as_str));
    let words = frequent.chain(listed).filter(|word| {
        !word.contains([' ', '\t']) && is_offered(word) && system.syntax.codec.encode(word).is_some()
    });
    Ok(words
        .map(|word| {
            survey.shape.escaping().escape(&if is_lower_case { word.to_lowercase() } else { word.to_owned() })
        })
        .collect())
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.extent)?;
        self.outcomes
            .iter()
            .try_for_each(|(&outcome, words)| writeln!(f, "{words:>8} {}", reason(outcome)))?;
        if let Some(confident) = self.confident.filter(|_| self.extent.unknown_tokens > 0) {
            let share = percent(confident, self.extent.words);
            let per_mille = 10.0 * percent(self.extent.unknown_tokens, self.extent.tokens) * share / 100.0;
            let verdict = if per_mille < WORTHWHILE_PER_MILLE {
                "expect little change in BLEU"
            } else {
                "expect a gain in BLEU"
            };
            writeln!(
                f,
                "{share:.0}% of the words have a confident translation, about {per_mille:.0} in 1000 tokens: {verdict}"
            )?;
        }
        write!(f, "new entries: {}", self.entries)
    }
}

fn reason(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::FromLexicon => "given options from the lexicon",
        Outcome::FromModel => "given options from the model",
        Outcome::Kept => "left alone: on the list to keep",
        Outcome::CopiedByLexicon => "left alone: as the lexicon says",
        Outcome::Passed(Class::Name) => "left alone: names",
        Outcome::Passed(Class::Number) => "left alone: numbers",
        Outcome::Passed(Class::Function) => "left alone: function words",
        Outcome::Passed(_) => "left alone: symbols and addresses",
        Outcome::NoCandidate => "left alone: no translation found",
    }
}
