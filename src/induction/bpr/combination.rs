//! Combines BPR's models of bridges, word vectors and images into one ranking of a word's targets.
//!
//! A *factorisation* is a model learned from bridges: Wikipedia's linked titles, and words of third
//! languages. An *auxiliary model* is learned from word vectors, or from a pair of *feature files*, which
//! hold the vectors of images. Each model is a [`Space`]. It takes part in a word's ranking only if it has a
//! vector for the word, and an auxiliary model also needs a weight α above zero.
//!
//! Wijaya et al. (2017) give two ways to combine them. One sums the scores of all models, with the weight 1
//! for a factorisation and α for an auxiliary model. The other backs off: it uses the first factorisation
//! that knows the word, or else the weighted sum of the auxiliary models.

use serde::{Deserialize, Serialize};

use super::factorisation::factorise;
use crate::error::Result;
use crate::induction::guess::ScoredTarget;
use crate::induction::links::{Bridge, Route};
use crate::induction::settings::{Combine, Settings};
use crate::induction::space::{NearestTargets, Space};
use crate::progress::Progress;
use crate::store::words::Words;
use crate::store::{Sections, Store};
use crate::{parallel, sort};

/// Backing off uses the factorisation of all bridges only for a word with at least this many, as in the
/// paper. In effect they are third-language bridges, since a word with a title uses the factorisation of
/// titles, which comes first.
const LEAST_THIRD_BRIDGES: usize = 2;

/// BPR's models other than that of the word vectors, which is the vector model's own space.
pub struct Combination {
    config: CombinationConfig,
    /// The factorisations in the order of backing off, and then a model for each pair of feature files.
    spaces: Vec<Space>,
}

/// How the models are combined. A model file holds this as JSON.
#[derive(Serialize, Deserialize)]
struct CombinationConfig {
    combine: Combine,
    /// How many of the spaces are factorisations.
    factorisations: usize,
    /// The weights α of the auxiliary models: that of the word vectors, then one for each pair of feature
    /// files.
    alphas: Vec<f32>,
}

/// One model, and what it found for each of the words that are being ranked.
struct ModelSearch<'a> {
    space: &'a Space,
    weight: f32,
    is_factorisation: bool,
    /// An item is `None` if the model has no vector for that word.
    by_word: Vec<Option<NearestTargets>>,
}

impl Combination {
    /// Factorises the `bridges`, and joins the results with `images`, which has a fitted auxiliary model for
    /// each pair of feature files. The bridges' targets are rows of `target_words`.
    pub fn fit(
        bridges: &[Bridge],
        images: Vec<Space>,
        target_words: &Words,
        settings: &Settings,
        random_seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let all: Vec<&Bridge> = bridges.iter().collect();
        let titles: Vec<&Bridge> = bridges.iter().filter(|bridge| bridge.route == Route::Title).collect();
        // This gives a space of the source words that have at least `least_bridges` of the `bridges`, or
        // `None` if no word has. `signal` is the word that a lexicon shows as the origin of the space's
        // translations.
        let space_of = |bridges: &[&Bridge], least_bridges: usize, signal: &str| {
            factorise(bridges, target_words, least_bridges, signal, random_seed, progress)
        };

        let mut spaces = Vec::new();
        if titles.len() == all.len() {
            spaces.extend(space_of(&titles, 1, "titles")?);
        } else if settings.combine == Combine::Backoff {
            // Titles alone come first, and then all bridges. The paper calls these MF-W and MF-W+C.
            spaces.extend(space_of(&titles, 1, "titles")?);
            spaces.extend(space_of(&all, LEAST_THIRD_BRIDGES, "third")?);
        } else {
            spaces.extend(space_of(&all, 1, "links")?);
        }

        let auxiliary_count = 1 + images.len();
        let alphas = if settings.alpha.is_empty() {
            vec![1.0 / auxiliary_count as f32; auxiliary_count]
        } else {
            settings.alpha.clone()
        };
        let config = CombinationConfig { combine: settings.combine, factorisations: spaces.len(), alphas };
        spaces.extend(images);
        Ok(Self { config, spaces })
    }

