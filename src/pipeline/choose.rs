//! Deciding each unknown word's options: from the user's lexicon, from the model, or none.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::find::Findings;
use super::lists::{rows_for, tokenised};
use super::model::Model;
use super::translate::Translator;
use crate::error::Result;
use crate::lexicon::{COPY, Candidate, Lexicon, rank};
use crate::moses::system::System;
use crate::propose::{self, Scope, Source};
use crate::text::{fold, same_digits};
use crate::unknowns::{Class, Unknown};
use crate::vocabulary::TargetWords;
use crate::words::Words;

pub const DEFAULT_OPTIONS: usize = 10;
/// Beside a user's own translation, the copy is a last resort.
const COPY_SHARE: f32 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    /// Content words only
    Content,
    /// Names and all other words too, where the model believes in a translation
    #[default]
    All,
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Options for a word")]
#[serde(default, rename_all = "kebab-case")]
pub struct Policy {
    /// Which unknown words the model translates
    #[arg(long, value_enum, default_value_t)]
    pub select: Selection,
    /// The most options a word gets, beside the copy [default: a model's 10 best, if probable; all of a lexicon's]
    #[arg(short)]
    pub k: Option<std::num::NonZeroUsize>,
    /// Do not offer the word itself beside its translations
    #[arg(long)]
    pub no_copy: bool,
    /// Leave out a source of options; may be repeated
    #[arg(long, value_enum, value_name = "SOURCE", value_delimiter = ',')]
    pub without: Vec<Source>,
    /// Offer just the vectors' translations with their own probabilities, as the papers do
    #[arg(long)]
    pub raw: bool,
}

impl Policy {
    pub fn scope(&self) -> Scope<'_> {
        Scope { without: &self.without, options: self.k.map_or(0, usize::from) }
    }
}

/// What became of an unknown word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    FromLexicon,
    FromModel,
    /// On the list of words to keep.
    Kept,
    /// The lexicon offers just the copy.
    CopiedByLexicon,
    /// Of a class that is not translated.
    Passed(Class),
    NoCandidate,
}

pub struct Chooser<'a> {
    pub model: Option<&'a Model>,
    pub lexicon: Option<&'a Lexicon>,
    /// Folded words never to translate.
    pub keep: &'a HashSet<String>,
    pub policy: &'a Policy,
    pub system: &'a System,
}

impl Chooser<'_> {
    /// A lexicon with every unknown word in it, which choosing from again changes nothing.
    pub fn choose(&self, findings: &Findings) -> Result<(Lexicon, BTreeMap<Outcome, usize>)> {
        let targets = &findings.survey.vocabulary.targets;
        let listed: Words = self.lexicon.iter().flat_map(|lexicon| lexicon.entries.keys()).collect();
        let k = self.policy.k.map(usize::from);
        let (mut lexicon, mut outcomes) = (Lexicon::default(), BTreeMap::new());
        for (unknown, proposed) in findings.unknowns.iter().zip(self.proposals(findings)?) {
            let given = self.lexicon.and_then(|lexicon| rows_for(unknown, lexicon, &listed));
            let is_selected = unknown.class == Class::Content
                || (self.policy.select == Selection::All && unknown.class != Class::Other);
            let (candidates, limit, outcome) = match given {
                _ if self.keep.contains(&*fold(&unknown.word)) => (Vec::new(), 0, Outcome::Kept),
                Some(candidates) => (candidates.to_vec(), usize::MAX, Outcome::FromLexicon),
                None => {
                    (if is_selected { proposed } else { Vec::new() }, DEFAULT_OPTIONS, Outcome::FromModel)
                }
            };
            let is_translated = candidates
                .iter()
                .any(|row| row.probability > 0.0 && fold(&row.target) != fold(&unknown.word));
            let options = self.settle(unknown, candidates, k.unwrap_or(limit), targets);
            let outcome = match outcome {
                Outcome::Kept => outcome,
                _ if options.len() > 1 => outcome,
                Outcome::FromLexicon if unknown.class == Class::Content && !is_translated => {
                    Outcome::CopiedByLexicon
                }
                _ if unknown.class == Class::Content => Outcome::NoCandidate,
                _ => Outcome::Passed(unknown.class),
            };
            *outcomes.entry(outcome).or_default() += 1;
            lexicon.entries.insert(unknown.word.clone(), options);
        }
        Ok((lexicon, outcomes))
    }

    /// The model's options for every unknown word, with scores for the decoder.
    fn proposals(&self, findings: &Findings) -> Result<Vec<Vec<Candidate>>> {
        let (targets, k) =
            (&findings.survey.vocabulary.targets, self.policy.k.map_or(DEFAULT_OPTIONS, usize::from));
        if let Some(model) = self.model.filter(|_| self.policy.raw) {
            let words: Vec<&str> = findings.unknowns.iter().map(|unknown| unknown.word.as_str()).collect();
            let recased = |(candidate, _): propose::Explained| Candidate {
                target: targets.likeliest_spelling(&candidate.target),
                ..candidate
            };
            // Recasing joins some translations, so more are fetched.
            let found = Translator::new(model, k.saturating_mul(2), true, false).translate(&words)?;
            return Ok(found.into_iter().map(|rows| rows.into_iter().map(recased).collect()).collect());
        }
        let stored =
            self.model.and_then(|model| model.system.as_ref()).map(|(vocabulary, _)| &vocabulary.targets);
        let mut proposals = findings.proposals.clone();
        for candidates in &mut proposals {
            if self.policy.k.is_none() {
                propose::prune(candidates);
            }
            propose::scale(candidates, self.system.balance(), stored.unwrap_or(targets));
        }
        Ok(proposals)
    }

    /// At most `limit` translations in the system's casing, and exactly one row for the copy.
    fn settle(
        &self,
        unknown: &Unknown,
        mut candidates: Vec<Candidate>,
        limit: usize,
        targets: &TargetWords,
    ) -> Vec<Candidate> {
        let word = &unknown.word;
        let is_itself = |candidate: &Candidate| {
            candidate.target == *word || (candidate.is_copy() && fold(&candidate.target) == fold(word))
        };
        for candidate in candidates.iter_mut().filter(|candidate| !is_itself(candidate)) {
            candidate.target =
                targets.known_spelling(&tokenised(word, &candidate.target, targets).unwrap_or_default());
        }
        let (copies, mut options): (Vec<_>, Vec<_>) = candidates.into_iter().partition(is_itself);
        let keeps_number =
            |option: &Candidate| unknown.class != Class::Number || same_digits(&option.target, word);
        options.retain(|option| {
            option.probability > 0.0 && propose::is_offered(&option.target) && keeps_number(option)
        });
        options.retain(|option| self.system.syntax.codec.encode(&option.target).is_some());
        // A corrected target may have kept the label of the row that it replaced.
        options
            .iter_mut()
            .filter(|option| option.is_copy())
            .for_each(|option| option.signal = "lexicon".into());
        rank(&mut options);
        options.truncate(limit);

        let copy = |probability| Candidate::new(word, probability, COPY);
        options.push(match (options.first(), copies.first()) {
            (None, _) => copy(1.0),
            _ if self.policy.no_copy && unknown.class != Class::Number => copy(0.0),
            (_, Some(stated)) => Candidate { inverse: stated.inverse, ..copy(stated.probability) },
            (Some(best), None) => {
                Candidate { inverse: COPY_SHARE * best.inverse, ..copy(COPY_SHARE * best.probability) }
            }
        });
        rank(&mut options);
        options
    }
}
