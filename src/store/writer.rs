//! Writing a model file.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};
use serde::Serialize;

use super::{BLOCK_BYTES, CHECKSUMS, Element, FORMAT_KEY, FORMAT_VERSION};
use crate::linalg::Matrix;
use crate::store::words::{Strings, Words};

#[derive(Default)]
pub struct Sections<'a> {
    pending: Vec<Pending<'a>>,
}

struct Pending<'a> {
    name: String,
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Sections<'a> {
    /// Adds `values` as rows of `width`.
    pub fn add<T: Element>(&mut self, name: &str, width: usize, values: &'a [T]) {
        let shape = if width == 1 { vec![values.len()] } else { vec![values.len() / width, width] };
        let bytes = Cow::Borrowed(bytemuck::cast_slice(values));
        self.pending.push(Pending { name: name.to_owned(), dtype: T::DTYPE, shape, bytes });
    }

    /// Records of 32-bit fields, which may differ in type.
    pub fn add_records<T: bytemuck::Pod>(&mut self, name: &str, records: &'a [T]) {
        self.add::<u32>(name, size_of::<T>() / size_of::<u32>(), bytemuck::cast_slice(records));
    }

    /// A copy of a small matrix.
    pub fn add_matrix(&mut self, name: &str, matrix: &Matrix) {
        let bytes = matrix.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.pending.push(Pending {
            name: name.to_owned(),
            dtype: Dtype::F32,
            shape: matrix.shape().to_vec(),
            bytes,
        });
    }

    pub fn add_words(&mut self, name: &str, words: &'a Words) {
        self.add_strings(name, words, words.index());
    }

    /// Strings that are never searched have an empty `index`.
    pub fn add_strings(&mut self, name: &str, strings: &'a Strings, index: &'a [u64]) {
        let (text, ends) = strings.parts();
        self.add(&format!("{name}.text"), 1, text);
        self.add(&format!("{name}.ends"), 1, ends);
        self.add(&format!("{name}.index"), 1, index);
    }

    /// For settings and other small values.
    pub fn add_json(&mut self, name: &str, value: &impl Serialize) {
        let bytes = serde_json::to_vec(value).expect("plain data has a JSON form");
        self.pending.push(Pending {
            name: name.to_owned(),
            dtype: Dtype::U8,
            shape: vec![bytes.len()],
            bytes: bytes.into(),
        });
    }

    pub fn write(mut self, out: &mut impl Write) -> io::Result<()> {
        // Widest elements first, so that every section is aligned without padding.
        self.pending.sort_by_key(|section| Reverse(section.dtype.bitsize()));
        let header = self.header()?;
        out.write_all(&header)?;
        let mut checksums = vec![crc32fast::hash(&header)];
        let mut block = Vec::with_capacity(BLOCK_BYTES);
        for section in &self.pending {
            out.write_all(&section.bytes)?;
            let mut rest = &section.bytes[..];
            while !rest.is_empty() {
                let (taken, left) = rest.split_at(rest.len().min(BLOCK_BYTES - block.len()));
                block.extend_from_slice(taken);
                rest = left;
                if block.len() == BLOCK_BYTES {
                    checksums.push(crc32fast::hash(&block));
                    block.clear();
                }
            }
        }
        checksums.extend((!block.is_empty()).then(|| crc32fast::hash(&block)));
        out.write_all(bytemuck::cast_slice(&checksums))
    }

    fn header(&self) -> io::Result<Vec<u8>> {
        let mut index = Vec::new();
        let mut end = 0;
        for Pending { name, dtype, shape, bytes } in &self.pending {
            index.push((
                name.clone(),
                TensorInfo { dtype: *dtype, shape: shape.clone(), data_offsets: (end, end + bytes.len()) },
            ));
            end += bytes.len();
        }
        let length = size_of::<u32>() * (1 + end.div_ceil(BLOCK_BYTES));
        index.push((
            CHECKSUMS.to_owned(),
            TensorInfo { dtype: Dtype::U8, shape: vec![length], data_offsets: (end, end + length) },
        ));
        let version = HashMap::from([(FORMAT_KEY.to_owned(), FORMAT_VERSION.to_string())]);
        let mut json = serde_json::to_vec(&Metadata::new(Some(version), index).map_err(io::Error::other)?)?;
        json.resize(json.len().next_multiple_of(size_of::<u64>()), b' ');
        Ok([&(json.len() as u64).to_le_bytes()[..], &json].concat())
    }
}
