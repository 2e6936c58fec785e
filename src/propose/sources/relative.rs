//! The translations of words that start like this one: the table's, and the vectors' where the word
//! has none of its own. This reaches forms that no rule for endings does.

use super::{RawCandidates, Source};
use crate::learn::weighted_texts::WeightedTexts;
use crate::morphology::{around, prefix_overlap};
use crate::propose::query::{Neighbours, Query};
use crate::propose::resources::Resources;
use crate::store::stored;

const OFFERED: usize = 6;
/// A high power, so that the closest relatives decide.
const FALL: i32 = 3;
const BELIEF: f32 = 0.5;
/// A word that shares less is more often just the first part of a compound.
const LEAST_KINSHIP: f32 = 0.4;

pub struct Relative;

stored!(Relative {});

impl Source for Relative {
    fn about() -> (&'static str, &'static str) {
        ("relative", "The translations of words that start alike")
    }

    fn learn(_: &Resources) -> Self {
        Self
    }

    fn lookups(&self, query: &Query<'_>, _: &Resources) -> Vec<String> {
        query.relative.iter().map(|relative| relative.word.clone()).collect()
    }

    fn propose(
        &self,
        query: &Query<'_>,
        resources: &Resources,
        found: &Neighbours,
        drafts: &mut RawCandidates,
    ) {
        let (word_table, mut shares, mut closest) =
            (&resources.word_table, WeightedTexts::default(), 0.0_f32);
        for entry in around(word_table.place(&query.folded), word_table.len())
            .map(|row| word_table.nth(row))
            .filter(|_| query.is_word)
        {
            let prefix_overlap = prefix_overlap(&query.folded, entry.word);
            if prefix_overlap > LEAST_KINSHIP {
                shares.mix(entry.translations.iter(), prefix_overlap.powi(FALL));
                closest = closest.max(prefix_overlap);
            }
        }
        if let Some((relative, targets)) =
            query.relative.as_ref().and_then(|relative| Some((relative, found.of(&relative.word)?)))
        {
            shares.mix(targets.iter(), relative.prefix_overlap.powi(FALL));
            closest = closest.max(relative.prefix_overlap);
        }
        for (rank, (target, share)) in shares.normalised(BELIEF.powi(FALL)).best(OFFERED).iter().enumerate() {
            if let Some(features) = drafts.add(target, BELIEF * share * closest) {
                features
                    .set("relative.share", share.sqrt())
                    .set("relative.closest", closest)
                    .set_rank("relative.rank", rank);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::propose::testing::proposed;

    #[test]
    fn the_word_that_shares_most_comes_first() {
        let pairs = "kirjasto=library kirja=book kissa=cat";
        assert_eq!(proposed("relative", pairs, "", "kirjastosta"), ["library", "book"]);
    }
}
