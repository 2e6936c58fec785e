//! The term table: a small phrase table that forces terms, corrections and words to keep.
//!
//! It has the main table's columns and one more, the bonus. The ini gives that column a very large
//! weight and hides the table from tuning, so no other weight can undo it. Sentences without a
//! forced span find no entry here, and are translated as before.
//!
//! A forced span's bonus is a whole number of *units*. It has at least one, and more if its target is long or
//! it must beat overlapping forced spans (see `forced.rs`).
//!
//! Beside the forced options, the table gets copies of the main table's best entries for the text's phrases
//! around a term, if they *obey* the term: their target has one of the term's options. "in the cell ||| в
//! ячейке" has "cell" in the right grammatical case. Without a copy that earns the bonus too, it would always
//! lose to the term's own entry.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::forced::{ForcedSpan, ForcedSpans, MAX_UNITS};
use crate::error::Result;
use crate::lexicon::{Occurrence, Origin, PhraseMap};
use crate::moses::survey::Survey;
use crate::moses::system::System;
use crate::moses::table::{Entry, parse_link};
use crate::moses::table_feature::PhraseTable;
use crate::moses::table_weights::TableWeights;
use crate::progress::Silent;
use crate::text::escape::unescape;
use crate::text::{decimals, fold, is_capitalised, tokens};

/// The weight of the bonus column, with which each unit adds 1,000 to the decoder's total. 100 for a unit
/// would be too little, since a language model without `<unk>` may charge more for an absent word. With
/// 10,000 for a unit, rounding errors in the total would begin to change translations.
pub const BONUS_WEIGHT: f32 = 10_000.0;
/// Each unit adds this much to the logarithm of the bonus column.
const LOG_SCORE_PER_UNIT: f64 = 0.1;
/// Entries are copied only up to this many source words. Few tables have longer ones.
const MAX_COPIED_WORDS: usize = 7;
/// A term of at least this many letters may lose its last letter at the start of a compound, as "Zelle" does
/// in "Zellbereich".
const MIN_CLIPPED_LETTERS: usize = 5;
/// A compound is longer than the term by more than this many bytes. A smaller difference could be a mere
/// ending.
const MAX_ENDING_BYTES: usize = 2;

/// An occurrence of a forced span that remains once overlaps are settled in favour of the longer span. Its
/// `span` holds its positions in the sentence, and its `value` is the [`ForcedSpan`].
type Winner<'f, 'a> = Occurrence<'f, ForcedSpan<'a>>;

/// The term table while it is built.
pub struct TermTable<'a> {
    system: &'a System,
    survey: &'a Survey,
    /// The best line for each source and target.
    lines: BTreeMap<(String, String), ScoredLine>,
}

struct ScoredLine {
    text: String,
    /// The weighted sum of the line's log scores, without the bonus.
    score: f32,
}

impl<'a> TermTable<'a> {
    /// The table's lines, sorted and in the system's encoding. A line that the encoding cannot express is
    /// left out. Entries are copied for the phrases that occur in `sentences`.
    pub fn lines(
        forced: &ForcedSpans<'_>,
        sentences: &[Vec<&str>],
        system: &'a System,
        survey: &'a Survey,
    ) -> Vec<Vec<u8>> {
        let mut table = Self { system, survey, lines: BTreeMap::new() };
        let table_weights = TableWeights::of(system, &survey.shape);
        for (source, span) in forced.spans.iter() {
            table.add_forced_options(source, span, &table_weights);
        }
        if !survey.gathered.whole_lines.is_empty() {
            table.copy_entries_around_terms(forced, sentences);
        }

        let encoded = table.lines.values().filter_map(|line| system.syntax.codec.encode(&line.text));
        let mut lines: Vec<Vec<u8>> = encoded.map(Into::into).collect();
        lines.sort_unstable();
        lines
    }

