//! The inner loops on one thread, as lines of `name<TAB>rate`. `benches/peers.py` reads them.

use std::hint::black_box;
use std::time::Instant;

use lexfill::Silent;
use lexfill::kernels::{self as bpr, Matrix, OwnedCodes, Sketch, nearest, product};
use pulp::{Arch, Simd, WithSimd};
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
struct PeakFlops;

impl WithSimd for PeakFlops {
    type Output = f64;

    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        const STEPS: usize = 100_000_000;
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

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("the only pool");
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut matrix =
        |rows| Matrix::from_shape_simple_fn((rows, DIMENSION), || random.random_range(-1.0..1.0));
    let (queries, candidates, square) = (matrix(3072), matrix(100_000), matrix(DIMENSION));
    let (codes, bias) = (OwnedCodes::of(&candidates, Sketch::Whole), vec![0.0; candidates.nrows()]);
    println!("peak_flops\t{:.0}", Arch::new().dispatch(PeakFlops));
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
