//! Everything that knows of Moses: reading a system, writing an augmented one, and decoding.
//!
//! [`ini`] parses a moses.ini, and [`system`] finds the tables and language models that it names.
//! [`survey`] reads those once, to learn which words the system knows. [`input`] splits a text into the
//! words that Moses looks up. [`options`] gives candidates the decoder's scores, and [`write`](mod@write)
//! puts them into tables or markup. [`decoder`] translates without Moses, and [`programs`] runs Moses
//! itself.
//!
//! | Other module | What it does |
//! |---|---|
//! | `old_style` | Reads and edits inis from before Moses 2.0 |
//! | `flags`, `overrides` | Parse Moses' command line, and apply it to an ini |
//! | `paths` | Finds the files that an ini names, and rewrites their paths |
//! | `steps` | Works out from `[mapping]` which tables are on which decoding path |
//! | `table_feature` | Describes a phrase table as the ini does: its file, weights and table limit |
//! | `table_weights` | Scores entries by the main table's weights, and fills a new option's columns |
//! | `table`, `shape` | Parse one line of a phrase table, and describe the format of all its lines |
//! | `scan`, `scan_lines` | Read a text phrase table for the survey |
//! | `gather` | Holds the entries that a survey keeps beside the vocabulary |
//! | `excerpt` | Writes the table's lines that a model keeps, and reads them in place of the table |
//! | `language_models` | Opens the language models that count, and reads their words |
//! | `binary_tables` | Finds out which words binarised tables lack |
//! | `reordering` | Handles a lexicalised reordering table, and its lines for new pairs |
//! | `word_pairs` | Knows which target words a system has seen side by side |
//! | `corpus` | Indexes the input text, to tell whether it contains a phrase |
//! | `counts` | Counts a text's words, and records their neighbours |
//! | `preparation` | Notices a text that was not prepared as the training data was |
//! | `sanitise` | Escapes the parts of an input line that Moses cannot read |
//! | `nbest_merger` | Merges the scores of the plug-in's tables into the main table's in an n-best list |

mod binary_tables;
pub mod corpus;
pub mod counts;
pub mod decoder;
pub mod excerpt;
pub mod flags;
pub mod gather;
pub mod ini;
pub mod input;
mod language_models;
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
pub mod segmentation;
pub mod shape;
mod steps;
pub mod survey;
pub mod system;
pub mod table;
pub mod table_feature;
pub mod table_weights;
pub mod word_pairs;
pub mod write;
