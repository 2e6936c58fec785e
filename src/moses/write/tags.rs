//! Puts a line's options into it as Moses' XML tags: `<n translation="a||b" prob="0.8||0.2">word</n>`.
//!
//! A tag's probability is too small a lever to force a term against the table's own entries. So the
//! words of a forced span are masked: `<n translation="villa" prob="1">term__Haus</n>`. The table
//! has no entry for the masked word, and the tag is the only way to translate it, under any weights.

use std::ops::Range;

use super::entries::{MAX_LOG_SCORE, NewEntries};
use super::forced::{ForcedSpan, ForcedSpans};
use crate::error::quoted;
use crate::moses::system::System;
use crate::sort;
use crate::text::{decimal, rounded};

/// This prefix masks each word of a forced span.
const MASK: &str = "term__";
/// A mean of the table's weights below this is raised to it when it serves as a divisor.
const MIN_MEAN_WEIGHT: f32 = 1e-9;

/// Adds tags to lines of input.
pub struct Tagger<'a> {
    /// What opens and closes a tag.
    pub brackets: &'a [String; 2],
    /// The options that are not forced, with the system and the shape of its table.
    pub entries: &'a NewEntries<'a>,
    pub forced: &'a ForcedSpans<'a>,
}

/// The options for a word or span of a line.
struct Tag<'l> {
    /// The words, as slices of the line.
    words: &'l [&'l str],
    /// The `translation` and `prob` attributes.
    attributes: String,
    kind: TagKind,
}

#[derive(PartialEq)]
enum TagKind {
    /// The tag's words are masked, so that one of its options must be used.
    Forced,
    /// The tag has the free options of an unknown word, of which at least one does not compete. (Its frames
    /// count as competing.) No later tag may overlap it.
    Unknown,
    /// The tag's options compete with the table's, and it may overlap any tag that is not forced.
    Competing,
}

/// Text that takes the place of some bytes of the line.
struct Edit {
    bytes: Range<usize>,
    text: String,
}

impl Edit {
    fn insertion(offset: usize, text: String) -> Self {
        Self { bytes: offset..offset, text }
    }
}

