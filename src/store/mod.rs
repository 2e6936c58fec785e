//! The model file: named sections in the safetensors layout, which are used as they are stored.
//!
//! The last section holds a CRC-32 of the header and of each block of the other sections.
//! Opening checks the length and the header; a block is checked when it is first used.

pub mod array;
pub mod buckets;
mod in_place;
mod reader;
mod stored;
pub mod words;
mod writer;

use bytemuck::Pod;
use half::f16;
pub use in_place::{check_mapped_models, map_models};
pub use reader::{Section, Store};
use safetensors::Dtype;
pub(crate) use stored::stored;
pub use stored::{Json, Stored};
pub use writer::Sections;

const FORMAT_KEY: &str = "lexfill_format";
/// Format 2 adds what format 1 left to be learned at every start.
const FORMAT_VERSION: u32 = 2;
const CHECKSUMS: &str = "checksums";
const BLOCK_BYTES: usize = 1 << 18;

/// What a section can be an array of.
pub trait Element: Pod + Send + Sync {
    const DTYPE: Dtype;

    fn is_sound(self) -> bool {
        true
    }
}

impl Element for u8 {
    const DTYPE: Dtype = Dtype::U8;
}

impl Element for f16 {
    const DTYPE: Dtype = Dtype::F16;
}

impl Element for u32 {
    const DTYPE: Dtype = Dtype::U32;
}

impl Element for f32 {
    const DTYPE: Dtype = Dtype::F32;

    fn is_sound(self) -> bool {
        self.is_finite()
    }
}

impl Element for u64 {
    const DTYPE: Dtype = Dtype::U64;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Result;
    use crate::store::words::Words;
    use crate::testing::{assert_fails, file, gzipped};

    fn saved(numbers: &[f32]) -> Vec<u8> {
        let words: Words = ["eins", "zwölf"].into_iter().collect();
        let mut sections = Sections::default();
        sections.add_words("words", &words);
        sections.add("numbers", 1, numbers);
        let mut bytes = Vec::new();
        sections.write(&mut bytes).unwrap();
        bytes
    }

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
        for at in 0..bytes.len() {
            assert!(loaded(&bytes[..at]).is_err(), "cut at {at}");
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            assert!(loaded(&changed).is_err(), "byte {at}");
        }
    }

    #[test]
    fn an_open_store_outlasts_its_file() {
        let model = file(saved(&vec![1.5; BLOCK_BYTES]));
        let numbers = Store::open(model.path()).unwrap().section::<f32>("numbers").unwrap();
        std::fs::write(model.path(), saved(&[2.0])).unwrap();
        assert_eq!(numbers.row(BLOCK_BYTES - 1).unwrap(), [1.5]);
    }

    #[test]
    fn a_block_is_checked_when_it_is_used() {
        let mut bytes = saved(&vec![1.0; BLOCK_BYTES]);
        bytes[2 * BLOCK_BYTES + 1000] ^= 1;
        let numbers = Store::open(file(bytes).path()).unwrap().section::<f32>("numbers").unwrap();
        assert_eq!(numbers.row(3).unwrap(), [1.0]);
        assert_fails(numbers.all(), "damaged");
    }
}
