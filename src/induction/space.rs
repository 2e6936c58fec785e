//! Both languages' words in one space, where a dot product scores a translation.

use half::f16;
use rayon::prelude::*;

use super::subwords::Subwords;
use crate::support::error::Result;
use crate::support::linalg::{
    Codes, Hit, Matrix, OwnedCodes, add_scaled, dot, narrow, nearest, normalise, rows_mut, widen,
};
use crate::support::store::{Section, Sections, Store};
use crate::support::text::tokens;
use crate::support::words::Words;

pub struct Side {
    pub words: Words,
    pub vectors: Section<f16>,
}

impl Side {
    pub fn new(words: Words, vectors: &Matrix) -> Self {
        let mut halves = vec![f16::ZERO; vectors.len()];
        narrow(vectors.as_slice().expect("matrices are row-major"), &mut halves);
        Self { words, vectors: Section::new(halves, vectors.ncols()) }
    }

    pub fn vector(&self, row: usize) -> Result<Vec<f32>> {
        let mut vector = vec![0.0; self.vectors.width()];
        widen(&self.vectors.copy_of_row(row)?, &mut vector);
        Ok(vector)
    }

    pub fn select(&self, rows: impl ExactSizeIterator<Item = usize>) -> Result<Matrix> {
        let mut matrix = Matrix::zeros((rows.len(), self.vectors.width()));
        for (row, values) in rows.zip(rows_mut(&mut matrix)) {
            widen(self.vectors.row(row)?, values);
        }
        Ok(matrix)
    }

    /// The first `rows` vectors, ready to be searched.
    pub fn encode(&self, rows: usize) -> Result<OwnedCodes> {
        let (halves, width) = (self.vectors.all()?, self.vectors.width());
        Ok(OwnedCodes::new(rows.min(self.words.len()), width, |row, values| {
            widen(&halves[row * width..][..width], values)
        }))
    }

    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) -> Result<()> {
        sections.add_words(&format!("{name}.words"), &self.words);
        sections.add(&format!("{name}.vectors"), self.vectors.width(), self.vectors.all()?);
        Ok(())
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let side = Self {
            words: store.words(&format!("{name}.words"))?,
            vectors: store.section(&format!("{name}.vectors"))?,
        };
        store.ensure(side.words.len() == side.vectors.rows())?;
        Ok(side)
    }
}

/// CSLS (Conneau et al. 2018) averages a word's cosine with this many nearest of the other language.
pub const CSLS_NEIGHBOURS: usize = 10;

/// How close a target is to the frequent source words.
#[derive(Clone, Copy, Default)]
pub struct Hub {
    /// With it, `cosine + bias` ranks as CSLS's `2 cosine − r(target) − r(source)` does.
    pub bias: f32,
    /// The cosine with the nearest.
    pub nearest: f32,
}

impl Hub {
    pub fn of(nearest: &[Hit]) -> Self {
        Self {
            bias: -0.5 * nearest.iter().map(|hit| hit.score).sum::<f32>() / nearest.len() as f32,
            nearest: nearest[0].score,
        }
    }
}

pub struct Space {
    pub source: Side,
    pub target: Side,
    /// The name that a lexicon gives its candidates.
    pub signal: String,
    pub(super) subwords: Option<Subwords>,
    /// The targets once more, in the form that is searched.
    codes: Section<u8>,
    scales: Vec<f32>,
    /// For each target, its [`Hub`]; zeros without CSLS.
    pub(super) bias: Vec<f32>,
    pub(super) nearest_source: Vec<f32>,
}

/// A word's vector and its best targets, best first.
pub struct Found {
    pub vector: Vec<f32>,
    pub hits: Vec<Hit>,
}

impl Space {
    pub fn new(source: Side, target: Side, hubs: Option<&[Hub]>, signal: &str) -> Result<Self> {
        let OwnedCodes { bytes, scales } = target.encode(usize::MAX)?;
        let hub = |row| hubs.map_or(Hub::default(), |hubs| hubs[row]);
        let (bias, nearest_source) = (0..scales.len()).map(|row| (hub(row).bias, hub(row).nearest)).unzip();
        Ok(Self {
            source,
            target,
            signal: signal.to_owned(),
            subwords: None,
            codes: Section::new(bytes, 1),
            scales,
            bias,
            nearest_source,
        })
    }

    pub fn dimension(&self) -> usize {
        self.source.vectors.width()
    }

    /// Of the exact spelling, else of the most frequent one, else from the word's n-grams.
    pub fn vector(&self, word: &str) -> Result<Option<Vec<f32>>> {
        match (self.source.words.find(word), &self.subwords) {
            (Some(row), _) => self.source.vector(row).map(Some),
            (None, Some(subwords)) => subwords.vector(word),
            (None, None) => Ok(None),
        }
    }

