//! The `augment` command: it takes a Moses system and a text, and gives the system options for the text's
//! gaps.
//!
//! `batch.rs` does that for whole files and writes a new system into a folder. `stream.rs` does it for one
//! line at a time, which its `Marker` turns into XML markup. Both use the `LexiconBuilder` of `builder.rs`,
//! which turns sentences into a lexicon.
//!
//! | File | Its job |
//! |---|---|
//! | `settings.rs` | The command's settings (`Augmenting`), and one run with them (`Augmentation`) |
//! | `choosing.rs` | The settings that decide which gaps are filled, and which options they get |
//! | `texts.rs` | Reads the texts, and counts their words |
//! | `scope.rs` | Decides whether rare words, frames and spans can get options in this job |
//! | `user_spans.rs` | Makes gaps of the words and spans that the user has given an instruction for |
//! | `competing.rs` | Adds the options of rare words, frames and spans |
//! | `built_lexicon.rs` | The finished lexicon, with the record of how each gap came by its options |
//! | `length.rs` | Refits the word penalty on a dev set, since new options change the translations' length |
//! | `dev_decoder.rs` | Measures the length of the dev set's translation, with the embedded decoder or Moses |
//! | `review.rs` | Lists what was offered for each word, for the review sheet |
//! | `tally.rs` | Counts what became of the gaps, and which of the user's rows had no effect |
//! | `term_report.rs` | Counts what became of the user's terms, and tells the user |
//! | `summary.rs` | The command's result, which prints as a summary |

mod batch;
mod builder;
mod built_lexicon;
mod choosing;
mod competing;
mod dev_decoder;
mod length;
mod review;
mod scope;
mod settings;
mod stream;
mod summary;
mod tally;
mod term_report;
mod texts;
mod user_spans;

pub use self::batch::{Extras, Outcome, augment};
pub use self::choosing::{Choosing, Fill, Selection};
pub use self::dev_decoder::QUICK_SEARCH;
pub use self::settings::{Augmentation, Augmenting};
pub use self::stream::{Marker, stream};
pub use self::summary::Augmented;
