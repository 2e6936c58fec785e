//! Tests that the many ways of saving a list of pairs are all read alike.

use proptest::prelude::*;

use super::*;
use crate::error::Result;
use crate::io::Input;
use crate::language::{ExpectedLanguages, Languages};
use crate::testing::{Notes, assert_fails, file};

/// Returns the (source, target) pairs of a text. The array has the codes of the languages that the user
/// states; an empty code means that none is stated.
fn read(
    content: impl AsRef<[u8]>,
    [source, target]: [&str; 2],
    notes: &Notes,
) -> Result<Vec<(String, String)>> {
    let stated = Languages { source_lang: source.parse().ok(), target_lang: target.parse().ok() };
    let mut pairs = Sheet::of_text(Input::open_text(file(content).path())?)?
        .into_pairs(&ExpectedLanguages::stated(&stated), notes)?;
    // This drops the rows that are no pairs, and strips remarks such as "{n}". The closure exempts no row
    // from that.
    pairs.tidy(&|_| false, notes);
    Ok(pairs.rows.iter().map(|row| (pairs.source(row).into(), pairs.target(row).into())).collect())
}

fn pairs(content: impl AsRef<[u8]>) -> Vec<(String, String)> {
    read(content, ["", ""], &Notes::default()).unwrap()
}

#[test]
fn columns_and_rows_are_chosen_by_their_languages() {
    for saved in [
        "de,fr,en\nHaus,maison,house\n",
        "id;English (UK);English note;German term\n1;house;a building;Haus\n",
        "target_en\tsource_de\nhouse\tHaus\n",
        "eng\tdeu\nhouse\tHaus\n",
        // In these three, each row names its own languages, in either order. The French rows are skipped.
        "Haus,maison,de,fr\nHaus,house,DE,EN-US\n",
        "English,German,house,Haus\nFrench,German,maison,Haus\n",
        "source lang,target lang,source,target\nde,fr,Haus,maison\nen,de,house,Haus\n",
    ] {
        assert_eq!(
            read(saved, ["de", "en"], &Notes::default()).unwrap(),
            [("Haus".into(), "house".into())],
            "{saved}"
        );
    }
    // "is" is more often a word than a code, but here Icelandic is expected.
    assert_eq!(read("en\tis\nhouse\thús\n", ["is", "en"], &Notes::default()).unwrap()[0].0, "hús");
    // Neither Spanish nor Italian is expected, so "es" and "it" are a pair of words and no header.
    assert_eq!(read("es\tit\nHaus\thouse\n", ["de", "en"], &Notes::default()).unwrap().len(), 2);
    assert_fails(read("fr,en\nmaison,house\n", ["de", "en"], &Notes::default()), "the source language is de");
    // Without a target language, nothing chooses between French and English.
    assert_fails(read("de,fr,en\na,b,c\n", ["de", ""], &Notes::default()), "for the languages de, en, fr");
}

#[test]
fn every_way_of_saving_gives_the_same_pairs() {
    let clean = pairs("Haus\thouse\ngrün\tgreen\n");
    assert_eq!(clean, [("Haus".into(), "house".into()), ("grün".into(), "green".into())]);
    for saved in [
        "Haus house\ngrün\tgreen",
        "\u{feff}Haus,house\r\n,\r\ngrün, green\r\n",
        "\"Haus\";\"house\";0,5\n\n\"grün\";\"green\";0,25\n",
        "Haus house 0,5\ngrün green 0,25\n",
        "My own word list,\n,\nSource word,Target word\nHaus,house\ngrün,green\n",
        "Words to learn today\nHaus\thouse\ngrün\tgreen\n",
        "German\tEnglish\n\"Haus\"\t\"house\"\ngrün \t green\t\n",
        "Haus,house,\"a note,\r\n\r\nsaid \"\"so\"\"\"\r\ngrün,\"green\n\",\"one\ntwo\nthree\"\r\n",
        "\"Source\nword\"\tTarget\tNote\nHaus\thouse\t\"one\ntwo\"\ngrün\tgreen\n",
        // Excel's line that names the separator, an empty first column and a comment.
        "sep=;\n;Haus;house\n# a comment\n;grün;green\n",
        // In these two, the rows are numbered. One with no target, or with "#N/A" from a failed formula, is
        // no pair.
        "1,Haus,house\n2,grün,green\n3,Boot,#N/A\n",
        "Meine Liste\n1\tHaus\thouse\n2\tBoot\t\n3\tgrün\tgreen\n4\tZug\t#N/A\n",
        "id\tDeutsch\tEnglisch\n1\tHaus\thouse\n2\tgrün\tgreen\n",
        "Source language,Target language,Source term,Target term\nde,en,Haus,house\nde,en,grün,green\n",
        "Source language;Target language\nHaus;house\ngrün;green\n",
        "| Quelle | Ziel |\n|---|:---|\n| Haus | house |\n| grün | green |\n",
        "source,target\rHaus,house\r\rgrün,green\r",
        "Haus ||| house\ngrün ||| green\n",
        "Haus|||house\ngrün|||green\n",
        "Haus {n} :: house [arch.]\ngrün :: green\n",
        "# a list\tof words\n// from a book\nHaus = house\ngrün = green\n",
        // "NULL" and "<eps>" are a word aligner's empty word.
        "Haus house 0.9\nHaus NULL 0.1\n<eps> the 0.5\ngrün green 1\n",
        "id;TARGET;SOURCE\n1;house;Haus\n2;green;grün\n",
    ] {
        assert_eq!(pairs(saved), clean, "{saved:?}");
    }
    let utf16: Vec<u8> =
        "\u{feff}Haus\thouse\r\ngrün\tgreen\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(pairs(utf16), clean);
}

