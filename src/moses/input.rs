//! A line of input, as the decoder splits it into words.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::tokens;

static SEGMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)^\s*<seg(?: [^>]*)?>(.*)</seg>\s*$").expect("a valid pattern"));

/// The words that Moses looks up: without a `<seg>` wrapper, `*EPS*` and surplus factors.
pub fn words<'a>(line: &'a str, factor_delimiter: &'a str) -> impl Iterator<Item = &'a str> {
    let line = line.trim_ascii();
    let inner =
        line.starts_with('<').then(|| SEGMENT.captures(line)).flatten().and_then(|found| found.get(1));
    let words = tokens(inner.map_or(line, |inner| inner.as_str()))
        .map(move |token| first_factor(token, factor_delimiter));
    words.filter(|word| !word.is_empty() && *word != "*EPS*")
}

pub fn first_factor<'a>(token: &'a str, delimiter: &str) -> &'a str {
    if delimiter.is_empty() { token } else { token.split_once(delimiter).map_or(token, |(first, _)| first) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrappers_and_factors_are_no_words() {
        for line in ["<seg id=\"3\"> das|ART *EPS* Haus </seg>", "<seg>das Haus</seg>", "das\tHaus\r"] {
            assert_eq!(words(line, "|").collect::<Vec<_>>(), ["das", "Haus"], "{line}");
        }
    }
}
