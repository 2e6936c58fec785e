//! Decides whether rare words, frames and spans can get options in this job.
//!
//! Unknown words always can. The others compete with the table's own entries, so they need a system whose
//! entries can be read, a form of output that lets them compete, and a model that has learned phrases
//! or a lexicon from an earlier run. If something is missing, a note says what.

use super::choosing::Fill;
use super::settings::Augmenting;
use crate::lexicon::entries::LONGEST_SPAN;
use crate::moses::system::System;
use crate::progress::Progress;
use crate::propose::Model;

/// A word that the table has seen more often than this gains nothing from guesses.
const HIGHEST_RARE_COUNT: f32 = 100.0;

/// Which gaps a job fills beside unknown words.
#[derive(Clone, Copy)]
pub struct Scope {
    /// Whether rare words get options.
    pub rare: bool,
    /// Whether frames and spans get options.
    pub phrases: bool,
    /// Whether the model proposes the options for rare words, frames and spans. If not, they can only come
    /// from the lexicon of an earlier run.
    pub uses_model: bool,
    /// A word counts as rare if the table has seen it at most this often.
    pub highest_rare_count: f32,
    /// The most words that a composed span may have.
    pub longest_span: usize,
}

impl Scope {
    /// Narrows what the job asks for to what is possible, and gives a note if expected options are lost.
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
            let obstacle = obstacle_in_model(model);
            scope.uses_model = is_wanted && obstacle.is_none();
            obstacle
        } else {
            job.lexicon.is_empty().then_some("they need a --model")
        };

        // A user who gave just terms, and did not ask with --fill, does not expect such options.
        let is_expected = is_wanted && (model.is_some() || !job.choosing.fill.is_empty());
        if is_expected && let Some(obstacle) = obstacle {
            progress.note(&format!("rare words and phrases get no options: {obstacle}"));
        }
        scope
    }
}

/// Returns why no option can compete with this system's entries, if that is so.
fn obstacle_in_system(system: &System, is_markup: bool) -> Option<&'static str> {
    // Unless `xml-input` is inclusive, the options in a tag replace the table's entries for its words.
    let xml_input = system.ini.as_ref().and_then(|ini| ini.first("xml-input"));
    let tags_replace_entries = is_markup && system.syntax.obeys_tags && xml_input != Some("inclusive");
    let by_tags =
        tags_replace_entries.then_some("the ini's `xml-input` lets no markup compete with the table");
    system.why_no_competing_options().or(by_tags)
}

/// Returns why this model cannot propose such options, if that is so. A model that was trained without
/// any system can, since it learns from this one when the job starts.
fn obstacle_in_model(model: &Model) -> Option<&'static str> {
    // Format 1 is the oldest version of the model file. It and a model whose `composes` is `None` hold
    // nothing about phrases.
    if model.is_format_1 {
        Some("the model has format 1; train it again to get them")
    } else if model.candidate_model.as_ref().is_some_and(|model| model.composes().is_none()) {
        Some("train the model again with this system to get them")
    } else {
        None
    }
}
