//! A vocabulary's sections in a model file.

use super::{PairStatistics, SystemVocabulary, TargetWords};
use crate::error::Result;
use crate::store::array::Array;
use crate::store::{Sections, Store, Stored};

impl Stored for SystemVocabulary {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        let part = |part: &str| format!("{name}.{part}");
        self.sources.save(&part("sources"), sections);
        self.counts.save(&part("counts"), sections);
        self.ends.save(&part("ends"), sections);
        self.phrases.save(&part("phrases"), sections);
        sections.add_records(&part("evidence"), &self.evidence);
        self.targets.words().save(&part("targets"), sections);
        sections.add(&part("target_scores"), 1, self.targets.scores());
        sections.add(&part("target_pairs"), 1, self.targets.pairs());
        sections.add(&part("target_pair_scores"), 1, self.targets.pair_scores());
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let part = |part: &str| format!("{name}.{part}");
        let (sources, counts): (_, Array<f32>) =
            (store.words(&part("sources"))?, store.load(&part("counts"))?);
        let (phrases, evidence) =
            (store.strings(&part("phrases"))?, store.records::<PairStatistics>(&part("evidence"))?);
        let (targets, scores): (_, Array<f32>) =
            (store.words(&part("targets"))?, store.load(&part("target_scores"))?);
        let pairs: Array<u64> = store.load(&part("target_pairs"))?;
        store.ensure(
            counts.len() == sources.len() && evidence.len() == phrases.len() && scores.len() == targets.len(),
        )?;
        let is_sound = bytemuck::cast_slice(&evidence).iter().all(|value| (0.0..f32::MAX).contains(value));
        let pair_scores: Array<f32> = store.optional(&part("target_pair_scores"))?.unwrap_or_default();
        store.ensure(is_sound && pairs.is_sorted() && [0, pairs.len()].contains(&pair_scores.len()))?;
        let ends = store.ends(&part("ends"), sources.len(), phrases.len())?;
        Ok(Self {
            sources,
            counts,
            ends,
            phrases,
            evidence,
            targets: TargetWords::new(targets, scores, pairs).with_pair_scores(pair_scores),
        })
    }
}
