//! Both languages' words in one space, where a dot product scores a translation.

use half::f16;
use rayon::prelude::*;

use super::subwords::Subwords;
use crate::error::Result;
use crate::linalg::{
    Codes, Hit, Matrix, OwnedCodes, Sketch, add_rows, dots, narrow, nearest, normalise, rescored, row,
    rows_mut, widen,
};
use crate::store::words::Words;
use crate::store::{Section, Sections, Store};
use crate::text::tokens;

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
        self.vectors.row(row).map(widened)
    }

    /// [`Self::vector`] for one of many rows that lie all over a model file, which is left unmapped.
    pub fn scattered_vector(&self, row: usize) -> Result<Vec<f32>> {
        Ok(widened(&self.vectors.copy_of_row(row)?))
    }

    pub fn select(&self, rows: impl ExactSizeIterator<Item = usize>) -> Result<Matrix> {
        let mut matrix = Matrix::zeros((rows.len(), self.vectors.width()));
        for (row, values) in rows.zip(rows_mut(&mut matrix)) {
            widen(self.vectors.row(row)?, values);
        }
        Ok(matrix)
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

fn widened(halves: &[f16]) -> Vec<f32> {
    let mut vector = vec![0.0; halves.len()];
    widen(halves, &mut vector);
    vector
}

/// CSLS (Conneau et al. 2018) averages a word's cosine with this many nearest of the other language.
pub const CSLS_NEIGHBOURS: usize = 10;

/// For the best k, a search by leading dimensions scores 1.5 k rows exactly, and so many more.
const EXTRA_HITS: usize = 80;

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
    coded_dimensions: usize,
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
        let OwnedCodes { bytes, scales, dimensions } =
            OwnedCodes::of_halves(target.vectors.all()?, target.vectors.width(), Sketch::Fine);
        let hub = |row| hubs.map_or(Hub::default(), |hubs| hubs[row]);
        let (bias, nearest_source) = (0..scales.len()).map(|row| (hub(row).bias, hub(row).nearest)).unzip();
        Ok(Self {
            source,
            target,
            signal: signal.to_owned(),
            subwords: None,
            codes: Section::new(bytes, 1),
            coded_dimensions: dimensions,
            scales,
            bias,
            nearest_source,
        })
    }

    /// Gives some targets other hubs, and ranks again what was `found` with the old ones.
    pub(super) fn correct_hubs<'a>(
        &mut self,
        hubs: impl Iterator<Item = (usize, Hub)>,
        found: impl Iterator<Item = &'a mut Found>,
    ) {
        let old = self.bias.clone();
        hubs.for_each(|(row, hub)| (self.bias[row], self.nearest_source[row]) = (hub.bias, hub.nearest));
        for Found { hits, .. } in found {
            hits.iter_mut().for_each(|hit| hit.score += self.bias[hit.row] - old[hit.row]);
            hits.sort_unstable_by(Hit::order);
        }
    }

    pub fn dimension(&self) -> usize {
        self.source.vectors.width()
    }

    /// Of the exact spelling, else of the most frequent one, else from the word's n-grams.
    pub fn vector(&self, word: &str) -> Result<Option<Vec<f32>>> {
        match (self.source.words.find(word), &self.subwords) {
            (Some(row), _) => self.source.scattered_vector(row).map(Some),
            (None, Some(subwords)) => subwords.vector(word),
            (None, None) => Ok(None),
        }
    }

    pub fn score(&self, vector: &[f32], target: usize) -> Result<f32> {
        Ok(dots(vector, &[self.target.vectors.row(target)?])[0] + self.bias[target])
    }

    /// The direction of the sum of a target phrase's vectors, if all its words have one.
    pub fn direction(&self, phrase: &str) -> Result<Option<Vec<f32>>> {
        let mut sum = vec![0.0; self.dimension()];
        for word in tokens(phrase) {
            let Some(row) = self.target.words.find(word) else { return Ok(None) };
            add_rows(&mut sum, [(self.target.vectors.row(row)?, 1.0)].into_iter());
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
        let targets = targets.min(self.scales.len());
        let codes = Codes {
            bytes: self.codes.all()?,
            scales: &self.scales[..targets],
            dimensions: self.coded_dimensions,
        };
        // The codes' scores are off, and more so for fewer dimensions, so extra rows are scored exactly.
        let extra = if codes.dimensions < self.dimension() { EXTRA_HITS + k / 2 } else { 4 + k / 4 };
        let exact = |(query, hits): (usize, Vec<Hit>)| {
            let rows: Vec<_> =
                hits.iter().map(|hit| self.target.vectors.row(hit.row)).collect::<Result<_>>()?;
            Ok(rescored(row(queries, query), hits, &rows, |row| self.bias[row], k))
        };
        let found = nearest(queries, codes, &self.bias[..targets], k.saturating_add(extra));
        let found = found.into_par_iter().enumerate().map(exact).collect();
        if targets == self.scales.len() {
            self.release_after(queries.nrows());
        }
        found
    }

    /// Many words touch most of a model file, and the next stage of a job needs other parts of it.
    pub fn release_after(&self, words: usize) {
        const MANY: usize = 200;
        if words >= MANY {
            self.codes.release_pages();
        }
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
                .load::<crate::store::array::Array<f32>>(&format!("{name}.{part}"))
                .and_then(|values| store.ensure(values.len() == target.words.len()).map(|()| values.to_vec()))
        };
        let (scales, bias, nearest_source) =
            (per_target("scales")?, per_target("bias")?, per_target("nearest_source")?);
        let (codes, dimension) = (store.section(&format!("{name}.codes"))?, source.vectors.width());
        store.ensure(dimension == target.vectors.width())?;
        let coded_dimensions = Codes::dimensions_in(codes.rows(), target.words.len(), dimension)
            .ok_or_else(|| store.damaged())?;
        let subwords = Subwords::load(&format!("{name}.subwords"), store, dimension)?;
        Ok(Self {
            source,
            target,
            signal: store.json(&format!("{name}.signal"))?,
            subwords,
            codes,
            coded_dimensions,
            scales,
            bias,
            nearest_source,
        })
    }
}
