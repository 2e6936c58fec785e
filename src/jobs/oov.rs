//! The words of a text that a system cannot translate.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::find::{Extent, Finder};
use super::system_files::SystemFiles;
use crate::error::Result;
use crate::language::Languages;
use crate::lexicon::Class;
use crate::moses::counts::WordCounts;
use crate::moses::survey::Depth;
use crate::progress::Progress;
use crate::propose::{Model, Policy, Proposer, UserInstructions};

/// The settings of [`oov`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Finding {
    /// A model, whose ranker tells names better than the table alone.
    pub model: Option<PathBuf>,
    /// List only this class.
    pub class: Vec<Class>,
    /// The two languages.
    #[serde(flatten)]
    pub languages: Languages,
    /// The Moses system.
    #[serde(flatten)]
    pub system: SystemFiles,
}

/// What [`oov`] found.
#[derive(Debug, Serialize)]
pub struct Unknowns {
    /// The most frequent first.
    pub words: Vec<UnknownWord>,
    /// Of all classes.
    pub extent: Extent,
}

/// A word that no table has an entry for.
#[derive(Debug, Serialize)]
pub struct UnknownWord {
    /// As the text spells it, escapes included.
    pub word: String,
    /// How often it occurs.
    pub count: usize,
    /// What kind of word it is.
    pub class: Class,
}

/// Lists the words of `texts` that a system cannot translate.
pub fn oov(job: &Finding, texts: &[PathBuf], seed: u64, progress: &dyn Progress) -> Result<Unknowns> {
    let system = &job.system.require()?;
    let model = job.model.as_deref().map(Model::open).transpose()?;
    let finder = Finder {
        system,
        model: model.as_ref(),
        languages: &job.languages,
        depth: Depth::Classes,
        gathering: Default::default(),
        as_is: job.system.as_is,
        seed,
        progress,
    };
    let findings = finder.find(WordCounts::read(texts, &system.syntax, progress)?)?;
    let proposer = Proposer::new(
        findings.model.clone(),
        Some(findings.survey.vocabulary.clone()),
        UserInstructions::default(),
        Policy::default(),
    );
    let proposals = proposer.propose(&findings.gaps)?;
    let extent = Extent::of(&findings.gaps, &proposals, findings.tokens);
    let words = findings.gaps.into_iter().zip(proposals).map(|(gap, proposal)| UnknownWord {
        word: gap.token,
        count: gap.usage.count,
        class: proposal.class,
    });
    Ok(Unknowns {
        words: words.filter(|word| job.class.is_empty() || job.class.contains(&word.class)).collect(),
        extent,
    })
}
