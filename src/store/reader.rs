//! Opening a model file, and checking its blocks as they are used.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use bstr::ByteSlice;
use bytes::Bytes;
use foldhash::HashSet;
use memmap2::{Mmap, MmapMut};
use rayon::prelude::*;
use safetensors::SafeTensors;
use safetensors::tensor::Metadata;
use serde::de::DeserializeOwned;

use super::{BLOCK_BYTES, CHECKSUMS, Element, FORMAT_KEY, FORMAT_VERSION, Stored, in_place};
use crate::error::{Error, Result};
use crate::io::{Input, is_rereadable};
use crate::linalg::Matrix;
use crate::store::array::Array;
use crate::store::words::{Strings, Words, are_ends};

/// The start of a section holds the frequent words' rows.
const OFTEN_USED_BYTES: usize = 16 << 20;
/// After so many, mapping is worth its memory.
const MOST_SCATTERED_READS: usize = 1 << 20;

pub struct Store {
    file: Arc<Mapped>,
    pub version: u32,
    index: Metadata,
    /// The sections that nothing has asked for yet.
    unread: Mutex<HashSet<String>>,
}

impl Store {
    /// Maps the file if the program has asked for that, and otherwise copies it into memory.
    pub fn open(path: &Path) -> Result<Self> {
        let (bytes, file) = contents(path)?;
        let (header_length, index) = SafeTensors::read_metadata(&bytes).map_err(|_| damaged(path))?;
        let data_start = size_of::<u64>() + header_length;
        let checksums_start = data_start + index.info(CHECKSUMS).ok_or_else(|| damaged(path))?.data_offsets.0;
        let checksums: Vec<u32> =
            bytes[checksums_start..].as_chunks().0.iter().map(|&sum| u32::from_le_bytes(sum)).collect();
        let blocks = (checksums_start - data_start).div_ceil(BLOCK_BYTES);
        if checksums.len() != 1 + blocks || checksums[0] != crc32fast::hash(&bytes[..data_start]) {
            return Err(damaged(path));
        }
        let version = index.metadata().as_ref().and_then(|keys| keys.get(FORMAT_KEY)?.parse::<u32>().ok());
        let version = version.ok_or_else(|| damaged(path))?;
        if version > FORMAT_VERSION {
            let problem =
                format!("the model has format {version}, but this lexfill reads up to {FORMAT_VERSION}");
            return Err(Error::in_file(path, problem, "install a newer lexfill"));
        }
        let blocks = checksums[1..].iter().map(|&checksum| (checksum, AtomicBool::new(false))).collect();
        let file = Mapped {
            path: path.to_owned(),
            file,
            bytes,
            data: data_start..checksums_start,
            blocks,
            scattered_reads: AtomicUsize::new(0),
        };
        let unread = Mutex::new(index.offset_keys().into_iter().filter(|name| name != CHECKSUMS).collect());
        Ok(Self { file: Arc::new(file), version, index, unread })
    }

    pub fn has(&self, name: &str) -> bool {
        self.index.info(name).is_some()
    }

    pub fn section<T: Element>(&self, name: &str) -> Result<Section<T>> {
        let info =
            self.index.info(name).filter(|info| info.dtype == T::DTYPE).ok_or_else(|| self.damaged())?;
        _ = self.unread.lock().map(|mut unread| unread.remove(name));
        let (rows, width) = match info.shape[..] {
            [rows] => (rows, 1),
            [rows, width] if width > 0 => (rows, width),
            _ => return Err(self.damaged()),
        };
        let values = Values::Mapped { file: Arc::clone(&self.file), start: info.data_offsets.0 };
        Ok(Section { values, rows, width })
    }

    /// Whether the file has a section of this name, or sections below it such as `name.ends`.
    pub fn has_part(&self, name: &str) -> bool {
        self.index.offset_keys().iter().any(|section| belongs_to(section, name))
    }

    /// Accepts a part that earlier releases wrote, and that nothing reads any more.
    #[allow(dead_code, reason = "`stored!` calls this once a field is retired")]
    pub fn pass_over(&self, name: &str) {
        if let Ok(mut unread) = self.unread.lock() {
            unread.retain(|section| !belongs_to(section, name));
        }
    }

    pub fn load<T: Stored>(&self, name: &str) -> Result<T> {
        T::load(name, self)
    }

    /// `None` if the file lacks it.
    pub fn optional<T: Stored>(&self, name: &str) -> Result<Option<T>> {
        self.has_part(name).then(|| self.load(name)).transpose()
    }

