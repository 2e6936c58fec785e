//! Learning word translations from monolingual vectors, seed pairs and links.

pub mod accuracy;
mod bilinear;
pub mod bpr;
mod embedding;
mod ensemble;
mod held_out;
pub mod links;
mod mapping;
mod mutual;
pub mod seeds;
mod settings;
mod signals;
mod space;
mod subwords;
mod train;
mod vector_model;
mod wordlist;

pub use mapping::Both;
pub use settings::{Combine, Mapping, Method, Retrieval, Settings};
pub use space::{Side, Space};
pub use train::{Material, Report, train};
pub use vector_model::{DICTIONARY, Guess, VectorModel};
pub use wordlist::Wordlist;
