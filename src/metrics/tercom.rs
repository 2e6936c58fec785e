//! TER as a metric, with the ways in which tercom prepares a line.

use super::ter::edits;
use super::tokenize::{Numbering, is_blank, isolate, normalise_for_ter, words};
use super::{Metric, Setting, case_setting, yes_or_no};

/// Its counts are the fewest edits to any reference, and the references' mean length.
#[derive(Clone, Copy, Default)]
pub struct Ter {
    pub is_cased: bool,
    pub is_normalised: bool,
    pub drops_punctuation: bool,
    /// The two before apply to Chinese characters and their punctuation too.
    pub is_asian: bool,
}

impl Ter {
    fn prepare(&self, line: &str) -> String {
        let line = line.trim_end_matches(is_blank);
        let mut line = if self.is_cased { line.to_owned() } else { line.to_lowercase() };
        if self.is_normalised {
            line = isolate(&normalise_for_ter(&line), |character| {
                self.is_asian && (is_ideograph(character) || is_asian_mark(character))
            });
        }
        if self.drops_punctuation {
            line.retain(|character| {
                !(".,?:;!\"()".contains(character) || (self.is_asian && is_asian_mark(character)))
            });
        }
        line
    }
}

fn is_ideograph(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{2eff}' | '\u{31c0}'..='\u{31ef}' | '\u{3200}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{fe30}'..='\u{fe4f}')
}

fn is_asian_mark(character: char) -> bool {
    matches!(character, '〈'..='】' | '〔'..='〟' | '｡'..='･')
        || "、。・．，？：；！＂（）".contains(character)
}

impl Metric for Ter {
    fn name(&self) -> String {
        "TER".into()
    }

    fn settings(&self) -> Vec<Setting> {
        let switches = [
            ("norm", "nr", self.is_normalised),
            ("punct", "pn", !self.drops_punctuation),
            ("asian", "as", self.is_asian),
        ];
        [case_setting(!self.is_cased), ("tok", "t", "tercom".into())]
            .into_iter()
            .chain(switches.map(|(long, short, is_on)| (long, short, yes_or_no(is_on))))
            .collect()
    }

    fn width(&self) -> usize {
        2
    }

    fn count(&self, hypothesis: &str, references: &[&str], counts: &mut [f64]) {
        // sacreBLEU prepares a reference twice, which normalising does not leave as it is.
        let again = |line: String| {
            if self.is_normalised { self.prepare(&words(&line).collect::<Vec<_>>().join(" ")) } else { line }
        };
        let (hypothesis, references) = (
            self.prepare(hypothesis),
            references.iter().map(|line| again(self.prepare(line))).collect::<Vec<_>>(),
        );
        let mut numbering = Numbering::default();
        let hypothesis = numbering.of(&hypothesis);
        let references: Vec<Vec<u32>> = references.iter().map(|line| numbering.of(line)).collect();
        counts[0] =
            references.iter().map(|reference| edits(hypothesis.clone(), reference)).min().unwrap_or(0) as f64;
        counts[1] = references.iter().map(Vec::len).sum::<usize>() as f64 / references.len() as f64;
    }

    fn score(&self, counts: &[f64]) -> f64 {
        100.0 * if counts[1] > 0.0 { counts[0] / counts[1] } else { counts[0].min(1.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_example_takes_four_edits() {
        let reference = "saudi arabia denied this week information published in the american new york times";
        let hypothesis = "this week the saudis denied information published in the new york times";
        assert_eq!(crate::metrics::score_of(&Ter::default(), hypothesis, &[reference]), 100.0 * (4.0 / 13.0));
    }
}
