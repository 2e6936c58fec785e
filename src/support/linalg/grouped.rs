//! Nearest rows for very many queries: those that point the same way share a short list of candidates.

use ndarray::Axis;
use rayon::prelude::*;

use super::{Codes, Hit, Matrix, OwnedCodes, nearest};
use crate::support::error::Result;

/// Among 20,000 word vectors, the lists serve 85% of the queries. The rest search all.
const GROUPS: usize = 512;
/// For fewer queries, making a list takes longer than searching it.
const LEAST_GROUP: usize = 64;
const LISTED: usize = 2560;
const QUERIES_PER_TASK: usize = 2048;

/// [`nearest`] for `count` queries, which `select` gives by their numbers. `keep` sums up each one's hits.
pub fn nearest_in_groups<T: Send>(
    count: usize,
    select: impl Fn(&[usize]) -> Result<Matrix> + Sync,
    candidates: Codes<'_>,
    k: usize,
    keep: impl Fn(Vec<Hit>) -> T + Sync,
) -> Result<Vec<T>> {
    let search =
        |queries: &Matrix, among: Codes<'_>, k| nearest(queries, among, &vec![0.0; among.scales.len()], k);
    let all: Vec<usize> = (0..count).collect();
    let among_all = |queries: &[usize]| {
        let kept = |rows| Ok(search(&select(rows)?, candidates, k).into_iter().map(&keep).collect());
        let parts: Vec<Vec<T>> = queries.par_chunks(QUERIES_PER_TASK).map(kept).collect::<Result<_>>()?;
        Ok(parts.into_iter().flatten())
    };
    if count <= LEAST_GROUP * LEAST_GROUP || candidates.scales.len() <= 2 * LISTED {
        return among_all(&all).map(Iterator::collect);
    }
    let step = count.div_ceil(GROUPS).max(LEAST_GROUP);
    let pivots = OwnedCodes::of(&select(&(0..count).step_by(step).collect::<Vec<_>>())?);
    let pivots_of = |rows| Ok(search(&select(rows)?, pivots.view(), 1));
    let closest: Vec<_> = all.par_chunks(QUERIES_PER_TASK).map(pivots_of).collect::<Result<_>>()?;
    let mut groups = vec![Vec::new(); GROUPS];
    closest.iter().flatten().enumerate().for_each(|(query, hits)| groups[hits[0].row].push(query));
    let groups: Vec<&[usize]> = groups.iter().flat_map(|group| group.chunks(QUERIES_PER_TASK)).collect();

    let rows = candidates.by_rows();
    let of_some = |groups: &[&[usize]]| {
        let members: Vec<Matrix> = groups.iter().map(|group| select(group)).collect::<Result<_>>()?;
        let mut centres = Matrix::zeros((groups.len(), members[0].ncols()));
        for (mut centre, members) in centres.rows_mut().into_iter().zip(&members) {
            centre.assign(&members.sum_axis(Axis(0)));
        }
        let mut found = Vec::new();
        for ((group, members), list) in groups.iter().zip(&members).zip(search(&centres, candidates, LISTED))
        {
            let listed = rows.select(list.iter().map(|hit| hit.row));
            for (&query, mut hits) in group.iter().zip(search(members, listed.view(), k)) {
                // Hits from the list's far end promise more beyond it.
                let is_served = 4 * hits.iter().filter(|hit| hit.row >= list.len() / 2).count() <= k;
                hits.iter_mut().for_each(|hit| hit.row = list[hit.row].row);
                found.push((query, is_served.then(|| keep(hits))));
            }
        }
        Ok(found)
    };
    let parts: Vec<_> = groups.par_chunks(super::tiles::TILE_QUERIES).map(of_some).collect::<Result<_>>()?;
    let mut found: Vec<(usize, Option<T>)> = parts.into_iter().flatten().collect();
    found.sort_unstable_by_key(|(query, _)| *query);
    let ill_served: Vec<usize> =
        found.iter().filter(|(_, kept)| kept.is_none()).map(|(query, _)| *query).collect();
    let mut again = among_all(&ill_served)?;
    Ok(found.into_iter().filter_map(|(_, kept)| kept.or_else(|| again.next())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::linalg::{normalise_rows, select};
    use crate::support::testing::random_matrix;

    #[test]
    fn in_few_dimensions_the_lists_miss_nothing() {
        let [queries, candidates] = [(5000, 1), (6000, 2)].map(|(rows, seed)| {
            let mut matrix = random_matrix(rows, 5, seed);
            normalise_rows(&mut matrix);
            matrix
        });
        let codes = OwnedCodes::of(&candidates);
        let scores = |hits: Vec<Hit>| hits.iter().map(|hit| hit.score).collect::<Vec<_>>();
        let exact = nearest(&queries, codes.view(), &[0.0; 6000], 3);
        let found =
            nearest_in_groups(5000, |rows| Ok(select(&queries, rows)), codes.view(), 3, |hits| hits).unwrap();
        let same_rows =
            found.iter().zip(&exact).filter(|(found, exact)| found[0].row == exact[0].row).count();
        assert!(same_rows > 4990, "only ties may differ: {same_rows}");
        assert!(found.into_iter().map(scores).eq(exact.into_iter().map(scores)));
    }
}
