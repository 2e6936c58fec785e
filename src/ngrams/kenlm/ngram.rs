//! What KenLM's two data structures have in common, and how a word is scored with either.
//!
//! Both find an n-gram from its last word backwards: "house", then "red house", then "the red house". The
//! longest n-gram that is found gives the probability, and each longer context adds its back-off weight.

use std::hash::{Hash, Hasher};

/// KenLM itself stops at order 6, unless it was compiled for more.
pub const MAX_ORDER: usize = 10;

/// A word's number in a binary model. That of `<unk>` is 0.
pub type WordId = u32;

/// An n-gram that a model has.
pub struct Found<Node> {
    pub log10_probability: f32,
    /// KenLM stores −0 if the n-gram does not matter as a context, and +0 if a longer n-gram starts with it.
    pub log10_backoff: f32,
    /// Where to look for the n-grams that end with this one, if there are any.
    pub longer: Option<Node>,
}

/// A data structure that holds n-grams.
pub trait Search {
    type Node;

    /// `word` must be in the model's vocabulary.
    fn unigram(&self, word: WordId) -> Found<Self::Node>;

    /// Finds the n-gram of the word `before` and the `length` words of the n-gram that `node` came from.
    fn extend(&self, node: Self::Node, length: usize, before: WordId) -> Option<Found<Self::Node>>;
}

/// Those of the latest words that can affect the next word's probability, the latest first.
#[derive(Clone, Copy, Default)]
pub struct Context {
    words: [WordId; MAX_ORDER - 1],
    /// The back-off weight of the latest word, of the latest two words, and so on.
    log10_backoffs: [f32; MAX_ORDER - 1],
    length: usize,
}

impl Context {
    fn words(&self) -> &[WordId] {
        &self.words[..self.length]
    }
}

// The back-off weights follow from the words, so only those are compared.
impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        self.words() == other.words()
    }
}

impl Eq for Context {}

impl Hash for Context {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.words().hash(hasher);
    }
}

/// A word's score after a context.
pub struct Scored {
    pub log10_probability: f32,
    /// Whether a longer context might have changed the probability, other than by back-off weights.
    pub needs_more_context: bool,
}

/// Scores `word`, and moves the `context` past it.
#[inline]
pub fn advance(search: &impl Search, context: &mut Context, word: WordId) -> Scored {
    let mut next = Context::default();
    next.words[0] = word;
    next.words[1..].copy_from_slice(&context.words[..MAX_ORDER - 2]);

    let mut longest = search.unigram(word);
    let mut length = 1;
    loop {
        if longest.log10_backoff.to_bits() != (-0.0_f32).to_bits() {
            next.length = length;
        }
        // An n-gram of the highest order has no place here, and never matters as a context.
        if let Some(place) = next.log10_backoffs.get_mut(length - 1) {
            *place = longest.log10_backoff;
        }

        let Some(&before) = context.words().get(length - 1) else { break };
        let Some(node) = longest.longer.take() else { break };
        let Some(longer) = search.extend(node, length, before) else { break };
        longest = longer;
        length += 1;
    }

    let backoff: f32 = context.log10_backoffs[length - 1..context.length].iter().sum();
    *context = next;
    Scored {
        log10_probability: longest.log10_probability + backoff,
        needs_more_context: longest.longer.is_some(),
    }
}
