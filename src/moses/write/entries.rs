//! Turns a lexicon's options into entries that Moses can read.
//!
//! The lexicon has plain words, and two probabilities for each option. Here they are escaped, given the
//! table's factors and columns, and encoded like the system's files. The results are lines for a phrase
//! table and a reordering table, or scored targets for markup.

use foldhash::{HashMap, HashSet};

use super::forced::{ForcedSpans, has_label, without_bom};
use crate::error::Result;
use crate::io::{Blocks, Input};
use crate::lexicon::{Lexicon, Origin, TableOption};
use crate::moses::reordering::ReorderingTable;
use crate::moses::shape::TableShape;
use crate::moses::system::System;
use crate::moses::table::{Entry, OrderCheck};
use crate::moses::table_weights::TableWeights;
use crate::parallel;
use crate::progress::Progress;

/// A score with a higher logarithm than this would hardly fit a 32-bit float.
pub const MAX_LOG_SCORE: f32 = 85.0;
/// Where no term table can be added, forced options are boosted instead. Each forced span has a whole number
/// of *units*, which `forced.rs` chooses so that the right span wins an overlap. A unit adds this much to the
/// logarithm of each boosted probability, or less if the span with the most units would otherwise gain more
/// than [`MAX_LOG_SCORE`].
const LOG_BOOST_PER_UNIT: f32 = 40.0;
/// A parallel task handles this many sources, as one source is too little work for a task.
const SOURCES_PER_TASK: usize = 256;

/// The options that are to be added to a system, by their sources as the text spells them.
pub struct NewEntries<'a> {
    pub system: &'a System,
    pub shape: &'a TableShape,
    pub table_weights: TableWeights,
    /// The number of tokens in the longest of the `sources` that [`Self::new`] was given.
    pub longest_source: usize,
    /// Whether any option competes with the table's own entries.
    pub has_competing: bool,
    /// Each source's entries, best first. The list is empty if none of the source's options gets an entry.
    by_source: HashMap<&'a str, Vec<NewEntry<'a>>>,
    /// The plain source words of the spans that have options composed from their parts (`Origin::Phrase`).
    words_in_spans: HashSet<&'a str>,
}

struct NewEntry<'a> {
    /// The target, escaped but without factors.
    target: String,
    option: &'a TableOption,
    /// The option's probabilities are multiplied by this, in the columns that have a positive weight. It is 1
    /// unless high scores must force the option.
    boost: f32,
}

impl<'a> NewEntries<'a> {
    /// Looks up each of the `sources`, which are spelled as in the text, in the lexicon. Every option that is
    /// not withheld gets an entry, except those of terms and of words to keep, which are left to the term
    /// table or markup. A correction gets one, although it is forced too. A source in `boosted` is treated
    /// differently: all its forced options get entries, with very high scores, and its other options get
    /// none.
    pub fn new(
        sources: &[&'a str],
        lexicon: &'a Lexicon,
        system: &'a System,
        shape: &'a TableShape,
        boosted: Option<&ForcedSpans<'_>>,
    ) -> Self {
        let syntax = &system.syntax;
        let most_units = boosted.and_then(|forced| forced.spans.iter().map(|(_, span)| span.units).max());
        let log_boost_per_unit = LOG_BOOST_PER_UNIT.min(MAX_LOG_SCORE / most_units.unwrap_or(1) as f32);

        let entries_of = |source: &'a str| {
            // A source with a token such as "[x]" gets no entries, since Moses would take that token for the
            // label of a hierarchical rule.
            if has_label(source) {
                return None;
            }
            // A text's first word may start with a byte-order mark, which the lexicon does not have.
            let bare_source = without_bom(source, sources);
            let boosted_span = boosted.and_then(|forced| forced.spans.get(source));
            let boost = boosted_span.map_or(1.0, |span| (log_boost_per_unit * span.units as f32).exp());
            let mut entries = Vec::new();
            for option in lexicon.entries.get(&syntax.plain(bare_source))? {
                let is_entry = if boosted_span.is_some() {
                    option.is_forced()
                } else {
                    option.is_usable() && !matches!(option.origin, Origin::Term | Origin::Keep)
                };
                if is_entry {
                    // A copy is the token's first factor, with just the escapes that the text has.
                    let target = if option.is_copy() {
                        syntax.factors(bare_source, 1).to_owned()
                    } else {
                        shape.escaping().escape(&option.target)
                    };
                    entries.push(NewEntry { target, option, boost });
                }
            }
            Some((source, entries))
        };
        let chunks = parallel::map(sources.chunks(SOURCES_PER_TASK), |chunk| {
            chunk.iter().filter_map(|source| entries_of(source)).collect::<Vec<_>>()
        });

        let mut words_in_spans = HashSet::default();
        for (source, options) in &lexicon.entries {
            if options.iter().any(|option| option.origin == Origin::Phrase) {
                words_in_spans.extend(source.split(' '));
            }
        }
        Self {
            system,
            shape,
            table_weights: TableWeights::of(system, shape),
            longest_source: sources.iter().map(|source| source.split(' ').count()).max().unwrap_or(0),
            has_competing: lexicon.entries.values().flatten().any(TableOption::competes),
            by_source: chunks.into_iter().flatten().collect(),
            words_in_spans,
        }
    }

