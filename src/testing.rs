//! Helpers that the unit tests share: temporary files, random matrices, assertions and a recorder of notes.

use std::io::Write;

use ndarray::Array2;
use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tempfile::NamedTempFile;

/// The configuration for property tests, with which they try the same cases on every run.
pub fn seeded() -> Config {
    Config { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Writes a temporary file, which is removed when the value is dropped.
pub fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    file
}

/// The path of a file in the folder of research data that `LEXFILL_DATA` names. The repository lacks that
/// data, so a test that calls this must be marked `#[ignore]`.
pub fn data(name: &str) -> std::path::PathBuf {
    std::path::Path::new(&std::env::var_os("LEXFILL_DATA").expect("this test needs LEXFILL_DATA")).join(name)
}

/// Compresses bytes as one gzip member.
pub fn gzipped(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// A matrix of values between −1 and 1, which is the same for the same seed.
pub fn random_matrix(rows: usize, columns: usize, seed: u64) -> Array2<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_simple_fn((rows, columns), || random.random_range(-1.0..1.0))
}

/// Asserts that two sequences have the same length, and differ nowhere by more than `tolerance`.
#[track_caller]
pub fn assert_close<'a>(
    found: impl IntoIterator<Item = &'a f32>,
    expected: impl IntoIterator<Item = &'a f32>,
    tolerance: f32,
) {
    let found: Vec<_> = found.into_iter().collect();
    let expected: Vec<_> = expected.into_iter().collect();
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.into_iter().zip(expected) {
        assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
    }
}

/// Asserts that `result` is an error whose message contains `expected`.
#[track_caller]
pub fn assert_fails<T>(result: crate::Result<T>, expected: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}

/// A `Progress` that records a job's notes, so that a test can check them.
#[derive(Default)]
pub struct Notes(std::sync::Mutex<String>);

impl Notes {
    /// All notes so far, joined without a separator.
    pub fn text(&self) -> String {
        self.0.lock().unwrap().clone()
    }
}

impl crate::progress::Progress for Notes {
    fn note(&self, message: &str) {
        self.0.lock().unwrap().push_str(message);
    }
}
