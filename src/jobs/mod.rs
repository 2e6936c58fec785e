//! The commands, each as a function with a struct of settings and a result.
//!
//! A job opens the user's files, calls the folders that do the work, and writes or returns the
//! result. It never prints: `cli/` does that, and `lib.rs` lists what it may call.

// One module for each command.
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

// Settings and stages that the commands use.
pub mod dev;
pub mod find;
pub mod fit;
pub mod guarding;
pub mod links;
mod mismatch;
mod scored_text;
pub mod settings_builder;
pub mod system_files;

#[cfg(test)]
mod fuzz;
