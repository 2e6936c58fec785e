//! The limits by which several guards decide whether a target word and a source word belong together.

/// If the cosine between a target and a source word in the shared space is below this, their vectors do not
/// show that one translates the other.
pub const TRANSLATION_COSINE: f32 = 0.35;
/// A target may be a source word's cognate if the [similarity](crate::learn::spelling::similarity) of their
/// romanised spellings, on a scale from 0 to 1, is at least this.
pub const COGNATE_SIMILARITY: f32 = 0.6;
