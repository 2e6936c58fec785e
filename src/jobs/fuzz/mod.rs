//! Sends damaged copies of good files through the parsers of users' files. An error is
//! fine; a panic is not.
//!
//! Each [`Case`] has a small good file, and first checks that its parser really reads it. Each round then
//! damages a fresh copy in a few random places. The damage is the same in every run, and
//! `LEXFILL_FUZZ_ROUNDS=5000` tries more of it. A new parser needs a new case here. The `1` that the cases
//! pass to a job is its random seed.
//!
//! The JSON records that lexfill keeps for itself, of an output folder and of an experiment's steps, have
//! no case, since `serde_json` parses them.

mod case;
mod damage;

use std::fs;
use std::io::Read;
use std::path::Path;
use std::sync::Mutex;

use self::case::{Case, Parser, fuzz};
use self::damage::zipped;
use crate::formats::dictionary::{Dictionary, mediawiki};
use crate::formats::lexicon::LexiconFiles;
use crate::formats::review::{self, ReviewRow};
use crate::formats::sheet::{Sheet, WordList};
use crate::formats::vectors::Vectors;
use crate::formats::{keep, terms};
use crate::jobs::decode::{configure, translate_file};
use crate::jobs::experiment::ExperimentFile;
use crate::language::ExpectedLanguages;
use crate::moses::ini::Ini;
use crate::moses::nbest_merger::NbestMerger;
use crate::ngrams::{self, LanguageModel, Reading};
use crate::testing::gzipped;
use crate::{Augmenting, Codec, Comparing, Finding, Form, Languages, Model, Result, Silent, SystemFiles};

fn testdata(name: &str) -> Vec<u8> {
    fs::read(Path::new("testdata").join(name)).unwrap()
}

fn german_to_english() -> ExpectedLanguages {
    ExpectedLanguages::stated(&Languages { source_lang: "de".parse().ok(), target_lang: "en".parse().ok() })
}

const ARPA: &str =
    "\\data\\\n\\1-grams:\n-1\t<s>\t-1\n-2\tthe\t-1\n-2\thouse\n\\2-grams:\n-1\tthe house\n\\end\\\n";
const PHRASE_TABLE: &str = "Haus ||| house ||| 0.5 0.4 0.8 0.7 ||| 0-0 ||| 9 9 8 ||| |||\n\
    Zebra läuft ||| zebra runs ||| 1 1 1 1 ||| 0-0 1-1\ndas ||| the ||| 1 1 1 1\n";

#[test]
fn a_moses_system_and_its_input() {
    let ini = "[feature]\nUnknownWordPenalty\nWordPenalty\nDistortion\n\
        PhraseDictionaryMemory name=T num-features=4 path=table\n\
        LexicalReordering num-features=2 type=monotonicity-fe path=reordering\nKENLM path=lm\n\
        [weight]\nT= 1 -1 1 1\n[mapping]\n0 T 0\n[dl]\n3\n";
    let old_style_ini = "[ttable-file]\n0 0 0 4 table\n[ttable-limit]\n9\n[weight-t]\n1 1 1 1\n\
        [distortion-file]\n0-0 monotonicity-fe 2 reordering\n[weight-d]\n1\n1 1\n";
    // This parser reads a file by running the system of the moses.ini beside it, which uses the file.
    let through_system: Parser = |path| augment_and_decode(&path.with_file_name("moses.ini"));
    fuzz(&[
        Case::new("moses.ini", ini, augment_and_decode),
        Case::new("old-style.ini", old_style_ini, augment_and_decode),
        Case::new("lm", ARPA, through_system),
        Case::new("table", PHRASE_TABLE, through_system),
        Case::new("reordering", "das ||| the ||| 0.5 0.5\n", through_system),
        Case::new("lexicon", "source;target;probability\nZebra;\"a 'b\";0,5\n", through_system),
        Case::new("text", "<seg id=1>das Zebra|N &apos;s läuft Haus</seg>\n", through_system),
        Case::new("unknowns", "Zebra läuft\n", list_unknown_words).expecting("läuft"),
        Case::new("target-vocabulary", "12 house\nthe 7\nzebra\n", list_unknown_words).expecting("läuft"),
    ]);
}

