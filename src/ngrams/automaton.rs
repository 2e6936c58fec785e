//! A back-off n-gram model from an ARPA file, as a finite automaton for the decoder.
//!
//! A state is the longest recent n-gram that can still affect a score, so hypotheses recombine as often as
//! they do under KenLM. Only the n-grams that are made of the input's possible target words, `<s>`, `</s>`
//! and `<unk>` are loaded. Their ids count from 1 in the file's order, and a word's *unigram* is the id of
//! its 1-gram. Scores are converted from the file's log₁₀ to natural logarithms.

use std::f32::consts::LN_10;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::arpa;
use crate::error::Result;

/// KenLM's log₁₀ probability for an absent word, if the model has no `<unk>`.
const DEFAULT_UNKNOWN_SCORE: f32 = -100.0;

/// The id of the n-gram that is the context for the next word.
pub type State = u32;
/// The empty n-gram.
pub const NO_CONTEXT: State = 0;

/// What happens when the last word of an n-gram is read.
#[derive(Clone, Copy, Default)]
struct Transition {
    /// The log probability of that word after the others.
    score: f32,
    /// The state that follows. While loading, it is the n-gram itself.
    next: State,
}

/// How to back off from an n-gram that the next word does not extend.
#[derive(Clone, Copy, Default)]
struct Context {
    backoff: f32,
    /// The longest proper suffix that is in the model.
    shorter: State,
}

/// A language model over a list of words. A phrase is given by its words' indices in that list.
pub struct Automaton {
    /// Each target word's unigram, or that of `<unk>`.
    unigram_of: Vec<u32>,
    /// Each n-gram's transition. Only those of unigrams are looked up here.
    transitions: Vec<Transition>,
    /// Each n-gram's back-off.
    contexts: Vec<Context>,
    /// The transitions of longer n-grams, by their context and their last word's unigram.
    longer_transitions: HashMap<(State, u32), Transition>,
    /// For each n-gram, the best score of its last word in any n-gram that ends with it.
    ceilings: Vec<f32>,
    /// The ids of longer n-grams, by their context and their last word's unigram.
    ngrams: HashMap<(State, u32), u32>,
    /// The state after `<s>`.
    pub start: State,
    /// The unigram `</s>`.
    end: u32,
}

impl Automaton {
    /// Reads an ARPA file, and keeps the n-grams that are made of `words`, `<s>`, `</s>` and `<unk>` alone.
    pub fn load(path: &Path, words: &[&str]) -> Result<Self> {
        let mut loader = Loader::new(words);
        arpa::read(path, usize::MAX, &mut |ngram| loader.add(&ngram))?;
        Ok(loader.finish(words))
    }

    /// Returns the log probability of the words after `state`, and moves the state past them.
    #[inline]
    pub fn score(&self, state: &mut State, words: &[u32]) -> f32 {
        words.iter().map(|&word| self.advance(state, self.unigram_of[word as usize])).sum()
    }

    /// The log probability that the sentence ends in this state.
    pub fn score_end(&self, mut state: State) -> f32 {
        self.advance(&mut state, self.end)
    }

    /// A score that the words cannot beat in any context, as long as no back-off weight is positive.
    pub fn ceiling(&self, words: &[u32]) -> f32 {
        // `ngram` is the n-gram of all words so far. Once the model lacks it, no n-gram reaches back beyond
        // the phrase's start. A context could then only add back-off weights, so the score without a context,
        // `exact`, is the ceiling.
        let mut ngram = Some(NO_CONTEXT);
        let mut state = NO_CONTEXT;
        let mut total = 0.0;
        for &word in words {
            let unigram = self.unigram_of[word as usize];
            let exact = self.advance(&mut state, unigram);
            ngram = match ngram {
                Some(NO_CONTEXT) => Some(unigram),
                Some(context) => self.ngrams.get(&(context, unigram)).copied(),
                None => None,
            };
            total += ngram.map_or(exact, |ngram| self.ceilings[ngram as usize]);
        }
        total
    }

    /// Reads one word, backing off until an n-gram has it, and returns its log probability.
    #[inline]
    fn advance(&self, state: &mut State, unigram: u32) -> f32 {
        let mut context = *state;
        let mut backoff = 0.0;
        let transition = loop {
            if context == NO_CONTEXT {
                break self.transitions[unigram as usize];
            }
            if let Some(&transition) = self.longer_transitions.get(&(context, unigram)) {
                break transition;
            }
            backoff += self.contexts[context as usize].backoff;
            context = self.contexts[context as usize].shorter;
        };
        *state = transition.next;
        backoff + transition.score
    }
}

/// A model while its n-grams are read. Its fields are like those of [`Automaton`].
struct Loader<'a> {
    words: HashSet<&'a [u8]>,
    unigrams: HashMap<Box<[u8]>, u32>,
    transitions: Vec<Transition>,
    contexts: Vec<Context>,
    /// For each n-gram, whether it matters as a context: a longer n-gram starts with it, or it has a
    /// back-off weight.
    matters_as_context: Vec<bool>,
    ngrams: HashMap<(State, u32), u32>,
}

