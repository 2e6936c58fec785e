//! Features of the word, which every one of its candidates gets. Most speak for or against its being a name.

use crate::learn::ranker::Features;
use crate::propose::query::Query;
use crate::propose::resources::Resources;
use crate::text::is_capitalised;

/// Ranks among the most frequent words differ little in what they say.
const RANK_OFFSET: f32 = 1000.0;

pub fn describe(query: &Query<'_>, resources: &Resources) -> Features {
    let mut features = Features::default();
    by_form(query, resources, &mut features);
    by_vocabularies(query, resources, &mut features);
    features
        .set("word.relative", query.relative.as_ref().map_or(f32::NAN, |relative| relative.prefix_overlap));
    features.flag("word.splits", !query.splits.is_empty());
    features.set("word.split_score", query.splits.first().map_or(f32::NAN, |split| split.score));
    by_context(&query.usage.neighbours, resources, &mut features);
    features
}

fn by_form(Query { word, .. }: &Query<'_>, resources: &Resources, features: &mut Features) {
    features
        .set("word.name", resources.names.logit(word))
        .set("word.length", (word.chars().count() as f32).ln());
    features
        .flag("word.capital", is_capitalised(word))
        .flag("word.inner_capital", word.chars().skip(1).any(char::is_uppercase));
    features.flag("word.hyphen", word.contains('-')).flag("word.digit", word.contains(char::is_numeric));
    features
        .flag("word.accent", !word.is_ascii())
        .flag("word.no_lower_case", !word.contains(char::is_lowercase));
}

fn by_vocabularies(query: &Query<'_>, resources: &Resources, features: &mut Features) {
    let (word, targets) = (&*query.word, resources.targets());
    features.flag("word.other_case_known", resources.word_table.get(&query.folded).is_some());
    if let Some(row) = targets.words().commonest(word) {
        features.flag("word.in_target", true).flag("word.exactly_in_target", targets.score(word).is_some());
        features
            .flag("word.usual_in_target", targets.words().get(row) == word)
            .set("word.target_score", targets.scores()[row]);
    }
    if let Some(logit) = resources.name_logit(query) {
        features.flag("word.vector", true).set("word.vector_name", logit);
        features.set(
            "word.vector_rank",
            resources.vector_rank(word).map_or(f32::NAN, |rank| (rank as f32 + RANK_OFFSET).ln()),
        );
    }
    let has_target_vector = resources
        .vector_model
        .as_ref()
        .is_some_and(|vector_model| vector_model.space().target.words.exact(word).is_some());
    features.flag("word.in_target_vectors", has_target_vector);
}

/// Without neighbours, each mean is no number, and is left out.
fn by_context(neighbours: &[[String; 2]], resources: &Resources, features: &mut Features) {
    let mean =
        |of: &dyn Fn(&[String; 2]) -> f32| neighbours.iter().map(of).sum::<f32>() / neighbours.len() as f32;
    features.set("context.first", mean(&|[before, _]| f32::from(before.is_empty())));
    features.set("context.name_before", mean(&|[before, _]| nameness(before, resources)));
    features.set("context.lead", mean(&|[before, _]| resources.name_cue(before)));
    features.set("context.name_after", mean(&|[_, after]| nameness(after, resources)));
    features.set(
        "context.capitals",
        mean(&|pair| pair.iter().filter(|word| is_capitalised(word)).count() as f32),
    );
}

/// How likely a neighbouring word is part of a name, as "Foundation" is beside "Heritage".
fn nameness(word: &str, resources: &Resources) -> f32 {
    match resources.vocabulary.sources.exact(word) {
        _ if !is_capitalised(word) => 0.0,
        Some(row) => f32::from(resources.vocabulary.is_copied(row)),
        None => resources.names.copy_probability(word, resources.targets()),
    }
}
