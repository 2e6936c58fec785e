//! The rows of a review sheet, with those first where a mistake would do most harm.

use std::path::Path;

use foldhash::HashMap;

use super::builder::BuiltLexicon;
use crate::error::Result;
use crate::formats::review::{self, ReviewRow};
use crate::io::{Folder, Output};
use crate::lexicon::{Authority, Gap, GapKind, Origin, Proposal, Reason, Spans, TableOption};
use crate::moses::input::Syntax;

/// A word that is left shows that it is untranslated, so it misleads less than a wrong one.
const HARM_IF_LEFT: f32 = 0.25;
const OTHERS_SHOWN: usize = 3;
/// A sentence is cut to so many words on each side of the gap.
const CONTEXT: usize = 20;

/// A review sheet that is yet to be written.
pub struct Review<'a> {
    path: &'a Path,
    round: usize,
    rows: Vec<ReviewRow>,
    /// A word that a longer term always covers gets no row, since correcting it could change nothing.
    covered: Vec<ReviewRow>,
}

impl<'a> Review<'a> {
    pub fn new(path: &'a Path, built: &BuiltLexicon, lines: &[&str], syntax: &Syntax, round: usize) -> Self {
        let (covered, rows) = rows(built, lines, syntax).into_iter().partition(|row| row.count == "0");
        Self { path, round, rows, covered }
    }

    /// A reviewer may save the old sheet while the job runs, so that is checked again at the last moment.
    pub fn publish_after(self, folder: &Folder, outputs: Vec<Output>) -> Result<()> {
        let mut sheet = review::write(self.path, &self.rows, self.round)?;
        sheet.sync()?;
        let choices: HashMap<&str, &str> =
            self.rows.iter().chain(&self.covered).map(|row| (&*row.word, &*row.choice)).collect();
        let claim = || review::claim(self.path, &|word, choice| choices.get(word) == Some(&choice));
        claim()?;
        folder.publish(outputs)?;
        claim()?;
        sheet.commit()
    }
}

/// Of the rare words, only those have a row that the model would translate otherwise than the table.
fn rows(built: &BuiltLexicon, lines: &[&str], syntax: &Syntax) -> Vec<ReviewRow> {
    let mut sentences = sentences(&built.gaps, lines, syntax);
    let mut rows: Vec<(f32, ReviewRow)> = Vec::new();
    for ((gap, proposal), &uses) in built.gaps.iter().zip(&built.proposals).zip(&built.uses) {
        let options = built.lexicon.entries.get(&gap.word).map_or(&[][..], Vec::as_slice);
        let of_table = built.overturned.get(&gap.word);
        let is_forced = options.iter().any(TableOption::is_forced);
        if !(gap.kind == GapKind::Unknown || is_forced || of_table.is_some()) {
            continue;
        }
        // Beside a forced option, the copy and the inflected forms are no other choices.
        let is_choice = |option: &&TableOption| {
            let is_other_form = option.origin == Origin::Term && option.confidence == 0.0;
            !option.is_withheld()
                && option.origin != Origin::Frame
                && !(is_forced && (option.is_copy() || is_other_form))
        };
        let mut choices: Vec<&TableOption> = options.iter().filter(is_choice).collect();
        if gap.kind == GapKind::Rare && !is_forced {
            choices.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        }
        let Some((choice, others)) = choices.split_first() else { continue };

        let others = others
            .iter()
            .take(OTHERS_SHOWN)
            .map(|option| format!("{} ({:.2})", option.target, option.confidence));
        let runners_up: Vec<String> =
            of_table.map(|usual| format!("{usual} (table)")).into_iter().chain(others).collect();
        let row = ReviewRow {
            word: gap.word.clone(),
            count: uses.to_string(),
            sentence: sentences.remove(gap.token.as_str()).unwrap_or_default(),
            choice: choice.target.clone(),
            confidence: format!("{:.2}", choice.confidence),
            signal: choice.origin.signal().to_owned(),
            runners_up: runners_up.join("; "),
            rejected: rejected(proposal, choice),
        };
        let doubt = if proposal.authority == Authority::Model { 1.0 - choice.confidence } else { 0.0 };
        rows.push((uses as f32 * doubt * if choice.is_copy() { HARM_IF_LEFT } else { 1.0 }, row));
    }
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    rows.into_iter().map(|(_, row)| row).collect()
}

fn rejected(proposal: &Proposal, choice: &TableOption) -> String {
    // Beside a translation, the less likely ones explain nothing.
    let is_telling = |(_, reason): &&(_, Reason)| choice.is_copy() || *reason != Reason::Doubtful;
    let mut rejected: Vec<_> = proposal.rejected.iter().filter(is_telling).collect();
    rejected.sort_by(|a, b| b.0.confidence.total_cmp(&a.0.confidence));
    let shown = rejected.iter().take(OTHERS_SHOWN);
    shown
        .map(|(candidate, reason)| format!("{} ({:.2}): {reason}", candidate.target, candidate.confidence))
        .collect::<Vec<_>>()
        .join("; ")
}

/// For each gap's token, the first sentence that has it.
fn sentences(gaps: &[Gap], lines: &[&str], syntax: &Syntax) -> HashMap<String, String> {
    let tokens: Spans<()> = gaps.iter().map(|gap| (gap.token.clone(), ())).collect();
    let mut sentences = HashMap::default();
    for words in lines.iter().map(|line| syntax.words(line)) {
        for found in tokens.occurrences(&words) {
            if !sentences.contains_key(found.phrase) {
                let around =
                    found.span.start.saturating_sub(CONTEXT)..words.len().min(found.span.end + CONTEXT);
                sentences.insert(found.phrase.to_owned(), syntax.plain(&words[around].join(" ")));
            }
        }
    }
    sentences
}
