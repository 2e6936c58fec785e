//! Bilingual lexicon induction: learning word translations from two sets of monolingual word vectors.
//!
//! [`train`] takes the vectors and some *seed pairs*, which are known translations from a dictionary
//! or a phrase table. From them it learns to map both languages into one [`Space`], where a word lies
//! close to its translations. It gives a [`VectorModel`], which ranks translations for any source
//! word that has a vector. docs/induction.md describes the methods and what they achieve.
//!
//! - `mapping` and `bilinear` learn the maps, and `embedder` applies them to every word.
//! - `bpr` is the method of Wijaya et al. (2017), which also uses [`links`] and images.
//! - `ensemble`, the default method, ranks the nearest targets again by many `signals`.
//! - `held_out` and [`accuracy`] measure the result.
//!
//! Throughout, a word's *row* is its index in its vector file. Such files list the most frequent
//! words first, so a row is also a frequency rank.

pub mod accuracy;
mod bilinear;
mod both;
pub mod bpr;
mod dictionary_first;
mod embedder;
mod ensemble;
mod guess;
mod held_out;
mod hubs;
pub mod links;
mod mapping;
mod pair_list;
mod scorer;
pub mod seeds;
mod self_learning;
mod settings;
mod signals;
mod space;
mod subwords;
mod train;
mod vector_model;

pub use both::Both;
pub use guess::{DICTIONARY, Guess};
pub use pair_list::PairList;
pub use settings::{Combine, Mapping, Method, Retrieval, Settings};
pub use space::{EmbeddedWords, Space};
pub use train::{TrainingData, TrainingReport, train};
pub use vector_model::VectorModel;
