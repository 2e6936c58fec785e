//! Parses a short decimal number such as "-0.12345" several times as fast as a general parser.
//!
//! Nearly every number in a text file of vectors has this form. The eight bytes after any minus sign are
//! loaded into one `u64`, and all digits are handled at once with integer arithmetic, without a branch for
//! each. The technique is known as SWAR, "SIMD within a register". The first of these bytes is the lowest of
//! the `u64`.

/// Multiplying a byte by this repeats it in all eight bytes.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// The divisor for each number of digits after the point.
const POWERS_OF_TEN: [f32; 8] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

/// Returns the value and the length in bytes of the number that starts `text`.
///
/// The number may start with a minus sign. It must have a point with a digit before it, at most seven digits
/// in all, and a space after it. `text` must have at least ten bytes. Otherwise this returns `None`, and the
/// caller needs a general parser. The value is correctly rounded, since it is the digits as an integer
/// divided by a power of ten, and both are exact as floats.
#[inline(always)]
pub(super) fn parse_short_decimal(text: &[u8]) -> Option<(f32, usize)> {
    let text: &[u8; 10] = text.first_chunk()?;
    let sign_length = usize::from(text[0] == b'-');
    // Each digit's byte becomes its value from 0 to 9. Any other byte becomes 10 or more.
    let values = u64::from_le_bytes(*text[sign_length..].first_chunk()?) ^ (EACH_BYTE * u64::from(b'0'));

    // This sets the top bit of each byte of 10 or more. The first such byte must be the point, and the second
    // the space. `point` and `end` are their positions, not counting the sign. Where the eight bytes have no
    // such byte, the position is 8, which is that of the space after seven digits and a point.
    let non_digits = (values.wrapping_add(EACH_BYTE * (0x80 - 10)) | values) & (EACH_BYTE * 0x80);
    let later_non_digits = non_digits & non_digits.wrapping_sub(1);
    let point = non_digits.trailing_zeros() as usize / 8;
    let end = later_non_digits.trailing_zeros() as usize / 8;
    if point == 0 || text[sign_length + point] != b'.' || text[sign_length + end] != b' ' {
        return None;
    }

    // The digits after the point move one byte towards the start, over the point. That leaves `end - 1`
    // digits. The last shift puts zeros before them to make eight, and drops the bytes after the number.
    let before_point = (1 << (8 * point)) - 1;
    let digits = (values & before_point | values >> 8 & !before_point) << (8 * (9 - end));
    // Adjacent digits are joined into four numbers below 100, those into two below 10,000, and those into
    // one.
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    let integer = fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32;

    let magnitude = integer as f32 / POWERS_OF_TEN[end - 1 - point];
    let sign_bit = (sign_length as u32) << 31;
    Some((f32::from_bits(magnitude.to_bits() | sign_bit), sign_length + end))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..crate::testing::seeded() })]

        #[test]
        fn agrees_with_the_standard_parser(number in "-?[0-9]{0,4}[.,é]?[0-9]{0,7}(e-2)?") {
            let unsigned = number.trim_start_matches('-');
            let is_short =
                unsigned.len() <= 8 && unsigned.contains('.') && !unsigned.starts_with('.') && !unsigned.contains('e');
            // A long number gives `None`, and so does one that the standard parser rejects, as with "," or
            // "é".
            let expected = number.parse().ok().filter(|_| is_short).map(|value| (value, number.len()));
            prop_assert_eq!(parse_short_decimal(format!("{number} 0.1234567").as_bytes()), expected);
        }
    }
}
