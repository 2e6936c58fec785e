//! Reads XML that is a long list of small records, such as a termbase or a dictionary.
//!
//! The caller names the elements that are records, for example `entry`. The file is parsed in one
//! pass, and each record is handed over as a tree of [`Element`]s and then dropped, so the tree of
//! the whole file is never built.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::xml_entities::Entities;
use crate::error::{Error, Result};
use crate::io::Input;

/// Deeper nesting is refused, since the trees are walked recursively.
const MAX_DEPTH: usize = 64;
/// The text is read into memory whole, so a file of this size or more is refused.
const MAX_BYTES: usize = 256 << 20;
/// How many bytes are looked at to tell whether a file is XML.
const PEEKED_BYTES: usize = 256;

/// An XML element. Its name and its attributes' names lack their namespace prefixes.
#[derive(Default)]
pub struct Element {
    pub name: String,
    /// Each well-formed attribute's name and value. Entities in a value, such as `&amp;`, are not expanded.
    attributes: Vec<(String, String)>,
    content: Vec<Node>,
    /// The line of the element's start tag; its last line if the tag has several.
    pub line: usize,
    /// Whether the text within has an entity that could not be expanded, and was left as `&name;`.
    pub has_unknown_entity: bool,
}

/// A part of an element's content.
enum Node {
    Text(String),
    Element(Element),
}

impl Element {
    /// Makes an element, as yet without content, from its start tag.
    fn of_tag(tag: &BytesStart<'_>, line: usize) -> Self {
        let mut attributes = Vec::new();
        for attribute in tag.attributes().flatten() {
            attributes.push((without_prefix(attribute.key.0), attribute.value.into_owned()));
        }
        Self { name: without_prefix(tag.name().0), attributes, line, ..Self::default() }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.content.iter().filter_map(|node| match node {
            Node::Element(child) => Some(child),
            Node::Text(_) => None,
        })
    }

    /// Returns the outermost elements below this one that have one of the `names`.
    pub fn outermost_descendants(&self, names: &[&str]) -> Vec<&Self> {
        let mut found = Vec::new();
        for child in self.children() {
            if child.is_one_of(names) {
                found.push(child);
            } else {
                found.extend(child.outermost_descendants(names));
            }
        }
        found
    }

    /// Returns all text within the element. If `replacement` gives a text for an inner element's name, that
    /// text stands in for the inner element. For example, `<b/>` stands for a space in Apertium's
    /// dictionaries.
    pub fn text_replacing(&self, replacement: &dyn Fn(&str) -> Option<&'static str>) -> String {
        let mut text = String::new();
        for node in &self.content {
            match node {
                Node::Text(part) => text += part,
                Node::Element(child) => match replacement(&child.name) {
                    Some(part) => text += part,
                    None => text += &child.text_replacing(replacement),
                },
            }
        }
        text
    }

    /// Returns all text within the element, with single spaces between its words.
    pub fn text(&self) -> String {
        self.text_replacing(&|_| None).split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn is_one_of(&self, names: &[&str]) -> bool {
        names.contains(&self.name.as_str())
    }
}

/// Turns "xml:lang" into "lang".
fn without_prefix(name: &str) -> String {
    name.rsplit(':').next().unwrap_or(name).to_owned()
}

/// Whether the input starts, after any white space, with an XML declaration, a doctype, a comment or a known
/// root element. A lone `<` is not enough, since a list of words may start with `<unk>`. The input is only
/// peeked at, and can still be read from its start.
pub fn is_xml(input: &mut Input) -> Result<bool> {
    let head = input.peek(PEEKED_BYTES)?;
    let starts = ["<?xml", "<!", "<dictionary", "<html", "<TEI", "<martif", "<tbx", "<tmx", "<mtf"];
    Ok(starts.iter().any(|start| head.trim_ascii_start().starts_with_str(start)))
}

/// The text of an XML file, decoded but not yet parsed.
pub struct Document {
    path: PathBuf,
    text: String,
}

impl Document {
    /// Reads the whole input, and decodes it from the encoding that its XML declaration names, or else from
    /// UTF-8.
    pub fn read(mut input: Input) -> Result<Self> {
        // The whole limit is reserved at once, since reserved pages cost nothing until they are used. A
        // buffer that grew by doubling would take more memory.
        let mut bytes = Vec::with_capacity(MAX_BYTES);
        if input.append_to(&mut bytes, MAX_BYTES)? == MAX_BYTES {
            let problem = format!("the XML is larger than the limit of {} MiB", MAX_BYTES >> 20);
            return Err(Error::in_file(input.path(), problem, "split it, or save it as columns of text"));
        }

        let declared = match Reader::from_reader(&bytes[..]).read_event() {
            Ok(Event::Decl(declaration)) => declaration.encoder(),
            _ => None,
        };
        // `Input` has already converted UTF-16 to UTF-8, although the declaration still says UTF-16.
        // `output_encoding` maps UTF-16 to UTF-8, and keeps the other usual encodings.
        let encoding = declared.map_or(encoding_rs::UTF_8, encoding_rs::Encoding::output_encoding);
        let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(&bytes) else {
            let help =
                "name its encoding in its first line, as in <?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>";
            return Err(Error::in_file(input.path(), format!("the XML is not {}", encoding.name()), help));
        };
        Ok(Self::of_text(input.path(), text.into_owned()))
    }

