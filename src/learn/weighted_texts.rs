//! A short list of distinct texts, each with a weight, such as a word's translations with their counts.
//!
//! The usual way to use one is to add up evidence, keep the heaviest texts, and turn their weights
//! into probabilities. After adding "house" twice and "home" once, each time with weight 1,
//! `texts.best(5).normalised(1.0)` gives "house" 0.5 and "home" 0.25.

use compact_str::CompactString;

/// Keeps an all-zero list from being divided by zero.
const SMALLEST_TOTAL: f32 = 1e-30;

/// Distinct texts with their weights. They stay in the order in which they were first added until
/// [`WeightedTexts::best`] sorts them, so that ties fall the same way in every run.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct WeightedTexts(pub Vec<(CompactString, f32)>);

impl WeightedTexts {
    /// Adds `weight` to that of `text`, which is appended if it is new. This searches the whole
    /// list, so a long list is better built with `collect`.
    pub fn add(&mut self, text: &str, weight: f32) {
        // Most texts differ in their last byte, which is far quicker to compare than whole texts are.
        let is_same = |known: &str| known.as_bytes().last() == text.as_bytes().last() && known == text;
        match self.0.iter_mut().find(|(known, _)| is_same(known)) {
            Some((_, sum)) => *sum += weight,
            None => self.0.push((text.into(), weight)),
        }
    }

    /// Adds every text of `other`, with its weight multiplied by `factor`.
    pub fn mix<'a>(&mut self, other: impl Iterator<Item = (&'a str, f32)>, factor: f32) {
        for (text, weight) in other {
            self.add(text, weight * factor);
        }
    }

    /// Keeps the `count` heaviest texts, the heaviest first. Texts of equal weight keep their order.
    pub fn best(mut self, count: usize) -> Self {
        // This uses the standard sort and not `sort.rs`, because beam searches call it in their inner loop,
        // and the standard sort does not allocate for short lists.
        self.0.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.0.truncate(count);
        self
    }

    /// Turns the weights into probabilities. `unseen_weight` is added to the total that they are
    /// divided by: it stands for the texts that the list lacks, and makes thin evidence count less.
    pub fn normalised(mut self, unseen_weight: f32) -> Self {
        let total = (self.total() + unseen_weight).max(SMALLEST_TOTAL);
        for (_, weight) in &mut self.0 {
            *weight /= total;
        }
        self
    }

    /// The sum of all weights.
    pub fn total(&self) -> f32 {
        self.iter().map(|(_, weight)| weight).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, f32)> + Clone {
        self.0.iter().map(|(text, weight)| (text.as_str(), *weight))
    }
}

/// Sums the weights of equal texts as [`WeightedTexts::add`] does, but with a hash map, which suits long
/// lists.
impl<S: Into<CompactString>> FromIterator<(S, f32)> for WeightedTexts {
    fn from_iter<I: IntoIterator<Item = (S, f32)>>(weights: I) -> Self {
        let mut sums = indexmap::IndexMap::<CompactString, f32, foldhash::fast::RandomState>::default();
        for (text, weight) in weights {
            *sums.entry(text.into()).or_default() += weight;
        }
        Self(sums.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_add_up_and_ties_keep_their_order() {
        let mut texts: WeightedTexts = [("home", 1.0), ("house", 1.0), ("house", 0.5)].into_iter().collect();
        texts.mix([("house", 1.0), ("hut", 2.0)].into_iter(), 0.5);
        // "house" now has 2, and "home" and "hut" 1 each. "home" was added first, so it is kept. The divisor
        // is 2 + 1 plus the unseen weight of 1.
        let probabilities = texts.best(2).normalised(1.0);
        assert_eq!(probabilities.iter().collect::<Vec<_>>(), [("house", 0.5), ("home", 0.25)]);
    }
}
