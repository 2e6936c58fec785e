//! The search's innermost loop: the integer dot products of 6 queries with 64 rows.
//!
//! The 6 queries are a *tile* and the 64 rows are a *panel*. Both hold vectors that are quantised to one
//! byte, a *code*, for each dimension (see `codes.rs`). They are cut into *groups* of four dimensions,
//! because one instruction multiplies four pairs of bytes and adds them up. There is a kernel for AVX-512,
//! one for AVX2 and a portable one. All give exactly the same sums, provided that the codes obey
//! [`RUN_LIMIT`].

/// A group has this many dimensions.
pub const GROUP_SIZE: usize = 4;
/// A panel has this many rows.
pub const PANEL_ROWS: usize = 64;
/// A tile has this many queries. Their sums with one panel take 24 of AVX-512's 32 registers.
pub const TILE_QUERIES: usize = 6;
/// The AVX2 kernel adds up a *run* of this many groups in 16 bits before it widens the sums. A run has
/// two sums: one over the first two dimensions of each group, and one over the last two.
pub const GROUPS_PER_RUN: usize = 3;
/// One 16-bit sum of a run takes six codes of a query: two from each of three groups. The positive ones may
/// add up to this much, and so may the magnitudes of the negative ones. More could overflow, since each is
/// multiplied by a row's code, which is stored with an offset and lies between 1 and 127.
pub const RUN_LIMIT: i16 = i16::MAX / 127;

/// The same four dimensions of each query in a tile.
pub type TileGroup = [[i8; GROUP_SIZE]; TILE_QUERIES];
/// The same four dimensions of each row in a panel.
pub type PanelGroup = [[u8; GROUP_SIZE]; PANEL_ROWS];
/// The dot product of each query in a tile with each row in a panel.
pub type Sums = [[i32; PANEL_ROWS]; TILE_QUERIES];
/// A kernel multiplies `tile` with `panel`, which must have equally many groups, and overwrites `sums`.
/// Meanwhile a SIMD kernel prefetches `next_panel`, which may be empty.
pub type Kernel = fn(tile: &[TileGroup], panel: &[PanelGroup], next_panel: &[PanelGroup], sums: &mut Sums);

/// The kernels that this processor can run, fastest first.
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
            kernels.push(|tile, panel, next, sums| unsafe { x86::avx512(tile, panel, next, sums) });
        }
        if is_x86_feature_detected!("avx2") {
            kernels.push(|tile, panel, next, sums| unsafe { x86::avx2(tile, panel, next, sums) });
        }
    }
    kernels.push(portable);
    kernels
}

