//! Maps that carry the vectors of two languages into one space.
//!
//! Each way of fitting takes the vectors of the seed pairs, and gives a [`Projection`] for each language:
//!
//! - [`least_squares()`] and [`network()`] map the target vectors into the source's space.
//! - [`whitened()`] maps both into a new space. The bilinear model is fitted on top of its maps, and
//!   self-learning uses them to find more seed pairs.

mod least_squares;
mod network;
mod principal_axes;
mod projection;
mod whitened;

pub use least_squares::least_squares;
pub use network::network;
pub use projection::{Projection, Transform, map_to_halves};
pub use whitened::{AxisOrder, whitened};
