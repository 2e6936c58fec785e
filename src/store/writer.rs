//! Collects a model's sections, and writes them as a model file (see `layout.rs`).
//!
//! The header, which comes first, describes every section. So nothing is written until all sections have been
//! added. Lists are only borrowed until then, since they may be large. Matrices and JSON are copied.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use bytemuck::Pod;
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};
use serde::Serialize;

use super::layout::{BLOCK_BYTES, CHECKSUM_SECTION, Element, FORMAT_KEY, FORMAT_VERSION};
use super::words::{Strings, Words};
use crate::linalg::Matrix;
use crate::sort;

/// The sections of a model file that is about to be written.
#[derive(Default)]
pub struct Sections<'a> {
    pending: Vec<PendingSection<'a>>,
}

struct PendingSection<'a> {
    name: String,
    /// The type of the section's elements.
    dtype: Dtype,
    /// The number of rows, and the width unless the section is a plain list.
    shape: Vec<usize>,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Sections<'a> {
    /// Adds `values` as rows of `width` values each. A width of 1 makes a plain list.
    pub fn add<T: Element>(&mut self, name: &str, width: usize, values: &'a [T]) {
        let shape = if width == 1 { vec![values.len()] } else { vec![values.len() / width, width] };
        self.push(name, T::DTYPE, shape, Cow::Borrowed(bytemuck::cast_slice(values)));
    }

    /// Adds structs whose fields all have 32 bits, as rows of `u32`. The fields may differ in type.
    pub fn add_records<T: Pod>(&mut self, name: &str, records: &'a [T]) {
        self.add::<u32>(name, size_of::<T>() / size_of::<u32>(), bytemuck::cast_slice(records));
    }

    /// Adds a copy of a small matrix.
    pub fn add_matrix(&mut self, name: &str, matrix: &Matrix) {
        let bytes = matrix.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.push(name, Dtype::F32, matrix.shape().to_vec(), bytes);
    }

    /// Adds a list of words with its index, which finds a word's row by its hash.
    pub fn add_words(&mut self, name: &str, words: &'a Words) {
        self.add_strings(name, words, words.index());
    }

    /// Adds a list of strings as three sections: their joined text, the offsets at which they end, and the
    /// `index`. That is empty for strings that are never searched.
    pub(super) fn add_strings(&mut self, name: &str, strings: &'a Strings, index: &'a [u64]) {
        self.add(&format!("{name}.text"), 1, strings.text().as_bytes());
        self.add(&format!("{name}.ends"), 1, strings.ends());
        self.add(&format!("{name}.index"), 1, index);
    }

    /// Adds settings or another small value as JSON.
    pub fn add_json(&mut self, name: &str, value: &impl Serialize) {
        let bytes = serde_json::to_vec(value).expect("plain data has a JSON form");
        self.push(name, Dtype::U8, vec![bytes.len()], Cow::Owned(bytes));
    }

    #[inline(never)]
    fn push(&mut self, name: &str, dtype: Dtype, shape: Vec<usize>, bytes: Cow<'a, [u8]>) {
        self.pending.push(PendingSection { name: name.to_owned(), dtype, shape, bytes });
    }

    /// Writes the whole model file.
    pub fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        // The widest elements come first, so that every section is aligned without padding.
        sort::by_key(&mut self.pending, |section| Reverse(section.dtype.bitsize()));

        let header = self.header()?;
        out.write_all(&header)?;
        for section in &self.pending {
            out.write_all(&section.bytes)?;
        }
        out.write_all(bytemuck::cast_slice(&self.checksums(&header)))
    }

    /// The header's bytes: its length, and then its JSON, padded so that the data is aligned.
    fn header(&self) -> io::Result<Vec<u8>> {
        let mut infos = Vec::new();
        let mut data_length = 0;
        for section in &self.pending {
            let data_offsets = (data_length, data_length + section.bytes.len());
            let info = TensorInfo { dtype: section.dtype, shape: section.shape.clone(), data_offsets };
            infos.push((section.name.clone(), info));
            data_length += section.bytes.len();
        }

        // The last section has a checksum for the header, and one for each block of the data.
        let checksum_bytes = size_of::<u32>() * (1 + data_length.div_ceil(BLOCK_BYTES));
        let data_offsets = (data_length, data_length + checksum_bytes);
        let info = TensorInfo { dtype: Dtype::U8, shape: vec![checksum_bytes], data_offsets };
        infos.push((CHECKSUM_SECTION.to_owned(), info));

        let version = HashMap::from([(FORMAT_KEY.to_owned(), FORMAT_VERSION.to_string())]);
        let metadata = Metadata::new(Some(version), infos).map_err(io::Error::other)?;
        let mut json = serde_json::to_vec(&metadata)?;
        json.resize(json.len().next_multiple_of(size_of::<u64>()), b' ');
        Ok([&(json.len() as u64).to_le_bytes()[..], &json].concat())
    }

    /// The checksum of the header, and then that of each block of the data.
    fn checksums(&self, header: &[u8]) -> Vec<u32> {
        let mut checksums = vec![crc32fast::hash(header)];
        let mut hasher = crc32fast::Hasher::new();
        let mut bytes_in_block = 0;
        for section in &self.pending {
            let mut rest = &section.bytes[..];
            while !rest.is_empty() {
                let count = rest.len().min(BLOCK_BYTES - bytes_in_block);
                hasher.update(&rest[..count]);
                rest = &rest[count..];
                bytes_in_block += count;
                if bytes_in_block == BLOCK_BYTES {
                    checksums.push(std::mem::take(&mut hasher).finalize());
                    bytes_in_block = 0;
                }
            }
        }
        if bytes_in_block > 0 {
            checksums.push(hasher.finalize());
        }
        checksums
    }
}
