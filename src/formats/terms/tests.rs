//! Tests that termbases in all formats, as various tools export them, give the right terms.

use super::*;
use crate::lexicon::testing::languages;
use crate::testing::{Notes, assert_fails, file};

/// Reads a termbase from German into the `target` language, and returns its terms and the notes to the user.
/// `columns` may name a sheet's source and target columns. A usable target is shown as "source=target", and a
/// forbidden one as "source≠target".
fn read_as(content: impl AsRef<[u8]>, target: &str, columns: &ColumnNames) -> Result<(String, String)> {
    let file = file(content);
    let notes = Notes::default();
    let termbase = read(
        &[file.path().to_owned()],
        columns,
        &ExpectedLanguages::stated(&languages("de", target)),
        &notes,
    )?;
    let mut shown = Vec::new();
    for term in &termbase.terms {
        shown.extend(term.offered().map(|option| format!("{}={}", term.source, option.target)));
        let forbidden = term.options.iter().filter(|option| option.is_withheld());
        shown.extend(forbidden.map(|option| format!("{}≠{}", term.source, option.target)));
    }
    Ok((shown.join(", "), notes.text()))
}

/// Returns the terms of a termbase from German into English.
fn terms(content: impl AsRef<[u8]>) -> String {
    read_as(content, "en", &ColumnNames::default()).unwrap().0
}

