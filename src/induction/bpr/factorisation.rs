//! BPR's matrix factorisation (Wijaya et al. 2017), which turns bridges into a space of source and target
//! words. It learns a vector of *factors* p for each row of a matrix and q for each column, and scores a cell
//! by pᵀq.
//!
//! The matrix has a column for each source word and each target word that some bridge has. Each bridge (a
//! Wikipedia page or a third-language word) is a row, in which the columns of its words are observed. Each of
//! these target words also has an *identity row*, in which only its own column is observed.
//!
//! Words that share a bridge get similar factors q, so a source word comes to score high in the identity
//! row of its translation. The space takes q for the source words and the identity rows' p for the targets.

use std::collections::BTreeMap;

use ndarray::s;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::error::Result;
use crate::induction::embedded_words::EmbeddedWords;
use crate::induction::links::Bridge;
use crate::induction::space::Space;
use crate::linalg::{Matrix, select, sigmoid, vectorised};
use crate::progress::Progress;
use crate::store::words::Words;

/// The length of each p and q. The paper's 20 factors cannot tell tens of thousands of Wikipedia titles
/// apart.
const FACTORS: usize = 64;
/// A dot product is summed in this many partial sums, which suits SIMD registers.
const LANES: usize = FACTORS / 4;
/// How often training passes over the observed cells.
pub const EPOCHS: usize = 60;
/// The step size of gradient ascent.
const LEARNING_RATE: f32 = 0.15;
/// The weight λ of the penalty on the factors' squares.
const PENALTY: f32 = 0.02;
/// The factors start at random, within this distance of zero.
const INITIAL_RANGE: f32 = 0.05;

/// The factors of one row or one column.
type Factors = [f32; FACTORS];

/// Factorises the matrix of these `bridges`, whose targets are indices into `target_words`. All source words
/// take part in training, but the space has only those in at least `least_bridges` bridges, and is `None` if
/// there are none. `signal` names the evidence that the space's translations are credited to.
pub fn factorise(
    bridges: &[&Bridge],
    target_words: &Words,
    least_bridges: usize,
    signal: &str,
    random_seed: u64,
    progress: &dyn Progress,
) -> Result<Option<Space>> {
    // Each word's column, as the rows in which it is observed. The identity rows follow the bridges' rows.
    let mut source_columns = BTreeMap::<&str, Vec<usize>>::new();
    let mut target_columns = BTreeMap::<usize, Vec<usize>>::new();
    for (row, bridge) in bridges.iter().enumerate() {
        for source in &bridge.sources {
            source_columns.entry(source).or_default().push(row);
        }
        for &target in &bridge.targets {
            target_columns.entry(target).or_default().push(row);
        }
    }
    for (rows, identity_row) in target_columns.values_mut().zip(bridges.len()..) {
        rows.push(identity_row);
    }

    let mut kept_words = Vec::new();
    let mut kept_columns = Vec::new();
    for (column, (&word, rows)) in source_columns.iter().enumerate() {
        if rows.len() >= least_bridges {
            kept_words.push(word);
            kept_columns.push(column);
        }
    }
    if kept_words.is_empty() {
        return Ok(None);
    }

    let mut cells = Vec::new();
    for (column, rows) in source_columns.values().chain(target_columns.values()).enumerate() {
        cells.extend(rows.iter().map(|&row| (row as u32, column as u32)));
    }
    let row_count = bridges.len() + target_columns.len();
    let column_count = source_columns.len() + target_columns.len();
    let (row_factors, column_factors) = fit(cells, row_count, column_count, random_seed, progress);

    let source =
        EmbeddedWords::new(kept_words.into_iter().collect(), &select(&column_factors, &kept_columns));
    let target = EmbeddedWords::new(
        target_columns.keys().map(|&row| target_words.get(row)).collect(),
        &row_factors.slice(s![bridges.len().., ..]).to_owned(),
    );
    // Targets are ranked by the plain dot product, without a penalty for hubs.
    let hubness = None;
    Space::new(source, target, hubness, signal).map(Some)
}

