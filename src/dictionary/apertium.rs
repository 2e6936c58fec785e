//! Apertium's bilingual `.dix`. An entry `<e>` of a `<section>` is built from `<l>` (left side),
//! `<r>` (right side) and `<i>` (both); `<b/>` is a blank and `<s/>` a tag. Direction
//! restrictions are ignored, since such a pair is still a translation.

use bstr::ByteSlice;
use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::Pair;
use crate::error::{DAMAGED, Error, Result};
use crate::io::Input;

const MAX_DEPTH: usize = 64;
const MAX_MEBIBYTES: usize = 256;

pub(super) fn read(mut input: Input) -> Result<Vec<Pair>> {
    let mut xml = Vec::new();
    if input.append_to(&mut xml, MAX_MEBIBYTES << 20)? == MAX_MEBIBYTES << 20 {
        let problem = format!("the XML is larger than the limit of {MAX_MEBIBYTES} MiB");
        return Err(Error::in_file(input.path(), problem, "check that this is an Apertium bilingual .dix"));
    }
    let mut reader = Reader::from_reader(&xml[..]);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser::default();
    loop {
        match reader.read_event().map_err(|error| error.to_string()).and_then(|event| parser.take(event)) {
            Ok(true) => {}
            Ok(false) => return Ok(parser.pairs),
            Err(problem) => {
                let line = 1 + xml[..reader.buffer_position() as usize].find_iter("\n").count();
                return Err(Error::at_line(input.path(), line, problem, DAMAGED));
            }
        }
    }
}

#[derive(Default)]
struct Parser {
    open: Vec<String>,
    /// `None` inside an entry that gives no pair.
    entry: Option<Pair>,
    pairs: Vec<Pair>,
}

impl Parser {
    /// Returns whether more events follow.
    fn take(&mut self, event: Event<'_>) -> std::result::Result<bool, String> {
        match event {
            Event::Start(tag) => self.start(&tag)?,
            Event::End(_) if self.open.pop().as_deref() == Some("e") => {
                self.pairs.extend(
                    self.entry.take().filter(|pair| !pair.source.is_empty() && !pair.target.is_empty()),
                );
            }
            Event::Text(text) => self.append(&text),
            Event::GeneralRef(entity) => {
                match entity.resolve_char_ref().map_err(|error| error.to_string())? {
                    Some(character) => self.append(&character.to_string()),
                    None => self.append(resolve_predefined_entity(&entity).unwrap_or_default()),
                }
            }
            Event::Eof => {
                return self
                    .open
                    .last()
                    .map_or(Ok(false), |tag| Err(format!("the file ends before </{tag}>")));
            }
            _ => {}
        }
        Ok(true)
    }

    fn start(&mut self, tag: &BytesStart<'_>) -> std::result::Result<(), String> {
        let name = tag.name().0;
        match name {
            _ if self.open.is_empty() && name != "dictionary" => {
                return Err(format!("the file holds <{name}>, not an Apertium <dictionary>"));
            }
            _ if self.open.len() == MAX_DEPTH => {
                return Err(format!("elements are nested deeper than the limit of {MAX_DEPTH}"));
            }
            "e" => {
                let is_ignored =
                    tag.try_get_attribute("i").ok().flatten().is_some_and(|flag| flag.value == "yes");
                let empty = Pair { source: String::new(), target: String::new() };
                self.entry = (self.is_inside("section") && !is_ignored).then_some(empty);
            }
            "re" => self.entry = None,
            "b" => self.append(" "),
            _ => {}
        }
        self.open.push(name.to_owned());
        Ok(())
    }

    fn append(&mut self, text: &str) {
        let (left, right, both) = (self.is_inside("l"), self.is_inside("r"), self.is_inside("i"));
        if let Some(pair) = &mut self.entry {
            pair.source.extend((left || both).then_some(text));
            pair.target.extend((right || both).then_some(text));
        }
    }

    fn is_inside(&self, name: &str) -> bool {
        self.open.iter().any(|open| open == name)
    }
}
