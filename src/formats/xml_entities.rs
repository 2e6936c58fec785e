//! Expands the entities of an XML file, such as `&amp;` or `&product;`, into their text.
//!
//! The entities that the file declares in its `<!DOCTYPE>` are known, and so are HTML's, which many exports
//! use without declaring them, and numeric ones such as `&#228;`. An entity that refers to another file is
//! never followed.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

/// A declaration whose value expands to more bytes is ignored. Entities may be declared in terms of each
/// other, so without a limit a few lines could expand to gigabytes.
const MAX_VALUE_BYTES: usize = 1024;
/// All uses of declared entities together, including those in other declarations, may add this many bytes to
/// a document.
const MAX_EXPANDED_BYTES: usize = 64 << 20;

/// Matches `<!ENTITY name "value"`, with either kind of quotes.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')"#).expect("a valid pattern")
});

/// The entities that one document may use.
#[derive(Default)]
pub struct Entities {
    /// Each declared entity's fully expanded value, by its name.
    declared: HashMap<String, String>,
    /// How many bytes the uses of declared entities have added so far.
    expanded_bytes: usize,
}

impl Entities {
    /// Collects the declarations in `doctype`, the inside of `<!DOCTYPE ...>`. One is ignored if its value is
    /// too long, or uses an entity that is not known by then. Of two usable ones with the same name, the
    /// first holds.
    pub fn declared_in(doctype: &str) -> Self {
        let mut entities = Self::default();
        for declaration in DECLARATION.captures_iter(doctype) {
            let (_, [name, value]) = declaration.extract();
            if let Some(value) = entities.expand_value(value) {
                entities.declared.entry(name.to_owned()).or_insert(value);
            }
        }
        entities
    }

    /// Returns the text that `&name;` stands for. It is `None` if the entity is unknown, or if it is a
    /// declared one and the uses of all declared entities, with this use, exceed [`MAX_EXPANDED_BYTES`].
    pub fn expand(&mut self, name: &str) -> Option<String> {
        if let Some(value) = self.declared.get(name) {
            self.expanded_bytes += value.len();
            return (self.expanded_bytes <= MAX_EXPANDED_BYTES).then(|| value.clone());
        }
        let reference = format!("&{name};");
        let text = html_escape::decode_html_entities(&reference);
        (text != reference).then(|| text.into_owned())
    }

    /// Expands all entities in a declaration's value. Returns `None` if one cannot be expanded or lacks its
    /// ";", or if the expanded value is too long.
    fn expand_value(&mut self, value: &str) -> Option<String> {
        let mut pieces = value.split('&');
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once(';')?;
            text += &self.expand(name)?;
            text += rest;
        }
        (text.len() <= MAX_VALUE_BYTES).then_some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entity_that_multiplies_itself_or_names_a_file_is_not_expanded() {
        // Each level is twice as long as the one before. So e11 is too long, and all later ones are unknown.
        let doubling: String =
            (1..40).map(|level| format!("<!ENTITY e{level} '&e{0};&e{0};'>", level - 1)).collect();
        let mut entities =
            Entities::declared_in(&format!("<!ENTITY e0 'x'>{doubling}<!ENTITY file SYSTEM 'terms.txt'>"));
        assert_eq!(entities.expand("e3").as_deref(), Some("xxxxxxxx"));
        assert_eq!([entities.expand("e39"), entities.expand("file")], [None, None]);
    }
}
