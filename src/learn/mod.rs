//! The learners that both the vectors' ensemble and the sources of options use.

pub mod lists;
pub mod ranker;
pub mod sparse;
pub mod spelling;
pub mod weighted_texts;
