//! What a vector model is asked for, and the translations that it answers with.
//!
//! Each answer names a *signal*: the kind of evidence that it is credited to, such as "bilinear",
//! "spelling" or "titles" (Wikipedia's titles link the two words). Users see that name in the lexicon.

use super::target_index::Reach;

/// The usual number of a word's best targets that are scored and share one softmax. For an ensemble, it is
/// the usual [`GuessOptions::shortlist`]. The other methods take this many, or more if more guesses are
/// wanted.
pub const SHORTLIST: usize = 64;
/// The signal of a translation that comes from the user's dictionary.
pub const DICTIONARY: &str = "dictionary";

/// One translation that a vector model offers for a word.
#[derive(Clone, Debug)]
pub struct Guess {
    pub target: String,
    /// p(target | word). A word's guesses may add up to less than 1.
    pub probability: f32,
    /// The kind of evidence that the translation is credited to.
    pub signal: String,
    /// Explains the guess's score before the softmax. An ensemble lists for each signal how much lower the
    /// score would be without it. Any other method gives its raw score, under the name "score". The list is
    /// empty if no explanation was asked for, or if the target was not scored, as a dictionary's may not be.
    pub contributions: Vec<(&'static str, f32)>,
}

impl Guess {
    pub fn new(target: &str, probability: f32, signal: &str) -> Self {
        Self { target: target.to_owned(), probability, signal: signal.to_owned(), contributions: Vec::new() }
    }
}

/// A target with a raw score, before a softmax makes it a [`Guess`].
#[derive(Clone, Copy)]
pub struct ScoredTarget<'a> {
    pub target: &'a str,
    pub score: f32,
    /// The signal that gave the score or, if it is a sum over several models, that added most to it.
    pub signal: &'a str,
}

/// How thoroughly translations are sought.
#[derive(Clone, Copy)]
pub struct GuessOptions {
    /// How many of a word's nearest targets an ensemble ranks, beside those that its other signals propose.
    /// The other methods ignore this.
    pub shortlist: usize,
    /// The targets that are searched.
    pub reach: Reach,
    /// Whether to fill in [`Guess::contributions`].
    pub is_explained: bool,
}