/// The kernel for any processor. It also defines what the others must compute.
fn portable(tile: &[TileGroup], panel: &[PanelGroup], _next_panel: &[PanelGroup], sums: &mut Sums) {
    *sums = [[0; PANEL_ROWS]; TILE_QUERIES];
    for (queries, rows) in tile.iter().zip(panel) {
        for (query, sums) in queries.iter().zip(sums.iter_mut()) {
            for (row, sum) in rows.iter().zip(sums) {
                let product = |dimension: usize| i32::from(row[dimension]) * i32::from(query[dimension]);
                *sum = sum.wrapping_add(product(0) + product(1) + product(2) + product(3));
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_mut, cast_ref};

    use super::{GROUPS_PER_RUN, PanelGroup, Sums, TILE_QUERIES, TileGroup};
    use crate::linalg::simd::prefetch;

    /// A [`PanelGroup`] fills this many AVX-512 registers, with 16 rows in each.
    const AVX512_REGISTERS: usize = 4;
    /// A [`PanelGroup`] fills this many AVX2 registers, with 8 rows in each.
    const AVX2_REGISTERS: usize = 8;

    /// The kernel for AVX-512, whose VNNI instruction multiplies a group and adds it to a 32-bit sum.
    #[target_feature(enable = "avx512f,avx512vnni")]
    pub fn avx512(tile: &[TileGroup], panel: &[PanelGroup], next_panel: &[PanelGroup], sums: &mut Sums) {
        let mut to_prefetch = next_panel.chunks(1);
        let mut totals = [[_mm512_setzero_si512(); AVX512_REGISTERS]; TILE_QUERIES];
        for (queries, rows) in tile.iter().zip(panel) {
            prefetch_groups(to_prefetch.next());
            let rows: [__m512i; AVX512_REGISTERS] = cast(*rows);
            for query in 0..TILE_QUERIES {
                let values = _mm512_set1_epi32(cast(queries[query]));
                for register in 0..AVX512_REGISTERS {
                    totals[query][register] =
                        _mm512_dpbusd_epi32(totals[query][register], rows[register], values);
                }
            }
        }
        *sums = cast(totals);
    }

    /// The kernel for AVX2. With only sixteen registers, it makes eight passes, each for 8 rows of the panel.
    /// Widening a sum costs as much as a product does, so each run is first summed in 16 bits.
    #[target_feature(enable = "avx2")]
    pub fn avx2(tile: &[TileGroup], panel: &[PanelGroup], next_panel: &[PanelGroup], sums: &mut Sums) {
        let mut to_prefetch = next_panel.chunks(panel.len() / AVX2_REGISTERS + 1);
        let (tile_runs, tile_rest) = tile.as_chunks::<GROUPS_PER_RUN>();
        let (panel_runs, panel_rest) = panel.as_chunks::<GROUPS_PER_RUN>();
        for pass in 0..AVX2_REGISTERS {
            prefetch_groups(to_prefetch.next());
            let mut totals = [_mm256_setzero_si256(); TILE_QUERIES];
            for (tile_run, panel_run) in tile_runs.iter().zip(panel_runs) {
                add_run(tile_run, panel_run, pass, &mut totals);
            }
            add_run(tile_rest, panel_rest, pass, &mut totals);
            for query in 0..TILE_QUERIES {
                cast_mut::<_, [[i32; 8]; AVX2_REGISTERS]>(&mut sums[query])[pass] = cast(totals[query]);
            }
        }
    }

    #[inline(always)]
    fn prefetch_groups(groups: Option<&[PanelGroup]>) {
        prefetch(bytemuck::cast_slice(groups.unwrap_or_default()));
    }

    /// Adds one run's products to `totals`, for each query and the 8 rows of this pass.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn add_run(
        tile_run: &[TileGroup],
        panel_run: &[PanelGroup],
        pass: usize,
        totals: &mut [__m256i; TILE_QUERIES],
    ) {
        for query in 0..TILE_QUERIES {
            let mut short_sums = _mm256_setzero_si256();
            for (queries, rows) in tile_run.iter().zip(panel_run) {
                let rows: __m256i = cast(cast_ref::<_, [[u8; 32]; AVX2_REGISTERS]>(rows)[pass]);
                let pairs = _mm256_maddubs_epi16(rows, _mm256_set1_epi32(cast(queries[query])));
                short_sums = _mm256_add_epi16(short_sums, pairs);
            }
            // Multiplying by one and adding neighbours joins a row's two sums, in 32 bits.
            totals[query] =
                _mm256_add_epi32(totals[query], _mm256_madd_epi16(short_sums, _mm256_set1_epi16(1)));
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
        // Six codes of up to 43 stay within the limit. 77 groups leave a last run that is not full.
        let mut queries: Vec<TileGroup> =
            (0..77).map(|_| from_fn(|_| from_fn(|_| random.random_range(-43..=43)))).collect();
        let mut panel: Vec<PanelGroup> =
            (0..77).map(|_| from_fn(|_| from_fn(|_| random.random_range(1..=127)))).collect();
        // The first run reaches the limit with positive codes, and the second with negative ones: each 16-bit
        // sum takes 127 + 127 + 2 + 2 + 0 + 0, and the rows have their highest code.
        assert_eq!(RUN_LIMIT, 258);
        for (group, value) in queries.iter_mut().zip([127, 2, 0, -127, -2, 0]) {
            *group = [[value; GROUP_SIZE]; TILE_QUERIES];
        }
        panel[..2 * GROUPS_PER_RUN].fill([[127; GROUP_SIZE]; PANEL_ROWS]);
        let run = |kernel: Kernel| {
            let mut sums = [[-1; PANEL_ROWS]; TILE_QUERIES];
            kernel(&queries, &panel, &panel, &mut sums);
            sums
        };
        for kernel in kernels() {
            assert_eq!(run(kernel), run(portable));
        }
    }
}
