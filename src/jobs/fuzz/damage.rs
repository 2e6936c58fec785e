//! Makes damaged copies of a file, either of its bytes or of the XML inside a workbook's zip archive.

use std::io::{Cursor, Read, Write};

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// A copy is damaged in up to this many places.
const MAX_DAMAGED_PLACES: usize = 3;
/// Unless a place is overwritten, the number of bytes that are cut out there is drawn from these.
const CUT_LENGTHS: [usize; 7] = [0, 0, 1, 1, 4, 12, 999];
/// The chance that a place gets one random byte, and not one of [`TROUBLESOME_TEXTS`].
const RANDOM_BYTE_CHANCE: f64 = 0.2;
/// The chance that bytes are overwritten in place, which keeps the offsets in a binary file valid.
const OVERWRITE_CHANCE: f64 = 0.4;
/// Separators, quotes, extreme numbers and odd characters, which parsers are likeliest to mishandle.
const TROUBLESOME_TEXTS: [&[u8]; 25] = [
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
    b"&x;",
    b"[X]",
    b"=",
    b",",
    b";",
    b"-1",
    b"0",
    b"1e99",
    b"nan",
    b"99999999999999999999",
    b"\xff",
    b"\xff\xff\xff\xff",
    "\u{feff}".as_bytes(),
    "İ\u{301}".as_bytes(),
];

/// Replaces a few random stretches of bytes, each by a troublesome text or a random byte.
pub fn damage_bytes(good: &[u8], random: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for _ in 0..random.random_range(1..=MAX_DAMAGED_PLACES) {
        let replacement = if random.random_bool(RANDOM_BYTE_CHANCE) {
            vec![random.random()]
        } else {
            TROUBLESOME_TEXTS.choose(random).unwrap().to_vec()
        };
        let cut_length = if random.random_bool(OVERWRITE_CHANCE) {
            replacement.len()
        } else {
            *CUT_LENGTHS.choose(random).unwrap()
        };
        let start = random.random_range(0..=bytes.len());
        bytes.splice(start..bytes.len().min(start + cut_length), replacement);
    }
    bytes
}

/// Damages one of the files that a workbook's reader may parse, and packs the archive again. That is
/// `content.xml` in an ods file, and any file under `xl/` but the theme in an xlsx file.
pub fn damage_inside_zip(good: &[u8], random: &mut ChaCha8Rng) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(good)).unwrap();
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).unwrap();
        let mut content = Vec::new();
        file.read_to_end(&mut content).unwrap();
        files.push((file.name().unwrap().into_owned(), content));
    }

    let is_parsed =
        |name: &str| name == "content.xml" || (name.starts_with("xl/") && !name.contains("theme"));
    let parsed: Vec<usize> = (0..files.len()).filter(|&index| is_parsed(&files[index].0)).collect();
    let (_, content) = &mut files[*parsed.choose(random).unwrap()];
    *content = damage_bytes(content, random);
    zipped(&files)
}

/// Packs files, each given as its name and its content, into a zip archive.
pub fn zipped(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive
            .start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
