//! Translations and references as decoders and campaigns write them, and what would mislead in
//! their scores.

use std::path::Path;
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;

use crate::error::Result;
use crate::metrics::{Text, Tokenizer};
use crate::progress::Progress;
use crate::text::{is_unspaced, tokens};

/// So many lines show how a file is written.
const SAMPLE: usize = 500;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// A file of references may hold several: as documents of SGML, or between tabs.
pub fn read_references(path: &Path, progress: &dyn Progress) -> Result<Vec<Text>> {
    let texts = read(path, progress)?;
    let tabs = |line: &String| line.trim_end().matches('\t').count();
    let [text] = &texts[..] else { return Ok(texts) };
    let count = 1 + text.lines.first().map_or(0, tabs);
    if count == 1 || text.lines.iter().any(|line| !line.is_empty() && 1 + tabs(line) != count) {
        return Ok(texts);
    }
    progress.note(&format!("{}: each line is read as {count} references with tabs between them", text.name));
    let column =
        |at| text.lines.iter().map(|line| line.split('\t').nth(at).unwrap_or_default().to_owned()).collect();
    Ok((0..count).map(|at| Text { name: text.name.clone(), lines: column(at) }).collect())
}

/// The first text of a file.
pub fn read_one(path: &Path, progress: &dyn Progress) -> Result<Text> {
    let mut texts = read(path, progress)?;
    if texts.len() > 1 {
        progress.note(&format!("{}: only the first of its {} systems is read", path.display(), texts.len()));
    }
    Ok(texts.swap_remove(0))
}

fn read(path: &Path, progress: &dyn Progress) -> Result<Vec<Text>> {
    static MARKS: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| {
        [
            (pattern(r" ?\|\d+-\d+(?:,[^|]*)?\|"), "the spans of Moses' -t"),
            (pattern(r"@@(?: |$)"), "the joints of BPE"),
            (pattern(r"(?:\|UNK)+\b"), "the factors of unknown words"),
        ]
    });
    let mut texts = segments(Text::read(path)?);
    for Text { name, lines } in &mut texts {
        for (marks, what) in MARKS.iter() {
            if lines.iter().any(|line| line.contains(['|', '@']) && marks.is_match(line)) {
                progress.note(&format!("{name}: {what} are taken out"));
                lines.iter_mut().for_each(|line| *line = marks.replace_all(line, "").into_owned());
            }
        }
    }
    Ok(texts)
}

/// Of mteval's SGML or XML, a text for each system. Any other text stays as it is.
fn segments(text: Text) -> Vec<Text> {
    static START: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^\s*<(?:\?xml|mteval|(?:ref|tst|src)set|doc|seg)\b"));
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?is)<seg\b[^>]*?(?:/>|>(.*?)</seg>)|\b(?:sysid|refid|translator)="([^"]*)""#)
    });
    if !text.lines.iter().find(|line| !line.trim().is_empty()).is_some_and(|line| START.is_match(line)) {
        return vec![text];
    }
    let (whole, mut system) = (text.lines.join(" "), "");
    let mut systems = IndexMap::<&str, Vec<String>>::new();
    for part in PART.captures_iter(&whole) {
        match part.get(2) {
            Some(name) => system = name.as_str(),
            None => systems
                .entry(system)
                .or_default()
                .push(part.get(1).map_or("", |segment| segment.as_str().trim()).to_owned()),
        }
    }
    let texts: Vec<Text> =
        systems.into_values().map(|lines| Text { name: text.name.clone(), lines }).collect();
    if texts.is_empty() { vec![text] } else { texts }
}

/// The share of a text's first lines that pass a test.
fn share(text: &Text, test: impl Fn(&str) -> bool) -> f64 {
    text.lines.iter().take(SAMPLE).filter(|line| test(line)).count() as f64
        / text.lines.len().clamp(1, SAMPLE) as f64
}

/// `None` if the text has no marks to tell by.
pub fn is_tokenised(text: &Text) -> Option<bool> {
    let last_words = text
        .lines
        .iter()
        .take(SAMPLE)
        .flat_map(|line| tokens(line))
        .filter(|word| word.ends_with(['.', ',', '?', '!', '。']));
    let (apart, attached) = last_words.fold((0, 0), |(apart, attached), word| {
        if word.chars().count() == 1 { (apart + 1, attached) } else { (apart, attached + 1) }
    });
    (apart + attached > 0).then_some(apart > attached)
}

pub fn is_unsegmented(text: &Text) -> bool {
    share(text, |line| {
        tokens(line).any(|word| word.chars().filter(|&letter| is_unspaced(letter)).count() > 5)
    }) > 0.3
}

/// Tells what makes the scores of `texts` against `reference` mean less than they seem to.
pub fn note_doubts(texts: &[Text], reference: &Text, tokenizer: Tokenizer, progress: &dyn Progress) {
    static ODDITIES: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
        [
            (pattern(r"</?\pL[^<>]*>"), "tags"),
            (pattern(r" \|\|\| |\t"), "several fields, as an n-best list or a table has"),
            (pattern(r"▁|￭| ##\pL"), "the marks of subwords"),
            (pattern(r"\bUNK\pL"), "Moses' marks on unknown words"),
            (pattern(r"\w\|\w"), "factors"),
        ]
    });
    let is_cased = |text: &Text| share(text, |line| line.contains(char::is_uppercase));
    let splits_hyphens = |text: &Text| share(text, |line| line.contains("@-@")) > 0.0;
    let is_escaped =
        |text: &Text| share(text, |line| line.contains("&apos;") || line.contains("&quot;")) > 0.0;
    let has_quotes = |text: &Text| share(text, |line| line.contains(['\'', '"'])) > 0.0;
    let differs = |a: &Text, b: &Text| {
        [
            (is_tokenised(a) == Some(true) && is_tokenised(b) == Some(false), "is tokenised"),
            (is_escaped(a) && !is_escaped(b) && has_quotes(b), "is escaped"),
            (splits_hyphens(a) && !splits_hyphens(b), "has its hyphens split"),
            (is_cased(a) == 0.0 && is_cased(b) > 0.5, "is in lower case"),
        ]
        .into_iter()
        .find(|(holds, _)| *holds)
        .map(|(_, how)| {
            format!("{} {how} and {} is not, so the scores are too low; prepare both alike", a.name, b.name)
        })
    };
    texts
        .iter()
        .filter_map(|text| differs(text, reference).or_else(|| differs(reference, text)))
        .for_each(|doubt| progress.note(&doubt));
    for text in texts.iter().chain([reference]) {
        for (_, what) in
            ODDITIES.iter().filter(|(oddity, _)| share(text, |line| oddity.is_match(line)) > 0.02)
        {
            progress.note(&format!("{} has {what}, which are scored as words", text.name));
        }
    }
    if is_escaped(reference) && tokenizer != Tokenizer::None {
        progress.note(&format!(
            "{} is tokenised already, and its escapes are cut up; give --tokenize none",
            reference.name
        ));
    }
    if is_unsegmented(reference) {
        let is_served = matches!(tokenizer, Tokenizer::Zh | Tokenizer::Char);
        let affected =
            if is_served { "TER takes" } else { "without --tokenize char, BLEU, TER and METEOR take" };
        progress.note(&format!(
            "{} has no spaces between its words, so {affected} whole phrases for words",
            reference.name
        ));
    }
}
