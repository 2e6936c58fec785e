//! Computes METEOR as NLTK does, with the parameters of Lavie and Agarwal (2007).
//!
//! The words of the hypothesis are lower-cased and aligned greedily to those of the reference, in three
//! stages: equal words, words with equal stems, and synonyms. The score is a weighted harmonic mean of the
//! alignment's precision and recall, times 1 − penalty. The penalty grows with the number of chunks. A chunk
//! is a run of aligned words that follow each other in the same order in both sentences. A test set's score
//! is the mean of its sentences' scores.
//!
//! Against "the cat sleeps", all of "the cats sleep" is aligned, in one chunk. Precision and recall
//! are 1, the penalty is 0.5 · (1/3)³, and so the score is 98.1 percent.

use std::borrow::Cow;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};
use frostem::Stemmer;

use super::metric::Metric;
use super::signature::{SignatureField, case_field};
use super::tokenizer::Tokenizer;
use crate::language::Language;

/// The weight of recall in the harmonic mean. Precision has the rest.
const ALPHA: f64 = 0.9;
/// The penalty grows with this power of the number of chunks per aligned word.
const BETA: i32 = 3;
/// The largest share of the score that the penalty can take.
const GAMMA: f64 = 0.5;

/// A word of a hypothesis or a reference.
struct StemmedWord {
    lower_case: String,
    stem: String,
}

/// The METEOR metric for one target language. A sentence's two counts are its score from 0 to 1 against the
/// reference that suits it best, and the number 1. Their sums give the mean score, which is reported in
/// percent.
pub struct Meteor {
    tokenizer: Tokenizer,
    language: Language,
    /// The language's Snowball stemmer. Without one, each word is its own stem.
    stemmer: Option<Stemmer>,
    /// For each stem, the indices of the synonym sets that have a word with it. The keys are stems because
    /// NLTK's second stage replaces the unaligned words by their stems, so its third stage looks up synonyms
    /// of stems.
    synonym_sets_by_stem: HashMap<String, Vec<usize>>,
}

impl Meteor {
    /// Each of the `synonym_sets` lists words that mean the same. There may be none.
    pub fn new(tokenizer: Tokenizer, language: Language, synonym_sets: &[Vec<String>]) -> Self {
        let stemmer = language.stemmer();
        let mut meteor = Self { tokenizer, language, stemmer, synonym_sets_by_stem: HashMap::default() };
        for (index, set) in synonym_sets.iter().enumerate() {
            let stems: HashSet<String> =
                set.iter().map(|word| meteor.stem(&word.to_lowercase()).into_owned()).collect();
            for stem in stems {
                meteor.synonym_sets_by_stem.entry(stem).or_default().push(index);
            }
        }
        meteor
    }

    /// Names the stages in use for the signature, as in `exact+stem(snowball-en)`.
    fn describe_stages(&self) -> String {
        let mut stages = String::from("exact");
        if self.stemmer.is_some() {
            stages += &format!("+stem(snowball-{})", self.language.code());
        }
        if !self.synonym_sets_by_stem.is_empty() {
            stages += &format!("+synonym({} words)", self.synonym_sets_by_stem.len());
        }
        stages
    }

    fn words(&self, line: &str) -> Vec<StemmedWord> {
        let mut words = Vec::new();
        self.tokenizer.for_each_word(line, |word| {
            let lower_case = word.to_lowercase();
            let stem = self.stem(&lower_case).into_owned();
            words.push(StemmedWord { lower_case, stem });
        });
        words
    }

    fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        self.stemmer.as_ref().map_or(word.into(), |stemmer| stemmer.stem(word))
    }

    /// For each word of the hypothesis, finds the position of the reference word that it is aligned to.
    fn align(&self, hypothesis: &[StemmedWord], reference: &[StemmedWord]) -> Vec<Option<usize>> {
        let mut alignment = vec![None; hypothesis.len()];
        align_stage(&mut alignment, hypothesis, reference, |word| [&word.lower_case]);
        align_stage(&mut alignment, hypothesis, reference, |word| [&word.stem]);
        if !self.synonym_sets_by_stem.is_empty() {
            align_stage(&mut alignment, hypothesis, reference, |word| {
                self.synonym_sets_by_stem.get(&word.stem).into_iter().flatten()
            });
        }
        alignment
    }

    /// Scores a hypothesis against one reference, from 0 to 1.
    fn sentence_score(&self, hypothesis: &[StemmedWord], reference: &[StemmedWord]) -> f64 {
        let alignment = self.align(hypothesis, reference);
        let matches = alignment.iter().flatten().count() as f64;
        if matches == 0.0 {
            return 0.0;
        }

        let precision = matches / hypothesis.len() as f64;
        let recall = matches / reference.len() as f64;
        let harmonic_mean = precision * recall / (ALPHA * precision + (1.0 - ALPHA) * recall);

        let continues_chunk =
            |pair: &&[Option<usize>]| pair[0].is_some_and(|first| pair[1] == Some(first + 1));
        let chunks = matches - alignment.windows(2).filter(continues_chunk).count() as f64;
        let penalty = GAMMA * (chunks / matches).powi(BETA);
        harmonic_mean * (1.0 - penalty)
    }
}

