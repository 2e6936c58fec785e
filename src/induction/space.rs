//! The shared space: the vectors of both languages after mapping, and the search for a word's best targets.
//!
//! A pair's score is the dot product of its two vectors, plus the target's CSLS *bias*, which is lower the
//! more of a hub the target is (see [`super::hubs`]). A search has two stages. It first runs over *codes*,
//! which are compact, approximate copies of the target vectors (`target_index.rs`), and then scores the best
//! rows again from their whole vectors. So it may miss one of the best targets.

use super::embedded_words::EmbeddedWords;
use super::guess::ScoredTarget;
use super::hubs::Hubness;
use super::subwords::Subwords;
use super::target_index::{Reach, TargetIndex};
use crate::error::Result;
use crate::linalg::{Hit, Matrix, Packing, add_scaled, keep_best, normalise, row};
use crate::store::array::Array;
use crate::store::{Sections, Store};
use crate::text::tokens;
use crate::{parallel, sort};

/// If the codes hold only the leading dimensions, a search for `count` targets rescores 1.5 × `count` rows
/// and this many more.
const EXTRA_HITS_FOR_SHORT_CODES: usize = 80;
/// A quick search takes this many in their place.
const EXTRA_HITS_FOR_QUICK_SEARCH: usize = 40;
/// If the codes hold all dimensions, it rescores 1.25 × `count` rows and this many more.
const EXTRA_HITS_FOR_FULL_CODES: usize = 4;
/// Work on at least this many words touches most of a model file.
const MANY_WORDS: usize = 200;

/// The words of both languages in one vector space, where a dot product scores a translation.
pub struct Space {
    pub source: EmbeddedWords,
    pub target: EmbeddedWords,
    /// The name that a lexicon's column `signal` gives to translations from this space, such as "bilinear".
    pub signal: String,
    /// Makes vectors for source words that have no row, if the vectors came from a fastText model.
    pub(super) subwords: Option<Subwords>,
    /// The first stage of a search.
    index: TargetIndex,
    /// Each target's [`Hubness::bias`], or zeros without CSLS.
    pub(super) bias: Vec<f32>,
    /// Each target's cosine with its nearest source word, or zeros without CSLS. It tells the ensemble
    /// whether another source word is closer to the target than the one being translated.
    pub(super) nearest_source_cosine: Vec<f32>,
}

/// The result of a search for one source word.
pub struct NearestTargets {
    /// The source word's vector.
    pub vector: Vec<f32>,
    /// The best targets' rows and scores, best first.
    pub hits: Vec<Hit>,
}

impl Space {
    /// `hubness` says for each target how much of a hub it is. Without it, every bias is zero, and targets
    /// are ranked by the dot product alone.
    pub fn new(
        source: EmbeddedWords,
        target: EmbeddedWords,
        hubness: Option<&[Hubness]>,
        signal: &str,
    ) -> Result<Self> {
        Self::with_index(source, target, hubness, signal, false)
    }

    /// Like [`Self::new`], for the space that a model stores. It takes longer to make, and is smaller and
    /// quicker to search.
    pub fn compact(
        source: EmbeddedWords,
        target: EmbeddedWords,
        hubness: Option<&[Hubness]>,
        signal: &str,
    ) -> Result<Self> {
        let mut space = Self::with_index(source, target, hubness, signal, true)?;
        // Short codes show that the vectors have most of their length in their first dimensions.
        let dimension = space.dimension();
        let packing = if space.index.dimensions < dimension {
            Packing::new(dimension)
        } else {
            Packing::all_fine(dimension)
        };
        space.source.pack(packing)?;
        space.target.pack(packing)?;
        Ok(space)
    }

    fn with_index(
        source: EmbeddedWords,
        target: EmbeddedWords,
        hubness: Option<&[Hubness]>,
        signal: &str,
        is_stored: bool,
    ) -> Result<Self> {
        let hubness = (0..target.words.len()).map(|row| hubness.map_or(Hubness::default(), |all| all[row]));
        let (bias, nearest_source_cosine): (Vec<f32>, Vec<f32>) =
            hubness.map(|hubness| (hubness.bias, hubness.nearest_cosine)).unzip();
        let halves = target.halves()?.expect("vectors are packed only in a finished space");
        let index = TargetIndex::new(halves, target.dimension(), &bias, is_stored);
        Ok(Self {
            source,
            target,
            signal: signal.to_owned(),
            subwords: None,
            index,
            bias,
            nearest_source_cosine,
        })
    }

