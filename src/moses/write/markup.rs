//! Options as XML markup: `<n translation="a||b" prob="0.8||0.2"> word </n>`.

use std::io::{self, Write};
use std::ops::Range;

use super::entries::Entries;
use super::terms::HIGHEST_BOOST;
use crate::moses::input::Syntax;
use crate::support::text::decimal;

/// Moses reads a probability as a 32-bit float.
const LOWEST_LOGARITHM: f32 = -85.0;

/// The system's own; else angle brackets, unless the text has them as letters.
pub fn brackets(syntax: &Syntax, texts: &[Vec<String>]) -> [String; 2] {
    let words = || texts.iter().flatten().flat_map(|line| syntax.words(line));
    let runs = |brace: char| words().flat_map(move |word| word.split(move |other| other != brace));
    syntax.brackets.clone().unwrap_or_else(|| {
        if !words().any(|word| word.contains(['<', '>'])) {
            return ["<", ">"].map(str::to_owned);
        }
        let longest = runs('{').chain(runs('}')).map(str::len).max().unwrap_or(0);
        ["{", "}"].map(|brace| brace.repeat(longest.max(2) + 1))
    })
}

pub fn write(
    out: &mut impl Write,
    lines: &[String],
    entries: &Entries<'_>,
    syntax: &Syntax,
    [open, close]: &[String; 2],
) -> io::Result<()> {
    let longest = entries.longest_source();
    for line in lines {
        let (mut marked, mut copied) = (String::new(), 0);
        let words = syntax.words(line);
        for (span, attributes) in marked_spans(&words, entries, longest) {
            let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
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
        marked += &line[copied..];
        out.write_all(
            &syntax
                .codec
                .encode(&marked)
                .ok_or_else(|| io::Error::other("the text does not fit its own encoding"))?,
        )?;
        writeln!(out)?;
    }
    Ok(())
}

/// In order. Tags cannot overlap, so the longest come first.
fn marked_spans(words: &[&str], entries: &Entries<'_>, longest: usize) -> Vec<(Range<usize>, String)> {
    let (mut spans, mut is_taken) = (Vec::new(), vec![false; words.len()]);
    for span in (1..=longest.min(words.len()))
        .rev()
        .flat_map(|length| (length..=words.len()).map(move |end| end - length..end))
    {
        let is_free = !is_taken[span.clone()].contains(&true);
        if let Some(attributes) =
            is_free.then(|| attributes(entries, &words[span.clone()].join(" "))).flatten()
        {
            is_taken[span.clone()].fill(true);
            spans.push((span, attributes));
        }
    }
    spans.sort_by_key(|(span, _)| span.start);
    spans
}

/// A brace at a word's edge would run into the tag's.
fn padded(token: &str, open: &str) -> String {
    if open == "<" { token.to_owned() } else { format!(" {token} ") }
}

/// Moses spreads ln(prob) evenly over the table's columns. These values make an option lose as
/// much against the word's best as it would in the table.
fn attributes(entries: &Entries<'_>, word: &str) -> Option<String> {
    let fits_quotes = |target: &str| !target.contains('"') && !target.ends_with('\\');
    let weighted = |scores: Vec<f32>| {
        scores
            .iter()
            .zip(entries.weights())
            .map(|(score, weight)| weight * score.ln().max(-100.0))
            .sum::<f32>()
    };
    let mut options: Vec<(String, f32)> = entries
        .scored(word)
        .filter(|(target, _)| fits_quotes(target))
        .map(|(target, scores)| (target, weighted(scores)))
        .collect();
    let best = options.iter().map(|&(_, total)| total).reduce(f32::max).filter(|_| fits_quotes(word))?;
    let mean_weight = entries.mean_markup_weight();
    if mean_weight <= 0.0 {
        // Any probability would count against its option.
        options.retain(|&(_, total)| total == best);
    }
    let boost = if entries.is_term(word) { HIGHEST_BOOST } else { 0.0 };
    let probability = |&(_, total): &(String, f32)| {
        decimal((boost + (total - best) / mean_weight.max(1e-9)).max(LOWEST_LOGARITHM).exp())
    };
    let targets: Vec<&str> = options.iter().map(|(target, _)| target.as_str()).collect();
    Some(format!(
        "translation=\"{}\" prob=\"{}\"",
        targets.join("||"),
        options.iter().map(probability).collect::<Vec<_>>().join("||")
    ))
}
