//! Nearest-neighbour search over word vectors, and the dense linear algebra that training needs.
//!
//! # One search
//!
//! Suppose that 1,000 source words (the *queries*) each need their 10 nearest among 200,000 target
//! words (the *rows*), by the dot product of vectors with 300 dimensions. Multiplying all those
//! floats would be slow, so the search finds a short list cheaply and then scores it exactly.
//!
//! Once, when the model is trained:
//!
//! 1. `sketch.rs` decides how many leading dimensions tell near rows from far ones, say 132.
//! 2. `codes.rs` quantises those dimensions of each row to 7-bit integers, its *codes*. They are
//!    stored in *panels* of 64 rows, in the order in which SIMD instructions read them.
//!
//! Then, for each search:
//!
//! 3. `nearest.rs` quantises the queries, packs them into *tiles* of 6, and shares out the work.
//! 4. `tiles.rs` multiplies one tile with one panel. Nearly all of the time is spent there.
//! 5. `pickers.rs` keeps each query's best rows (its *hits*) as the scores go by, so the full table
//!    of scores never exists. These scores are approximate, so the caller asks for about 100 hits.
//! 6. `rescore.rs` scores those hits from all 300 dimensions, which are stored as half-precision
//!    floats (`halves.rs`) or packed more tightly (`packed.rs`), and keeps the best 10.
//!
//! `cells.rs` groups similar rows, so that a search can skip the groups that are far from a query.
//! For tens of thousands of queries, `clustered.rs` lets similar queries share a short list of rows.
//! `bits.rs` is a separate search, which finds the sets that overlap most with a given one. It finds similar
//! spellings, with a word's hashed letter pairs as its set.
//!
//! # The rest
//!
//! `vector.rs`, `activation.rs`, `matrix.rs` and `decompose.rs` hold dot products, softmax, matrix
//! products, the SVD and the like.
//!
//! Only this folder knows of instruction sets, and it chooses one at run time (`simd.rs`). Work is split by
//! the size of the data, never by the number of threads, so results are the same on one thread and on many.
//! `benches/kernels.rs` times the inner loops; run it before and after changing one.

mod activation;
mod bits;
mod cells;
mod clustered;
mod codes;
mod decompose;
mod halves;
mod hit;
mod matrix;
mod nearest;
mod packed;
mod pickers;
mod rescore;
mod simd;
mod sketch;
mod tiles;
mod vector;

pub use activation::{sigmoid, sigmoids, softmax, tanh};
pub use bits::BitPlanes;
pub use cells::Cells;
pub use clustered::nearest_by_clusters;
pub use codes::{Codes, OwnedCodes};
pub use decompose::{Svd, SymmetricEigen};
pub use halves::{add_rows, dots, narrow, widen};
pub use hit::Hit;
pub use matrix::{Matrix, normalise_rows, product, product_into, row, rows_mut, select};
pub use nearest::{nearest, nearest_in_cells, roughly_nearest};
pub use packed::Packing;
pub use rescore::{SearchIndex, keep_best};
pub use simd::{prefetch, sum_lanes, vectorised};
pub use sketch::Sketch;
pub use tiles::PANEL_ROWS;
pub use vector::{add_scaled, dot, dot_of_arrays, normalise};
