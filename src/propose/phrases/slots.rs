//! What the classifiers see of a word and its translation, and how their classes are chosen.

use std::collections::BTreeMap;

use crate::learn::sparse::{FeatureList, Labelled, feature};
use crate::text::{ending, fold};

pub fn shape(word: &str) -> &'static str {
    match word.chars().next() {
        Some(first) if first.is_numeric() => "0",
        Some(first) if first.is_uppercase() => "A",
        _ => "a",
    }
}

pub fn last_word(phrase: &str) -> &str {
    phrase.rsplit(' ').next().unwrap_or(phrase)
}

/// The whole word is its longest ending.
pub const WHOLE: usize = usize::MAX;

/// `side` tells the places of a template apart. The source shows its endings of these lengths.
pub fn slot(side: u64, source: &str, endings: &[usize], target: &str) -> FeatureList {
    let last = last_word(target);
    let (folded, folded_last) = (fold(source), fold(last));
    let kinds = [
        shape(source),
        shape(last),
        if source == last { "=" } else { "" },
        if last == target { "" } else { "+" },
    ]
    .concat();
    let texts = endings
        .iter()
        .map(|&letters| ending(&folded, letters))
        .chain([WHOLE, 2, 3].map(|letters| ending(&folded_last, letters)));
    texts.chain([kinds.as_str()]).zip(side << 8..).map(|(text, kind)| feature(kind, text)).collect()
}

/// An example whose class is yet to be numbered. `None` is a class that could not be written.
pub type Seen<C> = (FeatureList, Option<C>, f32);

/// Shares out one source's weight among its `most` heaviest examples.
pub fn share_out<C>(mut seen: Vec<Seen<C>>, most: usize) -> Vec<Seen<C>> {
    let total: f32 = seen.iter().map(|(.., weight)| weight).sum();
    seen.sort_by(|a, b| b.2.total_cmp(&a.2));
    seen.into_iter()
        .take(most)
        .map(|(features, class, weight)| (features, class, weight / total.max(1e-30)))
        .collect()
}

/// The commonest classes. The last of the `width` numbers stands for all others.
pub fn number<C: Ord + Clone>(seen: Vec<Seen<C>>, width: usize) -> (Vec<C>, Vec<Labelled>) {
    /// A class with less weight is an accident of alignment.
    const LEAST_WEIGHT: f32 = 2.0;
    let mut totals = BTreeMap::<&C, f32>::new();
    seen.iter().for_each(|(_, class, weight)| {
        class.iter().for_each(|class| *totals.entry(class).or_default() += weight)
    });
    let mut totals: Vec<_> = totals.into_iter().filter(|&(_, total)| total >= LEAST_WEIGHT).collect();
    totals.sort_by(|a, b| b.1.total_cmp(&a.1));
    let classes: Vec<C> = totals.into_iter().take(width - 1).map(|(class, _)| class.clone()).collect();
    let labelled = |(features, class, weight): Seen<C>| Labelled {
        features,
        class: classes.iter().position(|known| Some(known) == class.as_ref()).unwrap_or(width - 1),
        weight,
    };
    let examples = seen.into_iter().map(labelled).collect();
    (classes, examples)
}
