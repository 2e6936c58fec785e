//! The words and short phrases of a domain's target text that may be a source word's sense.

use arrayvec::ArrayVec;
use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use super::contexts::{ContextIndex, Contexts};
use super::sources::capitalised_share;
use super::text::{DomainText, WordId};
use crate::learn::spelling::{SpellingIndex, romanise};
use crate::learn::weighted_texts::WeightedTexts;
use crate::ngrams::TargetWords;
use crate::store::words::Words;
use crate::{parallel, sort};

/// The most words that a sense has.
const LONGEST_TARGET: usize = 3;
/// A phrase that no source word's prior names needs this many occurrences. Any word will do.
const LEAST_PHRASE_COUNT: usize = 3;
/// At most this many of the commonest words and phrases are kept.
const MAX_TARGETS: usize = 60_000;
/// Targets whose words start with this many equal letters may be forms of each other.
const LETTERS_OF_STEM: usize = 4;

/// The index of a target in [`Targets::all`].
pub type TargetId = u32;
type Phrase = ArrayVec<WordId, LONGEST_TARGET>;

/// A word, or a phrase without a function word at either edge.
pub struct Target {
    pub words: Phrase,
    /// The folded words with spaces between them.
    pub text: CompactString,
    pub romanised: CompactString,
    pub count: f32,
    /// The spellings with their shares, the commonest first.
    pub spellings: WeightedTexts,
    /// The share of its occurrences that start with a capital.
    pub capitalised: f32,
    /// The logarithm of how much commoner its rarest word is here than in general text.
    pub domain_odds: f32,
}

/// The target side of a domain.
pub struct Targets {
    /// The targets, the commonest first.
    pub all: Vec<Target>,
    /// The weighted contexts of each target.
    pub contexts: Contexts,
    pub context_index: ContextIndex,
    texts: Words,
    spelling_index: SpellingIndex,
    by_stems: HashMap<CompactString, Vec<TargetId>>,
    /// The phrases by their first and last word.
    by_edges: HashMap<[WordId; 2], Vec<TargetId>>,
}

impl Targets {
    /// `named` are the folded translations that the source words' priors have. `general` are the words of the
    /// system's own language model.
    pub fn new(text: &DomainText, named: &HashSet<&str>, general: &TargetWords) -> Self {
        let phrases = phrases_of(text, named, general);
        let all = parallel::map(&phrases, |(words, positions)| {
            let folded = join(words, text);
            let spellings = text.spellings_at(positions, words.len());
            let domain_odds_of = |&word: &WordId| {
                let row = general.words().commonest(text.word(word));
                let score = row.map_or(general.unseen_score(), |row| general.scores()[row]);
                (text.count(word) as f32 / text.length() as f32).ln() - score * std::f32::consts::LN_10
            };
            Target {
                words: words.clone(),
                romanised: romanise(&folded),
                text: folded,
                count: positions.len() as f32,
                capitalised: capitalised_share(&spellings),
                spellings,
                domain_odds: words.iter().min_by_key(|&&word| text.count(word)).map_or(0.0, domain_odds_of),
            }
        });

        let mut by_stems = HashMap::<CompactString, Vec<TargetId>>::default();
        let mut by_edges = HashMap::<[WordId; 2], Vec<TargetId>>::default();
        for (id, target) in (0..).zip(&all) {
            by_stems.entry(stems(&target.text)).or_default().push(id);
            if let [first, .., last] = target.words[..] {
                by_edges.entry([first, last]).or_default().push(id);
            }
        }

        let occurrences: Vec<_> =
            phrases.iter().map(|(words, positions)| (&positions[..], words.len())).collect();
        let contexts = Contexts::count(text, &occurrences).weighted(text.word_count());
        let texts: Words = all.iter().map(|target| &target.text).collect();
        Self {
            context_index: ContextIndex::new(&contexts.nearby, text.word_count()),
            spelling_index: SpellingIndex::new(&texts),
            all,
            contexts,
            texts,
            by_stems,
            by_edges,
        }
    }

