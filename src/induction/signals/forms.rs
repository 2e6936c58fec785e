//! The signal "forms", which helps to choose the right inflection of a translation.
//!
//! A word's other forms compete with it for targets. "centrifuges" is close to both "Zentrifuge" and
//! "Zentrifugen". But "centrifuge" is closer to "Zentrifuge" than "centrifuges" is, which leaves
//! "Zentrifugen" for "centrifuges".
//! The other forms are found by swapping endings that are common in the source vocabulary.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Signal, SourceWord, TargetCandidate};
use crate::error::Result;
use crate::linalg::{dot, row};
use crate::sort;
use crate::store::stored;
use crate::store::words::{Strings, Words};
use crate::text::joined;

/// A stem has at least this many letters.
const SHORTEST_STEM: usize = 3;
/// An ending has at most this many letters.
const LONGEST_ENDING: usize = 2;
/// How many of the commonest endings are kept.
const ENDINGS_KEPT: usize = 10;
/// Endings are counted among this many of the most frequent words.
const COUNTED_WORDS: usize = 4000;
/// Another form must have a higher cosine with the word than this, or it is only spelled alike.
const LEAST_FORM_COSINE: f32 = 0.4;
/// The word's usual lead (see `describe`) is the mean of its leads for this many of the first candidates,
/// which are its nearest targets.
const LEADING_CANDIDATES: usize = 5;
/// The features `forms.claim` and `forms.lead`, which are differences of cosines, are clamped to ± this.
const LARGEST_DIFFERENCE: f32 = 0.15;

/// Finds the other inflected forms of a source word.
pub struct OtherForms {
    /// The empty ending, and then the endings that most often give a source word when added to another one.
    endings: Strings,
}

stored!(OtherForms { endings });

/// One candidate's cosines with the word and with the word's other forms. They are computed as dot products,
/// because the shared space's vectors have unit length (unless CSLS was turned off, when the dot products
/// just stand in for cosines).
struct Cosines {
    with_word: f32,
    best_with_forms: f32,
    mean_with_forms: f32,
}

impl OtherForms {
    /// Learns the endings from the source vocabulary alone.
    pub fn learn(sources: &Words) -> Self {
        let mut counts = BTreeMap::<&str, usize>::new();
        for word in sources.iter().take(COUNTED_WORDS) {
            // The first stem is the word itself.
            for stem in stems(word).skip(1) {
                if sources.exact(stem).is_some() {
                    *counts.entry(&word[stem.len()..]).or_default() += 1;
                }
            }
        }

        let mut endings: Vec<&str> = counts.keys().copied().collect();
        sort::by_key(&mut endings, |ending| Reverse(counts[ending]));
        endings.truncate(ENDINGS_KEPT);
        Self { endings: [""].into_iter().chain(endings).collect() }
    }

    /// The sorted rows of the other `sources` that `word` becomes if one of the learned endings is added,
    /// removed, or swapped for another. The word itself need not be among the `sources`.
    pub fn rows_of_other_forms(&self, word: &str, sources: &Words) -> Vec<usize> {
        let mut rows = Vec::new();
        for stem in stems(word) {
            if !self.endings.iter().any(|ending| ending == &word[stem.len()..]) {
                continue;
            }
            for ending in self.endings.iter() {
                let form = joined(stem, ending);
                if form != word {
                    rows.extend(sources.exact(&form));
                }
            }
        }
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// The vectors of the word's other forms, without those whose meaning is too far from the word's.
    fn vectors_for(&self, word: &SourceWord<'_>) -> Result<Vec<Vec<f32>>> {
        let source = &word.shared_space.source;
        let word_vector = &word.nearest_targets.vector;
        let mut forms = Vec::new();
        for row in self.rows_of_other_forms(word.text, &source.words) {
            let form = source.vector(row)?;
            if dot(word_vector, &form)
                > LEAST_FORM_COSINE * (dot(word_vector, word_vector) * dot(&form, &form)).sqrt()
            {
                forms.push(form);
            }
        }
        Ok(forms)
    }
}

/// The word's possible stems, longest first: the word itself, then the word without up to [`LONGEST_ENDING`]
/// last letters. Stems shorter than [`SHORTEST_STEM`] are left out, so a very short word has none.
fn stems(word: &str) -> impl Iterator<Item = &str> {
    let boundaries = word.char_indices().map(|(offset, _)| offset).chain([word.len()]);
    let stem_ends: Vec<usize> = boundaries.skip(SHORTEST_STEM).collect();
    stem_ends.into_iter().rev().take(LONGEST_ENDING + 1).map(|end| &word[..end])
}

impl Signal for OtherForms {
    fn describe(&self, word: &SourceWord<'_>, candidates: &mut [TargetCandidate]) -> Result<()> {
        let forms = self.vectors_for(word)?;
        if forms.is_empty() {
            return Ok(());
        }

        let targets = word.shared_space.target.select(candidates.iter().map(|candidate| candidate.row))?;
        let dots =
            |vector: &[f32]| Vec::from_iter((0..targets.nrows()).map(|at| dot(vector, row(&targets, at))));
        let word_vector = &word.nearest_targets.vector;
        let mut cosines: Vec<Cosines> = dots(word_vector)
            .into_iter()
            .map(|with_word| Cosines { with_word, best_with_forms: f32::MIN, mean_with_forms: 0.0 })
            .collect();
        for form in &forms {
            for (cosines, with_form) in cosines.iter_mut().zip(dots(form)) {
                cosines.best_with_forms = with_form.max(cosines.best_with_forms);
                cosines.mean_with_forms += with_form / forms.len() as f32;
            }
        }

        // The word's *lead* for a target is how much closer it is to that target than its other forms are on
        // average. A lead that it has for all its good targets favours none of them, so the usual lead is
        // subtracted.
        let lead = |cosines: &Cosines| cosines.with_word - cosines.mean_with_forms;
        let leading = &cosines[..cosines.len().min(LEADING_CANDIDATES)];
        let usual_lead = leading.iter().map(lead).sum::<f32>() / leading.len() as f32;
        let best_mean = cosines.iter().map(|cosines| cosines.mean_with_forms).fold(f32::MIN, f32::max);

        let clamped = |difference: f32| difference.clamp(-LARGEST_DIFFERENCE, LARGEST_DIFFERENCE);
        for (TargetCandidate { features, .. }, cosines) in candidates.iter_mut().zip(&cosines) {
            // Negative if another form is closer to this target, and so has the better claim to it.
            features.set("forms.claim", clamped(cosines.with_word - cosines.best_with_forms));
            features.set("forms.lead", clamped(lead(cosines) - usual_lead));
            // Zero for the target that the other forms are closest to on average, and negative for the rest.
            features.set("forms.support", cosines.mean_with_forms - best_mean);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_differ_by_an_ending_that_the_vocabulary_shows() {
        let sources: Words = ["walk", "walks", "walked", "talk", "talks", "wall"].into_iter().collect();
        let forms = OtherForms::learn(&sources);
        // "s" is seen twice and "ed" once. "wall" gives no ending, because its stem "wal" is no word.
        assert_eq!(forms.endings.iter().collect::<Vec<_>>(), ["", "s", "ed"]);
        assert_eq!(forms.rows_of_other_forms("walks", &sources), [0, 2]);
        assert_eq!(forms.rows_of_other_forms("talked", &sources), [3, 4]);
    }
}
