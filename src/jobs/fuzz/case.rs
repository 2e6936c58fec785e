//! Runs a parser on a good file and then on damaged copies of it, and reports any panic.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::damage::{damage_bytes, damage_inside_zip};
use crate::Result;

/// How many damaged copies each case gets by default.
const DEFAULT_ROUNDS: usize = 20;
/// A failure shows at most this much of the damaged file.
const SHOWN_BYTES: usize = 2000;

/// Reads the file at a path, and returns some of what it found as text.
pub type Parser = fn(&Path) -> Result<String>;
/// Makes a damaged copy of a file.
type Damage = fn(&[u8], &mut ChaCha8Rng) -> Vec<u8>;

/// A good file and the parser that reads it.
pub struct Case {
    /// The file's name. The files of one test share a folder, and may refer to each other.
    name: &'static str,
    good: Vec<u8>,
    parser: Parser,
    /// The parser's result for the good file must contain this text.
    expected: &'static str,
    damage: Damage,
}

impl Case {
    /// Makes a case in whose good file the parser must find the word "house".
    pub fn new(name: &'static str, good: impl Into<Vec<u8>>, parser: Parser) -> Self {
        Self { name, good: good.into(), parser, expected: "house", damage: damage_bytes }
    }

    pub fn expecting(self, expected: &'static str) -> Self {
        Self { expected, ..self }
    }

    /// Damages the XML inside the zip archive. Damage to the archive itself seldom gets past its checksums.
    pub fn damaged_inside(self) -> Self {
        Self { damage: damage_inside_zip, ..self }
    }

    /// Runs the case in `folder`, and describes its first failure if there is one. The good file must be
    /// there, and is overwritten with the damaged copies.
    fn first_failure(&self, folder: &Path, rounds: usize) -> Option<String> {
        let path = folder.join(self.name);
        match (self.parser)(&path) {
            Ok(found) if found.contains(self.expected) => {}
            other => return Some(format!("{}: the good file gives {other:?}", self.name)),
        }

        let mut random = ChaCha8Rng::seed_from_u64(crc32fast::hash(self.name.as_bytes()).into());
        for round in 0..rounds {
            let damaged = (self.damage)(&self.good, &mut random);
            fs::write(&path, &damaged).unwrap();
            if catch_unwind(AssertUnwindSafe(|| (self.parser)(&path))).is_err() {
                let shown = damaged[..damaged.len().min(SHOWN_BYTES)].escape_ascii();
                return Some(format!("{}: round {round} panics on {shown}", self.name));
            }
        }
        None
    }
}

/// Writes all good files into a new folder, and then damages one at a time.
pub fn fuzz(cases: &[Case]) {
    let rounds =
        std::env::var("LEXFILL_FUZZ_ROUNDS").map_or(DEFAULT_ROUNDS, |rounds| rounds.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let write_good_file = |case: &Case| fs::write(folder.path().join(case.name), &case.good).unwrap();
    for case in cases {
        write_good_file(case);
    }

    let mut failures = Vec::new();
    for case in cases {
        failures.extend(case.first_failure(folder.path(), rounds));
        write_good_file(case);
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
