//! Fits the chosen method's maps to seed pairs, and with them gives every word its vector in the shared
//! space.
//!
//! This is the one place that picks among the methods of `mapping`, `bilinear` and `bpr`. Training
//! fits an [`Embedder`] several times: without some held-out seeds, and at last on all of them.

use ndarray::{ArrayView2, s};

use super::bilinear;
use super::both::Both;
use super::bpr::AuxiliaryModel;
use super::embedded_words::EmbeddedWords;
use super::hubs::{CSLS_NEIGHBOURS, Hubness};
use super::mapping::{AxisOrder, Projection, Transform, least_squares, map_to_halves, network, whitened};
use super::seeds::Seeds;
use super::self_learning::self_learn;
use super::settings::{Mapping, Method, Retrieval, Settings};
use crate::error::Result;
use crate::formats::vectors::Vectors;
use crate::linalg::{Matrix, dot, nearest_by_clusters, normalise, row, rows_mut};
use crate::parallel;
use crate::progress::Progress;
use crate::store::words::Words;

/// How many targets one thread compares with their identically spelled source words at a time.
const ROWS_PER_TASK: usize = 1024;
/// For CSLS, a target's nearest source words are sought among this many of the most frequent ones. The
/// translations are as accurate as after searching all.
const CSLS_SOURCES: usize = 20_000;

/// One language's words and their vectors, centred and normalised but not yet mapped.
#[derive(Clone, Copy)]
pub struct Monolingual<'a> {
    pub words: &'a Words,
    pub vectors: &'a Matrix,
}

impl<'a> Monolingual<'a> {
    pub fn of(vectors: &'a Vectors) -> Self {
        Self { words: &vectors.words, vectors: &vectors.matrix }
    }
}

impl<'a> Both<Monolingual<'a>> {
    pub fn vectors(self) -> Both<&'a Matrix> {
        Both { source: self.source.vectors, target: self.target.vectors }
    }

    pub fn words(self) -> Both<&'a Words> {
        Both { source: self.source.words, target: self.target.words }
    }
}

/// A fitted method, which carries the monolingual vectors of both languages into the shared space.
pub struct Embedder {
    /// The map of each language.
    pub maps: Both<Projection>,
    /// BPR's auxiliary model, if BPR is the method. A target's final vector is then the weights of a linear
    /// classifier that is learned from its mapped vector.
    pub auxiliary: Option<AuxiliaryModel>,
    /// The name of the signal that the method's translations are credited to: "bilinear", "linear" or "bpr".
    pub signal: &'static str,
    /// Whether the final vectors have unit length, which makes their dot products cosines.
    is_normalised: bool,
    /// Whether targets are ranked by CSLS, or by the method's own score (`Retrieval::Softmax`).
    retrieval: Retrieval,
}

impl Embedder {
    /// Fits the method that `settings` name. For an ensemble, that is its bilinear model.
    pub fn fit(
        vectors: Both<&Matrix>,
        seeds: &Seeds,
        settings: &Settings,
        random_seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        // Each round of self-learning, if the settings ask for any, adds to the seeds the pairs of words that
        // are each other's nearest neighbours.
        let grown_seeds = self_learn(vectors, seeds, settings.self_learning.unwrap_or(0).into(), progress)?;
        // AvgMax is a method that ranks by pictures of the words, and its word vectors get the plain linear
        // map. Both that map and CSLS compare words by their cosine, and so need vectors of unit length.
        let is_linear = matches!(settings.method, Method::Linear | Method::Avgmax);
        let is_normalised = settings.retrieval == Retrieval::Csls || is_linear;

        let (mut maps, auxiliary, signal) = match settings.method {
            Method::Ensemble | Method::Bilinear => {
                // The bilinear model is fitted on top of linear `start` maps. Only those use the self-learned
                // pairs, which may be wrong. If `settings.rank` limits the rank of the model's matrix, it
                // starts from the first dimensions alone, so the languages should agree best in those.
                let order =
                    if settings.rank.is_some() { AxisOrder::ByAgreement } else { AxisOrder::ByVariance };
                let start = whitened(&grown_seeds.paired_vectors(vectors), order)?;
                let mut maps = bilinear::fit(vectors, start, seeds, settings, random_seed, progress)?;
                if is_normalised {
                    // The vectors are normalised at the end, so the maps need no normalising step between
                    // their two matrices.
                    maps = Both {
                        source: maps.source.without_inner_normalising(),
                        target: maps.target.without_inner_normalising(),
                    };
                }
                // This rotation changes no score, but speeds up searches.
                (maps.with_principal_axes(vectors)?, None, "bilinear")
            }
            Method::Linear | Method::Avgmax => {
                (least_squares(&grown_seeds.paired_vectors(vectors))?, None, "linear")
            }
            Method::Bpr => {
                let pairs = grown_seeds.paired_vectors(vectors);
                let maps = match settings.mapping {
                    Mapping::Linear => least_squares(&pairs)?,
                    Mapping::Network => network(&pairs, random_seed, progress)?,
                };
                // `to_features` are these maps, followed by standardising each dimension and normalising.
                let auxiliary = AuxiliaryModel::new(vectors, maps, random_seed);
                (auxiliary.to_features.clone(), Some(auxiliary), "bpr")
            }
        };
        // Targets are normalised in `embed_targets`, because BPR must first turn them into classifiers.
        if is_normalised {
            maps.source.steps.push(Transform::Normalise);
        }
        Ok(Self { maps, auxiliary, signal, is_normalised, retrieval: settings.retrieval })
    }

