//! Tests of reading and writing word vectors in each format, and of the messages for broken files.

use ndarray::array;
use proptest::prelude::*;

use super::*;
use crate::testing::{Notes, assert_close, assert_fails, file, gzipped, random_matrix};

/// Reads a file with this content. Returns the words, the matrix, and the text of the notes to the user.
fn read(content: impl AsRef<[u8]>) -> Result<(Vec<String>, Matrix, String)> {
    let notes = Notes::default();
    let vectors = Vectors::read(file(content).path(), usize::MAX, &notes)?;
    Ok((vectors.words.iter().map(str::to_owned).collect(), vectors.matrix, notes.text()))
}

/// Makes a binary word2vec file, with `row_end` after each vector.
fn binary(rows: &[(&[u8], [f32; 2])], row_end: &str) -> Vec<u8> {
    let row = |(word, vector): &(&[u8], [f32; 2])| {
        [*word, b" ", bytemuck::cast_slice(vector), row_end.as_bytes()].concat()
    };
    [format!("{} 2\n", rows.len()).into_bytes(), rows.iter().flat_map(row).collect()].concat()
}

#[test]
fn every_format_gives_the_same_vectors() {
    let rows: [(&[u8], _); 2] = [(b"casa", [0.5, -1.0]), ("año".as_bytes(), [2.0, 0.03])];
    for content in [
        "2 2\ncasa 0.5 -1\naño 2 3e-2\n".into(),
        "casa 0.5 -1\naño 2 0.03\n".into(),
        "\u{feff}2 2 \r\ncasa 0.5 -1 \r\n\r\naño\t2  0.03 \r\n".into(),
        binary(&rows, "\n"),
        binary(&rows, ""),
        gzipped(binary(&rows, "\n")),
    ] {
        let expected = (vec!["casa".into(), "año".into()], array![[0.5, -1.0], [2.0, 0.03]], String::new());
        assert_eq!(read(content).unwrap(), expected);
    }
}

#[test]
fn words_may_hold_spaces() {
    // The first word is a no-break space, and the second has a thin space in it. "66" belongs to its word
    // because it has no decimal point; with one, it would be a number too many.
    let (words, ..) = read("\u{a0} 1 2\na\u{2009}b 1 2\n. . . 1 2\nroute 66 1.5 2\n").unwrap();
    assert_eq!(words, ["\u{a0}", "a\u{2009}b", ". . .", "route 66"]);
}

#[test]
fn skipped_and_missing_rows_are_reported() {
    let (words, matrix, notes) = read("9 2\na 1 2\na 3 4\nb 0 0\n").unwrap();
    assert_eq!((words, matrix), (vec!["a".into()], array![[1.0, 2.0]]));
    for part in ["promises 9 rows, and the file has 3", "1 row with a repeated word", "1 row with only zeros"]
    {
        assert!(notes.contains(part), "{notes}");
    }
}

#[test]
fn a_last_line_without_its_end_loads_and_is_reported() {
    let (_, matrix, notes) = read("a 1 2\nb 1 2.1").unwrap();
    assert_eq!(matrix, array![[1.0, 2.0], [1.0, 2.1]]);
    assert!(notes.contains(":2: the last line has no line end"), "{notes}");
}

#[test]
fn a_word_cut_inside_a_character_is_skipped() {
    let (words, _, notes) = read(binary(&[(b"a\xc3", [1.0, 2.0]), (b"b", [3.0, 4.0])], "\n")).unwrap();
    assert_eq!(words, ["b"]);
    assert!(notes.contains("1 row with a word that is not UTF-8"));
}

