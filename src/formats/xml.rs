//! XML that is a long list of small records. Each is handed over as a tree.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::xml_entities::Entities;
use crate::error::{Error, Result};
use crate::io::Input;

const MAX_DEPTH: usize = 64;
const MAX_MEBIBYTES: usize = 256;

/// Names are without their namespace's prefix.
#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub content: Vec<Node>,
    /// The line on which it starts.
    pub line: usize,
    /// Whether its text has an entity that could not be expanded, and stands as it was written.
    pub has_unknown_entity: bool,
}

pub enum Node {
    Text(String),
    Element(Element),
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.content
            .iter()
            .filter_map(|node| if let Node::Element(child) = node { Some(child) } else { None })
    }

    /// The outermost elements below this one that have one of these names.
    pub fn find(&self, names: &[&str]) -> Vec<&Self> {
        let of_child =
            |child| if names.contains(&Self::name(child)) { vec![child] } else { child.find(names) };
        self.children().flat_map(of_child).collect()
    }

    /// All text within. An element that `replace` has a text for gives that instead.
    pub fn text_with(&self, replace: &dyn Fn(&str) -> Option<&'static str>) -> String {
        let of_node = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Element(child) => {
                replace(&child.name).map_or_else(|| child.text_with(replace), str::to_owned)
            }
        };
        self.content.iter().map(of_node).collect()
    }

    /// All text within, with single spaces between its words.
    pub fn text(&self) -> String {
        self.text_with(&|_| None).split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn of(tag: &BytesStart<'_>, line: usize) -> Self {
        let attributes =
            tag.attributes().flatten().map(|pair| (local(pair.key.0), pair.value.into_owned())).collect();
        Self { name: local(tag.name().0), attributes, line, ..Self::default() }
    }
}

fn local(name: &str) -> String {
    name.rsplit(':').next().unwrap_or(name).to_owned()
}

pub fn is_xml(input: &mut Input) -> Result<bool> {
    let head = input.peek(256)?;
    let starts = ["<?xml", "<!", "<dictionary", "<html", "<TEI", "<martif", "<tbx", "<tmx", "<mtf"];
    Ok(starts.iter().any(|start| head.trim_ascii_start().starts_with_str(start)))
}

pub struct Document {
    path: PathBuf,
    text: String,
}

impl Document {
    pub fn read(mut input: Input) -> Result<Self> {
        // Untouched pages cost nothing, and a buffer that doubles its way there would take four times the room.
        let mut bytes = Vec::with_capacity(MAX_MEBIBYTES << 20);
        if input.append_to(&mut bytes, MAX_MEBIBYTES << 20)? == MAX_MEBIBYTES << 20 {
            let problem = format!("the XML is larger than the limit of {MAX_MEBIBYTES} MiB");
            return Err(Error::in_file(input.path(), problem, "split it, or save it as columns of text"));
        }
        // A byte-order mark has been obeyed already, and UTF-16 is then no longer the encoding.
        let declared = match Reader::from_reader(&bytes[..]).read_event() {
            Ok(Event::Decl(declaration)) => declaration.encoder(),
            _ => None,
        };
        let encoding = declared.map_or(encoding_rs::UTF_8, encoding_rs::Encoding::output_encoding);
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes).ok_or_else(|| {
            let help =
                "name its encoding in its first line, as in <?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>";
            Error::in_file(input.path(), format!("the XML is not {}", encoding.name()), help)
        })?;
        Ok(Self::of_text(input.path(), text.into_owned()))
    }

    pub fn of_text(path: &Path, text: String) -> Self {
        Self { path: path.to_owned(), text }
    }

    pub fn root(&self) -> String {
        let mut reader = Reader::from_str(&self.text);
        loop {
            match reader.read_event() {
                Ok(Event::Start(tag) | Event::Empty(tag)) => return local(tag.name().0),
                Ok(Event::Eof) | Err(_) => return String::new(),
                Ok(_) => {}
            }
        }
    }

    /// Visits each outermost element that has one of these `names`.
    pub fn records(&self, names: &[&str], mut visit: impl FnMut(Element)) -> Result<()> {
        self.records_within(names, |record, _| {
            visit(record);
            Ok(())
        })
    }

    /// Like [`Self::records`]. `visit` also gets the elements around the record, without their content.
    pub fn records_within(
        &self,
        names: &[&str],
        mut visit: impl FnMut(Element, &[Element]) -> Result<()>,
    ) -> Result<()> {
        let mut reader = Reader::from_str(&self.text);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Element> = Vec::new();
        let mut entities = Entities::default();
        let mut lines = LineCounter { text: self.text.as_bytes(), counted: 0, line: 1 };
        let problem = loop {
            let node = match reader.read_event() {
                Ok(Event::Start(_)) if open.len() == MAX_DEPTH => {
                    break format!("elements are nested deeper than the limit of {MAX_DEPTH}");
                }
                Ok(Event::Start(tag)) => {
                    open.push(Element::of(&tag, lines.line_at(reader.buffer_position())));
                    continue;
                }
                Ok(Event::DocType(declarations)) => {
                    entities = Entities::declared_in(&declarations);
                    continue;
                }
                Ok(Event::End(_)) => Node::Element(open.pop().unwrap_or_default()),
                Ok(Event::Text(text)) => Node::Text(text.to_string()),
                Ok(Event::CData(text)) => Node::Text(text.to_string()),
                Ok(Event::GeneralRef(entity)) => match entities.expand(&entity) {
                    Some(text) => Node::Text(text),
                    None => {
                        open.iter_mut().for_each(|element| element.has_unknown_entity = true);
                        Node::Text(format!("&{};", &*entity))
                    }
                },
                Ok(Event::Eof) => match open.last() {
                    Some(element) => break format!("the file ends before </{}>", element.name),
                    None => return Ok(()),
                },
                Ok(_) => continue,
                Err(error) => break error.to_string(),
            };
            let is_in_record = open.iter().any(|element| names.contains(&element.name()));
            match (node, open.last_mut()) {
                (node, Some(parent)) if is_in_record => parent.content.push(node),
                (Node::Element(record), _) if names.contains(&record.name()) => visit(record, &open)?,
                _ => {}
            }
        };
        let line = lines.line_at(reader.buffer_position());
        Err(Error::at_line(&self.path, line, problem, "the XML is not well formed; export or copy it again"))
    }
}

/// Counts each line break once, as the reader moves on.
struct LineCounter<'a> {
    text: &'a [u8],
    counted: usize,
    line: usize,
}

impl LineCounter<'_> {
    fn line_at(&mut self, position: u64) -> usize {
        let end = (position as usize).clamp(self.counted, self.text.len());
        self.line += memchr::memchr_iter(b'\n', &self.text[self.counted..end]).count();
        self.counted = end;
        self.line
    }
}
