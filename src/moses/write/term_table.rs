//! The term table: a small phrase table that forces terms, corrections and words to keep.
//!
//! It has the main table's columns and one more, the bonus. The ini gives that column a very large
//! weight and hides the table from tuning, so no other weight can undo it. Sentences without a
//! forced span find no entry here, and are translated as before.
//!
//! Beside a term's own forms, the table gets a copy of each entry of the main table that obeys the
//! term: "in the cell ||| в ячейке" knows the right case, and would otherwise lose to the bonus.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use foldhash::HashSet;

use super::forced::{Forced, ForcedSpan, MOST_UNITS};
use crate::lexicon::{Occurrence, Origin};
use crate::moses::survey::Survey;
use crate::moses::system::System;
use crate::moses::table::Entry;
use crate::moses::weighing::Weighing;
use crate::text::escape::unescape;
use crate::text::{decimals, fold, is_capitalised, tokens};

/// With this weight a unit of the bonus is worth 1,000. A tenth of it loses to a language model
/// without `<unk>`, and with ten times as much, rounding begins to change translations.
pub const BONUS_WEIGHT: f32 = 10_000.0;
const LOGARITHM_OF_A_UNIT: f64 = 0.1;
/// Few tables have longer sources.
const LONGEST_COPIED: usize = 7;
/// A word of this length may lose its last letter in a compound, as "Zelle" does in "Zellbereich".
const SHORTEST_CLIPPED: usize = 5;

type Winner<'f, 'a> = Occurrence<'f, ForcedSpan<'a>>;

pub struct TermTable<'a> {
    system: &'a System,
    survey: &'a Survey,
    /// For each source and target, the line that weighs most, and its weight without the bonus.
    lines: BTreeMap<(String, String), (f32, String)>,
}

impl<'a> TermTable<'a> {
    /// The table's lines, sorted.
    pub fn lines(
        forced: &Forced<'_>,
        sentences: &[Vec<&str>],
        system: &'a System,
        survey: &'a Survey,
    ) -> Vec<Vec<u8>> {
        let mut table = Self { system, survey, lines: BTreeMap::new() };
        let weighing = Weighing::of(system, &survey.shape);
        for (source, span) in forced.0.iter() {
            table.add_own_options(source, span, &weighing);
        }
        let mut seen = HashSet::default();
        for words in sentences.iter().filter(|_| !survey.gathered.whole_lines.is_empty()) {
            let winners = forced.0.winners(words);
            for window in windows_around_terms(&winners, words.len()) {
                let source = words[window.clone()].join(" ");
                if survey.gathered.whole_lines.contains_key(source.as_str()) && seen.insert(source.clone()) {
                    let covered: Vec<&Winner<'_, '_>> =
                        winners.iter().filter(|winner| window.contains(&winner.span.start)).collect();
                    table.copy_obeying_entries(&source, window.start, &covered);
                }
            }
        }

        let encoded = table.lines.values().filter_map(|(_, line)| system.syntax.codec.encode(line));
        let mut lines: Vec<Vec<u8>> = encoded.map(Into::into).collect();
        lines.sort_unstable();
        lines
    }

    fn add_own_options(&mut self, source: &str, span: &ForcedSpan<'_>, weighing: &Weighing) {
        let shape = &self.survey.shape;
        for option in &span.options {
            let target = self
                .system
                .syntax
                .with_factors(&shape.escaping().escape(&option.target), shape.target_factors);
            let scores = weighing.line(option, span.options[0], 1.0);
            let written = format!("{} {}", decimals(scores.iter().copied(), " "), bonus(span.units));
            let line = shape.line_with(source, &target, &written);
            self.add(source, target, weighing.sum(&scores), line);
        }
    }

    /// `start` is where the source stands in the sentence of the `covered` spans.
    fn copy_obeying_entries(&mut self, source: &str, start: usize, covered: &[&Winner<'_, '_>]) {
        let codec = self.system.syntax.codec;
        let units = covered.iter().map(|winner| winner.value.units).sum::<u32>().min(MOST_UNITS);
        for whole in &self.survey.gathered.whole_lines[source] {
            let Ok(entry) = Entry::parse(Path::new(""), 0, &whole.bytes) else { continue };
            let target = codec.decode(entry.target);
            let alignment = codec.decode(entry.later_fields().next().unwrap_or_default());
            let mut checked = CheckedTarget::new(&target, &alignment);
            let obeys = |winner: &&Winner<'_, '_>| {
                checked.take(winner.value, winner.span.start - start..winner.span.end - start)
            };
            if covered.iter().all(obeys) {
                let rest = entry.rest.map(|rest| format!(" |||{}", codec.decode(rest))).unwrap_or_default();
                let line = format!(
                    "{source} ||| {target} ||| {} {}{rest}",
                    codec.decode(entry.scores),
                    bonus(units)
                );
                self.add(source, target.into_owned(), whole.score, line);
            }
        }
    }

