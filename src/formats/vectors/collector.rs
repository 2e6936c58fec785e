//! Collects the rows that a parser of word vectors finds, each a word with its vector, into a matrix.
//!
//! Published files often have a few bad rows: a word that is empty or cut inside a UTF-8 character, a vector
//! of zeros, or a repeated word. These are skipped and counted, and the user gets a note. Only a collector
//! from [`RowCollector::of_all_rows`] keeps the repeats.

use std::path::Path;

use compact_str::CompactString;
use foldhash::HashSet;

use crate::error::{Error, Result};
use crate::linalg::Matrix;
use crate::progress::Progress;
use crate::store::words::Words;
use crate::text::counted;

/// A file with longer vectors is refused.
pub(super) const MAX_DIMENSION: usize = 4096;
/// A file from which more words would be kept is refused.
const MAX_WORDS: usize = 20_000_000;
/// A number in a vector must be smaller than this, or the sum of the vector's squares could overflow.
const MAX_MAGNITUDE: f32 = 1e15;
/// Room for at most this many numbers is reserved in advance, since a header's count may be false.
const MAX_RESERVED_VALUES: usize = 1 << 26;

/// Whether a number may stand in a vector: it is neither NaN nor too large.
pub(super) fn is_finite_and_bounded(value: f32) -> bool {
    value.abs() < MAX_MAGNITUDE
}

/// The rows that have been read so far.
pub(super) struct RowCollector<'a> {
    pub path: &'a Path,
    pub dimension: usize,
    /// Reading stops once this many words are kept.
    pub limit: usize,
    /// The number of rows that the file's header states, if it has one.
    pub promised_rows: Option<usize>,
    words: Vec<CompactString>,
    /// The kept words' vectors, one after the other.
    values: Vec<f32>,
    /// The kept words as a set, or `None` if a word may have several rows.
    seen: Option<HashSet<CompactString>>,
    skipped: SkippedRows,
}

/// How many rows were skipped for each reason.
#[derive(Default)]
struct SkippedRows {
    repeated_word: usize,
    unreadable_word: usize,
    zero_vector: usize,
}

impl<'a> RowCollector<'a> {
    /// Makes a collector that keeps at most `limit` rows, and of a repeated word only the first row that is
    /// not all zeros.
    pub fn of_distinct_words(path: &'a Path, limit: usize) -> Self {
        Self { limit, seen: Some(HashSet::default()), ..Self::of_all_rows(path) }
    }

    /// Makes a collector that has no `limit`, and does not skip a row for repeating a word. It suits a file
    /// with a row for each image of a word.
    pub fn of_all_rows(path: &'a Path) -> Self {
        Self {
            path,
            dimension: 0,
            limit: usize::MAX,
            promised_rows: None,
            words: Vec::new(),
            values: Vec::new(),
            seen: None,
            skipped: SkippedRows::default(),
        }
    }

    /// Sets the vectors' dimension and the header's number of rows. It must be called before the first row is
    /// added.
    pub fn begin(&mut self, dimension: usize, promised_rows: Option<usize>) {
        self.dimension = dimension;
        self.promised_rows = promised_rows;
        // A list that grows is copied again and again, while room that is never filled costs nothing.
        let expected_values = self.expected_words().saturating_mul(dimension);
        _ = self.values.try_reserve_exact(expected_values.min(MAX_RESERVED_VALUES));
    }

    /// Returns how many words will be kept if the header is right and no row is skipped, or 0 without a
    /// header.
    fn expected_words(&self) -> usize {
        self.promised_rows.unwrap_or(0).min(self.limit)
    }

    pub fn is_full(&self) -> bool {
        self.words.len() >= self.limit
    }

    /// Returns the number of rows so far, whether kept or skipped.
    pub fn rows_read(&self) -> usize {
        self.words.len()
            + self.skipped.repeated_word
            + self.skipped.unreadable_word
            + self.skipped.zero_vector
    }

    /// Keeps a row or counts it as skipped. Rows beyond the limit are ignored. `vector` must have `dimension`
    /// numbers. Fails once more than [`MAX_WORDS`] words are kept, or at once if the header shows that they
    /// would be.
    pub fn add(&mut self, word: &[u8], vector: &[f32]) -> Result<()> {
        if self.is_full() {
            return Ok(());
        }
        if self.words.len().max(self.expected_words()) > MAX_WORDS {
            let problem = format!("the file has more words than the limit of {MAX_WORDS}");
            return Err(Error::in_file(
                self.path,
                problem,
                "keep only its first rows, the most frequent words",
            ));
        }

        let word = str::from_utf8(word).unwrap_or_default();
        if word.is_empty() {
            self.skipped.unreadable_word += 1;
        } else if vector.iter().all(|&value| value == 0.0) {
            self.skipped.zero_vector += 1;
        } else if let Some(seen) = &mut self.seen
            && !seen.insert(word.into())
        {
            self.skipped.repeated_word += 1;
        } else {
            self.words.push(word.into());
            self.values.extend_from_slice(vector);
        }
        Ok(())
    }

    /// Returns the words, and a matrix with each one's vector as a row. Fails if no row was kept. The user
    /// gets a note on skipped rows, and on a wrong count in the header unless reading stopped at the limit.
    pub fn finish(self, progress: &dyn Progress) -> Result<(Words, Matrix)> {
        if self.words.is_empty() {
            return Err(Error::in_file(
                self.path,
                "the file holds no vectors",
                "check that it was copied whole",
            ));
        }

        let path = self.path.display();
        let rows_read = self.rows_read();
        if let Some(promised) = self.promised_rows
            && promised != rows_read
            && !self.is_full()
        {
            progress
                .note(&format!("{path}: the header promises {promised} rows, and the file has {rows_read}"));
        }
        for (count, reason) in [
            (self.skipped.repeated_word, "a repeated word"),
            (self.skipped.unreadable_word, "a word that is not UTF-8"),
            (self.skipped.zero_vector, "only zeros"),
        ] {
            if count > 0 {
                progress.note(&format!("{path}: skipped {} with {reason}", counted(count, "row")));
            }
        }

        let matrix = Matrix::from_shape_vec((self.words.len(), self.dimension), self.values);
        Ok((self.words.iter().collect(), matrix.expect("each word has a row")))
    }
}
