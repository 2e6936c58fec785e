//! Learns how the target language spells the source's words: "-tät" becomes "-ty", and "ж" becomes "zh".
//!
//! Word pairs that look alike are aligned letter by letter. For each source letter, in windows of
//! neighbouring letters of several widths, the model counts what the target wrote for it. A new word
//! is respelled by a beam search over its letters. This serves cognates and transliterations alike.

use compact_str::CompactString;
use foldhash::HashMap;

use super::alignment::LetterAlignment;
use super::letters::{LONGEST_WORD, is_latin, romanise, similarity};
use crate::learn::lists::{Hashes, WeightedLists, mix};
use crate::learn::weighted_texts::WeightedTexts;
use crate::parallel;
use crate::store::{Json, stored};
use crate::text::{fold, joined};

/// Two words are no cognates, and show nothing about spelling, if their romanised forms have a lower
/// [`similarity`] than this. It runs from 0 to 1.
const LEAST_SIMILARITY: f32 = 0.55;
/// A longer list of training pairs is sampled down to at most this many. They suffice to learn from, and
/// memory stays bounded.
const MOST_PAIRS: usize = 150_000;
/// One parallel task aligns this many pairs.
const PAIRS_PER_TASK: usize = 256;
/// The search keeps this many partial spellings, and returns as many whole ones.
const BEAM_WIDTH: usize = 6;
/// A spelling leaves the beam if it has less than this share of the best one's probability.
const LEAST_SHARE_OF_BEST: f32 = 0.01;
/// The search tries this many spellings of each letter.
const SPELLINGS_PER_LETTER: usize = 3;
/// A context adds nothing to a spelling if it would add no more than this probability, as such a spelling
/// would not stay in the beam.
const LEAST_SHARE: f32 = 0.01;
/// Witten-Bell smoothing: a context's counts are mixed with the estimate from the narrower contexts. That
/// estimate weighs as much as this many counts for each different spelling that the context has seen.
const BACK_OFF_PER_SPELLING: f32 = 2.0;
/// Fills a window where it reaches beyond the word.
const PADDING: char = '\0';

/// How many letters of context are taken on each side of a letter.
struct Window {
    left: usize,
    right: usize,
}

/// The windows, from the narrowest to the widest.
const WINDOWS: [Window; 5] = [
    Window { left: 0, right: 0 },
    Window { left: 0, right: 1 },
    Window { left: 1, right: 1 },
    Window { left: 1, right: 2 },
    Window { left: 2, right: 3 },
];

/// A model of how the target spells each source letter, given its neighbours.
pub struct Respeller {
    /// The hashes of the contexts that were seen. A context is a letter in one of the [`WINDOWS`].
    contexts: Hashes,
    /// For each context, what the target wrote for the letter, and how often.
    spelling_counts: WeightedLists,
    /// Whether at least half of the target words in training were in Latin letters.
    is_target_latin: Json<bool>,
}

stored!(Respeller { contexts, spelling_counts as "seen", is_target_latin }, |respeller| {
    respeller.contexts.len() == respeller.spelling_counts.len()
});

impl Respeller {
    /// Learns from pairs of a source word and its translation. It picks out the cognates itself.
    pub fn learn(pairs: &[(&str, &str)]) -> Self {
        let sample: Vec<_> = pairs.iter().step_by(pairs.len() / MOST_PAIRS + 1).collect();
        let alignments = parallel::map(sample.chunks(PAIRS_PER_TASK), |chunk| {
            let cognates = chunk.iter().filter(|(source, target)| are_cognates(source, target));
            cognates
                .map(|(source, target)| LetterAlignment::of(&fold(source), &fold(target)))
                .collect::<Vec<_>>()
        });

        let mut counts = HashMap::<u64, WeightedTexts>::default();
        for alignment in alignments.iter().flatten() {
            for (position, spelling) in alignment.spellings.iter().enumerate() {
                for context in context_hashes(&alignment.letters, position) {
                    counts.entry(context).or_default().add(spelling, 1.0);
                }
            }
        }

        let (contexts, counts) = Hashes::new(counts);
        let latin_targets = pairs.iter().filter(|(_, target)| is_latin(target)).count();
        Self {
            contexts,
            spelling_counts: WeightedLists::new(counts.iter()),
            is_target_latin: Json(2 * latin_targets >= pairs.len()),
        }
    }

    /// Tells whether the word is in Latin letters and the target language is not, or the reverse.
    pub fn needs_other_script(&self, word: &str) -> bool {
        is_latin(word) != *self.is_target_latin
    }

