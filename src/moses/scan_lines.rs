//! Parses a *run*, some consecutive lines of a phrase table, for the survey's pass over it in `scan.rs`.
//!
//! Runs are parsed on several threads, so a [`LineParser`] changes nothing shared: it returns the entries
//! worth keeping and what it saw of the table's format. This loop sees every line of a table that may have
//! gigabytes, so it counts the scores of each line, but parses them only for one-word sources and for the
//! sources whose entries are gathered.

use std::path::Path;

use compact_str::CompactString;

use super::gather::{GatherPlan, WantedEntry, WholeLine, is_sampled, link_bits};
use super::input::InputSyntax;
use super::shape::TableShape;
use super::table::{Entry, has_negative};
use super::table_weights::TableWeights;
use crate::error::Result;
use crate::lexicon::entries::{AlignedPair, LONGEST_SPAN};
use crate::lexicon::vocabulary::BestTranslations;
use crate::text::escape::unescape;
use crate::text::tokens;

/// Only sources of up to this many words are sampled.
const MAX_SAMPLED_WORDS: usize = 2;

/// The result of parsing a run of lines.
pub struct ParsedRun<'a> {
    pub kept: KeptEntries,
    /// The table's shape after seeing the scores of the run's one-word entries, which may show that a column
    /// is not constant.
    pub shape: TableShape,
    /// The first and the last line, if the run is sorted.
    pub sorted_ends: Option<[&'a [u8]; 2]>,
    /// The number of one-word entries with a negative score, less the number of the other one-word entries
    /// whose first score is positive. A surplus over the whole table means that its scores are logarithms.
    pub negative_surplus: isize,
}

/// The entries of a run that the survey needs. None of them has a negative score.
#[derive(Default)]
pub struct KeptEntries {
    /// The one-word sources. A word has several items if another word's entries lie between its own.
    pub words: Vec<WordEntries>,
    /// The entries of the sources that [`GatherPlan::wanted`] selects. Competing options are weighed against
    /// them.
    pub wanted: Vec<WantedEntry>,
    /// The entries of the sampled sources, with their word alignments.
    pub sample: Vec<AlignedPair>,
    /// Each source that [`GatherPlan::kept_whole`] selects, with its lines exactly as the table has them.
    pub whole_lines: Vec<(CompactString, Vec<WholeLine>)>,
}

/// The consecutive entries of a one-word source.
pub struct WordEntries {
    /// The source as the table spells it, with its escapes, and with only the factors that Moses looks up.
    pub token: CompactString,
    /// How often the word was seen; zero if the table does not say.
    pub count: f32,
    /// The best targets, as plain words.
    pub translations: BestTranslations,
}

/// What is to be gathered from the lines of one source. All the source's entries in the run are gathered, and
/// the best are picked from them later.
#[derive(Clone, Copy, Default)]
struct SourceUses {
    /// Whether the source's targets are kept, with their scores.
    is_wanted: bool,
    /// Whether its entries join the sample that frames and templates are learned from.
    is_sampled: bool,
    /// Whether its lines are kept unchanged, so that the term table can copy those that obey a term.
    is_kept_whole: bool,
}

/// The settings for parsing the runs of one block.
pub struct LineParser<'a> {
    pub syntax: &'a InputSyntax,
    pub path: &'a Path,
    pub shape: &'a TableShape,
    pub gather_plan: GatherPlan<'a>,
    pub table_weights: TableWeights,
    /// How often the sample of entries has been halved so far, to bound its size. Only about one source in 2ⁿ
    /// is sampled after n halvings.
    pub halvings: u32,
    /// How many scores each line must have.
    pub score_count: usize,
}

