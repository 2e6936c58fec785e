//! Bilingual dictionaries: columns of text, or Apertium's XML.

mod apertium;
pub mod mediawiki;
pub mod titles;

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::error::{Error, Result};
use crate::io::Input;
use crate::io::sheet::{Row, Sheet};
use crate::progress::Progress;

#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub source: String,
    pub target: String,
}

pub struct Dictionary {
    pub path: PathBuf,
    pub pairs: Vec<Pair>,
}

impl Dictionary {
    pub fn read(path: &Path, progress: &dyn Progress) -> Result<Self> {
        let mut input = Input::open_text(path)?;
        let head = input.peek(256)?;
        let is_xml = ["<?xml", "<!", "<dictionary", "<html"]
            .iter()
            .any(|start| head.trim_ascii_start().starts_with_str(start));
        let pairs = if is_xml { apertium::read(input)? } else { from_columns(input, progress)? };
        if pairs.is_empty() {
            let help = "give a source word and a target word on each line, or an Apertium bilingual .dix";
            return Err(Error::in_file(path, "the file holds no word pairs", help));
        }
        Ok(Self { path: path.to_owned(), pairs })
    }

    pub fn reversed(mut self) -> Self {
        self.pairs.iter_mut().for_each(|pair| std::mem::swap(&mut pair.source, &mut pair.target));
        self
    }
}

fn from_columns(input: Input, progress: &dyn Progress) -> Result<Vec<Pair>> {
    let sheet = Sheet::read(input)?;
    let (source, target) = sheet.pair_columns();
    let pair = |row: &Row| Pair { source: row.cells[source].clone(), target: row.cells[target].clone() };
    Ok(sheet.into_pairs(progress).iter().map(pair).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Notes, assert_fails, file};

    fn read(content: &str) -> Result<(Vec<String>, String)> {
        let notes = Notes::default();
        let pairs = Dictionary::read(file(content).path(), &notes)?.pairs;
        Ok((pairs.iter().map(|pair| format!("{}={}", pair.source, pair.target)).collect(), notes.text()))
    }

    #[test]
    fn three_spaced_words_are_reported_and_the_rest_is_used() {
        let (pairs, notes) =
            read("casa house\nhelado ice cream\nperro dog 0.9\ntren\trailway train\n").unwrap();
        assert_eq!(pairs, ["casa=house", "perro=dog", "tren=railway train"]);
        assert!(notes.contains("skipped 1 line without a clear pair, such as line 2"), "{notes}");
    }

    #[test]
    fn apertium_entries_lose_their_tags() {
        let dix = r#"<?xml version="1.0"?><dictionary>
            <pardefs><pardef n="x"><e><p><l>s</l><r>es</r></p></e></pardef></pardefs>
            <section id="main">
              <e r="LR"><p><l>house<s n="n"/></l><r>casa<s n="n"/><s n="f"/></r></p><par n="x"/></e>
              <e><p><l>abide<g><b/>by</g></l><r>atener<g><b/>a</g></r></p></e>
              <e><i>AT&amp;T<s n="np"/></i></e>
              <e><i>organi</i><p><l>se</l><r>zaci&#243;n</r></p></e>
              <e i="yes"><p><l>no</l><r>nunca</r></p></e>
              <e><re>[0-9]+</re><p><l>th</l><r>o</r></p></e>
            </section></dictionary>"#;
        assert_eq!(
            read(dix).unwrap().0,
            ["house=casa", "abide by=atener a", "AT&T=AT&T", "organise=organización"]
        );
        assert_fails(read(&dix[..dix.len() - 24]), "ends before");
    }

    #[test]
    fn a_web_page_is_no_dictionary() {
        assert_fails(read("<!DOCTYPE html><html></html>"), "<html>");
        assert_fails(read("\n\n"), "no word pairs");
    }
}
