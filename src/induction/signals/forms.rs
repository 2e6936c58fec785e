//! The word's other forms compete for targets: "centrifuge" is close to "Zentrifugen", but closer
//! to "Zentrifuge", which leaves "centrifuges" for the plural.

use std::collections::BTreeMap;

use super::{Entry, Query, Signal};
use crate::error::Result;
use crate::learn::ranker::Features;
use crate::linalg::{dot, dots};
use crate::store::stored;
use crate::store::words::{Strings, Words};

const SHORTEST_STEM: usize = 3;
const LONGEST_ENDING: usize = 2;
const ENDINGS_KEPT: usize = 10;
/// Endings are counted among this many frequent words.
const SAMPLE: usize = 4000;

pub struct Forms {
    /// What most often turns one source word into another.
    endings: Strings,
}

stored!(Forms { endings });

impl Forms {
    pub fn learn(sources: &Words) -> Self {
        let mut counts = BTreeMap::<&str, usize>::new();
        for word in sources.iter().take(SAMPLE) {
            stems(word)
                .skip(1)
                .filter(|stem| sources.exact(stem).is_some())
                .for_each(|stem| *counts.entry(&word[stem.len()..]).or_default() += 1);
        }
        let mut endings: Vec<&str> = counts.keys().copied().collect();
        endings.sort_by_key(|ending| std::cmp::Reverse(counts[ending]));
        endings.truncate(ENDINGS_KEPT);
        Self { endings: [""].into_iter().chain(endings).collect() }
    }

    /// The rows of the words that differ from this one by a usual ending.
    pub fn of(&self, word: &str, sources: &Words) -> Vec<usize> {
        let stems =
            stems(word).filter(|stem| self.endings.iter().any(|ending| ending == &word[stem.len()..]));
        let forms = stems.flat_map(|stem| {
            self.endings.iter().map(move |ending| compact_str::CompactString::from_iter([stem, ending]))
        });
        let mut rows: Vec<usize> =
            forms.filter(|form| form != word).filter_map(|form| sources.exact(&form)).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }
}

/// The word, then the word without its last letters.
fn stems(word: &str) -> impl Iterator<Item = &str> {
    let cuts =
        word.char_indices().map(|(at, _)| at).chain([word.len()]).skip(SHORTEST_STEM).collect::<Vec<_>>();
    cuts.into_iter().rev().take(LONGEST_ENDING + 1).map(|cut| &word[..cut])
}

impl Signal for Forms {
    fn describe(&self, query: &Query<'_>, entries: &mut [Entry], _none: &mut Features) -> Result<()> {
        let (source, own) = (&query.space.source, &query.found.vector);
        let mut others: Vec<Vec<f32>> = self
            .of(query.word, &source.words)
            .into_iter()
            .map(|row| source.scattered_vector(row))
            .collect::<Result<_>>()?;
        // A word that is only spelled alike means something else.
        others.retain(|other| dot(own, other) > 0.4 * (dot(own, own) * dot(other, other)).sqrt());
        if others.is_empty() {
            return Ok(());
        }
        // Each target's cosine with the word, and the best and the mean with its other forms.
        let targets: Vec<_> =
            entries.iter().map(|entry| query.space.target.vectors.row(entry.row)).collect::<Result<_>>()?;
        let mut cosines: Vec<_> = dots(own, &targets).into_iter().map(|own| (own, f32::MIN, 0.0)).collect();
        for other in &others {
            for ((_, best, mean), cosine) in cosines.iter_mut().zip(dots(other, &targets)) {
                (*best, *mean) = (cosine.max(*best), *mean + cosine / others.len() as f32);
            }
        }
        let leaders = &cosines[..cosines.len().min(5)];
        let usual_lead = leaders.iter().map(|(own, _, mean)| own - mean).sum::<f32>() / leaders.len() as f32;
        let best_mean = cosines.iter().map(|&(_, _, mean)| mean).fold(f32::MIN, f32::max);
        for (Entry { features, .. }, (own, best, mean)) in entries.iter_mut().zip(cosines) {
            features
                .set("forms.claim", (own - best).clamp(-0.15, 0.15))
                .set("forms.lead", (own - mean - usual_lead).clamp(-0.15, 0.15))
                .set("forms.support", mean - best_mean);
        }
        Ok(())
    }
}
