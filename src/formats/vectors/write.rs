//! Writes word vectors in word2vec's text or binary format, for `lexfill export`.
//!
//! A file is one call of [`write_header`], and then the bytes of [`push_row`] for each word.

use std::io::{self, Write};

/// One of word2vec's formats.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    /// A word and its numbers on each line
    Text,
    /// Each number as four bytes
    Binary,
}

/// Writes the first line, which is the same in both formats.
pub fn write_header(out: &mut impl Write, rows: usize, dimension: usize) -> io::Result<()> {
    writeln!(out, "{rows} {dimension}")
}

/// Appends a word and its vector. Other programs end a word at a space, so a space or a tab in it becomes `_`.
/// As text, each number has five decimals. In binary, it is an `f32` in this machine's byte order.
pub fn push_row(bytes: &mut Vec<u8>, format: Format, word: &str, vector: &[f32]) {
    bytes.extend(word.replace([' ', '\t'], "_").as_bytes());
    match format {
        Format::Text => vector.iter().for_each(|&value| push_number(bytes, value)),
        Format::Binary => {
            bytes.push(b' ');
            bytes.extend(bytemuck::cast_slice::<f32, u8>(vector));
        }
    }
    bytes.push(b'\n');
}

/// Appends a space and a number with five decimals. Nearly all numbers have one digit before the point, and
/// for those, taking the digits from an integer is several times as fast as `format!`.
fn push_number(bytes: &mut Vec<u8>, value: f32) {
    let scaled = (f64::from(value.abs()) * 1e5).round_ties_even();
    if !(0.0..1e6).contains(&scaled) {
        return bytes.extend(format!(" {value:.5}").as_bytes());
    }
    let digits = [100_000, 10_000, 1000, 100, 10, 1].map(|place| b'0' + (scaled as u32 / place % 10) as u8);
    bytes.extend(if value.is_sign_negative() { &b" -"[..] } else { b" " });
    bytes.extend([digits[0], b'.']);
    bytes.extend(&digits[1..]);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn numbers_are_printed_as_the_standard_library_prints_them(small in -11f32..11.0, any: f32) {
            for value in [small, any, -0.0, 1.0 / 64.0, 9.999_999] {
                let mut bytes = Vec::new();
                push_number(&mut bytes, value);
                prop_assert_eq!(String::from_utf8(bytes).unwrap(), format!(" {value:.5}"));
            }
        }
    }
}
