//! Maps that carry the vectors of two languages into one space.
//!
//! Each way of fitting takes the vectors of the seed pairs, and gives a [`Projection`] for each language:
//!
//! - [`least_squares()`] and [`network()`], a neural network, map the target vectors into the source's space.
//! - [`whitened()`] maps both into a new space, by way of making each language's dimensions uncorrelated. An
//!   [`AxisOrder`] says which of the new dimensions come first. The model of `../bilinear/` is fitted on top
//!   of these maps, and `../self_learning.rs` uses them to find more seed pairs.
//!
//! `projection.rs` holds the type of a map, which is a sequence of [`Transform`]s, and [`map_to_halves`],
//! which maps many vectors into 16-bit floats. `principal_axes.rs` rotates a shared space so that its first
//! dimensions vary most, which changes no score but speeds up searches.

mod least_squares;
mod network;
mod principal_axes;
mod projection;
mod whitened;

pub use least_squares::least_squares;
pub use network::network;
pub use projection::{Projection, Transform, map_to_halves};
pub use whitened::{AxisOrder, whitened};
