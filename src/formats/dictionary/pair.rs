//! The pair of words that every dictionary's parser gives, and the splitting of a pair that lists
//! alternatives.

use std::sync::LazyLock;

use regex::Regex;

/// The most alternatives that one side may list, since each is paired with all of the other side's. A cell
/// with more is running text, and is not split.
pub(super) const MAX_ALTERNATIVES: usize = 16;

/// Matches a list with slashes. That is either nothing but words of three or more letters with slashes
/// between them ("boat/ship", but not "km/h"), or any text with " / ".
static SLASHED_LIST: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\pL{3,}(?:/\pL{3,})+$| / ").expect("a valid pattern"));

/// A word or a phrase with one of its translations.
#[derive(Clone, Debug, PartialEq)]
pub struct DictionaryPair {
    pub source: String,
    pub target: String,
    /// How good the translation is, from 0 to 1, relative to the source's best one.
    pub weight: f32,
}

impl DictionaryPair {
    /// Makes a pair with the full weight.
    pub fn new(source: impl Into<String>, target: impl Into<String>) -> Self {
        Self { source: source.into(), target: target.into(), weight: 1.0 }
    }

    /// Pairs each alternative of the source with each alternative of the target, and gives each new pair this
    /// one's weight. "Boot; Kahn" with "boat, ship" gives four pairs. A semicolon or a comma separates
    /// alternatives only if a space follows it.
    pub(super) fn split_alternatives(self) -> Vec<Self> {
        if ![&self.source, &self.target].iter().any(|side| side.contains([';', ',', '/', '|'])) {
            return vec![self];
        }

        // A comma or slash that both sides have belongs to the phrase. The source is split only at
        // semicolons: after a comma it more often has its article or plural, as in "Boot, das", than a
        // synonym.
        let mut target_separators = vec!["; "];
        if !self.source.contains(',') {
            target_separators.push(", ");
        }
        if !self.source.contains('/') && SLASHED_LIST.is_match(&self.target) {
            target_separators.push("/");
        }

        // The dictionary Ding lists a word's forms in parallel: "Boot | Boote" with "boat | boats". Each form
        // is paired only with the one in the same place on the other side, and is dropped if there is none.
        let mut pairs = Vec::new();
        for (sources, targets) in self.source.split(" | ").zip(self.target.split(" | ")) {
            let targets = split_list(targets, &target_separators);
            for source in split_list(sources, &["; "]) {
                pairs.extend(
                    targets.iter().map(|target| Self { weight: self.weight, ..Self::new(&source, target) }),
                );
            }
        }
        pairs
    }
}

/// Splits `text` at all `separators`. If that gives no items or too many, `text` is the only item.
fn split_list(text: &str, separators: &[&str]) -> Vec<String> {
    let mut with_tabs = text.to_owned();
    for separator in separators {
        with_tabs = with_tabs.replace(separator, "\t");
    }
    let items: Vec<String> =
        with_tabs.split('\t').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect();
    if (1..=MAX_ALTERNATIVES).contains(&items.len()) { items } else { vec![text.to_owned()] }
}
