//! Makes the rows of a review sheet from a built lexicon.
//!
//! A row shows a word, a sentence that has it, lexfill's first choice, the runners-up and the rejected
//! candidates. The rows in which a mistake would do most harm come first: frequent words with a doubtful
//! translation. `formats/review/` writes the file, and reads the reviewer's corrections back.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::built_lexicon::BuiltLexicon;
use crate::error::Result;
use crate::formats::review::{self, ReviewRow};
use crate::io::{Output, OutputFolder};
use crate::lexicon::{Authority, Gap, GapKind, Lexicon, Origin, PhraseMap, Proposal, Reason, TableOption};
use crate::moses::input::InputSyntax;
use crate::sort;

/// The harm of a mistake that leaves a word untranslated, against 1 for a wrong translation. A reader sees
/// that the word is untranslated, and is not misled.
const HARM_IF_UNTRANSLATED: f32 = 0.25;
/// A row shows at most this many of lexfill's runners-up, and as many rejected candidates. The table's best
/// target, which a rare word's row shows before the runners-up, does not count.
const OTHERS_SHOWN: usize = 3;
/// A sentence is cut to this many words on each side of the gap.
const CONTEXT_WORDS: usize = 20;

/// A review sheet that is yet to be written.
pub struct Review<'a> {
    path: &'a Path,
    /// The number of this round of review, from 1.
    round: usize,
    rows: Vec<ReviewRow>,
    /// The rows with a count of 0: wherever their words occur, the forced option of an overlapping span wins.
    /// They are not written, since correcting them could change nothing.
    covered: Vec<ReviewRow>,
}

impl<'a> Review<'a> {
    /// Makes the rows of the sheet that will be written to `path`. `lines` are the text that the lexicon was
    /// built for.
    pub fn new(
        path: &'a Path,
        built: &BuiltLexicon,
        lines: &[&str],
        syntax: &InputSyntax,
        round: usize,
    ) -> Self {
        let (covered, rows) = rows(built, lines, syntax).into_iter().partition(|row| row.count == "0");
        Self { path, round, rows, covered }
    }

    /// Puts other `rows` first, in place of those for the same words. A word whose translation the user has
    /// forced in the `lexicon` keeps its own row.
    pub fn with_first_rows(mut self, mut rows: Vec<ReviewRow>, lexicon: &Lexicon) -> Self {
        rows.retain(|row| !lexicon.options_of(&row.word).iter().any(TableOption::is_forced));
        let words: HashSet<String> = rows.iter().map(|row| row.word.clone()).collect();
        rows.extend(self.rows.into_iter().filter(|row| !words.contains(&row.word)));
        self.rows = rows;
        self
    }

    /// Publishes the folder's `outputs`, and then the sheet.
    ///
    /// The sheet may replace an older one only if no reviewer's edit would be lost. Edits are found by the
    /// checksums in the older sheet's rows. If it has no checksums, any correction counts as an edit, and so
    /// does any choice that differs from this run's. A reviewer may save the older sheet while the job runs,
    /// so it is checked just before each of the two steps.
    pub fn publish_after(self, folder: &OutputFolder, outputs: Vec<Output>) -> Result<()> {
        let mut sheet = review::write(self.path, &self.rows, self.round)?;
        sheet.sync()?;
        let choices: HashMap<&str, &str> = self
            .rows
            .iter()
            .chain(&self.covered)
            .map(|row| (row.word.as_str(), row.choice.as_str()))
            .collect();
        let check_older_sheet =
            || review::ensure_replaceable(self.path, &|word, choice| choices.get(word) == Some(&choice));

        check_older_sheet()?;
        folder.publish(outputs)?;
        check_older_sheet()?;
        sheet.commit()
    }
}

