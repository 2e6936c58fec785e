//! Computes the ranker's features of the gap's word and its context, named `word.*` and `context.*`.
//!
//! Every candidate of the word gets the same values, so they tell candidates apart only in combination with
//! other features. Most speak for or against the word's being a name, and so shift confidence to or from the
//! copy.
//!
//! A feature that is not set, or whose value is NaN, is left out, and the ranker takes its mean in the
//! training data instead. The exception is a *flag*, which is either 1 or left out, and then counts as 0.

use crate::learn::ranker::Features;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::ngrams::TargetWords;
use crate::propose::names::{NameClassifier, NameVectors};
use crate::propose::query::WordQuery;
use crate::propose::resources::{Resources, Vectors};
use crate::text::is_capitalised;

/// This is added to a frequency rank before its logarithm is taken, as the very first ranks differ little in
/// what they say.
const RANK_OFFSET: f32 = 1000.0;

pub fn features(query: &WordQuery<'_>, resources: &Resources) -> Features {
    let mut features = Features::default();
    // A word counts as a name if the table would copy it, which means that its best translation is the word
    // itself. `names` gives the log-odds of that from its letters and its capital, and `name_vectors` from
    // its vector.
    features.set("word.name", resources.names.copy_log_odds(&query.word));
    add_shape_features(&query.word, &mut features);
    // The word table ignores case. If it has an unknown word, the phrase table has that in another case.
    features.flag("word.other_case_known", resources.word_table.get(&query.folded).is_some());
    add_language_model_features(&query.word, resources.targets(), &mut features);
    add_vector_features(query, &resources.vectors, &resources.name_vectors, &mut features);
    if let Some(best_split) = query.analysis.splits.first() {
        features.flag("word.splits", true);
        // The score is the sum of the logarithms of the parts' counts, less some costs. Higher is better.
        features.set("word.split_score", best_split.score);
    }
    add_context_features(&query.usage.neighbours, resources, &mut features);
    features
}

fn add_shape_features(word: &str, features: &mut Features) {
    features.set("word.length", (word.chars().count() as f32).ln());
    features.flag("word.capital", is_capitalised(word));
    features.flag("word.inner_capital", word.chars().skip(1).any(char::is_uppercase));
    features.flag("word.hyphen", word.contains('-'));
    features.flag("word.digit", word.contains(char::is_numeric));
    features.flag("word.accent", !word.is_ascii());
    features.flag("word.no_lower_case", !word.contains(char::is_lowercase));
}

/// Says whether the language model knows the source word itself in any case, whether it does in this case,
/// and whether this is its commonest spelling there.
fn add_language_model_features(word: &str, targets: &TargetWords, features: &mut Features) {
    let Some(commonest_row) = targets.words().commonest(word) else { return };
    features.flag("word.in_target", true);
    features.flag("word.exactly_in_target", targets.score(word).is_some());
    features.flag("word.usual_in_target", targets.words().get(commonest_row) == word);
    // The score is the unigram log₁₀-probability of the commonest spelling.
    features.set("word.target_score", targets.scores()[commonest_row]);
}

fn add_vector_features(
    query: &WordQuery<'_>,
    vectors: &Vectors,
    name_vectors: &NameVectors,
    features: &mut Features,
) {
    if let Some(vector) = &query.vector {
        features.flag("word.vector", true);
        features.set("word.vector_name", name_vectors.copy_log_odds(vector));
        // A word whose vector was made from its character n-grams has no frequency rank.
        if let Some(rank) = vectors.source_rank(&query.word) {
            features.set("word.vector_rank", (rank as f32 + RANK_OFFSET).ln());
        }
    }
    features.flag("word.in_target_vectors", vectors.has_target_word(&query.word));
    if let Some(relative) = &query.relative {
        // Only a word without a vector has a relative here: the word with a vector that starts most like it,
        // if one is alike enough. The overlap measures from 0 to 1 how alike the two start.
        features.set("word.relative", relative.prefix_overlap);
    }
}

/// Sets the `context.*` features, which are means over the word's first few occurrences. `neighbours` holds
/// the words before and after each, with an empty string at the edge of a sentence. Without a text it is
/// empty, so the means are NaN and are left out.
fn add_context_features(neighbours: &[[String; 2]], resources: &Resources, features: &mut Features) {
    let mean = |value: &dyn Fn(&[String; 2]) -> f32| {
        neighbours.iter().map(value).sum::<f32>() / neighbours.len() as f32
    };
    let as_name = |word: &str| name_probability(word, &resources.vocabulary, &resources.names);
    features.set("context.first", mean(&|[before, _]| f32::from(before.is_empty())));
    features.set("context.name_before", mean(&|[before, _]| as_name(before)));
    // The name cue is the chance that a capitalised word after `before` is a name, as it is after "Mr".
    features.set("context.lead", mean(&|[before, _]| resources.name_cue(before)));
    features.set("context.name_after", mean(&|[_, after]| as_name(after)));
    features.set(
        "context.capitals",
        mean(&|pair| pair.iter().filter(|word| is_capitalised(word)).count() as f32),
    );
}

/// Estimates the chance that a neighbouring word is part of a name, as "Foundation" is beside "Heritage".
/// For a capitalised word of the table, it is 1 if the table copies it, and else 0. Any other capitalised
/// word is judged by its spelling, and by whether the language model knows it.
fn name_probability(word: &str, vocabulary: &SystemVocabulary, names: &NameClassifier) -> f32 {
    if !is_capitalised(word) {
        return 0.0;
    }
    match vocabulary.sources.exact(word) {
        Some(row) => f32::from(vocabulary.is_copied(row)),
        None => names.copy_probability(word, &vocabulary.targets),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::{query, resources, unknown, unknown_between};

    #[test]
    fn context_features_need_a_text() {
        let resources = resources("Anna=Anna Haus=house", "");
        let names = ["word.capital", "context.name_before", "context.name_after", "context.capitals"];

        // Both neighbours have capitals. The table copies "Anna", which makes it a name, but not "Haus".
        let in_text = features(&query(&unknown_between("Anna", "Meier", "Haus"), &resources), &resources);
        assert_eq!(names.map(|name| in_text.get(name)), [Some(1.0), Some(1.0), Some(0.0), Some(2.0)]);
        let alone = features(&query(&unknown("Meier"), &resources), &resources);
        assert_eq!(names.map(|name| alone.get(name)), [Some(1.0), None, None, None]);
    }
}
