//! Self-learning: finds more seed pairs by means of those that are known.
//!
//! One round fits a linear map for each language to the seeds, and pairs up the *mutual nearest neighbours*
//! under them: a source word and a target word that are each other's best match. The next round fits its maps
//! to the seeds and to the new pairs, apart from those whose source is a seed word already.

use ndarray::s;

use super::both::Both;
use super::hubs::{CSLS_NEIGHBOURS, Hubness};
use super::mapping::{AxisOrder, Projection, whitened};
use super::seeds::{MIN_SEEDS, Seeds};
use crate::error::Result;
use crate::linalg::{Hit, Matrix, SearchIndex, nearest_by_clusters, select};
use crate::parallel;
use crate::progress::Progress;
use crate::store::words::Words;

/// The last round of [`self_learn`] seeks pairs among this many frequent words of each language.
const WORDS_IN_FULL_ROUND: usize = 20_000;
/// Its earlier rounds, and all rounds of [`seeds_from_identical_strings`], seek them among this many.
const WORDS_IN_QUICK_ROUND: usize = 8000;
/// Identical strings are sought among this many frequent words of each language.
const WORDS_FOR_IDENTICAL_STRINGS: usize = 50_000;
/// How many rounds improve on the identical strings.
const ROUNDS_WITHOUT_DICTIONARY: usize = 5;

/// Whether two sets of vectors are aligned is judged by this many frequent source words.
const WORDS_FOR_ALIGNMENT_TEST: usize = 1000;
/// They count as aligned if those words' nearest targets are this many times as close as by chance.
const LEAST_GAIN_OF_ALIGNMENT: f32 = 1.3;

/// Gives `seeds` together with the pairs that the last of the `rounds` finds for other source words.
pub fn self_learn(
    vectors: Both<&Matrix>,
    seeds: &Seeds,
    rounds: usize,
    progress: &dyn Progress,
) -> Result<Seeds> {
    progress.begin("self-learning", rounds as u64);
    let mut grown = seeds.clone();
    for round in 1..=rounds {
        let word_count = if round == rounds { WORDS_IN_FULL_ROUND } else { WORDS_IN_QUICK_ROUND };
        let mutual = mutual_neighbours(vectors, &grown, word_count)?;
        grown = seeds.clone();
        grown.extend(mutual.pairs().filter(|&(source, _)| !seeds.is_seed_word(source)));
        progress.advance(1);
    }
    Ok(grown)
}

/// Finds seeds for a user who has no dictionary. If the two languages' vectors are in one space already, their
/// mutual nearest neighbours are the seeds.
pub fn seeds_without_dictionary(
    vectors: Both<&Matrix>,
    words: Both<&Words>,
    progress: &dyn Progress,
) -> Result<Seeds> {
    if !are_aligned(vectors)? {
        return seeds_from_identical_strings(vectors, words, progress);
    }
    progress.begin("finding mutual neighbours", 0);
    let unchanged = Both { source: Projection::default(), target: Projection::default() };
    let seeds = mutual_neighbours_under(&unchanged, vectors, WORDS_IN_FULL_ROUND)?;
    progress.note(&format!(
        "the vectors are aligned already, so training starts from {} mutual nearest neighbours; its held-out pairs are guesses too",
        seeds.len()
    ));
    Ok(seeds)
}

/// Whether the vectors, which must have unit length, are in one space. To see how close the nearest targets
/// would be by chance, every second dimension of the source vectors is negated. That keeps their shape, and
/// destroys any alignment.
fn are_aligned(Both { source, target }: Both<&Matrix>) -> Result<bool> {
    if source.ncols() != target.ncols() {
        return Ok(false);
    }
    let mut sources = select(source, &frequent_rows(source, WORDS_FOR_ALIGNMENT_TEST));
    let targets = select(target, &frequent_rows(target, WORDS_IN_QUICK_ROUND));
    let closeness = |sources: &Matrix| -> Result<f32> {
        Ok(nearest_by_cosine(sources, &targets)?.iter().map(|hits| hits[0].score).sum())
    };
    let as_given = closeness(&sources)?;
    sources.slice_mut(s![.., ..;2]).mapv_inplace(|value| -value);
    Ok(as_given > LEAST_GAIN_OF_ALIGNMENT * closeness(&sources)?)
}

fn frequent_rows(vectors: &Matrix, count: usize) -> Vec<usize> {
    Vec::from_iter(0..count.min(vectors.nrows()))
}

