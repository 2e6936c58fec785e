//! Combines the rows of all lexicon files into [`Instruction`]s.
//!
//! Each source gets up to two instructions: one for the rows that lexfill generated in an earlier run, and
//! one for the user's own rows. If a source has both kinds, and the user's rows offer a target, the user's
//! rows are a correction. So a user can append "Hof yard" to a `lexicon.tsv` that offers "court", and "yard"
//! then replaces it.
//!
//! The authorities here are, from lowest to highest: `EarlierRun` for generated rows, `Lexicon` for the
//! user's rows, and `Correction`. An instruction applies to its source's exact spelling, and with
//! `AnyCaseIfUnknown` also to an unknown word that differs from it only in case.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::rows::LexiconRow;
use crate::language::Casing;
use crate::lexicon::{Authority, Instruction, MatchRule, Origin, Scores, TableOption, loose_key, rank};

/// The lowest authority that a correction can have, for one that may be older than the given files. All other
/// corrections have the number of their file, counted from 1, and so win over it.
const EARLIER_CORRECTION: Authority = Authority::Correction(0);

/// The rows of all files, by their source.
#[derive(Default)]
pub(super) struct RowsBySource(BTreeMap<String, SourceRows>);

/// One source's rows from all files.
#[derive(Clone, Default)]
struct SourceRows {
    user_rows: Vec<LexiconRow>,
    generated_rows: Vec<LexiconRow>,
    /// The number of the last file with one of the user's rows.
    last_user_file: usize,
    /// The number of the last file with a generated row.
    last_generated_file: usize,
}

impl RowsBySource {
    /// Adds a row from the file with the given number. Files count from 1, and must come in order.
    pub fn add(&mut self, source: String, row: LexiconRow, file_number: usize) {
        let rows = self.0.entry(source).or_default();
        // Only the rows that lexfill generated name an origin.
        if row.origin.is_some() {
            rows.generated_rows.push(row);
            rows.last_generated_file = file_number;
        } else {
            rows.user_rows.push(row);
            rows.last_user_file = file_number;
        }
    }

    /// Returns the instructions, sorted by source. `casing` is that of the source language.
    pub fn into_instructions(mut self, casing: Casing) -> Vec<Instruction> {
        self.match_corrections_in_any_case(casing);

        let mut instructions = Vec::new();
        for (source, rows) in self.0 {
            let has_user_rows = !rows.user_rows.is_empty();
            if has_user_rows {
                let authority = rows.user_authority();
                let is_correction = authority != Authority::Lexicon;
                let options = user_options(&source, rows.user_rows, is_correction, casing);
                instructions.push(Instruction::new(
                    source.clone(),
                    authority,
                    MatchRule::AnyCaseIfUnknown,
                    options,
                ));
            }
            if !rows.generated_rows.is_empty() {
                instructions.push(generated_instruction(source, rows.generated_rows, has_user_rows));
            }
        }
        instructions
    }

    /// If a source has only the user's rows, moves them to each source that has the same loose key and only
    /// generated rows, if there is any. A correction that is typed as "honig" is meant for the rows that
    /// lexfill wrote for "Honig". If the user typed several such spellings, only the one that sorts last is
    /// moved.
    fn match_corrections_in_any_case(&mut self, casing: Casing) {
        if self.0.values().all(|rows| rows.generated_rows.is_empty()) {
            return;
        }
        let mut unmatched = HashMap::<String, (String, SourceRows)>::default();
        for (source, rows) in self.0.iter().filter(|(_, rows)| rows.generated_rows.is_empty()) {
            unmatched.insert(loose_key(source, casing), (source.clone(), rows.clone()));
        }

        let mut moved_sources = HashSet::default();
        for (source, rows) in self.0.iter_mut().filter(|(_, rows)| rows.user_rows.is_empty()) {
            if let Some((typed_source, typed_rows)) = unmatched.get(&loose_key(source, casing)) {
                rows.user_rows.clone_from(&typed_rows.user_rows);
                rows.last_user_file = typed_rows.last_user_file;
                moved_sources.insert(typed_source);
            }
        }
        self.0.retain(|source, _| !moved_sources.contains(source));
    }
}