/// Returns a row for each unknown word, each word or span with a forced option, and each rare word whose
/// likeliest option is new and outscores the table's entries. A gap without [`choices`] gets no row. The rows
/// are sorted by the harm to be expected from them, the greatest first.
fn rows(built: &BuiltLexicon, lines: &[&str], syntax: &InputSyntax) -> Vec<ReviewRow> {
    let mut sentences = example_sentences(&built.gaps, lines, syntax);
    let mut rows_with_harm: Vec<(ReviewRow, f32)> = Vec::new();
    // `uses` counts the places in the text where the gap's options can be used.
    for ((gap, proposal), &uses) in built.proposed_gaps().zip(&built.uses) {
        let options = built.lexicon.options_of(&gap.word);
        // This is the table's best target, if the gap is a rare word whose likeliest option is new and
        // outscores its entries.
        let best_of_table = built.outranked_entries.get(&gap.word);
        let needs_row = gap.kind == GapKind::Unknown
            || options.iter().any(TableOption::is_forced)
            || best_of_table.is_some();
        if !needs_row {
            continue;
        }
        let choices = choices(gap, options);
        let Some((choice, others)) = choices.split_first() else { continue };

        let mut runners_up: Vec<String> =
            best_of_table.iter().map(|target| format!("{target} (table)")).collect();
        for option in others.iter().take(OTHERS_SHOWN) {
            runners_up.push(format!("{} ({:.2})", option.target, option.confidence));
        }
        let row = ReviewRow {
            word: gap.word.clone(),
            count: uses.to_string(),
            sentence: sentences.remove(gap.token.as_str()).unwrap_or_default(),
            choice: choice.target.clone(),
            confidence: format!("{:.2}", choice.confidence),
            signal: choice.origin.signal().to_owned(),
            runners_up: runners_up.join("; "),
            rejected: rejected_candidates(proposal, choice),
        };

        // What comes from the user's own files is taken to be right.
        let chance_of_mistake =
            if proposal.authority == Authority::Model { 1.0 - choice.confidence } else { 0.0 };
        let harm_of_mistake = if choice.is_copy() { HARM_IF_UNTRANSLATED } else { 1.0 };
        rows_with_harm.push((row, uses as f32 * chance_of_mistake * harm_of_mistake));
    }
    sort::best_first(&mut rows_with_harm, |&(_, expected_harm)| expected_harm);
    rows_with_harm.into_iter().map(|(row, _)| row).collect()
}

/// Returns the options that a reviewer would see as different translations, best first. Frames are left out,
/// and so are withheld options. If any option is forced, the copy and a term's inflected forms are left out
/// too.
fn choices<'a>(gap: &Gap, options: &'a [TableOption]) -> Vec<&'a TableOption> {
    let is_forced = options.iter().any(TableOption::is_forced);
    let is_choice = |option: &&TableOption| {
        // The termbase's own form has a confidence of 1, and the forms that lexfill derived from it have 0.
        let is_inflected_term = option.origin == Origin::Term && option.confidence == 0.0;
        let is_beside_forced = is_forced && (option.is_copy() || is_inflected_term);
        !option.is_withheld() && option.origin != Origin::Frame && !is_beside_forced
    };
    let mut choices: Vec<&TableOption> = options.iter().filter(is_choice).collect();
    // A rare word's options are sorted by their scores, which also offset the language model's liking for
    // common words. The reviewer should see the likeliest first.
    if gap.kind == GapKind::Rare && !is_forced {
        sort::best_first(&mut choices, |option| option.confidence);
    }
    choices
}

/// Lists the likeliest rejected candidates with their confidences and reasons. `choice` is the row's first
/// choice.
fn rejected_candidates(proposal: &Proposal, choice: &TableOption) -> String {
    // `Reason::Doubtful` means a confidence under the floor. That explains why a word is untranslated. Beside
    // a translation it tells the reviewer nothing.
    let is_informative = |reason: Reason| choice.is_copy() || reason != Reason::Doubtful;
    let mut rejected: Vec<_> =
        proposal.rejected.iter().filter(|(_, reason)| is_informative(*reason)).collect();
    sort::best_first(&mut rejected, |(candidate, _)| candidate.confidence);

    let mut shown = Vec::new();
    for (candidate, reason) in rejected.into_iter().take(OTHERS_SHOWN) {
        shown.push(format!("{} ({:.2}): {reason}", candidate.target, candidate.confidence));
    }
    shown.join("; ")
}

/// Returns, for each gap's token, the first sentence that has it, as plain text and cut to [`CONTEXT_WORDS`]
/// on each side.
fn example_sentences(gaps: &[Gap], lines: &[&str], syntax: &InputSyntax) -> HashMap<String, String> {
    let tokens: PhraseMap<()> = gaps.iter().map(|gap| (gap.token.clone(), ())).collect();
    let mut sentences = HashMap::default();
    for words in lines.iter().map(|line| syntax.words(line)) {
        for found in tokens.occurrences(&words) {
            if !sentences.contains_key(found.phrase) {
                let start = found.span.start.saturating_sub(CONTEXT_WORDS);
                let end = words.len().min(found.span.end + CONTEXT_WORDS);
                sentences.insert(found.phrase.to_owned(), syntax.plain(&words[start..end].join(" ")));
            }
        }
    }
    sentences
}
