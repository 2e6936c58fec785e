//! Options that compete with a table's own: better ones for rare words, words with the function
//! words that they imply, and spans that the table lacks.
//!
//! All are built from pieces, a word's best targets without function words at their edges.

mod agreement;
mod boost;
mod composer;
mod frames;
mod piece;
mod slots;
mod spans;
mod templates;
mod words;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::agreement::Agreement;
pub use self::composer::Composer;
use self::frames::Frames;
use self::templates::Templates;
pub use self::words::{Known, RARE_COUNT};
use crate::lexicon::entries::AlignedPair;
use crate::ngrams::TargetWords;
use crate::store::stored;

/// What a table and its language model teach about phrases.
pub struct Phrasing {
    frames: Frames,
    templates: Templates,
    agreement: Agreement,
}

stored!(Phrasing { frames, templates, agreement });

impl Phrasing {
    /// The sightings of one source lie together.
    pub fn learn(sightings: &[AlignedPair], targets: &TargetWords, seed: u64) -> Self {
        let (sources, random) =
            (|| sightings.chunk_by(|a, b| a.source == b.source), || ChaCha8Rng::seed_from_u64(seed));
        let (agreement, (frames, templates)) = rayon::join(
            || Agreement::learn(targets, &mut random()),
            || {
                rayon::join(
                    || Frames::learn(sources(), targets, &mut random()),
                    || Templates::learn(sources(), targets, &mut random()),
                )
            },
        );
        Self { frames, templates, agreement }
    }

    /// Without alignments, it does not.
    pub fn composes(&self) -> bool {
        !self.templates.classes().is_empty()
    }
}
