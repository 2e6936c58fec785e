//! The signals "titles" and "third": a word's links by Wikipedia's titles and through third languages.
//!
//! The word's most strongly linked targets are proposed, under the signal "titles" if a pair of titles is
//! among their bridges, and otherwise under "third". A link's strength is the sum of its bridges' weights. A
//! pair of titles weighs 1, and a third language's bridge weighs 1 over the number of word pairs that it
//! joins.
//!
//! For each of the two kinds of bridge, a candidate that has any gets three features: a flag, the logarithm
//! of their number, and their share of the weight of all the word's bridges of that kind.

use super::{ProposedTarget, Signal, SourceWord, TargetCandidate};
use crate::error::Result;
use crate::induction::links::Links;

/// At most this many linked targets are proposed for a word.
const MOST_PROPOSED: usize = 12;

impl Signal for Links {
    fn propose(&self, word: &SourceWord<'_>) -> Result<Vec<ProposedTarget>> {
        let strongest = self.strongest(word.text, MOST_PROPOSED).into_iter();
        Ok(strongest
            .map(|(link, _)| ProposedTarget { row: link.target_row as usize, signal: link.signal() })
            .collect())
    }

    fn describe(&self, word: &SourceWord<'_>, candidates: &mut [TargetCandidate]) -> Result<()> {
        let links = self.links_of(word.text);
        let total_titles: u32 = links.iter().map(|link| link.title_count).sum();
        let total_third_weight: f32 = links.iter().map(|link| link.third_weight).sum();

        for TargetCandidate { commonest_row, features, .. } in candidates {
            // Links are sorted by target row, and name each target by the row of its most frequent spelling,
            // as the candidate's `commonest_row` does.
            let Ok(index) = links.binary_search_by_key(commonest_row, |link| link.target_row as usize) else {
                continue;
            };
            let link = links[index];
            if link.title_count > 0 {
                features
                    .flag("titles", true)
                    .set("titles.count", (link.title_count as f32).ln())
                    .set("titles.share", link.title_count as f32 / total_titles as f32);
            }
            if link.third_count > 0 {
                features
                    .flag("third", true)
                    .set("third.count", (link.third_count as f32).ln())
                    .set("third.share", link.third_weight / total_third_weight);
            }
        }
        Ok(())
    }
}
