//! When to check a site, what its answer means, and whose fault a failure is.
//!
//! No I/O: time and chance are arguments, so a simulation runs a month in a moment.

pub mod alerts;
pub mod archive;
pub mod health;
pub mod outage;
pub mod pages;
pub mod river;
pub mod rules;
pub mod schedule;
pub mod settings;
pub mod site;
pub mod spoken;
