//! One line that Moses cannot read ends it, and with it a whole stream.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};

use super::input::Syntax;
use super::table::is_label;
use crate::support::escape::Escaping;

static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)<(/?)([A-Za-z][\w.:-]*)[^<>]*?(/?)>").expect("a valid pattern"));
static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)\S+").expect("a valid pattern"));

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
        let is_kept = |tag: &Captures<'_>| self.brackets.is_some() || tag[2].eq_ignore_ascii_case(b"seg");
        let tags: Vec<Captures<'_>> =
            TAG.captures_iter(line).filter(|tag| reads_angles && is_kept(tag)).collect();
        let (mut safe, mut done) = (Vec::new(), 0);
        for tag in if is_whole && are_nested(&tags) { &tags[..] } else { &[] } {
            safe.extend_from_slice(&TOKEN.replace_all(&line[done..tag.get_match().start()], token));
            safe.extend_from_slice(&tag[0]);
            done = tag.get_match().end();
        }
        safe.extend_from_slice(&TOKEN.replace_all(&line[done..], token));
        safe
    }
}

fn are_nested(tags: &[Captures<'_>]) -> bool {
    let mut open = Vec::new();
    for tag in tags.iter().filter(|tag| tag[3].is_empty()) {
        if tag[1].is_empty() {
            open.push(&tag[2]);
        } else if open.pop() != Some(&tag[2]) {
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
    }
}
