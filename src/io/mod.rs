//! Opening, decoding and writing files, whatever they hold.

mod blocks;
mod codec;
mod gzip;
mod input;
mod output;
pub mod sheet;

pub use blocks::{Block, Blocks, read_lines};
pub use codec::Codec;
pub use gzip::GzipWriter;
pub use input::{Input, is_rereadable, is_stdin, require_files};
pub use output::{Folder, Output, protect_inputs};
