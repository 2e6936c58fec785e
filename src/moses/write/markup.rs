//! Options as XML markup: `<n translation="a||b" prob="0.8||0.2"> word </n>`.

use std::ops::Range;

use super::config;
use super::entries::Entries;
use super::terms::{HIGHEST_BOOST, only_forbidden, unforceable};
use crate::lexicon::{Lexicon, TableOption};
use crate::moses::ini::Ini;
use crate::moses::input::Syntax;
use crate::moses::shape::Shape;
use crate::moses::system::System;
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;
use crate::support::text::{decimal, rounded};

/// Moses reads a probability as a 32-bit float.
const LOWEST_LOGARITHM: f32 = -85.0;

/// These read an option's alignment, and markup gives it none.
const NEEDS_ALIGNMENT: [&str; 5] = [
    "OpSequenceModel",
    "WordTranslationFeature",
    "UnalignedWordCountFeature",
    "TargetWordInsertionFeature",
    "SourceWordDeletionFeature",
];

pub struct Markup {
    /// What opens and closes a tag.
    pub(super) brackets: [String; 2],
}

impl Markup {
    /// The system's own brackets; else angle brackets, unless the text has them as letters.
    pub fn for_texts(syntax: &Syntax, texts: &[Vec<String>]) -> Self {
        let words = || texts.iter().flatten().flat_map(|line| syntax.words(line));
        let runs = |brace: char| words().flat_map(move |word| word.split(move |other| other != brace));
        let brackets = syntax.brackets.clone().unwrap_or_else(|| {
            if !words().any(|word| word.contains(['<', '>'])) {
                return ["<", ">"].map(str::to_owned);
            }
            let longest = runs('{').chain(runs('}')).map(str::len).max().unwrap_or(0);
            ["{", "}"].map(|brace| brace.repeat(longest.max(2) + 1))
        });
        Self { brackets }
    }

    pub fn for_stream(system: &System) -> Self {
        Self::for_texts(&system.syntax, &[])
    }

    /// Fails if the system would not score markup as it should.
    pub fn check(system: &System) -> Result<()> {
        let mut kinds = system.ini.iter().flat_map(Ini::features).map(|feature| feature.kind);
        if let Some(kind) = kinds.find(|kind| NEEDS_ALIGNMENT.contains(&kind.as_str())) {
            return Err(Error::call(
                format!("markup gives an option no alignment, which the {kind} scores"),
                "use another form",
            ));
        }
        if system.ini.iter().flat_map(|ini| ini.values("xml-input")).any(|(_, mode)| mode == "ignore") {
            return Err(Error::call("the ini tells Moses to ignore markup", "use another form"));
        }
        Ok(())
    }

    /// Fails if markup could not force these terms.
    pub fn check_terms(terms: &[(String, Vec<TableOption>)], system: &System) -> Result<()> {
        if let Some((term, _)) =
            terms.iter().find(|(_, options)| options.iter().all(TableOption::is_withheld))
        {
            return Err(only_forbidden(term));
        }
        if !terms.is_empty() && mean_weight(system) <= 0.0 {
            return Err(unforceable());
        }
        Ok(())
    }

    /// For a stream, which brings no lines for the reordering table.
    pub fn ini(&self, system: &System, progress: &dyn Progress) -> Result<Option<Ini>> {
        let Some(mut ini) = system.ini.clone() else { return Ok(None) };
        ini.make_paths_absolute()?;
        system
            .reorderings
            .iter()
            .for_each(|reordering| config::default_reordering(&mut ini, system, reordering, progress));
        self.switch_on(&mut ini, system);
        Ok(Some(ini))
    }

    pub(super) fn switch_on(&self, ini: &mut Ini, system: &System) {
        ini.replace("input-file", &[]);
        if !system.syntax.obeys_tags {
            ini.replace("xml-input", &["inclusive".to_owned()]);
            self.unusual_brackets().into_iter().for_each(|pair| ini.replace("xml-brackets", &[pair]));
        }
    }

    pub(super) fn unusual_brackets(&self) -> Option<String> {
        (self.brackets[0] != "<").then(|| self.brackets.join(" "))
    }

    /// `tokens` are the lexicon's sources as the line spells them.
    pub fn of_line(
        &self,
        line: &str,
        tokens: &[&str],
        lexicon: &Lexicon,
        system: &System,
        shape: &Shape,
    ) -> String {
        self.marked(line, &Entries::new(tokens, lexicon, system, shape), &system.syntax)
    }