#[test]
fn a_pair_that_looks_like_a_header_is_kept() {
    for content in [
        // In these two, the first row names only one role (source or target) or only one language.
        "source\tsource\nWort\tword\n",
        "Deutsch\tGerman\na\tb\n",
        // In these three, the second row could be a header, but it stands below a pair.
        "que\tthat\nes\tit\n",
        "Kuh\tcow\nmot\tnote\n",
        "Boot\tboat\t0.9\nes\tit\n",
        // Unlike "en", "in" is not among the codes that always count as a language, so the first row names
        // only one language.
        "en\tin\nes\tis\n",
        // A row with a probability is no header.
        "deutsch\tEnglish\t0.1\na\tb\t1\n",
    ] {
        assert_eq!(pairs(content).len(), 2, "{content:?}");
    }
}

#[test]
fn stray_quotes_between_tabs_are_words() {
    let found = pairs("a\t\"\n\"\tb\nc\t\"d\ne\tf\"\n");
    let expected = [("a", "\""), ("\"", "b"), ("c", "\"d"), ("e", "f\"")];
    assert_eq!(found, expected.map(|(source, target)| (source.into(), target.into())));
}

#[test]
fn a_carriage_return_inside_a_line_of_a_file_with_line_feeds_is_an_error() {
    assert_fails(Sheet::open(file("a\r\tb\nc\r\td\n").path()), "bare CR");
}

#[test]
fn a_first_pair_that_may_be_a_title_is_reported() {
    let notes = |content: &str| {
        let notes = Notes::default();
        read(content, ["", ""], &notes).unwrap();
        notes.text()
    };
    // The first row may be a title, since it alone is split at a space and the others at a separator.
    assert!(notes("My glossary\nHaus,house\nHund,dog\n").contains(":1: \"My glossary\" is read as a pair"));
    // The first line is a comment, and "Haus house" is not the only row that is split at a space.
    assert_eq!(notes("# My glossary\nHaus house\nHund\tdog\nZug train\n"), "");
}

#[test]
fn below_a_header_a_row_with_an_empty_target_cell_lists_no_target() {
    // `listed_targets` reads a sheet as a list of target words and phrases, and not as pairs.
    let targets = |content: &str| Sheet::open(file(content).path()).unwrap().listed_targets();
    assert_eq!(targets("source,target,comment\nHaus,,ask Anna\nHund,cur,rude\nZug,\n"), ["cur"]);
    // If the header names no target, its column of words is used. A line without a tab is one phrase.
    assert_eq!(targets("word\tcomment\n\task Anna\ncur\trude\nmad dog\n"), ["cur", "mad dog"]);
    // Without a header, every cell is a target.
    assert_eq!(targets("cur,mutt\nhound,pooch\n"), ["cur", "mutt", "hound", "pooch"]);
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn written_cells_come_back(source in "[a\",;|]{1,5}", target in "[b\",;|]{1,5}") {
        let written = format!("{}\t{}\n", escape_for_spreadsheet(&source), escape_for_spreadsheet(&target));
        prop_assert_eq!(pairs(written), [(source, target)]);
    }
}
