//! Converts between UTF-8 and the character encoding of a system's files, which `--encoding` names.
//!
//! Moses matches bytes, so a system's table, its input and every new entry must share one encoding. lexfill
//! decodes what it reads from a system, works in UTF-8, and encodes what it writes for Moses.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};

use super::blocks::Block;
use crate::error::{Error, Result, quoted};

/// A character encoding, parsed from a name such as "latin1". The default is UTF-8. Names mean what they do
/// in web browsers, so "latin1" is windows-1252.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Codec(&'static Encoding);

impl Default for Codec {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl Codec {
    /// Decodes bytes. Any that are invalid in this encoding become U+FFFD.
    #[inline]
    pub(crate) fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        self.0.decode_without_bom_handling(bytes).0
    }

    /// Encodes text. It is `None` if the encoding lacks one of the characters.
    pub(crate) fn encode(self, text: &str) -> Option<Cow<'_, [u8]>> {
        let (bytes, _, lacks_characters) = self.0.encode(text);
        (!lacks_characters).then_some(bytes)
    }

    /// Fails if a block's lines are plainly in another encoding. It tells only UTF-8 from all other
    /// encodings, since their text beyond ASCII is hardly ever valid UTF-8 by chance. So a block that is not
    /// pure ASCII must be valid UTF-8 if this encoding is UTF-8, and must not be otherwise. `path` is only
    /// for the error.
    pub(crate) fn check(self, block: &Block, path: &Path) -> Result<()> {
        let expects_utf8 = self.0 == UTF_8;
        let is_utf8 = Encoding::utf8_valid_up_to(&block.bytes) == block.bytes.len();
        if is_utf8 == expects_utf8 || block.bytes.is_ascii() {
            return Ok(());
        }

        let is_wrong = |line: &[u8]| !line.is_ascii() && line.is_utf8() != expects_utf8;
        let (number, line) = block.lines().find(|(_, line)| is_wrong(line)).unwrap_or_default();
        if expects_utf8 {
            let help =
                "name the system's encoding, as in --encoding latin1; its table and its text must share it";
            Err(Error::at_line(path, number, format!("{} is not UTF-8", quoted(line)), help))
        } else {
            let help = "Moses matches bytes, so a table and its text must share one encoding; iconv converts";
            Err(Error::at_line(
                path,
                number,
                format!("{} is UTF-8, not {}", quoted(line), self.0.name()),
                help,
            ))
        }
    }
}

/// Only encodings that extend ASCII are accepted, because Moses looks for the ASCII bytes of a space and of
/// `|`. A name that is not accepted is tried again without its hyphens and underscores, as "latin-1" needs.
impl FromStr for Codec {
    type Err = String;

    fn from_str(label: &str) -> std::result::Result<Self, String> {
        let find = |label: &str| {
            Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())
        };
        let encoding = find(label).or_else(|| find(&label.replace(['-', '_'], "")));
        encoding.map(Self).ok_or_else(|| {
            format!("{label:?} is not an encoding that Moses can read, such as latin1 or koi8-r")
        })
    }
}

impl TryFrom<String> for Codec {
    type Error = String;

    fn try_from(label: String) -> std::result::Result<Self, String> {
        label.parse()
    }
}

impl From<Codec> for String {
    fn from(codec: Codec) -> Self {
        codec.0.name().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_fails;

    #[test]
    fn latin1_and_utf8_are_told_apart() {
        let latin1: Codec = "latin-1".parse().unwrap();
        assert_eq!(latin1.decode(b"gr\xfcn"), "grün");
        assert_eq!(latin1.encode("дом"), None);

        let check = |codec: Codec, bytes: &[u8]| {
            codec.check(&Block { first_line: 1, bytes: bytes.to_vec() }, Path::new("table"))
        };
        assert!(check(latin1, b"rot\ngr\xfcn").is_ok());
        assert_fails(check(Codec::default(), b"rot\ngr\xfcn"), "table:2:");
        assert_fails(check(latin1, "grün".as_bytes()), "is UTF-8, not");
    }
}
