//! Holds the bytes of an open model file, and verifies their checksums as they are used.
//!
//! Opening verifies only the file's length and its header. Each block of the data (see `layout.rs`)
//! is verified when it is first asked for, so a job that uses little of a large model starts at once.
//!
//! The bytes are a private copy. They are a memory map of the file instead if the program has asked for that
//! (see `mapping.rs`), and the file is neither compressed nor a pipe. Every page of a map that is touched
//! counts as the process's memory. So small reads may bypass the map and go to the file directly.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use bstr::ByteSlice;
use memmap2::{Mmap, MmapMut};
use safetensors::SafeTensors;
use safetensors::tensor::Metadata;

use super::layout::{BLOCK_BYTES, CHECKSUM_SECTION, FORMAT_KEY};
use super::mapping;
use crate::error::{Error, Result};
use crate::io::{Input, is_rereadable};
use crate::parallel;

/// A model file has [`FORMAT_KEY`] within this many bytes of its start.
const FORMAT_KEY_WITHIN_BYTES: usize = 64;

/// The content of a model file, which all of its sections share.
pub struct ModelBytes {
    pub path: PathBuf,
    bytes: Mmap,
    /// The file that `bytes` is a map of. It is `None` if they are a copy.
    mapped_file: Option<File>,
    /// Where the data lies in `bytes`, between the header and the checksums.
    data: Range<usize>,
    /// The checksum of each block of the data.
    checksums: Vec<BlockChecksum>,
}

struct BlockChecksum {
    expected: u32,
    /// Whether the block has been seen to have this checksum.
    is_verified: AtomicBool,
}

impl ModelBytes {
    /// Opens a model file, which may be compressed, and returns it with its verified header.
    pub fn open(path: &Path) -> Result<(Self, Metadata)> {
        let (bytes, mapped_file) = map_or_copy(path)?;
        Self::new(path, bytes, mapped_file)
    }

    /// Like [`Self::open`] for the `content` of a file that is not compressed. `path` only serves for errors.
    pub fn copy_of(path: &Path, mut content: &[u8]) -> Result<(Self, Metadata)> {
        let length = content.len();
        Self::new(path, aligned_copy(&mut content, length).map_err(Error::io(path))?, None)
    }

    fn new(path: &Path, bytes: Mmap, mapped_file: Option<File>) -> Result<(Self, Metadata)> {
        let (json_length, header) = SafeTensors::read_metadata(&bytes).map_err(|_| damaged(path))?;
        // The checksums are the last section, so their offset is the length of the data before them.
        let (data_length, _) = header.info(CHECKSUM_SECTION).ok_or_else(|| damaged(path))?.data_offsets;
        // The header is the length of its JSON in 8 bytes, followed by that JSON.
        let data_start = size_of::<u64>() + json_length;
        let data = data_start..data_start + data_length;

        // The first checksum is the header's, and the others are the blocks'.
        let stored_checksums: &[[u8; 4]] = bytes[data.end..].as_chunks().0;
        if stored_checksums.len() != 1 + data_length.div_ceil(BLOCK_BYTES)
            || u32::from_le_bytes(stored_checksums[0]) != crc32fast::hash(&bytes[..data_start])
        {
            return Err(damaged(path));
        }

        let unverified =
            |&checksum| BlockChecksum { expected: u32::from_le_bytes(checksum), is_verified: false.into() };
        let checksums = stored_checksums[1..].iter().map(unverified).collect();
        let model = Self { path: path.to_owned(), bytes, mapped_file, data, checksums };
        Ok((model, header))
    }

    /// The error for a file whose content makes no sense.
    pub fn damaged(&self) -> Error {
        damaged(&self.path)
    }

    /// A range of the data. It is `None` if the range is out of bounds or one of its blocks is damaged.
    pub fn verified(&self, range: Range<usize>) -> Option<&[u8]> {
        let wanted = self.data().get(range.clone())?;
        let blocks = range.start / BLOCK_BYTES..range.end.div_ceil(BLOCK_BYTES);
        let is_intact =
            blocks.clone().all(|block| self.is_verified(block)) || self.verify_blocks(blocks, wanted.len());
        is_intact.then_some(wanted)
    }

    /// The whole file, not verified.
    pub fn content(&self) -> &[u8] {
        &self.bytes
    }

    /// All of the data. Use only ranges of it that [`Self::verified`] has accepted.
    pub fn data(&self) -> &[u8] {
        &self.bytes[self.data.clone()]
    }