/// Makes a TBX file. Each concept is given as its XML attributes, its German term, its target's language and
/// its target. The concepts have a line each, from line 2 on.
fn tbx(concepts: &[(&str, &str, &str, &str)]) -> String {
    let concept = |(attributes, source, language, target): &(&str, &str, &str, &str)| {
        let set = |language, term| {
            format!(r#"<langSet xml:lang="{language}"><tig><term>{term}</term></tig></langSet>"#)
        };
        format!("<termEntry {attributes}>{}{}</termEntry>\n", set(&"de", source), set(language, target))
    };
    format!(
        "<martif><text><body>\n{}</body></text></martif>",
        concepts.iter().map(concept).collect::<String>()
    )
}

#[test]
fn every_format_gives_the_same_terms() {
    // Every file translates "Platte" as "hard disk", and forbids "disc". A word such as "Rejected" or
    // "obsolete" forbids nothing if it stands in a context, a description or a cross-reference, or is the
    // status of the source term.
    let tbx_2008 = r#"<martif><text><body><termEntry><langSet xml:lang="en-US">
        <ntig><termGrp><term>disc</term><termNoteGrp><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termNoteGrp></termGrp></ntig>
        <tig><term><hi>hard</hi> disk</term><termNote type="forbidden">false</termNote><termComp>x</termComp>
        <descrip type="context">Rejected.</descrip><ref type="crossReference">obsolete</ref></tig></langSet>
        <langSet xml:lang="fr"><tig><term>disque</term></tig></langSet>
        <langSet xml:lang="DE"><tig><term>Platte</term></tig></langSet></termEntry></body></text></martif>"#;
    let tbx_2019 = r#"<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry>
        <langSec xml:lang="de"><termSec><term>Platte</term></termSec></langSec>
        <langSec xml:lang="en"><termSec><term>hard disk</term></termSec>
        <termSec><term>disc</term><min:administrativeStatus>supersededTerm-admn-sts</min:administrativeStatus></termSec></langSec>
        </conceptEntry></body></text></tbx>"#;
    let multiterm = r#"<mtf><conceptGrp><languageGrp><language type="Deutsch" lang="DE"/><termGrp><term>Platte</term></termGrp></languageGrp>
        <languageGrp><language type="English"/><termGrp><term>hard disk</term></termGrp>
        <termGrp><term>disc</term><descripGrp><descrip type="Status">Forbidden</descrip></descripGrp></termGrp></languageGrp></conceptGrp></mtf>"#;
    // The MultiTerm file is saved as UTF-16 with a byte order mark.
    let multiterm: Vec<u8> =
        format!("\u{feff}{multiterm}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    // These are a sheet without a header, an IATE export, four sheets with different headers, a gettext PO
    // file, and Weblate's TBX. "NonTerm" is memoQ's word for a forbidden term.
    let others = [
        "Platte\thard disk\nPlatte\tdisc\tforbidden\n",
        "E_ID|L_CODE|T_TERM|T_EVALUATION\n7|en|hard disk|\n7|en|disc|Deprecated\n7|de|Platte|\n8|en|alone|\n",
        "Entry_ID,German_Def,German,Term_Info,English_United_States,Term_Info,English_United_States,Term_Info\n\
            1,,Platte,,disc,CasePermissive;NonTerm,hard disk,HalfPrefix\n",
        "term;description;casesensitive;translatable;forbidden;tags;fr;fr_description;en;en_description\n\
            Platte;a drive;no;yes;no;it;disque;;hard disk;inside\nPlatte;old;no;yes;yes;it;;;disc;\n",
        "CID,de,status,forbidden,en,status,forbidden\n1,Platte,New,TRUE,hard disk,Approved,FALSE\n1,Platte,New,FALSE,disc,New,TRUE\n",
        "Term [de],Status [de],Term [en],Description [en],Status [en]\nPlatte,obsolete,hard disk,Rejected,\nPlatte,,disc,,not recommended\n",
        "msgid \"\"\nmsgstr \"Language: en\\n\"\n\nmsgid \"Platte\"\nmsgstr \"hard disk\"\n\n#, forbidden\nmsgctxt \"old\"\nmsgid \"Platte\"\nmsgstr \"disc\"\n",
        &tbx(&[("", "Platte", "en", "hard disk"), ("weblate-flags=\"forbidden\"", "Platte", "en", "disc")]),
    ];
    for saved in
        [tbx_2008, tbx_2019].iter().chain(&others).map(|text| text.as_bytes()).chain([&multiterm[..]])
    {
        assert_eq!(terms(saved), "Platte=hard disk, Platte≠disc", "{}", saved.escape_ascii());
    }
}

#[test]
fn the_source_and_the_target_are_found_in_any_layout() {
    for saved in [
        "term,case sensitive,translatable,description,en\nHonig,false,true,from bees,honey\n",
        "term,description,de,en\nhoney_id,from bees,Honig,honey\n",
        "term,pos,comment,translation_fr,comment_fr,translation_en,comment_en\nHonig,Noun,from bees,miel,,honey,sweet\n",
        "stringID,sourceLang,targetLang,pos,description,sourceString,targetString\nxx_1,de,en,,,Honig,honey\n",
        "My glossary\n\nNotes;English;German\nfrom bees;honey;Honig\n",
        "Honig\thoney\tmade by bees, see the note\n",
        // This PO file translates into German, so it is read backwards. Its fuzzy message is dropped.
        "msgid \"\"\nmsgstr \"Language: de\\n\"\n\nmsgid \"honey\"\nmsgstr \"Honig\"\n\n#, fuzzy\nmsgid \"bee\"\nmsgstr \"Bär\"\n",
    ] {
        assert_eq!(terms(saved), "Honig=honey", "{saved}");
    }
}

#[test]
fn a_header_that_does_not_settle_the_columns_is_an_error_until_they_are_named() {
    let named = |source: &str, target: &str| ColumnNames {
        source_column: Some(source.into()),
        target_column: Some(target.into()),
    };
    // A column is named by its heading in any case, or by its number from 1.
    for (header, source, target) in [
        ("Ours,Description,Theirs", "ours", "Theirs"),
        ("term,definition,Customer wording", "1", "3"),
        ("de,notes,term", "de", "term"),
    ] {
        let saved = format!("{header}\nHonig,from bees,honey\n");
        assert_fails(
            read_as(&saved, "en", &ColumnNames::default()),
            ":1: the header does not say which columns",
        );
        assert_eq!(read_as(&saved, "en", &named(source, target)).unwrap().0, "Honig=honey", "{header}");
    }
    // The error lists the columns with their numbers.
    assert_fails(
        read_as("term,description\nHonig,from bees\n", "en", &ColumnNames::default()),
        "2 \"description\"",
    );
}

#[test]
fn a_term_that_is_not_to_be_translated_is_its_own_target() {
    for saved in [
        "term,translatable,en\nMarkt,no,\n",
        "de,en,Do not translate\nMarkt,market,x\n",
        // "DNT" stands for "do not translate".
        "de,en\nMarkt,DNT\n",
        &tbx(&[("weblate-flags=\"read-only\"", "Markt", "en", "")]),
    ] {
        assert_eq!(terms(saved), "Markt=Markt", "{saved}");
    }
}

#[test]
fn a_concept_gives_its_only_region_unless_another_is_asked_for() {
    let mixed = tbx(&[("", "Markt", "en-US", "marketplace"), ("", "Pferd", "en", "steed")]);
    assert_eq!(terms(&mixed), "Markt=marketplace, Pferd=steed");
    let (british, notes) = read_as(&mixed, "en-GB", &ColumnNames::default()).unwrap();
    assert_eq!(british, "Pferd=steed");
    assert!(notes.contains("another region than --target-lang names: \"Markt\" (line 2)"), "{notes}");
}

#[test]
fn a_tmx_file_loses_its_inline_markup_and_a_region_must_be_chosen() {
    let tmx = r#"<tmx><body><tu><tuv xml:lang="en-GB"><seg><bpt i="1">&lt;b></bpt>colour<ept i="1">&lt;/b></ept></seg></tuv>
        <tuv lang="de"><seg>Farbe</seg></tuv><tuv xml:lang="en-US"><seg>color</seg></tuv></tu></body></tmx>"#;
    assert_eq!(read_as(tmx, "en-gb", &ColumnNames::default()).unwrap().0, "Farbe=colour");
    assert_fails(read_as(tmx, "en", &ColumnNames::default()), "the regions gb and us");
}

#[test]
fn entities_are_expanded_or_their_concept_is_reported() {
    let body = tbx(&[
        ("", "Markt", "en", "&product; market"),
        ("", "Gr&uuml;n", "en", "green&nbsp;tea"),
        ("", "Hof", "en", "&what;"),
    ]);
    // "&product;" is declared through "&firm;", and "&#109;" is "m". HTML's entities need no declaration, but
    // "&what;" does.
    let declared =
        format!(r#"<!DOCTYPE martif [<!ENTITY firm "Ac&#109;e"><!ENTITY product '&firm;'>]>{body}"#);
    let (found, notes) = read_as(declared, "en", &ColumnNames::default()).unwrap();
    assert_eq!(found, "Markt=Acme market, Grün=green tea");
    assert!(notes.contains("an XML entity that is not declared: \"Hof\" (line 4)"), "{notes}");
}

#[test]
fn every_dropped_row_is_reported_with_its_reason() {
    // The comma separates two targets. The other rows lack a target, lack a source, hold a failed formula,
    // and lack a separator.
    let saved = "de\ten\nHonig\thoney, nectar\nBoot\t\n\tship\nZug\t#N/A\nroter Wein\n";
    let (found, notes) = read_as(saved, "en", &ColumnNames::default()).unwrap();
    assert_eq!(found, "Honig=honey, Honig=nectar");
    for part in [
        "target language: \"Boot\" (line 3)",
        "source language: \"ship\" (line 4)",
        "formula: \"Zug\"",
        "target: \"roter Wein\"",
    ] {
        assert!(notes.contains(part), "{part} is not in {notes}");
    }
}

#[test]
fn a_forbidden_target_is_known_however_the_sheet_says_so() {
    for saved in [
        "de,en,Status\nBauer,farmer,\nBauer,peasant,nicht verwenden\n",
        "de,en,Allowed\nBauer,farmer,yes\nBauer,peasant,no\n",
        "German,English,Do not use\nBauer,farmer,peasant\n",
        // This header has two rows.
        "German,,English,\nTerm,Status,Term,Status\nBauer,,farmer,\nBauer,,peasant,forbidden\n",
        // Rows with the same id in the column CID are one concept.
        "CID,de,en,status\n1,Bauer,farmer,New\n1,,peasant,Rejected\n",
    ] {
        assert_eq!(terms(saved), "Bauer=farmer, Bauer≠peasant", "{saved}");
    }
    // A term with an unknown status, here the Finnish for "forbidden", is used, and the user gets a note.
    let (_, notes) =
        read_as("de,en,Status\nBauer,farmer,kielletty\n", "en", &ColumnNames::default()).unwrap();
    assert!(notes.contains("these statuses are used") && notes.contains("kielletty"), "{notes}");
}

#[test]
fn a_german_header_is_understood_or_refused_but_never_read_as_a_term() {
    // "Benennung" means "term".
    assert_eq!(terms("Benennung EN;Benennung DE\nblade;Messer\n"), "Messer=blade");
    // These mean "technical term; explanation; equivalent", "technical word; explanation; rest" and "target
    // language; source language; rest".
    for header in [
        "Fachbegriff;Erläuterung;Entsprechung",
        "Fachwort;Erklärung;Rest",
        "Zielsprache;Ausgangssprache;Rest",
    ] {
        let saved = format!("{header}\nMesser;schneidet;blade\n");
        assert_fails(read_as(saved, "en", &ColumnNames::default()), "the header does not say which columns");
    }
}

#[test]
fn a_sources_remark_and_a_placeholder_go_but_a_targets_brackets_stay() {
    // "(n)" is a remark, and "n/a" and "???" are placeholders for a missing target. The comma in the last
    // source separates no alternatives.
    let saved =
        "de;en\nSchraube(n);screw\nMesser;blade (tool)\nBoot;n/a\nZug;???\nSchraube, verzinkt;zinc screw\n";
    assert_eq!(terms(saved), "Schraube=screw, Messer=blade (tool), Schraube, verzinkt=zinc screw");
    // HTML's entities are expanded in a sheet too.
    assert_eq!(terms("de,en\nKaffee,caf&eacute;\n"), "Kaffee=café");
}