impl<'a> Loader<'a> {
    fn new(words: &[&'a str]) -> Self {
        Self {
            words: words.iter().chain(&["<s>", "</s>", "<unk>"]).map(|word| word.as_bytes()).collect(),
            unigrams: HashMap::default(),
            transitions: vec![Transition::default()],
            contexts: vec![Context::default()],
            matters_as_context: vec![true],
            ngrams: HashMap::default(),
        }
    }

    /// Adds an n-gram, unless the n-gram of its earlier words is missing, or it has a word that is neither in
    /// `words` nor `<s>`, `</s>` or `<unk>`.
    fn add(&mut self, ngram: &arpa::Ngram<'_>) {
        let id = self.transitions.len() as u32;
        let shorter = match ngram.words {
            [word] if self.words.contains(word) => {
                self.unigrams.insert((*word).into(), id);
                NO_CONTEXT
            }
            [earlier @ .., last] if !earlier.is_empty() => {
                let Some(&last) = self.unigrams.get(*last) else { return };
                let Some(context) = self.find(earlier) else { return };
                let shorter = self.longest_suffix(context, last);
                self.ngrams.insert((context, last), id);
                self.matters_as_context[context as usize] = true;
                shorter
            }
            _ => return,
        };
        self.transitions.push(Transition { score: ngram.log10_probability * LN_10, next: id });
        self.contexts.push(Context { backoff: ngram.log10_backoff * LN_10, shorter });
        self.matters_as_context.push(ngram.log10_backoff != 0.0);
    }

    /// The id of the n-gram with these words, if it has been added.
    fn find(&self, words: &[&[u8]]) -> Option<u32> {
        let (first, rest) = words.split_first()?;
        let mut ngram = *self.unigrams.get(*first)?;
        for word in rest {
            ngram = *self.ngrams.get(&(ngram, *self.unigrams.get(*word)?))?;
        }
        Some(ngram)
    }

    /// The longest proper suffix that the model has of the n-gram made of `context` and the unigram `last`.
    fn longest_suffix(&self, context: State, last: u32) -> State {
        let mut suffix = self.contexts[context as usize].shorter;
        while suffix != NO_CONTEXT {
            if let Some(&ngram) = self.ngrams.get(&(suffix, last)) {
                return ngram;
            }
            suffix = self.contexts[suffix as usize].shorter;
        }
        last
    }

    fn finish(mut self, words: &[&str]) -> Automaton {
        if !self.unigrams.contains_key(&b"<unk>"[..]) {
            self.add(&arpa::Ngram {
                words: &[b"<unk>"],
                log10_probability: DEFAULT_UNKNOWN_SCORE,
                log10_backoff: 0.0,
            });
        }

        // An n-gram that does not matter as a context leads to the same state as its suffix. The suffix
        // has a lower id, so its state is already final.
        for ngram in (0..self.transitions.len()).filter(|&ngram| !self.matters_as_context[ngram]) {
            self.transitions[ngram].next = self.transitions[self.contexts[ngram].shorter as usize].next;
        }

        let mut ceilings: Vec<f32> = self.transitions.iter().map(|transition| transition.score).collect();
        // Each n-gram passes its ceiling on to its suffix. Longer n-grams have higher ids, so they go first.
        for (ngram, context) in self.contexts.iter().enumerate().rev() {
            ceilings[context.shorter as usize] = ceilings[context.shorter as usize].max(ceilings[ngram]);
        }

        let unigram =
            |word: &[u8]| self.unigrams.get(word).copied().unwrap_or_else(|| self.unigrams[&b"<unk>"[..]]);
        Automaton {
            unigram_of: words.iter().map(|word| unigram(word.as_bytes())).collect(),
            start: self
                .unigrams
                .get(&b"<s>"[..])
                .map_or(NO_CONTEXT, |&start| self.transitions[start as usize].next),
            end: unigram(b"</s>"),
            longer_transitions: self
                .ngrams
                .iter()
                .map(|(&key, &ngram)| (key, self.transitions[ngram as usize]))
                .collect(),
            transitions: self.transitions,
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
        let [a, b, absent] = [0, 1, 2];
        let model = Automaton::load(file(ARPA).path(), &["a", "b", "zzz"]).unwrap();
        let log10 = |phrase: &[u32]| {
            let mut state = model.start;
            (model.score(&mut state, phrase) + model.score_end(state)) / LN_10
        };
        // "a b": the n-grams "<s> a" and "<s> a b", the back-off of "b", and "</s>".
        // "a a b": "<s> a", the back-offs of "<s> a" and "a" with the unigram "a", "a b", and the same end.
        // The absent word: the back-off of "<s>", "<unk>", and "</s>".
        let expected =
            [-0.5 - 0.25 - 0.125 - 1.0, -0.5 - (0.75 + 0.25 + 2.0) - 1.5 - 0.125 - 1.0, -0.5 - 4.0 - 1.0];
        assert_close(&[log10(&[a, b]), log10(&[a, a, b]), log10(&[absent])], &expected, 1e-5);
        // At best, "a b" scores as in "<s> a" and "<s> a b". In "b a", the "b" at best ends "<s> a b", and
        // the "a" needs the back-off of "b" and its own unigram.
        assert_close(
            &[model.ceiling(&[a, b]) / LN_10, model.ceiling(&[b, a]) / LN_10],
            &[-0.75, -0.25 - 2.125],
            1e-5,
        );
    }
}