/// Gives the factors of the rows and those of the columns. `cells` has the row and column of each observed
/// cell. In every epoch, one step of gradient ascent raises each such cell's score relative to that of a
/// random column (the *negative*) in the same row.
pub fn fit(
    mut cells: Vec<(u32, u32)>,
    row_count: usize,
    column_count: usize,
    random_seed: u64,
    progress: &dyn Progress,
) -> (Matrix, Matrix) {
    progress.begin("factorising the links", EPOCHS as u64);
    let mut random = ChaCha8Rng::seed_from_u64(random_seed);
    let mut random_factors = |count| {
        Matrix::from_shape_simple_fn((count, FACTORS), || random.random_range(-INITIAL_RANGE..INITIAL_RANGE))
    };
    let mut row_factors = random_factors(row_count);
    let mut column_factors = random_factors(column_count);

    let rows = as_factors(&mut row_factors);
    let columns = as_factors(&mut column_factors);
    for _ in 0..EPOCHS {
        cells.shuffle(&mut random);
        let negatives: Vec<u32> = cells.iter().map(|_| random.random_range(0..column_count as u32)).collect();
        // `vectorised` compiles the closure, and all that is inlined into it, with SIMD instructions.
        vectorised(
            #[inline(always)]
            || {
                for (&(row, observed), &negative) in cells.iter().zip(&negatives) {
                    // This skips the step if the random column is the observed one.
                    if let Ok([observed, negative]) =
                        columns.get_disjoint_mut([observed as usize, negative as usize])
                    {
                        ascend(&mut rows[row as usize], observed, negative);
                    }
                }
            },
        );
        progress.advance(1);
    }
    (row_factors, column_factors)
}

/// A matrix's rows as arrays, whose fixed length lets the compiler vectorise [`ascend`].
fn as_factors(matrix: &mut Matrix) -> &mut [Factors] {
    matrix.as_slice_mut().expect("matrices are row-major").as_chunks_mut().0
}

/// One step of gradient ascent on a triple: a row, a column observed in it, and a random column. The
/// objective is ln sigmoid(margin), less λ/2 times the factors' squares. The margin is the observed cell's
/// score less the negative's.
#[inline(always)]
fn ascend(row: &mut Factors, observed: &mut Factors, negative: &mut Factors) {
    let products: Factors = std::array::from_fn(|factor| row[factor] * (observed[factor] - negative[factor]));
    let partial_sums: [f32; LANES] = std::array::from_fn(|lane| {
        products[lane] + products[lane + LANES] + products[lane + 2 * LANES] + products[lane + 3 * LANES]
    });
    let margin: f32 = partial_sums.iter().sum();

    let step = LEARNING_RATE * sigmoid(-margin);
    let decay = 1.0 - LEARNING_RATE * PENALTY;
    for factor in 0..FACTORS {
        let old_row = row[factor];
        row[factor] = decay * old_row + step * (observed[factor] - negative[factor]);
        observed[factor] = decay * observed[factor] + step * old_row;
        negative[factor] = decay * negative[factor] - step * old_row;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::induction::bpr::loss::triple_loss;
    use crate::induction::links::Route;
    use crate::progress::Silent;
    use crate::testing::random_matrix;

    #[test]
    fn a_step_follows_finite_differences_of_the_objective() {
        let mut matrix = random_matrix(3, FACTORS, 1) * 0.3;
        let start: [Factors; 3] = as_factors(&mut matrix).try_into().unwrap();
        let objective = |factors: [Factors; 3]| {
            let [row, observed, negative] = factors;
            let margin: f32 =
                (0..FACTORS).map(|factor| row[factor] * (observed[factor] - negative[factor])).sum();
            let squares: f32 = factors.as_flattened().iter().map(|value| value * value).sum();
            // The loss is −ln sigmoid(margin).
            -triple_loss(margin) - PENALTY / 2.0 * squares
        };

        let [mut row, mut observed, mut negative] = start;
        ascend(&mut row, &mut observed, &mut negative);
        for (index, after) in [row, observed, negative].as_flattened().iter().enumerate() {
            let objective_at = |shift| {
                let mut factors = start;
                factors.as_flattened_mut()[index] += shift;
                objective(factors)
            };
            let derivative = (objective_at(0.01) - objective_at(-0.01)) / 0.02;
            assert!((derivative - (after - start.as_flattened()[index]) / LEARNING_RATE).abs() < 1e-3);
        }
    }

    #[test]
    fn the_factors_alone_find_the_linked_target() {
        let target_words: Words = (0..500).map(|number| format!("t{number}")).collect();
        let bridge = |number| Bridge {
            route: Route::Title,
            sources: vec![format!("s{number}")],
            targets: vec![number],
        };
        let bridges: Vec<Bridge> = (0..500).map(bridge).collect();
        let bridges: Vec<&Bridge> = bridges.iter().collect();
        let space = factorise(&bridges, &target_words, 1, "titles", 1, &Silent).unwrap().unwrap();

        let neighbours = space.neighbours(&space.source.select(0..500).unwrap(), 1).unwrap();
        for (source, hits) in space.source.words.iter().zip(neighbours) {
            // Each source word, such as "s7", finds the target with its number, "t7".
            assert_eq!(source[1..], space.target.words.get(hits[0].row)[1..]);
        }
    }
}
