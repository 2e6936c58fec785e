//! Gives the copy its prior: the rough chance that a word is its own translation, as most names are.

use crate::linalg::sigmoid;
use crate::propose::query::WordQuery;
use crate::propose::resources::Resources;

/// The prior of a word in another script than the target's, whose copy the reader could not read.
const OTHER_SCRIPT_PRIOR: f32 = 0.01;
/// Several sources add to a translation's prior, so the copy's is scaled up by this to match.
const COPY_FACTOR: f32 = 2.0;

/// Returns the copy's prior, judging by the word's letters and, if it has one, by its vector. The two
/// estimates are joined by their geometric mean.
pub fn prior(query: &WordQuery<'_>, resources: &Resources) -> f32 {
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
        let prior = |word, more_targets| {
            let resources = resources("Haus=house", more_targets);
            prior(&query(&unknown(word), &resources), &resources)
        };
        assert!(prior("Boston", "Boston") > prior("Boston", ""));
        assert!(prior("Бостон", "") < prior("Boston", "") / 10.0);
    }
}
