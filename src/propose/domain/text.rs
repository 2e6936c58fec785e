//! A domain's text in one language, as numbered words without regard to case.

use compact_str::CompactString;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::learn::weighted_texts::WeightedTexts;
use crate::sort;
use crate::text::fold;

/// The number of a folded word in a [`DomainText`].
pub type WordId = u32;
/// The word that stands between two lines. It is the empty string.
pub const LINE_BREAK: WordId = 0;
/// A phrase's spellings are counted in at most this many of its occurrences.
const OCCURRENCES_FOR_SPELLING: usize = 200;

/// A text of plain words.
pub struct DomainText {
    /// The folded word at each position. A [`LINE_BREAK`] stands before and after each line.
    pub tokens: Vec<WordId>,
    words: IndexSet<CompactString, RandomState>,
    /// For each word, the positions at which it stands.
    pub positions: Vec<Vec<u32>>,
    /// The spelling at each position, as an index into `spellings`.
    spelling_ids: Vec<u32>,
    spellings: IndexSet<CompactString, RandomState>,
}

impl DomainText {
    /// Takes lines of plain words with single spaces between them.
    pub fn new(lines: impl Iterator<Item = String>) -> Self {
        let mut spellings = IndexSet::from_iter([CompactString::default()]);
        let mut spelling_ids = vec![0];
        for line in lines.filter(|line| !line.is_empty()) {
            spelling_ids.extend(line.split(' ').map(|word| spellings.insert_full(word.into()).0 as u32));
            spelling_ids.push(0);
        }

        let mut words = IndexSet::default();
        let word_of_spelling: Vec<WordId> = spellings
            .iter()
            .map(|spelling: &CompactString| {
                words.insert_full(CompactString::from(fold(spelling))).0 as WordId
            })
            .collect();
        let tokens: Vec<WordId> = spelling_ids.iter().map(|&id| word_of_spelling[id as usize]).collect();
        let mut positions = vec![Vec::new(); words.len()];
        for (position, &word) in (0..).zip(&tokens) {
            positions[word as usize].push(position);
        }
        Self { tokens, words, positions, spelling_ids, spellings }
    }

    /// The number of tokens, without the line breaks.
    pub fn length(&self) -> usize {
        self.tokens.len() - self.count(LINE_BREAK)
    }

    /// The number of different words, with the line break.
    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    pub fn word(&self, id: WordId) -> &str {
        &self.words[id as usize]
    }

    pub fn find(&self, folded: &str) -> Option<WordId> {
        self.words.get_index_of(folded).map(|id| id as WordId)
    }

    pub fn count(&self, id: WordId) -> usize {
        self.positions[id as usize].len()
    }

    /// The spellings of the `length` words at these positions, each with its share, the commonest first.
    pub fn spellings_at(&self, positions: &[u32], length: usize) -> WeightedTexts {
        let mut spellings = WeightedTexts::default();
        for &position in positions.iter().step_by(positions.len() / OCCURRENCES_FOR_SPELLING + 1) {
            spellings.add(&self.spelled(position as usize..position as usize + length), 1.0);
        }
        sort::best_first(&mut spellings.0, |(_, count)| *count);
        spellings.normalised(0.0)
    }

    /// The different pairs of neighbouring words, as they are spelled, of which both are wanted.
    pub fn spelled_pairs(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<[&str; 2]> {
        let is_wanted: Vec<bool> =
            self.spellings.iter().map(|word| !word.is_empty() && is_wanted(word)).collect();
        let pairs = self.spelling_ids.windows(2).filter(|pair| pair.iter().all(|&id| is_wanted[id as usize]));
        let different: IndexSet<&[u32], RandomState> = pairs.collect();
        different.iter().map(|pair| [0, 1].map(|side| self.spellings[pair[side] as usize].as_str())).collect()
    }

    /// A sentence with a word in this spelling, cut to `context` words on each side. A heading shows little
    /// of a word's meaning, so the first line with at least half that many words is preferred.
    pub fn example_of(&self, word: WordId, spelling: &str, context: usize) -> String {
        let positions = self.positions[word as usize].iter().take(OCCURRENCES_FOR_SPELLING);
        let with_spelling = positions
            .filter(|&&position| self.spellings[self.spelling_ids[position as usize] as usize] == spelling);
        let sentences = with_spelling.map(|&position| self.sentence_at(position, context));
        let long = sentences.clone().find(|sentence| sentence.split(' ').count() >= context / 2);
        long.or_else(|| sentences.clone().next()).unwrap_or_default()
    }

    /// The line around a position, cut to `context` words on each side.
    fn sentence_at(&self, position: u32, context: usize) -> String {
        let (before, after) = self.tokens.split_at(position as usize);
        let is_in_line = |word: &&WordId| **word != LINE_BREAK;
        let start = before.len() - before.iter().rev().take(context).take_while(is_in_line).count();
        let end = before.len() + after.iter().take(context + 1).take_while(is_in_line).count();
        self.spelled(start..end)
    }

    fn spelled(&self, positions: std::ops::Range<usize>) -> String {
        let words = self.spelling_ids[positions].iter().map(|&id| self.spellings[id as usize].as_str());
        words.collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_words_spellings_count_together() {
        let text = DomainText::new(["a Cell here", "", "cell a cell"].into_iter().map(str::to_owned));
        let cell = text.find("cell").unwrap();
        assert_eq!((text.length(), text.count(cell)), (6, 3));
        let positions = &text.positions[cell as usize];
        assert!(text.spellings_at(positions, 1).iter().eq([("cell", 2.0 / 3.0), ("Cell", 1.0 / 3.0)]));
        assert_eq!(text.sentence_at(positions[1], 1), "cell a");
    }
}