    fn add_forced_options(&mut self, source: &str, span: &ForcedSpan<'_>, table_weights: &TableWeights) {
        let shape = &self.survey.shape;
        for option in &span.options {
            let escaped = shape.escaping().escape(&option.target);
            let target = self.system.syntax.with_factors(&escaped, shape.target_factors);
            // A column with a negative weight would favour the worst option, so there all get the score of
            // the best, `options[0]`. The boost is 1, which is none, since the bonus does the forcing.
            let scores = table_weights.column_scores(option, span.options[0], 1.0);
            let written_scores = format!("{} {}", decimals(scores.iter().copied(), " "), bonus(span.units));
            let text = shape.line_with(source, &target, &written_scores);
            self.add(source, target, ScoredLine { text, score: table_weights.sum(&scores) });
        }
    }

    /// Copies the obeying entries of the phrases that [`windows_around_terms`] finds, once for each phrase.
    /// The survey has kept the main table's best lines for the text's phrases in `whole_lines`.
    fn copy_entries_around_terms(&mut self, forced: &ForcedSpans<'_>, sentences: &[Vec<&str>]) {
        let mut seen = HashSet::default();
        for words in sentences {
            let winners = forced.spans.winners(words);
            for window in windows_around_terms(&winners, words.len()) {
                let source = words[window.clone()].join(" ");
                if self.survey.gathered.whole_lines.contains_key(source.as_str())
                    && seen.insert(source.clone())
                {
                    let covered: Vec<_> =
                        winners.iter().filter(|winner| window.contains(&winner.span.start)).collect();
                    self.copy_obeying_entries(&source, window.start, &covered);
                }
            }
        }
    }

    /// Copies each kept entry of `source` that obeys all the `covered` spans, with the sum of their bonuses,
    /// up to [`MAX_UNITS`], which keeps the score within a 32-bit float. `start` is the source's position in
    /// the sentence where those spans were found.
    fn copy_obeying_entries(&mut self, source: &str, start: usize, covered: &[&Winner<'_, '_>]) {
        let codec = self.system.syntax.codec;
        let units = covered.iter().map(|winner| winner.value.units).sum::<u32>().min(MAX_UNITS);
        for line in &self.survey.gathered.whole_lines[source] {
            // The path and the line number would only go into an error message.
            let Ok(entry) = Entry::parse(Path::new(""), 0, &line.bytes) else { continue };
            let target = codec.decode(entry.target);
            let mut checked = CheckedTarget::new(&target, &codec.decode(entry.alignment()));
            let obeys = |winner: &&Winner<'_, '_>| {
                checked.claim_translation(winner.value, winner.span.start - start..winner.span.end - start)
            };
            if covered.iter().all(obeys) {
                let scores = codec.decode(entry.scores);
                let rest = entry.rest.map(|rest| format!(" |||{}", codec.decode(rest))).unwrap_or_default();
                let text = format!("{source} ||| {target} ||| {scores} {}{rest}", bonus(units));
                self.add(source, target.into_owned(), ScoredLine { text, score: line.score });
            }
        }
    }

    /// Adds a line, unless the pair has one that is at least as good.
    fn add(&mut self, source: &str, target: String, line: ScoredLine) {
        let pair = (source.to_owned(), target);
        if self.lines.get(&pair).is_none_or(|kept| line.score > kept.score) {
            self.lines.insert(pair, line);
        }
    }
}

/// Reads the term tables that the system has already, as one that `adapt` wrote may. Returns the most units
/// that an entry earns for each of their sources.
pub fn earlier_units(system: &System) -> Result<PhraseMap<u32>> {
    let has_bonus = |table: &&PhraseTable| {
        table.is_text && table.weights.as_ref().is_some_and(|weights| weights.last() == Some(&BONUS_WEIGHT))
    };
    let mut units_by_source = HashMap::<String, u32>::default();
    let mut scores = Vec::new();
    for table in system.used_tables().filter(has_bonus) {
        for (number, line) in (1..).zip(system.syntax.read_lines(&table.path, &Silent)?) {
            let entry = Entry::parse(&table.path, number, line.as_bytes())?;
            entry.read_scores(&table.path, number, &mut scores)?;
            let bonus = f64::from(scores.last().copied().unwrap_or(1.0));
            let units = units_by_source.entry(String::from_utf8_lossy(entry.source).into()).or_default();
            *units = MAX_UNITS.min((bonus.ln() / LOG_SCORE_PER_UNIT).round() as u32).max(*units);
        }
    }
    Ok(units_by_source.into_iter().collect())
}