    /// Gives the targets in `rows` a new `hubness`, and corrects the scores and order of earlier `searches`.
    /// The searches are not repeated, so each keeps the same targets. Training uses this to put in the
    /// hubness under a map that has not seen the held-out seeds.
    pub(super) fn replace_hubness(
        &mut self,
        rows: &[usize],
        hubness: &[Hubness],
        searches: &mut [Option<NearestTargets>],
    ) {
        let old_bias = self.bias.clone();
        for (&row, hubness) in rows.iter().zip(hubness) {
            self.bias[row] = hubness.bias;
            self.nearest_source_cosine[row] = hubness.nearest_cosine;
        }
        self.index.set_bias(&self.bias);

        for NearestTargets { hits, .. } in searches.iter_mut().flatten() {
            for hit in hits.iter_mut() {
                hit.score += self.bias[hit.row] - old_bias[hit.row];
            }
            sort::by(hits, Hit::order);
        }
    }

    pub fn dimension(&self) -> usize {
        self.source.dimension()
    }

    /// A source word's vector: that of its exact spelling, else of its most frequent spelling in any
    /// case, else one made from its character n-grams, if the space has [`Subwords`] that give one.
    pub fn vector(&self, word: &str) -> Result<Option<Vec<f32>>> {
        match (self.source.words.find(word), &self.subwords) {
            (Some(row), _) => self.source.vector(row).map(Some),
            (None, Some(subwords)) => subwords.vector(word),
            (None, None) => Ok(None),
        }
    }

    /// The exact score of a source word's `vector` with one target.
    pub fn score(&self, vector: &[f32], target_row: usize) -> Result<f32> {
        Ok(self.target.dots(vector, &[target_row])?[0] + self.bias[target_row])
    }

    /// A target phrase's vector: the sum of its words' vectors, at unit length. It is `None` if a word has no
    /// vector in any of its spellings that differ only in case.
    pub fn phrase_vector(&self, phrase: &str) -> Result<Option<Vec<f32>>> {
        let mut sum = vec![0.0; self.dimension()];
        for word in tokens(phrase) {
            let Some(row) = self.target.words.find(word) else { return Ok(None) };
            add_scaled(&mut sum, 1.0, 1.0, &self.target.vector(row)?);
        }
        normalise(&mut sum);
        Ok(Some(sum))
    }

