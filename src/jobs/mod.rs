//! A file or a folder for each command, with its settings and its results.

pub mod augment;
pub mod compare;
pub mod decode;
pub mod dev;
pub mod evaluate;
pub mod experiment;
pub mod export;
pub mod find;
#[cfg(test)]
mod fuzz;
pub mod guarding;
pub mod links;
mod mismatch;
pub mod oov;
pub mod plugin;
pub mod score;
mod scored_text;
pub mod system_files;
mod tables;
pub mod train;
pub mod translate;
