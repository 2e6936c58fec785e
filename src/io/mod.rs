//! Opening, decoding and writing files, whatever they hold.

mod blocks;
mod gzip;
mod input;
mod output;
pub mod sheet;

pub use blocks::{Block, Blocks, read_lines};
pub use gzip::GzipWriter;
pub use input::{Input, is_rereadable, is_stdin};
pub use output::{Folder, Output, protect_inputs};
