//! Which gaps beyond unknown words can be filled, with this model, this system and this form.

use super::{Augmenting, Fill};
use crate::lexicon::entries::LONGEST_SPAN;
use crate::moses::system::System;
use crate::progress::Progress;
use crate::propose::{Model, RARE_COUNT};

#[derive(Clone, Copy)]
pub struct Scope {
    pub rare: bool,
    pub phrases: bool,
    /// Whether the model builds such options, or only a lexicon has them.
    pub is_built: bool,
    /// A word that the table has seen more often gets no guesses.
    pub rare_count: f32,
    pub longest_span: usize,
}

impl Scope {
    /// Says why, if it is narrower than was asked for.
    pub fn of(
        job: &Augmenting,
        model: Option<&Model>,
        system: &System,
        is_markup: bool,
        progress: &dyn Progress,
    ) -> Self {
        let scope = Self {
            rare: job.choosing.fills(Fill::Rare),
            phrases: job.choosing.fills(Fill::Phrases),
            is_built: false,
            rare_count: RARE_COUNT,
            longest_span: LONGEST_SPAN.min(system.longest_phrase()),
        };
        let is_asked = (scope.rare || scope.phrases) && (model.is_some() || !job.choosing.fill.is_empty());
        let tell = |why: &str| {
            is_asked.then(|| progress.note(&format!("rare words and phrases get no options: {why}")))
        };
        let shuts_out = is_markup
            && system.syntax.obeys_tags
            && system.ini.as_ref().and_then(|ini| ini.first("xml-input")) != Some("inclusive");
        if let Some(why) = system
            .lack_of_phrases()
            .or(shuts_out.then_some("the ini's `xml-input` lets no markup compete with the table"))
        {
            tell(why);
            return Self { rare: false, phrases: false, ..scope };
        }
        match model {
            Some(model) if model.is_format_1 => {
                _ = tell("the model has format 1; train it again to get them")
            }
            Some(Model { candidate_model: Some(candidate_model), .. })
                if candidate_model.composes().is_none() =>
            {
                _ = tell("train the model again with this system to get them")
            }
            Some(_) => return Self { is_built: scope.rare || scope.phrases, ..scope },
            None if job.lexicon.is_empty() => _ = tell("they need a --model"),
            None => {}
        }
        scope
    }
}
