//! The small models that the composer needs to build frames and phrases. They are learned from a sample of
//! the phrase table's short entries and from the language model's bigrams, and stored in the model file.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::agreement::AgreementModel;
use super::compounds::CompoundModel;
use super::frame_model::FrameModel;
use super::template_model::TemplateModel;
use crate::lexicon::entries::AlignedPair;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::parallel;
use crate::store::stored;

/// What a phrase table and its language model teach about building phrases.
pub struct PhraseModel {
    pub(super) frames: FrameModel,
    pub(super) templates: TemplateModel,
    pub(super) agreement: AgreementModel,
    pub(super) compounds: CompoundModel,
}

stored!(PhraseModel { frames, templates, agreement } optional { compounds });

impl PhraseModel {
    /// Learns all four models. The `pairs` with the same source must lie next to each other.
    pub fn learn(pairs: &[AlignedPair], vocabulary: &SystemVocabulary, seed: u64) -> Self {
        let targets = &vocabulary.targets;
        let by_source: Vec<&[AlignedPair]> =
            pairs.chunk_by(|one, other| one.source == other.source).collect();
        let random = || ChaCha8Rng::seed_from_u64(seed);
        let learn_classifiers = || {
            parallel::join(
                || FrameModel::learn(&by_source, targets, &mut random()),
                || TemplateModel::learn(&by_source, targets, &mut random()),
            )
        };
        let (agreement, (frames, templates)) =
            parallel::join(|| AgreementModel::learn(targets, &mut random()), learn_classifiers);
        Self { frames, templates, agreement, compounds: CompoundModel::learn(pairs, vocabulary) }
    }

    /// Whether any template was learned. A table without word alignments teaches none.
    pub fn composes(&self) -> bool {
        !self.templates.templates().is_empty()
    }
}
