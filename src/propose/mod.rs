//! What to offer for an unknown word.

use crate::error::Result;
use crate::induction::Space;
use crate::lexicon::{COPY, Candidate, rank};
use crate::moses::escape::is_reserved;
use crate::text::{same_digits, tokens};
use crate::unknowns::Unknown;
use crate::vocabulary::TargetWords;

/// Whether a phrase may stand in a table at all.
pub fn is_offered(target: &str) -> bool {
    !tokens(target).any(is_reserved) && !target.contains(char::is_control)
}

/// For each word, its nearest neighbours in the system's casing and the copy; nothing for a word
/// without a vector.
pub fn neighbours(
    space: &Space,
    words: &[&Unknown],
    k: usize,
    targets: &TargetWords,
) -> Result<Vec<Vec<Candidate>>> {
    let spellings: Vec<&str> = words.iter().map(|unknown| unknown.word.as_str()).collect();
    // Recasing joins some neighbours, so more are fetched.
    let found = space.translate(&spellings, k.saturating_mul(2), is_offered)?;
    let options = |(unknown, mut candidates): (&&Unknown, Vec<Candidate>)| {
        candidates.retain(|candidate| same_digits(&candidate.target, &unknown.word));
        for candidate in &mut candidates {
            candidate.target = targets.likeliest_spelling(&candidate.target);
            candidate.probability *= 1.0 - unknown.copy_probability;
            candidate.inverse = candidate.probability;
        }
        if !candidates.is_empty() {
            candidates.push(Candidate::new(&unknown.word, unknown.copy_probability.max(1e-6), COPY));
        }
        rank(&mut candidates);
        candidates
    };
    Ok(words.iter().zip(found).map(options).collect())
}