    fn is_verified(&self, block: usize) -> bool {
        self.checksums[block].is_verified.load(Ordering::Relaxed)
    }

    /// Whether all these blocks match their stored checksums. The caller is about to use `wanted_bytes` bytes
    /// of them in all.
    #[cold]
    fn verify_blocks(&self, blocks: Range<usize>, wanted_bytes: usize) -> bool {
        let are_intact = parallel::map(blocks, |block| {
            let checksum = &self.checksums[block];
            let is_intact =
                self.is_verified(block) || self.checksum_of(block, wanted_bytes) == checksum.expected;
            checksum.is_verified.store(is_intact, Ordering::Relaxed);
            is_intact
        });
        !are_intact.contains(&false)
    }

    /// Computes a block's checksum. If `wanted_bytes` is less than the block's length, the block is read from
    /// the file where that is possible, and not from the map, so that its unwanted part takes no memory.
    fn checksum_of(&self, block: usize, wanted_bytes: usize) -> u32 {
        let start = block * BLOCK_BYTES;
        let bytes = &self.data()[start..self.data.len().min(start + BLOCK_BYTES)];
        if wanted_bytes < bytes.len() {
            let mut copy = vec![0; bytes.len()];
            if self.read_from_file(start, &mut copy) {
                return crc32fast::hash(&copy);
            }
        }
        crc32fast::hash(bytes)
    }

    /// Fills `buffer` with the data from `start` on, without touching the map or verifying a checksum.
    /// Returns whether it could, which it never can if the bytes are a copy or the platform is not Unix.
    #[cfg_attr(not(unix), allow(unused_variables))]
    pub fn read_from_file(&self, start: usize, buffer: &mut [u8]) -> bool {
        #[cfg(unix)]
        if let Some(file) = &self.mapped_file {
            use std::os::unix::fs::FileExt;
            return file.read_exact_at(buffer, (self.data.start + start) as u64).is_ok();
        }
        false
    }

    /// Gives the map's touched pages back to the operating system. Those that are needed again come back from
    /// the file. It does nothing if the bytes are a copy or the platform is not Unix.
    pub fn release_pages(&self) {
        #[cfg(unix)]
        if self.mapped_file.is_some() {
            // SAFETY: the map is a read-only view of a file, so it has no bytes of its own to lose.
            #[allow(unsafe_code)]
            let _ = unsafe { self.bytes.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
        }
    }
}

/// Brings a model's bytes into memory. They come with their file if they are a map of it.
fn map_or_copy(path: &Path) -> Result<(Mmap, Option<File>)> {
    let mut input = Input::open(path)?;
    if !input.peek(FORMAT_KEY_WITHIN_BYTES)?.contains_str(FORMAT_KEY) {
        let problem = "this is not a lexfill model, or its start is damaged";
        return Err(Error::in_file(path, problem, "`lexfill train` writes models"));
    }

    // A pipe or a compressed file cannot be mapped, and its length is not known in advance.
    if !is_rereadable(path) || input.is_compressed() {
        let mut bytes = Vec::new();
        input.append_to(&mut bytes, usize::MAX)?;
        let copy = aligned_copy(&mut &bytes[..], bytes.len()).map_err(Error::io(path))?;
        return Ok((copy, None));
    }

    let mut file = File::open(path).map_err(Error::io(path))?;
    if mapping::is_allowed() {
        let map = mapping::map_file(path, &file).map_err(Error::io(path))?;
        return Ok((map, Some(file)));
    }
    let length = file.metadata().map_err(Error::io(path))?.len();
    let copy = aligned_copy(&mut file, length as usize).map_err(Error::io(path))?;
    Ok((copy, None))
}

/// Reads `length` bytes into an anonymous map, which unlike a `Vec<u8>` is aligned for any element.
fn aligned_copy(source: &mut dyn Read, length: usize) -> io::Result<Mmap> {
    let mut copy = MmapMut::map_anon(length)?;
    // With small pages, most of the time would go into page faults.
    #[cfg(target_os = "linux")]
    let _ = copy.advise(memmap2::Advice::HugePage);
    source.read_exact(&mut copy)?;
    copy.make_read_only()
}

pub fn damaged(path: &Path) -> Error {
    Error::in_file(path, "the model is damaged or cut short", "copy it again, or train it again")
}
