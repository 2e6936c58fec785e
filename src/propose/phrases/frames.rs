//! The function words that a word's ending implies: "talossa" is "in the house".

use rand_chacha::ChaCha8Rng;

use super::slots::{Seen, number, share_out, slot};
use crate::learn::sparse::{FeatureList, Rows, classify};
use crate::lexicon::entries::{AlignedPair, count_or_guess};
use crate::ngrams::TargetWords;
use crate::store::{Json, stored};
use crate::text::tokens;

const WIDTH: usize = 48;
/// Words seen more often teach little about those that need frames.
const WELL_SEEN: f32 = 50.0;
const LONGEST_CORE: usize = 2;

pub struct Frames {
    /// The words before and after a core.
    classes: Json<Vec<[String; 2]>>,
    rows: Rows,
}

stored!(Frames { classes, rows }, |frames| frames.classes.len() < WIDTH && frames.rows.has_width(WIDTH));

impl Frames {
    pub fn learn<'a>(
        sources: impl Iterator<Item = &'a [AlignedPair]>,
        targets: &TargetWords,
        random: &mut ChaCha8Rng,
    ) -> Self {
        let is_teacher = |same: &&[AlignedPair]| {
            let least = same.iter().map(|sighting| sighting.probability).fold(1.0, f32::min);
            !same[0].source.contains(' ') && count_or_guess(same[0].count, least) <= WELL_SEEN
        };
        let of_word = |same: &[AlignedPair]| {
            share_out(same.iter().filter_map(|sighting| example(sighting, targets)).collect(), usize::MAX)
        };
        let (classes, examples) = number(sources.filter(is_teacher).flat_map(of_word).collect(), WIDTH);
        Self { classes: Json(classes), rows: classify::<WIDTH>(&examples, random) }
    }

    pub fn classes(&self) -> &[[String; 2]] {
        &self.classes
    }

    /// Each frame with the logarithm of its odds against none, the likeliest first.
    pub fn odds(&self, source: &str, core: &str) -> Vec<(usize, f32)> {
        let Some(bare) = self.classes.iter().position(|frame| frame.iter().all(String::is_empty)) else {
            return Vec::new();
        };
        let scores = self.rows.sum::<WIDTH>(&features(source, core));
        let mut odds: Vec<_> = (0..self.classes.len())
            .filter(|&class| class != bare)
            .map(|class| (class, scores[class] - scores[bare]))
            .collect();
        odds.sort_by(|a, b| b.1.total_cmp(&a.1));
        odds
    }
}

fn features(source: &str, core: &str) -> FeatureList {
    let mut features = slot(0, source, &[1, 2, 3, 4, 5], core);
    features.push(0);
    features
}

fn example(
    AlignedPair { source, target, probability, .. }: &AlignedPair,
    targets: &TargetWords,
) -> Option<Seen<[String; 2]>> {
    let core = targets.core(target);
    let is_usable = (1..=LONGEST_CORE).contains(&tokens(core).count())
        && tokens(target).all(|word| word.contains(char::is_alphanumeric));
    let start = is_usable.then(|| core.as_ptr().addr() - target.as_ptr().addr())?;
    let frame = [&target[..start], &target[start + core.len()..]].map(|side| side.trim().to_owned());
    (!targets.is_function_word(core)).then(|| (features(source, core), Some(frame), *probability))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::propose::testing::{sighting, targets_after};

    #[test]
    fn an_ending_brings_its_preposition() {
        let pairs = (0..60).flat_map(|nth| {
            [
                sighting(&format!("w{nth}ssa"), &format!("in n{nth}"), [0, 0]),
                sighting(&format!("w{nth}"), &format!("n{nth}"), [0, 0]),
            ]
        });
        let sightings: Vec<_> = pairs.collect();
        let frames =
            Frames::learn(sightings.chunks(1), &targets_after("in"), &mut ChaCha8Rng::seed_from_u64(1));
        let [(class, with_ending), (_, without)] =
            ["talossa", "talo"].map(|word| frames.odds(word, "house")[0]);
        assert_eq!(frames.classes()[class], ["in", ""]);
        assert!(with_ending > 1.0 && without < 0.0, "{with_ending} {without}");
    }
}
