//! The shared space: the vectors of both languages after mapping, and the search for a word's best targets.
//!
//! A pair's score is the dot product of its two vectors, plus the target's CSLS *bias*, which is lower the
//! more of a hub the target is (see [`super::hubs`]). A search has two stages. It first runs over *codes*,
//! which are compact, approximate copies of the target vectors, and then scores the best rows again exactly.
//! So its scores are exact, but it may miss one of the best targets.

use half::f16;

use super::guess::ScoredTarget;
use super::hubs::Hubness;
use super::subwords::Subwords;
use crate::error::Result;
use crate::linalg::{
    Codes, Hit, Matrix, OwnedCodes, Sketch, add_rows, dots, narrow, nearest, normalise, rescored, row,
    rows_mut, widen,
};
use crate::store::array::Array;
use crate::store::words::Words;
use crate::store::{Section, Sections, Store};
use crate::text::tokens;
use crate::{parallel, sort};

/// If the codes hold only the leading dimensions, a search for `count` targets rescores 1.5 × `count` rows
/// and this many more.
const EXTRA_HITS_FOR_SHORT_CODES: usize = 80;
/// If the codes hold all dimensions, it rescores 1.25 × `count` rows and this many more.
const EXTRA_HITS_FOR_FULL_CODES: usize = 4;
/// Work on at least this many words touches most of a model file.
const MANY_WORDS: usize = 200;

/// One language's words, with their vectors in the shared space.
pub struct EmbeddedWords {
    pub words: Words,
    /// A row for each word, in half precision.
    pub vectors: Section<f16>,
}

impl EmbeddedWords {
    pub fn new(words: Words, vectors: &Matrix) -> Self {
        let mut halves = vec![f16::ZERO; vectors.len()];
        narrow(vectors.as_slice().expect("matrices are row-major"), &mut halves);
        Self { words, vectors: Section::new(halves, vectors.ncols()) }
    }

    /// The vector in this row, in full precision.
    pub fn vector(&self, row: usize) -> Result<Vec<f32>> {
        self.vectors.row(row).map(widened)
    }

    /// Like [`Self::vector`], for a caller who reads rows from all over a model file. Where that saves
    /// memory, it copies the row from the file without touching the mapped pages: see
    /// [`Section::copy_of_row`].
    pub fn copy_of_vector(&self, row: usize) -> Result<Vec<f32>> {
        Ok(widened(&self.vectors.copy_of_row(row)?))
    }

    /// The vectors in these rows, as a matrix in full precision.
    pub fn select(&self, rows: impl ExactSizeIterator<Item = usize>) -> Result<Matrix> {
        let mut matrix = Matrix::zeros((rows.len(), self.vectors.width()));
        for (row, values) in rows.zip(rows_mut(&mut matrix)) {
            widen(self.vectors.row(row)?, values);
        }
        Ok(matrix)
    }

    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) -> Result<()> {
        sections.add_words(&format!("{name}.words"), &self.words);
        sections.add(&format!("{name}.vectors"), self.vectors.width(), self.vectors.all()?);
        Ok(())
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let words = store.words(&format!("{name}.words"))?;
        let vectors: Section<f16> = store.section(&format!("{name}.vectors"))?;
        store.ensure(words.len() == vectors.rows())?;
        Ok(Self { words, vectors })
    }
}

fn widened(halves: &[f16]) -> Vec<f32> {
    let mut vector = vec![0.0; halves.len()];
    widen(halves, &mut vector);
    vector
}

