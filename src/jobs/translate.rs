//! From a list of words to their candidates, a batch at a time.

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

/// Enough to keep the search for neighbours at full speed.
const BATCH: usize = 3072;

/// The settings of [`translate`] and [`Model::translate`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Translating {
    /// The most translations a word gets, beside the copy; by default, 10.
    pub k: Option<NonZeroUsize>,
    /// Tell what each signal contributed to the score.
    pub explain: bool,
    /// Use just the vectors' method, not what the model learned from a system's table.
    pub raw: bool,
    /// What the model may not offer. By default there is no floor.
    #[serde(flatten)]
    pub guarding: Guarding,
}

impl Model {
    /// Each word's candidates, best first. A word that the model's system does not know gets all
    /// that [`augment`](crate::augment) would consider.
    pub fn translate(&self, words: &[&str], how: &Translating) -> Result<Vec<Vec<Candidate>>> {
        Ok(self
            .proposals(&self.proposer(how)?, words)?
            .into_iter()
            .map(|proposal| proposal.candidates)
            .collect())
    }

    fn proposer(&self, how: &Translating) -> Result<Proposer> {
        let (options, guards) = (
            how.k.map_or(DEFAULT_OPTIONS, usize::from),
            how.guarding.policy(0.0, &self.likeliest_languages())?,
        );
        let policy = Policy { options, is_raw: how.raw, is_explained: how.explain, is_cut: true, ..guards };
        Ok(Proposer::new(Some(self.clone()), None, UserInstructions::default(), policy))
    }

    fn proposals(&self, proposer: &Proposer, words: &[&str]) -> Result<Vec<Proposal>> {
        proposer.propose(&words.iter().map(|word| Gap::listed(word, self.status(word))).collect::<Vec<_>>())
    }

    fn status(&self, word: &str) -> GapKind {
        let is_known = self
            .candidate_model
            .as_ref()
            .is_some_and(|candidate_model| candidate_model.vocabulary().sources.exact(word).is_some())
            || self.vector_model.as_ref().is_some_and(|vector_model| vector_model.is_in_dictionary(word));
        if is_known { GapKind::Known } else { GapKind::Unknown }
    }
}

/// Writes a lexicon for the first column of the file `words`. Whatever has arrived is answered
/// before more is waited for, so a script can hold a dialogue with it.
pub fn translate(
    model: &Model,
    how: &Translating,
    words: &Path,
    out: &mut dyn Write,
    progress: &dyn Progress,
) -> Result<()> {
    let (mut list, mut total, mut untranslated) = (WordList::open(words, progress)?, 0, 0);
    let proposer = model.proposer(how)?;
    while let Some(arrived) = list.next_words()? {
        let arrived: Vec<_> = arrived.iter().map(|word| unescape(word)).collect();
        for batch in arrived.iter().map(AsRef::as_ref).collect::<Vec<&str>>().chunks(BATCH) {
            for (word, Proposal { candidates, rejected, .. }) in
                batch.iter().zip(model.proposals(&proposer, batch)?)
            {
                let least = candidates.last().map_or(0.0, |last| last.confidence);
                for (Candidate { target, .. }, reason) in
                    rejected.iter().filter(|(candidate, _)| how.explain && candidate.confidence >= least)
                {
                    progress.note(&format!("{word}: {} is not offered: {reason}", quoted(target)));
                }
                (total, untranslated) = (total + 1, untranslated + usize::from(candidates.is_empty()));
                candidates
                    .iter()
                    .try_for_each(|row| write_row(out, word, row, how.explain))
                    .map_err(Error::standard_output)?;
            }
            out.flush().map_err(Error::standard_output)?;
        }
    }
    if untranslated > 0 {
        progress.note(&format!("no translation for {untranslated} of {}", counted(total, "word")));
    }
    Ok(())
}

fn write_row(out: &mut dyn Write, word: &str, candidate: &Candidate, is_explained: bool) -> io::Result<()> {
    write!(out, "{}", candidate.unscaled().row(word))?;
    if is_explained {
        let parts: Vec<String> =
            candidate.contributions.iter().map(|(signal, amount)| format!("{signal}:{amount:+.2}")).collect();
        write!(out, "\t{}", parts.join(" "))?;
    }
    writeln!(out)
}
