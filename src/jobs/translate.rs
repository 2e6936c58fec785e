//! From a list of words to their candidates, a batch at a time.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::formats::sheet::WordList;
use crate::lexicon::{Candidate, Gap, Status};
use crate::moses::options::DEFAULT_OPTIONS;
use crate::propose::{Model, Policy, Proposer, UserRows};
use crate::support::error::{Error, Result};
use crate::support::escape::unescape;
use crate::support::progress::Progress;
use crate::support::text::counted;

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
}

impl Model {
    /// Each word's candidates, best first. A word that the model's system does not know gets all
    /// that [`augment`](crate::augment) would consider.
    pub fn translate(&self, words: &[&str], how: &Translating) -> Result<Vec<Vec<Candidate>>> {
        let options = how.k.map_or(DEFAULT_OPTIONS, usize::from);
        let policy = Policy { options, is_raw: how.raw, is_explained: how.explain, ..Policy::default() };
        let gaps: Vec<Gap> = words.iter().map(|word| Gap::listed(word, self.status(word))).collect();
        let proposals =
            Proposer::new(Some(self.clone()), None, UserRows::default(), policy).propose(&gaps)?;
        let best = |mut candidates: Vec<Candidate>| {
            let translations = candidates.iter().enumerate().filter(|(_, candidate)| !candidate.is_copy());
            candidates.truncate(translations.map(|(at, _)| at + 1).nth(options - 1).unwrap_or(usize::MAX));
            candidates
        };
        Ok(proposals.into_iter().map(|proposal| best(proposal.candidates)).collect())
    }

    fn status(&self, word: &str) -> Status {
        let is_known =
            self.guesser.as_ref().is_some_and(|guesser| guesser.vocabulary().sources.exact(word).is_some())
                || self.inducer.as_ref().is_some_and(|inducer| inducer.is_in_dictionary(word));
        if is_known { Status::Known } else { Status::Unknown }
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
    while let Some(arrived) = list.next_words()? {
        let arrived: Vec<_> = arrived.iter().map(|word| unescape(word)).collect();
        for batch in arrived.iter().map(AsRef::as_ref).collect::<Vec<&str>>().chunks(BATCH) {
            for (word, candidates) in batch.iter().zip(model.translate(batch, how)?) {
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
