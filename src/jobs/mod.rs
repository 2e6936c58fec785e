//! The main job as library calls: train, find, choose, augment, decode, compare.

pub mod augment;
pub mod choose;
pub mod compare;
pub mod decode;
pub mod dev;
pub mod evaluate;
pub mod experiment;
pub mod export;
pub mod find;
pub mod links;
mod lists;
mod mismatch;
pub mod model;
pub mod plugin;
mod scored_text;
pub mod system_files;
pub mod train;
pub mod translate;
