//! Scores target phrases with a language model of either format, as a decoder needs it.
//!
//! A decoder compares the contexts of millions of hypotheses, so a context must be a small number, its
//! *state*. An ARPA model is loaded as an automaton, whose states are all known. A binary model is asked
//! directly, and a [`SentenceScorer`] numbers its contexts as they come up. Scores are natural logarithms.

use std::cell::RefCell;
use std::f32::consts::LN_10;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::automaton::{Automaton, NO_CONTEXT, State};
use super::kenlm::{BinaryModel, Context, WordId};

/// A language model over a fixed list of words. A phrase is given by its words' indices in that list.
pub enum PhraseScorer {
    Automaton(Automaton),
    Binary {
        model: Arc<BinaryModel>,
        /// The model's id for each word of the list.
        ids: Vec<WordId>,
    },
}

/// What can be said of a phrase's score before its context is known.
pub struct ScoresAlone {
    /// The log probability without any context.
    pub estimate: f32,
    /// A score that the phrase cannot beat in any context, as long as no back-off weight is positive.
    pub ceiling: f32,
}

impl PhraseScorer {
    pub(super) fn of_binary(model: Arc<BinaryModel>, words: &[&str]) -> Self {
        Self::Binary { ids: words.iter().map(|word| model.id(word.as_bytes())).collect(), model }
    }

    pub fn score_alone(&self, phrase: &[u32]) -> ScoresAlone {
        match self {
            Self::Automaton(automaton) => {
                let mut state = NO_CONTEXT;
                ScoresAlone {
                    estimate: automaton.score(&mut state, phrase),
                    ceiling: automaton.ceiling(phrase),
                }
            }
            Self::Binary { model, ids } => {
                let mut scores = ScoresAlone { estimate: 0.0, ceiling: 0.0 };
                let mut context = Context::default();
                // Once a word's n-gram cannot reach back beyond the phrase, no later word's can.
                let mut is_settled = false;
                for &word in phrase {
                    let scored = model.advance(&mut context, ids[word as usize]);
                    is_settled |= !scored.needs_more_context;
                    scores.estimate += LN_10 * scored.log10_probability;
                    // A word that is not settled may at best be certain, and so score zero.
                    if is_settled {
                        scores.ceiling += LN_10 * scored.log10_probability;
                    }
                }
                scores
            }
        }
    }

    /// Starts to score the translations of one sentence.
    pub fn for_sentence(&self) -> SentenceScorer<'_> {
        let mut contexts = IndexSet::default();
        let mut end_id = 0;
        let start = match self {
            Self::Automaton(automaton) => automaton.start,
            Self::Binary { model, .. } => {
                let mut context = Context::default();
                model.advance(&mut context, model.id(b"<s>"));
                end_id = model.id(b"</s>");
                contexts.insert_full(context).0 as State
            }
        };
        SentenceScorer { scorer: self, start, end_id, contexts: RefCell::new(contexts) }
    }
}

/// Scores phrases in context. Its states mean nothing to the scorer of another sentence.
pub struct SentenceScorer<'a> {
    scorer: &'a PhraseScorer,
    /// The state after `<s>`.
    pub start: State,
    /// A binary model's id of `</s>`.
    end_id: WordId,
    /// A binary model's contexts, each at the index that is its state.
    contexts: RefCell<IndexSet<Context, RandomState>>,
}

impl SentenceScorer<'_> {
    /// Returns the log probability of the phrase after `state`, and moves the state past it.
    #[inline]
    pub fn score(&self, state: &mut State, phrase: &[u32]) -> f32 {
        match self.scorer {
            PhraseScorer::Automaton(automaton) => automaton.score(state, phrase),
            PhraseScorer::Binary { model, ids } => {
                let mut contexts = self.contexts.borrow_mut();
                let mut context = contexts[*state as usize];
                let mut total = 0.0;
                for &word in phrase {
                    total += LN_10 * model.advance(&mut context, ids[word as usize]).log10_probability;
                }
                *state = contexts.insert_full(context).0 as State;
                total
            }
        }
    }

    /// The log probability that the sentence ends in this state.
    pub fn score_end(&self, state: State) -> f32 {
        match self.scorer {
            PhraseScorer::Automaton(automaton) => automaton.score_end(state),
            PhraseScorer::Binary { model, .. } => {
                let mut context = self.contexts.borrow()[state as usize];
                LN_10 * model.advance(&mut context, self.end_id).log10_probability
            }
        }
    }
}