    pub(super) fn marked(&self, line: &str, entries: &Entries<'_>, syntax: &Syntax) -> String {
        let ([open, close], mut marked, mut copied) = (&self.brackets, String::new(), 0);
        let words = syntax.words(line);
        let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
        let (enclosing, beside) = marked_spans(&words, entries);
        // Positions would have to count the words that the user's own tags translate.
        if let Some(first) =
            words.first().filter(|_| !beside.is_empty() && syntax.all_words(line).len() == words.len())
        {
            copied = offset(first);
            marked += &line[..copied];
            marked.extend(beside.iter().map(|(span, attributes)| {
                format!("{open}n span=\"{}-{}\" {attributes}/{close} ", span.start, span.end - 1)
            }));
        }
        for (span, attributes) in enclosing {
            let (start, last) = (offset(words[span.start]), words[span.end - 1]);
            // The tag takes in the factors that the table does not look at.
            let rest = &line[offset(last) + last.len()..];
            let has_factors =
                !syntax.factor_delimiter.is_empty() && rest.starts_with(&syntax.factor_delimiter);
            let end = line.len() - rest.len()
                + if has_factors { rest.find([' ', '\t']).unwrap_or(rest.len()) } else { 0 };
            if span.len() > 1 && syntax.brackets.is_some() && line[start..end].contains(open) {
                continue;
            }
            marked += &format!(
                "{}{open}n {attributes}{close}{}{open}/n{close}",
                &line[copied..start],
                padded(&line[start..end], open)
            );
            copied = end;
        }
        marked + &line[copied..]
    }
}

/// Moses scores markup as if it came from its first table, used or not.
pub(super) fn mean_weight(system: &System) -> f32 {
    system.tables[0]
        .weights
        .as_ref()
        .map_or(1.0, |weights| weights.iter().sum::<f32>() / weights.len() as f32)
}

type Marked = Vec<(Range<usize>, String)>;

/// The tags that enclose their words, in order. These cannot overlap, so the longest come first.
/// Options that only compete with the table's stand beside the text, and name their span.
fn marked_spans(words: &[&str], entries: &Entries<'_>) -> (Marked, Marked) {
    let (mut enclosing, mut beside, mut is_taken) = (Vec::new(), Vec::new(), vec![false; words.len()]);
    for span in (1..=entries.longest_source.min(words.len()))
        .rev()
        .flat_map(|length| (length..=words.len()).map(move |end| end - length..end))
    {
        let (source, is_free) = (words[span.clone()].join(" "), !is_taken[span.clone()].contains(&true));
        match is_free.then(|| attributes(entries, &source)).flatten() {
            Some(attributes) if entries.only_competes(&source) => beside.push((span, attributes)),
            Some(attributes) => {
                is_taken[span.clone()].fill(true);
                enclosing.push((span, attributes));
            }
            None => {}
        }
    }
    enclosing.sort_by_key(|(span, _)| span.start);
    (enclosing, beside)
}

/// A brace at a word's edge would run into the tag's.
fn padded(token: &str, open: &str) -> String {
    if open == "<" { token.to_owned() } else { format!(" {token} ") }
}

/// Moses spreads ln(prob) evenly over the table's columns. These values make an option lose as
/// much against the word's best as it would in the table, or else score just as it would there.
fn attributes(entries: &Entries<'_>, word: &str) -> Option<String> {
    let fits_quotes = |target: &str| !target.contains('"') && !target.ends_with('\\');
    let mut options: Vec<(String, f32)> = entries
        .scored(word)
        .filter(|(target, _)| fits_quotes(target))
        .map(|(target, scores)| {
            (target, entries.weighing.sum(&scores.into_iter().map(rounded).collect::<Vec<_>>()))
        })
        .collect();
    let best = options.iter().map(|&(_, total)| total).reduce(f32::max).filter(|_| fits_quotes(word))?;
    let mean_weight = mean_weight(entries.system);
    if mean_weight <= 0.0 {
        // Any probability would count against its option.
        options.retain(|&(_, total)| total == best);
    }
    let (boost, zero) = if entries.is_term(word) {
        (HIGHEST_BOOST, best)
    } else {
        (0.0, if entries.has_competing { 0.0 } else { best })
    };
    let probability = |&(_, total): &(String, f32)| {
        decimal((boost + (total - zero) / mean_weight.max(1e-9)).clamp(LOWEST_LOGARITHM, HIGHEST_BOOST).exp())
    };
    let targets: Vec<&str> = options.iter().map(|(target, _)| target.as_str()).collect();
    Some(format!(
        "translation=\"{}\" prob=\"{}\"",
        targets.join("||"),
        options.iter().map(probability).collect::<Vec<_>>().join("||")
    ))
}