/// The bonus column's score for this many units. It has nine significant digits, so that despite rounding an
/// entry with two terms earns as much as two entries with one.
fn bonus(units: u32) -> String {
    format!("{:.8e}", (LOG_SCORE_PER_UNIT * f64::from(units)).exp())
}

/// The stretches of a sentence of `length` words that hold a whole term, cut no forced span in two, and have
/// at most [`MAX_COPIED_WORDS`] words. A term is a forced span whose best option comes from a termbase. A
/// stretch with several terms is listed once for each.
fn windows_around_terms(winners: &[Winner<'_, '_>], length: usize) -> Vec<Range<usize>> {
    let cuts_span = |boundary: usize| {
        winners.iter().any(|winner| winner.span.start < boundary && boundary < winner.span.end)
    };
    let mut windows = Vec::new();
    for term in winners.iter().filter(|winner| winner.value.options[0].origin == Origin::Term) {
        let starts = term.span.end.saturating_sub(MAX_COPIED_WORDS)..=term.span.start;
        for start in starts.filter(|&start| !cuts_span(start)) {
            let ends = term.span.end..=length.min(start + MAX_COPIED_WORDS);
            windows.extend(ends.filter(|&end| !cuts_span(end)).map(|end| start..end));
        }
    }
    windows
}

/// An entry's target, in which each forced span must find a translation. Only a compound may serve several.
struct CheckedTarget {
    words: Vec<String>,
    /// For each word, whether it already counts as the translation of a span.
    is_used: Vec<bool>,
    /// The entry's word alignment, as pairs of a source position and a target position.
    links: Vec<(usize, usize)>,
}

impl CheckedTarget {
    fn new(target: &str, alignment: &str) -> Self {
        let words: Vec<String> = tokens(target).map(|word| unescape(word).into_owned()).collect();
        Self {
            is_used: vec![false; words.len()],
            words,
            links: tokens(alignment).filter_map(parse_link).collect(),
        }
    }

    /// Whether the target has an option of the span in words that are not yet used, which it then marks as
    /// used. Failing that, a term's option may be part of a compound, which is not marked. The span stands at
    /// `positions` in the entry's source.
    fn claim_translation(&mut self, span: &ForcedSpan<'_>, positions: Range<usize>) -> bool {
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
        terms.any(|term| {
            (0..self.words.len()).any(|index| self.is_compound_with(index, &term.target, &positions))
        })
    }

    /// Whether the target word at `index` is a compound that starts or ends with this `form` of a term.
    /// "Zellbereich" obeys "Zelle" if it is aligned both to the term, which is at `positions` in the source,
    /// and to another source word. The compound and the form must be capitalised, as German nouns are.
    fn is_compound_with(&self, index: usize, form: &str, positions: &Range<usize>) -> bool {
        let sources = || self.links.iter().filter(|(_, target)| *target == index).map(|(source, _)| source);
        let joins_words = sources().any(|source| positions.contains(source))
            && sources().any(|source| !positions.contains(source));
        if !joins_words || !is_capitalised(form) || !is_capitalised(&self.words[index]) {
            return false;
        }
        let word = fold(&self.words[index]);
        let form = fold(form);
        let mut clipped = form.chars();
        if form.chars().count() >= MIN_CLIPPED_LETTERS {
            clipped.next_back();
        }
        word.len() > form.len() + MAX_ENDING_BYTES
            && (word.starts_with(clipped.as_str()) || word.ends_with(&*form))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::TableOption;

    /// Whether `target` can serve `times` uses of a term whose only option is `form`. The term is the entry's
    /// first source word.
    fn obeys(form: &str, target: &str, alignment: &str, times: usize) -> bool {
        let option = TableOption::stated(form, Origin::Term);
        let span = ForcedSpan { options: vec![&option], units: 1 };
        let mut checked = CheckedTarget::new(target, alignment);
        (0..times).all(|_| checked.claim_translation(&span, 0..1))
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
