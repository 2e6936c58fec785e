//! Nearest rows for very many queries: those that point the same way share a short list of candidates.

use ndarray::Axis;
use rayon::prelude::*;

use super::{Candidates, Hit, Matrix, OwnedCodes, Sketch, nearest, roughly_nearest, row};
use crate::error::Result;

const GROUPS: usize = 512;
/// Among 20,000 word vectors, so many serve most queries. The rest search all.
const LISTED: usize = 3584;
/// For fewer queries, making a list takes longer than searching it.
const LEAST_GROUP: usize = 64;
const QUERIES_PER_TASK: usize = 1536;

/// For each of `count` queries, which `select` gives by their numbers, what `keep` makes of its `k`
/// nearest candidates, best first and with exact scores.
pub fn nearest_in_groups<T: Send>(
    count: usize,
    select: impl Fn(&[usize]) -> Result<Matrix> + Sync,
    candidates: &Candidates,
    k: usize,
    keep: impl Fn(Vec<Hit>) -> T + Sync,
) -> Result<Vec<T>> {
    let spare = 2 * k;
    let all: Vec<usize> = (0..count).collect();
    let of_queries = |rows: &[usize]| {
        let queries = select(rows)?;
        let found = roughly_nearest(&queries, candidates.codes(), spare).into_iter().enumerate();
        Ok(found.map(|(query, hits)| keep(candidates.rescored(row(&queries, query), hits, k))).collect())
    };
    let among_all = |queries: &[usize]| {
        let parts: Vec<Vec<T>> =
            queries.par_chunks(QUERIES_PER_TASK).map(of_queries).collect::<Result<_>>()?;
        Ok(parts.into_iter().flatten())
    };
    if count <= GROUPS * LEAST_GROUP || candidates.len() <= 2 * LISTED {
        return among_all(&all).map(Iterator::collect);
    }
    let groups = group(&all, candidates.codes().dimensions, &select)?;
    let groups: Vec<&[usize]> = groups.iter().flat_map(|group| group.chunks(QUERIES_PER_TASK)).collect();
    let rows = candidates.codes().by_rows();
    let of_groups = |groups: &[&[usize]]| {
        let members: Vec<Matrix> = groups.iter().map(|group| select(group)).collect::<Result<_>>()?;
        let lists = nearest(&centres(&members), candidates.codes(), &vec![0.0; candidates.len()], LISTED);
        let mut found = Vec::new();
        for ((group, members), list) in groups.iter().zip(&members).zip(lists) {
            let codes = rows.select(list.iter().map(|hit| hit.row));
            for (member, mut hits) in roughly_nearest(members, codes.view(), spare).into_iter().enumerate() {
                // Hits from the list's far end promise more beyond it.
                let is_served = 10 * hits.iter().take(k).filter(|hit| hit.row >= LISTED / 2).count() <= k;
                hits.iter_mut().for_each(|hit| hit.row = list[hit.row].row);
                let kept = is_served.then(|| keep(candidates.rescored(row(members, member), hits, k)));
                found.push((group[member], kept));
            }
        }
        Ok(found)
    };
    let parts: Vec<_> =
        groups.par_chunks(super::tiles::TILE_QUERIES).map(of_groups).collect::<Result<_>>()?;
    let mut found: Vec<(usize, Option<T>)> = parts.into_iter().flatten().collect();
    found.sort_unstable_by_key(|(query, _)| *query);
    let ill_served: Vec<usize> =
        found.iter().filter(|(_, kept)| kept.is_none()).map(|(query, _)| *query).collect();
    let mut again = among_all(&ill_served)?;
    Ok(found.into_iter().filter_map(|(_, kept)| kept.or_else(|| again.next())).collect())
}

/// Puts each query with the closest of some evenly spaced ones.
fn group(
    all: &[usize],
    dimensions: usize,
    select: &(impl Fn(&[usize]) -> Result<Matrix> + Sync),
) -> Result<Vec<Vec<usize>>> {
    let spaced: Vec<usize> = all.iter().copied().step_by(all.len().div_ceil(GROUPS)).collect();
    let pivots = select(&spaced)?;
    let pivots = OwnedCodes::of(
        &pivots.slice(ndarray::s![.., ..dimensions]).as_standard_layout().into_owned(),
        Sketch::Whole,
    );
    let pivots_of = |rows| Ok(roughly_nearest(&select(rows)?, pivots.view(), 1));
    let closest: Vec<_> = all.par_chunks(QUERIES_PER_TASK).map(pivots_of).collect::<Result<_>>()?;
    let mut groups = vec![Vec::new(); GROUPS];
    closest.iter().flatten().zip(all).for_each(|(hits, &query)| groups[hits[0].row].push(query));
    Ok(groups)
}

fn centres(groups: &[Matrix]) -> Matrix {
    let mut centres = Matrix::zeros((groups.len(), groups[0].ncols()));
    for (mut centre, members) in centres.rows_mut().into_iter().zip(groups) {
        centre.assign(&members.sum_axis(Axis(0)));
    }
    centres
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::{normalise_rows, select};
    use crate::testing::random_matrix;

    #[test]
    fn in_few_dimensions_the_lists_miss_nothing() {
        let [queries, candidates] = [(40_000, 1), (8000, 2)].map(|(rows, seed)| {
            let mut matrix = random_matrix(rows, 5, seed);
            normalise_rows(&mut matrix);
            matrix
        });
        let (of_rows, searched) = (|rows: &[usize]| Ok(select(&queries, rows)), Candidates::of(&candidates));
        let found = nearest_in_groups(40_000, of_rows, &searched, 3, |hits| hits[0].score).unwrap();
        for query in (0..40_000).step_by(97) {
            let best = candidates.dot(&queries.row(query)).fold(f32::MIN, |best, &score| best.max(score));
            assert!((found[query] - best).abs() < 1e-3, "{} for {best}", found[query]);
        }
    }
}
