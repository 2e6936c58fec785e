//! Times lexfill's inner loops on one thread: `cargo bench --features kernels`.
//!
//! Each line of the output is `name<TAB>operations per second`, which `benches/peers.py` reads. The
//! first line is the processor's peak rate, against which the others can be judged.

use std::hint::black_box;
use std::time::Instant;

use lexfill::Silent;
use lexfill::kernels::{self as bpr, Matrix, OwnedCodes, Sketch, nearest, product};
use pulp::{Arch, Simd, WithSimd};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Each benchmark runs this often, and the fastest run counts.
const RUNS: usize = 3;
/// The vectors have as many dimensions as fastText's published ones.
const DIMENSIONS: usize = 300;
/// The product and the search take this many vectors.
const QUERIES: usize = 3072;
/// The search goes through this many vectors.
const SEARCHED_ROWS: usize = 100_000;
/// The search keeps this many hits for each query.
const HITS: usize = 10;
/// The matrix factorisation gets about as many linked word pairs as a large Wikipedia gives.
const LINKS: u32 = 50_000;

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("the only pool");
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut random_vectors =
        |count| Matrix::from_shape_simple_fn((count, DIMENSIONS), || random.random_range(-1.0..1.0));
    let queries = random_vectors(QUERIES);
    let rows = random_vectors(SEARCHED_ROWS);
    let square = random_vectors(DIMENSIONS);

    println!("peak_flops\t{:.0}", Arch::new().dispatch(PeakFlops));
    println!("product_flops\t{:.0}", product_rate(&queries, &square));
    println!("search_ops\t{:.0}", search_rate(&queries, &rows));
    println!("bpr_updates\t{:.0}", factorisation_rate());
}

/// The operations per second of the fastest run, if one call of `run` does `operations`.
fn rate<T>(operations: usize, mut run: impl FnMut() -> T) -> f64 {
    let mut best_rate = 0.0;
    for _ in 0..RUNS {
        let start = Instant::now();
        black_box(run());
        best_rate = f64::max(best_rate, operations as f64 / start.elapsed().as_secs_f64());
    }
    best_rate
}

/// Times a matrix product. Here and below, a multiplication and an addition are two operations.
fn product_rate(left: &Matrix, right: &Matrix) -> f64 {
    rate(2 * left.len() * right.ncols(), || product(left.view(), right.view()))
}

/// Times the nearest-neighbour search over all dimensions.
fn search_rate(queries: &Matrix, rows: &Matrix) -> f64 {
    let codes = OwnedCodes::of(rows, Sketch::Whole);
    let bias = vec![0.0; rows.nrows()];
    rate(2 * queries.len() * rows.nrows(), || nearest(queries, codes.view(), &bias, HITS))
}

/// Times matrix factorisation by Bayesian personalised ranking (BPR), in updates of one cell.
fn factorisation_rate() -> f64 {
    // A link's row is filled in a source and a target column. Each target column also has a row of its own.
    let cells: Vec<(u32, u32)> = (0..LINKS)
        .flat_map(|link| [(link, link), (link, LINKS + link), (LINKS + link, LINKS + link)])
        .collect();
    let size = 2 * LINKS as usize;
    rate(bpr::EPOCHS * cells.len(), || bpr::fit(cells.clone(), size, size, 1, &Silent))
}

/// Times independent multiply-adds on registers, which is the most that the processor can do.
struct PeakFlops;

impl WithSimd for PeakFlops {
    type Output = f64;

    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        const STEPS: usize = 100_000_000;
        /// This many independent values keep the processor busy, and still fit into its registers.
        const REGISTERS: usize = 12;
        rate(2 * REGISTERS * S::F32_LANES * STEPS, || {
            simd.vectorize(
                #[inline(always)]
                || {
                    let factor = simd.splat_f32s(black_box(0.5));
                    let mut values = black_box([factor; REGISTERS]);
                    for _ in 0..STEPS {
                        for value in &mut values {
                            *value = simd.mul_add_f32s(*value, factor, factor);
                        }
                    }
                    values
                },
            )
        })
    }
}
