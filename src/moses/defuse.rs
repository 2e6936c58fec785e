//! One line that Moses cannot read ends it, and with it a whole stream.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};

use super::input::Syntax;
use super::table::is_label;
use crate::text::escape::Escaping;

/// What stands between a tag's brackets: a closing slash, a name, attributes, and an empty tag's slash.
static INSIDE_TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)^(/?)([A-Za-z][\w.:-]*).*?(/?)$").expect("a valid pattern"));
static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)\S+").expect("a valid pattern"));

struct Tag<'a> {
    bytes: Range<usize>,
    name: &'a [u8],
    is_closing: bool,
    is_empty: bool,
}

impl Syntax {
    /// Escapes what Moses would take for a rule's label, an empty factor or a broken tag. Of a line
    /// that is not `is_whole`, no token is, so all that could be part of one is escaped.
    pub fn defused(&self, line: &[u8], is_whole: bool) -> Vec<u8> {
        let reads_angles = self.brackets.as_ref().is_none_or(|[open, _]| open == "<");
        let is_live = |token: &[u8]| {
            !is_whole
                || is_label(token)
                || (reads_angles && token.find_byteset(b"<>").is_some())
                || (self.factor_delimiter == "|" && token.starts_with(b"|"))
        };
        let token =
            |found: &Captures<'_>| if is_live(&found[0]) { escaped(&found[0]) } else { found[0].to_vec() };
        let [open, close] = self.brackets.as_ref().map_or(["<", ">"], |[open, close]| [open, close]);
        let mut tags = find_tags(line, open, close);
        tags.retain(|tag| self.brackets.is_some() || tag.name.eq_ignore_ascii_case(b"seg"));

        let (mut safe, mut done) = (Vec::new(), 0);
        for tag in if is_whole && are_nested(&tags) { &tags[..] } else { &[] } {
            safe.extend_from_slice(&TOKEN.replace_all(&line[done..tag.bytes.start], token));
            safe.extend_from_slice(&line[tag.bytes.clone()]);
            done = tag.bytes.end;
        }
        safe.extend_from_slice(&TOKEN.replace_all(&line[done..], token));
        safe
    }
}

fn find_tags<'a>(line: &'a [u8], open: &str, close: &str) -> Vec<Tag<'a>> {
    let mut tags = Vec::new();
    let mut done = 0;
    while let Some(first_open) = line[done..].find(open).map(|at| done + at) {
        let after_open = first_open + open.len();
        let Some(end) = line[after_open..].find(close).map(|at| after_open + at) else { break };
        // Of several opening brackets, all but the last are letters.
        let start = line[after_open..end].rfind(open).map_or(first_open, |at| after_open + at);
        done = end + close.len();
        if let Some(parts) = INSIDE_TAG.captures(&line[start + open.len()..end]) {
            let (_, [closing_slash, name, empty_slash]) = parts.extract();
            let (is_closing, is_empty) = (!closing_slash.is_empty(), !empty_slash.is_empty());
            tags.push(Tag { bytes: start..done, name, is_closing, is_empty });
        }
    }
    tags
}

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

fn escaped(token: &[u8]) -> Vec<u8> {
    let pieces = token
        .utf8_chunks()
        .map(|chunk| [Escaping::Minimal.escape(chunk.valid()).as_bytes(), chunk.invalid()].concat());
    pieces.flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_tags_stay_only_where_moses_reads_them() {
        let with_tags = Syntax { brackets: Some(["<".into(), ">".into()]), ..Syntax::default() };
        for (line, plain, tagged) in [
            ("a < b | [ c", "a &lt; b &#124; [ c", None),
            ("<seg id=\"1\">a [x]</seg>", "<seg id=\"1\">a &#91;x&#93;</seg>", None),
            ("<b>a", "&lt;b&gt;a", None),
            (
                "<b>[x]</b> <wall/>",
                "&lt;b&gt;&#91;x&#93;&lt;/b&gt; &lt;wall/&gt;",
                Some("<b>&#91;x&#93;</b> <wall/>"),
            ),
        ] {
            assert_eq!(Syntax::default().defused(line.as_bytes(), true).as_bstr(), plain);
            assert_eq!(with_tags.defused(line.as_bytes(), true).as_bstr(), tagged.unwrap_or(plain));
        }
        assert_eq!(Syntax::default().defused(b"\xfc [x", false), b"\xfc &#91;x");

        let with_squares = Syntax { brackets: Some(["[[".into(), "]]".into()]), ..Syntax::default() };
        let safe = with_squares.defused(b"[[zone]]a[[/zone]] < [x]", true);
        assert_eq!(safe.as_bstr(), "[[zone]]a[[/zone]] < &#91;x&#93;");
    }
}
