//! Products of a few queries with one panel of candidates, in whole numbers. Every version
//! gives exactly the same sums.

pub const GROUP: usize = 4;
pub const PANEL_ROWS: usize = 64;
/// With 64 candidates, this many queries fill AVX-512's registers.
pub const TILE_QUERIES: usize = 6;

/// The same four dimensions of each query, and of each candidate.
pub type QueryGroup = [[i8; GROUP]; TILE_QUERIES];
pub type PanelGroup = [[u8; GROUP]; PANEL_ROWS];
pub type Sums = [[i32; PANEL_ROWS]; TILE_QUERIES];
pub type Kernel = fn(&[QueryGroup], &[PanelGroup], &mut Sums);

/// The versions that this processor can run, fastest first.
pub fn kernels() -> Vec<Kernel> {
    let mut kernels: Vec<Kernel> = Vec::new();
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    {
        // SAFETY: each function is offered only where its instructions were just detected.
        if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni") {
            kernels.push(|queries, panel, sums| unsafe { x86::vnni(queries, panel, sums) });
        }
        if is_x86_feature_detected!("avx2") {
            kernels.push(|queries, panel, sums| unsafe { x86::avx2(queries, panel, sums) });
        }
    }
    kernels.push(portable);
    kernels
}

fn portable(queries: &[QueryGroup], panel: &[PanelGroup], sums: &mut Sums) {
    *sums = [[0; PANEL_ROWS]; TILE_QUERIES];
    for (queries, candidates) in queries.iter().zip(panel) {
        for (query, sums) in queries.iter().zip(sums.iter_mut()) {
            for (candidate, sum) in candidates.iter().zip(sums) {
                let product = |at: usize| i32::from(candidate[at]) * i32::from(query[at]);
                *sum = sum.wrapping_add(product(0) + product(1) + product(2) + product(3));
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_mut, cast_ref};

    use super::{PanelGroup, QueryGroup, Sums, TILE_QUERIES};

    #[target_feature(enable = "avx512f,avx512vnni")]
    pub fn vnni(queries: &[QueryGroup], panel: &[PanelGroup], sums: &mut Sums) {
        let mut totals = [[_mm512_setzero_si512(); 4]; TILE_QUERIES];
        for (queries, candidates) in queries.iter().zip(panel) {
            let candidates: [__m512i; 4] = cast(*candidates);
            for query in 0..TILE_QUERIES {
                let values = _mm512_set1_epi32(cast(queries[query]));
                for part in 0..4 {
                    totals[query][part] = _mm512_dpbusd_epi32(totals[query][part], candidates[part], values);
                }
            }
        }
        *sums = cast(totals);
    }

    /// Sixteen registers hold an eighth of the panel's sums at a time.
    #[target_feature(enable = "avx2")]
    pub fn avx2(queries: &[QueryGroup], panel: &[PanelGroup], sums: &mut Sums) {
        let ones = _mm256_set1_epi16(1);
        for part in 0..8 {
            let mut totals = [_mm256_setzero_si256(); TILE_QUERIES];
            for (queries, candidates) in queries.iter().zip(panel) {
                let candidates: __m256i = cast(cast_ref::<_, [[u8; 32]; 8]>(candidates)[part]);
                for query in 0..TILE_QUERIES {
                    let pairs = _mm256_maddubs_epi16(candidates, _mm256_set1_epi32(cast(queries[query])));
                    totals[query] = _mm256_add_epi32(totals[query], _mm256_madd_epi16(pairs, ones));
                }
            }
            for query in 0..TILE_QUERIES {
                cast_mut::<_, [[i32; 8]; 8]>(&mut sums[query])[part] = cast(totals[query]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn every_kernel_equals_the_portable_one() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut queries: Vec<QueryGroup> =
            (0..75).map(|_| from_fn(|_| from_fn(|_| random.random_range(-127..=127)))).collect();
        let mut panel: Vec<PanelGroup> =
            (0..75).map(|_| from_fn(|_| from_fn(|_| random.random_range(1..=127)))).collect();
        // The extremes, which would saturate with one bit more.
        (queries[0], queries[1]) = ([[127; GROUP]; TILE_QUERIES], [[-127; GROUP]; TILE_QUERIES]);
        panel[..2].fill([[127; GROUP]; PANEL_ROWS]);
        let run = |kernel: Kernel| {
            let mut sums = [[-1; PANEL_ROWS]; TILE_QUERIES];
            kernel(&queries, &panel, &mut sums);
            sums
        };
        kernels().into_iter().for_each(|kernel| assert_eq!(run(kernel), run(portable)));
    }
}
