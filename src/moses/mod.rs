//! Everything that knows of Moses: reading a system, writing an augmented one, and decoding.
//!
//! [`ini`] parses a moses.ini, and [`system`] finds the tables and language models that it names.
//! [`survey`] reads those once, to learn which words the system knows. [`input`] splits a text into the
//! words that Moses looks up. [`options`] gives candidates the decoder's scores, and [`write`](mod@write)
//! puts them into tables or markup. [`decoder`] translates without Moses, and [`programs`] runs Moses
//! itself.

mod binary_tables;
pub mod corpus;
pub mod counts;
pub mod decoder;
pub mod flags;
pub mod gather;
pub mod ini;
pub mod input;
pub mod nbest_merger;
mod old_style;
pub mod options;
mod overrides;
pub mod paths;
pub mod preparation;
pub mod programs;
pub mod reordering;
mod sanitise;
mod scan;
mod scan_lines;
pub mod shape;
mod steps;
pub mod survey;
pub mod system;
pub mod table;
mod table_feature;
pub mod table_weights;
pub mod word_pairs;
pub mod write;
