//! Finds the nearest rows for very many queries, without comparing each query with every row.
//!
//! Queries that point the same way have their neighbours among the same few rows. So:
//!
//! 1. The queries are put into clusters, each around one of up to 512 *pivots*, which are queries taken at
//!    even steps through the list.
//! 2. Each cluster gets a *shortlist* of the rows that are nearest to its centre, the mean of its queries.
//! 3. Each query searches only its cluster's shortlist.
//! 4. A query whose hits come from the far end of the shortlist probably has more neighbours beyond
//!    it. Such a query searches all rows after all.
//!
//! With few queries or few rows, every query simply searches all rows. Either way the search is approximate,
//! and may miss a few of the nearest rows.

use std::sync::Mutex;

use ndarray::{Axis, s};

use super::codes::{OwnedCodes, RowMajorCodes};
use super::hit::Hit;
use super::matrix::{Matrix, row};
use super::nearest::{nearest, roughly_nearest};
use super::rescore::SearchIndex;
use super::sketch::Sketch;
use super::tiles::TILE_QUERIES;
use crate::error::Result;
use crate::parallel;

/// The queries are put into at most this many clusters.
const CLUSTERS: usize = 512;
/// A shortlist has this many rows. Among 20,000 word vectors, that is enough for most queries.
const SHORTLIST_ROWS: usize = 3584;
/// Clustering is used only if the clusters have more queries than this on average. Otherwise making the
/// shortlists takes longer than it saves.
const MIN_MEAN_CLUSTER_SIZE: usize = 64;
/// Queries are fetched and searched in groups of at most this many. A larger cluster is split, and each piece
/// then counts as a cluster, with its own centre and shortlist.
const QUERIES_PER_TASK: usize = 1536;
/// A task takes this many clusters, because the search for their shortlists multiplies that many vectors (a
/// tile) at once.
const CLUSTERS_PER_TASK: usize = TILE_QUERIES;
/// For each hit that is wanted, this many are found roughly and then rescored.
const ROUGH_HITS_PER_HIT: usize = 2;
/// A shortlist will do for a query if at most one in this many of its best `k` rough hits lies in the half of
/// the list that is further from the centre.
const HITS_PER_FAR_HIT: usize = 10;

/// Finds the `k` nearest rows of `index`, by dot product, for each of `query_count` queries.
///
/// The queries need not all be in memory: `query_vectors` is given some queries' numbers, and returns
/// their vectors. `summarise` is given one query's hits, best first and with exact scores, and returns
/// what the caller wants to keep of them. The results come in the order of the queries.
pub fn nearest_by_clusters<T: Send>(
    query_count: usize,
    query_vectors: impl Fn(&[usize]) -> Result<Matrix> + Sync,
    index: &SearchIndex,
    k: usize,
    summarise: impl Fn(Vec<Hit>) -> T + Sync,
) -> Result<Vec<T>> {
    let slots: Vec<Mutex<Option<T>>> = (0..query_count).map(|_| Mutex::new(None)).collect();
    let deliver = |query: usize, hits: Vec<Hit>| {
        *slots[query].lock().expect("only one task uses a slot") = Some(summarise(hits));
    };
    ClusteredSearch { query_vectors: &query_vectors, index, k, deliver: &deliver }.run(query_count)?;

    let results = slots.into_iter().map(|slot| slot.into_inner().ok().flatten());
    Ok(results.map(|result| result.expect("every query was searched")).collect())
}

/// The work of [`nearest_by_clusters`], which is not generic so that it is compiled only once.
struct ClusteredSearch<'a> {
    query_vectors: &'a (dyn Fn(&[usize]) -> Result<Matrix> + Sync),
    index: &'a SearchIndex,
    k: usize,
    /// This is called once for each query, with its number and its final hits.
    deliver: &'a (dyn Fn(usize, Vec<Hit>) + Sync),
}

