//! From seeds to a fitted method, and from that to every word's final vector.

use ndarray::{ArrayView2, s};
use rayon::prelude::*;

use super::bilinear;
use super::bpr::Auxiliary;
use super::mapping::{Both, Leading, Projection, Step, least_squares, map_to_halves, network, whitened};
use super::mutual::self_learn;
use super::seeds::Seeds;
use super::settings::{Mapping, Method, Retrieval, Settings};
use super::space::{CSLS_NEIGHBOURS, Hub, Side};
use crate::error::Result;
use crate::linalg::{Matrix, dot, nearest_in_groups, normalise, row, rows_mut};
use crate::progress::Progress;
use crate::store::Section;
use crate::store::words::Words;

const ROWS_PER_TASK: usize = 1024;
/// A target's nearest sources are sought among this many frequent ones, which scores no worse
/// than among all.
const CSLS_SOURCES: usize = 20_000;

/// Prepared vectors with their words.
#[derive(Clone, Copy)]
pub struct Language<'a> {
    pub words: &'a Words,
    pub vectors: &'a Matrix,
}

impl<'a> Language<'a> {
    pub fn of(vectors: &'a crate::formats::vectors::Vectors) -> Self {
        Self { words: &vectors.words, vectors: &vectors.matrix }
    }
}

impl<'a> Both<Language<'a>> {
    pub fn vectors(self) -> Both<&'a Matrix> {
        Both { source: self.source.vectors, target: self.target.vectors }
    }
}

pub struct Embedding {
    pub maps: Both<Projection>,
    pub auxiliary: Option<Auxiliary>,
    pub signal: &'static str,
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
        let grown = self_learn(vectors, seeds, settings.self_learning.unwrap_or(0).into(), progress)?;
        let (mut maps, auxiliary, signal) = match settings.method {
            Method::Ensemble | Method::Bilinear => {
                let leading = if settings.rank.is_some() { Leading::Agreeing } else { Leading::Longest };
                let start = whitened(&vectors.paired(&grown), leading)?;
                (bilinear::fit(vectors, start, seeds, settings, seed, progress)?, None, "bilinear")
            }
            Method::Linear | Method::Avgmax => (least_squares(&vectors.paired(&grown))?, None, "linear"),
            Method::Bpr => {
                let pairs = vectors.paired(&grown);
                let maps = if settings.mapping == Mapping::Network {
                    network(&pairs, seed, progress)?
                } else {
                    least_squares(&pairs)?
                };
                let auxiliary = Auxiliary::new(vectors, maps, seed);
                (auxiliary.features.clone(), Some(auxiliary), "bpr")
            }
        };
        let is_unit = settings.retrieval == Retrieval::Csls || signal == "linear";
        if is_unit && auxiliary.is_none() {
            maps = Both { source: maps.source.fused(), target: maps.target.fused() };
        }
        if signal == "bilinear" {
            maps = maps.with_principal_axes(vectors)?;
        }
        maps.source.steps.extend(is_unit.then_some(Step::Normalise));
        Ok(Self { maps, auxiliary, signal, is_unit, retrieval: settings.retrieval })
    }

    /// The source words of some `rows`, or else all.
    pub fn sources(&self, language: Language<'_>, rows: Option<&[usize]>, progress: &dyn Progress) -> Side {
        embed(language, rows, "mapping source words", progress, |vectors, _| self.maps.source.apply(vectors))
    }

    pub fn targets(&self, language: Language<'_>, rows: Option<&[usize]>, progress: &dyn Progress) -> Side {
        embed(language, rows, "mapping target words", progress, |vectors, task| {
            let mapped = self.maps.target.apply(vectors);
            let mut mapped = self
                .auxiliary
                .as_ref()
                .map(|auxiliary| auxiliary.classifiers(&mapped, task as u64))
                .unwrap_or(mapped);
            rows_mut(&mut mapped).filter(|_| self.is_unit).for_each(normalise);
            mapped
        })
    }

    /// For these `rows` of `targets`; `None` without CSLS.
    pub fn hubs(
        &self,
        sources: Language<'_>,
        targets: &Side,
        rows: &[usize],
        progress: &dyn Progress,
    ) -> Result<Option<Vec<Hub>>> {
        if self.retrieval == Retrieval::Softmax {
            return Ok(None);
        }
        let frequent: Vec<usize> = (0..CSLS_SOURCES.min(sources.words.len())).collect();
        let frequent = self.maps.source.candidates(sources.vectors, &frequent);
        progress.begin("finding hubs", rows.len() as u64);
        let vectors = |places: &[usize]| targets.select(places.iter().map(|&at| rows[at]));
        let hub = |hits: Vec<_>| Hub::of(&hits);
        let mut hubs = nearest_in_groups(rows.len(), vectors, &frequent, CSLS_NEIGHBOURS, hub)?;
        // Of the rarer source words, the one that is spelled the same is the likeliest to be nearest.
        let meet_twins = |(rows, hubs): (&[usize], &mut [Hub])| {
            let twin = |(at, &row)| Some((at, sources.words.find(targets.words.get(row))?));
            let (places, twins): (Vec<usize>, Vec<usize>) = rows.iter().enumerate().filter_map(twin).unzip();
            let (twins, vectors) = (
                self.maps.source.apply_to(sources.vectors, &twins),
                targets.select(places.iter().map(|&at| rows[at]))?,
            );
            for (nth, &at) in places.iter().enumerate() {
                hubs[at].nearest = hubs[at].nearest.max(dot(row(&twins, nth), row(&vectors, nth)));
            }
            progress.advance(rows.len() as u64);
            Ok(())
        };
        rows.par_chunks(ROWS_PER_TASK)
            .zip(hubs.par_chunks_mut(ROWS_PER_TASK))
            .try_for_each(meet_twins)
            .map(|()| Some(hubs))
    }
}

fn embed(
    language: Language<'_>,
    rows: Option<&[usize]>,
    task: &str,
    progress: &dyn Progress,
    map: impl Fn(ArrayView2<'_, f32>, usize) -> Matrix + Sync,
) -> Side {
    let (all, vectors) = (Vec::from_iter(0..language.words.len()), language.vectors);
    progress.begin(task, rows.unwrap_or(&all).len() as u64);
    let width = map(vectors.slice(s![..1, ..]), 0).ncols();
    let halves = map_to_halves(vectors, rows.unwrap_or(&all), width, |vectors, task| {
        progress.advance(vectors.nrows() as u64);
        map(vectors, task)
    });
    let words = rows.map_or_else(
        || language.words.clone(),
        |rows| rows.iter().map(|&row| language.words.get(row)).collect(),
    );
    Side { words, vectors: Section::new(halves, width) }
}