    /// Whether any new entry other than a copy is free, that is, left to the decoder's choice. If none is,
    /// sentences without a forced span must be translated just as the unchanged system translates them.
    pub fn has_free_options(&self) -> bool {
        self.by_source.values().flatten().any(|entry| !entry.option.is_forced() && !entry.option.is_copy())
    }

    /// Whether all of a source's new entries compete with the table's own. It is true for an empty list of
    /// entries, and false for a source that has no list.
    pub fn only_competes(&self, source: &str) -> bool {
        self.by_source.get(source).is_some_and(|entries| entries.iter().all(|entry| entry.option.competes()))
    }

    /// The most new entries that any source has, not counting those that compete with the table's own.
    pub fn most_options(&self) -> usize {
        self.by_source.values().map(|entries| count_non_competing(entries)).max().unwrap_or(0)
    }

    /// A source's targets, each with a score for each column of the table. If the table's targets have
    /// further factors, those are UNK.
    ///
    /// A word that has only its copy gets nothing, as Moses copies it anyway. But if the word is part of a
    /// span with composed options, it needs the entry. Otherwise those options would always win, by avoiding
    /// Moses' penalty for an unknown word.
    pub fn scored_targets(&self, source: &str) -> impl Iterator<Item = (String, Vec<f32>)> {
        let is_needed = |entry: &NewEntry<'_>| {
            !entry.option.is_copy() || self.words_in_spans.contains(entry.option.target.as_str())
        };
        let entries = match self.by_source.get(source) {
            Some(entries) if entries.iter().any(is_needed) => entries.as_slice(),
            _ => &[],
        };
        entries.iter().map(move |entry| {
            let target = self.system.syntax.with_factors(&entry.target, self.shape.target_factors);
            // A column with a negative weight would favour the worst option. So there every option gets the
            // score of the source's best option, or 1 if it is a competing one.
            (target, self.table_weights.column_scores(entry.option, entries[0].option, entry.boost))
        })
    }

    /// The sorted lines for a phrase table. With `over_limit`, they are those of an overflow table: a source
    /// gets lines only if it has more entries than that limit, not counting competing ones. A line that the
    /// system's encoding cannot express is left out.
    pub fn table_lines(&self, over_limit: Option<usize>) -> Vec<Vec<u8>> {
        let mut sources = Vec::new();
        for (&source, entries) in &self.by_source {
            if over_limit.is_none_or(|limit| count_non_competing(entries) > limit) {
                sources.push(source);
            }
        }
        let chunks = parallel::map(sources.chunks(SOURCES_PER_TASK), |chunk| {
            let mut lines = Vec::new();
            for source in chunk {
                for (target, scores) in self.scored_targets(source) {
                    lines.extend(self.encode(&self.shape.line(source, &target, scores.into_iter())));
                }
            }
            lines
        });
        let mut lines: Vec<Vec<u8>> = chunks.into_iter().flatten().collect();
        lines.sort_unstable();
        lines
    }

    /// Reads and checks a reordering table. Returns sorted lines for the new pairs that it lacks and that
    /// need one, and whether the table itself is sorted.
    pub fn reordering_lines(
        &self,
        reordering: &ReorderingTable,
        progress: &dyn Progress,
    ) -> Result<(Vec<Vec<u8>>, bool)> {
        let path = &reordering.path;
        let mut missing_keys = self.reordering_keys(reordering);
        let mut order = OrderCheck::default();
        Blocks::new(Input::open(path)?).for_each(progress, |block| {
            self.system.syntax.codec.check(block, path)?;
            for (number, line) in block.lines() {
                // The key is all of the line up to and including its last `|`. The `Entry` is made only to
                // count the scores, so it needs no source or target.
                let (key, scores) = line.split_at(memchr::memrchr(b'|', line).map_or(0, |bar| bar + 1));
                let entry = Entry { source: b"", target: b"", scores: scores.trim_ascii(), rest: None };
                entry.check_score_count(path, number, reordering.score_count)?;
                order.see(line);
                missing_keys.remove(key);
            }
            Ok(())
        })?;

        Ok((lines_of_new_pairs(missing_keys, reordering), order.is_sorted()))
    }

    /// The sorted lines for a reordering table's supplement. The table itself is not read.
    pub fn supplement_lines(&self, reordering: &ReorderingTable) -> Vec<Vec<u8>> {
        lines_of_new_pairs(self.reordering_keys(reordering), reordering)
    }

    /// The start of the reordering table's line for each new pair that needs one.
    fn reordering_keys(&self, reordering: &ReorderingTable) -> HashSet<Vec<u8>> {
        let syntax = &self.system.syntax;
        let [source_factors, target_factors] = reordering.feature.factor_counts();
        let has_free_options = self.has_free_options();
        let mut keys = HashSet::default();
        for (source, entries) in &self.by_source {
            for entry in entries {
                let needs_line = match entry.option.origin {
                    // Without a line, Moses moves a copied word about at no cost, which would favour it over
                    // its translations. If no translation is free, the copy gets no line, so that Moses
                    // treats the word as the unchanged system does.
                    Origin::Copy => has_free_options,
                    // In experiments, lines for terms did not improve the translations.
                    Origin::Term => false,
                    // The pair is the user's own, and keeps its scores.
                    Origin::Rescored => false,
                    _ => true,
                };
                if needs_line {
                    // The source is cut to the reordering table's factors, and the target is padded to them.
                    let source = syntax.phrase_factors(source, source_factors);
                    let target = syntax.with_factors(&entry.target, target_factors);
                    keys.extend(self.encode(&reordering.key(&source, &target)));
                }
            }
        }
        keys
    }

    /// The text in the system's encoding; `None` if that lacks one of its characters.
    fn encode(&self, text: &str) -> Option<Vec<u8>> {
        self.system.syntax.codec.encode(text).map(Into::into)
    }
}

/// The sorted lines with these keys, each scored like a pair that was seen once, in monotone order.
fn lines_of_new_pairs(keys: HashSet<Vec<u8>>, reordering: &ReorderingTable) -> Vec<Vec<u8>> {
    let scores = format!(" {}", reordering.scores_of_new_pair().join(" "));
    let mut lines: Vec<Vec<u8>> = keys.into_iter().map(|key| [&key, scores.as_bytes()].concat()).collect();
    lines.sort_unstable();
    lines
}

fn count_non_competing(entries: &[NewEntry<'_>]) -> usize {
    entries.iter().filter(|entry| !entry.option.competes()).count()
}
