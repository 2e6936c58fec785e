//! The encoding of a system's files. Moses matches bytes, so its table, its input and every new
//! entry must share one.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};

use super::Block;
use crate::error::{Error, Result, quoted};

/// An encoding, parsed from its name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Codec(&'static Encoding);

impl Default for Codec {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl Codec {
    #[inline]
    pub(crate) fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        self.0.decode_without_bom_handling(bytes).0
    }

    /// `None` if the encoding lacks one of the characters.
    pub(crate) fn encode(self, text: &str) -> Option<Cow<'_, [u8]>> {
        let (bytes, _, has_gaps) = self.0.encode(text);
        (!has_gaps).then_some(bytes)
    }

    /// Fails on lines that are plainly in another encoding.
    pub(crate) fn check(self, block: &Block, path: &Path) -> Result<()> {
        let (is_utf8, name) = (self.0 == UTF_8, self.0.name());
        if is_utf8 == (Encoding::utf8_valid_up_to(&block.bytes) == block.bytes.len())
            || block.bytes.is_ascii()
        {
            return Ok(());
        }
        let (number, line) =
            block.lines().find(|(_, line)| !line.is_ascii() && line.is_utf8() != is_utf8).unwrap_or_default();
        Err(if is_utf8 {
            Error::at_line(
                path,
                number,
                format!("{} is not UTF-8", quoted(line)),
                "name the system's encoding, as in --encoding latin1; its table and its text must share it",
            )
        } else {
            Error::at_line(
                path,
                number,
                format!("{} is UTF-8, not {name}", quoted(line)),
                "Moses matches bytes, so a table and its text must share one encoding; iconv converts",
            )
        })
    }
}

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
