//! Writes and reads model files, whatever the model holds.
//!
//! A model file is a set of named *sections*, each an array or a JSON value, in the safetensors layout.
//! Arrays are used just as they are stored, so even a large model opens at once if its file is mapped into
//! memory. A program asks for that with [`map_models`] (`mapping.rs`), and can learn from
//! [`check_mapped_models`] whether a mapped file was overwritten meanwhile. Without mapping, the file is
//! copied into memory.
//!
//! - To write a file, add sections to a [`Sections`]. To read one, open a [`Store`] and ask it for
//!   sections by name. `layout.rs` describes the bytes, and `model_bytes.rs` verifies their checksums.
//! - A type that implements [`Stored`] saves itself as one or more sections. For a struct,
//!   `stored!(Endings { rules, counts })` implements it: saved as "endings", the struct gets the
//!   sections "endings.rules" and "endings.counts".
//! - The fields of such a struct are flat collections that work alike in memory and in a file:
//!   `array.rs` for numbers, `words.rs` for strings and `runs.rs` for lists of lists. In place of a
//!   hash map, sorted hashes are searched with `buckets.rs` and `filter.rs`. Small values of any shape go in
//!   [`Json`].
//! - `packs.rs` holds a long list of compressed byte strings, of which a job unpacks a few.
//! - A [`Section`] is for a large table of which a job needs few rows: it verifies only the checksums of the
//!   rows that are read.

pub mod array;
pub mod buckets;
pub mod filter;
mod layout;
mod mapping;
mod model_bytes;
pub mod packs;
mod reader;
pub mod runs;
mod section;
mod stored;
pub mod words;
mod writer;

pub use mapping::{check_mapped_models, map_file, map_models};
pub use reader::Store;
pub use section::Section;
pub(crate) use stored::stored;
pub use stored::{Json, Stored};
pub use writer::Sections;

#[cfg(test)]
mod tests {
    use super::layout::BLOCK_BYTES;
    use super::*;
    use crate::error::Result;
    use crate::store::words::Words;
    use crate::testing::{assert_fails, file, gzipped};

    /// Returns a model file with two words, and with the `numbers` in rows of one.
    fn saved(numbers: &[f32]) -> Vec<u8> {
        let words: Words = ["eins", "zwölf"].into_iter().collect();
        let mut sections = Sections::default();
        sections.add_words("words", &words);
        sections.add("numbers", 1, numbers);
        let mut bytes = Vec::new();
        sections.write(&mut bytes).unwrap();
        bytes
    }

    /// Reads the second word and all numbers back.
    fn loaded(bytes: &[u8]) -> Result<(String, Vec<f32>)> {
        let store = Store::open(file(bytes).path())?;
        Ok((store.words("words")?.get(1).to_owned(), store.section("numbers")?.all()?.to_vec()))
    }

    #[test]
    fn sections_come_back_plain_or_gzipped() {
        let bytes = saved(&[1.5, -2.0]);
        assert_eq!(loaded(&bytes).unwrap(), ("zwölf".into(), vec![1.5, -2.0]));
        assert_eq!(loaded(&gzipped(&bytes)).unwrap(), loaded(&bytes).unwrap());
        assert_eq!(
            safetensors::SafeTensors::deserialize(&bytes).unwrap().tensor("numbers").unwrap().shape(),
            [2]
        );
    }

    #[test]
    fn every_cut_and_every_changed_byte_is_refused() {
        let bytes = saved(&[1.5, -2.0]);
        for position in 0..bytes.len() {
            assert!(loaded(&bytes[..position]).is_err(), "cut at {position}");
            let mut changed = bytes.clone();
            changed[position] ^= 1;
            assert!(loaded(&changed).is_err(), "byte {position}");
        }
    }

    #[test]
    fn a_section_keeps_its_values_when_its_unmapped_file_is_overwritten() {
        let model = file(saved(&vec![1.5; BLOCK_BYTES]));
        let numbers = Store::open(model.path()).unwrap().section::<f32>("numbers").unwrap();
        std::fs::write(model.path(), saved(&[2.0])).unwrap();
        assert_eq!(numbers.row(BLOCK_BYTES - 1).unwrap(), [1.5]);
    }

    #[test]
    fn a_block_is_checked_when_it_is_used() {
        // At four bytes each, the numbers fill four blocks. The damage lies two blocks away from row 3.
        let mut bytes = saved(&vec![1.0; BLOCK_BYTES]);
        bytes[2 * BLOCK_BYTES + 1000] ^= 1;
        let numbers = Store::open(file(bytes).path()).unwrap().section::<f32>("numbers").unwrap();
        assert_eq!(numbers.row(3).unwrap(), [1.0]);
        assert_fails(numbers.all(), "damaged");
    }
}