impl Tagger<'_> {
    /// Returns the line with a tag for each word or span that has options.
    pub fn marked_line(&self, line: &str) -> String {
        let syntax = &self.entries.system.syntax;
        // Words that the line's own tags translate get no new tag, and divide the others into runs of
        // adjacent words.
        let runs = syntax.runs_of_words(line);
        let tags: Vec<Tag<'_>> = runs.iter().flat_map(|words| self.tags_of(words)).collect();
        // Moses skips a tag that is longer than `max-phrase-length`, so a longer forced span loses its last
        // source words. Its target stays whole.
        let max_words = self.entries.system.max_phrase_length().max(1);
        let word_offsets = self.offsets_of_kept_words(line, &tags, max_words);

        let [open, close] = self.brackets;
        // Brackets other than angles are set off from the words by a space.
        let padding = if open == "<" { "" } else { " " };
        let mut leading_tags = String::new();
        let mut edits = Vec::new();
        for Tag { words, attributes, kind } in &tags {
            let (kept, surplus) = words.split_at(words.len().min(max_words));
            let start = offset_in(line, kept[0]);
            let end = self.end_of_token(line, kept[kept.len() - 1]);
            // `syntax.brackets` is set if the system reads markup, so that the line may have tags of its own.
            let contains_tag = kept.len() > 1 && syntax.brackets.is_some() && line[start..end].contains(open);

            // Tags must nest. So a competing tag, which may overlap others, and one with a tag of the line's
            // own among its words do not enclose their words. They stand before the text, and name the
            // positions of their first and last word, counted from 0.
            let encloses = *kind != TagKind::Competing && !contains_tag;
            if encloses {
                edits.push(Edit::insertion(start, format!("{open}n {attributes}{close}{padding}")));
            } else {
                let first = word_offsets.partition_point(|&offset| offset < start);
                let last = first + kept.len() - 1;
                leading_tags += &format!("{open}n span=\"{first}-{last}\" {attributes}/{close} ");
            }
            if *kind == TagKind::Forced {
                for word in kept {
                    edits.push(Edit::insertion(offset_in(line, word), MASK.to_owned()));
                }
                for word in surplus {
                    edits.push(Edit {
                        bytes: offset_in(line, word)..self.end_of_token(line, word),
                        text: String::new(),
                    });
                }
            }
            if encloses {
                edits.push(Edit::insertion(end, format!("{padding}{open}/n{close}")));
            }
        }

        if let Some(first_word) = runs.iter().flatten().next() {
            edits.insert(0, Edit::insertion(offset_in(line, first_word), leading_tags));
        }
        apply_edits(line, edits)
    }

    /// The byte offset of each word that Moses will see, once forced spans are cut to `max_words`.
    fn offsets_of_kept_words(&self, line: &str, tags: &[Tag<'_>], max_words: usize) -> Vec<usize> {
        let forced = tags.iter().filter(|tag| tag.kind == TagKind::Forced);
        let removed: Vec<usize> = forced
            .flat_map(|tag| tag.words.iter().skip(max_words))
            .map(|word| offset_in(line, word))
            .collect();
        let words = self.entries.system.syntax.all_words(line);
        words
            .into_iter()
            .map(|word| offset_in(line, word))
            .filter(|offset| !removed.contains(offset))
            .collect()
    }

    /// Where a word's token ends in the line. It may go on with factors that the table does not look at.
    fn end_of_token(&self, line: &str, word: &str) -> usize {
        let delimiter = &self.entries.system.syntax.factor_delimiter;
        let end = offset_in(line, word) + word.len();
        let rest = &line[end..];
        let has_factors = !delimiter.is_empty() && rest.starts_with(delimiter);
        if has_factors { end + rest.find([' ', '\t']).unwrap_or(rest.len()) } else { end }
    }

    /// The tags for a run of words. Forced spans take their words first; where they overlap, only the winner
    /// gets a tag, and a longer span wins over a shorter one. The other sources follow, longest first, and
    /// get no tag if a forced span or an unknown word has taken one of their words.
    fn tags_of<'l>(&self, words: &'l [&'l str]) -> Vec<Tag<'l>> {
        let mut tags = Vec::new();
        let mut is_taken = vec![false; words.len()];
        for winner in self.forced.spans.winners(words) {
            is_taken[winner.span.clone()].fill(true);
            let attributes = self.forced_attributes(winner.value);
            tags.push(Tag { words: &words[winner.span], attributes, kind: TagKind::Forced });
        }

        for length in (1..=self.entries.longest_source.min(words.len())).rev() {
            for start in 0..=words.len() - length {
                let span = start..start + length;
                if is_taken[span.clone()].contains(&true) {
                    continue;
                }
                let source = words[span.clone()].join(" ");
                let Some(attributes) = self.free_attributes(&source) else { continue };
                let kind =
                    if self.entries.only_competes(&source) { TagKind::Competing } else { TagKind::Unknown };
                if kind == TagKind::Unknown {
                    is_taken[span.clone()].fill(true);
                }
                tags.push(Tag { words: &words[span], attributes, kind });
            }
        }
        tags
    }

    /// The attributes for a source that is not forced; `None` if it has no option whose target [fits between
    /// quotes](fits_quotes), or if the source itself does not fit.
    fn free_attributes(&self, source: &str) -> Option<String> {
        let options: Vec<_> =
            self.entries.scored_targets(source).filter(|(target, _)| fits_quotes(target)).collect();
        (!options.is_empty() && fits_quotes(source))
            .then(|| self.attributes(options, self.entries.has_competing))
    }

    /// The attributes for a forced span. A forced target must not be lost, so a double quote in it becomes
    /// `&quot;`, and a final backslash gets a space after it.
    fn forced_attributes(&self, span: &ForcedSpan<'_>) -> String {
        let NewEntries { system, shape, table_weights, .. } = self.entries;
        let mut options = Vec::new();
        for option in &span.options {
            let escaped = shape.escaping().escape(&option.target).replace('"', "&quot;");
            let mut target = system.syntax.with_factors(&escaped, shape.target_factors);
            // A backslash would escape the closing quote.
            if target.ends_with('\\') {
                target.push(' ');
            }
            // A column with a negative weight would favour the worst option, so there all get the score of
            // the best, `options[0]`. The boost is 1, which is none, since the mask does the forcing.
            options.push((target, table_weights.column_scores(option, span.options[0], 1.0)));
        }
        self.attributes(options, false)
    }

    /// Formats targets, given with their scores for the table's columns, as a tag's attributes.
    ///
    /// Moses spreads ln(prob) evenly over the columns, so it adds ln(prob) times their mean weight to the
    /// total. With `competes`, each `prob` makes that equal what an entry would add. This is needed for all
    /// free options as soon as any source has competing ones, since a span may take the place of an unknown
    /// word. Otherwise only the differences within the tag matter, and its best option gets 1.
    fn attributes(&self, options: Vec<(String, Vec<f32>)>, competes: bool) -> String {
        let mut totals: Vec<(String, f32)> = Vec::new();
        for (target, scores) in options {
            // A total is the weighted sum of the scores' logarithms. The scores are rounded as in a table's
            // line, so that markup and tables give the same totals.
            let as_written: Vec<f32> = scores.into_iter().map(rounded).collect();
            totals.push((target, self.entries.table_weights.sum(&as_written)));
        }
        let best = totals.iter().map(|&(_, total)| total).fold(f32::MIN, f32::max);
        let mean_weight = mean_weight(self.entries.system);
        if mean_weight <= 0.0 {
            // A higher probability would not favour its option, so only the best are offered.
            totals.retain(|&(_, total)| total == best);
        }

        let baseline = if competes { 0.0 } else { best };
        let probability = |&(_, total): &(String, f32)| {
            let logarithm = (total - baseline) / mean_weight.max(MIN_MEAN_WEIGHT);
            decimal(logarithm.clamp(-MAX_LOG_SCORE, MAX_LOG_SCORE).exp())
        };
        let targets: Vec<&str> = totals.iter().map(|(target, _)| target.as_str()).collect();
        let probabilities: Vec<String> = totals.iter().map(probability).collect();
        format!("translation=\"{}\" prob=\"{}\"", targets.join("||"), probabilities.join("||"))
    }

    /// A note for each forced target in which the system would have a raw double quote, but a tag has
    /// `&quot;`.
    pub fn changed_targets(&self) -> Vec<String> {
        let options = self.forced.spans.iter().flat_map(|(_, span)| &span.options);
        let changed =
            options.filter(|option| self.entries.shape.escaping().escape(&option.target).contains('"'));
        let note = |target: &str| {
            format!("markup cannot hold a raw quote, so {} is written with &quot;", quoted(target))
        };
        let mut notes: Vec<String> = changed.map(|option| note(&option.target)).collect();
        sort::ascending(&mut notes);
        notes
    }
}

/// The byte offset of a word that is a slice of the line.
fn offset_in(line: &str, word: &str) -> usize {
    word.as_ptr().addr() - line.as_ptr().addr()
}

/// Applies edits that do not overlap. Those at the same offset keep their order.
fn apply_edits(line: &str, mut edits: Vec<Edit>) -> String {
    sort::by_key(&mut edits, |edit| edit.bytes.start);
    let mut result = String::new();
    let mut copied = 0;
    for Edit { bytes, text } in edits {
        result += &line[copied..bytes.start];
        result += &text;
        copied = bytes.end;
    }
    result + &line[copied..]
}

/// Whether the text can stand between the double quotes of an attribute.
fn fits_quotes(text: &str) -> bool {
    !text.contains('"') && !text.ends_with('\\')
}

/// The mean weight of the ini's first table. Moses scores markup as if it came from that table, even if no
/// decoding path uses it. A table without weights counts as having 1 for each.
fn mean_weight(system: &System) -> f32 {
    system.tables[0]
        .weights
        .as_ref()
        .map_or(1.0, |weights| weights.iter().sum::<f32>() / weights.len() as f32)
}
