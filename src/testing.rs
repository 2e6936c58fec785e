//! What the unit tests share.

use std::io::Write;

use ndarray::Array2;
use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tempfile::NamedTempFile;

/// Property tests try the same cases on every run.
pub fn seeded() -> Config {
    Config { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

pub fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    file
}

/// A file of the research data, for a test that is ignored by default.
pub fn data(name: &str) -> std::path::PathBuf {
    std::path::Path::new(&std::env::var_os("LEXFILL_DATA").expect("this test needs LEXFILL_DATA")).join(name)
}

pub fn gzipped(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn random_matrix(rows: usize, columns: usize, seed: u64) -> Array2<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_simple_fn((rows, columns), || random.random_range(-1.0..1.0))
}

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

#[track_caller]
pub fn assert_fails<T>(result: crate::Result<T>, part: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(part), "{message:?} lacks {part:?}");
}

/// Keeps the notes that a job leaves for the user.
#[derive(Default)]
pub struct Notes(std::sync::Mutex<String>);

impl Notes {
    pub fn text(&self) -> String {
        self.0.lock().unwrap().clone()
    }
}

impl crate::progress::Progress for Notes {
    fn note(&self, message: &str) {
        self.0.lock().unwrap().push_str(message);
    }
}
