//! Opening, decoding and writing files, whatever they hold.

mod blocks;
mod codec;
mod folder;
mod gzip;
mod input;
mod output;
mod scratch;

mod stamp;

pub use blocks::{Block, Blocks, read_lines};
pub use codec::Codec;
pub use folder::{Folder, lock};
pub use gzip::GzipWriter;
pub use input::{Input, is_rereadable, is_stdin, require_files};
pub use output::{Output, is_same_file, protect_inputs};
pub use scratch::Scratch;
pub use stamp::Stamp;
