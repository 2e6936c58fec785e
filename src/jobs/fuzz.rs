//! Damaged copies of good files, through every parser. An error is fine; a panic is not.
//! `LEXFILL_FUZZ_ROUNDS` makes the run longer.

use std::path::Path;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Result;
use crate::formats::dictionary::{Dictionary, mediawiki};
use crate::formats::lexicon::LexiconFiles;
use crate::formats::vectors::Vectors;
use crate::io::Codec;
use crate::jobs::augment::{Augmenting, augment};
use crate::jobs::decode::{configure, translate_file};
use crate::jobs::experiment::Config;
use crate::jobs::system_files::SystemFiles;
use crate::ngrams::arpa;
use crate::progress::Silent;

const PIECES: [&[u8]; 22] = [
    b" ",
    b"\t",
    b"\n",
    b"\r",
    b"\0",
    b"|||",
    b"|",
    b"\"",
    b"'",
    b"\\",
    b"<",
    b"[X]",
    b"=",
    b",",
    b"-1",
    b"0",
    b"1e99",
    b"nan",
    b"99999999999999999999",
    b"\xff",
    "\u{feff}".as_bytes(),
    "İ\u{301}".as_bytes(),
];

fn damaged(good: &[u8], random: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for _ in 0..random.random_range(1..4) {
        let start = random.random_range(0..=bytes.len());
        let end = bytes.len().min(start + [0, 0, 1, 1, 4, 12, 999].choose(random).unwrap());
        let piece = if random.random_bool(0.2) {
            vec![random.random()]
        } else {
            PIECES.choose(random).unwrap().to_vec()
        };
        bytes.splice(start..end, piece);
    }
    bytes
}

fn fasttext_model() -> Vec<u8> {
    let numbers = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let header = numbers(&[
        793_712_314,
        12,
        2,
        5,
        5,
        1,
        5,
        1,
        2,
        2,
        3,
        1,
        3,
        100,
        0,
        0,
        1,
        1,
        0,
        9,
        0,
        u32::MAX,
        u32::MAX,
    ]);
    [header, b"ab\0".to_vec(), vec![0; 10], numbers(&[4, 0, 2, 0]), numbers(&[1f32.to_bits(); 8])].concat()
}

#[test]
fn no_damaged_file_causes_a_panic() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let write = |name: &str, bytes: &[u8]| std::fs::write(path(name), bytes).unwrap();
    let features = "[feature]\nUnknownWordPenalty\nWordPenalty\nDistortion\nPhraseDictionaryMemory name=T num-features=4 path=table\n\
        LexicalReordering num-features=2 type=monotonicity-fe path=reordering\nKENLM path=lm\n[weight]\nT= 1 -1 1 1\n[mapping]\n0 T 0\n[dl]\n3\n";
    let old_style = "[ttable-file]\n0 0 0 4 table\n[ttable-limit]\n9\n[weight-t]\n1 1 1 1\n[distortion-file]\n0-0 monotonicity-fe 2 reordering\n[weight-d]\n1\n1 1\n";
    let augment_and_decode = |_: &Path| {
        let system = SystemFiles { ini: Some(path("ini")), ..SystemFiles::default() };
        let mut augmenting = Augmenting { lexicon: vec![path("lexicon")], system, ..Augmenting::default() };
        for form in [crate::moses::write::Form::Markup, crate::moses::write::Form::SecondTable] {
            augmenting.layout.form = Some(form);
            augment(&augmenting, &[path("text")], &path("out"), 1, &Silent)?;
        }
        translate_file(
            &configure(&path("out/moses.ini"), &Default::default())?,
            &path("text"),
            &mut Vec::new(),
            Path::new(""),
            &Silent,
        )
    };
    let vectors = |path: &Path| Vectors::read(path, usize::MAX, &Silent).map(drop);
    let dictionary = |path: &Path| Dictionary::read(path, &Default::default(), &Silent).map(drop);
    let dump = "CREATE TABLE `l` (\n `ll_from` x\n `ll_lang` x\n `ll_title` x\nINSERT INTO `l` VALUES (1,'en','A:B\\'s (c)'),(1,'de','D');\n";
    type Reader<'a> = &'a dyn Fn(&Path) -> Result<()>;
    let cases: [(&str, Vec<u8>, Reader<'_>); 16] = [
        (
            "lm",
            "\\data\\\n\\1-grams:\n-1\t<s>\t-1\n-2\tthe\t-1\n-2\tdog\n\\2-grams:\n-1\tthe dog\n\\end\\\n"
                .into(),
            &augment_and_decode,
        ),
        ("table", "Haus ||| house ||| 0.5 0.4 0.8 0.7 ||| 0-0 ||| 9 9 8 ||| |||\nZebra läuft ||| zebra runs ||| 1 1 1 1 ||| 0-0 1-1\ndas ||| the ||| 1 1 1 1\n".into(), &augment_and_decode),
        ("reordering", "das ||| the ||| 0.5 0.5\n".into(), &augment_and_decode),
        ("lexicon", "source;target;probability\nZebra;\"a 'b\";0,5\n".into(), &augment_and_decode),
        ("text", "<seg id=1>das Zebra|N &apos;s läuft</seg>\n".into(), &augment_and_decode),
        ("ini", old_style.into(), &augment_and_decode),
        ("ini", features.into(), &augment_and_decode),
        ("file", "2 3\nä 1 2 3\nb c 4.5 5e-1 6\n".into(), &vectors),
        ("file", [b"1 2\nab ", &[0, 0, 128, 63, 0, 0, 0, 64][..]].concat(), &vectors),
        ("file", fasttext_model(), &vectors),
        (
            "file",
            "<dictionary><section><e><p><l>a<b/>&amp;</l><r>&#233;</r></p></e></section></dictionary>".into(),
            &dictionary,
        ),
        ("file", "My list\nde,en\n\"a,b\",c\nd e 0.5\n".into(), &dictionary),
        ("file", "a\tb\t0.5\t0.5\tcopy\n".into(), &|path| {
            LexiconFiles::open(&[path])?.read(&Default::default(), &Silent).map(drop)
        }),
        ("file", dump.into(), &|path| mediawiki::read_pages(path, None, |_, _| true, &Silent).map(drop)),
        ("file", "\\data\\\n\\1-grams:\n-1\ta\t-1\n\\2-grams:\n-1\ta a\n\\end\\\n".into(), &|path| {
            arpa::target_words(path, Codec::default(), 1, |_| true).map(drop)
        }),
        (
            "file",
            "tokenize = 'none'\n[[model]]\nname = 'm'\npivot = 'fr-en=${HOME}/x'\nrank = 3\n".into(),
            &|path| Config::read(path).map(drop),
        ),
    ];
    cases.iter().for_each(|(name, good, _)| write(name, good));
    let rounds = std::env::var("LEXFILL_FUZZ_ROUNDS").map_or(40, |rounds| rounds.parse().unwrap());
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (name, good, read) in &cases {
        write(name, good);
        read(&path(name)).unwrap();
        for _ in 0..rounds {
            let bytes = damaged(good, &mut random);
            write(name, &bytes);
            let outcome =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read(&path(name)).is_ok()));
            assert!(outcome.is_ok(), "{name}: {}", bytes.escape_ascii());
        }
        write(name, good);
    }
}