    pub fn get(&self, id: TargetId) -> &Target {
        &self.all[id as usize]
    }

    pub fn find(&self, folded: &str) -> Option<TargetId> {
        self.texts.folded(folded).map(|row| row as TargetId)
    }

    /// The targets whose words start like those of a folded phrase, the commonest first.
    pub fn starting_like(&self, folded: &str) -> &[TargetId] {
        self.by_stems.get(&stems(folded)).map_or(&[], Vec::as_slice)
    }

    /// Up to `count` targets that are spelled at least this much like a romanised word.
    pub fn spelled_like(&self, romanised: &str, least_similarity: f32, count: usize) -> Vec<TargetId> {
        let hits = self.spelling_index.closest(&self.texts, romanised, least_similarity, count);
        hits.iter().map(|hit| hit.row as TargetId).collect()
    }

    /// The phrases with this first and this last word.
    pub fn between(&self, first: WordId, last: WordId) -> &[TargetId] {
        self.by_edges.get(&[first, last]).map_or(&[], Vec::as_slice)
    }
}

/// Finds the targets with their positions, the commonest first. They are all content words, the frequent
/// phrases of two content words with at most a function word between them, and the `named` phrases.
fn phrases_of(text: &DomainText, named: &HashSet<&str>, general: &TargetWords) -> Vec<(Phrase, Vec<u32>)> {
    let words = || (0..text.word_count() as WordId).map(|id| text.word(id));
    let is_word: Vec<bool> =
        words().map(|word| word.contains(char::is_alphabetic) && !word.contains(char::is_numeric)).collect();
    let is_function_word: Vec<bool> = words().map(|word| general.is_function_word(word)).collect();
    let is_content = |word: WordId| is_word[word as usize] && !is_function_word[word as usize];

    let mut occurrences = HashMap::<Phrase, Vec<u32>>::default();
    for length in 1..=LONGEST_TARGET {
        for (position, phrase) in (0..).zip(text.tokens.windows(length)) {
            let has_content_edges = is_content(phrase[0]) && is_content(phrase[length - 1]);
            if has_content_edges && phrase.iter().all(|&word| is_word[word as usize]) {
                occurrences.entry(phrase.iter().copied().collect()).or_default().push(position);
            }
        }
    }

    let is_kept = |(phrase, positions): &(Phrase, Vec<u32>)| {
        let has_two_content_words = phrase.iter().filter(|&&word| is_content(word)).count() == 2;
        phrase.len() == 1
            || (has_two_content_words && positions.len() >= LEAST_PHRASE_COUNT)
            || named.contains(join(phrase, text).as_str())
    };
    let mut phrases: Vec<_> = occurrences.into_iter().filter(is_kept).collect();
    sort::by(&mut phrases, |a, b| b.1.len().cmp(&a.1.len()).then_with(|| a.0.cmp(&b.0)));
    phrases.truncate(MAX_TARGETS);
    phrases
}

fn join(phrase: &[WordId], text: &DomainText) -> CompactString {
    phrase.iter().map(|&word| text.word(word)).collect::<Vec<_>>().join(" ").into()
}

/// The first letters of each of a phrase's words.
fn stems(phrase: &str) -> CompactString {
    phrase.split(' ').flat_map(|word| word.chars().take(LETTERS_OF_STEM).chain([' '])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_must_be_frequent_or_named_and_have_content_at_its_edges() {
        let lines = ["range of cells", "range of cells", "range of cells", "data pilot table", "one 2 three"];
        let text = DomainText::new(lines.into_iter().map(str::to_owned));
        let general = TargetWords::default().with_function_words(["of"].into_iter());
        let targets = Targets::new(&text, &["data pilot table"].into_iter().collect(), &general);

        let phrases = targets.all.iter().filter(|target| target.words.len() > 1);
        assert!(phrases.map(|target| target.text.as_str()).eq(["range of cells", "data pilot table"]));
        assert!(targets.find("of").is_none() && targets.find("2").is_none());
        assert_eq!(targets.starting_like("cell"), [targets.find("cells").unwrap()]);
    }
}
