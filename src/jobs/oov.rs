//! The `oov` command: lists the unknown (out-of-vocabulary) words of a text.
//!
//! A word is unknown if no phrase table of the system has an entry for it alone. Each is listed with
//! its count and its class, such as content word, name or number. `find.rs` finds the words.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::find::{Extent, Finder};
use super::remembered::open_model_for;
use super::system_files::SystemFiles;
use crate::error::Result;
use crate::language::Languages;
use crate::lexicon::Class;
use crate::moses::counts::WordCounts;
use crate::moses::survey::SurveyDepth;
use crate::progress::Progress;
use crate::propose::{Policy, Proposer, UserInstructions};

/// The settings of [`oov`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Finding {
    /// A model. With one, names are told from other words more reliably.
    pub model: Option<PathBuf>,
    /// The classes of word to list. If it is empty, all are listed.
    pub class: Vec<Class>,
    /// The source and target languages.
    #[serde(flatten)]
    pub languages: Languages,
    /// The Moses system.
    #[serde(flatten)]
    pub system: SystemFiles,
}

/// The unknown words that [`oov`] found.
#[derive(Debug, Serialize)]
pub struct Unknowns {
    /// The unknown words of the wanted classes, most frequent first.
    pub words: Vec<UnknownWord>,
    /// How much of the text is unknown, counting the words of all classes.
    pub extent: Extent,
}

/// A word that no table has an entry for.
#[derive(Debug, Serialize)]
pub struct UnknownWord {
    /// The token as the text spells it, with Moses' escapes and any factors.
    pub word: String,
    /// How often it occurs.
    pub count: usize,
    /// What kind of word it is.
    pub class: Class,
}

/// Lists the words of `texts` that a system cannot translate. The random `seed` matters only for a model that
/// was trained without a system, whose candidate model is then learned from this one.
pub fn oov(job: &Finding, texts: &[PathBuf], seed: u64, progress: &dyn Progress) -> Result<Unknowns> {
    let system = &job.system.require()?;
    let model = job.model.as_deref().map(|path| open_model_for(system, path, progress)).transpose()?;
    let finder = Finder {
        system,
        model: model.as_ref(),
        languages: &job.languages,
        // To tell each word's class, the survey need keep only a small part of the system's vocabulary.
        depth: SurveyDepth::Classes,
        // The empty plan asks the survey to collect nothing else from the tables.
        gather_plan: Default::default(),
        as_is: job.system.as_is,
        seed,
        progress,
    };
    let findings = finder.find(WordCounts::read(texts, &system.syntax, progress)?)?;

    // A gap's own class counts a name as a content word, and only its proposal's class tells them apart. The
    // candidates are not used here. `findings.model` is `model` with any candidate model that was just
    // learned.
    let proposer = Proposer::new(
        findings.model.clone(),
        Some(findings.survey.vocabulary.clone()),
        UserInstructions::default(),
        Policy::default(),
    );
    let proposals = proposer.propose(&findings.gaps)?;
    let extent = Extent::of(&findings.gaps, &proposals, findings.tokens);

    let mut words = Vec::new();
    for (gap, proposal) in findings.gaps.into_iter().zip(proposals) {
        if job.class.is_empty() || job.class.contains(&proposal.class) {
            words.push(UnknownWord { word: gap.token, count: gap.usage.count, class: proposal.class });
        }
    }
    Ok(Unknowns { words, extent })
}
