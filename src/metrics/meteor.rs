//! METEOR as NLTK has it: the parameters of Lavie and Agarwal (2007), a greedy alignment by
//! exact form, stem and synonym, and the mean of the sentences' scores.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use frostem::Stemmer;

use super::{Metric, Setting, Tokenizer, case_setting};
use crate::language::Language;

const ALPHA: f64 = 0.9;
const BETA: i32 = 3;
const GAMMA: f64 = 0.5;

struct Word {
    form: String,
    stem: String,
}

/// Its counts are the sum of the sentences' scores, and their number.
pub struct Meteor {
    tokenizer: Tokenizer,
    language: Language,
    stemmer: Option<Stemmer>,
    /// The sets that each word is in. By stem, since that is all that the stage before leaves of a word.
    synonyms: HashMap<String, Vec<usize>>,
}

impl Meteor {
    /// Each of `synonym_sets` lists words that mean the same.
    pub fn new(tokenizer: Tokenizer, language: Language, synonym_sets: &[Vec<String>]) -> Self {
        let mut meteor =
            Self { tokenizer, stemmer: language.stemmer(), language, synonyms: HashMap::default() };
        for (number, set) in synonym_sets.iter().enumerate() {
            let stems: HashSet<String> =
                set.iter().map(|word| meteor.stem(&word.to_lowercase()).into_owned()).collect();
            stems.into_iter().for_each(|stem| meteor.synonyms.entry(stem).or_default().push(number));
        }
        meteor
    }

    fn stages(&self) -> String {
        let stem = if self.stemmer.is_some() {
            format!("+stem(snowball-{})", self.language.code())
        } else {
            String::new()
        };
        let synonym = if self.synonyms.is_empty() {
            String::new()
        } else {
            format!("+synonym({} words)", self.synonyms.len())
        };
        format!("exact{stem}{synonym}")
    }

    fn words(&self, line: &str) -> Vec<Word> {
        let mut words = Vec::new();
        self.tokenizer.for_each_word(line, |word| {
            let form = word.to_lowercase();
            words.push(Word { stem: self.stem(&form).into_owned(), form });
        });
        words
    }

    fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        self.stemmer.as_ref().map_or(word.into(), |stemmer| stemmer.stem(word))
    }

    fn of_pair(&self, hypothesis: &[Word], reference: &[Word]) -> f64 {
        let mut links = vec![None; hypothesis.len()];
        link(&mut links, hypothesis, reference, |word| [&word.form]);
        link(&mut links, hypothesis, reference, |word| [&word.stem]);
        if !self.synonyms.is_empty() {
            link(&mut links, hypothesis, reference, |word| {
                self.synonyms.get(&word.stem).into_iter().flatten()
            });
        }
        let matches = links.iter().flatten().count() as f64;
        if matches == 0.0 {
            return 0.0;
        }
        let joined =
            links.windows(2).filter(|pair| pair[0].is_some_and(|first| pair[1] == Some(first + 1))).count()
                as f64;
        let (precision, recall) = (matches / hypothesis.len() as f64, matches / reference.len() as f64);
        let mean = precision * recall / (ALPHA * precision + (1.0 - ALPHA) * recall);
        mean * (1.0 - GAMMA * ((matches - joined) / matches).powi(BETA))
    }
}

impl Metric for Meteor {
    fn name(&self) -> String {
        "METEOR".into()
    }

    fn settings(&self) -> Vec<Setting> {
        let own = [
            ("tok", self.tokenizer.name().into()),
            ("variant", "nltk".into()),
            ("stages", self.stages()),
            ("alpha", ALPHA.to_string()),
            ("beta", BETA.to_string()),
            ("gamma", GAMMA.to_string()),
        ];
        [case_setting(true)].into_iter().chain(own.map(|(name, value)| (name, name, value))).collect()
    }

    fn width(&self) -> usize {
        2
    }

    fn count(&self, hypothesis: &str, references: &[&str], counts: &mut [f64]) {
        let hypothesis = self.words(hypothesis);
        counts.copy_from_slice(&[
            references.iter().map(|line| self.of_pair(&hypothesis, &self.words(line))).fold(0.0, f64::max),
            1.0,
        ]);
    }

    fn score(&self, counts: &[f64]) -> f64 {
        100.0 * counts[0] / counts[1].max(1.0)
    }
}

/// From the last word back, links each free word to the last free reference word that shares a key.
fn link<'a, Keys: IntoIterator<Item: std::hash::Hash + Eq>>(
    links: &mut [Option<usize>],
    hypothesis: &'a [Word],
    reference: &'a [Word],
    keys: impl Fn(&'a Word) -> Keys,
) {
    let mut is_taken = vec![false; reference.len()];
    links.iter().flatten().for_each(|&at| is_taken[at] = true);
    let mut places = HashMap::<_, Vec<usize>>::default();
    for (at, word) in reference.iter().enumerate().filter(|&(at, _)| !is_taken[at]) {
        keys(word).into_iter().for_each(|key| places.entry(key).or_default().push(at));
    }
    for (word, link) in hypothesis.iter().zip(links).rev().filter(|(_, link)| link.is_none()) {
        let last_free = |key| {
            let places = places.get_mut(&key)?;
            while places.pop_if(|at| is_taken[*at]).is_some() {}
            places.last().copied()
        };
        *link = keys(word).into_iter().filter_map(last_free).max();
        link.inspect(|at| is_taken[*at] = true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(hypothesis: &str, reference: &str) -> f64 {
        let meteor =
            Meteor::new(Tokenizer::None, Language::english(), &[vec!["houses".into(), "Home".into()]]);
        meteor.of_pair(&meteor.words(hypothesis), &meteor.words(reference))
    }

    #[test]
    fn every_stage_matches() {
        assert_eq!(score("The cats house sleeps", "the cat home sleeps"), 1.0 - 0.5 / 64.0);
    }

    #[test]
    fn a_word_is_matched_once() {
        // One match of two words: precision 1/2, recall 1, one chunk.
        assert!((score("cat cats", "cat") - 0.5 / 0.55 * 0.5).abs() < 1e-12);
    }
}
