//! Puts a line's options into it as Moses' XML tags: `<n translation="a||b" prob="0.8||0.2">word</n>`.
//!
//! A tag's probability is too small a lever to force a term against the table's own entries. So the
//! words of a forced span are masked: `<n translation="villa" prob="1">term__Haus</n>`. The table
//! has no entry for the masked word, and the tag is the only way to translate it, under any weights.

use std::ops::Range;

use super::Markup;
use super::entries::{Entries, HIGHEST_LOGARITHM};
use super::forced::{Forced, ForcedSpan};
use crate::error::quoted;
use crate::moses::system::System;
use crate::text::{decimal, rounded};

/// What stands before each word of a forced span.
const MASK: &str = "term__";

pub struct Tags<'a> {
    pub markup: &'a Markup,
    pub entries: &'a Entries<'a>,
    pub forced: &'a Forced<'a>,
}

/// The options of some words of a line.
struct Tag<'l> {
    /// Slices of the line.
    words: &'l [&'l str],
    attributes: String,
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    Forced,
    /// For an unknown word.
    Own,
    /// Its options compete with the table's, and it may overlap other tags of this kind.
    Competing,
}

/// Text that takes the place of some bytes of the line.
type Edit = (Range<usize>, String);

impl Tags<'_> {
    pub fn added_to(&self, line: &str) -> String {
        let syntax = &self.entries.system.syntax;
        let runs = syntax.runs_of_words(line);
        let tags: Vec<Tag<'_>> = runs.iter().flat_map(|words| self.tags_of(words)).collect();
        let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();

        // Moses passes over a tag that is longer than `max-phrase-length`, so such a term loses its last words.
        let limit = self.entries.system.longest_phrase().max(1);
        let surplus =
            tags.iter().filter(|tag| tag.kind == Kind::Forced).flat_map(|tag| tag.words.iter().skip(limit));
        let removed: Vec<usize> = surplus.map(|word| offset(word)).collect();
        let starts: Vec<usize> =
            syntax.all_words(line).into_iter().map(offset).filter(|start| !removed.contains(start)).collect();
        let position = |word: &str| starts.partition_point(|&start| start < offset(word));

        let [open, close] = &self.markup.brackets;
        let padding = if open == "<" { "" } else { " " };
        let mut before_text = String::new();
        let mut edits: Vec<Edit> = Vec::new();
        for Tag { words, attributes, kind } in &tags {
            let (kept, surplus) = words.split_at(words.len().min(limit));
            let start = offset(kept[0]);
            let end = self.end_of_token(line, kept[kept.len() - 1]);
            let holds_tag = kept.len() > 1 && syntax.brackets.is_some() && line[start..end].contains(open);
            // A tag that cannot enclose its words stands before the text, and names their span.
            let encloses = *kind != Kind::Competing && !holds_tag;
            if encloses {
                edits.push((start..start, format!("{open}n {attributes}{close}{padding}")));
            } else {
                let first = position(kept[0]);
                before_text +=
                    &format!("{open}n span=\"{first}-{}\" {attributes}/{close} ", first + kept.len() - 1);
            }
            if *kind == Kind::Forced {
                edits.extend(kept.iter().map(|word| (offset(word)..offset(word), MASK.to_owned())));
                edits.extend(
                    surplus.iter().map(|word| (offset(word)..self.end_of_token(line, word), String::new())),
                );
            }
            if encloses {
                edits.push((end..end, format!("{padding}{open}/n{close}")));
            }
        }
        if let Some(first) = runs.iter().flatten().next() {
            edits.insert(0, (offset(first)..offset(first), before_text));
        }
        edited(line, edits)
    }

    /// A token goes on with the factors that the table does not look at.
    fn end_of_token(&self, line: &str, word: &str) -> usize {
        let delimiter = &self.entries.system.syntax.factor_delimiter;
        let end = word.as_ptr().addr() - line.as_ptr().addr() + word.len();
        let rest = &line[end..];
        let has_factors = !delimiter.is_empty() && rest.starts_with(delimiter);
        if has_factors { end + rest.find([' ', '\t']).unwrap_or(rest.len()) } else { end }
    }

    /// Forced spans take their words first, and then the longest of the others.
    fn tags_of<'l>(&self, words: &'l [&'l str]) -> Vec<Tag<'l>> {
        let mut tags = Vec::new();
        let mut is_taken = vec![false; words.len()];
        for winner in self.forced.0.winners(words) {
            is_taken[winner.span.clone()].fill(true);
            tags.push(Tag {
                words: &words[winner.span],
                attributes: self.forced_attributes(winner.value),
                kind: Kind::Forced,
            });
        }

        let lengths = (1..=self.entries.longest_source.min(words.len())).rev();
        for span in lengths.flat_map(|length| (length..=words.len()).map(move |end| end - length..end)) {
            if is_taken[span.clone()].contains(&true) {
                continue;
            }
            let source = words[span.clone()].join(" ");
            let Some(attributes) = self.free_attributes(&source) else { continue };
            let kind = if self.entries.only_competes(&source) { Kind::Competing } else { Kind::Own };
            if kind == Kind::Own {
                is_taken[span.clone()].fill(true);
            }
            tags.push(Tag { words: &words[span], attributes, kind });
        }
        tags
    }

    fn free_attributes(&self, source: &str) -> Option<String> {
        let options: Vec<(String, Vec<f32>)> =
            self.entries.scored(source).filter(|(target, _)| fits_quotes(target)).collect();
        (!options.is_empty() && fits_quotes(source))
            .then(|| self.attributes(options, self.entries.has_competing))
    }

    fn forced_attributes(&self, span: &ForcedSpan<'_>) -> String {
        let Entries { system, shape, weighing, .. } = self.entries;
        let scored = span.options.iter().map(|option| {
            let escaped = shape.escaping().escape(&option.target).replace('"', "&quot;");
            let target = system.syntax.with_factors(&escaped, shape.target_factors);
            // A backslash would escape the closing quote.
            let target = if target.ends_with('\\') { target + " " } else { target };
            (target, weighing.line(option, span.options[0], 1.0))
        });
        self.attributes(scored.collect(), false)
    }

    /// Moses spreads ln(prob) evenly over the table's columns. With these values an option scores
    /// just as it would in the table if it `competes`, and otherwise loses as much against the best.
    fn attributes(&self, options: Vec<(String, Vec<f32>)>, competes: bool) -> String {
        let total = |scores: Vec<f32>| {
            self.entries.weighing.sum(&scores.into_iter().map(rounded).collect::<Vec<_>>())
        };
        let mut options: Vec<(String, f32)> =
            options.into_iter().map(|(target, scores)| (target, total(scores))).collect();
        let best = options.iter().map(|&(_, total)| total).fold(f32::MIN, f32::max);
        let mean_weight = mean_weight(self.entries.system);
        if mean_weight <= 0.0 {
            // Any probability would count against its option.
            options.retain(|&(_, total)| total == best);
        }

        let zero = if competes { 0.0 } else { best };
        let probability = |&(_, total): &(String, f32)| {
            decimal(
                ((total - zero) / mean_weight.max(1e-9)).clamp(-HIGHEST_LOGARITHM, HIGHEST_LOGARITHM).exp(),
            )
        };
        let targets: Vec<&str> = options.iter().map(|(target, _)| target.as_str()).collect();
        let probabilities: Vec<String> = options.iter().map(probability).collect();
        format!("translation=\"{}\" prob=\"{}\"", targets.join("||"), probabilities.join("||"))
    }

    /// A note for each forced target that is not written as the system would write it.
    pub fn changed_targets(&self) -> Vec<String> {
        let options = self.forced.0.iter().flat_map(|(_, span)| &span.options);
        let changed =
            options.filter(|option| self.entries.shape.escaping().escape(&option.target).contains('"'));
        let note = |target: &str| {
            format!("markup cannot hold a raw quote, so {} is written with &quot;", quoted(target))
        };
        let mut notes: Vec<String> = changed.map(|option| note(&option.target)).collect();
        notes.sort_unstable();
        notes
    }
}

/// Edits at the same place keep their order.
fn edited(line: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let mut result = String::new();
    let mut copied = 0;
    for (bytes, text) in edits {
        result += &line[copied..bytes.start];
        result += &text;
        copied = bytes.end;
    }
    result + &line[copied..]
}

fn fits_quotes(text: &str) -> bool {
    !text.contains('"') && !text.ends_with('\\')
}

/// Moses scores markup as if it came from its first table, used or not.
fn mean_weight(system: &System) -> f32 {
    system.tables[0]
        .weights
        .as_ref()
        .map_or(1.0, |weights| weights.iter().sum::<f32>() / weights.len() as f32)
}
