//! Opens a model file, and gives out its sections by name.
//!
//! The methods here mirror those in `writer.rs`: `matrix` reads what `add_matrix` has added, and so on. No
//! value is copied, except into a matrix or from JSON. A section that is missing, has the wrong type or fails
//! a check always gives the same error: the model is damaged.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};

use bytemuck::Pod;
use bytes::Bytes;
use foldhash::HashSet;
use safetensors::Dtype;
use safetensors::tensor::Metadata;
use serde::de::DeserializeOwned;

use super::array::Array;
use super::layout::{CHECKSUM_SECTION, Element, FORMAT_KEY, FORMAT_VERSION};
use super::model_bytes::ModelBytes;
use super::runs::are_run_ends;
use super::section::Section;
use super::words::{Strings, Words};
use crate::error::{Error, Result};
use crate::linalg::Matrix;

/// An open model file. What is read from it stays valid after the `Store` is dropped.
pub struct Store {
    model: Arc<ModelBytes>,
    /// The version of the file's format.
    pub version: u32,
    header: Metadata,
    /// The names of the sections that nothing has asked for yet.
    unread: Mutex<HashSet<String>>,
}

/// Where a section lies in the file's data, and which shape it has.
struct Placement {
    bytes: Range<usize>,
    rows: usize,
    width: usize,
}

/// A range of a model's data whose checksums are verified, and which keeps the model in memory.
struct SharedRange {
    model: Arc<ModelBytes>,
    range: Range<usize>,
}

impl AsRef<[u8]> for SharedRange {
    fn as_ref(&self) -> &[u8] {
        &self.model.data()[self.range.clone()]
    }
}

struct WholeFile(Arc<ModelBytes>);

impl AsRef<[u8]> for WholeFile {
    fn as_ref(&self) -> &[u8] {
        self.0.content()
    }
}

