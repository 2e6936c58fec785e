//! From a fitted method to a space: every word's final vector, and each target's bias.

use half::f16;
use ndarray::{ArrayView2, Axis, s};
use rayon::prelude::*;

use super::bilinear;
use super::bpr::Auxiliary;
use super::mapping::{Both, Projection, least_squares};
use super::seeds::Seeds;
use super::settings::{Method, Retrieval, Settings};
use crate::error::Result;
use crate::linalg::{Matrix, OwnedCodes, narrow, nearest, normalise, rows_mut, widen};
use crate::progress::Progress;
use crate::store::Section;

const ROWS_PER_TASK: usize = 1024;
/// CSLS (Conneau et al. 2018) averages a target's cosine with this many nearest sources...
const CSLS_NEIGHBOURS: usize = 10;
/// ...among this many frequent ones, which scores no worse than all of them.
pub const CSLS_SOURCES: usize = 20_000;

pub struct Embedding {
    maps: Both<Projection>,
    pub auxiliary: Option<Auxiliary>,
    is_unit: bool,
    retrieval: Retrieval,
}

impl Embedding {
    pub fn fit(
        vectors: Both<&Matrix>,
        seeds: &Seeds,
        settings: &Settings,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (maps, auxiliary) = match settings.method {
            Method::Bilinear => (bilinear::fit(vectors, seeds, settings, progress)?, None),
            Method::Linear => (least_squares(&vectors.paired(seeds))?, None),
            Method::Bpr => {
                let auxiliary = Auxiliary::new(vectors, least_squares(&vectors.paired(seeds))?, seed);
                (auxiliary.features.clone(), Some(auxiliary))
            }
        };
        let is_unit = settings.retrieval == Retrieval::Csls || settings.method == Method::Linear;
        Ok(Self { maps, auxiliary, is_unit, retrieval: settings.retrieval })
    }

    pub fn sources(&self, vectors: &Matrix, progress: &dyn Progress) -> Section<f16> {
        progress.begin("mapping source words", vectors.nrows() as u64);
        self.embed(vectors, progress, |rows, _| self.maps.source.apply(rows))
    }

    pub fn targets(&self, vectors: &Matrix, progress: &dyn Progress) -> Section<f16> {
        progress.begin("mapping target words", vectors.nrows() as u64);
        self.embed(vectors, progress, |rows, task| {
            let mapped = self.maps.target.apply(rows);
            self.auxiliary
                .as_ref()
                .map(|auxiliary| auxiliary.classifiers(&mapped, task as u64))
                .unwrap_or(mapped)
        })
    }

    /// With it, `cosine + bias` ranks as CSLS's `2 cosine − r(target) − r(source)` does.
    pub fn bias(
        &self,
        sources: &Section<f16>,
        targets: &Section<f16>,
        progress: &dyn Progress,
    ) -> Result<Vec<f32>> {
        if self.retrieval == Retrieval::Softmax {
            return Ok(vec![0.0; targets.rows()]);
        }
        progress.begin("finding hubs", targets.rows() as u64);
        let frequent = encode(sources, sources.rows().min(CSLS_SOURCES))?;
        let no_bias = vec![0.0; frequent.scales.len()];
        let penalties = |halves: &[f16]| {
            let neighbours =
                nearest(&to_matrix(halves, targets.width()), frequent.view(), &no_bias, CSLS_NEIGHBOURS);
            progress.advance(neighbours.len() as u64);
            neighbours
                .into_iter()
                .map(|hits| -0.5 * hits.iter().map(|hit| hit.score).sum::<f32>() / hits.len() as f32)
        };
        Ok(targets.all()?.par_chunks(3 * ROWS_PER_TASK * targets.width()).flat_map_iter(penalties).collect())
    }

    fn embed(
        &self,
        vectors: &Matrix,
        progress: &dyn Progress,
        map: impl Fn(ArrayView2<'_, f32>, usize) -> Matrix + Sync,
    ) -> Section<f16> {
        let width = map(vectors.slice(s![..1, ..]), 0).ncols();
        let mut halves = vec![f16::ZERO; vectors.nrows() * width];
        let tasks = vectors.axis_chunks_iter(Axis(0), ROWS_PER_TASK).into_par_iter();
        tasks.zip(halves.par_chunks_mut(ROWS_PER_TASK * width)).enumerate().for_each(
            |(task, (rows, halves))| {
                let mut mapped = map(rows, task);
                for (row, halves) in rows_mut(&mut mapped).zip(halves.chunks_mut(width)) {
                    if self.is_unit {
                        normalise(row);
                    }
                    narrow(row, halves);
                }
                progress.advance(rows.nrows() as u64);
            },
        );
        Section::new(halves, width)
    }
}

/// The first `rows` vectors, ready to be searched.
pub fn encode(vectors: &Section<f16>, rows: usize) -> Result<OwnedCodes> {
    let (halves, width) = (vectors.all()?, vectors.width());
    Ok(OwnedCodes::new(rows, width, |row, values| widen(&halves[row * width..][..width], values)))
}

pub fn to_matrix(halves: &[f16], width: usize) -> Matrix {
    let mut values = vec![0.0; halves.len()];
    widen(halves, &mut values);
    Matrix::from_shape_vec((halves.len() / width, width), values).expect("whole rows were given")
}
