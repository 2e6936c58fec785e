//! What a translation system knows: its one-word entries, its target words and their casing.
//! All text is plain, without Moses' escapes.

mod builder;
mod stored;

pub use builder::{Translations, VocabularyBuilder};
use foldhash::{HashMap, HashSet};

use crate::language::Languages;
use crate::ngrams::TargetWords;
use crate::store::array::Array;
use crate::store::words::{Strings, Words, run};

/// What a table says about one pair.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct PairStatistics {
    /// p(target | source).
    pub probability: f32,
    /// p(source | target).
    pub inverse: f32,
    /// The geometric mean of both lexical weights, which tells a translation from its context.
    pub lexical: f32,
    /// How often the pair was seen; zero if the table does not say.
    pub count: f32,
}

/// Of a dictionary's pair.
const LISTED: PairStatistics = PairStatistics { probability: 1.0, inverse: 0.5, lexical: 0.5, count: 0.0 };

impl PairStatistics {
    /// Ranks a word's translations.
    pub fn merit(&self) -> f32 {
        self.probability * self.lexical.sqrt()
    }
}

#[derive(Clone, Debug, Default)]
pub struct SystemVocabulary {
    /// The words with an entry of their own, most frequent first.
    pub sources: Words,
    /// How often each was seen; zero if the table does not say.
    pub counts: Array<f32>,
    /// Where each source's run of `phrases` and `evidence` ends.
    pub ends: Array<u32>,
    pub phrases: Strings,
    pub evidence: Array<PairStatistics>,
    pub targets: TargetWords,
}

impl SystemVocabulary {
    /// A source word's few best translations, best first.
    pub fn translations(&self, row: usize) -> impl Iterator<Item = (&str, PairStatistics)> {
        run(&self.ends, row).map(|at| (self.phrases.get(at), self.evidence[at]))
    }

    /// Whether the table has the word, and not only a dictionary.
    pub fn is_in_table(&self, word: &str) -> bool {
        let mut translations = self.sources.exact(word).into_iter().flat_map(|row| self.translations(row));
        translations.any(|(_, evidence)| PairStatistics { probability: 1.0, ..evidence } != LISTED)
    }

    /// Whether the word's best translation is the word itself.
    pub fn is_copied(&self, row: usize) -> bool {
        self.translations(row).next().is_some_and(|(target, _)| target == self.sources.get(row))
    }

    /// A handful of words without a capital prove nothing.
    pub fn is_source_lower_case(&self) -> bool {
        self.sources.len() >= 20 && self.sources.are_lower_case()
    }

    /// Whether the system's text went through `tokenizer.perl -a`.
    pub fn splits_hyphens(&self) -> bool {
        [&self.sources, self.targets.words()].iter().any(|words| words.exact("@-@").is_some())
    }

    /// The rarest words that have a word for a translation, which a ranker learns from by doing without.
    pub fn rarest_rows(&self) -> Vec<usize> {
        const MOST: usize = 3000;
        let is_word = |text: &str| text.contains(char::is_alphanumeric);
        let is_usable = |&row: &usize| {
            is_word(self.sources.get(row))
                && self.translations(row).next().is_some_and(|(phrase, _)| is_word(phrase))
        };
        (0..self.sources.len()).rev().filter(is_usable).take(MOST.min(self.sources.len() / 5)).collect()
    }

    /// A guess at both sides' languages.
    pub fn languages(&self) -> Languages {
        Languages::of_ranked(&self.sources, self.targets.words())
    }

    /// Each source word with its best translation.
    pub fn best_pairs(&self) -> Vec<(&str, &str)> {
        self.sources
            .iter()
            .enumerate()
            .filter_map(|(row, word)| Some((word, self.translations(row).next()?.0)))
            .collect()
    }

    /// What the system would know had its data lacked these words, which it saw once or twice.
    pub fn without(&self, hidden: &[usize]) -> Self {
        let phrases: Vec<&str> =
            hidden.iter().flat_map(|&row| self.translations(row)).map(|(phrase, _)| phrase).collect();
        let hidden: HashSet<usize> = hidden.iter().copied().collect();
        self.builder(|row| !hidden.contains(&row)).finish(self.targets.without(&phrases))
    }

    /// With a dictionary's pairs, each with its weight, for the words that the table lacks.
    pub fn with_pairs<'a>(&self, pairs: impl Iterator<Item = (&'a str, &'a str, f32)> + Clone) -> Self {
        // Enough that these are not taken for the table's rarest words.
        const COUNT: f32 = 4.0;
        /// A dictionary that lists one translation has left out as many again.
        const LEAST_TOTAL: f32 = 2.0;
        let pairs = pairs.filter(|(source, ..)| !source.contains(' ') && self.sources.find(source).is_none());
        let mut totals = HashMap::<&str, f32>::default();
        pairs.clone().for_each(|(source, _, weight)| *totals.entry(source).or_default() += weight);
        let mut builder = self.builder(|_| true);
        for (source, target, weight) in pairs {
            let probability = weight / totals[source].max(LEAST_TOTAL);
            let evidence = PairStatistics { probability, ..LISTED };
            builder.add(source, COUNT, [(&*self.targets.likeliest_spelling(target), evidence)]);
        }
        builder.finish(self.targets.clone())
    }

    fn builder(&self, is_kept: impl Fn(usize) -> bool) -> VocabularyBuilder {
        let mut builder = VocabularyBuilder::new(usize::MAX / 2);
        for (row, word) in self.sources.iter().enumerate().filter(|&(row, _)| is_kept(row)) {
            builder.add(word, self.counts[row], self.translations(row));
        }
        builder
    }
}