/// Augments the system of `ini` with the lexicon beside it, first as markup and then as a second table.
/// Returns the translation of the text beside it by the system with the second table.
fn augment_and_decode(ini: &Path) -> Result<String> {
    let text = ini.with_file_name("text");
    let out = ini.with_file_name("out");
    let system = SystemFiles { ini: Some(ini.to_owned()), ..SystemFiles::default() };
    let mut job =
        Augmenting { lexicon: vec![ini.with_file_name("lexicon")], system, ..Augmenting::default() };
    for form in [Form::Markup, Form::SecondTable] {
        job.layout.form = Some(form);
        crate::augment(&job, std::slice::from_ref(&text), &out, 1, &Silent)?;
    }

    let mut translation = Vec::new();
    let config = configure(&out.join("moses.ini"), &Default::default())?;
    // The empty path is the output's name in error messages.
    translate_file(&config, &text, &mut translation, Path::new(""), &Silent)?;
    Ok(String::from_utf8_lossy(&translation).into_owned())
}

/// Runs `oov` with the two lists that stand in for a system's binarised files: the words that its table does
/// not know, and the words of its language model. Returns the unknown words.
fn list_unknown_words(path: &Path) -> Result<String> {
    let system = SystemFiles {
        table: Some(path.with_file_name("table")),
        unknowns: Some(path.with_file_name("unknowns")),
        target_vocabulary: Some(path.with_file_name("target-vocabulary")),
        ..SystemFiles::default()
    };
    let unknowns =
        crate::oov(&Finding { system, ..Finding::default() }, &[path.with_file_name("text")], 1, &Silent)?;
    Ok(format!("{:?}", unknowns.words))
}

#[test]
fn an_n_best_list() {
    let list = "0 ||| the house ||| LM0= -9 T= -1 -2 Added= 0 -3 ||| -4.5\n";
    // The scores of `Added` are added to those of `T`: -1 + 0 and -2 + -3.
    fuzz(&[Case::new("n-best", list, merge_n_best_list).expecting("T= -1 -5")]);
}

/// Adds the scores of the table `Added` to those of the main table `T`, as the plug-in does with the n-best
/// list that Moses wrote. Returns the merged list.
fn merge_n_best_list(path: &Path) -> Result<String> {
    let merged = path.with_file_name("merged");
    let table = |name: &str| format!("PhraseDictionaryMemory name={name} num-features=2 path=table\n");
    let write_ini = |name: &str, tables: &str| {
        let ini = path.with_file_name(name);
        fs::write(&ini, format!("[n-best-list]\n{}\n10\n[feature]\n{tables}", merged.display())).unwrap();
        ini
    };
    fs::write(path.with_file_name("table"), "").unwrap();
    let system = SystemFiles { ini: Some(write_ini("moses.ini", &table("T"))), ..SystemFiles::default() };
    let mut augmented = Ini::read(&write_ini("augmented.ini", &(table("T") + &table("Added"))))?;

    NbestMerger::prepare(&system.require()?, &mut augmented, path, &Silent)?
        .expect("a table was added")
        .finish()?;
    Ok(String::from_utf8_lossy(&fs::read(merged).unwrap()).into_owned())
}

#[test]
fn language_models() {
    let read: Parser = |path| {
        let model = LanguageModel::open(path)?;
        // The words of a binary are scored whatever they are, which walks through its n-grams.
        let scorer = model.scorer(&["the", "house", "zebra", "absent"])?;
        let sentence = scorer.for_sentence();
        let mut state = sentence.start;
        sentence.score(&mut state, &[0, 1, 2, 3, 0, 1]);
        sentence.score_end(state);

        let words = Mutex::new(String::new());
        // Asking for one bigram makes the reader parse the bigrams too.
        let reading =
            Reading { codec: Codec::default(), max_bigrams: 1, is_wanted: &|word| record(word, &words) };
        ngrams::target_words(&[(model, 1.0)], reading)?;
        Ok(words.into_inner().unwrap())
    };
    fuzz(&[
        Case::new("arpa", ARPA, read),
        Case::new("arpa.gz", gzipped(ARPA), read),
        Case::new("probing.bin", testdata("kenlm/probing.bin"), read),
        Case::new("trie.bin", testdata("kenlm/trie.bin"), read),
        Case::new("compressed-trie.bin", testdata("kenlm/compressed-trie.bin"), read),
        Case::new("quantised-trie.bin", testdata("kenlm/quantised-trie.bin"), read),
    ]);
}

/// Serves as a reader's test of which words are wanted: it accepts every word, and appends it to `words`.
fn record(word: &str, words: &Mutex<String>) -> bool {
    words.lock().unwrap().push_str(word);
    true
}

