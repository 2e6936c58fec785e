//! Escapes the parts of an input line that Moses cannot read.
//!
//! A token such as `[x]` or an unclosed `<` makes Moses stop or lose the sentence, and on a stream one bad
//! line would end the whole job. So `a < [x]` becomes `a &lt; &#91;x&#93;`. The tags that Moses is set to
//! read are kept, provided that all of them in the line are properly nested.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};

use super::input::InputSyntax;
use super::table::is_label;
use crate::text::escape::Escaping;

/// Matches the text between a tag's brackets. It captures a closing tag's slash, the name, and an empty
/// tag's slash.
static INSIDE_TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)^(/?)([A-Za-z][\w.:-]*).*?(/?)$").expect("a valid pattern"));
static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)\S+").expect("a valid pattern"));

/// An XML tag in a line.
struct Tag<'a> {
    /// Where the tag stands in the line, brackets included.
    bytes: Range<usize>,
    name: &'a [u8],
    is_closing: bool,
    /// Whether the tag closes itself, as `<wall/>` does.
    is_empty: bool,
}

impl InputSyntax {
    /// Escapes each token that Moses would take for a hierarchical rule's label (`[x]`), for a word with an
    /// empty factor (`|x`, if `|` separates factors), or for a broken tag in angle brackets. Stray brackets
    /// of another kind, such as `{{`, are left as they are.
    ///
    /// `is_whole` is false for a piece of a line that is too long to be read at once. A piece may end inside
    /// a token or a tag, so it keeps no tags, and every `<`, `>`, `[`, `]` and `|` in it is escaped.
    pub fn sanitised(&self, line: &[u8], is_whole: bool) -> Vec<u8> {
        // `brackets` are those of tags, and `None` if markup is off, which means that the ini does not make
        // Moses read tags. `<` and `>` are left alone only if markup is on and uses other brackets.
        let reads_angles = self.brackets.as_ref().is_none_or(|[open, _]| open == "<");
        let needs_escaping = |token: &[u8]| {
            !is_whole
                || is_label(token)
                || (reads_angles && token.find_byteset(b"<>").is_some())
                || (self.factor_delimiter == "|" && token.starts_with(b"|"))
        };
        let safe_token = |token: &Captures<'_>| {
            if needs_escaping(&token[0]) { escaped(&token[0]) } else { token[0].to_vec() }
        };

        let [open, close] = self.brackets.as_ref().map_or(["<", ">"], |[open, close]| [open, close]);
        let mut kept_tags = find_tags(line, open, close);
        // Moses reads a `<seg>` wrapper even when markup is off.
        kept_tags.retain(|tag| self.brackets.is_some() || tag.name.eq_ignore_ascii_case(b"seg"));
        if !is_whole || !are_nested(&kept_tags) {
            kept_tags.clear();
        }

        let mut safe = Vec::new();
        let mut copied = 0;
        for tag in kept_tags {
            safe.extend_from_slice(&TOKEN.replace_all(&line[copied..tag.bytes.start], safe_token));
            copied = tag.bytes.end;
            safe.extend_from_slice(&line[tag.bytes]);
        }
        safe.extend_from_slice(&TOKEN.replace_all(&line[copied..], safe_token));
        safe
    }
}

/// Finds each pair of brackets whose inside matches [`INSIDE_TAG`], so that `< 3 >` is no tag.
fn find_tags<'a>(line: &'a [u8], open: &str, close: &str) -> Vec<Tag<'a>> {
    let mut tags = Vec::new();
    let mut searched = 0;
    while let Some(first_open) = line[searched..].find(open).map(|offset| searched + offset) {
        let after_open = first_open + open.len();
        let Some(end) = line[after_open..].find(close).map(|offset| after_open + offset) else { break };
        // Of several opening brackets, all but the last are ordinary text.
        let start = line[after_open..end].rfind(open).map_or(first_open, |offset| after_open + offset);
        searched = end + close.len();
        if let Some(parts) = INSIDE_TAG.captures(&line[start + open.len()..end]) {
            let (_, [closing_slash, name, empty_slash]) = parts.extract();
            let is_closing = !closing_slash.is_empty();
            let is_empty = !empty_slash.is_empty();
            tags.push(Tag { bytes: start..searched, name, is_closing, is_empty });
        }
    }
    tags
}

/// Whether the opening and the closing tags all pair up, in the right order.
fn are_nested(tags: &[Tag<'_>]) -> bool {
    let mut open = Vec::new();
    for tag in tags.iter().filter(|tag| !tag.is_empty) {
        if !tag.is_closing {
            open.push(tag.name);
        } else if open.pop() != Some(tag.name) {
            return false;
        }
    }
    open.is_empty()
}

/// Escapes a token's `<`, `>`, `[`, `]` and `|`, but not its quotes and ampersands. Bytes that are not UTF-8
/// are copied.
fn escaped(token: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::new();
    for chunk in token.utf8_chunks() {
        escaped.extend_from_slice(Escaping::Minimal.escape(chunk.valid()).as_bytes());
        escaped.extend_from_slice(chunk.invalid());
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_tags_are_kept_only_if_moses_reads_them() {
        let with_tags = InputSyntax { brackets: Some(["<".into(), ">".into()]), ..InputSyntax::default() };
        // Each case has a line, its result with markup off, and its result with markup on if that differs.
        for (line, markup_off, markup_on) in [
            ("a < b | [ c", "a &lt; b &#124; [ c", None),
            ("<seg id=\"1\">a [x]</seg>", "<seg id=\"1\">a &#91;x&#93;</seg>", None),
            ("<b>a", "&lt;b&gt;a", None),
            (
                "<b>[x]</b> <wall/>",
                "&lt;b&gt;&#91;x&#93;&lt;/b&gt; &lt;wall/&gt;",
                Some("<b>&#91;x&#93;</b> <wall/>"),
            ),
        ] {
            assert_eq!(InputSyntax::default().sanitised(line.as_bytes(), true).as_bstr(), markup_off);
            assert_eq!(with_tags.sanitised(line.as_bytes(), true).as_bstr(), markup_on.unwrap_or(markup_off));
        }
        // In a piece of a line, "[x" may be the start of a label.
        assert_eq!(InputSyntax::default().sanitised(b"\xfc [x", false), b"\xfc &#91;x");

        let with_squares =
            InputSyntax { brackets: Some(["[[".into(), "]]".into()]), ..InputSyntax::default() };
        let safe = with_squares.sanitised(b"[[zone]]a[[/zone]] < [x]", true);
        assert_eq!(safe.as_bstr(), "[[zone]]a[[/zone]] < &#91;x&#93;");
    }
}
