//! Learning word translations from monolingual vectors, seed pairs and links.

pub mod accuracy;
mod bilinear;
pub mod bpr;
mod embedding;
mod ensemble;
mod held_out;
mod inducer;
pub mod links;
mod mapping;
mod mutual;
pub mod seeds;
mod settings;
mod signals;
mod space;
mod subwords;
mod train;
mod wordlist;

pub use inducer::{DICTIONARY, Guess, Inducer};
pub use mapping::Both;
pub use settings::{Combine, Mapping, Method, Retrieval, Settings};
pub use space::{Side, Space};
pub use train::{Material, Report, train};
pub use wordlist::Wordlist;
