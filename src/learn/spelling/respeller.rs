//! How one language spells the other's words, learned from pairs: "-tät" becomes "-ty", and
//! "ж" becomes "zh". It serves cognates and transliterations alike.

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;

use super::{LONGEST_WORD, is_latin, plain, similarity};
use crate::learn::lists::{Hashes, WeightedLists, mix};
use crate::learn::weighted_texts::WeightedTexts;
use crate::store::{Json, stored};
use crate::text::fold;

/// Pairs less alike than this are translations, not spellings.
const LEAST_SIMILARITY: f32 = 0.55;
/// Letters of context to the left and right, from the least telling to the most.
const WINDOWS: [(usize, usize); 5] = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 3)];
/// Of more pairs than this, a sample shows the spellings as well, in bounded memory.
const AMPLE_PAIRS: usize = 150_000;
const BEAM: usize = 6;
const EDGE: char = '\0';

/// A letter with some of its neighbours, by hash.
type Context = u64;

pub struct Respeller {
    contexts: Hashes,
    /// What a letter in each context was written as, and how often.
    seen: WeightedLists,
    is_target_latin: Json<bool>,
}

stored!(Respeller { contexts, seen, is_target_latin }, |respeller| respeller.contexts.len()
    == respeller.seen.len());

impl Respeller {
    pub fn learn<'a>(pairs: &[(&'a str, &'a str)]) -> Self {
        let is_cognate = |(source, target): &&(&str, &str)| {
            source.len().max(target.len()) <= 2 * LONGEST_WORD
                && !target.contains(' ')
                && fold(source) != fold(target)
                && similarity(&plain(source), &plain(target)) >= LEAST_SIMILARITY
        };
        let aligned: Vec<_> = pairs
            .par_iter()
            .step_by(pairs.len() / AMPLE_PAIRS + 1)
            .filter(is_cognate)
            .map(|(source, target)| align(&fold(source), &fold(target)))
            .collect();
        let mut seen = HashMap::<Context, WeightedTexts>::default();
        for (letters, spellings) in &aligned {
            for (at, spelling) in spellings.iter().enumerate() {
                contexts(letters, at).for_each(|context| seen.entry(context).or_default().add(spelling, 1.0));
            }
        }
        let (contexts, seen) = Hashes::new(seen);
        let is_target_latin = 2 * pairs.iter().filter(|(_, target)| is_latin(target)).count() >= pairs.len();
        Self { contexts, seen: WeightedLists::new(seen.iter()), is_target_latin: Json(is_target_latin) }
    }

    pub fn needs_other_script(&self, word: &str) -> bool {
        is_latin(word) != *self.is_target_latin
    }

    /// The likeliest target spellings in lower case, with their probabilities.
    pub fn respell(&self, word: &str) -> WeightedTexts {
        let letters: Vec<char> = fold(word).chars().take(LONGEST_WORD).collect();
        let (mut beam, mut longer) = (
            WeightedTexts(vec![(CompactString::default(), 1.0)]),
            WeightedTexts(Vec::with_capacity(BEAM * BEAM)),
        );
        let mut text = String::new();
        for at in 0..letters.len() {
            let spellings = self.spellings(&letters, at);
            for (start, so_far) in beam.iter() {
                for (spelling, share) in spellings.iter() {
                    text.clear();
                    text.extend([start, spelling]);
                    longer.add(&text, so_far * share);
                }
            }
            beam.0.clear();
            (beam, longer) = (longer.best(BEAM), beam);
        }
        beam
    }

    /// Witten-Bell interpolation over ever wider contexts, starting from the letter itself.
    fn spellings(&self, letters: &[char], at: usize) -> WeightedTexts {
        /// A rarer spelling would not stay in the beam.
        const LEAST_SHARE: f32 = 0.01;
        let letter = CompactString::from_iter([letters[at]]);
        let mut shares = WeightedTexts(vec![(
            if *self.is_target_latin && !is_latin(&letter) { plain(&letter) } else { letter },
            1.0,
        )]);
        for counts in
            contexts(letters, at).map_while(|context| self.contexts.find(context)).map(|at| self.seen.get(at))
        {
            let novelty = 2.0 * counts.iter().len() as f32;
            let total = novelty + counts.total();
            shares.0.iter_mut().for_each(|(_, share)| *share *= novelty / total);
            let usual = counts.iter().filter(|(_, count)| count / total > LEAST_SHARE);
            usual.for_each(|(spelling, count)| shares.add(spelling, count / total));
        }
        shares.best(BEAM / 2)
    }
}

