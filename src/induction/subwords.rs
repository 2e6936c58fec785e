//! Vectors for source words without a row, from fastText's character n-grams.

use half::f16;

use super::mapping::Projection;
use crate::error::Result;
use crate::formats::vectors::fasttext::{self, Hashing};
use crate::learn::spelling::LONGEST_WORD;
use crate::linalg::{Matrix, add_scaled, narrow, widen};
use crate::store::{Section, Sections, Store};

pub struct Subwords {
    hashing: Hashing,
    buckets: Section<f16>,
    /// All that was done to the other source vectors.
    pub projection: Projection,
}

impl Subwords {
    pub fn new(read: &fasttext::Subwords, projection: Projection) -> Self {
        let mut halves = vec![f16::ZERO; read.values.len()];
        narrow(&read.values, &mut halves);
        Self {
            hashing: read.hashing,
            buckets: Section::new(halves, read.values.len() / read.hashing.buckets),
            projection,
        }
    }

    pub fn vector(&self, word: &str) -> Result<Option<Vec<f32>>> {
        let is_word = word.chars().count() <= LONGEST_WORD;
        let (mut sum, mut ngram) = (vec![0.0; self.buckets.width()], vec![0.0; self.buckets.width()]);
        for bucket in if is_word { self.hashing.buckets_of(word.as_bytes()) } else { Vec::new() } {
            widen(self.buckets.row(bucket)?, &mut ngram);
            add_scaled(&mut sum, 1.0, 1.0, &ngram);
        }
        let is_usable = sum.iter().any(|&value| value != 0.0) && sum.iter().all(|value| value.is_finite());
        let row = Matrix::from_shape_vec((1, sum.len()), sum).expect("one row");
        Ok(is_usable.then(|| self.projection.apply(row.view()).into_iter().collect()))
    }

    pub fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) -> Result<()> {
        sections.add_json(name, &self.hashing);
        sections.add(&format!("{name}.buckets"), self.buckets.width(), self.buckets.all()?);
        self.projection.save(&format!("{name}.projection"), sections);
        Ok(())
    }

    pub fn load(name: &str, store: &Store, dimension: usize) -> Result<Option<Self>> {
        if !store.has(name) {
            return Ok(None);
        }
        let (hashing, buckets): (Hashing, Section<f16>) =
            (store.json(name)?, store.section(&format!("{name}.buckets"))?);
        store.ensure(hashing.buckets == buckets.rows())?;
        let projection = Projection::load(&format!("{name}.projection"), store, buckets.width(), dimension)?;
        Ok(Some(Self { hashing, buckets, projection }))
    }
}