impl LineParser<'_> {
    /// Checks and parses lines, which come with their numbers.
    pub fn parse<'a>(&self, lines: impl Iterator<Item = (usize, &'a [u8])>) -> Result<ParsedRun<'a>> {
        let gathers = self.gather_plan.wanted.is_some()
            || self.gather_plan.kept_whole.is_some()
            || self.gather_plan.samples;
        let mut shape = self.shape.clone();
        let mut kept = KeptEntries::default();
        let mut negative_surplus = 0;
        let mut is_sorted = true;
        let mut first_line = None;
        let mut last_line: &[u8] = &[];
        // `last_word` is the latest one-word source that was kept, and `last_source` the source that `uses`
        // belongs to.
        let mut last_word: &[u8] = &[];
        let mut last_source: &[u8] = &[];
        let mut uses = SourceUses::default();
        let mut scores = Vec::new();

        for (number, line) in lines {
            let entry = Entry::parse(self.path, number, line)?;
            entry.check_score_count(self.path, number, self.score_count)?;
            is_sorted = is_sorted && last_line <= line;
            first_line = first_line.or(Some(line));
            last_line = line;

            // In a hierarchical table, each side ends in a label such as `[X]`, which is no word.
            let entry = if shape.labels.is_some() { entry.without_labels() } else { entry };
            if entry.is_one_word() {
                entry.read_scores(self.path, number, &mut scores)?;
                if has_negative(&scores) {
                    negative_surplus += 1;
                } else {
                    negative_surplus -= isize::from(scores[0] > 0.0);
                    shape.see_scores(&scores);
                    self.keep_word(&entry, &scores, entry.source != last_word, &mut kept.words);
                    last_word = entry.source;
                }
            }

            if gathers && entry.source != last_source {
                last_source = entry.source;
                uses = self.uses_of(entry.source);
                if uses.is_kept_whole {
                    kept.whole_lines.push((self.syntax.codec.decode(entry.source).into(), Vec::new()));
                }
            }
            if uses.is_wanted || uses.is_sampled || uses.is_kept_whole {
                // A one-word entry's scores are in `scores` already.
                if !entry.is_one_word() {
                    entry.read_scores(self.path, number, &mut scores)?;
                }
                self.gather(line, &entry, &scores, uses, &mut kept);
            }
        }
        let sorted_ends = is_sorted.then_some([first_line.unwrap_or(last_line), last_line]);
        Ok(ParsedRun { kept, shape, sorted_ends, negative_surplus })
    }

    fn uses_of(&self, source: &[u8]) -> SourceUses {
        let words = 1 + memchr::memchr_iter(b' ', source).count();
        let source = self.syntax.codec.decode(source);
        SourceUses {
            is_wanted: words <= LONGEST_SPAN
                && self.gather_plan.wanted.is_some_and(|is_wanted| is_wanted(&source)),
            is_sampled: words <= MAX_SAMPLED_WORDS
                && self.gather_plan.samples
                && is_sampled(&unescape(&source), self.halvings)
                && tokens(&source).all(|word| word.contains(char::is_alphanumeric)),
            is_kept_whole: self.gather_plan.kept_whole.is_some_and(|is_wanted| is_wanted(&source)),
        }
    }

    /// Adds an entry to each of the lists that `uses` names.
    fn gather(
        &self,
        line: &[u8],
        entry: &Entry<'_>,
        scores: &[f32],
        uses: SourceUses,
        kept: &mut KeptEntries,
    ) {
        // Moses never uses an entry with a negative score.
        if has_negative(scores) {
            return;
        }
        if uses.is_kept_whole
            && let Some((_, lines)) = kept.whole_lines.last_mut()
        {
            // `sum` is what the entry adds to the decoder's total: the weighted sum of its log scores.
            lines.push(WholeLine { bytes: line.into(), score: self.table_weights.sum(scores) });
        }
        if !uses.is_wanted && !uses.is_sampled {
            return;
        }

        let unescaped = |side| CompactString::from(&*unescape(&self.syntax.codec.decode(side)));
        let source = unescaped(entry.source);
        let target = unescaped(entry.target);
        let (statistics, source_count) = self.shape.statistics(entry, scores);
        // This is p(target | source).
        let probability = statistics.probability;
        if uses.is_sampled {
            kept.sample.push(AlignedPair {
                source: source.clone(),
                target: target.clone(),
                // For each source word, a bit for each target word that it is aligned to.
                links: link_bits(entry),
                probability,
                count: source_count,
            });
        }
        if uses.is_wanted {
            // Unlike `sum`, this leaves out constant columns, and does not depend on the scale of the
            // weights.
            let score = self.table_weights.mean_log_score(scores);
            kept.wanted.push(WantedEntry { source, target, score, probability, source_count });
        }
    }

    /// Adds a one-word entry to the last of `words`, or to a new item if it is the word's first entry.
    fn keep_word(&self, entry: &Entry<'_>, scores: &[f32], is_first: bool, words: &mut Vec<WordEntries>) {
        let syntax = self.syntax;
        let (statistics, count) = self.shape.statistics(entry, scores);
        if is_first {
            let token = syntax.factors(&syntax.codec.decode(entry.source), syntax.source_factors).into();
            words.push(WordEntries { token, count, translations: BestTranslations::default() });
        }
        // The target is decoded only if it is among the word's best.
        let plain_target = || {
            let mut target = syntax.codec.decode(entry.target);
            if self.shape.target_factors > 1 {
                target =
                    tokens(&target).map(|word| syntax.factors(word, 1)).collect::<Vec<_>>().join(" ").into();
            }
            unescape(&target).into()
        };
        if let Some(word) = words.last_mut() {
            word.translations.offer(statistics, plain_target);
        }
    }
}