    /// Each word's `count` best targets, best first, or none if no model knows the word. They are chosen
    /// among the `count` best of each single model. `vectors` is the auxiliary model of the word vectors.
    pub fn rank<'a>(
        &'a self,
        vectors: &'a Space,
        words: &[&str],
        count: usize,
    ) -> Result<Vec<Vec<ScoredTarget<'a>>>> {
        let (factorisations, images) = self.spaces.split_at(self.config.factorisations);
        let mut searches = Vec::new();
        for space in factorisations {
            let by_word = space.search(words, count)?;
            searches.push(ModelSearch { space, weight: 1.0, is_factorisation: true, by_word });
        }
        for (space, &alpha) in [vectors].into_iter().chain(images).zip(&self.config.alphas) {
            if alpha > 0.0 {
                let by_word = space.search(words, count)?;
                searches.push(ModelSearch { space, weight: alpha, is_factorisation: false, by_word });
            }
        }
        parallel::map(0..words.len(), |word| self.rank_word(&searches, word, count)).into_iter().collect()
    }

    /// Ranks the targets of the word with this index. The *active* models are those that know the word. When
    /// backing off, and if a factorisation knows the word, only the first that does is active.
    fn rank_word<'a>(
        &self,
        searches: &[ModelSearch<'a>],
        word: usize,
        count: usize,
    ) -> Result<Vec<ScoredTarget<'a>>> {
        let mut active: Vec<(&ModelSearch<'a>, &NearestTargets)> =
            searches.iter().filter_map(|model| Some((model, model.by_word[word].as_ref()?))).collect();
        let has_factorisation = active.first().is_some_and(|(model, _)| model.is_factorisation);
        if self.config.combine == Combine::Backoff && has_factorisation {
            active.truncate(1);
        }

        let mut targets: Vec<&'a str> = Vec::new();
        for (model, nearest) in &active {
            let space = model.space;
            targets.extend(nearest.hits.iter().map(|hit| space.target.words.get(hit.row)));
        }
        sort::ascending(&mut targets);
        targets.dedup();

        let mut scored: Vec<ScoredTarget<'a>> =
            targets.into_iter().map(|target| summed_score(&active, target)).collect::<Result<_>>()?;
        sort::best_first(&mut scored, |scored| scored.score);
        scored.truncate(count);
        Ok(scored)
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) -> Result<()> {
        sections.add_json("combination", &self.config);
        for (index, space) in self.spaces.iter().enumerate() {
            space.save(&format!("combination.{index}"), sections)?;
        }
        Ok(())
    }

    pub fn load(store: &Store) -> Result<Self> {
        let config: CombinationConfig = store.json("combination")?;
        store.ensure(!config.alphas.is_empty())?;
        // The first α belongs to the word vectors, whose space is stored elsewhere.
        let space_count = config.factorisations.saturating_add(config.alphas.len() - 1);
        let mut spaces = Vec::new();
        for index in 0..space_count {
            spaces.push(Space::load(&format!("combination.{index}"), store)?);
        }
        Ok(Self { config, spaces })
    }
}

/// Scores one target by the weighted sum over the `active` models. A model that lacks the target adds
/// nothing. The target's `signal`, which names its origin in a lexicon, is that of the model with the largest
/// summand.
fn summed_score<'a>(
    active: &[(&ModelSearch<'a>, &NearestTargets)],
    target: &'a str,
) -> Result<ScoredTarget<'a>> {
    let mut summands: Vec<(f32, &'a str)> = Vec::new();
    for (model, nearest) in active {
        let score = match model.space.target.words.find(target) {
            Some(row) => model.space.score(&nearest.vector, row)?,
            None => 0.0,
        };
        summands.push((model.weight * score, &model.space.signal));
    }
    let signal = summands.iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or("", |&(_, signal)| signal);
    Ok(ScoredTarget { target, score: summands.iter().map(|(summand, _)| summand).sum(), signal })
}
