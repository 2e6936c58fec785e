//! Moses' formats, a file each.

pub mod arpa;
pub mod corpus;
pub mod decoder;
pub mod flags;
pub mod ini;
pub mod input;
mod kenlm;
mod old_style;
mod overrides;
pub mod paths;
pub mod programs;
pub mod reordering;
mod scan;
pub mod shape;
mod steps;
pub mod survey;
pub mod system;
pub mod table;
pub mod write;
