//! The limits by which several guards decide whether a target word and a source word belong together.

/// A target whose vector has a lower cosine with a source word's is no translation of that word.
pub const TRANSLATION_COSINE: f32 = 0.35;
/// A target with this [similarity](crate::learn::spelling::similarity) of spelling to a source word, on a
/// scale from 0 to 1, may be its cognate.
pub const COGNATE_SIMILARITY: f32 = 0.6;
