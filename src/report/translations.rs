//! The results for a set without a reference, which has translations to deliver but no scores.
//!
//! They also serialise as a part of `results.json`, so their field names are a public format.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::diff::WordDiff;
use crate::sort;
use crate::terms::Obedience;
use crate::text::counted;
use crate::text::escape::unescape;

/// The page shows up to this many of the sentences that changed most.
const SENTENCES_SHOWN: usize = 20;

/// Several systems' translations of one set.
#[derive(Serialize)]
pub struct Translations {
    /// The first system is the baseline.
    pub systems: Vec<SystemTranslation>,
    /// The source sentences as the user gave them.
    #[serde(skip)]
    pub source: Vec<String>,
}

/// One system's translation of a set.
#[derive(Serialize)]
pub struct SystemTranslation {
    pub name: String,
    /// The file with the finished translation.
    pub text: PathBuf,
    /// The number of sentences that differ from the baseline's. The baseline itself has `None`.
    pub changed: Option<usize>,
    /// A system has a review if lexfill has given it options.
    pub review: Option<ReviewSummary>,
    /// How many uses of terms the translation obeys, if a termbase was given.
    pub terms: Option<Obedience>,
    #[serde(skip)]
    pub lines: Vec<String>,
}

/// What a review sheet holds.
#[derive(Serialize, Deserialize)]
pub struct ReviewSummary {
    pub sheet: PathBuf,
    pub rows: usize,
    /// The translated words that are most worth checking, in the order of the sheet.
    pub to_check: Vec<ShownWord>,
    /// The ordinary words that are still untranslated.
    pub untranslated: Vec<ShownWord>,
    /// The names, numbers and codes that were copied.
    pub copied: Vec<String>,
}

/// A row of a review sheet.
#[derive(Serialize, Deserialize)]
pub struct ShownWord {
    pub word: String,
    pub choice: String,
    pub confidence: f32,
    pub count: usize,
    /// The line of the sentence, counted from 1.
    pub line: usize,
    pub sentence: String,
    pub translation: String,
}

/// A sentence that a system translates differently from the baseline.
pub struct Change {
    /// The line number, counted from 1.
    pub line: usize,
    pub source: String,
    pub diff: WordDiff,
}

impl Translations {
    /// The systems after the baseline, or the baseline if it is alone.
    pub fn delivered(&self) -> &[SystemTranslation] {
        if self.systems.len() > 1 { &self.systems[1..] } else { &self.systems }
    }

    /// Sums a system's translation up in one sentence.
    pub fn headline(&self, system: &SystemTranslation) -> String {
        let mut clauses =
            vec![format!("{} translated {}", system.name, counted(self.source.len(), "sentence"))];
        if let Some(changed) = system.changed {
            clauses.push(format!("changed {changed} against {}", self.systems[0].name));
        }
        if let Some(review) = &system.review {
            clauses.push(format!("left {} untranslated", counted(review.untranslated.len(), "word")));
        }
        if let Some(terms) = &system.terms {
            clauses.push(format!("obeyed {} of {} of terms", terms.obeyed, counted(terms.uses, "use")));
        }
        let last = clauses.pop().unwrap_or_default();
        if clauses.is_empty() { format!("{last}.") } else { format!("{}, and {last}.", clauses.join(", ")) }
    }

    /// The sentences in which a system has changed most words against the baseline.
    pub fn most_changed(&self, system: &SystemTranslation) -> Vec<Change> {
        let mut changes = Vec::new();
        let pairs = self.systems[0].lines.iter().zip(&system.lines);
        for (line, ((before, after), source)) in (1..).zip(pairs.zip(&self.source)) {
            let diff = WordDiff::between(&unescape(before), &unescape(after));
            if diff.changed_words() > 0 {
                changes.push(Change { line, source: unescape(source).into_owned(), diff });
            }
        }
        sort::best_first(&mut changes, |change| change.diff.changed_words() as f32);
        changes.truncate(SENTENCES_SHOWN);
        changes
    }
}
