//! Prepares the training examples of the frame and template classifiers.
//!
//! A table shows thousands of different frames or templates, most of them accidents of alignment. This file
//! keeps the commonest as the classifier's classes, and puts all others into one last class, "other".

use std::collections::BTreeMap;

use crate::learn::sparse::{ClassExample, FeatureList};
use crate::sort;

/// A class whose examples weigh less than this in all is an accident of alignment.
const LEAST_CLASS_WEIGHT: f32 = 2.0;
/// Keeps a division by a sum of weights finite.
const LEAST_TOTAL_WEIGHT: f32 = 1e-30;

/// One table entry as a training example. `C` is a frame or a template.
pub struct Example<C> {
    pub features: FeatureList,
    /// The frame or template that the entry shows. It is `None` if none can express the entry, and the
    /// example then counts for the class "other".
    pub class: Option<C>,
    pub weight: f32,
}

/// Returns the heaviest of one source phrase's examples, no more than `most`. Each weight becomes its share
/// of the total of all the examples, the dropped ones included, so that no source weighs more than 1.
pub fn normalise_per_source<C>(mut examples: Vec<Example<C>>, most: usize) -> Vec<Example<C>> {
    let total: f32 = examples.iter().map(|example| example.weight).sum();
    sort::best_first(&mut examples, |example| example.weight);
    examples.truncate(most);
    for example in &mut examples {
        example.weight /= total.max(LEAST_TOTAL_WEIGHT);
    }
    examples
}

/// Returns the classes with the highest total weights, heaviest first, and the examples with their classes'
/// indices. The classifier has `outputs` classes, of which the last is "other". So at most `outputs - 1` are
/// returned, and none below [`LEAST_CLASS_WEIGHT`].
pub fn choose_classes<C: Ord + Clone>(
    examples: Vec<Example<C>>,
    outputs: usize,
) -> (Vec<C>, Vec<ClassExample>) {
    let other_class = outputs - 1;
    let mut totals = BTreeMap::<&C, f32>::new();
    for example in &examples {
        if let Some(class) = &example.class {
            *totals.entry(class).or_default() += example.weight;
        }
    }
    let mut totals: Vec<(&C, f32)> =
        totals.into_iter().filter(|&(_, total)| total >= LEAST_CLASS_WEIGHT).collect();
    sort::best_first(&mut totals, |&(_, total)| total);
    let classes: Vec<C> = totals.into_iter().take(other_class).map(|(class, _)| class.clone()).collect();

    let mut labelled = Vec::with_capacity(examples.len());
    for Example { features, class, weight } in examples {
        let index = classes.iter().position(|known| Some(known) == class.as_ref());
        labelled.push(ClassExample { features, class: index.unwrap_or(other_class), weight });
    }
    (classes, labelled)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn examples(weighted: &[(&'static str, f32)]) -> Vec<Example<&'static str>> {
        let example = |&(class, weight)| Example { features: FeatureList::new(), class: Some(class), weight };
        weighted.iter().map(example).collect()
    }

    #[test]
    fn a_source_keeps_its_heaviest_examples_with_their_shares() {
        let kept = normalise_per_source(examples(&[("a", 1.0), ("b", 5.0), ("c", 2.0)]), 2);
        let kept: Vec<_> = kept.iter().map(|example| (example.class.unwrap(), example.weight)).collect();
        // The total of 8 includes the dropped "a".
        assert_eq!(kept, [("b", 0.625), ("c", 0.25)]);
    }

    #[test]
    fn light_and_surplus_classes_become_the_last() {
        let seen = examples(&[("of", 3.0), ("in", 9.0), ("accident", 1.0), ("to", 2.0)]);
        let (classes, labelled) = choose_classes(seen, 3);
        // "accident" is too light, and "to" finds no room. Both get the index 2, which is "other".
        assert_eq!(classes, ["in", "of"]);
        assert_eq!(labelled.iter().map(|example| example.class).collect::<Vec<_>>(), [1, 0, 2, 2]);
    }
}
