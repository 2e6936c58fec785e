//! Self-learning: words that are each other's nearest neighbour become seeds, and the map is
//! fitted again.

use super::mapping::{Both, Leading, whitened};
use super::seeds::Seeds;
use super::space::{CSLS_NEIGHBOURS, Hub};
use crate::error::Result;
use crate::linalg::{Candidates, Hit, Matrix, nearest_in_groups, select};
use crate::progress::Progress;
use crate::store::words::Words;

/// Pairs are sought among this many frequent words of each language.
const FREQUENT: usize = 20_000;
/// The rounds before the last only prepare for it, and search fewer.
const VERY_FREQUENT: usize = 8000;

/// `seeds`, and the pairs found for other source words in the last of `rounds`.
pub fn self_learn(
    vectors: Both<&Matrix>,
    seeds: &Seeds,
    rounds: usize,
    progress: &dyn Progress,
) -> Result<Seeds> {
    progress.begin("self-learning", rounds as u64);
    let mut grown = seeds.clone();
    for round in 1..=rounds {
        let found =
            mutual_neighbours(vectors, &grown, if round == rounds { FREQUENT } else { VERY_FREQUENT })?;
        grown = seeds.clone();
        grown.extend(found.pairs().filter(|&(source, _)| !seeds.has(source)));
        progress.advance(1);
    }
    Ok(grown)
}

/// Seeds for users without a dictionary. The paper starts from pseudo-bilingual corpora; this
/// starts from the strings that both languages have, such as names and numbers.
pub fn from_identical_strings(
    vectors: Both<&Matrix>,
    words: Both<&Words>,
    progress: &dyn Progress,
) -> Result<Seeds> {
    const ROUNDS: usize = 5;
    const SEARCHED: usize = 50_000;
    let mut seeds = Seeds::default();
    let shared = words
        .source
        .iter()
        .take(SEARCHED)
        .enumerate()
        .filter_map(|(row, word)| Some((row, words.target.exact(word)?)));
    seeds.extend(shared.filter(|&(_, target)| target < SEARCHED));
    progress.note(&format!(
        "without a dictionary, training starts from {} identical strings; its held-out pairs are guesses too",
        seeds.len()
    ));
    progress.begin("finding mutual neighbours", ROUNDS as u64);
    for _ in 0..if seeds.len() >= super::seeds::MIN_SEEDS { ROUNDS } else { 0 } {
        seeds = mutual_neighbours(vectors, &seeds, VERY_FREQUENT)?;
        progress.advance(1);
    }
    Ok(seeds)
}

/// Among each language's first `count` words, by CSLS under the whitened map of `seeds`.
fn mutual_neighbours(vectors: Both<&Matrix>, seeds: &Seeds, count: usize) -> Result<Seeds> {
    let maps = whitened(&vectors.paired(seeds), Leading::Longest)?;
    let frequent = |matrix: &Matrix| (0..count.min(matrix.nrows())).collect::<Vec<_>>();
    let (sources, targets) = rayon::join(
        || maps.source.apply_to(vectors.source, &frequent(vectors.source)),
        || maps.target.apply_to(vectors.target, &frequent(vectors.target)),
    );

    // Each word's few nearest give both its hub penalty and the candidates to choose from.
    let search = |queries: &Matrix, candidates: &Matrix| {
        nearest_in_groups(
            queries.nrows(),
            |rows| Ok(select(queries, rows)),
            &Candidates::of(candidates),
            CSLS_NEIGHBOURS,
            |hits| hits,
        )
    };
    let (of_sources, of_targets) = (search(&sources, &targets)?, search(&targets, &sources)?);
    let best = |own: &[Vec<Hit>], others: &[Vec<Hit>]| -> Vec<usize> {
        let csls = |hit: &Hit| Hit { row: hit.row, score: hit.score + Hub::of(&others[hit.row]).bias };
        own.iter().map(|hits| hits.iter().map(csls).min_by(Hit::order).map_or(0, |hit| hit.row)).collect()
    };
    let (forward, backward) = (best(&of_sources, &of_targets), best(&of_targets, &of_sources));
    let mut mutual = Seeds::default();
    mutual.extend(forward.into_iter().enumerate().filter(|&(source, target)| backward[target] == source));
    Ok(mutual)
}
