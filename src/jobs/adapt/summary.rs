//! The result of `adapt`, and the summary that it prints: what was learned, or why not.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::language_model::DomainLanguageModel;
use super::study::Study;
use super::texts::Sample;
use crate::jobs::augment::Augmented;
use crate::lexicon::ChangedWord;
use crate::text::counted;

/// The summary lists this many of the commonest words whose translation has changed.
const CHANGES_SHOWN: usize = 12;
/// It shows this many words of a sentence on each side of such a word.
const CONTEXT_WORDS: usize = 5;

/// What [`adapt`](crate::adapt) did. It prints as a summary for the user.
#[derive(Debug, Serialize)]
pub struct Adapted {
    /// Why the system was adapted only in part, or not at all.
    pub obstacle: Option<String>,
    /// How the domain's language model has joined the system's, if it has.
    pub language_model: Option<DomainLanguageModel>,
    /// The words whose translation has changed, the commonest first.
    pub changes: Vec<ChangedWord>,
    /// How many entries the system has gained.
    pub entries: usize,
    /// The old and the new weight of Moses' word penalty, if it was refitted on a dev set.
    pub word_penalty: Option<[f32; 2]>,
    /// All files that were written.
    pub files: Vec<PathBuf>,
    /// The summary's first lines, on the training and the texts.
    #[serde(skip)]
    preamble: Vec<String>,
}

impl Adapted {
    pub(super) fn new(study: Study, changes: Vec<ChangedWord>, augmented: Augmented, model: PathBuf) -> Self {
        let mut preamble: Vec<String> = study.trained.iter().map(ToString::to_string).collect();
        preamble.push(format!(
            "source text: {}; target text: {}",
            size_of(&study.source),
            size_of(&study.target)
        ));
        let mut files = augmented.files;
        files.insert(0, model);
        Self {
            obstacle: study.obstacle.map(|obstacle| obstacle.to_string()),
            language_model: study.language_model.map(|(model, _)| model),
            changes,
            entries: augmented.entries,
            word_penalty: augmented.word_penalty,
            files,
            preamble,
        }
    }
}

fn size_of(sample: &Sample) -> String {
    let words = counted(sample.full_length, "word");
    if sample.length < sample.full_length {
        format!("{words}, of which {} are used", sample.length)
    } else {
        words
    }
}

impl fmt::Display for Adapted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in &self.preamble {
            writeln!(f, "{line}")?;
        }
        if let Some(DomainLanguageModel { is_mixed, share }) = self.language_model {
            let how = if is_mixed { "is mixed into the system's" } else { "is a feature of its own" };
            writeln!(f, "the domain's language model {how}, with a share of {:.0}%", 100.0 * share)?;
        }
        match (&self.obstacle, self.language_model) {
            (Some(obstacle), Some(_)) => writeln!(f, "no senses are learned: {obstacle}")?,
            (Some(obstacle), None) => writeln!(f, "the system is not adapted: {obstacle}")?,
            (None, _) => self.write_changes(f)?,
        }
        if let Some([old, new]) = self.word_penalty {
            writeln!(f, "the word penalty is refitted on the dev set, from {old:.4} to {new:.4}")?;
        }
        write!(f, "new entries: {}", self.entries)
    }
}

impl Adapted {
    fn write_changes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = self.changes.iter().filter(|change| change.old.is_some()).count();
        writeln!(
            f,
            "new translations for {} and {}; the commonest:",
            counted(known, "known word"),
            counted(self.changes.len() - known, "unknown word")
        )?;
        for ChangedWord { word, count, old, new, sentence, .. } in self.changes.iter().take(CHANGES_SHOWN) {
            let words: Vec<&str> = sentence.split(' ').collect();
            let position = words.iter().position(|other| other == word).unwrap_or(0);
            let around =
                &words[position.saturating_sub(CONTEXT_WORDS)..words.len().min(position + CONTEXT_WORDS + 1)];
            let old = old.as_deref().unwrap_or("(unknown)");
            writeln!(f, "{count:>8} {word}: {old} → {new}, as in {:?}", around.join(" "))?;
        }
        Ok(())
    }
}
