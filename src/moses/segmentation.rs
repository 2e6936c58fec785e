//! Reads a translation that the decoder has printed with `-report-segmentation`.
//!
//! Each target phrase is then followed by the positions of its source words, as in `the house |0-1| is |2-2|`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::text::tokens;

/// Matches a mark that is a token of its own, with the space after it. Group 1 is the space before it.
static MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)(^|[ \t])\|[0-9]+-[0-9]+\|(?:[ \t\r]|$)").expect("a valid pattern"));

/// A translated sentence.
pub struct SegmentedLine<'a> {
    /// The target tokens, without the marks.
    pub words: Vec<&'a str>,
    /// The phrases in the order of the translation. A line without marks has none.
    pub phrases: Vec<PhrasePair>,
}

/// The positions of a phrase in the source sentence, and those of its translation.
pub struct PhrasePair {
    pub source: Range<usize>,
    pub target: Range<usize>,
}

impl<'a> SegmentedLine<'a> {
    pub fn parse(line: &'a str) -> Self {
        let mut segmented = Self { words: Vec::new(), phrases: Vec::new() };
        let mut phrase_start = 0;
        for token in tokens(line) {
            let Some(source) = marked_positions(token) else {
                segmented.words.push(token);
                continue;
            };
            segmented.phrases.push(PhrasePair { source, target: phrase_start..segmented.words.len() });
            phrase_start = segmented.words.len();
        }
        segmented
    }
}

fn marked_positions(token: &str) -> Option<Range<usize>> {
    let (first, last) = token.strip_prefix('|')?.strip_suffix('|')?.split_once('-')?;
    Some(first.parse().ok()?..last.parse::<usize>().ok()?.checked_add(1)?)
}

/// Whether a text has a token that looks like a mark. The decoder might copy it, so the marks in its
/// translation could not be told from the words.
pub fn has_marks(text: &[u8]) -> bool {
    MARK.is_match(text)
}

/// Whether a line was printed with `-report-segmentation-enriched`, whose marks start as in `|0-1,wa=0-0`.
pub fn has_enriched_marks(line: &str) -> bool {
    tokens(line).any(|token| token.starts_with('|') && token.contains(",wa="))
}

/// Returns the translation as the decoder would have printed it without `-report-segmentation`.
pub fn without_marks(translation: &[u8]) -> Vec<u8> {
    MARK.replace_all(translation, b"$1").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_give_the_phrases_and_can_be_taken_out() {
        let line = "is |2-2| the |x| house |0-1| ";
        let segmented = SegmentedLine::parse(line);
        assert_eq!(segmented.words, ["is", "the", "|x|", "house"]);
        let phrases: Vec<_> = segmented.phrases.into_iter().map(|pair| (pair.source, pair.target)).collect();
        assert_eq!(phrases, [(2..3, 0..1), (0..2, 1..4)]);

        assert_eq!(
            without_marks(format!("{line}\n\na|1-2| |0-0| \n").as_bytes()),
            b"is the |x| house \n\na|1-2| \n"
        );
        assert!(has_marks(b"see\n|3-4|\n") && !has_marks(b"see a|3-4|"));
    }
}
