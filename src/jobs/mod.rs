//! The commands, each as a function with a struct of settings and a result.
//!
//! A job opens the user's files, calls the folders that do the work, and writes or returns the
//! result. It never prints: `cli/` does that, and `lib.rs` lists what it may call.

// One module for each command. `experiment` is the command `run`, and `plugin` the program `lexfill-moses`.
pub mod adapt;
pub mod augment;
pub mod compare;
pub mod decode;
pub mod evaluate;
pub mod experiment;
pub mod export;
pub mod oov;
pub mod plugin;
pub mod score;
pub mod train;
pub mod translate;

// What the commands share, and the fitter:
// - `dev` reads and checks a dev set.
// - `find` finds a text's unknown words.
// - `fit` refits `scoring/weights.tsv`. It is a tool for developers, and no command.
// - `guarding` has the user's settings for the guards.
// - `links` reads the Wikipedia titles and the dictionaries of third languages that `train` can learn from.
// - `mismatch` notices a model that was trained for another system.
// - `remembered` opens a model for a system.
// - `review` makes the review sheet.
// - `scored_text` reads the translations and references of `compare`.
// - `settings_builder` builds a job's settings from keys and values.
// - `system_files` has the settings that name a system, and opens it.
pub mod dev;
pub mod find;
pub mod fit;
pub mod guarding;
pub mod links;
mod mismatch;
mod remembered;
mod review;
mod scored_text;
pub mod settings_builder;
pub mod system_files;

#[cfg(test)]
mod fuzz;