    /// Wraps XML that is already in memory. `path` serves only for error messages.
    pub fn of_text(path: &Path, text: String) -> Self {
        Self { path: path.to_owned(), text }
    }

    /// Returns the name of the root element without its namespace prefix, or an empty string if there is no
    /// root or the XML is broken before it.
    pub fn root_name(&self) -> String {
        let mut reader = Reader::from_str(&self.text);
        loop {
            match reader.read_event() {
                Ok(Event::Start(tag) | Event::Empty(tag)) => return without_prefix(tag.name().0),
                Ok(Event::Eof) | Err(_) => return String::new(),
                Ok(_) => {}
            }
        }
    }

    /// Visits each record: each outermost element that has one of the `names`. If the XML is broken, the
    /// records before the fault are visited before the error is returned.
    pub fn for_each_record(&self, names: &[&str], mut visit: impl FnMut(Element)) -> Result<()> {
        self.for_each_record_with_ancestors(names, &mut |record, _| {
            visit(record);
            Ok(())
        })
    }

    /// Visits each record together with the elements around it, outermost first. Those ancestors
    /// have their attributes, but no content. An error from `visit` ends the reading, and is returned.
    pub fn for_each_record_with_ancestors(
        &self,
        names: &[&str],
        visit: &mut dyn FnMut(Element, &[Element]) -> Result<()>,
    ) -> Result<()> {
        let mut reader = Reader::from_str(&self.text);
        reader.config_mut().expand_empty_elements = true;
        let mut open_elements: Vec<Element> = Vec::new();
        let mut entities = Entities::default();
        let mut lines = LineCounter { text: self.text.as_bytes(), counted_bytes: 0, line: 1 };

        // A well-formed file returns from inside the loop.
        let problem = loop {
            let node = match reader.read_event() {
                Ok(Event::Start(_)) if open_elements.len() == MAX_DEPTH => {
                    break format!("elements are nested deeper than the limit of {MAX_DEPTH}");
                }
                Ok(Event::Start(tag)) => {
                    open_elements.push(Element::of_tag(&tag, lines.line_at(reader.buffer_position())));
                    continue;
                }
                Ok(Event::DocType(declarations)) => {
                    entities = Entities::declared_in(&declarations);
                    continue;
                }
                Ok(Event::End(_)) => Node::Element(open_elements.pop().unwrap_or_default()),
                Ok(Event::Text(text)) => Node::Text(text.to_string()),
                Ok(Event::CData(text)) => Node::Text(text.to_string()),
                Ok(Event::GeneralRef(entity)) => match entities.expand(&entity) {
                    Some(text) => Node::Text(text),
                    None => {
                        for element in &mut open_elements {
                            element.has_unknown_entity = true;
                        }
                        Node::Text(format!("&{};", &*entity))
                    }
                },
                Ok(Event::Eof) => match open_elements.last() {
                    Some(element) => break format!("the file ends before </{}>", element.name),
                    None => return Ok(()),
                },
                Ok(_) => continue,
                Err(error) => break error.to_string(),
            };

            // A finished node is a part of a record, a whole record, or of no interest.
            let is_in_record = open_elements.iter().any(|element| element.is_one_of(names));
            match (node, open_elements.last_mut()) {
                (node, Some(parent)) if is_in_record => parent.content.push(node),
                (Node::Element(record), _) if record.is_one_of(names) => visit(record, &open_elements)?,
                _ => {}
            }
        };

        let line = lines.line_at(reader.buffer_position());
        Err(Error::at_line(&self.path, line, problem, "the XML is not well formed; export or copy it again"))
    }
}

/// Turns rising byte positions into line numbers, scanning each byte only once.
struct LineCounter<'a> {
    text: &'a [u8],
    counted_bytes: usize,
    /// The number of the line in which the counted bytes end.
    line: usize,
}

impl LineCounter<'_> {
    fn line_at(&mut self, position: u64) -> usize {
        let end = (position as usize).clamp(self.counted_bytes, self.text.len());
        self.line += memchr::memchr_iter(b'\n', &self.text[self.counted_bytes..end]).count();
        self.counted_bytes = end;
        self.line
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_fails;

    /// Shows each `<e>` as "line:text".
    fn records(xml: &str) -> Result<Vec<String>> {
        let mut shown = Vec::new();
        let document = Document::of_text(Path::new("x.xml"), xml.to_owned());
        document
            .for_each_record(&["e"], |record| shown.push(format!("{}:{}", record.line, record.text())))?;
        Ok(shown)
    }

    #[test]
    fn only_the_outermost_elements_are_records() {
        assert_eq!(records("<r>x\n<e>a <e>b</e></e>\n<n:e>c&amp;d</n:e></r>").unwrap(), ["2:a b", "3:c&d"]);
    }

    #[test]
    fn unclosed_and_deep_elements_are_errors() {
        assert_fails(records("<r>\n<e>"), "x.xml:2: the file ends before </e>");
        assert_fails(records(&"<r>".repeat(MAX_DEPTH + 1)), "nested deeper");
    }
}
