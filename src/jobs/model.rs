//! Everything that training learns, in one file.

use std::path::Path;

use crate::induction::{Inducer, Wordlist};
use crate::learn::ranker::Ranker;
use crate::lexicon::vocabulary::{SystemVocabulary, TargetWords};
use crate::support::error::{Error, Result};
use crate::support::io::Output;
use crate::support::language::Languages;
use crate::support::store::{Sections, Store};

pub struct Model {
    pub languages: Languages,
    /// What was learned from vectors.
    pub inducer: Option<Inducer>,
    /// What the system knew at training, which a filtered or binarised table cannot tell later,
    /// and how to choose among the options that come of it.
    pub system: Option<(SystemVocabulary, Ranker)>,
    /// The pairs that the dictionaries rule out.
    pub forbidden: Wordlist,
}

impl Model {
    pub fn open(path: &Path) -> Result<Self> {
        let store = Store::open(path)?;
        let system =
            store.has("system.ranker").then(|| Ok((load_vocabulary(&store)?, store.json("system.ranker")?)));
        let forbidden = store.has("forbidden.ends").then(|| Wordlist::load("forbidden", &store));
        let model = Self {
            languages: store.json("languages")?,
            inducer: Inducer::load(&store)?,
            system: system.transpose()?,
            forbidden: forbidden.transpose()?.unwrap_or_default(),
        };
        store.ensure(model.inducer.is_some() || model.system.is_some())?;
        store.ensure_all_read().map(|()| model)
    }

    pub fn require_inducer(&self) -> Result<&Inducer> {
        self.inducer.as_ref().ok_or_else(|| {
            Error::job(
                "the model was trained without vectors",
                "train it with --source-vectors and --target-vectors",
            )
        })
    }

    pub fn save(&self, mut output: Output) -> Result<()> {
        let mut sections = Sections::default();
        sections.add_json("languages", &self.languages);
        self.inducer.iter().try_for_each(|inducer| inducer.save(&mut sections))?;
        if let Some((vocabulary, ranker)) = &self.system {
            save_vocabulary(vocabulary, &mut sections);
            sections.add_json("system.ranker", ranker);
        }
        if !self.forbidden.is_empty() {
            self.forbidden.save("forbidden", &mut sections);
        }
        sections.write(&mut output).map_err(Error::io(output.path()))?;
        output.commit()
    }
}

fn save_vocabulary<'a>(vocabulary: &'a SystemVocabulary, sections: &mut Sections<'a>) {
    sections.add_words("system.sources", &vocabulary.sources);
    sections.add("system.counts", 1, &vocabulary.counts);
    sections.add("system.ends", 1, &vocabulary.ends);
    sections.add_strings("system.phrases", &vocabulary.phrases, &[]);
    sections.add_records("system.evidence", &vocabulary.evidence);
    sections.add_words("system.targets", vocabulary.targets.words());
    sections.add("system.target_scores", 1, vocabulary.targets.scores());
    sections.add("system.target_pairs", 1, vocabulary.targets.pairs());
}

fn load_vocabulary(store: &Store) -> Result<SystemVocabulary> {
    let (sources, counts) = (store.words("system.sources")?, store.floats("system.counts")?);
    let (phrases, evidence) = (store.strings("system.phrases")?, store.records("system.evidence")?);
    let (targets, scores) = (store.words("system.targets")?, store.floats("system.target_scores")?);
    store.ensure(
        counts.len() == sources.len() && evidence.len() == phrases.len() && scores.len() == targets.len(),
    )?;
    store.ensure(
        bytemuck::cast_slice::<crate::lexicon::vocabulary::Evidence, f32>(&evidence)
            .iter()
            .all(|value| (0.0..f32::MAX).contains(value)),
    )?;
    let ends = store.ends("system.ends", sources.len(), phrases.len())?;
    let targets = TargetWords::new(targets, scores).with_pairs(store.vec("system.target_pairs")?);
    Ok(SystemVocabulary { sources, counts, ends, phrases, evidence, targets })
}
