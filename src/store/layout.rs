//! The layout of a model file, on which its writer and its reader agree.
//!
//! The file is a valid safetensors file. It holds, in this order:
//!
//! 1. The header: a length of 8 bytes, and then JSON with the format's version and with each section's
//!    name, element type, shape and place.
//! 2. The data: the sections' values, end to end.
//! 3. A last section of CRC-32 checksums: one for the header, and then one for each *block* of the data.
//!    Blocks have a fixed size and ignore the bounds of sections.

use bytemuck::Pod;
use half::f16;
use safetensors::Dtype;

/// The header holds the format's version under this key, which also marks the file as a lexfill model.
pub const FORMAT_KEY: &str = "lexfill_format";
/// The version that is written. Format 2 has the same layout as format 1, but more sections. When a model of
/// format 1 is loaded, some of the missing content is learned again. It does without the rest, such as what
/// frames and composed phrases need. Format 3 may pack its vectors, and has the offsets of strings in 32 bits.
pub const FORMAT_VERSION: u32 = 3;
/// The name of the section that holds the checksums.
pub const CHECKSUM_SECTION: &str = "checksums";
/// A block has this many bytes of the data. The last one may be shorter.
pub const BLOCK_BYTES: usize = 1 << 18;

/// A type of number that a section can hold.
pub trait Element: Pod + Send + Sync {
    /// The type's name in the header.
    const DTYPE: Dtype;

    /// Whether a model may hold this value. An `f32` must be finite. This is checked for a section that is
    /// read whole, and not for one whose rows are verified only when they are used.
    fn is_valid(self) -> bool {
        true
    }
}

impl Element for u8 {
    const DTYPE: Dtype = Dtype::U8;
}

impl Element for f16 {
    const DTYPE: Dtype = Dtype::F16;
}

impl Element for u32 {
    const DTYPE: Dtype = Dtype::U32;
}

impl Element for f32 {
    const DTYPE: Dtype = Dtype::F32;

    fn is_valid(self) -> bool {
        self.is_finite()
    }
}

impl Element for u64 {
    const DTYPE: Dtype = Dtype::U64;
}
