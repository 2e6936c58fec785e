//! The inner loops on one thread, as lines of `name<TAB>rate`. `benches/peers.py` reads them.

use std::hint::black_box;
use std::time::Instant;

use lexfill::induction::bpr;
use lexfill::linalg::{Matrix, OwnedCodes, nearest, product};
use lexfill::progress::Silent;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const DIMENSION: usize = 300;

/// The best of three runs, in `work` a second.
fn rate<T>(work: usize, mut run: impl FnMut() -> T) -> f64 {
    let timed = |_| {
        let start = Instant::now();
        black_box(run());
        work as f64 / start.elapsed().as_secs_f64()
    };
    (0..3).map(timed).fold(0.0, f64::max)
}

/// Independent multiply-adds on registers: what the processor can do at best.
#[allow(clippy::redundant_closure, reason = "the closure carries the attribute")]
fn peak_flops() -> f64 {
    const STEPS: usize = 20_000_000;
    const LANES: usize = 12 * 16;
    #[inline(always)]
    fn run() -> [f32; LANES] {
        let (mut values, factor) = (black_box([1.0_f32; LANES]), black_box(0.5));
        for _ in 0..STEPS {
            for value in &mut values {
                *value = value.mul_add(factor, factor);
            }
        }
        values
    }
    rate(2 * LANES * STEPS, || {
        lexfill::linalg::vectorised(
            #[inline(always)]
            || run(),
        )
    })
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("the only pool");
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut matrix =
        |rows| Matrix::from_shape_simple_fn((rows, DIMENSION), || random.random_range(-1.0..1.0));
    let (queries, candidates, square) = (matrix(3072), matrix(100_000), matrix(DIMENSION));
    let (codes, bias) = (OwnedCodes::of(&candidates), vec![0.0; candidates.nrows()]);
    println!("peak_flops\t{:.0}", peak_flops());
    println!(
        "product_flops\t{:.0}",
        rate(2 * queries.len() * DIMENSION, || product(queries.view(), square.view()))
    );
    println!(
        "search_ops\t{:.0}",
        rate(2 * queries.len() * candidates.nrows(), || nearest(&queries, codes.view(), &bias, 10))
    );

    // As many links as a large Wikipedia gives: a source and a target column a row, and identities.
    let links = 50_000;
    let cells: Vec<(u32, u32)> = (0..links)
        .flat_map(|link| [(link, link), (link, links + link), (links + link, links + link)])
        .collect();
    let size = 2 * links as usize;
    println!(
        "bpr_updates\t{:.0}",
        rate(bpr::EPOCHS * cells.len(), || bpr::fit(cells.clone(), size, size, 1, &Silent))
    );
}
