//! Linked titles and third languages.

use super::{Entry, Query, Signal};
use crate::error::Result;
use crate::induction::links::Links;
use crate::learn::ranker::Features;

const PROPOSED: usize = 12;

impl Signal for &Links {
    fn propose(&self, query: &Query<'_>) -> Result<Vec<(usize, &'static str)>> {
        Ok(self
            .strongest(query.word, PROPOSED)
            .into_iter()
            .map(|(tie, _)| (tie.target as usize, tie.signal()))
            .collect())
    }

    fn describe(&self, query: &Query<'_>, entries: &mut [Entry], _none: &mut Features) -> Result<()> {
        let ties = self.of(query.word);
        let (titles, weight) =
            (ties.iter().map(|tie| tie.titles).sum::<u32>(), ties.iter().map(|tie| tie.weight).sum::<f32>());
        for Entry { commonest, features, .. } in entries {
            let Ok(at) = ties.binary_search_by_key(commonest, |tie| tie.target as usize) else { continue };
            if ties[at].titles > 0 {
                features
                    .flag("titles", true)
                    .set("titles.count", (ties[at].titles as f32).ln())
                    .set("titles.share", ties[at].titles as f32 / titles as f32);
            }
            if ties[at].thirds > 0 {
                features
                    .flag("third", true)
                    .set("third.count", (ties[at].thirds as f32).ln())
                    .set("third.share", ties[at].weight / weight);
            }
        }
        Ok(())
    }
}