    /// The hits of a search, with the target words in place of their rows.
    pub(super) fn scored_targets(&self, hits: &[Hit]) -> Vec<ScoredTarget<'_>> {
        let scored = |hit: &Hit| ScoredTarget {
            target: self.target.words.get(hit.row),
            score: hit.score,
            signal: &self.signal,
        };
        hits.iter().map(scored).collect()
    }

    /// Each source word's `count` best targets, or `None` for a word without a vector.
    pub fn search(&self, words: &[&str], count: usize) -> Result<Vec<Option<NearestTargets>>> {
        self.search_among(words, count, Reach::All)
    }

    /// Like [`Self::search`], but only among the targets within `reach`.
    pub fn search_among(
        &self,
        words: &[&str],
        count: usize,
        reach: Reach,
    ) -> Result<Vec<Option<NearestTargets>>> {
        let vectors: Vec<Option<Vec<f32>>> =
            parallel::map(words, |word| self.vector(word)).into_iter().collect::<Result<_>>()?;
        let values: Vec<f32> = vectors.iter().flatten().flatten().copied().collect();
        let queries = Matrix::from_shape_vec((values.len() / self.dimension(), self.dimension()), values)
            .expect("whole vectors were taken");

        // Only the words with a vector were searched, so only they take a list of hits.
        let mut hits = self.neighbours_among(&queries, count, reach)?.into_iter();
        Ok(vectors
            .into_iter()
            .map(|vector| Some(NearestTargets { vector: vector?, hits: hits.next()? }))
            .collect())
    }

    /// The `count` best targets, best first, for each row of `queries`, which are source vectors in this
    /// space.
    pub fn neighbours(&self, queries: &Matrix, count: usize) -> Result<Vec<Vec<Hit>>> {
        self.neighbours_among(queries, count, Reach::All)
    }

    fn neighbours_among(&self, queries: &Matrix, count: usize, reach: Reach) -> Result<Vec<Vec<Hit>>> {
        if queries.is_empty() {
            return Ok(Vec::new());
        }
        // The codes' scores are only approximate, and more so with fewer dimensions.
        let extra = match reach {
            _ if self.index.dimensions >= self.dimension() => EXTRA_HITS_FOR_FULL_CODES + count / 4,
            Reach::All => EXTRA_HITS_FOR_SHORT_CODES + count / 2,
            Reach::Quick(_) => EXTRA_HITS_FOR_QUICK_SEARCH + count / 2,
        };
        let shortlists = self.index.nearest(queries, count.saturating_add(extra), reach)?;

        let exact = parallel::map(shortlists.into_iter().enumerate(), |(query, rows)| {
            let products = self.target.dots(row(queries, query), &rows)?;
            let hit = |(row, product): (usize, f32)| Hit { row, score: product + self.bias[row] };
            let mut hits: Vec<Hit> = rows.into_iter().zip(products).map(hit).collect();
            keep_best(&mut hits, count);
            Ok(hits)
        });
        exact.into_iter().collect()
    }

    /// Lets go of the whole model file's pages in memory, if `word_count` words were enough to touch most of
    /// them, since a job's later work needs other parts of the file. The space stays usable, because pages
    /// that are needed again are read again.
    pub fn release_after(&self, word_count: usize) {
        if word_count >= MANY_WORDS {
            self.index.release_pages();
        }
    }

    pub fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) -> Result<()> {
        self.source.save(&format!("{name}.source"), sections)?;
        self.target.save(&format!("{name}.target"), sections)?;
        sections.add_json(&format!("{name}.signal"), &self.signal);
        self.index.save(name, sections)?;
        sections.add(&format!("{name}.bias"), 1, &self.bias);
        sections.add(&format!("{name}.nearest_source"), 1, &self.nearest_source_cosine);
        if let Some(subwords) = &self.subwords {
            subwords.save(&format!("{name}.subwords"), sections)?;
        }
        Ok(())
    }

    pub fn load(name: &str, store: &Store) -> Result<Self> {
        let source = EmbeddedWords::load(&format!("{name}.source"), store)?;
        let target = EmbeddedWords::load(&format!("{name}.target"), store)?;
        let per_target = |section: &str| -> Result<Vec<f32>> {
            let values: Array<f32> = store.load(&format!("{name}.{section}"))?;
            store.ensure(values.len() == target.words.len())?;
            Ok(values.to_vec())
        };
        let bias = per_target("bias")?;
        let nearest_source_cosine = per_target("nearest_source")?;

        let dimension = source.dimension();
        store.ensure(dimension == target.dimension())?;
        let index = TargetIndex::load(name, store, &bias, dimension)?;

        let subwords = Subwords::load(&format!("{name}.subwords"), store, dimension)?;
        let signal = store.json(&format!("{name}.signal"))?;
        Ok(Self { source, target, signal, subwords, index, bias, nearest_source_cosine })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn a_hub_loses_to_a_target_that_is_less_close() {
        let source = EmbeddedWords::new(["casa"].into_iter().collect(), &array![[1.0, 0.0]]);
        let target =
            EmbeddedWords::new(["hub", "house"].into_iter().collect(), &array![[1.0, 0.0], [0.75, 0.5]]);
        // A bias is minus half the mean cosine with the nearest source words: −0.5 for "hub", and 0 for
        // "house".
        let hubness = [Hubness::of(&[Hit { row: 0, score: 1.0 }]), Hubness::default()];
        let space = Space::new(source, target, Some(&hubness), "test").unwrap();

        let searches = space.search(&["perro", "Casa"], 2).unwrap();
        assert!(searches[0].is_none());
        let ranked = space.scored_targets(&searches[1].as_ref().unwrap().hits);
        let ranked: Vec<_> = ranked.iter().map(|scored| (scored.target, scored.score)).collect();
        assert_eq!(ranked, [("house", 0.75), ("hub", 0.5)]);
    }
}
