//! The factorisation x(e,f) = pₑᵀq_f. Columns are source and target words. Each target word has
//! an identity row with its own column set, and each bridge a row with all of its words set. A
//! source word thereby comes to lie where its translation's column does.

use std::collections::BTreeMap;

use ndarray::s;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::error::Result;
use crate::induction::links::Bridge;
use crate::induction::space::{Side, Space};
use crate::linalg::{Matrix, sigmoid, vectorised};
use crate::progress::Progress;
use crate::store::words::Words;

/// The authors' 20 cannot tell tens of thousands of titles apart.
const FACTORS: usize = 64;
pub const EPOCHS: usize = 60;
const STEP: f32 = 0.15;
const PENALTY: f32 = 0.02;
const INITIAL_SIZE: f32 = 0.05;

type Factors = [f32; FACTORS];

/// The space of the source words that have at least `least_bridges`; `None` if none has.
pub fn factorise(
    bridges: &[&Bridge],
    candidates: &Words,
    least_bridges: usize,
    signal: &str,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Option<Space>> {
    let (mut sources, mut targets) =
        (BTreeMap::<&str, Vec<usize>>::new(), BTreeMap::<usize, Vec<usize>>::new());
    for (row, bridge) in bridges.iter().enumerate() {
        bridge.sources.iter().for_each(|source| sources.entry(source).or_default().push(row));
        bridge.targets.iter().for_each(|&target| targets.entry(target).or_default().push(row));
    }
    targets.values_mut().zip(bridges.len()..).for_each(|(rows, identity)| rows.push(identity));
    let columns = sources.values().chain(targets.values()).enumerate();
    let cells: Vec<(u32, u32)> =
        columns.flat_map(|(column, rows)| rows.iter().map(move |&row| (row as u32, column as u32))).collect();
    let kept: Vec<(usize, &str)> = sources
        .iter()
        .enumerate()
        .filter(|(_, (_, rows))| rows.len() >= least_bridges)
        .map(|(column, (&word, _))| (column, word))
        .collect();
    if kept.is_empty() {
        return Ok(None);
    }
    let (rows, columns) =
        fit(cells, bridges.len() + targets.len(), sources.len() + targets.len(), seed, progress);
    let source = Side::new(
        kept.iter().map(|(_, word)| word).collect(),
        &crate::linalg::select(&columns, &kept.iter().map(|&(column, _)| column).collect::<Vec<_>>()),
    );
    let target = Side::new(
        targets.keys().map(|&row| candidates.get(row)).collect(),
        &rows.slice(s![bridges.len().., ..]).to_owned(),
    );
    Space::new(source, target, None, signal).map(Some)
}

/// Stochastic ascent over the set `cells`, each against a random column.
pub fn fit(
    mut cells: Vec<(u32, u32)>,
    rows: usize,
    columns: usize,
    seed: u64,
    progress: &dyn Progress,
) -> (Matrix, Matrix) {
    progress.begin("factorising the links", EPOCHS as u64);
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut start = |count| {
        Matrix::from_shape_simple_fn((count, FACTORS), || random.random_range(-INITIAL_SIZE..INITIAL_SIZE))
    };
    let (mut row_factors, mut column_factors) = (start(rows), start(columns));
    let [p, q] = [&mut row_factors, &mut column_factors]
        .map(|matrix| matrix.as_slice_mut().expect("matrices are row-major").as_chunks_mut::<FACTORS>().0);
    for _ in 0..EPOCHS {
        cells.shuffle(&mut random);
        let negatives: Vec<u32> = cells.iter().map(|_| random.random_range(0..columns as u32)).collect();
        vectorised(
            #[inline(always)]
            || {
                for (&(row, observed), &unobserved) in cells.iter().zip(&negatives) {
                    if let Ok([observed, unobserved]) =
                        q.get_disjoint_mut([observed as usize, unobserved as usize])
                    {
                        ascend(&mut p[row as usize], observed, unobserved);
                    }
                }
            },
        );
        progress.advance(1);
    }
    (row_factors, column_factors)
}

#[inline(always)]
fn ascend(row: &mut Factors, observed: &mut Factors, unobserved: &mut Factors) {
    let products: Factors = std::array::from_fn(|at| row[at] * (observed[at] - unobserved[at]));
    let lanes: [f32; 16] = std::array::from_fn(|lane| {
        products[lane] + products[lane + 16] + products[lane + 32] + products[lane + 48]
    });
    let (push, keep) = (STEP * sigmoid(-lanes.iter().sum::<f32>()), 1.0 - STEP * PENALTY);
    for at in 0..FACTORS {
        let own = row[at];
        row[at] = keep * own + push * (observed[at] - unobserved[at]);
        observed[at] = keep * observed[at] + push * own;
        unobserved[at] = keep * unobserved[at] - push * own;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::induction::links::Route;
    use crate::progress::Silent;

    #[test]
    fn a_step_follows_finite_differences_of_the_objective() {
        let start: [Factors; 3] =
            bytemuck::cast_slice((crate::testing::random_matrix(3, FACTORS, 1) * 0.3).as_slice().unwrap())
                .try_into()
                .unwrap();
        let objective = |[row, observed, unobserved]: [Factors; 3]| {
            let margin: f32 = (0..FACTORS).map(|at| row[at] * (observed[at] - unobserved[at])).sum();
            -super::super::loss(margin)
                - PENALTY / 2.0
                    * [row, observed, unobserved]
                        .as_flattened()
                        .iter()
                        .map(|value| value * value)
                        .sum::<f32>()
        };
        let [mut row, mut observed, mut unobserved] = start;
        ascend(&mut row, &mut observed, &mut unobserved);
        for (at, after) in [row, observed, unobserved].as_flattened().iter().enumerate() {
            let shifted = |shift| {
                let mut factors = start;
                factors.as_flattened_mut()[at] += shift;
                objective(factors)
            };
            assert!(
                ((shifted(0.01) - shifted(-0.01)) / 0.02 - (after - start.as_flattened()[at]) / STEP).abs()
                    < 1e-3
            );
        }
    }

    #[test]
    fn the_factors_alone_find_the_linked_target() {
        let candidates: Words = (0..500).map(|nth| format!("t{nth}")).collect();
        let bridges: Vec<Bridge> = (0..500)
            .map(|nth| Bridge { route: Route::Title, sources: vec![format!("s{nth}")], targets: vec![nth] })
            .collect();
        let space = factorise(&bridges.iter().collect::<Vec<_>>(), &candidates, 1, "titles", 1, &Silent)
            .unwrap()
            .unwrap();
        let found = space.neighbours(&space.source.select(0..500).unwrap(), 1).unwrap();
        assert!((0..500).all(|row| space.source.words.get(row)[1..] == space.target.words.get(found[row][0].row)[1..]));
    }
}
