//! Bilingual dictionaries: columns of text, Apertium's XML, or TEI.

mod apertium;
mod columns;
pub mod mediawiki;
mod tei;
pub mod titles;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::file;
use crate::error::{Error, Result};
use crate::formats::sheet::{Numbers, Sheet};
use crate::language::Expected;
use crate::progress::Progress;

/// A cell that lists more is a text, not a list.
const MOST_ALTERNATIVES: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub source: String,
    pub target: String,
    /// Against the source's best pair, which has 1.
    pub weight: f32,
}

impl Pair {
    pub fn new(source: impl Into<String>, target: impl Into<String>) -> Self {
        Self { source: source.into(), target: target.into(), weight: 1.0 }
    }
}

pub struct Dictionary {
    pub path: PathBuf,
    pub pairs: Vec<Pair>,
    /// Pairs that the file lists only to rule them out.
    pub forbidden: Vec<Pair>,
}

/// A dictionary whose file has been read, but whose languages are yet to be chosen.
pub struct Unread {
    path: PathBuf,
    content: Content,
}

enum Content {
    Columns(Sheet),
    Pairs(Vec<Pair>),
}

impl Unread {
    pub fn open(path: &Path) -> Result<Self> {
        let document = match file::Content::of(path, Numbers::Exact)? {
            file::Content::Sheet(sheet) => {
                return Ok(Self { path: path.to_owned(), content: Content::Columns(sheet) });
            }
            file::Content::Xml(document) => document,
            file::Content::Po(_) => {
                let help = "a glossary in this format goes to `augment --terms`";
                return Err(Error::in_file(path, "this is a gettext PO file, and no dictionary", help));
            }
        };
        let pairs = match document.root().as_str() {
            "dictionary" => apertium::read(&document)?,
            "TEI" | "TEI.2" => tei::read(&document)?,
            root => {
                let help = "a dictionary is columns of text, an Apertium .dix or FreeDict's TEI; a termbase goes to `augment --terms`";
                return Err(Error::in_file(
                    path,
                    format!("the file holds <{root}>, which is no dictionary"),
                    help,
                ));
            }
        };
        Ok(Self { path: path.to_owned(), content: Content::Pairs(pairs) })
    }

    /// With `is_reversed` the target comes first, unless the file names its languages.
    pub fn read(self, expected: &Expected, is_reversed: bool, progress: &dyn Progress) -> Result<Dictionary> {
        let (pairs, forbidden) = match self.content {
            Content::Pairs(pairs) if is_reversed => {
                (pairs.into_iter().map(|pair| Pair::new(pair.target, pair.source)).collect(), Vec::new())
            }
            Content::Pairs(pairs) => (pairs, Vec::new()),
            Content::Columns(sheet) => columns::read(sheet, expected, is_reversed, progress)?,
        };
        if pairs.is_empty() && forbidden.is_empty() {
            let help = "give a source word and a target word on each line, or an Apertium bilingual .dix";
            return Err(Error::in_file(&self.path, "the file holds no word pairs", help));
        }
        Ok(Dictionary { path: self.path, pairs, forbidden })
    }
}

impl Dictionary {
    pub fn read(path: &Path, expected: &Expected, progress: &dyn Progress) -> Result<Self> {
        Unread::open(path)?.read(expected, false, progress)
    }

    /// Gives each of "boat, ship" a pair of its own. Titles such as "Paris, Texas" are no lists.
    pub fn with_alternatives_apart(self) -> Self {
        let apart = |pairs: Vec<Pair>| pairs.into_iter().flat_map(alternatives).collect();
        Self { pairs: apart(self.pairs), forbidden: apart(self.forbidden), ..self }
    }
}

