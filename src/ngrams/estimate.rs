//! Estimates a language model from text, by interpolated modified Kneser-Ney smoothing.
//!
//! The method is that of Chen and Goodman (1998), with the conventions of KenLM's `lmplz` (Heafield et al.,
//! 2013), so that the two give the same probabilities. Each n-gram gives up a little of its count, the
//! *discount*. What a context's n-grams give up is shared among all words by the next lower order.

use super::tree::{BackoffModel, END, NgramTree, START, Weights};

/// The discounts for the counts 1, 2, and 3 or more, if a text is too small or too odd to estimate them.
const FALLBACK_DISCOUNTS: [f32; 3] = [0.5, 1.0, 1.5];

/// Estimates a model of this `order` from sentences of words. The tokens `<s>`, `</s>` and `<unk>` are left
/// out of them.
pub fn estimate<'a>(
    sentences: impl Iterator<Item = impl Iterator<Item = &'a [u8]>>,
    order: usize,
) -> BackoffModel {
    let mut tree = NgramTree::new();
    let mut counts: Vec<Vec<u32>> = vec![Vec::new(); order];
    for sentence in sentences {
        // This is the longest n-gram that ends with the latest word, as its level and its number.
        let mut level = 0;
        let mut ngram = START;
        let words: Vec<u32> = sentence.map(|word| tree.add_word(word)).filter(|&word| word > END).collect();
        for word in words.into_iter().chain([END]) {
            if level + 1 < order {
                level += 1;
            } else {
                ngram = tree.levels[level][ngram as usize].suffix;
            }
            ngram = tree.add(level, ngram, word);
            counts[level].resize(tree.levels[level].len(), 0);
            counts[level][ngram as usize] += 1;
        }
    }

    // So far, only the n-grams of the highest order and those that start a sentence have counts. Any other
    // counts once for each different word that it follows.
    counts.truncate(tree.levels.len());
    for (counts, nodes) in counts.iter_mut().zip(&tree.levels) {
        counts.resize(nodes.len(), 0);
    }
    for (level, nodes) in tree.levels.iter().enumerate().skip(1) {
        for node in nodes {
            counts[level - 1][node.suffix as usize] += 1;
        }
    }
    BackoffModel { weights: smooth(&tree, &counts), tree }
}

/// The counts of all n-grams with one context, and how much of them is given up.
#[derive(Clone, Copy, Default)]
struct ContextSums {
    count: f64,
    discount: f64,
}

impl ContextSums {
    /// The share of the probability that is left for the next lower order.
    fn backoff(self) -> f32 {
        if self.count > 0.0 { (self.discount / self.count) as f32 } else { 1.0 }
    }
}

/// Works out each n-gram's weights from its count, from the unigrams up.
fn smooth(tree: &NgramTree, counts: &[Vec<u32>]) -> Vec<Vec<Weights>> {
    // Below the unigrams, all words but `<s>` are equally likely.
    let uniform = 1.0 / (tree.levels[0].len() - 1) as f32;
    let mut lower = vec![Weights { probability: uniform, backoff: 1.0 }];
    let mut all_weights = Vec::new();

    for (nodes, counts) in tree.levels.iter().zip(counts) {
        let discounts = discounts(counts);
        let discount_of = |count: u32| if count == 0 { 0.0 } else { discounts[count.min(3) as usize - 1] };
        let mut sums = vec![ContextSums::default(); lower.len()];
        for (node, &count) in nodes.iter().zip(counts) {
            sums[node.context as usize].count += f64::from(count);
            sums[node.context as usize].discount += f64::from(discount_of(count));
        }
        for (context, sums) in lower.iter_mut().zip(&sums) {
            context.backoff = sums.backoff();
        }

        let mut weights = Vec::with_capacity(nodes.len());
        for (node, &count) in nodes.iter().zip(counts) {
            let own = (count as f32 - discount_of(count)) / sums[node.context as usize].count.max(1.0) as f32;
            let shared = lower[node.context as usize].backoff * lower[node.suffix as usize].probability;
            weights.push(Weights { probability: own + shared, backoff: 1.0 });
        }
        all_weights.push(std::mem::replace(&mut lower, weights));
    }
    all_weights.push(lower);

    // The first list is that of the uniform distribution. `<s>` is never predicted.
    all_weights.remove(0);
    all_weights[0][START as usize].probability = 0.0;
    all_weights
}

/// Estimates one order's discounts for the counts 1, 2, and 3 or more, from how many of its n-grams have the
/// counts 1 to 4.
fn discounts(counts: &[u32]) -> [f32; 3] {
    let having = [1, 2, 3, 4].map(|wanted| counts.iter().filter(|&&count| count == wanted).count() as f32);
    let ratio = having[0] / (having[0] + 2.0 * having[1]);
    let discounts: [f32; 3] = std::array::from_fn(|index| {
        let count = index as f32 + 1.0;
        count - (count + 1.0) * ratio * having[index + 1] / having[index]
    });
    // A division by zero gives no number within the range either.
    let is_sound = (1..=3).zip(discounts).all(|(count, discount)| (0.0..=count as f32).contains(&discount));
    if is_sound { discounts } else { FALLBACK_DISCOUNTS }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;
    use crate::text::byte_tokens;

    #[test]
    fn a_tiny_text_is_smoothed_with_the_fallback_discounts() {
        let model = estimate([&b"a b"[..], b"a"].into_iter().map(byte_tokens), 2);
        // "a" and "b" follow one word each, and "</s>" two. They give up 0.5 + 0.5 + 1 of 4, which the four
        // words beside "<s>" share. The unigrams are "<unk>", "<s>", "</s>", "a" and "b".
        let unigrams: Vec<f32> = model.weights[0].iter().map(|weights| weights.probability).collect();
        assert_close(&unigrams, &[0.125, 0.0, 0.375, 0.25, 0.25], 1e-6);
        // The first bigram is "<s> a", whose count of 2 gives up 1.
        assert_close(&[model.weights[1][0].probability], &[0.5 + 0.5 * 0.25], 1e-6);
    }
}