    /// Returns the word's likeliest target spellings in lower case, best first. Their probabilities add up to
    /// at most 1. Letters beyond the first [`LONGEST_WORD`] are dropped.
    pub fn respell(&self, word: &str) -> WeightedTexts {
        let letters: Vec<char> = fold(word).chars().take(LONGEST_WORD).collect();
        let mut beam = WeightedTexts(vec![(CompactString::default(), 1.0)]);
        let mut extended = WeightedTexts(Vec::with_capacity(BEAM_WIDTH));
        let mut continuations = Vec::with_capacity(BEAM_WIDTH * SPELLINGS_PER_LETTER);
        for position in 0..letters.len() {
            let spellings = self.spellings_of_letter(&letters, position);
            continuations.clear();
            for (start, (_, probability)) in beam.iter().enumerate() {
                let with_share =
                    |(spelling, (_, share)): (usize, &(_, f32))| (start, spelling, probability * share);
                continuations.extend(spellings.0.iter().enumerate().map(with_share));
            }
            // Joining the texts takes most of the time, so only those are joined that fit into the beam.
            continuations.sort_unstable_by(|a, b| b.2.total_cmp(&a.2).then((a.0, a.1).cmp(&(b.0, b.1))));
            let least_probability = continuations.first().map_or(0.0, |best| LEAST_SHARE_OF_BEST * best.2);
            for &(start, spelling, probability) in
                continuations.iter().take_while(|next| next.2 >= least_probability)
            {
                extended.add(&joined(&beam.0[start].0, &spellings.0[spelling].0), probability);
                if extended.0.len() == BEAM_WIDTH {
                    break;
                }
            }
            // The two lists swap roles, so that their memory is reused.
            extended = std::mem::replace(&mut beam, extended.best(BEAM_WIDTH));
            extended.0.clear();
        }
        beam
    }

    /// Gives one letter's likeliest spellings, by Witten-Bell interpolation over ever wider contexts.
    /// A letter that was never seen stays as it is, or is romanised for a Latin target.
    fn spellings_of_letter(&self, letters: &[char], position: usize) -> WeightedTexts {
        let letter = CompactString::from_iter([letters[position]]);
        let fallback = if *self.is_target_latin && !is_latin(&letter) { romanise(&letter) } else { letter };
        let mut shares = WeightedTexts(vec![(fallback, 1.0)]);
        for context in context_hashes(letters, position) {
            let Some(index) = self.contexts.find(context) else { break };
            let counts = self.spelling_counts.get(index);
            let back_off = BACK_OFF_PER_SPELLING * counts.iter().len() as f32;
            let total = back_off + counts.total();
            for (_, share) in &mut shares.0 {
                *share *= back_off / total;
            }
            for (_, spelling, count) in counts.where_weight(|count| count > LEAST_SHARE * total) {
                shares.add(spelling, count / total);
            }
        }
        shares.best(SPELLINGS_PER_LETTER)
    }
}

/// Tells whether the target is a single word that is spelled like the source, and differs from it in more
/// than case. Neither may be too long: the limit is in bytes, and allows two for each of [`LONGEST_WORD`]
/// letters.
fn are_cognates(source: &str, target: &str) -> bool {
    source.len().max(target.len()) <= 2 * LONGEST_WORD
        && !target.contains(' ')
        && fold(source) != fold(target)
        && similarity(&romanise(source), &romanise(target)) >= LEAST_SIMILARITY
}

/// Hashes the letter at `position` in each of the windows. Model files hold the results, so this must
/// never change.
fn context_hashes(letters: &[char], position: usize) -> impl Iterator<Item = u64> {
    WINDOWS.into_iter().map(move |Window { left, right }| {
        // Each shape of window starts from a number of its own.
        let mut hash = (left * 8 + right + 1) as u64;
        for offset in 0..=left + right {
            let letter = (position + offset).checked_sub(left).and_then(|index| letters.get(index));
            hash = mix(hash, u64::from(*letter.unwrap_or(&PADDING)));
        }
        hash
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best_respelling(pairs: &str, word: &str) -> String {
        let pairs: Vec<_> = pairs.split(' ').filter_map(|pair| pair.split_once('=')).collect();
        Respeller::learn(&pairs).respell(word).0.swap_remove(0).0.into()
    }

    #[test]
    fn endings_carry_over_to_new_words() {
        // "Kapazität" and "Kultur" also teach that a first "k" becomes "c". The last pair is no cognate.
        let pairs = "Qualität=quality Realität=reality Kapazität=capacity Aktivität=activity Kultur=culture Haus=building";
        assert_eq!(best_respelling(pairs, "Kausalität"), "causality");
    }

    #[test]
    fn scripts_are_learned_in_either_direction() {
        // The pairs teach that "Х" becomes "h". They lack "р" and "и", which are therefore romanised.
        assert_eq!(best_respelling("Хана=Hana Хелен=Helen Холмс=Holms", "Харрис"), "harris");
        assert_eq!(
            best_respelling(
                "Anton=Антон Boris=Борис Nina=Нина Marat=Марат Roman=Роман Sima=Сима Boba=Боба",
                "Marina"
            ),
            "марина"
        );
    }
}
