//! The vector model, as trained by any method: it takes source words and gives ranked translations.
//!
//! Its [`TargetScorer`] finds and scores each word's best targets, in most methods by the shared space, and
//! the scores are turned into probabilities. It also estimates the inverse probabilities that a phrase table
//! needs.

use serde::{Deserialize, Serialize};

use super::dictionary_first::put_dictionary_first;
use super::guess::{DICTIONARY, Guess, GuessOptions, SHORTLIST, ScoredTarget};
use super::pair_list::PairList;
use super::scorer::TargetScorer;
use super::space::Space;
use super::target_index::Reach;
use crate::error::Result;
use crate::formats::vectors::is_non_word_label;
use crate::linalg::{Matrix, dot, product_into, row, rows_mut, sigmoid, softmax};
use crate::parallel;
use crate::store::array::Array;
use crate::store::{Sections, Store, Stored};

/// For an inverse probability, a word competes with this many of the most frequent source words.
const RIVAL_SOURCES: usize = 2000;
/// An inverse probability is at least this, so that its logarithm is finite.
const SMALLEST_INVERSE: f32 = 1e-30;

/// Translates words by their vectors.
pub struct VectorModel {
    pub(super) space: Space,
    pub(super) scorer: TargetScorer,
    pub(super) sharpness: Sharpness,
    /// The seed pairs, sorted, each as its source row and its target row in the space.
    pub(super) seeds: Array<[u32; 2]>,
    /// The user's dictionaries, whose translations an ensemble puts first. Other methods leave it empty.
    pub(super) dictionary: PairList,
}

/// The factors that scores are multiplied by before a softmax, also known as inverse temperatures.
/// They are fitted on held-out seeds, so that the probabilities are calibrated.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Sharpness {
    /// The factor for dot products in the space.
    pub of_space: f32,
    /// The factor for the scores of [`TargetScorer::best_targets`].
    pub of_scorer: f32,
}

impl VectorModel {
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Whether the user's dictionaries have any translation of this word.
    pub fn is_in_dictionary(&self, word: &str) -> bool {
        self.dictionary.translations(word).next().is_some()
    }

    /// Whether the user's dictionaries have this pair.
    pub fn has_dictionary_pair(&self, word: &str, target: &str) -> bool {
        self.dictionary.has(word, target)
    }

    /// The source word and target word of each pair that the model was trained on.
    pub fn seed_pairs(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.seeds.iter().map(|&[source, target]| {
            (self.space.source.words.get(source as usize), self.space.target.words.get(target as usize))
        })
    }

    /// Whether the model was trained on a translation of the source word in this row.
    pub fn was_seed(&self, source_row: usize) -> bool {
        self.seeds.binary_search_by_key(&source_row, |[source, _]| *source as usize).is_ok()
    }

    /// Up to `count` translations of each word, best first. With `is_explained`, each says what made up its
    /// score.
    pub fn guess(&self, words: &[&str], count: usize, is_explained: bool) -> Result<Vec<Vec<Guess>>> {
        // An ensemble ranks this many of a word's nearest targets. The other methods ignore the number.
        let shortlist = SHORTLIST.max(count.saturating_mul(2));
        self.guess_with(words, count, GuessOptions { shortlist, reach: Reach::All, is_explained })
    }

    /// A quicker [`Self::guess`], for when the vectors are only one candidate source of several. The shared
    /// space is searched only among the `target_limit` most frequent targets, and only in the cells near
    /// each word. An ensemble takes only the `count` nearest from it, beside what its other signals propose.
    /// The methods that combine BPR's models or compare images ignore the limit.
    pub fn guess_quickly(
        &self,
        words: &[&str],
        count: usize,
        target_limit: usize,
    ) -> Result<Vec<Vec<Guess>>> {
        self.guess_with(
            words,
            count,
            GuessOptions { shortlist: count, reach: Reach::Quick(target_limit), is_explained: false },
        )
    }

    fn guess_with(&self, words: &[&str], count: usize, options: GuessOptions) -> Result<Vec<Vec<Guess>>> {
        let mut ranked = if let TargetScorer::Ensemble(ensemble) = &self.scorer {
            // The ensemble's probabilities help to order the dictionary's translations. So that they are
            // known even if `count` is small, at least `SHORTLIST / 2` guesses are asked for.
            let mut ranked = ensemble.rank(&self.space, words, count.max(SHORTLIST / 2), options)?;
            for (word, guesses) in words.iter().zip(&mut ranked) {
                put_dictionary_first(&self.dictionary, &self.space.target.words, word, guesses);
                guesses.truncate(count);
            }
            ranked
        } else {
            let shortlists =
                self.scorer.best_targets(&self.space, words, count.max(SHORTLIST), options.reach)?;
            parallel::map(shortlists, |shortlist| {
                self.softmax_guesses(&shortlist, count, options.is_explained)
            })
        };

        for guesses in &mut ranked {
            make_plain_text(guesses);
        }
        Ok(ranked)
    }

