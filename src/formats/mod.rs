//! Other people's files, and the lexicon's.

pub mod dictionary;
mod file;
pub mod keep;
pub mod lexicon;
pub mod review;
pub mod sheet;
pub mod terms;
pub mod vectors;
mod xml;
mod xml_entities;
