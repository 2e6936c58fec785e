//! Presents the results of `compare` and `run`, as tables for a terminal and as an HTML page.
//!
//! The commands fill the types of `results.rs`. `terminal.rs` prints them, and `page.rs` renders
//! them with the template `page.html`. The other files each prepare one part of the page.

mod chart;
mod curve;
mod diff;
mod overview;
mod page;
mod results;
mod sentences;
mod significance;
mod terminal;
mod words;

pub use self::page::write_page;
pub use self::results::{Comparison, ModelAccuracy, Results, Scored, SweepPoint, Titled};
