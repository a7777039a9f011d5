//! When to check a site, what its answer means, and whose fault a failure is.
//!
//! No I/O: time and chance are arguments, so a simulation runs a month in a moment.

pub mod alias;
pub mod farm;
pub mod guard;
pub mod health;
pub mod incident;
pub mod pages;
pub mod replay;
mod rhythm;
pub mod river;
pub mod schedule;
pub mod settings;
pub mod slots;
pub mod spoken;

pub use rhythm::Rhythm;
