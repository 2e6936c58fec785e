//! All of a sentence's n-grams, sorted once for every order.

/// One key a position: the next `order` symbols, the first in the highest bits, and zeros past
/// the end. A shorter n-gram is a key's upper bits, so it is in order too.
pub struct Ngrams {
    keys: Vec<u128>,
    order: usize,
}

impl Ngrams {
    /// No symbol may be zero, or need more than `128 / order` bits.
    pub fn new(symbols: impl DoubleEndedIterator<Item = u32>, order: usize) -> Self {
        let bits = 128 / order;
        let slide = |window: &mut u128, symbol: u32| {
            *window = *window >> bits | u128::from(symbol) << (bits * (order - 1));
            Some(*window)
        };
        let mut keys: Vec<u128> = symbols.rev().scan(0, slide).collect();
        keys.sort_unstable();
        Self { keys, order }
    }

    pub fn count(&self, n: usize) -> usize {
        (self.keys.len() + 1).saturating_sub(n)
    }

    /// How many of these n-grams the references have, each as often as any one reference does.
    pub fn matches(&self, references: &[&Self], n: usize) -> usize {
        let bits = 128 / self.order;
        let shift = bits * (self.order - n);
        let mut unseen: Vec<&[u128]> = references.iter().map(|reference| &reference.keys[..]).collect();
        let mut matches = 0;
        for run in self.keys.chunk_by(|a, b| (a ^ b) >> shift == 0) {
            let ngram = run[0] >> shift;
            if ngram & ((1 << bits) - 1) == 0 {
                continue;
            }
            let occurrences = |keys: &mut &[u128]| {
                *keys = &keys[keys.iter().take_while(|&&key| key >> shift < ngram).count()..];
                keys.iter().take(run.len()).take_while(|&&key| key >> shift == ngram).count()
            };
            matches += unseen.iter_mut().map(occurrences).max().unwrap_or(0);
        }
        matches
    }
}
