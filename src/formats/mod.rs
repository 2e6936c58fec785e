//! Other people's files, and the lexicon's.

pub mod dictionary;
mod lexicon;
pub mod sheet;
pub mod vectors;
mod xml;
