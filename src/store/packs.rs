//! A long list of byte strings, each compressed by itself, of which a job unpacks only a few.
//!
//! The list may be larger than memory. So a [`PacksWriter`] sends it to a temporary file, and a model's
//! [`Packs`] are read from its file one at a time. Each has zlib's checksum, which takes the place of the
//! model file's checksums of whole blocks.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use libdeflater::{CompressionLvl, Compressor, Decompressor};
use memmap2::Mmap;

use super::array::Array;
use super::mapping::map_file;
use super::reader::Store;
use super::section::Section;
use super::stored::Stored;
use super::writer::Sections;
use crate::error::{Error, Result};

/// On phrase tables, higher levels take twice as long and save a twentieth.
const COMPRESSION_LEVEL: i32 = 3;
/// Deflate cannot shrink bytes by more than this factor, so a greater length shows damage.
const MAX_COMPRESSION: usize = 1032;

/// Collects packs.
pub struct PacksWriter {
    file: BufWriter<File>,
    compressor: Compressor,
    ends: Vec<u64>,
    lengths: Vec<u32>,
}

impl PacksWriter {
    pub fn new() -> Result<Self> {
        Ok(Self {
            file: BufWriter::new(tempfile::tempfile().map_err(in_temporary_folder)?),
            compressor: Compressor::new(CompressionLvl::new(COMPRESSION_LEVEL).unwrap_or_default()),
            ends: Vec::new(),
            lengths: Vec::new(),
        })
    }

    /// The number of packs so far, which is the index of the next.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        let mut packed = vec![0; self.compressor.zlib_compress_bound(bytes.len())];
        let length = self.compressor.zlib_compress(bytes, &mut packed).expect("the bound leaves room");
        self.file.write_all(&packed[..length]).map_err(in_temporary_folder)?;
        self.ends.push(self.ends.last().unwrap_or(&0) + length as u64);
        self.lengths.push(bytes.len() as u32);
        Ok(())
    }

    pub fn finish(self) -> Result<Packs> {
        let file = self.file.into_inner().map_err(|error| in_temporary_folder(error.into_error()))?;
        let path = std::env::temp_dir();
        let bytes = PackedBytes::Temporary(map_file(&path, &file).map_err(in_temporary_folder)?);
        Ok(Packs { bytes, ends: self.ends.into(), lengths: self.lengths.into(), path })
    }
}

fn in_temporary_folder(error: io::Error) -> Error {
    Error::io(&std::env::temp_dir())(error)
}

/// A finished list of packs.
pub struct Packs {
    bytes: PackedBytes,
    /// The offset in `bytes` at which each pack ends.
    ends: Array<u64>,
    /// The length of each pack when it is unpacked.
    lengths: Array<u32>,
    /// The file to name if a pack is damaged.
    path: PathBuf,
}

enum PackedBytes {
    Temporary(Mmap),
    InModel(Section<u8>),
}

impl Packs {
    /// Unpacks the bytes with this index. Fails as a damaged model if there are none, or if they are wrong.
    pub fn get(&self, index: usize) -> Result<Vec<u8>> {
        let damaged = || super::model_bytes::damaged(&self.path);
        let end = *self.ends.get(index).ok_or_else(damaged)? as usize;
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize);
        let packed = match &self.bytes {
            PackedBytes::Temporary(map) => Cow::Borrowed(&map[start..end]),
            PackedBytes::InModel(section) => section.unverified(start..end),
        };

        let mut bytes = vec![0; (self.lengths[index] as usize).min(MAX_COMPRESSION * packed.len())];
        match Decompressor::new().zlib_decompress(&packed, &mut bytes) {
            Ok(length) if length == bytes.len() => Ok(bytes),
            _ => Err(damaged()),
        }
    }
}

impl Stored for Packs {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        let bytes = match &self.bytes {
            PackedBytes::Temporary(map) => map,
            PackedBytes::InModel(section) => section.unverified_view(0..section.rows()),
        };
        sections.add(&format!("{name}.bytes"), 1, bytes);
        sections.add_field(name, "ends", &self.ends);
        sections.add_field(name, "lengths", &self.lengths);
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let section: Section<u8> = store.section(&format!("{name}.bytes"))?;
        let ends: Array<u64> = store.load_field(name, "ends")?;
        let lengths: Array<u32> = store.load_field(name, "lengths")?;
        store.ensure(ends.is_sorted() && ends.len() == lengths.len())?;
        store.ensure(ends.last().map_or(0, |&end| end as usize) == section.rows())?;
        Ok(Self { bytes: PackedBytes::InModel(section), ends, lengths, path: store.path().to_owned() })
    }
}

#[cfg(test)]
mod tests {
    use super::super::layout::BLOCK_BYTES;
    use super::*;
    use crate::testing::{assert_fails, file, random_matrix};

    #[test]
    fn a_damaged_pack_is_refused_and_the_others_are_read() {
        // Random numbers hardly shrink, so the first pack fills several of the model file's blocks.
        let noise = random_matrix(1, BLOCK_BYTES, 1);
        let mut writer = PacksWriter::new().unwrap();
        writer.push(bytemuck::cast_slice(noise.as_slice().unwrap())).unwrap();
        writer.push(b"second").unwrap();
        let packs = writer.finish().unwrap();
        assert_eq!(packs.get(1).unwrap(), b"second");

        let mut sections = Sections::default();
        packs.save("packs", &mut sections);
        let mut bytes = Vec::new();
        sections.write(&mut bytes).unwrap();
        bytes[2 * BLOCK_BYTES] ^= 1;

        let loaded: Packs = Store::open(file(bytes).path()).unwrap().load("packs").unwrap();
        assert_eq!(loaded.get(1).unwrap(), b"second");
        assert_fails(loaded.get(0), "damaged");
        assert_fails(loaded.get(2), "damaged");
    }
}
