//! The `translate` command: proposes translations for a list of words, using a model alone.
//!
//! No Moses system is read. [`Model::translate`] returns the candidates, and [`translate`] writes
//! them as the rows of a lexicon, one batch of words at a time.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::guarding::Guarding;
use crate::error::{Error, Result, quoted};
use crate::formats::sheet::WordList;
use crate::lexicon::{Candidate, Gap, GapKind, Proposal};
use crate::moses::options::DEFAULT_OPTIONS;
use crate::progress::Progress;
use crate::propose::{Model, Policy, Proposer, UserInstructions};
use crate::text::counted;
use crate::text::escape::unescape;

/// Words are translated in batches of this size, which keeps the search for nearest vectors at full speed.
const BATCH_SIZE: usize = 3072;
/// Unless the user sets a floor, even doubtful candidates are listed.
const DEFAULT_MIN_CONFIDENCE: f32 = 0.0;

/// The settings of [`translate`] and [`Model::translate`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Translating {
    /// The most translations a word gets, beside the copy; by default, 10.
    pub k: Option<NonZeroUsize>,
    /// Whether to tell what each piece of evidence contributed to a score, and why candidates that were
    /// confident enough to be listed were rejected.
    pub explain: bool,
    /// Whether to use the vector model alone, and not what the model learned from a system's table.
    pub raw: bool,
    /// Limits on what the model may offer. By default there is no minimum confidence.
    #[serde(flatten)]
    pub guarding: Guarding,
}

impl Model {
    /// Returns each word's candidates, best first. The words must be without Moses' escapes. A word that
    /// neither the model's table nor its dictionaries have gets the best `k` of the candidates that
    /// [`augment`](crate::augment) would consider. A known word gets the vector model's guesses or, failing
    /// those, the table's entries. With `raw`, or if the model was trained without a system, every word gets
    /// only the vector model's guesses.
    pub fn translate(&self, words: &[&str], settings: &Translating) -> Result<Vec<Vec<Candidate>>> {
        let proposals = self.proposals(&self.proposer(settings)?, words)?;
        Ok(proposals.into_iter().map(|proposal| proposal.candidates).collect())
    }

    fn proposer(&self, settings: &Translating) -> Result<Proposer> {
        let policy = Policy {
            options: settings.k.map_or(DEFAULT_OPTIONS, usize::from),
            is_raw: settings.raw,
            is_explained: settings.explain,
            // The proposer itself cuts each list after `options` candidates other than the copy. In
            // `augment`, the lists are cut only once they are scored.
            is_cut: true,
            // The languages are those stated at training, or else guessed from the model's words.
            ..settings.guarding.policy(DEFAULT_MIN_CONFIDENCE, &self.likeliest_languages())?
        };
        // `None` stands for the system's vocabulary, since no system is read.
        Ok(Proposer::new(Some(self.clone()), None, UserInstructions::default(), policy))
    }

    fn proposals(&self, proposer: &Proposer, words: &[&str]) -> Result<Vec<Proposal>> {
        let gaps: Vec<Gap> = words.iter().map(|word| Gap::listed(word, self.gap_kind(word))).collect();
        proposer.propose(&gaps)
    }

    /// A word counts as known if the model was trained on a table or a dictionary that has it.
    fn gap_kind(&self, word: &str) -> GapKind {
        let is_in_table = self
            .candidate_model
            .as_ref()
            .is_some_and(|model| model.vocabulary().sources.exact(word).is_some());
        let is_known =
            is_in_table || self.vector_model.as_ref().is_some_and(|model| model.is_in_dictionary(word));
        if is_known { GapKind::Known } else { GapKind::Unknown }
    }
}

/// Translates the first column of the file `words`, and writes the result to `out` as a lexicon.
///
/// The words that have arrived are answered before more are awaited, so a script can send a word
/// through a pipe and read its answer.
pub fn translate(
    model: &Model,
    settings: &Translating,
    words: &Path,
    out: &mut dyn Write,
    progress: &dyn Progress,
) -> Result<()> {
    let mut list = WordList::open(words, progress)?;
    let proposer = model.proposer(settings)?;
    let mut total = 0;
    let mut untranslated = 0;

    while let Some(arrived) = list.next_words()? {
        let unescaped: Vec<_> = arrived.iter().map(|word| unescape(word)).collect();
        let plain_words: Vec<&str> = unescaped.iter().map(AsRef::as_ref).collect();
        for batch in plain_words.chunks(BATCH_SIZE) {
            for (word, proposal) in batch.iter().zip(model.proposals(&proposer, batch)?) {
                if settings.explain {
                    note_rejections(word, &proposal, progress);
                }
                for candidate in &proposal.candidates {
                    write_row(out, word, candidate, settings.explain).map_err(Error::standard_output)?;
                }
                total += 1;
                untranslated += usize::from(proposal.candidates.is_empty());
            }
            out.flush().map_err(Error::standard_output)?;
        }
    }

    if untranslated > 0 {
        progress.note(&format!("no translation for {untranslated} of {}", counted(total, "word")));
    }
    Ok(())
}

/// Tells why the guards rejected the candidates that are at least as confident as the last one listed, or all
/// of them if none is listed.
fn note_rejections(word: &str, proposal: &Proposal, progress: &dyn Progress) {
    let lowest_listed = proposal.candidates.last().map_or(0.0, |last| last.confidence);
    for (candidate, reason) in &proposal.rejected {
        if candidate.confidence >= lowest_listed {
            progress.note(&format!("{word}: {} is not offered: {reason}", quoted(&candidate.target)));
        }
    }
}

/// Writes one row of the lexicon. With `explain`, one more column has what each piece of evidence
/// contributed to the score.
fn write_row(out: &mut dyn Write, word: &str, candidate: &Candidate, explain: bool) -> io::Result<()> {
    // There is no system to scale the scores for, so the candidate keeps those that it came with, from the
    // table or the vector model. If it has none, its confidence serves as its scores.
    let option = candidate.to_option();
    write!(out, "{}", option.row(word))?;
    if explain {
        let parts: Vec<String> =
            candidate.contributions.iter().map(|(name, amount)| format!("{name}:{amount:+.2}")).collect();
        write!(out, "\t{}", parts.join(" "))?;
    }
    writeln!(out)
}