/// Finds seeds for vectors that are not aligned. It starts by pairing the strings that both languages have,
/// such as names and numbers. Each round then replaces the pairs with the mutual nearest neighbours that they
/// lead to. This takes the place of the pseudo-bilingual corpora from which Wijaya et al. (2017) get such
/// seeds. If fewer than [`MIN_SEEDS`] strings are identical, their pairs are returned without any round.
fn seeds_from_identical_strings(
    vectors: Both<&Matrix>,
    words: Both<&Words>,
    progress: &dyn Progress,
) -> Result<Seeds> {
    let mut seeds = Seeds::default();
    for (source_row, word) in words.source.iter().take(WORDS_FOR_IDENTICAL_STRINGS).enumerate() {
        if let Some(target_row) = words.target.exact(word)
            && target_row < WORDS_FOR_IDENTICAL_STRINGS
        {
            seeds.insert(source_row, target_row);
        }
    }
    progress.note(&format!(
        "without a dictionary, training starts from {} identical strings; its held-out pairs are guesses too",
        seeds.len()
    ));

    progress.begin("finding mutual neighbours", ROUNDS_WITHOUT_DICTIONARY as u64);
    if seeds.len() < MIN_SEEDS {
        // The caller reports that these are too few.
        return Ok(seeds);
    }
    for _ in 0..ROUNDS_WITHOUT_DICTIONARY {
        seeds = mutual_neighbours(vectors, &seeds, WORDS_IN_QUICK_ROUND)?;
        progress.advance(1);
    }
    Ok(seeds)
}

/// The mutual nearest neighbours among each language's `word_count` most frequent words, by CSLS
/// under linear maps that [`whitened`] fits to the `seeds`, by the method of VecMap. A word's best match is
/// sought only among its [`CSLS_NEIGHBOURS`] nearest words by cosine.
fn mutual_neighbours(vectors: Both<&Matrix>, seeds: &Seeds, word_count: usize) -> Result<Seeds> {
    // These maps give vectors of unit length. `ByVariance` puts the dimensions with most of that length
    // first, so that the search can look at fewer.
    let maps = whitened(&seeds.paired_vectors(vectors), AxisOrder::ByVariance)?;
    mutual_neighbours_under(&maps, vectors, word_count)
}

/// Like [`mutual_neighbours`] for given `maps`, which must give vectors of unit length.
fn mutual_neighbours_under(
    maps: &Both<Projection>,
    vectors: Both<&Matrix>,
    word_count: usize,
) -> Result<Seeds> {
    let (sources, targets) = parallel::join(
        || maps.source.apply_to_rows(vectors.source, &frequent_rows(vectors.source, word_count)),
        || maps.target.apply_to_rows(vectors.target, &frequent_rows(vectors.target, word_count)),
    );

    // A word's few nearest neighbours give both its hubness (how much of a hub it is) and the matches to
    // choose from.
    let neighbours_of_sources = nearest_by_cosine(&sources, &targets)?;
    let neighbours_of_targets = nearest_by_cosine(&targets, &sources)?;
    let best_targets = best_by_csls(&neighbours_of_sources, &neighbours_of_targets);
    let best_sources = best_by_csls(&neighbours_of_targets, &neighbours_of_sources);

    let mut mutual = Seeds::default();
    for (source, target) in best_targets.into_iter().enumerate() {
        if best_sources[target] == source {
            mutual.insert(source, target);
        }
    }
    Ok(mutual)
}

/// For each row of `queries`, its [`CSLS_NEIGHBOURS`] nearest rows of `others`, best first. The search is
/// approximate, and all rows must have unit length.
fn nearest_by_cosine(queries: &Matrix, others: &Matrix) -> Result<Vec<Vec<Hit>>> {
    let select_queries = |rows: &[usize]| Ok(select(queries, rows));
    nearest_by_clusters(queries.nrows(), select_queries, &SearchIndex::of(others), CSLS_NEIGHBOURS, |hits| {
        hits
    })
}

/// For each word, the row of the best of its `neighbours` once hubs are penalised. `reverse_neighbours`
/// are the neighbours of the other language's words.
fn best_by_csls(neighbours: &[Vec<Hit>], reverse_neighbours: &[Vec<Hit>]) -> Vec<usize> {
    // `bias` is CSLS's penalty: minus half of the neighbour's mean cosine with its own neighbours.
    let penalised =
        |hit: &Hit| Hit { row: hit.row, score: hit.score + Hubness::of(&reverse_neighbours[hit.row]).bias };
    // `Hit::order` puts the best hit first, so the minimum is the best.
    let best_row = |hits: &Vec<Hit>| hits.iter().map(penalised).min_by(Hit::order).map_or(0, |hit| hit.row);
    neighbours.iter().map(best_row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_passes_over_a_hub() {
        let hit = |row, score| Hit { row, score };
        // The targets' mean cosines with their own neighbours are 0.9 and 0.5. So target 0 scores
        // 0.8 − 0.9 / 2, and target 1 wins with 0.7 − 0.5 / 2.
        let reverse_neighbours = [vec![hit(5, 1.0), hit(0, 0.8)], vec![hit(0, 0.7), hit(5, 0.3)]];
        assert_eq!(best_by_csls(&[vec![hit(0, 0.8), hit(1, 0.7)]], &reverse_neighbours), [1]);
    }
}
