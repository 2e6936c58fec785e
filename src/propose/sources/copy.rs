//! Gives the copy its prior: the rough chance that a word is its own translation, as most names are.

use crate::linalg::sigmoid;
use crate::propose::query::WordQuery;
use crate::propose::resources::Resources;

/// The prior of a word in Latin letters if the target language has other letters, or the reverse. A reader of
/// the translation could not read its copy.
const OTHER_SCRIPT_PRIOR: f32 = 0.01;
/// Several sources add to a translation's prior, so the copy's is scaled up by this to match.
const COPY_FACTOR: f32 = 2.0;

/// Returns the copy's prior, from 0 to [`COPY_FACTOR`]. One estimate rests on the word's letters and on
/// whether the target language model has the word. If the word has a vector, that gives a second estimate,
/// and the two are joined by their geometric mean.
pub fn prior(query: &WordQuery<'_>, resources: &Resources) -> f32 {
    // `is_word` is false for a token without letters, such as a number, and for a very long one.
    if query.is_word && resources.respeller.needs_other_script(&query.word) {
        return OTHER_SCRIPT_PRIOR;
    }
    let by_letters = resources.names.copy_probability(&query.word, resources.targets());
    match &query.vector {
        Some(vector) => {
            COPY_FACTOR * (by_letters * sigmoid(resources.name_vectors.copy_log_odds(vector))).sqrt()
        }
        None => COPY_FACTOR * by_letters,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::{query, resources, unknown};

    #[test]
    fn a_copy_is_likelier_if_the_target_has_the_word_and_unlikely_in_another_script() {
        // `more_targets` are words that the target language model has beside the table's targets.
        let prior = |word, more_targets| {
            let resources = resources("Haus=house", more_targets);
            prior(&query(&unknown(word), &resources), &resources)
        };
        assert!(prior("Boston", "Boston") > prior("Boston", ""));
        assert!(prior("Бостон", "") < prior("Boston", "") / 10.0);
    }
}
