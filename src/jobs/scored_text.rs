//! Reads translations and references for `compare`, and warns of what would distort their scores.
//!
//! A file may be plain text, or the SGML or XML of evaluation campaigns. Marks that decoders leave in
//! their output, such as Moses' `|0-2|`, are removed. The warnings catch the usual mistakes, such as
//! scoring a tokenised translation against an untokenised reference.

use std::path::Path;
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;

use crate::error::Result;
use crate::metrics::{Text, Tokenizer};
use crate::progress::Progress;
use crate::text::{is_unspaced, tokens};

/// How a text was prepared is judged from this many of its first lines.
const SAMPLE_LINES: usize = 500;
/// A token with more letters than this from a script without spaces, such as Chinese, is taken for several
/// words.
const MAX_UNSPACED_WORD_LENGTH: usize = 5;
/// A text is unsegmented if more than this share of its lines have such a token.
const UNSEGMENTED_SHARE: f64 = 0.3;
/// A text is cased if more than this share of its lines have a capital letter.
const CASED_SHARE: f64 = 0.5;
/// Each of the [`LEFTOVER_MARKS`] gets a warning if more than this share of the lines have it.
const LEFTOVER_SHARE: f64 = 0.02;

/// Marks that are removed from a text before it is scored.
static REMOVED_MARKS: LazyLock<[Mark; 3]> = LazyLock::new(|| {
    [
        // Moses' option `-t` writes the source positions after each phrase, as in "the house |0-1|".
        Mark::new(r" ?\|\d+-\d+(?:,[^|]*)?\|", "the spans of Moses' -t"),
        // Removing a joint of byte-pair encoding joins the subwords: "app@@ le" becomes "apple".
        Mark::new(r"@@(?: |$)", "the joints of BPE"),
        // A factored system gives a copied word "UNK" for its other factors, as in "Baum|UNK|UNK".
        Mark::new(r"(?:\|UNK)+\b", "the factors of unknown words"),
    ]
});

/// Marks that may be part of the text, and so stay in it with a warning.
static LEFTOVER_MARKS: LazyLock<[Mark; 5]> = LazyLock::new(|| {
    [
        Mark::new(r"</?\pL[^<>]*>", "tags"),
        Mark::new(r" \|\|\| |\t", "several fields, as an n-best list or a table has"),
        // These are the marks of SentencePiece, OpenNMT and WordPiece.
        Mark::new(r"▁|￭| ##\pL", "the marks of subwords"),
        // Moses' option `-mark-unknown` writes "UNK" before an unknown word.
        Mark::new(r"\bUNK\pL", "Moses' marks on unknown words"),
        Mark::new(r"\w\|\w", "factors"),
    ]
});

/// A kind of markup in a decoder's output, with the words that a note uses for it.
struct Mark {
    pattern: Regex,
    description: &'static str,
}

