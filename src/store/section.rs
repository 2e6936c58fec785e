//! A large table of numbers, such as word vectors, of which a job may need only a few rows.
//!
//! A model file has a checksum for each block of its data. An `Array` has all of its blocks verified when it
//! is loaded. A [`Section`] verifies just the blocks of the rows that are asked for, so reading a row can
//! fail with the error that the model is damaged.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::layout::Element;
use super::model_bytes::ModelBytes;
use crate::error::Result;

/// This many bytes at the start of a section hold the rows of frequent words, which [`Section::copy_of_row`]
/// borrows and never copies.
const OFTEN_USED_BYTES: usize = 16 << 20;

/// Rows of numbers with one width, in memory or in a model file.
pub struct Section<T> {
    storage: Storage<T>,
    rows: usize,
    width: usize,
}

enum Storage<T> {
    /// The values were computed by this process.
    Owned(Vec<T>),
    /// The values begin `start` bytes into the data of a model file.
    InFile { model: Arc<ModelBytes>, start: usize },
}

impl<T: Element> Section<T> {
    /// Takes computed values as rows of `width`.
    pub fn new(values: Vec<T>, width: usize) -> Self {
        Self { rows: values.len() / width, width, storage: Storage::Owned(values) }
    }

    pub(super) fn in_file(model: Arc<ModelBytes>, start: usize, rows: usize, width: usize) -> Self {
        Self { storage: Storage::InFile { model, start }, rows, width }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of values in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The values of one row. `row` must be less than [`Self::rows`]; a section in a file does not check
    /// that.
    pub fn row(&self, row: usize) -> Result<&[T]> {
        self.slice(row..row + 1)
    }

    /// Like [`Self::row`], but a row beyond [`OFTEN_USED_BYTES`] is copied from the file if it can be.
    /// Touching a memory map loads the pages around the row too, so scattered rows would bring most of a
    /// large section into memory.
    pub fn copy_of_row(&self, row: usize) -> Result<Cow<'_, [T]>> {
        // This verifies the row. For a row shorter than a block, it reads the blocks from the file if it can,
        // and so does not touch the map.
        let values = self.row(row)?;
        let offset = row * size_of_val(values);
        if let Storage::InFile { model, start } = &self.storage
            && offset > OFTEN_USED_BYTES
        {
            let mut copy = vec![T::zeroed(); values.len()];
            // This declines if the file is not mapped, or once so many rows were copied that the map is
            // cheaper.
            if model.read_scattered(start + offset, bytemuck::cast_slice_mut(&mut copy)) {
                return Ok(Cow::Owned(copy));
            }
        }
        Ok(Cow::Borrowed(values))
    }

    /// The values of some rows, without verifying their blocks. That is for values with checksums of their
    /// own. They are copied from the file if they can be, for the reason given at [`Self::copy_of_row`]. The
    /// rows must lie within the section.
    pub(super) fn unverified(&self, rows: Range<usize>) -> Cow<'_, [T]> {
        let values = self.unverified_view(rows.clone());
        if let Storage::InFile { model, start } = &self.storage {
            let mut copy = vec![T::zeroed(); values.len()];
            let offset = rows.start * self.width * size_of::<T>();
            if model.read_from_file(start + offset, bytemuck::cast_slice_mut(&mut copy)) {
                return Cow::Owned(copy);
            }
        }
        Cow::Borrowed(values)
    }

    /// Like [`Self::unverified`], but never a copy.
    pub(super) fn unverified_view(&self, rows: Range<usize>) -> &[T] {
        let values = match &self.storage {
            Storage::Owned(values) => values,
            Storage::InFile { model, start } => {
                bytemuck::cast_slice(&model.data()[*start..][..self.rows * self.width * size_of::<T>()])
            }
        };
        &values[rows.start * self.width..rows.end * self.width]
    }

    /// Frees the memory that the map of the whole model file has taken so far, if the section is in a mapped
    /// file. Pages that are needed again come back from the file.
    pub fn release_pages(&self) {
        if let Storage::InFile { model, .. } = &self.storage {
            model.release_pages();
        }
    }

    /// The values of all rows, one row after another.
    pub fn all(&self) -> Result<&[T]> {
        self.slice(0..self.rows)
    }

    fn slice(&self, rows: Range<usize>) -> Result<&[T]> {
        let first = rows.start * self.width;
        let end = rows.end * self.width;
        match &self.storage {
            Storage::Owned(values) => Ok(&values[first..end]),
            Storage::InFile { model, start } => {
                let bytes = model.verified(start + first * size_of::<T>()..start + end * size_of::<T>());
                bytes.and_then(|bytes| bytemuck::try_cast_slice(bytes).ok()).ok_or_else(|| model.damaged())
            }
        }
    }
}
