//! The small models that the composer needs to build frames and phrases. They are learned from a sample of
//! the phrase table's short entries and from the language model's bigrams, and stored in the model file.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::agreement::AgreementModel;
use super::compounds::CompoundModel;
use super::frame_model::FrameModel;
use super::template_model::{Template, TemplateModel};
use crate::lexicon::entries::AlignedPair;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::parallel;
use crate::store::stored;

/// What a phrase table and its language model teach about building phrases.
pub struct PhraseModel {
    /// Predicts the function words that a source word's ending implies.
    pub(super) frames: FrameModel,
    /// Predicts the order of two neighbouring words' translations, and the function words between them.
    pub(super) templates: TemplateModel,
    /// Predicts from their endings whether two target words can stand side by side.
    pub(super) agreement: AgreementModel,
    /// Writes the translations of two source words as one closed compound. It is empty if the model file
    /// lacks it.
    pub(super) compounds: CompoundModel,
}

stored!(PhraseModel { frames, templates, agreement } optional { compounds });

impl PhraseModel {
    /// Learns all four models. The `pairs` are the sampled entries, whose sources have one or two words, with
    /// their word alignments. Those with the same source must lie next to each other.
    pub fn learn(pairs: &[AlignedPair], vocabulary: &SystemVocabulary, seed: u64) -> Self {
        let targets = &vocabulary.targets;
        let by_source: Vec<&[AlignedPair]> =
            pairs.chunk_by(|one, other| one.source == other.source).collect();
        let random = || ChaCha8Rng::seed_from_u64(seed);
        let learn_frames_and_templates = || {
            parallel::join(
                || FrameModel::learn(&by_source, targets, &mut random()),
                || TemplateModel::learn(&by_source, targets, &mut random()),
            )
        };
        let (agreement, (frames, templates)) =
            parallel::join(|| AgreementModel::learn(targets, &mut random()), learn_frames_and_templates);
        Self { frames, templates, agreement, compounds: CompoundModel::learn(pairs, vocabulary) }
    }

    pub fn templates(&self) -> &[Template] {
        self.templates.templates()
    }

    /// Whether any template was learned by which to join two translations. A table without word alignments
    /// teaches none.
    pub fn composes(&self) -> bool {
        !self.templates.templates().is_empty()
    }
}