    /// Embeds the source words in `rows`, or all of them if that is `None`. The result numbers its words
    /// anew, in the order of `rows`.
    pub fn embed_sources(
        &self,
        source: Monolingual<'_>,
        rows: Option<&[usize]>,
        progress: &dyn Progress,
    ) -> EmbeddedWords {
        embed(source, rows, "mapping source words", progress, &|vectors, _| self.maps.source.apply(vectors))
    }

    /// Does for target words what [`Self::embed_sources`] does for source words.
    pub fn embed_targets(
        &self,
        target: Monolingual<'_>,
        rows: Option<&[usize]>,
        progress: &dyn Progress,
    ) -> EmbeddedWords {
        embed(target, rows, "mapping target words", progress, &|vectors, chunk_index| {
            let mut mapped = self.maps.target.apply(vectors);
            if let Some(auxiliary) = &self.auxiliary {
                // The chunk's index seeds the random choices, so that they do not depend on the thread.
                mapped = auxiliary.classifiers(&mapped, chunk_index as u64);
            }
            if self.is_normalised {
                rows_mut(&mut mapped).for_each(normalise);
            }
            mapped
        })
    }

    /// Measures how close each of these `rows` of `targets` is to the source words, in the order of `rows`.
    /// Returns `None` if the settings do not ask for CSLS.
    pub fn hubness(
        &self,
        source: Monolingual<'_>,
        targets: &EmbeddedWords,
        rows: &[usize],
        progress: &dyn Progress,
    ) -> Result<Option<Vec<Hubness>>> {
        if self.retrieval == Retrieval::Softmax {
            return Ok(None);
        }
        let frequent_rows: Vec<usize> = (0..CSLS_SOURCES.min(source.words.len())).collect();
        let frequent_sources = self.maps.source.search_index(source.vectors, &frequent_rows);

        progress.begin("finding hubs", rows.len() as u64);
        let mut hubness = nearest_by_clusters(
            rows.len(),
            |indices: &[usize]| targets.select(indices.iter().map(|&index| rows[index])),
            &frequent_sources,
            CSLS_NEIGHBOURS,
            |hits: Vec<_>| Hubness::of(&hits),
        )?;

        let chunks = rows.chunks(ROWS_PER_TASK).zip(hubness.chunks_mut(ROWS_PER_TASK));
        let results = parallel::map(chunks, |(rows, hubness)| {
            self.compare_with_same_spelling(source, targets, rows, hubness)?;
            progress.advance(rows.len() as u64);
            Ok(())
        });
        results.into_iter().collect::<Result<()>>()?;
        Ok(Some(hubness))
    }

    /// A target's [`Hubness::nearest_cosine`] is its cosine with its nearest source word, but only the
    /// [`CSLS_SOURCES`] most frequent were searched. Of the others, the one that is spelled like the target
    /// is likeliest to be nearer, so this takes the cosine with that word if it is higher. Failing an exact
    /// match, the case may differ. `hubness` has one item for each of the `rows`.
    fn compare_with_same_spelling(
        &self,
        source: Monolingual<'_>,
        targets: &EmbeddedWords,
        rows: &[usize],
        hubness: &mut [Hubness],
    ) -> Result<()> {
        let mut indices = Vec::new();
        let mut source_rows = Vec::new();
        for (index, &target_row) in rows.iter().enumerate() {
            if let Some(source_row) = source.words.find(targets.words.get(target_row)) {
                indices.push(index);
                source_rows.push(source_row);
            }
        }

        let source_vectors = self.maps.source.apply_to_rows(source.vectors, &source_rows);
        let target_vectors = targets.select(indices.iter().map(|&index| rows[index]))?;
        for (pair, &index) in indices.iter().enumerate() {
            let cosine = dot(row(&source_vectors, pair), row(&target_vectors, pair));
            hubness[index].nearest_cosine = hubness[index].nearest_cosine.max(cosine);
        }
        Ok(())
    }
}

/// Applies `map` to the words in `rows`, or to all, on all threads. `map` takes a chunk of vectors
/// and that chunk's index.
fn embed(
    language: Monolingual<'_>,
    rows: Option<&[usize]>,
    progress_label: &str,
    progress: &dyn Progress,
    map: &(dyn Fn(ArrayView2<'_, f32>, usize) -> Matrix + Sync),
) -> EmbeddedWords {
    let all_rows = Vec::from_iter(0..language.words.len());
    let mapped_rows = rows.unwrap_or(&all_rows);
    progress.begin(progress_label, mapped_rows.len() as u64);

    // Mapping one vector tells how many dimensions the result has.
    let width = map(language.vectors.slice(s![..1, ..]), 0).ncols();
    let halves = map_to_halves(language.vectors, mapped_rows, width, &|vectors, chunk_index| {
        progress.advance(vectors.nrows() as u64);
        map(vectors, chunk_index)
    });

    let words = match rows {
        Some(rows) => rows.iter().map(|&row| language.words.get(row)).collect(),
        None => language.words.clone(),
    };
    EmbeddedWords::of_halves(words, halves, width)
}
