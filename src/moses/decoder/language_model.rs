//! A back-off n-gram model as an automaton. A state is the longest recent n-gram that can still
//! affect a score, so hypotheses recombine as often as they do under KenLM.

use std::f32::consts::LN_10;
use std::path::Path;

use foldhash::HashMap;

use crate::error::Result;
use crate::moses::corpus::{Spellings, WordId};
use crate::ngrams::arpa;

pub const MAX_MODELS: usize = 3;
/// KenLM's log₁₀ probability for an absent word, if the model has no `<unk>`.
const MISSING_UNKNOWN: f32 = -100.0;

/// An index into the n-grams.
pub type State = u32;
pub const NO_CONTEXT: State = 0;

#[derive(Clone, Copy, Default)]
struct Step {
    score: f32,
    /// While loading, the n-gram itself; afterwards, the state that it leads to.
    next: State,
}

#[derive(Clone, Copy, Default)]
struct Context {
    backoff: f32,
    /// The longest proper suffix that is in the model.
    shorter: State,
}

pub struct LanguageModel {
    /// Each target word's unigram, or that of `<unk>`.
    unigram_of: Vec<u32>,
    /// By n-gram; only unigrams are looked up here.
    steps: Vec<Step>,
    contexts: Vec<Context>,
    /// From a context and a unigram.
    longer: HashMap<(State, u32), Step>,
    /// For each n-gram, the best score of its last word after anything that ends like it.
    ceilings: Vec<f32>,
    /// The n-gram that a context and a unigram make.
    ngrams: HashMap<(State, u32), u32>,
    pub start: State,
    end: u32,
}

impl LanguageModel {
    /// Keeps the n-grams made of `words` alone.
    pub fn load(path: &Path, words: &Spellings) -> Result<Self> {
        let mut loader = Loader::new(words);
        arpa::read(path, usize::MAX, |ngram| loader.add(&ngram))?;
        Ok(loader.finish())
    }

    /// The natural logarithm of the words' probability; `state` moves past them.
    #[inline]
    pub fn score(&self, state: &mut State, words: &[WordId]) -> f32 {
        words.iter().map(|&word| self.advance(state, self.unigram_of[word as usize])).sum()
    }

    pub fn score_end(&self, mut state: State) -> f32 {
        self.advance(&mut state, self.end)
    }

    /// A score that the words cannot beat in any context, as long as no back-off is positive.
    pub fn ceiling(&self, words: &[WordId]) -> f32 {
        let (mut ngram, mut state, mut total) = (Some(NO_CONTEXT), NO_CONTEXT, 0.0);
        for &word in words {
            let unigram = self.unigram_of[word as usize];
            let exact = self.advance(&mut state, unigram);
            // Once the phrase so far is no n-gram, what came before it no longer matters.
            ngram = ngram.and_then(|context| {
                if context == NO_CONTEXT {
                    Some(unigram)
                } else {
                    self.ngrams.get(&(context, unigram)).copied()
                }
            });
            total += ngram.map_or(exact, |ngram| self.ceilings[ngram as usize]);
        }
        total
    }

    #[inline]
    fn advance(&self, state: &mut State, unigram: u32) -> f32 {
        let (mut context, mut backoff) = (*state, 0.0);
        let step = loop {
            if context == NO_CONTEXT {
                break self.steps[unigram as usize];
            }
            if let Some(&step) = self.longer.get(&(context, unigram)) {
                break step;
            }
            backoff += self.contexts[context as usize].backoff;
            context = self.contexts[context as usize].shorter;
        };
        *state = step.next;
        backoff + step.score
    }
}

struct Loader<'a> {
    words: &'a Spellings,
    unigrams: HashMap<Box<[u8]>, u32>,
    steps: Vec<Step>,
    contexts: Vec<Context>,
    is_extended: Vec<bool>,
    ngrams: HashMap<(State, u32), u32>,
}

impl<'a> Loader<'a> {
    fn new(words: &'a Spellings) -> Self {
        let (unigrams, ngrams) = Default::default();
        Self {
            words,
            unigrams,
            steps: vec![Step::default()],
            contexts: vec![Context::default()],
            is_extended: vec![true],
            ngrams,
        }
    }