impl Store {
    /// Maps the file if the program has asked for that (see `mapping.rs`) and the file is neither compressed
    /// nor a stream. Otherwise it is copied into memory. A file of a newer format is refused.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(ModelBytes::open(path)?)
    }

    /// Opens a copy of what [`Self::bytes_of_file`] has given. `path` only serves for errors.
    pub fn copy_of(path: &Path, content: &[u8]) -> Result<Self> {
        Self::new(ModelBytes::copy_of(path, content)?)
    }

    /// The whole file, which this keeps in memory.
    pub fn bytes_of_file(&self) -> Bytes {
        Bytes::from_owner(WholeFile(Arc::clone(&self.model)))
    }

    fn new((model, header): (ModelBytes, Metadata)) -> Result<Self> {
        let version = header.metadata().as_ref().and_then(|keys| keys.get(FORMAT_KEY)?.parse::<u32>().ok());
        let version = version.ok_or_else(|| model.damaged())?;
        if version > FORMAT_VERSION {
            let problem =
                format!("the model has format {version}, but this lexfill reads up to {FORMAT_VERSION}");
            return Err(Error::in_file(&model.path, problem, "install a newer lexfill"));
        }

        let unread = header.offset_keys().into_iter().filter(|name| name != CHECKSUM_SECTION).collect();
        Ok(Self { model: Arc::new(model), version, header, unread: Mutex::new(unread) })
    }

    pub(super) fn path(&self) -> &Path {
        &self.model.path
    }

    /// Whether the file has a section with exactly this name.
    pub fn has(&self, name: &str) -> bool {
        self.header.info(name).is_some()
    }

    /// Whether the file has a section with this name, or sections below it such as `name.ends`.
    pub fn has_below(&self, name: &str) -> bool {
        self.header.offset_keys().iter().any(|section| is_at_or_below(section, name))
    }

    /// Counts the section with this name, and those below it, as read.
    pub(super) fn skip(&self, name: &str) {
        if let Ok(mut unread) = self.unread.lock() {
            unread.retain(|section| !is_at_or_below(section, name));
        }
    }

    /// A section whose rows are verified against their checksums only when they are used.
    pub fn section<T: Element>(&self, name: &str) -> Result<Section<T>> {
        let Placement { bytes, rows, width } = self.locate(name, T::DTYPE)?;
        Ok(Section::in_file(Arc::clone(&self.model), bytes.start, rows, width))
    }

    /// A whole section of numbers, which is verified at once: its checksums must match, and each `f32` must
    /// be finite.
    pub(super) fn array<T: Element>(&self, name: &str) -> Result<Array<T>> {
        let array = Array::<T>::from_bytes(self.bytes(name, T::DTYPE)?).ok_or_else(|| self.damaged())?;
        // Unlike `all`, this fold has no branch, so it vectorises.
        self.ensure(array.iter().fold(true, |are_valid, value| are_valid & value.is_valid()))?;
        Ok(array)
    }

    /// A whole section of structs whose fields all have 32 bits.
    pub fn records<T: Pod>(&self, name: &str) -> Result<Array<T>> {
        Array::from_bytes(self.bytes(name, Dtype::U32)?).ok_or_else(|| self.damaged())
    }

    /// A copy of a section as a matrix.
    pub fn matrix(&self, name: &str) -> Result<Matrix> {
        let Placement { rows, width, .. } = self.locate(name, Dtype::F32)?;
        Matrix::from_shape_vec((rows, width), self.array::<f32>(name)?.to_vec()).map_err(|_| self.damaged())
    }

    /// A section that says where each of `run_count` runs ends among `item_count` items (see `runs.rs`).
    pub fn run_ends(&self, name: &str, run_count: usize, item_count: usize) -> Result<Array<u32>> {
        let run_ends = self.array::<u32>(name)?;
        self.ensure(are_run_ends(&run_ends, run_count, item_count))?;
        Ok(run_ends)
    }

    /// A list of strings. The format gives every such list a section for a search index, which may be empty.
    /// Only [`Self::words`] reads it, but it is checked for and counted as read here.
    pub fn strings(&self, name: &str) -> Result<Strings> {
        self.locate(&format!("{name}.index"), Dtype::U64)?;
        let text = self.bytes(&format!("{name}.text"), Dtype::U8)?;
        let ends_name = format!("{name}.ends");
        let string_ends = if self.version < 3 {
            // Formats 1 and 2 have the offsets in 64 bits.
            self.array::<u64>(&ends_name)?.iter().map(|&end| end as u32).collect()
        } else {
            self.array(&ends_name)?
        };
        Strings::from_parts(text, string_ends).ok_or_else(|| self.damaged())
    }

    /// A list of words with its index.
    pub fn words(&self, name: &str) -> Result<Words> {
        let strings = self.strings(name)?;
        let index = self.array(&format!("{name}.index"))?;
        Words::from_parts(strings, index).ok_or_else(|| self.damaged())
    }

    /// Parses a section that holds JSON.
    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_slice(&self.bytes(name, Dtype::U8)?).map_err(|_| self.damaged())
    }

    /// Fails as a damaged model unless a condition holds, such as that two sections have the same length.
    pub fn ensure(&self, is_consistent: bool) -> Result<()> {
        if is_consistent { Ok(()) } else { Err(self.damaged()) }
    }

    /// Fails if a section was never asked for. Loading asks for every section of a sound file. So if one is
    /// left over, the file has only a piece of some optional part: it lacks the section by which loading
    /// recognises that part.
    pub fn ensure_all_read(&self) -> Result<()> {
        self.ensure(self.unread.lock().is_ok_and(|unread| unread.is_empty()))
    }

    /// Frees the memory of a mapped file, whose pages are read again if they are needed. Loading verifies
    /// many pages that most jobs never use again.
    pub fn release_pages(&self) {
        self.model.release_pages();
    }

    /// The error for a file whose content makes no sense.
    pub fn damaged(&self) -> Error {
        self.model.damaged()
    }

    /// Finds a section, which must have the given element type, and counts it as read.
    fn locate(&self, name: &str, dtype: Dtype) -> Result<Placement> {
        let info = self.header.info(name).filter(|info| info.dtype == dtype).ok_or_else(|| self.damaged())?;
        if let Ok(mut unread) = self.unread.lock() {
            unread.remove(name);
        }

        let (start, end) = info.data_offsets;
        match info.shape[..] {
            [rows] => Ok(Placement { bytes: start..end, rows, width: 1 }),
            [rows, width] if width > 0 => Ok(Placement { bytes: start..end, rows, width }),
            _ => Err(self.damaged()),
        }
    }

    /// The verified bytes of a whole section.
    fn bytes(&self, name: &str, dtype: Dtype) -> Result<Bytes> {
        let range = self.locate(name, dtype)?.bytes;
        self.ensure(self.model.verified(range.clone()).is_some())?;
        Ok(Bytes::from_owner(SharedRange { model: Arc::clone(&self.model), range }))
    }
}

/// Whether `section` is `name` itself, or begins with `name` and a dot.
fn is_at_or_below(section: &str, name: &str) -> bool {
    section.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
