//! Presents the results of `compare` and `run`, as tables for a terminal and as an HTML page.
//!
//! The commands fill the types of `results.rs`. A set without a reference has those of `translations.rs`
//! instead. `terminal.rs` prints them, and `page.rs` renders them with the template `page.html`, which includes
//! `translations.html` and `parts.html`. `overview.rs` sums up all comparisons, and `significance.rs` decides
//! whether a score differs from the baseline's.
//!
//! The other files prepare parts of the page: a metric's scores (`chart.rs`), a model's learning curve
//! (`curve.rs`), the sentences that changed most (`sentences.rs`), the words that differ in them (`diff.rs`),
//! the lists of unknown words (`words.rs`), and the terms obeyed (`terms.rs`).

mod chart;
mod curve;
mod diff;
mod overview;
mod page;
mod results;
mod sentences;
mod significance;
mod terminal;
mod terms;
mod translations;
mod words;

pub use self::page::write_page;
pub use self::results::{Comparison, DomainChanges, ModelAccuracy, Results, Scored, SweepPoint, Titled};
pub use self::translations::{ReviewSummary, ShownWord, SystemTranslation, Translations};
