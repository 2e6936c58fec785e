//! Learns from the phrase table how likely a term's target is to need each ending.
//!
//! For each frequent source word, its best translation stands for a dictionary form, and we look at
//! the other forms of that translation which the target language has. Into Russian, "cell" is also
//! translated by "ячейки" and "ячейке", so these endings get high rates. Into English, "Zelle" is
//! hardly ever "cells", but its plural "Zellen" is: "-s" gets a high rate for plurals only.

use foldhash::HashMap;

use crate::lexicon::vocabulary::SystemVocabulary;
use crate::morphology::{Ending, Morphology};
use crate::text::fold;

/// So many of the table's most frequent words are looked at.
const SOURCES: usize = 4000;
/// A table that shows fewer forms than this teaches nothing.
const LEAST_EXAMPLES: usize = 200;
/// Each rate starts from so many examples in which the ending was not used.
const SMOOTHING: f32 = 2.0;

/// For a source in its dictionary form, and for its plural.
#[derive(Default)]
pub struct EndingRates {
    /// `None` stands for the dictionary form of the target.
    by_number: [HashMap<Option<Ending>, Rate>; 2],
}

#[derive(Default)]
struct Rate {
    examples: f32,
    /// The sum of the form's probabilities, each relative to that of the source's best translation.
    uses: f32,
}

impl EndingRates {
    /// `forms` gives the attested forms of a target word. `None` if the table is too small.
    pub fn learn(
        table: &SystemVocabulary,
        source_language: &Morphology,
        forms: &dyn Fn(&str) -> Vec<(String, Ending)>,
    ) -> Option<Self> {
        let mut rates = Self::default();
        let mut examples = 0;
        for (row, source) in table.sources.iter().enumerate().take(SOURCES) {
            let Some((best, _)) = table.translations(row).next() else { continue };
            if best.contains(' ') || table.targets.is_function_word(best) {
                continue;
            }
            let forms = forms(best);
            examples += forms.len();
            let plural =
                source_language.plurals(&fold(source)).find_map(|plural| table.sources.find(&plural));
            for (by_ending, row) in rates.by_number.iter_mut().zip([Some(row), plural]) {
                let Some(row) = row else { continue };
                by_ending.entry(None).or_default().add(relative_probability(table, row, best));
                for (form, ending) in &forms {
                    by_ending
                        .entry(Some(ending.clone()))
                        .or_default()
                        .add(relative_probability(table, row, form));
                }
            }
        }
        (examples >= LEAST_EXAMPLES).then_some(rates)
    }

    /// From 0 to 1. `None` asks for the dictionary form.
    pub fn of(&self, ending: Option<&Ending>, is_plural: bool) -> f32 {
        let rate = self.by_number[usize::from(is_plural)].get(&ending.cloned());
        rate.map_or(0.0, |rate| rate.uses / (rate.examples + SMOOTHING))
    }
}

impl Rate {
    fn add(&mut self, probability: f32) {
        self.examples += 1.0;
        self.uses += probability;
    }
}

fn relative_probability(table: &SystemVocabulary, row: usize, target: &str) -> f32 {
    let highest =
        table.translations(row).map(|(_, evidence)| evidence.probability).fold(f32::MIN_POSITIVE, f32::max);
    let own = table.translations(row).find(|(phrase, _)| *phrase == target);
    own.map_or(0.0, |(_, evidence)| evidence.probability / highest)
}
