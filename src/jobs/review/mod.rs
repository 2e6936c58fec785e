//! Makes the review sheet of an augmented system.
//!
//! `augment` lists what it has offered for each word, as [`Offers`] (`offers.rs`). Before there is a
//! translation, a word's row shows the likeliest option. Once there is one, `written.rs` finds the option that
//! the decoder has chosen in each sentence, and the row shows that. `rows.rs` makes the rows, and puts first
//! those that are likeliest to hold mistakes. `formats/review/` writes the file, and reads it back.

mod offers;
mod rows;
mod written;

pub use self::offers::{Offer, Offers, WordOffers};
pub use self::rows::{Review, ReviewedWord};
