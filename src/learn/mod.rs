//! The learners that both the vectors' ensemble and the sources of options use.

pub mod lists;
pub mod ranker;
pub mod shares;
pub mod sparse;
pub mod spelling;