    fn add(&mut self, source: &str, target: String, weight: f32, line: String) {
        let kept =
            self.lines.entry((source.to_owned(), target)).or_insert((f32::NEG_INFINITY, String::new()));
        if kept.1.is_empty() || weight > kept.0 {
            *kept = (weight, line);
        }
    }
}

/// Nine digits, so that the bonus of an entry with two terms is that of two entries with one.
fn bonus(units: u32) -> String {
    format!("{:.8e}", (LOGARITHM_OF_A_UNIT * f64::from(units)).exp())
}

/// The stretches of a sentence that hold a whole term, and cut no forced span in two.
fn windows_around_terms(winners: &[Winner<'_, '_>], length: usize) -> Vec<Range<usize>> {
    let cuts =
        |place: usize| winners.iter().any(|winner| winner.span.start < place && place < winner.span.end);
    let mut windows = Vec::new();
    for term in winners.iter().filter(|winner| winner.value.options[0].origin == Origin::Term) {
        for start in
            (term.span.end.saturating_sub(LONGEST_COPIED)..=term.span.start).filter(|&start| !cuts(start))
        {
            let ends = (term.span.end..=length.min(start + LONGEST_COPIED)).filter(|&end| !cuts(end));
            windows.extend(ends.map(|end| start..end));
        }
    }
    windows
}

/// An entry's target, in which each forced span must find a translation of its own.
struct CheckedTarget {
    words: Vec<String>,
    is_used: Vec<bool>,
    /// Each link's source word and target word.
    links: Vec<(usize, usize)>,
}

impl CheckedTarget {
    fn new(target: &str, alignment: &str) -> Self {
        let words: Vec<String> = tokens(target).map(|word| unescape(word).into_owned()).collect();
        let link = |text: &str| {
            let (source, target) = text.split_once('-')?;
            Some((source.parse().ok()?, target.parse().ok()?))
        };
        Self { is_used: vec![false; words.len()], words, links: tokens(alignment).filter_map(link).collect() }
    }

    /// Whether the target holds an option of the span, which stands at `places` in the entry's source.
    fn take(&mut self, span: &ForcedSpan<'_>, places: Range<usize>) -> bool {
        for option in &span.options {
            let wanted: Vec<&str> = tokens(&option.target).collect();
            let is_here = |start: &usize| {
                let run = *start..start + wanted.len();
                self.words[run.clone()] == wanted[..] && !self.is_used[run].contains(&true)
            };
            if let Some(start) = (0..(self.words.len() + 1).saturating_sub(wanted.len())).find(is_here) {
                self.is_used[start..start + wanted.len()].fill(true);
                return true;
            }
        }
        let mut terms = span.options.iter().filter(|option| option.origin == Origin::Term);
        terms.any(|term| (0..self.words.len()).any(|at| self.is_compound_with(at, &term.target, &places)))
    }

    /// "Zellbereich" obeys "Zelle" if it translates both the term and another word of the source.
    fn is_compound_with(&self, at: usize, form: &str, places: &Range<usize>) -> bool {
        let sources = || self.links.iter().filter(|(_, target)| *target == at).map(|(source, _)| source);
        let joins_words = sources().any(|source| places.contains(source))
            && sources().any(|source| !places.contains(source));
        if !joins_words || !is_capitalised(form) || !is_capitalised(&self.words[at]) {
            return false;
        }
        let word = fold(&self.words[at]);
        let form = fold(form);
        let last_letter = form.char_indices().nth(SHORTEST_CLIPPED - 1).and(form.char_indices().last());
        let clipped = last_letter.map_or(&*form, |(last, _)| &form[..last]);
        word.len() > form.len() + 2 && (word.starts_with(clipped) || word.ends_with(&*form))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::TableOption;

    fn obeys(form: &str, target: &str, alignment: &str, times: usize) -> bool {
        let option = TableOption::stated(form, Origin::Term);
        let span = ForcedSpan { options: vec![&option], units: 1 };
        let mut checked = CheckedTarget::new(target, alignment);
        (0..times).all(|_| checked.take(&span, 0..1))
    }

    #[test]
    fn an_entry_must_hold_a_form_for_each_use() {
        assert!(obeys("ячейке", "в ячейке", "", 1));
        assert!(!obeys("ячейке", "в ячейке", "", 2));
        assert!(!obeys("hard disk", "hard", "", 1));
    }

    #[test]
    fn a_compound_obeys_a_term_only_if_it_translates_another_word_too() {
        assert!(obeys("Zelle", "Zellbereich", "0-0 1-0", 1));
        assert!(!obeys("Seite", "Webseite", "0-0", 1));
    }

    #[test]
    fn a_unit_of_the_bonus_is_worth_a_thousand() {
        let worth = BONUS_WEIGHT * bonus(3).parse::<f32>().unwrap().ln();
        assert!((worth - 3000.0).abs() < 0.01, "{worth}");
    }
}
