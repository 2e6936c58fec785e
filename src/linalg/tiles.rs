//! Products of a few queries with one panel of candidates, in whole numbers. Every version
//! gives exactly the same sums.

pub const GROUP: usize = 4;
pub const PANEL_ROWS: usize = 64;
/// With 64 candidates, this many queries fill AVX-512's registers.
pub const TILE_QUERIES: usize = 6;
/// AVX2 sums this many groups in 16 bits: the first two values of each, and apart the last two.
pub const RUN: usize = 3;
/// The most that a query's values of one sign may add up to in such a sum; a candidate's reach 127.
pub const RUN_LIMIT: i16 = i16::MAX / 127;

/// The same four dimensions of each query, and of each candidate.
pub type QueryGroup = [[i8; GROUP]; TILE_QUERIES];
pub type PanelGroup = [[u8; GROUP]; PANEL_ROWS];
pub type Sums = [[i32; PANEL_ROWS]; TILE_QUERIES];
/// It takes a panel to multiply, and one to fetch from memory meanwhile.
pub type Kernel = fn(&[QueryGroup], [&[PanelGroup]; 2], &mut Sums);

/// The versions that this processor can run, fastest first.
pub fn kernels() -> Vec<Kernel> {
    let mut kernels: Vec<Kernel> = Vec::new();
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    {
        // SAFETY: each function is offered only where its instructions were just detected.
        if cfg!(feature = "avx512")
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vnni")
        {
            kernels.push(|queries, panel, sums| unsafe { x86::vnni(queries, panel, sums) });
        }
        if is_x86_feature_detected!("avx2") {
            kernels.push(|queries, panel, sums| unsafe { x86::avx2(queries, panel, sums) });
        }
    }
    kernels.push(portable);
    kernels
}

/// Asks for bytes that will be needed soon.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn fetch(bytes: &[u8]) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    for byte in bytes.iter().step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 has the instruction, and it is only a hint.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(byte).cast()) };
    }
}

fn portable(queries: &[QueryGroup], [panel, _]: [&[PanelGroup]; 2], sums: &mut Sums) {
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

    use super::{PanelGroup, QueryGroup, RUN, Sums, TILE_QUERIES};

    #[target_feature(enable = "avx512f,avx512vnni")]
    pub fn vnni(queries: &[QueryGroup], [panel, next]: [&[PanelGroup]; 2], sums: &mut Sums) {
        let mut next = next.chunks(1);
        let mut totals = [[_mm512_setzero_si512(); 4]; TILE_QUERIES];
        for (queries, candidates) in queries.iter().zip(panel) {
            fetch(next.next());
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

    /// Sixteen registers hold an eighth of the panel's sums at a time. Widening a sum costs as much
    /// as a product does, so each run is first summed in 16 bits.
    #[target_feature(enable = "avx2")]
    pub fn avx2(queries: &[QueryGroup], [panel, next]: [&[PanelGroup]; 2], sums: &mut Sums) {
        let mut next = next.chunks(panel.len() / 8 + 1);
        let ((query_runs, query_rest), (panel_runs, panel_rest)) =
            (queries.as_chunks::<RUN>(), panel.as_chunks::<RUN>());
        for part in 0..8 {
            fetch(next.next());
            let mut totals = [_mm256_setzero_si256(); TILE_QUERIES];
            for (queries, panel) in query_runs.iter().zip(panel_runs) {
                add_run(queries, panel, part, &mut totals);
            }
            add_run(query_rest, panel_rest, part, &mut totals);
            for query in 0..TILE_QUERIES {
                cast_mut::<_, [[i32; 8]; 8]>(&mut sums[query])[part] = cast(totals[query]);
            }
        }
    }

    #[inline(always)]
    fn fetch(groups: Option<&[PanelGroup]>) {
        super::fetch(bytemuck::cast_slice(groups.unwrap_or_default()));
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn add_run(
        queries: &[QueryGroup],
        panel: &[PanelGroup],
        part: usize,
        totals: &mut [__m256i; TILE_QUERIES],
    ) {
        for query in 0..TILE_QUERIES {
            let mut narrow = _mm256_setzero_si256();
            for (queries, candidates) in queries.iter().zip(panel) {
                let candidates: __m256i = cast(cast_ref::<_, [[u8; 32]; 8]>(candidates)[part]);
                let pairs = _mm256_maddubs_epi16(candidates, _mm256_set1_epi32(cast(queries[query])));
                narrow = _mm256_add_epi16(narrow, pairs);
            }
            totals[query] = _mm256_add_epi32(totals[query], _mm256_madd_epi16(narrow, _mm256_set1_epi16(1)));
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
            (0..77).map(|_| from_fn(|_| from_fn(|_| random.random_range(-43..=43)))).collect();
        let mut panel: Vec<PanelGroup> =
            (0..77).map(|_| from_fn(|_| from_fn(|_| random.random_range(1..=127)))).collect();
        // A run at each limit: 127 + 127 + 2 + 2.
        assert_eq!(RUN_LIMIT, 258);
        for (group, value) in queries.iter_mut().zip([127, 2, 0, -127, -2, 0]) {
            *group = [[value; GROUP]; TILE_QUERIES];
        }
        panel[..2 * RUN].fill([[127; GROUP]; PANEL_ROWS]);
        let run = |kernel: Kernel| {
            let mut sums = [[-1; PANEL_ROWS]; TILE_QUERIES];
            kernel(&queries, [&panel, &panel], &mut sums);
            sums
        };
        kernels().into_iter().for_each(|kernel| assert_eq!(run(kernel), run(portable)));
    }
}
