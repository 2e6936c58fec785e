//! Presents the results of `compare` and `run`, as tables for a terminal and as an HTML page.
//!
//! The commands fill the types of `results.rs`. `terminal.rs` prints them, and `page.rs` renders them with
//! the template `page.html`. `overview.rs` sums up all comparisons, and `significance.rs` decides whether a
//! score differs from the baseline's.
//!
//! The other files prepare parts of the page: a metric's scores (`chart.rs`), a model's learning curve
//! (`curve.rs`), the sentences that changed most (`sentences.rs`), the words that differ in them (`diff.rs`),
//! and the lists of unknown words (`words.rs`).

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
pub use self::results::{Comparison, DomainChanges, ModelAccuracy, Results, Scored, SweepPoint, Titled};