fn contexts(letters: &[char], at: usize) -> impl Iterator<Item = Context> {
    WINDOWS.into_iter().map(move |(left, right)| {
        let window = (0..=left + right)
            .map(|offset| (at + offset).checked_sub(left).and_then(|at| letters.get(at)).unwrap_or(&EDGE));
        window.fold((left * 8 + right + 1) as u64, |hash, &letter| mix(hash, letter.into()))
    })
}

/// The source's letters, and the part of the target that each accounts for, by the cheapest
/// edits between their romanised forms.
fn align(source: &str, target: &str) -> (Vec<char>, Vec<String>) {
    let romanised = |word: &str| -> Vec<(usize, u8)> {
        let bytes = |(at, letter): (usize, char)| {
            any_ascii::any_ascii_char(letter).bytes().map(move |byte| (at, byte.to_ascii_lowercase()))
        };
        word.chars().enumerate().flat_map(bytes).collect()
    };
    let (from, to) = (romanised(source), romanised(target));
    let change = |i: usize, j: usize| if from[i].1 == to[j].1 { 0 } else { 3 };
    let mut cost = vec![vec![0; to.len() + 1]; from.len() + 1];
    for (i, j) in (0..=from.len()).rev().flat_map(|i| (0..=to.len()).rev().map(move |j| (i, j))) {
        cost[i][j] = if i == from.len() || j == to.len() {
            2 * (from.len() - i + to.len() - j)
        } else {
            (cost[i + 1][j + 1] + change(i, j)).min(cost[i + 1][j] + 2).min(cost[i][j + 1] + 2)
        };
    }
    // Each target letter goes to the source letter that its first byte meets or follows.
    let mut owners = vec![None; target.chars().count()];
    let (mut i, mut j) = (0, 0);
    while j < to.len() {
        let is_paired = i < from.len() && cost[i][j] == cost[i + 1][j + 1] + change(i, j);
        if is_paired || i == from.len() || cost[i][j] != cost[i + 1][j] + 2 {
            owners[to[j].0].get_or_insert(
                from.get(if is_paired { i } else { i.saturating_sub(1) }).map_or(0, |&(at, _)| at),
            );
            (i, j) = (i + usize::from(is_paired), j + 1);
        } else {
            i += 1;
        }
    }
    let letters: Vec<char> = source.chars().collect();
    let mut spellings = vec![String::new(); letters.len().max(1)];
    let mut owner = 0;
    for (letter, own) in target.chars().zip(owners) {
        owner = own.unwrap_or(owner);
        spellings[owner].push(letter);
    }
    spellings.truncate(letters.len());
    (letters, spellings)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(pairs: &str, word: &str) -> String {
        let pairs: Vec<_> = pairs.split(' ').filter_map(|pair| pair.split_once('=')).collect();
        Respeller::learn(&pairs).respell(word).0.swap_remove(0).0.into()
    }

    #[test]
    fn endings_carry_over_to_new_words() {
        let pairs = "Qualität=quality Realität=reality Kapazität=capacity Aktivität=activity Kultur=culture Haus=building";
        assert_eq!(first(pairs, "Kausalität"), "causality");
    }

    #[test]
    fn scripts_are_learned_in_either_direction() {
        assert_eq!(first("Хана=Hana Хелен=Helen Холмс=Holms", "Харрис"), "harris");
        assert_eq!(
            first("Anton=Антон Boris=Борис Nina=Нина Marat=Марат Roman=Роман Sima=Сима Boba=Боба", "Marina"),
            "марина"
        );
    }
}
