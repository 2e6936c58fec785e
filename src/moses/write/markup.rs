//! Options as XML markup: `<n translation="a||b" prob="0.8||0.2"> word </n>`.

use std::io::{self, Write};

use super::entries::Entries;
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
    for line in lines {
        let (mut marked, mut copied) = (String::new(), 0);
        for word in syntax.words(line) {
            let Some(attributes) = attributes(entries, word) else { continue };
            let start = word.as_ptr().addr() - line.as_ptr().addr();
            // The tag takes in the factors that the table does not look at.
            let rest = &line[start + word.len()..];
            let has_factors =
                !syntax.factor_delimiter.is_empty() && rest.starts_with(&syntax.factor_delimiter);
            let end = start
                + word.len()
                + if has_factors { rest.find([' ', '\t']).unwrap_or(rest.len()) } else { 0 };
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
    let probability = |&(_, total): &(String, f32)| {
        decimal(((total - best) / mean_weight.max(1e-9)).max(LOWEST_LOGARITHM).exp())
    };
    let targets: Vec<&str> = options.iter().map(|(target, _)| target.as_str()).collect();
    Some(format!(
        "translation=\"{}\" prob=\"{}\"",
        targets.join("||"),
        options.iter().map(probability).collect::<Vec<_>>().join("||")
    ))
}
