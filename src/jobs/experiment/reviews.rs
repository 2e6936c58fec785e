//! Writes the review sheet of a system's translation, and sums it up for the report.

use std::path::Path;

use serde_json::json;

use super::context::Experiment;
use crate::error::Result;
use crate::jobs::review::{Offers, Review, ReviewedWord};
use crate::lexicon::Class;
use crate::moses::input::InputSyntax;
use crate::progress::Silent;
use crate::report::{ReviewSummary, ShownWord};

/// The report shows this many of the words that are most worth checking.
const WORDS_TO_CHECK: usize = 20;
/// A choice with this confidence or more is never among them.
const SURE_CONFIDENCE: f32 = 0.95;

/// What the review of one translation is made from.
pub struct Reviewed<'a> {
    pub offers: &'a Offers,
    /// The text as the system reads it, without any markup of lexfill's.
    pub source: &'a Path,
    /// The decoder's output, with its segmentation if it has any.
    pub translation: &'a Path,
    pub syntax: &'a InputSyntax,
}

impl Experiment<'_> {
    /// Writes the `sheet`, unless it is up to date.
    pub fn review(&self, label: &str, reviewed: Reviewed<'_>, sheet: &Path) -> Result<ReviewSummary> {
        let Reviewed { offers, source, translation, syntax } = reviewed;
        // The offers change only if the system is written again, and then so is its translation.
        let inputs = [source.to_owned(), translation.to_owned()];
        self.step(format!("review {label}"), json!(sheet), &inputs).run(self.progress, &mut || {
            let lines = syntax.read_lines(source, &Silent)?;
            let translations = syntax.read_lines(translation, &Silent)?;
            let review = Review::new(offers, &lines, Some(&translations), syntax);
            review.publish(sheet, || Ok(()))?;
            Ok((summary(&review, sheet), vec![sheet.to_owned()]))
        })
    }
}

fn summary(review: &Review, sheet: &Path) -> ReviewSummary {
    let (untranslated, translated): (Vec<_>, Vec<_>) =
        review.words.iter().partition(|word| word.is_untranslated);
    let (untranslated, copied): (Vec<_>, Vec<_>) =
        untranslated.into_iter().partition(|word| matches!(word.class, Class::Content | Class::Function));
    let doubtful = translated.into_iter().filter(|word| word.harm > 0.0 && word.confidence < SURE_CONFIDENCE);
    ReviewSummary {
        sheet: sheet.to_owned(),
        rows: review.words.len(),
        to_check: doubtful.take(WORDS_TO_CHECK).map(shown).collect(),
        untranslated: untranslated.into_iter().map(shown).collect(),
        copied: copied.into_iter().map(|word| word.row.word.clone()).collect(),
    }
}

fn shown(word: &ReviewedWord) -> ShownWord {
    let row = &word.row;
    ShownWord {
        word: row.word.clone(),
        choice: row.choice.clone(),
        confidence: word.confidence,
        count: word.count,
        line: word.line,
        sentence: row.sentence.clone(),
        translation: row.translation.clone(),
    }
}
