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

    /// The values of some rows, without verifying their blocks. That is for values with checksums of their
    /// own. They are copied from the file if they can be: touching a memory map loads the pages around them
    /// too, so scattered reads would bring most of a large section into memory. The rows must lie within the
    /// section.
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
