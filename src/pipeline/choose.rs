//! Deciding each unknown word's options: from the user's lexicon, from the model, or none.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::find::Findings;
use super::model::Model;
use crate::error::Result;
use crate::io::sheet::Sheet;
use crate::lexicon::{COPY, Candidate, Lexicon, rank};
use crate::moses::escape::unescape;
use crate::propose;
use crate::text::{fold, same_digits, tokens};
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
    #[default]
    Content,
    /// Names and all other words too
    All,
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Policy {
    /// Which unknown words the model translates
    #[arg(long, value_enum, default_value_t)]
    pub select: Selection,
    /// The most options a word gets, beside the copy [default: 10 from a model, all from a lexicon]
    #[arg(short)]
    pub k: Option<std::num::NonZeroUsize>,
    /// Do not offer the word itself beside its translations
    #[arg(long)]
    pub no_copy: bool,
}

/// What became of an unknown word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    FromLexicon,
    FromModel,
    /// On the list of words to keep.
    Kept,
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
}

impl Chooser<'_> {
    /// A lexicon with every unknown word in it, which choosing from again changes nothing.
    pub fn choose(&self, findings: &Findings) -> Result<(Lexicon, BTreeMap<Outcome, usize>)> {
        let targets = &findings.survey.vocabulary.targets;
        let listed: Words = self.lexicon.iter().flat_map(|lexicon| lexicon.entries.keys()).collect();
        let mut decided: Vec<(&Unknown, Vec<Candidate>, Outcome)> = Vec::new();
        let mut open = Vec::new();
        for unknown in &findings.unknowns {
            let given = self
                .lexicon
                .zip(listed.find(&unknown.word))
                .map(|(lexicon, row)| &lexicon.entries[listed.get(row)]);
            match given {
                _ if self.keep.contains(&*fold(&unknown.word)) => {
                    decided.push((unknown, Vec::new(), Outcome::Kept))
                }
                Some(candidates) => decided.push((unknown, candidates.clone(), Outcome::FromLexicon)),
                None if self.policy.select == Selection::All || unknown.class == Class::Content => {
                    open.push(unknown)
                }
                None => decided.push((unknown, Vec::new(), Outcome::Passed(unknown.class))),
            }
        }
        let k = self.policy.k.map(usize::from);
        let proposed = match self.model {
            Some(model) => {
                let stored = model.vocabulary.as_ref().map(|vocabulary| &vocabulary.targets);
                let fuller =
                    stored.filter(|stored| stored.words().len() > targets.words().len()).unwrap_or(targets);
                propose::neighbours(&model.space, &open, k.unwrap_or(DEFAULT_OPTIONS), fuller)?
            }
            None => vec![Vec::new(); open.len()],
        };
        decided.extend(
            open.into_iter()
                .zip(proposed)
                .map(|(unknown, candidates)| (unknown, candidates, Outcome::FromModel)),
        );

        let (mut lexicon, mut outcomes) = (Lexicon::default(), BTreeMap::new());
        for (unknown, candidates, outcome) in decided {
            let limit = k.unwrap_or(if outcome == Outcome::FromModel { DEFAULT_OPTIONS } else { usize::MAX });
            let options = self.settle(unknown, candidates, limit, targets);
            let outcome = match outcome {
                Outcome::FromLexicon | Outcome::FromModel
                    if options.len() == 1 && unknown.class == Class::Content =>
                {
                    Outcome::NoCandidate
                }
                Outcome::FromLexicon | Outcome::FromModel if options.len() == 1 => {
                    Outcome::Passed(unknown.class)
                }
                outcome => outcome,
            };
            *outcomes.entry(outcome).or_default() += 1;
            lexicon.entries.insert(unknown.word.clone(), options);
        }
        Ok((lexicon, outcomes))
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
            candidate.target = targets.known_spelling(&candidate.target);
        }
        let (copies, mut options): (Vec<_>, Vec<_>) = candidates.into_iter().partition(is_itself);
        let keeps_number =
            |option: &Candidate| unknown.class != Class::Number || same_digits(&option.target, word);
        options.retain(|option| {
            option.probability > 0.0 && propose::is_offered(&option.target) && keeps_number(option)
        });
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

/// The words in a file's first column, folded and without escapes.
pub fn read_keep_list(path: &Path) -> Result<HashSet<String>> {
    let rows = Sheet::open(path)?.rows;
    let cells = rows.iter().flat_map(|row| &row.cells[..if row.is_spaced { row.cells.len() } else { 1 }]);
    Ok(cells.flat_map(|cell| tokens(cell)).map(|word| fold(&unescape(word)).into_owned()).collect())
}