impl Metric for Meteor {
    fn name(&self) -> String {
        "METEOR".into()
    }

    fn settings(&self) -> Vec<SignatureField> {
        // A field of the signature is a long name, a short name and a value. These settings have one name for
        // both.
        let setting = |name: &'static str, value: String| (name, name, value);
        let is_lower_case = true;
        vec![
            case_field(is_lower_case),
            setting("tok", self.tokenizer.name().into()),
            setting("variant", "nltk".into()),
            setting("stages", self.describe_stages()),
            setting("alpha", ALPHA.to_string()),
            setting("beta", BETA.to_string()),
            setting("gamma", GAMMA.to_string()),
        ]
    }

    /// The number of counts for each sentence.
    fn width(&self) -> usize {
        2
    }

    fn count(&self, hypothesis: &str, references: &[&str], counts: &mut [f64]) {
        let hypothesis = self.words(hypothesis);
        let mut best_score = 0.0_f64;
        for reference in references {
            best_score = best_score.max(self.sentence_score(&hypothesis, &self.words(reference)));
        }
        counts.copy_from_slice(&[best_score, 1.0]);
    }

    fn score(&self, counts: &[f64]) -> f64 {
        let score_sum = counts[0];
        let sentences = counts[1];
        100.0 * score_sum / sentences.max(1.0)
    }
}

/// Runs one stage of the alignment, in which two words match if they share one of their `keys`.
/// Like NLTK, it goes backwards through the hypothesis' unaligned words, and gives each the last
/// unaligned reference word that matches.
fn align_stage<'a, Keys: IntoIterator<Item: Hash + Eq>>(
    alignment: &mut [Option<usize>],
    hypothesis: &'a [StemmedWord],
    reference: &'a [StemmedWord],
    keys: impl Fn(&'a StemmedWord) -> Keys,
) {
    let mut is_taken = vec![false; reference.len()];
    for &position in alignment.iter().flatten() {
        is_taken[position] = true;
    }

    let mut positions_by_key = HashMap::<_, Vec<usize>>::default();
    for (position, word) in reference.iter().enumerate() {
        if !is_taken[position] {
            for key in keys(word) {
                positions_by_key.entry(key).or_default().push(position);
            }
        }
    }

    for (word, aligned_to) in hypothesis.iter().zip(alignment).rev() {
        if aligned_to.is_some() {
            continue;
        }
        let last_free_position = |key| {
            let positions = positions_by_key.get_mut(&key)?;
            while positions.pop_if(|position| is_taken[*position]).is_some() {}
            positions.last().copied()
        };
        *aligned_to = keys(word).into_iter().filter_map(last_free_position).max();
        if let Some(position) = *aligned_to {
            is_taken[position] = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(hypothesis: &str, reference: &str) -> f64 {
        let meteor =
            Meteor::new(Tokenizer::None, Language::english(), &[vec!["houses".into(), "Home".into()]]);
        meteor.sentence_score(&meteor.words(hypothesis), &meteor.words(reference))
    }

    #[test]
    fn every_stage_matches() {
        // "The" and "sleeps" match as equal words, "cats" by its stem, and "house" as a synonym of "home".
        // Four matches in one chunk have the penalty 0.5 · (1/4)³.
        assert_eq!(score("The cats house sleeps", "the cat home sleeps"), 1.0 - 0.5 / 64.0);
    }

    #[test]
    fn a_word_is_matched_once() {
        // Only "cat" is aligned. Precision 1/2 and recall 1 have the weighted harmonic mean 0.5 / 0.55, and
        // one chunk of one word has the penalty 0.5.
        assert!((score("cat cats", "cat") - 0.5 / 0.55 * 0.5).abs() < 1e-12);
    }
}