    /// A whole section of `E`s, checked now, as records of any type.
    pub fn array<E: Element, T: bytemuck::Pod>(&self, name: &str) -> Result<Array<T>> {
        Array::over(self.bytes::<E>(name)?).ok_or_else(|| self.damaged())
    }

    /// Of 32-bit fields.
    pub fn records<T: bytemuck::Pod>(&self, name: &str) -> Result<Array<T>> {
        self.array::<u32, T>(name)
    }

    fn bytes<E: Element>(&self, name: &str) -> Result<Bytes> {
        struct Part(Arc<Mapped>, Range<usize>);
        impl AsRef<[u8]> for Part {
            fn as_ref(&self) -> &[u8] {
                &self.0.bytes[self.1.clone()]
            }
        }
        let section = self.section::<E>(name)?;
        let values = section.all()?;
        let start = values.as_ptr().addr() - self.file.bytes.as_ptr().addr();
        Ok(Bytes::from_owner(Part(Arc::clone(&self.file), start..start + size_of_val(values))))
    }

    pub fn matrix(&self, name: &str) -> Result<Matrix> {
        let section = self.section::<f32>(name)?;
        Matrix::from_shape_vec((section.rows, section.width), self.load::<Array<f32>>(name)?.to_vec())
            .map_err(|_| self.damaged())
    }

    /// Where each of `runs` runs ends among `items` items.
    pub fn ends(&self, name: &str, runs: usize, items: usize) -> Result<Array<u32>> {
        let ends: Array<u32> = self.load(name)?;
        self.ensure(are_ends(&ends, runs, items)).map(|()| ends)
    }

    pub fn strings(&self, name: &str) -> Result<Strings> {
        self.section::<u64>(&format!("{name}.index"))?;
        let (text, ends) = (self.bytes::<u8>(&format!("{name}.text"))?, self.load(&format!("{name}.ends"))?);
        Strings::from_parts(text, ends).ok_or_else(|| self.damaged())
    }

    pub fn words(&self, name: &str) -> Result<Words> {
        Words::from_parts(self.strings(name)?, self.load(&format!("{name}.index"))?)
            .ok_or_else(|| self.damaged())
    }

    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_slice(self.section(name)?.all()?).map_err(|_| self.damaged())
    }

    /// For readers to state what must hold between sections.
    pub fn ensure(&self, is_consistent: bool) -> Result<()> {
        if is_consistent { Ok(()) } else { Err(self.damaged()) }
    }

    /// A section that is left over has lost the one that it belongs to.
    pub fn ensure_all_read(&self) -> Result<()> {
        self.ensure(self.unread.lock().is_ok_and(|unread| unread.is_empty()))
    }

    /// Opening has checked pages that most jobs never look at again.
    pub fn release_pages(&self) {
        self.file.release();
    }

    pub fn damaged(&self) -> Error {
        damaged(&self.file.path)
    }
}