#[test]
fn word_vectors() {
    let read: Parser = |path| Ok(Vectors::read(path, usize::MAX, &Silent)?.words.iter().collect());
    fuzz(&[
        Case::new("word2vec.txt", "2 3\nhouse 0.125 -0.25 3\nä c 4.5 5e-1 6\n", read),
        Case::new("glove.txt", "house 1 2 3\nä c 4.5 5e-1 6\n", read),
        Case::new("word2vec.bin", [b"1 2\nhouse ", bytemuck::cast_slice(&[1_f32, 2.0])].concat(), read),
        Case::new("fasttext.bin", fasttext_model(), read),
    ]);
}

/// Makes a fastText model of dimension 2, with one word and three buckets for n-grams of 1 to 3 characters.
fn fasttext_model() -> Vec<u8> {
    let numbers = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let magic_and_version = numbers(&[793_712_314, 12]);
    // These are fastText's training arguments, of which the dimension is first, and the buckets and the
    // n-grams' least and greatest length are ninth to eleventh. A 64-bit value is written as two numbers.
    let settings = numbers(&[2, 5, 5, 1, 5, 1, 2, 2, 3, 1, 3, 100, 0, 0]);
    // There is 1 entry, 1 word, no label, 9 tokens, and -1 for a vocabulary that is not pruned.
    let vocabulary_sizes = numbers(&[1, 1, 0, 9, 0, u32::MAX, u32::MAX]);
    let word_with_count_and_type = [&b"house\0"[..], &[0; 9]].concat();
    let is_quantised = vec![0];
    // The matrix has 4 rows, for the word and the three buckets, and 2 columns. Both are 64-bit values.
    let matrix_shape = numbers(&[4, 0, 2, 0]);
    let matrix = numbers(&[1_f32.to_bits(); 8]);
    [
        magic_and_version,
        settings,
        vocabulary_sizes,
        word_with_count_and_type,
        is_quantised,
        matrix_shape,
        matrix,
    ]
    .concat()
}

#[test]
fn dictionaries() {
    let read: Parser = |path| {
        Ok(format!("{:?}", Dictionary::read(path, &german_to_english(), &Silent)?.split_alternatives().pairs))
    };
    let apertium = r#"<dictionary><pardef n="x"><e><p><l>a<b/>&amp;</l><r>&#233;</r></p></e></pardef>
        <section><e><p><l>Haus</l><r>house<s n="n"/></r></p><i>s</i><par n="x"/></e></section></dictionary>"#;
    let tei = r#"<?xml version="1.0" encoding="ISO-8859-1"?><TEI><entry><form><orth>Haus</orth></form>
        <sense><cit type="trans"><quote>house</quote></cit><tr>home</tr></sense></entry></TEI>"#;
    fuzz(&[
        Case::new("columns.csv", "My list\nde,en\n\"a,\nb\",c\nHaus {n},house / home,0.5\nd e 0.5\n", read),
        Case::new("labelled.csv", "house,Haus,en,de\nHaus,maison,de,fr\n", read),
        Case::new("apertium.dix", apertium, read),
        Case::new("freedict.tei", tei, read),
    ]);
}

#[test]
fn mediawiki_dumps() {
    let read: Parser = |path| {
        let pages = path.with_file_name("page.sql");
        // The closure accepts every title in every language.
        let titles =
            mediawiki::read_pages(&path.with_file_name("langlinks.sql"), Some(&pages), |_, _| true, &Silent)?;
        Ok(format!("{titles:?}"))
    };
    let langlinks = "CREATE TABLE `l` (\n `ll_from` x\n `ll_lang` x\n `ll_title` x\n\
        INSERT INTO `l` VALUES (1,'fr','A:B\\'s (c)'),\n(1,'en','house');\n";
    let pages = "-- Database: dewiki\nCREATE TABLE `p` (\n `page_id` x\n `page_title` x\nINSERT INTO `p` VALUES (1,'Haus');\n";
    fuzz(&[
        Case::new("langlinks.sql", langlinks, read),
        Case::new("page.sql", pages, read).expecting("Haus"),
    ]);
}

/// Reads a termbase from German into English.
fn read_terms(path: &Path) -> Result<String> {
    let termbase = terms::read(&[path.to_owned()], &Default::default(), &german_to_english(), &Silent)?;
    Ok(format!("{:?}", termbase.terms))
}

