//! Makes vectors for source words that the vector file lacks, from fastText's character n-grams.
//!
//! A fastText model hashes each n-gram to a bucket, and has a vector for each bucket. The sum over a
//! word's n-grams stands in for the word's vector, and is then mapped like any other source vector.

use half::f16;

use super::mapping::Projection;
use crate::error::Result;
use crate::formats::vectors::fasttext::{self, NgramHashing};
use crate::learn::spelling::LONGEST_WORD;
use crate::linalg::{Matrix, add_scaled, narrow, widen};
use crate::store::{Section, Sections, Store};

/// The source language's n-gram vectors, and the way from their sum into the shared space.
pub struct Subwords {
    hashing: NgramHashing,
    /// Each bucket's vector as fastText trained it, in half precision. A row is one bucket.
    buckets: Section<f16>,
    /// The steps that carried the vector file's source vectors into the shared space. Training starts it with
    /// those that centre and normalise, and appends those of the map once that is fitted.
    pub projection: Projection,
}

impl Subwords {
    pub fn new(ngrams: &fasttext::NgramVectors, projection: Projection) -> Self {
        let mut halves = vec![f16::ZERO; ngrams.values.len()];
        narrow(&ngrams.values, &mut halves);
        let dimension = ngrams.values.len() / ngrams.hashing.buckets;
        Self { hashing: ngrams.hashing, buckets: Section::new(halves, dimension), projection }
    }

    /// The word's vector in the shared space. It is `None` if the text is too long to be a word, or if the
    /// sum of its n-grams' vectors is zero or not finite.
    pub fn vector(&self, word: &str) -> Result<Option<Vec<f32>>> {
        if word.chars().count() > LONGEST_WORD {
            return Ok(None);
        }

        let mut sum = vec![0.0; self.buckets.width()];
        let mut ngram = vec![0.0; self.buckets.width()];
        for bucket in self.hashing.buckets_of(word.as_bytes()) {
            widen(self.buckets.row(bucket)?, &mut ngram);
            // This adds `ngram` to `sum`.
            add_scaled(&mut sum, 1.0, 1.0, &ngram);
        }
        if sum.iter().all(|&value| value == 0.0) || sum.iter().any(|value| !value.is_finite()) {
            return Ok(None);
        }

        let row = Matrix::from_shape_vec((1, sum.len()), sum).expect("one row");
        Ok(Some(self.projection.apply(row.view()).into_iter().collect()))
    }

    pub fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) -> Result<()> {
        sections.add_json(name, &self.hashing);
        sections.add(&format!("{name}.buckets"), self.buckets.width(), self.buckets.all()?);
        self.projection.save(&format!("{name}.projection"), sections);
        Ok(())
    }

    /// Loads what [`Self::save`] stored under `name`, or gives `None` if the model has no n-grams.
    /// `dimension` is that of the shared space.
    pub fn load(name: &str, store: &Store, dimension: usize) -> Result<Option<Self>> {
        if !store.has(name) {
            return Ok(None);
        }
        let hashing: NgramHashing = store.json(name)?;
        let buckets: Section<f16> = store.section(&format!("{name}.buckets"))?;
        store.ensure(hashing.buckets == buckets.rows())?;
        let projection = Projection::load(&format!("{name}.projection"), store, buckets.width(), dimension)?;
        Ok(Some(Self { hashing, buckets, projection }))
    }
}