    /// The first `count` of a word's scored targets, with probabilities from a softmax over all of them.
    fn softmax_guesses(
        &self,
        shortlist: &[ScoredTarget<'_>],
        count: usize,
        is_explained: bool,
    ) -> Vec<Guess> {
        let mut probabilities: Vec<f32> =
            shortlist.iter().map(|scored| scored.score * self.sharpness.of_scorer).collect();
        softmax(&mut probabilities);

        let mut guesses = Vec::new();
        for (scored, probability) in shortlist.iter().zip(probabilities).take(count) {
            let mut guess = Guess::new(scored.target, probability, scored.signal);
            if is_explained {
                guess.contributions.push(("score", scored.score));
            }
            guesses.push(guess);
        }
        guesses
    }

    /// Takes words, each with some targets, and gives p(word | target) for each of those targets. A value
    /// is `None` where the word or the target lacks a vector.
    pub fn inverse_probabilities(&self, translations: &[(&str, Vec<&str>)]) -> Result<Vec<Vec<Option<f32>>>> {
        let source = &self.space.source;
        let rivals = source.select(0..RIVAL_SOURCES.min(source.words.len()))?;
        // The rivals are transposed once here, or each word's product would do it again.
        let rival_columns = rivals.t().as_standard_layout().into_owned();
        parallel::map(translations, |(word, targets)| self.inverses_of_word(word, targets, &rival_columns))
            .into_iter()
            .collect()
    }

    /// For each target, the word's share of a softmax over the word and the rival source words. Column n of
    /// `rival_columns` is the vector of the source word in row n.
    fn inverses_of_word(
        &self,
        word: &str,
        targets: &[&str],
        rival_columns: &Matrix,
    ) -> Result<Vec<Option<f32>>> {
        let Space { source, target, .. } = &self.space;
        // A word without a row may still get a vector from its character n-grams. A target needs a row.
        let Some(word_vector) = self.space.vector(word)? else { return Ok(vec![None; targets.len()]) };
        let word_row = source.words.find(word);

        // Row 0 stands in for a target without a vector, and its result is dropped below.
        let target_rows: Vec<Option<usize>> =
            targets.iter().map(|phrase| target.words.find(phrase)).collect();
        let target_vectors =
            target.select(target_rows.iter().map(|row| row.unwrap_or(0)))? * self.sharpness.of_space;
        let mut rival_scores = Matrix::zeros((targets.len(), rival_columns.ncols()));
        product_into(target_vectors.view(), rival_columns.view(), rival_scores.view_mut());

        let mut inverses = vec![None; targets.len()];
        for (index, scores) in rows_mut(&mut rival_scores).enumerate() {
            if target_rows[index].is_none() {
                continue;
            }
            // If the word is itself among the rivals, it is left out there, so that it counts only once.
            if let Some(own_score) = word_row.and_then(|row| scores.get_mut(row)) {
                *own_score = f32::MIN;
            }
            let word_score = dot(&word_vector, row(&target_vectors, index));
            // `softmax` returns ln Σ exp(score), so the sigmoid is exp(word) / (exp(word) + Σ exp(rival)).
            let log_sum_of_rivals = softmax(scores);
            inverses[index] = Some(sigmoid(word_score - log_sum_of_rivals).max(SMALLEST_INVERSE));
        }
        Ok(inverses)
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) -> Result<()> {
        self.space.save("space", sections)?;
        sections.add_json("sharpness", &self.sharpness);
        sections.add_records("seeds", &self.seeds);
        self.dictionary.save("dictionary", sections);
        self.scorer.save(sections)
    }

    /// Gives `None` for a model file that was trained without vectors.
    pub fn load(store: &Store) -> Result<Option<Self>> {
        if !store.has("sharpness") {
            return Ok(None);
        }
        let space = Space::load("space", store)?;
        let seeds: Array<[u32; 2]> = store.records("seeds")?;
        let is_in_space = |&[source, target]: &[u32; 2]| {
            (source as usize) < space.source.words.len() && (target as usize) < space.target.words.len()
        };
        store.ensure(seeds.is_sorted() && seeds.iter().all(is_in_space))?;

        let scorer = TargetScorer::load(store, &space, &seeds)?;
        let sharpness = store.json("sharpness")?;
        let dictionary = PairList::load("dictionary", store)?;
        Ok(Some(Self { space, scorer, sharpness, seeds, dictionary }))
    }
}

/// Undoes the conventions of vector files: it drops the labels that are no words, such as "ENTITY/Honey", and
/// turns a joined phrase such as "New_York" into "New York". The dictionary's translations, whose `signal` is
/// [`DICTIONARY`], stay as the user wrote them.
fn make_plain_text(guesses: &mut Vec<Guess>) {
    guesses.retain(|guess| guess.signal == DICTIONARY || !is_non_word_label(&guess.target));
    for guess in guesses {
        if guess.signal != DICTIONARY && guess.target.contains('_') {
            guess.target = guess.target.replace('_', " ");
        }
    }
}
