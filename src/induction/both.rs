//! A pair of like things, one for the source language and one for the target language.

/// One `T` for each language, such as the two vector files or the two maps into a shared space.
#[derive(Clone, Copy, Default)]
pub struct Both<T> {
    pub source: T,
    pub target: T,
}
