//! Nearly every number of a vector file is a short decimal. Reading its eight bytes as one word,
//! without a branch for each digit, is several times as fast as a general parser.

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const POWERS_OF_TEN: [f32; 8] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

/// The value and the length of a number such as `-0.12345`, with up to seven digits and a space
/// after it. Its digits and their divisor are exact as floats, so the quotient is rounded rightly.
#[inline(always)]
pub(super) fn short_decimal(text: &[u8]) -> Option<(f32, usize)> {
    let text: &[u8; 10] = text.first_chunk()?;
    let sign = usize::from(text[0] == b'-');
    let values = u64::from_le_bytes(*text[sign..].first_chunk()?) ^ (EACH_BYTE * u64::from(b'0'));
    let non_digits = (values.wrapping_add(EACH_BYTE * (0x80 - 10)) | values) & (EACH_BYTE * 0x80);
    let [point, end] = [non_digits, non_digits & non_digits.wrapping_sub(1)]
        .map(|marks| marks.trailing_zeros() as usize / 8);
    if point == 0 || text[sign + point] != b'.' || text[sign + end] != b' ' {
        return None;
    }
    // The point is closed up, and zeros fill in before the digits. Then neighbours are joined.
    let before_point = (1 << (8 * point)) - 1;
    let digits = (values & before_point | values >> 8 & !before_point) << (8 * (9 - end));
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    let whole = fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32;
    let magnitude = whole as f32 / POWERS_OF_TEN[end - 1 - point];
    Some((f32::from_bits(magnitude.to_bits() | (sign as u32) << 31), sign + end))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..crate::testing::seeded() })]

        #[test]
        fn agrees_with_the_standard_parser(number in "-?[0-9]{0,4}[.,é]?[0-9]{0,7}(e-2)?") {
            let is_short = number.trim_start_matches('-').len() <= 8 && number.contains('.') && !number.contains('e') && !number.trim_start_matches('-').starts_with('.');
            let expected = number.parse().ok().filter(|_| is_short).map(|value| (value, number.len()));
            prop_assert_eq!(short_decimal(format!("{number} 0.1234567").as_bytes()), expected);
        }
    }
}
