//! A trained model: both languages' words in one space, where a dot product scores a translation.

use half::f16;
use rayon::prelude::*;

use crate::error::Result;
use crate::lexicon::Candidate;
use crate::linalg::{Codes, Hit, Matrix, dot, nearest, product_into, row, rows_mut, sigmoid, softmax, widen};
use crate::store::{Section, Sections, Store};
use crate::words::Words;

/// Probabilities are shares of at least this many best targets.
pub(super) const SHORTLIST: usize = 64;
/// The frequent source words that an inverse probability is normalised over.
const RIVAL_SOURCES: usize = 2000;

pub struct Side {
    pub words: Words,
    pub vectors: Section<f16>,
}

impl Side {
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

pub struct Space {
    pub source: Side,
    pub target: Side,
    /// The targets once more, in the form that is searched.
    pub(super) codes: Section<u8>,
    pub(super) scales: Vec<f32>,
    /// Added to each target's score: CSLS's penalty, or zero.
    pub(super) bias: Vec<f32>,
    /// Scores are multiplied by this before a softmax.
    pub(super) sharpness: f32,
    /// The method, as a lexicon's signal.
    pub(super) signal: String,
    /// The source rows that had a seed, in order.
    pub(super) seeded: Vec<u32>,
}

impl Space {
    pub fn dimension(&self) -> usize {
        self.source.vectors.width()
    }

    pub fn was_seed(&self, source_row: usize) -> bool {
        self.seeded.binary_search(&(source_row as u32)).is_ok()
    }

    /// The `k` best targets of each query, best first.
    pub fn neighbours(&self, queries: &Matrix, k: usize) -> Result<Vec<Vec<Hit>>> {
        if queries.is_empty() {
            return Ok(Vec::new());
        }
        let targets = Codes { bytes: self.codes.all()?, scales: &self.scales };
        let rescored = |(query, mut hits): (usize, Vec<Hit>)| {
            let vectors = self.target.select(hits.iter().map(|hit| hit.row))?;
            for (at, hit) in hits.iter_mut().enumerate() {
                hit.score = dot(row(queries, query), row(&vectors, at)) + self.bias[hit.row];
            }
            hits.sort_unstable_by(Hit::order);
            hits.truncate(k);
            Ok(hits)
        };
        // The search's scores are slightly off, so it brings some extra rows to score exactly.
        nearest(queries, targets, &self.bias, k.saturating_add(12 + k / 8))
            .into_par_iter()
            .enumerate()
            .map(rescored)
            .collect()
    }

    /// Each word's `k` best translations among those that `is_offered`; none without a vector.
    pub fn translate(
        &self,
        words: &[&str],
        k: usize,
        is_offered: fn(&str) -> bool,
    ) -> Result<Vec<Vec<Candidate>>> {
        let found: Vec<(usize, usize)> = words
            .iter()
            .enumerate()
            .filter_map(|(at, word)| Some((at, self.source.words.find(word)?)))
            .collect();
        let queries = self.source.select(found.iter().map(|&(_, row)| row))?;
        let rivals = self.source.select(0..RIVAL_SOURCES.min(self.source.words.len()))?;
        let shortlists = self.neighbours(&queries, k.saturating_add(4).max(SHORTLIST))?;
        let candidates = |(&(at, source), mut hits): (&(usize, usize), Vec<Hit>)| {
            hits.retain(|hit| is_offered(self.target.words.get(hit.row)));
            let mut probabilities: Vec<f32> = hits.iter().map(|hit| hit.score * self.sharpness).collect();
            softmax(&mut probabilities);
            hits.truncate(k);
            let inverses = self.inverses(source, &hits, &rivals)?;
            let candidate = |((hit, probability), inverse): ((&Hit, f32), f32)| Candidate {
                inverse,
                ..Candidate::new(self.target.words.get(hit.row), probability, &self.signal)
            };
            Ok((at, hits.iter().zip(probabilities).zip(inverses).map(candidate).collect()))
        };
        let mut translations = vec![Vec::new(); words.len()];
        for (at, candidates) in
            found.par_iter().zip(shortlists).map(candidates).collect::<Result<Vec<_>>>()?
        {
            translations[at] = candidates;
        }
        Ok(translations)
    }

    /// p(source | target) for each hit, among the rivals and this source.
    fn inverses(&self, source: usize, hits: &[Hit], rivals: &Matrix) -> Result<Vec<f32>> {
        let targets = self.target.select(hits.iter().map(|hit| hit.row))? * self.sharpness;
        let mut scores = Matrix::zeros((hits.len(), rivals.nrows()));
        product_into(targets.view(), rivals.t(), scores.view_mut());
        let inverse = |(scores, hit): (&mut [f32], &Hit)| {
            if let Some(itself) = scores.get_mut(source) {
                *itself = f32::MIN;
            }
            sigmoid((hit.score - self.bias[hit.row]) * self.sharpness - softmax(scores)).max(1e-30)
        };
        Ok(rows_mut(&mut scores).zip(hits).map(inverse).collect())
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) -> Result<()> {
        self.source.save("space.source", sections)?;
        self.target.save("space.target", sections)?;
        sections.add("space.codes", 1, self.codes.all()?);
        sections.add("space.scales", 1, &self.scales);
        sections.add("space.bias", 1, &self.bias);
        sections.add("space.seeded", 1, &self.seeded);
        sections.add_json("space.scoring", &(&self.signal, self.sharpness));
        Ok(())
    }

    pub fn load(store: &Store) -> Result<Self> {
        let (signal, sharpness) = store.json("space.scoring")?;
        let (source, target) = (Side::load("space.source", store)?, Side::load("space.target", store)?);
        let (codes, scales) = (store.section("space.codes")?, store.vec("space.scales")?);
        let space = Self {
            source,
            target,
            codes,
            scales,
            bias: store.vec("space.bias")?,
            sharpness,
            signal,
            seeded: store.vec("space.seeded")?,
        };
        let (targets, dimension) = (space.target.words.len(), space.target.vectors.width());
        store.ensure(
            space.bias.len() == targets && space.scales.len() == targets && space.dimension() == dimension,
        )?;
        store.ensure(space.codes.rows() == Codes::byte_count(targets, dimension))?;
        Ok(space)
    }
}