#[test]
fn termbases() {
    let tbx_2008 = r#"<!DOCTYPE martif [<!ENTITY h "ho&#117;se">]><martif><termEntry>
        <langSet xml:lang="de"><tig><term>Haus</term></tig></langSet><langSet xml:lang="en-GB"><ntig><termGrp>
        <term>&h;</term><termNote type="status">preferred</termNote></termGrp></ntig></langSet></termEntry></martif>"#;
    let tbx_2019 = r#"<tbx><conceptEntry><langSec xml:lang="de"><termSec><term>Haus</term></termSec></langSec>
        <langSec xml:lang="en"><termSec><term>house</term></termSec></langSec></conceptEntry></tbx>"#;
    let tmx = r#"<tmx><tu><tuv xml:lang="de"><seg>Haus</seg></tuv>
        <tuv xml:lang="en"><seg><bpt i="1">&lt;b></bpt><![CDATA[house]]></seg></tuv></tu></tmx>"#;
    let multiterm = r#"<mtf><conceptGrp><languageGrp><language lang="DE"/><termGrp><term>Haus</term></termGrp></languageGrp>
        <languageGrp><language type="English"/><termGrp><term>house</term></termGrp></languageGrp></conceptGrp></mtf>"#;
    let multiterm_in_utf16: Vec<u8> =
        format!("\u{feff}{multiterm}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let po = "msgid \"\"\nmsgstr \"Language: de\\n\"\n\n#, forbidden\nmsgctxt \"a\"\nmsgid \"house\"\nmsgstr \"Haus\"\n\n\
        msgid \"b\"\nmsgid_plural \"bs\"\nmsgstr[0] \"c\"\nmsgstr[1] \"cs\"\n";
    let sheet =
        "CID;de;en;status;Do not use\n1;Haus(es);house, home;preferred;hut\n1;;n/a;odd;\n2;Markt;DNT\n";
    fuzz(&[
        Case::new("2008.tbx", tbx_2008, read_terms),
        Case::new("2019.tbx", tbx_2019, read_terms),
        Case::new("memory.tmx", tmx, read_terms),
        Case::new("multiterm.xml", multiterm_in_utf16, read_terms),
        Case::new("glossary.po", po, read_terms),
        Case::new("sheet.csv", sheet, read_terms),
        Case::new(
            "two-row-header.csv",
            "German,,English,\nTerm,Status,Term,Status\nHaus,,house,\n",
            read_terms,
        ),
        Case::new(
            "iate.csv",
            "E_ID|L_CODE|T_TERM|T_EVALUATION\n7|de|Haus|\n7|en|house|Preferred\n",
            read_terms,
        ),
    ]);
}

#[test]
fn workbooks() {
    let ods_content = r#"<document><style name="h"><table-properties display="false"/></style><table name="a">
        <table-row><c><p>de</p></c><c><p>en</p></c></table-row>
        <table-row number-rows-repeated="2"><c><p>Haus</p></c><c><p>a<s/>house</p></c></table-row>
        <table-row><c value="7" number-columns-repeated="2"/></table-row></table></document>"#;
    let ods = zipped(&[("content.xml".to_owned(), ods_content.into())]);
    let xlsx = xlsx_termbase();
    fuzz(&[
        Case::new("archive.ods", ods.clone(), read_terms),
        Case::new("inside.ods", ods, read_terms).damaged_inside(),
        Case::new("archive.xlsx", xlsx.clone(), read_terms),
        Case::new("inside.xlsx", xlsx, read_terms).damaged_inside(),
        Case::new("terms.xls", testdata("xls/terms.xls"), read_terms),
    ]);
}

/// Makes a workbook with texts, a formatted number and a date.
fn xlsx_termbase() -> Vec<u8> {
    let format = |code: &str| rust_xlsxwriter::Format::new().set_num_format(code);
    let mut workbook = rust_xlsxwriter::Workbook::new();
    // The real time of writing would change the file, and so the damage, from run to run.
    let date = rust_xlsxwriter::ExcelDateTime::from_ymd(2000, 1, 1).unwrap();
    workbook.set_properties(&rust_xlsxwriter::DocProperties::new().set_creation_datetime(&date));

    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["de", "en"]).unwrap();
    sheet.write_row(1, 0, ["Haus", "house"]).unwrap();
    sheet.write_with_format(2, 0, 7, &format("000")).unwrap();
    sheet.write_with_format(2, 1, &date, &format("dd.mm.yyyy")).unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn lexicons_and_review_sheets() {
    let read: Parser = |path| {
        // Whether the file may be replaced is decided by a parser of its own.
        _ = review::ensure_replaceable(path, &|_, _| true);
        Ok(format!("{:?}", LexiconFiles::open(&[path])?.read(&german_to_english(), &Silent)?.instructions))
    };
    // The reviewer changes the choice from "home" to "house", which makes it a correction.
    let edited_sheet = String::from_utf8(review_sheet("review.tsv")).unwrap().replace("home", "house");
    // This review sheet lacks the last column, which holds each row's checksums.
    let sheet_without_checks = "word\tcount\tsentence\tchoice\tconfidence\tsignal\trunners-up\trejected\tcorrection\n\
        Haus\t1\tdas Haus\thouse\t0.5\tneighbour\thut (0.10)\n";
    fuzz(&[
        Case::new(
            "lexicon.tsv",
            "Haus\thome\t0.5\t0.5\tneighbour\t0.4\nHaus\tHaus\t0.1\t1\tcopy\t0\nhaus\thouse\n",
            read,
        ),
        Case::new("review.tsv", edited_sheet, read),
        Case::new("without-checks.tsv", sheet_without_checks, read),
        // An untouched sheet gives an empty list of instructions.
        Case::new("review.xlsx", review_sheet("review.xlsx"), read).expecting("[]").damaged_inside(),
    ]);
}

/// Writes a first round's review sheet of one row, in the format that the file `name` asks for.
fn review_sheet(name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let row = ReviewRow {
        word: "Haus".into(),
        choice: "home".into(),
        signal: "neighbour".into(),
        runners_up: "hut (0.10); Haus (0.02)".into(),
        ..ReviewRow::default()
    };
    review::write(&path, &[row], 1).unwrap().commit().unwrap();
    fs::read(path).unwrap()
}

#[test]
fn lists_of_words() {
    let read_in_batches: Parser = |path| {
        let mut list = WordList::open(path, &Silent)?;
        let mut words = Vec::new();
        while let Some(batch) = list.next_words()? {
            words.extend(batch);
        }
        Ok(words.concat())
    };
    fuzz(&[
        Case::new("words", "word,count\nhouse,\"1\n2\"\n'-ing,3\n", read_in_batches),
        Case::new("keep", "Bank of America\nhouse,1,5;R&amp;D\n", |path| Ok(keep::read(path)?.concat())),
        Case::new("block", "# blocked\nhouse\nNew York\n", |path| {
            Ok(Sheet::open(path)?.listed_targets().concat())
        }),
    ]);
}

#[test]
fn texts_to_score() {
    let compare: Parser = |path| {
        let mut job =
            Comparing { reference: vec![path.with_file_name("reference.sgm")], ..Comparing::default() };
        job.scoring.synonyms = Some(path.with_file_name("synonyms"));
        Ok(crate::compare(&job, &[path.with_file_name("translation")], 1, &Silent)?.to_string())
    };
    let score: Parser = |path| {
        let files = [path.to_owned()];
        let measures = crate::score(&Default::default(), &files, &files, 1, &Silent)?;
        Ok(format!("{:.0}", measures.systems[0].figures[0].score))
    };
    // The translation equals the reference, and so scores 100, only if both lose their markup: the SGML tags,
    // the segmentation "|0-0|", the subword break "@@ " and the factor "|UNK".
    let sgml = "<refset><doc sysid=\"a\">\n<seg id=\"1\">the house is very small .</seg>\n</doc></refset>\n";
    fuzz(&[
        Case::new("reference.sgm", sgml, compare).expecting("100.0"),
        Case::new("translation", "the |0-0| ho@@ use|UNK is very small .\n", compare).expecting("100.0"),
        Case::new("synonyms", "house home\n", compare).expecting("100.0"),
        Case::new("plain", "The house costs $1,000.50 &amp; more.\n", score).expecting("100"),
    ]);
}

#[test]
fn models_and_experiments() {
    let mut model = Vec::new();
    flate2::read::GzDecoder::new(&testdata("format-1/model.gz")[..]).read_to_end(&mut model).unwrap();
    let experiment = "tokenize = 'none'\n[[model]]\nname = 'm'\npivot = 'fr-en=${HOME}/x'\nrank = 3\n";
    // These files have no "house" to find. Both parsers are strict, so opening the good file is proof enough.
    fuzz(&[
        Case::new("model", model, |path| Model::open(path).map(|_| "opened".into())).expecting("opened"),
        Case::new("experiment.toml", experiment, |path| ExperimentFile::read(path).map(|_| "opened".into()))
            .expecting("opened"),
    ]);
}
