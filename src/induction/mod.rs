//! Learning word translations from monolingual vectors and seed pairs.

pub mod accuracy;
mod bilinear;
mod bpr;
mod embedding;
mod held_out;
mod mapping;
pub mod seeds;
mod settings;
mod space;
mod train;

pub use settings::{Method, Retrieval, Settings};
pub use space::{Side, Space};
pub use train::{Report, train};
