//! What a vector model is asked for, and the translations that it answers with.
//!
//! Each answer names a *signal*: the kind of evidence that it is credited to, such as "bilinear",
//! "spelling" or "titles". Users see that name in the lexicon.

/// By default, this many of a word's best targets are ranked, and their probabilities normalised together.
pub const SHORTLIST: usize = 64;
/// The signal of a translation that comes from the user's dictionary.
pub const DICTIONARY: &str = "dictionary";

/// One translation that a vector model offers for a word.
#[derive(Clone, Debug)]
pub struct Guess {
    pub target: String,
    /// p(target | word).
    pub probability: f32,
    /// The kind of evidence that the translation is credited to.
    pub signal: String,
    /// What each signal added to the score from which a softmax made the probability. It is empty unless an
    /// explanation was asked for.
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
    /// The signal that added most to the score.
    pub signal: &'a str,
}

/// How thoroughly translations are sought.
#[derive(Clone, Copy)]
pub struct GuessOptions {
    /// How many of a word's nearest targets an ensemble ranks.
    pub shortlist: usize,
    /// Only this many of the most frequent targets are searched.
    pub target_limit: usize,
    /// Whether to fill in [`Guess::contributions`].
    pub is_explained: bool,
}
