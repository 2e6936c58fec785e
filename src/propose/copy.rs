//! The word itself, and all that speaks for or against its being a name.

use super::{Knowledge, Query};
use crate::induction::Space;
use crate::learn::ranker::Features;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::support::error::Result;
use crate::support::linalg::{add_scaled, dot, row, sigmoid};
use crate::support::text::is_capitalised;

/// Names lie together in a vector space. This is a logistic regression on the table's rare words.
pub struct NameVectors {
    weights: Vec<f32>,
    bias: f32,
}

impl NameVectors {
    pub fn learn(space: &Space, vocabulary: &SystemVocabulary) -> Result<Self> {
        const EXAMPLES: usize = 12_000;
        let rarest_first = (0..vocabulary.sources.len()).rev();
        let mut examples: Vec<(usize, bool)> = rarest_first
            .filter_map(|at| {
                Some((space.source.words.exact(vocabulary.sources.get(at))?, vocabulary.is_copied(at)))
            })
            .take(EXAMPLES)
            .collect();
        examples.sort_by_key(|&(row, _)| (row as u32).wrapping_mul(0x9e37_79b1));
        let vectors = space.source.select(examples.iter().map(|&(row, _)| row))?;
        let mut learned = Self { weights: vec![0.0; space.dimension()], bias: 0.0 };
        for step in [0.5, 0.2, 0.05] {
            for (at, &(_, is_copied)) in examples.iter().enumerate() {
                let vector = row(&vectors, at);
                let error = step * (f32::from(is_copied) - sigmoid(learned.logit(vector)));
                add_scaled(&mut learned.weights, 1.0, error / dot(vector, vector).max(1e-6), vector);
                learned.bias += 0.1 * error;
            }
        }
        Ok(learned)
    }

    fn logit(&self, vector: &[f32]) -> f32 {
        dot(&self.weights, vector) + self.bias
    }
}

impl Knowledge<'_> {
    /// The copy's rough probability, by the word's letters and by its vector.
    pub(super) fn belief_in_copy(&self, query: &Query<'_>) -> f32 {
        let by_letters = self.names.copy_probability(query.word);
        match query.vector.as_ref().zip(self.name_vectors.as_ref()) {
            _ if self.respeller.needs_other_script(query.word) && !query.respellings.is_empty() => 0.01,
            Some((vector, names)) => 2.0 * (by_letters * sigmoid(names.logit(vector))).sqrt(),
            None => 2.0 * by_letters,
        }
    }

    /// Features of the word, which every one of its candidates gets.
    pub(super) fn describe_word(&self, query: &Query<'_>) -> Features {
        let (word, targets) = (query.word, self.targets());
        let mut features = Features::default();
        features
            .set("word.name", self.names.logit(word))
            .set("word.length", (word.chars().count() as f32).ln());
        features
            .flag("word.capital", is_capitalised(word))
            .flag("word.inner_capital", word.chars().skip(1).any(char::is_uppercase));
        features
            .flag("word.hyphen", word.contains('-'))
            .flag("word.digit", word.contains(char::is_numeric))
            .flag("word.accent", !word.is_ascii());
        features
            .flag("word.no_lower_case", !word.contains(char::is_lowercase))
            .flag("word.other_case_known", self.glossary.get(&query.folded).is_some());
        if let Some(row) = targets.words().commonest(word) {
            features
                .flag("word.in_target", true)
                .flag("word.exactly_in_target", targets.score(word).is_some());
            features
                .flag("word.usual_in_target", targets.words().get(row) == word)
                .set("word.target_score", targets.scores()[row]);
        }
        if let Some((vector, names)) = query.vector.as_ref().zip(self.name_vectors.as_ref()) {
            features.flag("word.vector", true).set("word.vector_name", names.logit(vector));
            features.set(
                "word.vector_rank",
                self.vector_rank(word).map_or(f32::NAN, |rank| (rank as f32 + 1000.0).ln()),
            );
        }
        features.flag(
            "word.in_target_vectors",
            self.inducer.is_some_and(|inducer| inducer.space().target.words.exact(word).is_some()),
        );
        features
            .flag("word.splits", !query.splits.is_empty())
            .set("word.split_score", query.splits.first().map_or(f32::NAN, |split| split.score));
        if let Some(usage) = query.usage.filter(|usage| !usage.neighbours.is_empty()) {
            let mean = |of: &dyn Fn(&[String; 2]) -> f32| {
                usage.neighbours.iter().map(of).sum::<f32>() / usage.neighbours.len() as f32
            };
            features.set("context.first", mean(&|[before, _]| f32::from(before.is_empty())));
            features
                .set("context.name_before", mean(&|[before, _]| self.nameness(before)))
                .set("context.name_after", mean(&|[_, after]| self.nameness(after)));
            features.set(
                "context.capitals",
                mean(&|pair| pair.iter().filter(|word| is_capitalised(word)).count() as f32),
            );
        }
        features
    }

    /// How likely a neighbouring word is part of a name, as "Foundation" is beside "Heritage".
    fn nameness(&self, word: &str) -> f32 {
        match self.vocabulary.sources.exact(word) {
            _ if !is_capitalised(word) => 0.0,
            Some(row) => f32::from(self.vocabulary.is_copied(row)),
            None => self.names.copy_probability(word),
        }
    }
}