    pub fn score(&self, vector: &[f32], target: usize) -> Result<f32> {
        Ok(dot(vector, &self.target.vector(target)?) + self.bias[target])
    }

    /// The direction of the sum of a target phrase's vectors, if all its words have one.
    pub fn direction(&self, phrase: &str) -> Result<Option<Vec<f32>>> {
        let mut sum = vec![0.0; self.dimension()];
        for word in tokens(phrase) {
            let Some(row) = self.target.words.find(word) else { return Ok(None) };
            add_scaled(&mut sum, 1.0, 1.0, &self.target.vector(row)?);
        }
        normalise(&mut sum);
        Ok(Some(sum))
    }

    /// Each word's `k` best targets; `None` for a word without a vector.
    pub fn search(&self, words: &[&str], k: usize) -> Result<Vec<Option<Found>>> {
        self.search_among(words, k, usize::MAX)
    }

    /// Among so many frequent `targets`.
    pub fn search_among(&self, words: &[&str], k: usize, targets: usize) -> Result<Vec<Option<Found>>> {
        let vectors: Vec<Option<Vec<f32>>> =
            words.par_iter().map(|word| self.vector(word)).collect::<Result<_>>()?;
        let values: Vec<f32> = vectors.iter().flatten().flatten().copied().collect();
        let queries = Matrix::from_shape_vec((values.len() / self.dimension(), self.dimension()), values)
            .expect("whole vectors were taken");
        let mut hits = self.neighbours_among(&queries, k, targets)?.into_iter();
        Ok(vectors.into_iter().map(|vector| Some(Found { vector: vector?, hits: hits.next()? })).collect())
    }

    pub fn neighbours(&self, queries: &Matrix, k: usize) -> Result<Vec<Vec<Hit>>> {
        self.neighbours_among(queries, k, usize::MAX)
    }

    fn neighbours_among(&self, queries: &Matrix, k: usize, targets: usize) -> Result<Vec<Vec<Hit>>> {
        if queries.is_empty() {
            return Ok(Vec::new());
        }
        let rescored = |(query, mut hits): (usize, Vec<Hit>)| {
            for hit in &mut hits {
                hit.score = self.score(crate::support::linalg::row(queries, query), hit.row)?;
            }
            hits.sort_unstable_by(Hit::order);
            hits.truncate(k);
            Ok(hits)
        };
        // The search's scores are slightly off, so it brings some extra rows to score exactly.
        let found = nearest(
            queries,
            Codes { bytes: self.codes.all()?, scales: &self.scales[..targets.min(self.scales.len())] },
            &self.bias[..targets.min(self.bias.len())],
            k.saturating_add(4 + k / 4),
        );
        if targets >= self.scales.len() {
            self.codes.release_once();
        }
        found.into_par_iter().enumerate().map(rescored).collect()
    }

    pub fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) -> Result<()> {
        self.source.save(&format!("{name}.source"), sections)?;
        self.target.save(&format!("{name}.target"), sections)?;
        sections.add_json(&format!("{name}.signal"), &self.signal);
        sections.add(&format!("{name}.codes"), 1, self.codes.all()?);
        for (part, values) in
            [("scales", &self.scales), ("bias", &self.bias), ("nearest_source", &self.nearest_source)]
        {
            sections.add(&format!("{name}.{part}"), 1, values);
        }
        self.subwords.iter().try_for_each(|subwords| subwords.save(&format!("{name}.subwords"), sections))
    }

    pub fn load(name: &str, store: &Store) -> Result<Self> {
        let (source, target) =
            (Side::load(&format!("{name}.source"), store)?, Side::load(&format!("{name}.target"), store)?);
        let per_target = |part: &str| {
            store
                .load::<crate::support::array::Array<f32>>(&format!("{name}.{part}"))
                .and_then(|values| store.ensure(values.len() == target.words.len()).map(|()| values.to_vec()))
        };
        let (scales, bias, nearest_source) =
            (per_target("scales")?, per_target("bias")?, per_target("nearest_source")?);
        let (codes, dimension) = (store.section(&format!("{name}.codes"))?, source.vectors.width());
        store.ensure(
            dimension == target.vectors.width()
                && codes.rows() == Codes::byte_count(target.words.len(), dimension),
        )?;
        let subwords = Subwords::load(&format!("{name}.subwords"), store, dimension)?;
        Ok(Self {
            source,
            target,
            signal: store.json(&format!("{name}.signal"))?,
            subwords,
            codes,
            scales,
            bias,
            nearest_source,
        })
    }
}