impl SourceRows {
    /// Returns the authority of the user's rows. They are a correction if they offer a target for a
    /// source that also has generated rows.
    fn user_authority(&self) -> Authority {
        let is_correction =
            !self.generated_rows.is_empty() && self.user_rows.iter().any(|row| !row.is_withheld());
        if !is_correction {
            Authority::Lexicon
        } else if self.last_user_file == self.last_generated_file {
            Authority::Correction(self.last_user_file)
        } else {
            // The last file with the user's rows is not the last with generated ones. It may be an old
            // lexicon that the earlier run was given too, so its rows must not win over any newer correction.
            EARLIER_CORRECTION
        }
    }
}

/// Makes the instruction that offers again what lexfill wrote for `source` in an earlier run.
fn generated_instruction(source: String, rows: Vec<LexiconRow>, has_user_rows: bool) -> Instruction {
    let mut options: Vec<TableOption> = rows.into_iter().filter_map(generated_option).collect();
    rank(&mut options);

    // Rows that record a correction from the earlier run keep a correction's authority, unless the user has
    // rows for this source too.
    let is_correction = !has_user_rows && options.iter().any(|option| option.origin == Origin::Correction);
    let authority = if is_correction { EARLIER_CORRECTION } else { Authority::EarlierRun };
    // A forced option (a usable term, word to keep or correction) applies only to the spelling that it was
    // written for. The instruction has just one rule, which then holds for its other options too.
    let is_forced = options.iter().any(TableOption::is_forced);
    let matching = if is_forced { MatchRule::Exact } else { MatchRule::AnyCaseIfUnknown };
    Instruction::new(source, authority, matching, options)
}

/// Turns a generated row into its option. `direct` is the score for p(target | source), and `inverse` that
/// for p(source | target). A generated row always has an origin and a probability, so the result is never
/// `None`.
fn generated_option(row: LexiconRow) -> Option<TableOption> {
    let direct = if row.is_withheld() { 0.0 } else { row.probability? };
    Some(TableOption {
        target: row.target,
        scores: Scores { direct, inverse: row.inverse.unwrap_or(direct) },
        origin: row.origin?,
        confidence: row.confidence.unwrap_or(0.0),
        features: None,
    })
}

/// Turns the user's rows for `source` into options, best first.
///
/// A withheld row, which has the probability 0 or is forbidden, gets the score 0 and drops every offered row
/// whose target has the same loose key. An offered row has a weight by its status: 1, or much less for an
/// admitted target beside a preferred one. A stated probability is multiplied by that weight. The targets
/// without a probability share a probability of 1, in proportion to their weights.
fn user_options(
    source: &str,
    rows: Vec<LexiconRow>,
    is_correction: bool,
    casing: Casing,
) -> Vec<TableOption> {
    let (withheld, mut offered): (Vec<_>, Vec<_>) = rows.into_iter().partition(LexiconRow::is_withheld);
    if !withheld.is_empty() {
        let withheld_keys: HashSet<String> =
            withheld.iter().map(|row| loose_key(&row.target, casing)).collect();
        offered.retain(|row| !withheld_keys.contains(&loose_key(&row.target, casing)));
    }

    let best_status = offered.iter().map(|row| row.status).max().unwrap_or_default();
    let mut unscored_targets = HashSet::default();
    let mut unscored_weight = 0.0_f32;
    for row in &offered {
        if row.probability.is_none() && unscored_targets.insert(&row.target) {
            unscored_weight += row.status.weight_beside(best_status);
        }
    }

    let mut options = Vec::new();
    for row in offered.into_iter().chain(withheld) {
        let weight = row.status.weight_beside(best_status);
        let direct = if row.is_withheld() {
            0.0
        } else {
            row.probability.map_or(weight / unscored_weight.max(weight), |probability| probability * weight)
        };
        options.push(TableOption {
            target: row.target,
            scores: Scores { direct, inverse: row.inverse.unwrap_or(direct) },
            origin: Origin::Lexicon,
            confidence: f32::from(direct > 0.0),
            features: None,
        });
    }
    // A correction, or a target without a probability, shows that the user is sure of the translation. Then
    // the copy is withheld: even with a tiny score it would win if the language model knew the copy but not
    // the translation. If the user offers the source as its own target, that option stays, since `rank` keeps
    // only the best option for each target.
    if is_correction || unscored_weight > 0.0 {
        options.push(TableOption::new(source, 0.0, Origin::Copy));
    }
    rank(&mut options);
    options
}
