//! The commands, run as users run them. One binary, so that the demo model is trained once.

mod augment;
mod demo;
mod harness;
mod oov;
mod real_data;
mod safety;
mod train;
mod translate;