/// The words of both languages in one vector space, where a dot product scores a translation.
pub struct Space {
    pub source: EmbeddedWords,
    pub target: EmbeddedWords,
    /// The name that a lexicon's column `signal` gives to translations from this space, such as "bilinear".
    pub signal: String,
    /// Makes vectors for source words that have no row, if the vectors came from a fastText model.
    pub(super) subwords: Option<Subwords>,
    /// The target vectors as [`Codes`], for the first stage of a search.
    codes: Section<u8>,
    /// For each target, the factor that its code is scaled by.
    scales: Vec<f32>,
    /// How many of the leading dimensions the codes hold.
    coded_dimensions: usize,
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
        // A fine sketch keeps enough leading dimensions to find nearly all of a word's best targets.
        let OwnedCodes { bytes, scales, dimensions } =
            OwnedCodes::of_halves(target.vectors.all()?, target.vectors.width(), Sketch::Fine);
        let hubness_of = |row: usize| hubness.map_or(Hubness::default(), |hubness| hubness[row]);
        Ok(Self {
            source,
            target,
            signal: signal.to_owned(),
            subwords: None,
            codes: Section::new(bytes, 1),
            coded_dimensions: dimensions,
            bias: (0..scales.len()).map(|row| hubness_of(row).bias).collect(),
            nearest_source_cosine: (0..scales.len()).map(|row| hubness_of(row).nearest_cosine).collect(),
            scales,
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

        for NearestTargets { hits, .. } in searches.iter_mut().flatten() {
            for hit in hits.iter_mut() {
                hit.score += self.bias[hit.row] - old_bias[hit.row];
            }
            sort::by(hits, Hit::order);
        }
    }

    pub fn dimension(&self) -> usize {
        self.source.vectors.width()
    }

    /// A source word's vector: that of its exact spelling, else of its most frequent spelling in any
    /// case, else one made from its character n-grams, if the space has [`Subwords`] that give one.
    pub fn vector(&self, word: &str) -> Result<Option<Vec<f32>>> {
        match (self.source.words.find(word), &self.subwords) {
            (Some(row), _) => self.source.copy_of_vector(row).map(Some),
            (None, Some(subwords)) => subwords.vector(word),
            (None, None) => Ok(None),
        }
    }

    /// The exact score of a source word's `vector` with one target.
    pub fn score(&self, vector: &[f32], target_row: usize) -> Result<f32> {
        Ok(dots(vector, &[self.target.vectors.row(target_row)?])[0] + self.bias[target_row])
    }

    /// A target phrase's vector: the sum of its words' vectors, at unit length. It is `None` if a word has no
    /// vector in any of its spellings that differ only in case.
    pub fn phrase_vector(&self, phrase: &str) -> Result<Option<Vec<f32>>> {
        let mut sum = vec![0.0; self.dimension()];
        for word in tokens(phrase) {
            let Some(row) = self.target.words.find(word) else { return Ok(None) };
            add_rows(&mut sum, [(self.target.vectors.row(row)?, 1.0)].into_iter());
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
        self.search_among(words, count, usize::MAX)
    }

    /// Like [`Self::search`], but only among the `target_limit` most frequent targets.
    pub fn search_among(
        &self,
        words: &[&str],
        count: usize,
        target_limit: usize,
    ) -> Result<Vec<Option<NearestTargets>>> {
        let vectors: Vec<Option<Vec<f32>>> =
            parallel::map(words, |word| self.vector(word)).into_iter().collect::<Result<_>>()?;
        let values: Vec<f32> = vectors.iter().flatten().flatten().copied().collect();
        let queries = Matrix::from_shape_vec((values.len() / self.dimension(), self.dimension()), values)
            .expect("whole vectors were taken");

        // Only the words with a vector were searched, so only they take a list of hits.
        let mut hits = self.neighbours_among(&queries, count, target_limit)?.into_iter();
        Ok(vectors
            .into_iter()
            .map(|vector| Some(NearestTargets { vector: vector?, hits: hits.next()? }))
            .collect())
    }

    /// The `count` best targets, best first, for each row of `queries`, which are source vectors in this
    /// space.
    pub fn neighbours(&self, queries: &Matrix, count: usize) -> Result<Vec<Vec<Hit>>> {
        self.neighbours_among(queries, count, usize::MAX)
    }

    fn neighbours_among(&self, queries: &Matrix, count: usize, target_limit: usize) -> Result<Vec<Vec<Hit>>> {
        if queries.is_empty() {
            return Ok(Vec::new());
        }
        let searched = target_limit.min(self.scales.len());
        let codes = Codes {
            bytes: self.codes.all()?,
            scales: &self.scales[..searched],
            dimensions: self.coded_dimensions,
        };

        // The codes' scores are only approximate, and more so with fewer dimensions.
        let extra = if codes.dimensions < self.dimension() {
            EXTRA_HITS_FOR_SHORT_CODES + count / 2
        } else {
            EXTRA_HITS_FOR_FULL_CODES + count / 4
        };
        let approximate = nearest(queries, codes, &self.bias[..searched], count.saturating_add(extra));

        let exact = parallel::map(approximate.into_iter().enumerate(), |(query, hits)| {
            let vectors: Vec<_> =
                hits.iter().map(|hit| self.target.vectors.row(hit.row)).collect::<Result<_>>()?;
            Ok(rescored(row(queries, query), hits, &vectors, |row| self.bias[row], count))
        });
        // A search with a limit has read only a part of the codes, so its pages are kept.
        if searched == self.scales.len() {
            self.release_after(queries.nrows());
        }
        exact.into_iter().collect()
    }

    /// Lets go of the whole model file's pages in memory, if `word_count` words were enough to touch most of
    /// them, since a job's later work needs other parts of the file. The space stays usable, because pages
    /// that are needed again are read again.
    pub fn release_after(&self, word_count: usize) {
        if word_count >= MANY_WORDS {
            self.codes.release_pages();
        }
    }

    pub fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) -> Result<()> {
        self.source.save(&format!("{name}.source"), sections)?;
        self.target.save(&format!("{name}.target"), sections)?;
        sections.add_json(&format!("{name}.signal"), &self.signal);
        sections.add(&format!("{name}.codes"), 1, self.codes.all()?);
        sections.add(&format!("{name}.scales"), 1, &self.scales);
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
        let scales = per_target("scales")?;
        let bias = per_target("bias")?;
        let nearest_source_cosine = per_target("nearest_source")?;

        let codes: Section<u8> = store.section(&format!("{name}.codes"))?;
        let dimension = source.vectors.width();
        store.ensure(dimension == target.vectors.width())?;
        // The number of coded dimensions is not stored, but follows from the codes' size. The section has one
        // byte in each row.
        let coded_dimensions = Codes::dimensions_in(codes.rows(), target.words.len(), dimension)
            .ok_or_else(|| store.damaged())?;

        let subwords = Subwords::load(&format!("{name}.subwords"), store, dimension)?;
        let signal = store.json(&format!("{name}.signal"))?;
        Ok(Self {
            source,
            target,
            signal,
            subwords,
            codes,
            scales,
            coded_dimensions,
            bias,
            nearest_source_cosine,
        })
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
