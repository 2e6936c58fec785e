//! The main job as library calls: train, find, choose, augment.

pub mod augment;
pub mod choose;
pub mod export;
pub mod find;
pub mod languages;
pub mod model;
pub mod system_files;
pub mod train;
pub mod translate;
