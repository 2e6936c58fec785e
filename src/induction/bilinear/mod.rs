//! The log-bilinear model of Madhyastha and España-Bonet (2017): Pr(t|s) ∝ exp(sᵀWt).
//!
//! Here s and t are the vectors of a source and a target word. The matrix W is fitted to make the seed
//! pairs likely, and is then split into a map for each language, so that sᵀWt becomes a plain dot
//! product.
//!
//! `objective` has the loss and its gradient. `proximal` minimises the loss if the settings limit or penalise
//! W's rank. A low rank gives the mapped vectors fewer dimensions, and so makes the model smaller. Otherwise
//! `stochastic` fits W at full rank, by stochastic gradient descent.

mod objective;
mod proximal;
mod stochastic;

use objective::Likelihood;

use super::both::Both;
use super::mapping::{Projection, Transform};
use super::seeds::Seeds;
use super::settings::Settings;
use crate::error::{Error, Result};
use crate::linalg::{Matrix, Svd};
use crate::progress::Progress;

/// Fitting considers only this many of the most frequent targets, and the seed words' translations.
const FREQUENT_TARGETS: usize = 50_000;
/// This is taken off each singular value of the fitted W, and values that do not exceed it are dropped.
/// Such values are rounding errors, left where fitting had shrunk a value to zero.
const ROUNDING_TRACE: f32 = 1e-3;

/// Fits W to the `seeds`, on their vectors as mapped by `start`, which has a chain of transforms for each
/// language. It returns each chain with one of W's two factors appended, so the chains give vectors with as
/// many dimensions as W has rank.
pub fn fit(
    vectors: Both<&Matrix>,
    start: Both<Projection>,
    seeds: &Seeds,
    settings: &Settings,
    random_seed: u64,
    progress: &dyn Progress,
) -> Result<Both<Projection>> {
    let target_rows = seeds.target_rows_with_frequent(FREQUENT_TARGETS.min(vectors.target.nrows()));
    // `target_rows` is sorted, and the likelihood knows each target by its index in that list.
    let index_of = |target: &usize| target_rows.partition_point(|row| row < target);
    // The likelihood takes the seed words' mapped vectors, the mapped targets indexed for a search, and each
    // seed word's translations.
    let likelihood = Likelihood::new(
        start.source.apply_to_rows(vectors.source, &seeds.source_rows()),
        start.target.search_index(vectors.target, &target_rows),
        seeds.iter().map(|(_, targets)| targets.iter().map(index_of).collect()).collect(),
    );

    // `lambda` weights a penalty on the sum of W's singular values, which lowers W's rank too.
    let max_rank = settings.rank.unwrap_or(usize::MAX).min(likelihood.dimension());
    let weights = if settings.lambda > 0.0 || max_rank < likelihood.dimension() {
        proximal::minimise(&likelihood, settings.lambda, max_rank, progress)?
    } else {
        stochastic::minimise(&likelihood, random_seed, progress)
    };

    let svd = Svd::of(weights.view())?.shrink(ROUNDING_TRACE, max_rank);
    if svd.values.is_empty() {
        return Err(Error::job(
            format!("a lambda of {} shrinks the model to nothing", settings.lambda),
            "try 0.001, or set a rank instead",
        ));
    }
    // With the left and right singular vectors U and V, and the singular values Σ: W = UΣVᵀ = (U√Σ)(V√Σ)ᵀ.
    let factor = |singular_vectors: &Matrix| Transform::Multiply(singular_vectors * &svd.values.sqrt());
    Ok(Both { source: start.source.then(factor(&svd.left)), target: start.target.then(factor(&svd.right)) })
}
