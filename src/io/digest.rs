//! Recognises a file by its content, wherever it has been copied to, and in a time that does not grow with
//! it.
//!
//! A model remembers the digests of the table and the language models that it was trained on. A job that
//! finds the same digests need not read those files again.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::UNIX_EPOCH;

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use crate::sort;

/// A file is read in at most this many pieces, which are spread evenly from its start to its end.
const MAX_PIECES: u64 = 128;
const PIECE_BYTES: u64 = 1 << 16;

/// The size of a file, or of the files in a folder, and a checksum of their content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Digest {
    pub size: u64,
    checksum: u32,
}

impl Digest {
    /// Returns `None` for a pipe, and for a file that cannot be read.
    pub fn of(path: &Path) -> Option<Self> {
        let mut files = vec![path.to_owned()];
        if let Ok(entries) = fs::read_dir(path) {
            files = entries.flatten().map(|entry| entry.path()).collect();
            sort::ascending(&mut files);
        }
        files.retain(|file| file.is_file());

        let mut hasher = Hasher::new();
        let mut size = 0;
        for file in &files {
            size += add_file(&mut hasher, file).ok()?;
        }
        (!files.is_empty()).then(|| Self { size, checksum: hasher.finalize() })
    }
}

/// Adds pieces of a file to the checksum, and returns the file's size.
fn add_file(hasher: &mut Hasher, path: &Path) -> io::Result<u64> {
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    let size = metadata.len();
    let piece_count = size.div_ceil(PIECE_BYTES).min(MAX_PIECES);
    let last_start = size.saturating_sub(PIECE_BYTES);

    let mut piece = vec![0; size.min(PIECE_BYTES) as usize];
    let mut is_text = true;
    for index in 0..piece_count {
        file.seek(SeekFrom::Start(last_start * index / (piece_count - 1).max(1)))?;
        file.read_exact(&mut piece)?;
        hasher.update(&piece);
        is_text = is_text && !piece.contains(&0);
    }

    // A compressed or binarised file changes throughout when it is made anew. But text may have been edited
    // between the pieces, so its time of modification counts too.
    if is_text && size > MAX_PIECES * PIECE_BYTES {
        let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        hasher.update(&modified.as_nanos().to_le_bytes());
    }
    Ok(size)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::file;

    #[test]
    fn any_byte_of_a_small_file_counts_and_its_name_does_not() {
        let content = vec![b'a'; 3 * PIECE_BYTES as usize + 5];
        let digest = Digest::of(file(&content).path()).unwrap();
        assert_eq!(Digest::of(file(&content).path()), Some(digest));
        for position in (0..content.len()).step_by(9999) {
            let mut changed = content.clone();
            changed[position] = b'b';
            assert_ne!(Digest::of(file(&changed).path()), Some(digest));
        }
        assert_eq!(Digest::of(Path::new("no such file")), None);
    }

    #[test]
    fn a_large_text_is_another_one_once_it_was_saved_again() {
        let text = file(vec![b'a'; (MAX_PIECES * PIECE_BYTES) as usize + 1]);
        let digest = Digest::of(text.path());
        text.as_file().set_modified(UNIX_EPOCH).unwrap();
        assert_ne!(Digest::of(text.path()), digest);
    }
}
