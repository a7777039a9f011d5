//! A simulated federation on one loopback port, for the demo, the tests and the benchmarks.
//!
//! [`Sandbox`] is a handle on a shared model of the world. `serve` answers requests from that
//! model, choosing the site by the Host header, and `story` fills it with pages worth reading.

mod handle;
mod serve;
mod story;
mod world;

pub use handle::Sandbox;
pub use story::lopsided::{Lopsided, Shape};
pub use story::showcase::Showcase;
pub use world::behaviour::{Answer, Behaviour};
pub use world::drill::Drill;
pub use world::instance::{DOOMED_RELEASE, Instance};
pub use world::record::Request;
