//! The entities of an XML file: those that it declares, and HTML's, which exports use without declaring them.
//!
//! An entity that stands for another file is never followed.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

/// An entity may be declared in terms of others, so a few lines could stand for gigabytes.
const LONGEST_VALUE: usize = 1024;
/// All uses of declared entities together may add this many bytes to a document.
const MOST_EXPANDED_BYTES: usize = 64 << 20;

static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')"#).expect("a valid pattern")
});

#[derive(Default)]
pub struct Entities {
    declared: HashMap<String, String>,
    expanded_bytes: usize,
}

impl Entities {
    /// `doctype` is the inside of `<!DOCTYPE ...>`.
    pub fn declared_in(doctype: &str) -> Self {
        let mut entities = Self::default();
        for declaration in DECLARATION.captures_iter(doctype) {
            let (_, [name, value]) = declaration.extract();
            if let Some(value) = entities.expand_all(value) {
                entities.declared.entry(name.to_owned()).or_insert(value);
            }
        }
        entities
    }

    /// The text that `&name;` stands for, if it is known.
    pub fn expand(&mut self, name: &str) -> Option<String> {
        if let Some(value) = self.declared.get(name) {
            self.expanded_bytes += value.len();
            return (self.expanded_bytes <= MOST_EXPANDED_BYTES).then(|| value.clone());
        }
        let written = format!("&{name};");
        let text = html_escape::decode_html_entities(&written);
        (text != written).then(|| text.into_owned())
    }

    fn expand_all(&mut self, value: &str) -> Option<String> {
        let mut pieces = value.split('&');
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once(';')?;
            text += &self.expand(name)?;
            text += rest;
        }
        (text.len() <= LONGEST_VALUE).then_some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entity_that_multiplies_itself_or_names_a_file_is_not_expanded() {
        let doubling: String =
            (1..40).map(|nth| format!("<!ENTITY e{nth} '&e{0};&e{0};'>", nth - 1)).collect();
        let mut entities =
            Entities::declared_in(&format!("<!ENTITY e0 'x'>{doubling}<!ENTITY file SYSTEM 'terms.txt'>"));
        assert_eq!(entities.expand("e3").as_deref(), Some("xxxxxxxx"));
        assert_eq!([entities.expand("e39"), entities.expand("file")], [None, None]);
    }
}
