//! The commands, run as users run them. One binary, so that the demo model is trained once.

mod augment;
mod compare;
mod decode;
mod demo;
mod fasttext;
mod floors;
mod folders;
mod glossaries;
mod harness;
mod misleading;
mod moses_settings;
mod oov;
mod oracles;
mod plugin;
mod propose;
mod real_data;
mod real_moses;
mod run;
mod safety;
mod saved_files;
mod setups;
mod signals;
mod stored;
mod train;
mod translate;