fn belongs_to(section: &str, part: &str) -> bool {
    section.strip_prefix(part).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Rows of numbers, in memory or in a model file.
pub struct Section<T> {
    values: Values<T>,
    rows: usize,
    width: usize,
}

enum Values<T> {
    Owned(Vec<T>),
    Mapped { file: Arc<Mapped>, start: usize },
}

impl<T: Element> Section<T> {
    pub fn new(values: Vec<T>, width: usize) -> Self {
        Self { rows: values.len() / width, width, values: Values::Owned(values) }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn row(&self, row: usize) -> Result<&[T]> {
        self.slice(row..row + 1)
    }

    /// Like [`Self::row`]. A few rows from all over a large section would map all of it in, so they are read instead.
    pub fn copy_of_row(&self, row: usize) -> Result<Cow<'_, [T]>> {
        let (values, mut copy) = (self.row(row)?, Vec::new());
        if let Values::Mapped { file, .. } = &self.values
            && row * size_of_val(values) > OFTEN_USED_BYTES
            && file.scattered_reads.fetch_add(1, Ordering::Relaxed) < MOST_SCATTERED_READS
        {
            copy.resize(values.len(), T::zeroed());
            if file.read_past_map(
                values.as_ptr().addr() - file.bytes.as_ptr().addr(),
                bytemuck::cast_slice_mut(&mut copy),
            ) {
                return Ok(copy.into());
            }
        }
        Ok(values.into())
    }

    /// Of the whole file. Those that are needed again come back from the system's cache.
    pub fn release_pages(&self) {
        if let Values::Mapped { file, .. } = &self.values {
            file.release();
        }
    }

    pub fn all(&self) -> Result<&[T]> {
        self.slice(0..self.rows)
    }

    fn slice(&self, rows: Range<usize>) -> Result<&[T]> {
        let (first, end) = (rows.start * self.width, rows.end * self.width);
        match &self.values {
            Values::Owned(values) => Ok(&values[first..end]),
            Values::Mapped { file, start } => {
                let bytes = file.checked(start + first * size_of::<T>()..start + end * size_of::<T>());
                bytes
                    .and_then(|bytes| bytemuck::try_cast_slice(bytes).ok())
                    .ok_or_else(|| damaged(&file.path))
            }
        }
    }
}

struct Mapped {
    path: PathBuf,
    /// Unless the bytes are a copy.
    file: Option<File>,
    bytes: Mmap,
    data: Range<usize>,
    /// Each block's checksum, and whether the block was seen to have it.
    blocks: Vec<(u32, AtomicBool)>,
    scattered_reads: AtomicUsize,
}

impl Mapped {
    /// Gives back the pages that were touched so far. Those that are needed again come from the file.
    fn release(&self) {
        #[cfg(unix)]
        if self.file.is_some() {
            // SAFETY: the map is a read-only view of a file, so it has no bytes of its own to lose.
            #[allow(unsafe_code)]
            let _ = unsafe { self.bytes.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
        }
    }
    /// Where few bytes of a block are `wanted`, it is read past the map, so that the rest takes no memory.
    fn checksum(&self, block: Range<usize>, wanted: usize) -> u32 {
        let mut copy = vec![0; if wanted < block.len() { block.len() } else { 0 }];
        crc32fast::hash(if !copy.is_empty() && self.read_past_map(block.start, &mut copy) {
            &copy
        } else {
            &self.bytes[block]
        })
    }

    /// Returns whether it could.
    #[cfg_attr(not(unix), allow(unused_variables))]
    fn read_past_map(&self, start: usize, bytes: &mut [u8]) -> bool {
        #[cfg(unix)]
        if let Some(file) = &self.file {
            return std::os::unix::fs::FileExt::read_exact_at(file, bytes, start as u64).is_ok();
        }
        false
    }
    fn checked(&self, range: Range<usize>) -> Option<&[u8]> {
        let data = &self.bytes[self.data.clone()];
        let wanted = data.get(range.clone())?;
        let is_known = |block: usize| self.blocks[block].1.load(Ordering::Relaxed);
        let is_intact = |block: usize| {
            let (checksum, verified) = &self.blocks[block];
            let start = self.data.start + block * BLOCK_BYTES;
            let intact = is_known(block)
                || self.checksum(start..self.data.end.min(start + BLOCK_BYTES), wanted.len()) == *checksum;
            verified.store(intact, Ordering::Relaxed);
            intact
        };
        let blocks = range.start / BLOCK_BYTES..range.end.div_ceil(BLOCK_BYTES);
        (blocks.clone().all(is_known) || blocks.into_par_iter().all(is_intact)).then_some(wanted)
    }
}

/// The model's bytes, with their file if they are a map of it.
fn contents(path: &Path) -> Result<(Mmap, Option<File>)> {
    let mut input = Input::open(path)?;
    if !input.peek(64)?.contains_str(FORMAT_KEY) {
        return Err(Error::in_file(
            path,
            "this is not a lexfill model, or its start is damaged",
            "`lexfill train` writes models",
        ));
    }
    if is_rereadable(path) && !input.is_packed() {
        let file = File::open(path).map_err(Error::io(path))?;
        let contents = if in_place::is_allowed() {
            in_place::map(path, &file).map(|bytes| (bytes, Some(file)))
        } else {
            let length = file.metadata().map_err(Error::io(path))?.len();
            copy_of(file, length as usize).map(|bytes| (bytes, None))
        };
        return contents.map_err(Error::io(path));
    }

    let mut bytes = Vec::new();
    input.append_to(&mut bytes, usize::MAX)?;
    copy_of(&bytes[..], bytes.len()).map(|bytes| (bytes, None)).map_err(Error::io(path))
}

/// An anonymous map is aligned for any element, which a `Vec<u8>` is not.
fn copy_of(mut source: impl Read, length: usize) -> io::Result<Mmap> {
    let mut copy = MmapMut::map_anon(length)?;
    // With small pages, most of the time would go into page faults.
    #[cfg(target_os = "linux")]
    let _ = copy.advise(memmap2::Advice::HugePage);
    source.read_exact(&mut copy)?;
    copy.make_read_only()
}

fn damaged(path: &Path) -> Error {
    Error::in_file(path, "the model is damaged or cut short", "copy it again, or train it again")
}
