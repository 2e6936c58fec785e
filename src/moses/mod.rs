//! Moses' formats, a file each.

pub mod arpa;
pub mod corpus;
pub mod escape;
pub mod flags;
pub mod ini;
pub mod input;
mod old_style;
pub mod programs;
pub mod reordering;
mod scan;
pub mod shape;
pub mod survey;
pub mod system;
pub mod table;