impl Mark {
    fn new(pattern: &str, description: &'static str) -> Self {
        Self { pattern: compile(pattern), description }
    }
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// Reads all references of a file. It may hold several, as SGML documents or in columns between tabs. Tabs
/// count as columns only if the first line has some, and all other lines that are not empty have as many.
pub fn read_references(path: &Path, progress: &dyn Progress) -> Result<Vec<Text>> {
    let texts = read_texts(path, progress)?;
    let [text] = &texts[..] else { return Ok(texts) };

    let count_columns = |line: &String| 1 + line.trim_end().matches('\t').count();
    let columns = text.lines.first().map_or(1, count_columns);
    if columns == 1 || text.lines.iter().any(|line| !line.is_empty() && count_columns(line) != columns) {
        return Ok(texts);
    }

    progress
        .note(&format!("{}: each line is read as {columns} references with tabs between them", text.name));
    let mut references = Vec::new();
    for column in 0..columns {
        let cells = text.lines.iter().map(|line| line.split('\t').nth(column).unwrap_or_default().to_owned());
        references.push(Text { name: text.name.clone(), lines: cells.collect() });
    }
    Ok(references)
}

/// Reads a source or a translation. If an SGML file has several systems' texts, only the first is used.
pub fn read_first_text(path: &Path, progress: &dyn Progress) -> Result<Text> {
    let mut texts = read_texts(path, progress)?;
    if texts.len() > 1 {
        progress.note(&format!("{}: only the first of its {} systems is read", path.display(), texts.len()));
    }
    Ok(texts.swap_remove(0))
}

/// Reads the one or more texts of a file, and removes the decoder's marks from them.
fn read_texts(path: &Path, progress: &dyn Progress) -> Result<Vec<Text>> {
    let mut texts = unpack_sgml(Text::read(path)?);
    for Text { name, lines } in &mut texts {
        for Mark { pattern, description } in REMOVED_MARKS.iter() {
            // Each of these marks has a `|` or an `@`, which is quicker to look for than the pattern.
            if lines.iter().any(|line| line.contains(['|', '@']) && pattern.is_match(line)) {
                progress.note(&format!("{name}: {description} are taken out"));
                for line in lines.iter_mut() {
                    *line = pattern.replace_all(line, "").into_owned();
                }
            }
        }
    }
    Ok(texts)
}

/// Turns mteval's SGML or XML into one text for each system or reference, with a line for each `<seg>`. A
/// segment belongs to the latest `sysid`, `refid` or `translator` before it. Any other text is returned as it
/// is.
fn unpack_sgml(text: Text) -> Vec<Text> {
    static OPENING_TAG: LazyLock<Regex> =
        LazyLock::new(|| compile(r"(?i)^\s*<(?:\?xml|mteval|(?:ref|tst|src)set|doc|seg)\b"));
    static SEGMENT_OR_SYSTEM: LazyLock<Regex> = LazyLock::new(|| {
        compile(
            r#"(?is)<seg\b[^>]*?(?:/>|>(?<segment>.*?)</seg>)|\b(?:sysid|refid|translator)="(?<system>[^"]*)""#,
        )
    });

    let first_line = text.lines.iter().find(|line| !line.trim().is_empty());
    if !first_line.is_some_and(|line| OPENING_TAG.is_match(line)) {
        return vec![text];
    }

    let document = text.lines.join(" ");
    let mut current_system = "";
    let mut lines_by_system = IndexMap::<&str, Vec<String>>::new();
    for found in SEGMENT_OR_SYSTEM.captures_iter(&document) {
        if let Some(system) = found.name("system") {
            current_system = system.as_str();
        } else {
            let segment = found.name("segment").map_or("", |segment| segment.as_str().trim());
            lines_by_system.entry(current_system).or_default().push(segment.to_owned());
        }
    }

    if lines_by_system.is_empty() {
        return vec![text];
    }
    lines_by_system.into_values().map(|lines| Text { name: text.name.clone(), lines }).collect()
}

/// Whether most full stops, commas and the like are tokens of their own, and not attached to a word. Returns
/// `None` if the text's first lines have none.
pub fn is_tokenised(text: &Text) -> Option<bool> {
    let mut apart = 0;
    let mut attached = 0;
    for line in text.lines.iter().take(SAMPLE_LINES) {
        for token in tokens(line).filter(|token| token.ends_with(['.', ',', '?', '!', '。'])) {
            if token.chars().count() == 1 {
                apart += 1;
            } else {
                attached += 1;
            }
        }
    }
    (apart + attached > 0).then_some(apart > attached)
}

/// Leaves notes on what makes the scores of `texts` against `reference` misleading. Of the ways in which a
/// text was prepared unlike the reference, only the first that is found gets a note.
pub fn warn_of_misleading_scores(
    texts: &[Text],
    reference: &Text,
    tokenizer: Tokenizer,
    progress: &dyn Progress,
) {
    for text in texts {
        if let Some(warning) =
            preparation_warning(text, reference).or_else(|| preparation_warning(reference, text))
        {
            progress.note(&warning);
        }
    }

    for text in texts.iter().chain([reference]) {
        for Mark { pattern, description } in LEFTOVER_MARKS.iter() {
            if share_of_lines(text, &|line| pattern.is_match(line)) > LEFTOVER_SHARE {
                progress.note(&format!("{} has {description}, which are scored as words", text.name));
            }
        }
    }

    // BLEU's `tokenizer` would split an escape such as "&apos;" into several tokens.
    if is_escaped(reference) && tokenizer != Tokenizer::None {
        progress.note(&format!(
            "{} is tokenised already, and its escapes are cut up; give --tokenize none",
            reference.name
        ));
    }
    if is_unsegmented(reference) {
        let splits_characters = matches!(tokenizer, Tokenizer::Zh | Tokenizer::Char);
        let affected = if splits_characters {
            "TER takes"
        } else {
            "without --tokenize char, BLEU, TER and METEOR take"
        };
        progress.note(&format!(
            "{} has no spaces between its words, so {affected} whole phrases for words",
            reference.name
        ));
    }
}

/// Returns a warning if `text` has been through a step of preprocessing that `other` has not.
fn preparation_warning(text: &Text, other: &Text) -> Option<String> {
    let cased_share = |text: &Text| share_of_lines(text, &|line| line.contains(char::is_uppercase));
    // Moses' tokeniser can split "well-known" into "well @-@ known".
    let has_split_hyphens = |text: &Text| share_of_lines(text, &|line| line.contains("@-@")) > 0.0;
    // A text without quotes would have no escaped quotes even if it had been escaped.
    let has_quotes = |text: &Text| share_of_lines(text, &|line| line.contains(['\'', '"'])) > 0.0;

    let difference = if is_tokenised(text) == Some(true) && is_tokenised(other) == Some(false) {
        "is tokenised"
    } else if is_escaped(text) && !is_escaped(other) && has_quotes(other) {
        "is escaped"
    } else if has_split_hyphens(text) && !has_split_hyphens(other) {
        "has its hyphens split"
    } else if cased_share(text) == 0.0 && cased_share(other) > CASED_SHARE {
        "is in lower case"
    } else {
        return None;
    };
    Some(format!(
        "{} {difference} and {} is not, so the scores are too low; prepare both alike",
        text.name, other.name
    ))
}

/// Whether any of the text's first lines has Moses' escape for an apostrophe or a double quote.
fn is_escaped(text: &Text) -> bool {
    share_of_lines(text, &|line| line.contains("&apos;") || line.contains("&quot;")) > 0.0
}

/// Whether the text is in a script without spaces, and has not been split into words.
fn is_unsegmented(text: &Text) -> bool {
    let is_too_long =
        |token: &str| token.chars().filter(|&letter| is_unspaced(letter)).count() > MAX_UNSPACED_WORD_LENGTH;
    share_of_lines(text, &|line| tokens(line).any(is_too_long)) > UNSEGMENTED_SHARE
}

/// Returns the share of a text's first lines that pass the `test`, from 0 to 1.
fn share_of_lines(text: &Text, test: &dyn Fn(&str) -> bool) -> f64 {
    let passing = text.lines.iter().take(SAMPLE_LINES).filter(|line| test(line)).count();
    passing as f64 / text.lines.len().clamp(1, SAMPLE_LINES) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::progress::Silent;
    use crate::testing::file;

    fn references(content: &str) -> Vec<Vec<String>> {
        read_references(file(content).path(), &Silent).unwrap().into_iter().map(|text| text.lines).collect()
    }

    #[test]
    fn references_come_from_columns_or_sgml_documents() {
        assert_eq!(references("a\tb\nc\td\n"), [["a", "c"], ["b", "d"]]);
        let sgml =
            "<doc sysid=\"x\">\n<seg id=1> a </seg><seg/>\n<doc sysid=\"y\"><seg>b</seg><seg>d</seg>\n";
        assert_eq!(references(sgml), [["a", ""], ["b", "d"]]);
    }

    #[test]
    fn the_marks_of_decoders_are_removed() {
        assert_eq!(references("app@@ le |0-0| Baum|UNK|UNK |1-1|\n"), [["apple Baum"]]);
    }
}
