//! Reads and writes the files that users bring or edit, apart from Moses' own.
//!
//! - [`vectors`]: word vectors from word2vec, GloVe and fastText.
//! - [`dictionary`]: bilingual dictionaries and Wikipedia's links, which give seed pairs.
//! - [`terms`]: termbases, whose translations are forced on the system.
//! - [`keep`]: the list of words that are never translated.
//! - [`lexicon`]: `lexicon.tsv`, and the user's own lexicons.
//! - [`review`]: the review sheet, in which a person corrects lexfill's choices.
//! - [`sheet`]: rows and columns in text files and workbooks, which most of the above build on.
//!
//! The private modules serve those readers. `file.rs` tells whether a dictionary or a termbase is a sheet,
//! XML or gettext PO. `xml.rs` parses XML one record at a time, and `xml_entities.rs` expands its entities.
//!
//! A reader recognises a format by the file's content, never by its name. A damaged file gives an error that
//! names the file and, where possible, the line; `jobs/fuzz/` tests that no reader panics.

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
