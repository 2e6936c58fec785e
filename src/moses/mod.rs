//! Moses' formats, a file each.

pub mod arpa;
pub mod escape;
pub mod flags;
pub mod ini;
pub mod input;
pub mod reordering;
pub mod shape;
pub mod survey;
pub mod system;
pub mod table;