/// A mark that both sides have belongs to the phrase. A source's comma is more often followed by
/// its article or plural than by a synonym.
fn alternatives(pair: Pair) -> Vec<Pair> {
    static SLASHED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\pL{3,}(?:/\pL{3,})+$| / ").expect("a valid pattern"));
    let (sources, targets) = (pair.source.as_str(), pair.target.as_str());
    if ![sources, targets].iter().any(|side| side.contains([';', ',', '/', '|'])) {
        return vec![pair];
    }
    let list = |text: &str, marks: &[&str]| {
        let parted = marks.iter().fold(text.to_owned(), |text, mark| text.replace(mark, "\t"));
        let items: Vec<String> =
            parted.split('\t').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect();
        if (1..=MOST_ALTERNATIVES).contains(&items.len()) { items } else { vec![text.to_owned()] }
    };
    let mut marks = vec!["; "];
    marks.extend((!sources.contains(',')).then_some(", "));
    marks.extend((!sources.contains('/') && SLASHED.is_match(targets)).then_some("/"));
    // Ding's lines list a word's forms in parallel.
    let forms = [sources, targets].map(|side| side.split(" | "));
    let [sources, targets] = forms;
    let crossed = |(sources, targets): (&str, &str)| {
        let targets = list(targets, &marks);
        let of_source = |source: String| targets.iter().map(move |target| (source.clone(), target.clone()));
        list(sources, &["; "]).into_iter().flat_map(of_source).collect::<Vec<_>>()
    };
    sources
        .zip(targets)
        .flat_map(crossed)
        .map(|(source, target)| Pair { source, target, weight: pair.weight })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::progress::Silent;
    use crate::testing::{Notes, assert_fails, data, file};

    fn read(content: impl AsRef<[u8]>) -> Result<(Vec<String>, String)> {
        let notes = Notes::default();
        let pairs = Dictionary::read(file(content).path(), &Expected::default(), &notes)?
            .with_alternatives_apart()
            .pairs;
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
    fn an_aligners_noise_and_forbidden_rows_are_no_pairs() {
        for saved in [
            "Honig the 0.0001\nHonig NULL 0.2\nHonig honey 0.7\n",
            "Honig\tthe\t-9.2\n<eps>\tthe\t-1\nHonig\thoney\t-0.1\n",
            "source,target,count\nHonig,the,1\nHonig,honey,80\n",
            "source,target,status\nHonig,nectar,forbidden\nHonig,honey,\n",
        ] {
            assert_eq!(read(saved).unwrap().0, ["Honig=honey"], "{saved}");
        }
        assert_eq!(read("Hof\tyard\t1\nHof\tcourt\t2024\n").unwrap().0.len(), 2);
    }

    #[test]
    fn alternatives_get_a_pair_each() {
        let pairs = read(
            "Boot {n}; Kahn | Boote\tboat, ship | boats\nStundenkilometer\tkm/h\nja, bitte\tyes, please\n",
        );
        assert_eq!(
            pairs.unwrap().0,
            [
                "Boot=boat",
                "Boot=ship",
                "Kahn=boat",
                "Kahn=ship",
                "Boote=boats",
                "Stundenkilometer=km/h",
                "ja, bitte=yes, please"
            ]
        );
    }

    #[test]
    fn apertium_entries_lose_their_tags_and_gain_their_paradigms_letters() {
        let dix = r#"<?xml version="1.0"?><dictionary>
            <pardefs><pardef n="x"><e><p><l/><r/></p></e><e><p><l>s</l><r>s<s n="pl"/></r></p></e></pardef></pardefs>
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
            ["house=casa", "houses=casas", "abide by=atener a", "AT&T=AT&T", "organise=organización"]
        );
        assert_fails(read(&dix[..dix.len() - 24]), "ends before");
        let latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><dictionary><section><e><i>\xfc</i></e></section></dictionary>";
        assert_eq!(read(latin).unwrap().0, ["ü=ü"]);
    }

    #[test]
    fn tei_gives_translations_and_not_examples() {
        let tei = r#"<TEI><entry><form><orth>Honig</orth></form><sense>
            <cit type="trans"><quote>honey</quote></cit>
            <cit type="example"><quote>süßer Honig</quote><cit type="trans"><quote>sweet honey</quote></cit></cit>
            </sense></entry></TEI>"#;
        assert_eq!(read(tei).unwrap().0, ["Honig=honey"]);
    }

    #[test]
    #[ignore = "needs LEXFILL_DATA"]
    fn a_real_dix_gives_the_pairs_listed_beside_it() {
        let pairs = |name: &str| {
            let pairs = Dictionary::read(&data("bli/apertium").join(name), &Expected::default(), &Silent)
                .unwrap()
                .pairs;
            pairs
                .into_iter()
                .map(|pair| (pair.source, pair.target))
                .collect::<std::collections::BTreeSet<_>>()
        };
        let (found, listed) = (pairs("apertium-eng-spa.eng-spa.dix"), pairs("en-es.full.tsv"));
        // The list leaves out what paradigms add.
        assert!(
            listed.difference(&found).count() * 100 < listed.len() && found.len() < listed.len() * 11 / 10
        );
    }

    #[test]
    #[ignore = "needs LEXFILL_DATA"]
    fn a_real_dump_joins_titles_through_its_pages() {
        let path = data("bli/wikipedia/avwiki-langlinks.sql.gz");
        let pages =
            mediawiki::read_pages(&path, None, |language, _| ["de", "en"].contains(&language), &Silent)
                .unwrap();
        assert!(pages.len() > 1000 && pages.iter().any(|page| page[0].1 == "Wasser" && page[1].1 == "Water"));
    }

    #[test]
    fn a_web_page_is_no_dictionary() {
        assert_fails(read("<!DOCTYPE html><html></html>"), "<html>");
        assert_fails(read("\n\n"), "no word pairs");
    }
}
