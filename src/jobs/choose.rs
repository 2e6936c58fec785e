//! Deciding each unknown word's options: from the user's lexicon, from the model, or none.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::find::Findings;
use super::lists::{Unused, UserLists, tokenised};
use super::model::Model;
use super::translate::Translator;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{COPY, Candidate, Lexicon, USER, loose_key, rank};
use crate::moses::system::System;
use crate::propose::gaps::{Class, Unknown};
use crate::propose::{self, Scope, Source};
use crate::support::error::Result;
use crate::support::progress::Progress;
use crate::support::text::{fold, same_digits};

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
    pub lists: &'a UserLists,
    pub policy: &'a Policy,
    pub system: &'a System,
}

impl Chooser<'_> {
    /// A lexicon with every unknown word in it, which choosing from again changes nothing.
    pub fn choose(
        &self,
        findings: &Findings,
        progress: &dyn Progress,
    ) -> Result<(Lexicon, BTreeMap<Outcome, usize>)> {
        let (vocabulary, k) = (&findings.survey.vocabulary, self.policy.k.map(usize::from));
        let (mut lexicon, mut outcomes, mut unused) =
            (Lexicon::default(), BTreeMap::new(), Unused::default());
        for (unknown, mut proposed) in findings.unknowns.iter().zip(self.proposals(findings)?) {
            let word = &unknown.word;
            let given = self.lists.rows_for(word).map_or(&[][..], |(_, rows)| rows);
            let is_selected = unknown.class == Class::Content
                || (self.policy.select == Selection::All && unknown.class != Class::Other);
            let key = |candidate: &Candidate| loose_key(&candidate.target, self.lists.casing);
            let (options, outcome) = if self.lists.is_kept(word) {
                let overruled = given.iter().filter(|row| row.probability > 0.0 && !row.is_copy());
                overruled.for_each(|row| unused.add("the word is on the list to keep", word, &row.target));
                (vec![Candidate::new(word, 1.0, COPY)], Outcome::Kept)
            } else if given.iter().any(|row| row.probability > 0.0) {
                (
                    self.settle(unknown, given.to_vec(), k.unwrap_or(usize::MAX), vocabulary, &mut unused),
                    Outcome::FromLexicon,
                )
            } else {
                let keeps_number =
                    |option: &Candidate| unknown.class != Class::Number || same_digits(&option.target, word);
                proposed.retain(|option| {
                    is_selected && keeps_number(option) && given.iter().all(|row| key(row) != key(option))
                });
                proposed.extend_from_slice(given);
                let is_copy_best = proposed
                    .iter()
                    .max_by(|a, b| a.probability.total_cmp(&b.probability))
                    .is_some_and(Candidate::is_copy);
                if self.system.singles_out_copies() {
                    proposed.retain(|option| !is_copy_best && !option.is_copy());
                }
                (
                    self.settle(
                        unknown,
                        proposed,
                        k.unwrap_or(DEFAULT_OPTIONS),
                        vocabulary,
                        &mut Unused::default(),
                    ),
                    Outcome::FromModel,
                )
            };
            let is_translated =
                given.iter().any(|row| row.probability > 0.0 && fold(&row.target) != fold(word));
            let outcome = match outcome {
                Outcome::Kept => outcome,
                _ if options.iter().any(|option| !option.is_copy()) => outcome,
                Outcome::FromLexicon if unknown.class == Class::Content && !is_translated => {
                    Outcome::CopiedByLexicon
                }
                _ if unknown.class == Class::Content => Outcome::NoCandidate,
                _ => Outcome::Passed(unknown.class),
            };
            *outcomes.entry(outcome).or_default() += 1;
            lexicon.entries.insert(word.clone(), options);
        }
        self.lists.find_unmatched(&findings.unknowns, vocabulary, &mut unused);
        unused.report(progress);
        Ok((lexicon, outcomes))
    }

    /// The model's options for every unknown word, with scores for the decoder.
    fn proposals(&self, findings: &Findings) -> Result<Vec<Vec<Candidate>>> {
        let (targets, k) =
            (&findings.survey.vocabulary.targets, self.policy.k.map_or(DEFAULT_OPTIONS, usize::from));
        if let Some(model) = self.model.filter(|_| self.policy.raw) {
            let words: Vec<&str> = findings.unknowns.iter().map(|unknown| unknown.word.as_str()).collect();
            let recased = |(candidate, _): propose::Explained| Candidate {
                target: targets.spelling_of_guess(&candidate.target),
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
        vocabulary: &SystemVocabulary,
        unused: &mut Unused,
    ) -> Vec<Candidate> {
        let (word, is_singled_out) = (&unknown.word, self.system.singles_out_copies());
        let same = |target: &str| loose_key(target, self.lists.casing) == loose_key(word, self.lists.casing);
        // Where Moses would drop or mark the word, a user's row for the word itself needs an entry.
        let is_itself = |candidate: &Candidate| {
            (candidate.target == *word && !(is_singled_out && candidate.signal == USER))
                || (candidate.is_copy() && same(&candidate.target))
        };
        candidates.retain_mut(|candidate| {
            if is_itself(candidate) || candidate.probability == 0.0 {
                return is_itself(candidate);
            }
            let spelled = tokenised(word, &candidate.target, vocabulary).map(|target| vocabulary.targets.known_spelling(&target));
            let reason = match spelled {
                None => "a mark is attached to a word; give each translation a row of its own, with spaces around its punctuation",
                Some(target) if !propose::is_offered(&target) => "the target is one of Moses' own tokens, or has a control character",
                Some(target) if self.system.syntax.codec.encode(&target).is_none() => "the system's encoding lacks one of its letters",
                Some(target) => {
                    candidate.target = target;
                    return true;
                }
            };
            unused.add(reason, word, &candidate.target);
            false
        });
        let (copies, mut options): (Vec<_>, Vec<_>) = candidates.into_iter().partition(is_itself);
        rank(&mut options);
        options
            .iter()
            .skip(limit)
            .for_each(|option| unused.add("-k allows no more options", word, &option.target));
        options.truncate(limit);
        let copy = |probability| Candidate::new(word, probability, COPY);
        options.push(match (options.first(), copies.first()) {
            (None, _) => copy(1.0),
            _ if is_singled_out || (self.policy.no_copy && unknown.class != Class::Number) => copy(0.0),
            (_, Some(stated)) => Candidate { inverse: stated.inverse, ..copy(stated.probability) },
            (Some(best), None) => {
                Candidate { inverse: COPY_SHARE * best.inverse, ..copy(COPY_SHARE * best.probability) }
            }
        });
        rank(&mut options);
        options
    }
}
