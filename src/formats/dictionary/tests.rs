//! Tests of reading dictionaries in each format.

use super::*;
use crate::progress::Silent;
use crate::testing::{Notes, assert_fails, data, file};

/// Reads a file with this `content`, and splits its alternatives. Returns each pair as "source=target", and
/// the notes for the user.
fn read(content: impl AsRef<[u8]>) -> Result<(Vec<String>, String)> {
    let notes = Notes::default();
    let pairs = Dictionary::read(file(content).path(), &ExpectedLanguages::default(), &notes)?
        .split_alternatives()
        .pairs;
    Ok((pairs.iter().map(|pair| format!("{}={}", pair.source, pair.target)).collect(), notes.text()))
}

#[test]
fn three_words_without_a_separator_are_reported_and_the_rest_is_used() {
    // Line 2 could be cut at either space. Line 3 is clear because it ends in a score, and line 4 has a tab.
    let (pairs, notes) = read("casa house\nhelado ice cream\nperro dog 0.9\ntren\trailway train\n").unwrap();
    assert_eq!(pairs, ["casa=house", "perro=dog", "tren=railway train"]);
    assert!(notes.contains("skipped 1 line without a clear pair, such as line 2"), "{notes}");
}

#[test]
fn an_aligners_noise_and_forbidden_rows_are_no_pairs() {
    // The scores are probabilities, then their logarithms, then counts. A row is dropped if it has under a
    // tenth of its source's best score, or an aligner's empty word ("NULL" or "<eps>").
    for saved in [
        "Honig the 0.0001\nHonig NULL 0.2\nHonig honey 0.7\n",
        "Honig\tthe\t-9.2\n<eps>\tthe\t-1\nHonig\thoney\t-0.1\n",
        "source,target,count\nHonig,the,1\nHonig,honey,80\n",
        "source,target,status\nHonig,nectar,forbidden\nHonig,honey,\n",
    ] {
        assert_eq!(read(saved).unwrap().0, ["Honig=honey"], "{saved}");
    }
    // Without a header, numbers above 1 are no scores, so neither row is dropped as weak.
    assert_eq!(read("Hof\tyard\t1\nHof\tcourt\t2024\n").unwrap().0.len(), 2);
}

/// "|" parts the forms of a word, which are paired in order, and "{n}" is a remark. "km/h" is no list, since
/// its parts have under three letters, and a comma that both sides have belongs to the phrase.
#[test]
fn alternatives_get_a_pair_each() {
    let pairs =
        read("Boot {n}; Kahn | Boote\tboat, ship | boats\nStundenkilometer\tkm/h\nja, bitte\tyes, please\n");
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
fn apertium_entries_lose_their_tags_and_gain_their_paradigms_endings() {
    // `<s>` is a tag, `<b/>` a space, and `<i>` text for both sides. `<par>` adds each ending of a
    // `<pardef>`. The last two entries give no pair: `i="yes"` means "ignore", and `<re>` is a regular
    // expression.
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
    // The closing tags are cut off.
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
        let pairs =
            Dictionary::read(&data("bli/apertium").join(name), &ExpectedLanguages::default(), &Silent)
                .unwrap()
                .pairs;
        pairs.into_iter().map(|pair| (pair.source, pair.target)).collect::<std::collections::BTreeSet<_>>()
    };
    let (found, listed) = (pairs("apertium-eng-spa.eng-spa.dix"), pairs("en-es.full.tsv"));
    // Under 1% of the listed pairs may be missing. Up to 10% more may be found, since the list leaves out the
    // endings that Apertium's paradigms (`<pardef>`) add.
    assert!(listed.difference(&found).count() * 100 < listed.len() && found.len() < listed.len() * 11 / 10);
}

#[test]
#[ignore = "needs LEXFILL_DATA"]
fn a_real_dump_joins_titles_through_its_pages() {
    // The dump has the Avar Wikipedia's links to other languages. A page is a list of (language, title), so
    // one page joins a German and an English title. `None` leaves out the second dump, which has the Avar
    // titles.
    let path = data("bli/wikipedia/avwiki-langlinks.sql.gz");
    let pages =
        mediawiki::read_pages(&path, None, |language, _| ["de", "en"].contains(&language), &Silent).unwrap();
    assert!(pages.len() > 1000 && pages.iter().any(|page| page[0].1 == "Wasser" && page[1].1 == "Water"));
}

#[test]
fn a_web_page_or_an_empty_file_is_no_dictionary() {
    assert_fails(read("<!DOCTYPE html><html></html>"), "<html>");
    assert_fails(read("\n\n"), "no word pairs");
}