impl ClusteredSearch<'_> {
    fn run(&self, query_count: usize) -> Result<()> {
        let queries: Vec<usize> = (0..query_count).collect();
        if query_count <= CLUSTERS * MIN_MEAN_CLUSTER_SIZE || self.index.len() <= 2 * SHORTLIST_ROWS {
            return self.search_all_rows(&queries);
        }

        let clusters = self.clusters(&queries)?;
        let clusters: Vec<&[usize]> =
            clusters.iter().flat_map(|cluster| cluster.chunks(QUERIES_PER_TASK)).collect();
        // Shortlists are copied from this layout, in which the codes of one row lie together.
        let codes = RowMajorCodes::new(self.index.codes());
        let tasks = clusters.chunks(CLUSTERS_PER_TASK);
        let mut remaining_queries = Vec::new();
        for remaining in parallel::map(tasks, |clusters| self.search_shortlists(clusters, &codes)) {
            remaining_queries.extend(remaining?);
        }

        remaining_queries.sort_unstable();
        self.search_all_rows(&remaining_queries)
    }

    /// Searches all rows for each of these queries, and delivers its hits.
    fn search_all_rows(&self, queries: &[usize]) -> Result<()> {
        let outcomes = parallel::map(queries.chunks(QUERIES_PER_TASK), |queries| {
            let vectors = (self.query_vectors)(queries)?;
            let rough_hits = roughly_nearest(&vectors, self.index.codes(), ROUGH_HITS_PER_HIT * self.k);
            for (position, hits) in rough_hits.into_iter().enumerate() {
                (self.deliver)(queries[position], self.index.rescored(row(&vectors, position), hits, self.k));
            }
            Ok(())
        });
        outcomes.into_iter().collect()
    }

    /// Takes evenly spaced queries as pivots, and puts each query into the cluster of the nearest pivot.
    fn clusters(&self, queries: &[usize]) -> Result<Vec<Vec<usize>>> {
        let pivots: Vec<usize> = queries.iter().copied().step_by(queries.len().div_ceil(CLUSTERS)).collect();
        let pivot_vectors = (self.query_vectors)(&pivots)?;
        // The index searches only the vectors' leading dimensions, so the pivots are cut to the same length.
        // `Sketch::Whole` cuts them no further.
        let leading_dimensions = pivot_vectors.slice(s![.., ..self.index.codes().dimensions]);
        let pivot_codes =
            OwnedCodes::of(&leading_dimensions.as_standard_layout().into_owned(), Sketch::Whole);

        let nearest_pivots =
            parallel::map(queries.chunks(QUERIES_PER_TASK), |queries| -> Result<Vec<usize>> {
                let hits = roughly_nearest(&(self.query_vectors)(queries)?, pivot_codes.view(), 1);
                Ok(hits.iter().map(|hits| hits[0].row).collect())
            });

        let mut clusters = vec![Vec::new(); CLUSTERS];
        for (queries, pivots) in queries.chunks(QUERIES_PER_TASK).zip(nearest_pivots) {
            for (&query, pivot) in queries.iter().zip(pivots?) {
                clusters[pivot].push(query);
            }
        }
        Ok(clusters)
    }

    /// Delivers the hits of these clusters' queries from their shortlists. Returns the queries for which
    /// the shortlist was not enough.
    fn search_shortlists(&self, clusters: &[&[usize]], codes: &RowMajorCodes) -> Result<Vec<usize>> {
        let mut cluster_vectors = Vec::with_capacity(clusters.len());
        for cluster in clusters {
            cluster_vectors.push((self.query_vectors)(cluster)?);
        }
        // Both `nearest` and `roughly_nearest` score by the codes, but the latter may also miss some hits.
        // A bias would be added to each row's score.
        let no_bias = vec![0.0; self.index.len()];
        let shortlists = nearest(&centres(&cluster_vectors), self.index.codes(), &no_bias, SHORTLIST_ROWS);

        let mut remaining_queries = Vec::new();
        for ((cluster, vectors), shortlist) in clusters.iter().zip(&cluster_vectors).zip(shortlists) {
            let shortlist_codes = codes.select(shortlist.iter().map(|hit| hit.row));
            let rough_hits = roughly_nearest(vectors, shortlist_codes.view(), ROUGH_HITS_PER_HIT * self.k);
            for (position, mut hits) in rough_hits.into_iter().enumerate() {
                // So far, a hit's row is its place in the shortlist, which has the rows nearest to the centre
                // first.
                let far_hits = hits.iter().take(self.k).filter(|hit| hit.row >= SHORTLIST_ROWS / 2).count();
                if HITS_PER_FAR_HIT * far_hits > self.k {
                    remaining_queries.push(cluster[position]);
                    continue;
                }

                for hit in &mut hits {
                    hit.row = shortlist[hit.row].row;
                }
                (self.deliver)(cluster[position], self.index.rescored(row(vectors, position), hits, self.k));
            }
        }
        Ok(remaining_queries)
    }
}

/// The sum of each cluster's vectors, which points to the cluster's centre.
fn centres(clusters: &[Matrix]) -> Matrix {
    let mut centres = Matrix::zeros((clusters.len(), clusters[0].ncols()));
    for (mut centre, vectors) in centres.rows_mut().into_iter().zip(clusters) {
        centre.assign(&vectors.sum_axis(Axis(0)));
    }
    centres
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::{normalise_rows, select};
    use crate::testing::random_matrix;

    fn unit_vectors(count: usize, seed: u64) -> Matrix {
        let mut matrix = random_matrix(count, 5, seed);
        normalise_rows(&mut matrix);
        matrix
    }

    #[test]
    fn in_few_dimensions_the_shortlists_hold_the_best_hit() {
        // There are enough queries and rows for clustering to be used.
        let queries = unit_vectors(40_000, 1);
        let rows = unit_vectors(8000, 2);
        let query_vectors = |numbers: &[usize]| Ok(select(&queries, numbers));
        let index = SearchIndex::of(&rows);
        let found = nearest_by_clusters(40_000, query_vectors, &index, 3, |hits| hits[0].score).unwrap();

        for query in (0..40_000).step_by(97) {
            let best = rows.dot(&queries.row(query)).fold(f32::MIN, |best, &score| best.max(score));
            assert!((found[query] - best).abs() < 1e-3, "{} for {best}", found[query]);
        }
    }
}
