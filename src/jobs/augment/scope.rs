//! Decides whether rare words, frames and spans can get options in this job.
//!
//! Nothing here restricts unknown words. The others compete with the table's own entries, so they need a
//! system that allows competing options, and a form of output that lets them compete. Their options come from
//! a model that has learned phrases, or from the lexicon of an earlier run. If the user expects such options
//! and something is missing, a note says what.

use super::choosing::Fill;
use super::settings::Augmenting;
use crate::lexicon::entries::LONGEST_SPAN;
use crate::moses::survey::Survey;
use crate::moses::system::System;
use crate::progress::Progress;
use crate::propose::Model;

/// A word that the table has seen more often than this gains nothing from guesses.
const HIGHEST_RARE_COUNT: f32 = 100.0;

/// The obstacle if the entries that new options compete with can be read neither from a table nor from a
/// model.
const NEEDS_TEXT_TABLE: &str =
    "the table is binarised, and the model lacks its entries; train with this --ini and its text --table";

/// Which gaps a job fills beside unknown words.
#[derive(Clone, Copy)]
pub struct Scope {
    /// Whether the job asks for options for rare words, and the system and the form of output allow them. It
    /// may be true even if there is no model or lexicon to give any.
    pub rare: bool,
    /// The same as `rare`, for frames and spans.
    pub phrases: bool,
    /// Whether the model proposes the options for rare words, frames and spans. If not, they can only come
    /// from the lexicon of an earlier run.
    pub uses_model: bool,
    /// A word can count as rare only if the table has seen it at most this often.
    pub highest_rare_count: f32,
    /// The most words that a composed span may have.
    pub longest_span: usize,
}

impl Scope {
    /// Narrows what the job asks for to what is possible, and gives a note if expected options are lost.
    /// `is_markup` tells whether the form of output is markup.
    pub fn of(
        job: &Augmenting,
        model: Option<&Model>,
        system: &System,
        is_markup: bool,
        progress: &dyn Progress,
    ) -> Self {
        let mut scope = Self {
            rare: job.choosing.fills(Fill::Rare),
            phrases: job.choosing.fills(Fill::Phrases),
            uses_model: false,
            highest_rare_count: HIGHEST_RARE_COUNT,
            longest_span: LONGEST_SPAN.min(system.max_phrase_length()),
        };
        let is_wanted = scope.rare || scope.phrases;

        let obstacle = if let Some(obstacle) = obstacle_in_system(system, is_markup) {
            scope.rare = false;
            scope.phrases = false;
            Some(obstacle)
        } else if let Some(model) = model {
            let obstacle = obstacle_in_model(model, system);
            scope.uses_model = is_wanted && obstacle.is_none();
            obstacle
        } else {
            job.lexicon.is_empty().then_some("they need a --model")
        };

        // `fill` lists only what --fill names, whereas `fills` also applies the default. A user who gave
        // neither a model nor --fill does not expect such options.
        let is_expected = is_wanted && (model.is_some() || !job.choosing.fill.is_empty());
        if is_expected && let Some(obstacle) = obstacle {
            progress.note(&format!("rare words and phrases get no options: {obstacle}"));
        }
        scope
    }

    /// Gives up the model's competing options, with a note, if the survey could not get the table's entries.
    /// That happens if the model's excerpt turns out to be from another table.
    pub fn follow_survey(&mut self, survey: &Survey, progress: &dyn Progress) {
        if self.uses_model && !survey.has_entries {
            self.uses_model = false;
            progress.note(&format!("rare words and phrases get no options: {NEEDS_TEXT_TABLE}"));
        }
    }
}

/// Returns why no option can compete with this system's entries, if that is so.
fn obstacle_in_system(system: &System, is_markup: bool) -> Option<&'static str> {
    // If the ini already has Moses obey tags, then the options in a tag replace the table's entries for its
    // words, unless `xml-input` is inclusive.
    let xml_input = system.ini.as_ref().and_then(|ini| ini.first("xml-input"));
    let tags_replace_entries = is_markup && system.syntax.obeys_tags && xml_input != Some("inclusive");
    let by_tags =
        tags_replace_entries.then_some("the ini's `xml-input` lets no markup compete with the table");
    system.why_no_competing_options().or(by_tags)
}

/// Returns why this model cannot propose competing options, if that is so. A model that was trained without
/// any system has no `candidate_model`. It can propose them, since it learns from the job's system when the
/// job starts.
fn obstacle_in_model(model: &Model, system: &System) -> Option<&'static str> {
    // A model file of format 1, the oldest version, holds nothing about phrases. Nor does a candidate model
    // whose `composes` is `None`. `Some(false)` is no obstacle: it only means that there are no templates.
    if model.is_format_1 {
        Some("the model has format 1; train it again to get them")
    } else if system.main_table_text().is_none() && model.excerpt.is_none() {
        Some(NEEDS_TEXT_TABLE)
    } else if model.candidate_model.as_ref().is_some_and(|model| model.composes().is_none()) {
        Some("train the model again with this system to get them")
    } else {
        None
    }
}
