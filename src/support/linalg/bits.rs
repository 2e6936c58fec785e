//! Finding the sets of 64 bits that overlap a given one.

use super::vectorised;

/// The rows whose bits in common with `wanted` are at least three quarters as many as those that differ.
pub fn overlapping(sets: &[u64], wanted: u64) -> Vec<usize> {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    if cfg!(feature = "avx512") && is_x86_feature_detected!("avx512vpopcntdq") {
        #[target_feature(enable = "avx512vpopcntdq")]
        fn with_vector_counts(sets: &[u64], wanted: u64) -> Vec<usize> {
            scan(sets, wanted)
        }
        // SAFETY: the instructions were just detected.
        return unsafe { with_vector_counts(sets, wanted) };
    }
    vectorised(
        #[inline(always)]
        || scan(sets, wanted),
    )
}

#[inline(always)]
fn scan(sets: &[u64], wanted: u64) -> Vec<usize> {
    let mut rows = Vec::new();
    for (run, sets) in sets.chunks(64).enumerate() {
        let mut close = 0_u64;
        for (at, &other) in sets.iter().enumerate() {
            let [common, differing] =
                [wanted & other, wanted ^ other].map(|bits| u64::from(bits.count_ones()));
            close |= u64::from(4 * common >= 3 * differing) << at;
        }
        while close != 0 {
            rows.push(run * 64 + close.trailing_zeros() as usize);
            close &= close - 1;
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]

        #[test]
        fn the_fast_and_the_portable_scan_equal_a_count_of_bits(sets in prop::collection::vec(any::<u64>(), 0..300), wanted: u64) {
            let count = |bits: u64| (0..64).filter(|at| bits >> at & 1 == 1).count();
            let expected: Vec<usize> = (0..sets.len()).filter(|&row| 4 * count(sets[row] & wanted) >= 3 * count(sets[row] ^ wanted)).collect();
            prop_assert_eq!(&overlapping(&sets, wanted), &expected);
            prop_assert_eq!(scan(&sets, wanted), expected);
        }
    }
}