#[test]
fn errors_name_the_place_and_the_problem() {
    // Without a header, the dimension is the commonest length among the first rows, and in a tie the
    // earliest.
    assert_fails(read("a 1 2 3\ncasa 1 2\n"), ":2: \"casa\" has 2 numbers, but the file's rows have 3");
    assert_fails(read("a 1 2\ncasa 0.1 0.2 0.3\n"), ":2: \"casa\" has 3 numbers");
    assert_fails(
        read("2 2\na 1 2\nb NaN 2\n"),
        ":3: \"b\" has \"NaN\" and 1 finite number, but the file's rows have 2",
    );
    assert_fails(read("a 1 2\nb 1 2 3\nc 1 2 3\n"), ":1: \"a\" has 2 numbers, but the file's rows have 3");
    assert_fails(read("2 2\na 1 inf\n"), ":2: \"a\" has \"inf\"");
    // A missing line end is an error here because the header promises another row.
    assert_fails(read("3 2\na 1 2\nb 1 2.1"), ":3: the file ends inside row 2 of 3");
    assert_fails(read("<!DOCTYPE html>\n<html>"), ":1: \"<!DOCTYPE html>\"");
    assert_fails(read("999999999999 999999999999\n"), "dimensions");
    assert_fails(read("999999999999 300\n"), "no vectors");
    let whole = binary(&[(b"a", [1.0, 2.0]), (b"b", [3.0, 4.0])], "");
    assert_fails(read(&whole[..whole.len() - 1]), "ends inside row 2");
    assert_fails(read(binary(&[(b"a", [1.0, f32::NAN])], "")), "not a finite number");
}

#[test]
fn the_limit_keeps_the_first_words() {
    let vectors = Vectors::read(file("a 1 2\nb 1 3\nc 1 4\n").path(), 2, &Notes::default()).unwrap();
    assert_eq!(vectors.words.iter().collect::<Vec<_>>(), ["a", "b"]);
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn written_vectors_come_back(
        words in prop::collection::btree_set("[a-zéß0-9.]{1,6}", 1..20),
        dimension in 2usize..40,
        seed: u64,
        format in prop::sample::select(vec![Format::Text, Format::Binary]),
    ) {
        let matrix = random_matrix(words.len(), dimension, seed);
        let mut bytes = Vec::new();
        write_header(&mut bytes, words.len(), dimension).unwrap();
        for (index, word) in words.iter().enumerate() {
            push_row(&mut bytes, format, word, crate::linalg::row(&matrix, index));
        }
        let (found_words, found, _) = read(bytes).unwrap();
        prop_assert_eq!(found_words, Vec::from_iter(words));
        assert_close(&found, &matrix, 1e-5);
    }
}

#[test]
#[ignore = "needs the fasttext program"]
fn word_and_ngram_vectors_equal_fasttexts_own() {
    const DIMENSION: usize = 40;
    let folder = tempfile::tempdir().unwrap();
    // fastText hashes each letter n-gram to a bucket, which has a vector. The model is hardly trained, so the
    // buckets keep their random starting vectors. Those differ clearly, so a wrong bucket would show.
    let script = format!(
        "fasttext skipgram -input testdata/demo/dictionary.tsv -output $0/de -dim {DIMENSION} -bucket 20000 -minCount 1 \
         -minn 1 -maxn 6 -epoch 1 -lr 0.001 -thread 1 -verbose 0 && \
         echo Haus Größe '</s>' Häuserübergröße 日本 x | fasttext print-word-vectors $0/de.bin"
    );
    let printed =
        std::process::Command::new("sh").args(["-c", &script]).arg(folder.path()).output().unwrap().stdout;
    let vectors = Vectors::read(&folder.path().join("de.bin"), usize::MAX, &crate::Silent).unwrap();
    let subwords = vectors.subwords.as_ref().unwrap();
    for (word, expected) in str::from_utf8(&printed).unwrap().lines().filter_map(|line| line.split_once(' '))
    {
        let buckets = subwords.hashing.buckets_of(word.as_bytes());
        let mean = |column| {
            buckets.iter().map(|bucket| subwords.values[bucket * DIMENSION + column]).sum::<f32>()
                / buckets.len() as f32
        };
        // A word of the vocabulary has its own row. Any other gets the mean of its n-grams' vectors.
        let found = vectors
            .words
            .exact(word)
            .map_or_else(|| (0..DIMENSION).map(mean).collect(), |row| vectors.matrix.row(row).to_vec());
        let expected: Vec<f32> = expected.split_whitespace().map(|value| value.parse().unwrap()).collect();
        crate::testing::assert_close(&found, &expected, 3e-6);
    }
    assert_eq!(printed.lines().count(), 6);
}
