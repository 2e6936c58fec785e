//! The translations of words that start like this one: the table's, and the vectors' where the word
//! has none of its own. This reaches forms that no rule for endings does.

use super::{Drafts, Source};
use crate::learn::shares::Shares;
use crate::propose::shared::{Neighbours, Query, Shared, around, kinship};
use crate::support::store::stored;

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

    fn learn(_: &Shared) -> Self {
        Self
    }

    fn lookups(&self, query: &Query<'_>, _: &Shared) -> Vec<String> {
        query.relative.iter().map(|relative| relative.word.clone()).collect()
    }

    fn propose(&self, query: &Query<'_>, shared: &Shared, found: &Neighbours, drafts: &mut Drafts) {
        let (glossary, mut shares, mut closest) = (&shared.glossary, Shares::default(), 0.0_f32);
        for gloss in around(glossary.place(&query.folded), glossary.len())
            .map(|row| glossary.nth(row))
            .filter(|_| query.is_word)
        {
            let kinship = kinship(&query.folded, gloss.word);
            if kinship > LEAST_KINSHIP {
                shares.mix(gloss.translations.iter(), kinship.powi(FALL));
                closest = closest.max(kinship);
            }
        }
        if let Some((relative, targets)) =
            query.relative.as_ref().and_then(|relative| Some((relative, found.of(&relative.word)?)))
        {
            shares.mix(targets.iter(), relative.kinship.powi(FALL));
            closest = closest.max(relative.kinship);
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
