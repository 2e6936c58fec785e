//! Prints scores with six significant digits, as Moses does, and without trailing zeros: "0.666667", "1" or
//! "1.23457e-7".

/// A number nearer to zero than this is printed with an exponent, unless it is zero. No other number is.
const SCIENTIFIC_BELOW: f32 = 1e-4;
const SIGNIFICANT_DIGITS: i32 = 6;

/// Prints a number with six significant digits. Reading it back and printing it again gives the same text.
pub fn decimal(value: f32) -> String {
    let rounded = rounded(value);
    if rounded != 0.0 && rounded.abs() < SCIENTIFIC_BELOW {
        format!("{rounded:e}")
    } else {
        rounded.to_string()
    }
}

/// Rounds a number to six significant digits, which gives the value that reading the text of [`decimal`]
/// would give.
pub fn rounded(value: f32) -> f32 {
    if !value.is_normal() {
        return value;
    }
    let exact = f64::from(value);
    let factor = 10_f64.powi(SIGNIFICANT_DIGITS - 1 - exact.abs().log10().floor() as i32);
    ((exact * factor).round_ties_even() / factor) as f32
}

/// Prints each number as [`decimal`] does, with a separator between them.
pub fn decimals(values: impl IntoIterator<Item = f32>, separator: &str) -> String {
    join_decimals(&mut values.into_iter(), separator)
}

/// The work of [`decimals`], which is not generic so that it is compiled only once.
fn join_decimals(values: &mut dyn Iterator<Item = f32>, separator: &str) -> String {
    let mut joined = String::new();
    let mut last_value = f32::NAN;
    let mut last_text = String::new();
    for value in values {
        // Printing is slow, and a line's scores are often equal.
        if value != last_value {
            last_value = value;
            last_text = decimal(value);
        }
        if !joined.is_empty() {
            joined.push_str(separator);
        }
        joined.push_str(&last_text);
    }
    joined
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn decimals_have_six_digits() {
        let printed = [1.0, 0.0, 2.0 / 3.0, 1.234_567_8e-7, -1234.5678].map(decimal);
        assert_eq!(printed, ["1", "0", "0.666667", "1.23457e-7", "-1234.57"]);
        assert_eq!(decimals([0.5, 0.5, 2.0], " "), "0.5 0.5 2");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn decimals_survive_reading(exponent in -80f32..0.0) {
            let text = decimal(exponent.exp());
            prop_assert_eq!(decimal(text.parse().unwrap()), text);
        }
    }
}
