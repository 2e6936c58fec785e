//! Reads and writes files, whatever they hold. File formats are parsed elsewhere.
//!
//! For reading, [`Input`] opens a file or standard input and decompresses it, and [`Blocks`] cuts it into
//! blocks of whole lines. [`Codec`] decodes and encodes the files of a Moses system that does not use UTF-8.
//!
//! For writing, the rule is that a failed or killed job harms nothing. An [`Output`] file appears whole or
//! not at all. An [`OutputFolder`] does the same for several files, and never replaces one that the user has
//! made or edited. A [`ScratchFolder`] holds temporary files and is removed however lexfill ends.
//!
//! [`GzipWriter`] compresses on all threads. A [`FileStamp`] tells whether a file has changed, without
//! reading it, and a [`Digest`] recognises a copy of a file. `ledger.rs` lists the files that lexfill wrote
//! into an output folder. `paths.rs` has small checks and operations on paths, such as the check that no
//! output would replace an input.

mod blocks;
mod codec;
mod digest;
mod folder;
mod gzip;
mod input;
mod ledger;
mod output;
mod paths;
mod scratch;
mod stamp;

pub use blocks::{Block, Blocks, read_lines};
pub use codec::Codec;
pub use digest::Digest;
pub use folder::OutputFolder;
pub use gzip::GzipWriter;
pub use input::Input;
pub use output::Output;
pub use paths::{is_rereadable, is_same_file, is_stdin, lock, protect_inputs, require_files};
pub use scratch::ScratchFolder;
pub use stamp::FileStamp;
