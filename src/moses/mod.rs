//! The Moses half: its formats, a file each; the augmented system's files; the embedded decoder.

pub mod corpus;
pub mod counts;
pub mod decoder;
mod defuse;
pub mod flags;
pub mod gather;
pub mod ini;
pub mod input;
pub mod nbest_folding;
mod old_style;
pub mod options;
mod overrides;
pub mod paths;
pub mod preparation;
pub mod programs;
pub mod reordering;
mod scan;
pub mod shape;
mod steps;
pub mod survey;
pub mod system;
pub mod table;
pub mod weighing;
pub mod word_pairs;
pub mod write;
