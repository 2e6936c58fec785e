//! The entries of the main table that a survey keeps beside the vocabulary.
//!
//! A phrase table may not fit in memory, so the caller says in a [`GatherPlan`] what it needs: the best
//! entries for the phrases of a text, whole lines for the term table, a sample of short entries to learn
//! frames and templates from, or a list of the known words. The survey adds them to a [`GatheredEntries`],
//! block by block. It keeps no entry with a negative score, since Moses never uses one.

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use super::table::{Entry, parse_link};
use crate::learn::sparse::feature as stable_hash;
use crate::lexicon::entries::{AlignedPair, EntriesBySource, TableEntries, count_or_guess, hash_of_target};
use crate::sort;
use crate::text::byte_tokens;

/// This many of the best targets are kept for a one-word source.
const MAX_TARGETS_OF_WORD: usize = 32;
/// This many are kept for a source of several words.
const MAX_TARGETS_OF_SPAN: usize = 8;
/// This many of a source's best lines are kept whole.
const MAX_WHOLE_LINES: usize = 24;
/// The sample is halved whenever it grows beyond this many pairs.
const MAX_SAMPLE_SIZE: usize = 600_000;

/// Tells whether the entries of a source, as the table spells it, are wanted.
pub type SourceFilter<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// What a survey should gather beside the vocabulary.
#[derive(Clone, Copy, Default)]
pub struct GatherPlan<'a> {
    /// Selects the *wanted* sources, whose best targets and scores are kept. A source of more than
    /// `LONGEST_SPAN` words, the limit for composed phrases, is never wanted.
    pub wanted: Option<SourceFilter<'a>>,
    /// Selects the sources whose best lines are kept whole. The term table copies such a line if its source
    /// contains a term and its target has that term's translation.
    pub kept_whole: Option<SourceFilter<'a>>,
    /// Whether to sample the entries with one or two source words, each of which has a letter or a digit.
    pub samples: bool,
    /// Whether to list every word that has an entry of its own, in any text table that Moses consults.
    /// Marking up a stream of lines needs that, as its words are not known during the survey.
    pub lists_words: bool,
    /// Whether the table that is scanned stands beside the main one.
    pub is_added_table: bool,
    /// Whether to make the excerpt of the table that a model keeps.
    pub makes_excerpt: bool,
    /// The text's sentences, whose phrases are looked up if a model's excerpt stands in for the table. They
    /// are needed only with `wanted` or `kept_whole`.
    pub sentences: &'a [Vec<&'a str>],
}

/// An entry of a wanted source, with both sides unescaped.
pub struct WantedEntry {
    pub source: CompactString,
    pub target: CompactString,
    /// The weighted mean of the logarithms of the entry's probabilities, without any constant column.
    pub score: f32,
    /// p(target | source).
    pub probability: f32,
    /// How often the source was seen; zero if the table does not say.
    pub source_count: f32,
}

/// A line exactly as the table has it.
pub struct WholeLine {
    pub bytes: Box<[u8]>,
    /// The weighted sum of the logarithms of all the line's scores, as the decoder counts it.
    pub score: f32,
}

/// What a survey has gathered, as a [`GatherPlan`] asked for it.
#[derive(Default)]
pub struct GatheredEntries {
    /// The lines that are kept whole, best first, by their sources as the table spells them.
    pub whole_lines: HashMap<CompactString, Vec<WholeLine>>,
    /// The best targets of each wanted source, by the unescaped source.
    pub entries_by_source: EntriesBySource,
    /// Every token that has a one-word entry, if the plan `lists_words`.
    pub words: HashSet<CompactString>,
    /// The sample of short entries. [`Self::finish`] sorts it by source.
    pub aligned_pairs: Vec<AlignedPair>,
    /// How often the sample has been halved. See [`is_sampled`].
    pub(super) halvings: u32,
    /// Whether any wanted entry states how often its source was seen.
    pub has_counts: bool,
}

impl GatheredEntries {
    /// Adds entries, and keeps each source's best. One source's entries may come in several calls.
    pub(super) fn add_wanted(&mut self, entries: &[WantedEntry], is_added_table: bool) {
        for same_source in entries.chunk_by(|a, b| a.source == b.source) {
            let first = &same_source[0];
            // `count` is how often the source was seen, and `options` are the table's targets for it, with
            // their scores.
            let TableEntries { count, options, other_targets, is_only_added } =
                self.entries_by_source.entry(first.source.clone()).or_default();
            *is_only_added = is_added_table && (options.is_empty() || *is_only_added);

            self.has_counts |= first.source_count > 0.0;
            // If the table has no counts, the count is guessed as 1 / `least_probability`, since the least
            // likely target was probably seen once.
            let least_probability = same_source.iter().map(|entry| entry.probability).fold(1.0, f32::min);
            *count = count.max(count_or_guess(first.source_count, least_probability));

            options.extend(same_source.iter().map(|entry| (entry.target.clone(), entry.score)));
            sort::by(options, |a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
            if first.source.contains(' ') {
                options.truncate(MAX_TARGETS_OF_SPAN);
            } else if options.len() > MAX_TARGETS_OF_WORD {
                other_targets
                    .extend(options.drain(MAX_TARGETS_OF_WORD..).map(|(target, _)| hash_of_target(&target)));
            }
            options.shrink_to_fit();
        }
    }

    pub(super) fn add_whole_lines(&mut self, source: CompactString, lines: Vec<WholeLine>) {
        let kept = self.whole_lines.entry(source).or_default();
        kept.extend(lines);
        sort::best_first(kept, |line| line.score);
        kept.truncate(MAX_WHOLE_LINES);
        kept.shrink_to_fit();
    }

    pub(super) fn add_to_sample(&mut self, pairs: Vec<AlignedPair>) {
        self.aligned_pairs.extend(pairs.into_iter().filter(|pair| is_sampled(&pair.source, self.halvings)));
        while self.aligned_pairs.len() > MAX_SAMPLE_SIZE {
            self.halvings += 1;
            self.aligned_pairs.retain(|pair| is_sampled(&pair.source, self.halvings));
        }
    }

    pub(super) fn finish(mut self) -> Self {
        sort::by(&mut self.aligned_pairs, |a, b| a.source.cmp(&b.source));
        self
    }
}

/// Whether a source is in the sample: its hash must start with a zero bit for each halving. That keeps
/// all entries of a source together, and does not depend on the table's order.
pub(super) fn is_sampled(source: &str, halvings: u32) -> bool {
    stable_hash(0, source).leading_zeros() >= halvings
}

/// An entry's word alignment as an [`AlignedPair`] has it: for each of two source words, a mask whose bit n
/// is set if the word is linked to target word n. No bit is set if any link is malformed, or goes beyond the
/// second source word or the sixteenth target word.
pub(super) fn link_bits(entry: &Entry<'_>) -> [u16; 2] {
    let add = |mut bits: [u16; 2], link: &[u8]| {
        let (source, target) = parse_link(str::from_utf8(link).ok()?)?;
        *bits.get_mut(source)? |= 1_u16.checked_shl(target.try_into().ok()?)?;
        Some(bits)
    };
    byte_tokens(entry.alignment()).try_fold([0; 2], add).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_become_bits() {
        let bits = |alignment: &str| {
            link_bits(&Entry { source: b"", target: b"", scores: b"", rest: Some(alignment.as_bytes()) })
        };
        assert_eq!(bits("0-0 0-2 1-1"), [0b101, 0b010]);
        assert_eq!(bits("0-0 1-16"), [0, 0]);
    }
}
