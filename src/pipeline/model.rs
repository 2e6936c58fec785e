//! Everything that training learns, in one file.

use std::path::Path;

use crate::error::{Error, Result};
use crate::induction::Space;
use crate::io::Output;
use crate::language::Languages;
use crate::store::{Sections, Store};
use crate::vocabulary::{SystemVocabulary, TargetWords};

pub struct Model {
    pub languages: Languages,
    pub space: Space,
    /// What the system knew at training, which a filtered table cannot tell later.
    pub vocabulary: Option<SystemVocabulary>,
}

impl Model {
    pub fn open(path: &Path) -> Result<Self> {
        let store = Store::open(path)?;
        let vocabulary = store.has("system.counts").then(|| load_vocabulary(&store)).transpose()?;
        Ok(Self { languages: store.json("languages")?, space: Space::load(&store)?, vocabulary })
    }

    pub fn save(&self, mut output: Output) -> Result<()> {
        let mut sections = Sections::default();
        sections.add_json("languages", &self.languages);
        self.space.save(&mut sections)?;
        if let Some(vocabulary) = &self.vocabulary {
            save_vocabulary(vocabulary, &mut sections);
        }
        sections.write(&mut output).map_err(Error::io(output.path()))?;
        output.commit()
    }
}

fn save_vocabulary<'a>(vocabulary: &'a SystemVocabulary, sections: &mut Sections<'a>) {
    sections.add_words("system.sources", &vocabulary.sources);
    sections.add("system.counts", 1, &vocabulary.counts);
    sections.add("system.ends", 1, &vocabulary.ends);
    sections.add_words("system.phrases", &vocabulary.phrases);
    sections.add::<f32>("system.evidence", 4, bytemuck::cast_slice(&vocabulary.evidence));
    sections.add_words("system.targets", vocabulary.targets.words());
    sections.add("system.target_scores", 1, vocabulary.targets.scores());
}

fn load_vocabulary(store: &Store) -> Result<SystemVocabulary> {
    let (targets, scores) = (store.words("system.targets")?, store.vec("system.target_scores")?);
    store.ensure(targets.len() == scores.len())?;
    let vocabulary = SystemVocabulary {
        sources: store.words("system.sources")?,
        counts: store.vec("system.counts")?,
        ends: store.vec("system.ends")?,
        phrases: store.words("system.phrases")?,
        evidence: bytemuck::try_cast_slice(store.section::<f32>("system.evidence")?.all()?)
            .unwrap_or_default()
            .to_vec(),
        targets: TargetWords::new(targets, scores),
    };
    store.ensure(vocabulary.is_consistent())?;
    Ok(vocabulary)
}
