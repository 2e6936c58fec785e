//! Bilingual lexicon induction: learning word translations from two sets of monolingual word vectors.
//!
//! [`train`] takes the vectors and some *seed pairs*, which are known translations from a dictionary
//! or a phrase table. From them it learns to map both languages into one [`Space`], where a word lies
//! close to its translations. It gives a [`VectorModel`], which ranks translations for any source
//! word that has a vector. docs/induction.md describes the methods and what they achieve.
//!
//! - `settings` holds the choices for training, and `train` runs it.
//! - [`seeds`] finds the seed pairs, and `self_learning` adds more.
//! - `mapping` and `bilinear` learn the maps, and `embedder` applies them to every word.
//! - `embedded_words` holds the mapped vectors. `space` searches them through the `target_index`, with the
//!   penalty on `hubs`. `subwords` makes vectors for source words that have none.
//! - `bpr` is the method of Wijaya et al. (2017). It also uses images, and [`links`] through Wikipedia's
//!   titles and third languages.
//! - `ensemble`, the default method, ranks the nearest targets again by many `signals`. `dictionary_first`
//!   puts the translations from the user's dictionaries, which `pair_list` stores, ahead of its guesses.
//! - `vector_model` is the trained model. `scorer` is the part of it that depends on the method, and `guess`
//!   has the types of its questions and answers.
//! - `held_out` tests a method on seeds that it was not trained on, and [`accuracy`] has figures such as P@1.
//! - `both` is a pair of like things, one for each language.
//!
//! Throughout, a word's *row* is its index in its vector file. Such files list the most frequent
//! words first, so a row is also a frequency rank.

pub mod accuracy;
mod bilinear;
mod both;
pub mod bpr;
mod dictionary_first;
mod embedded_words;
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
mod target_index;
mod train;
mod vector_model;

pub use both::Both;
pub use embedded_words::EmbeddedWords;
pub use guess::{DICTIONARY, Guess};
pub use pair_list::PairList;
pub use settings::{Combine, Mapping, Method, Retrieval, Settings};
pub use space::Space;
pub use train::{TrainingData, TrainingReport, train};
pub use vector_model::VectorModel;
