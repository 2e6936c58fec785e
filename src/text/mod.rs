//! Small functions on words, tokens and numbers that the other folders share.
//!
//! None of them needs a model or a language's name. Where one is for particular languages, as
//! [`fold_turkic`] is, the caller chooses it. `spelling.rs` folds case and looks at a word's capital, ending
//! and digits, `characters.rs` looks up Unicode's properties, `scripts.rs` knows how scripts are written,
//! `splitting.rs` cuts lines into tokens, `escape.rs` has Moses' escapes, `numbers.rs` prints scores as Moses
//! does, and `messages.rs` helps to word notes for the user.

mod characters;
pub mod escape;
mod messages;
mod numbers;
mod scripts;
mod spelling;
mod splitting;

pub use characters::{is_letter, is_numeric, script};
pub use messages::{counted, listed, percent};
pub use numbers::{decimal, decimals, rounded};
pub use scripts::{is_invisible, is_unspaced, mixes_scripts, visible};
pub use spelling::{capitalise, ending, fold, fold_turkic, is_capitalised, joined, same_digits};
pub use splitting::{byte_tokens, single_spaced, tokens};