    fn add(&mut self, ngram: &arpa::Ngram<'_>) {
        let next = self.steps.len() as u32;
        let shorter = match ngram.words {
            [word] if self.words.find(word).is_some() || [&b"<s>"[..], b"</s>", b"<unk>"].contains(word) => {
                self.unigrams.insert((*word).into(), next);
                NO_CONTEXT
            }
            [first, middle @ .., last] => {
                let unigram = |word: &[u8]| self.unigrams.get(word).copied();
                let extend =
                    |context: u32, word: &&[u8]| self.ngrams.get(&(context, unigram(word)?)).copied();
                let found = unigram(last)
                    .and_then(|last| Some((middle.iter().try_fold(unigram(first)?, extend)?, last)));
                let Some((context, last)) = found else { return };
                let suffixes = std::iter::successors(Some(context), |&suffix| {
                    Some(self.contexts[suffix as usize].shorter)
                });
                let shorter = suffixes
                    .skip(1)
                    .take_while(|&suffix| suffix != NO_CONTEXT)
                    .find_map(|suffix| self.ngrams.get(&(suffix, last)).copied());
                self.ngrams.insert((context, last), next);
                self.is_extended[context as usize] = true;
                shorter.unwrap_or(last)
            }
            _ => return,
        };
        self.steps.push(Step { score: ngram.log10_probability * LN_10, next });
        self.contexts.push(Context { backoff: ngram.log10_backoff * LN_10, shorter });
        self.is_extended.push(ngram.log10_backoff != 0.0);
    }

    fn finish(mut self) -> LanguageModel {
        if !self.unigrams.contains_key(&b"<unk>"[..]) {
            self.add(&arpa::Ngram {
                words: &[b"<unk>"],
                log10_probability: MISSING_UNKNOWN,
                log10_backoff: 0.0,
            });
        }
        // A suffix comes before the n-grams that end in it.
        for ngram in (0..self.steps.len()).filter(|&ngram| !self.is_extended[ngram]) {
            self.steps[ngram].next = self.steps[self.contexts[ngram].shorter as usize].next;
        }
        let mut ceilings: Vec<f32> = self.steps.iter().map(|step| step.score).collect();
        for (ngram, context) in self.contexts.iter().enumerate().rev() {
            ceilings[context.shorter as usize] = ceilings[context.shorter as usize].max(ceilings[ngram]);
        }
        let unigram =
            |word: &[u8]| self.unigrams.get(word).copied().unwrap_or_else(|| self.unigrams[&b"<unk>"[..]]);
        LanguageModel {
            unigram_of: self.words.iter().map(|word| unigram(word.as_bytes())).collect(),
            start: self
                .unigrams
                .get(&b"<s>"[..])
                .map_or(NO_CONTEXT, |&start| self.steps[start as usize].next),
            end: unigram(b"</s>"),
            longer: self.ngrams.iter().map(|(&key, &ngram)| (key, self.steps[ngram as usize])).collect(),
            steps: self.steps,
            contexts: self.contexts,
            ngrams: self.ngrams,
            ceilings,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, file};

    const ARPA: &str = "\\data\\\n\\1-grams:\n-99 <s> -0.5\n-1 </s>\n-2 a -0.25\n-3 b -0.125\n-4 <unk>\n-1 unused\n\
        \\2-grams:\n-0.5 <s> a -0.75\n-1.5 a b\n-1 a unused\n\\3-grams:\n-0.25 <s> a b\n\\end\\\n";

    #[test]
    fn scores_back_off_and_never_beat_their_ceiling() {
        let mut words = Spellings::default();
        let [a, b, absent] = ["a", "b", "zzz"].map(|word| words.add(word));
        let model = LanguageModel::load(file(ARPA).path(), &words).unwrap();
        let log10 = |phrase: &[WordId]| {
            let mut state = model.start;
            (model.score(&mut state, phrase) + model.score_end(state)) / LN_10
        };
        let expected =
            [-0.5 - 0.25 - 0.125 - 1.0, -0.5 - (0.75 + 0.25 + 2.0) - 1.5 - 0.125 - 1.0, -0.5 - 4.0 - 1.0];
        assert_close(&[log10(&[a, b]), log10(&[a, a, b]), log10(&[absent])], &expected, 1e-5);
        assert_close(
            &[model.ceiling(&[a, b]) / LN_10, model.ceiling(&[b, a]) / LN_10],
            &[-0.75, -0.25 - 2.125],
            1e-5,
        );
    }
}
