//! What became of the unknown words themselves, which BLEU hides among all the others.

use serde::Serialize;

use super::{Counts, Text};
use crate::language::StopWords;
use crate::lexicon::{Candidate, Lexicon};
use crate::moses::escape::unescape;
use crate::text::{percent, tokens};

/// One occurrence of an unknown word.
pub struct Occurrence {
    pub line: usize,
    pub word: String,
    /// The lexicon's options, each with whether a reference has it.
    pub options: Vec<(Candidate, bool)>,
    /// The option that the translation shows; `None` if a longer phrase covered the word.
    pub chosen: Option<usize>,
    pub is_copy_right: bool,
}

impl Occurrence {
    pub fn is_broken(&self) -> bool {
        self.is_copy_right && self.chosen.is_some() && !self.is_right()
    }

    pub fn is_right(&self) -> bool {
        self.chosen.is_some_and(|chosen| self.options[chosen].1)
    }
}

#[derive(Debug, PartialEq, Serialize)]
pub struct WordScores {
    pub tokens: usize,
    /// In percent of the tokens: some option is in a reference.
    pub reachable: f64,
    /// In percent of the tokens: the chosen option is in a reference.
    pub right: f64,
    pub copies_broken: usize,
    pub copies_fixed: usize,
    /// How many sentences have an unknown word, and BLEU on just those.
    pub sentences: usize,
    pub baseline_bleu: f64,
    pub bleu: f64,
}

impl WordScores {
    pub fn of(occurrences: &[Occurrence], baseline: &[Counts], system: &[Counts]) -> Self {
        let count =
            |test: fn(&Occurrence) -> bool| occurrences.iter().filter(|occurrence| test(occurrence)).count();
        let lines: Vec<usize> =
            occurrences.chunk_by(|a, b| a.line == b.line).map(|same| same[0].line).collect();
        let bleu = |counts: &[Counts]| Counts::sum(lines.iter().map(|&line| &counts[line])).scores().bleu;
        Self {
            tokens: occurrences.len(),
            reachable: percent(
                count(|word| word.options.iter().any(|&(_, is_right)| is_right)),
                occurrences.len(),
            ),
            right: percent(count(Occurrence::is_right), occurrences.len()),
            copies_broken: count(Occurrence::is_broken),
            copies_fixed: count(|word| !word.is_copy_right && word.is_right()),
            sentences: lines.len(),
            baseline_bleu: bleu(baseline),
            bleu: bleu(system),
        }
    }
}

pub struct Judge<'a> {
    pub source: &'a Text,
    pub references: &'a [Text],
    pub baseline: &'a Text,
    pub stop_words: &'a StopWords,
}

impl Judge<'_> {
    /// The source's tokens that the lexicon lists, in order.
    pub fn occurrences(&self, lexicon: &Lexicon, system: &Text) -> Vec<Occurrence> {
        let mut occurrences = Vec::new();
        for (line, sentence) in self.source.lines.iter().enumerate() {
            let words = |text: &Text| -> Vec<String> {
                tokens(&text.lines[line]).map(|token| unescape(token).into_owned()).collect()
            };
            let references: Vec<Vec<String>> = self.references.iter().map(words).collect();
            let (before, after) = (words(self.baseline), words(system));
            for word in tokens(sentence).map(unescape) {
                let Some(candidates) = lexicon.entries.get(&*word) else { continue };
                let mut options: Vec<Candidate> =
                    candidates.iter().filter(|option| option.probability > 0.0).cloned().collect();
                if !candidates.iter().any(|option| option.target == word) {
                    options.push(Candidate::new(&*word, 0.0, crate::lexicon::COPY));
                }
                let is_right =
                    |target: &str| references.iter().any(|reference| self.has_words(reference, target));
                occurrences.push(Occurrence {
                    line,
                    chosen: chosen(&options, &before, &after),
                    is_copy_right: is_right(&word),
                    options: options
                        .into_iter()
                        .map(|option| (is_right(&option.target), option))
                        .map(|(is_right, option)| (option, is_right))
                        .collect(),
                    word: word.into_owned(),
                });
            }
        }
        occurrences
    }

    /// Function words aside, unless the phrase has no others.
    fn has_words(&self, reference: &[String], phrase: &str) -> bool {
        let is_present = |word: &str| reference.iter().any(|token| token == word);
        tokens(phrase).any(is_present)
            && tokens(phrase).all(|word| {
                is_present(word)
                    || (self.stop_words.contains(word)
                        && tokens(phrase).any(|word| !self.stop_words.contains(word)))
            })
    }
}

/// Plain output does not say which option was used. This takes the copy if it is there, and
/// otherwise the longest option that the baseline's sentence has less often.
fn chosen(options: &[Candidate], before: &[String], after: &[String]) -> Option<usize> {
    let times = |sentence: &[String], option: &Candidate| {
        let phrase: Vec<&str> = tokens(&option.target).collect();
        sentence.windows(phrase.len()).filter(|window| **window == phrase[..]).count()
    };
    let shown = options.iter().enumerate().filter(|(_, option)| {
        times(after, option) > if option.is_copy() { 0 } else { times(before, option) }
    });
    shown.rev().max_by_key(|(_, option)| (option.is_copy(), tokens(&option.target).count())).map(|(at, _)| at)
}
