//! The crawl's decisions: when to check a site, what its answer means, and whose fault a failure
//! is.
//!
//! This crate does no I/O. Time and randomness are arguments, so a simulation can run a month in a
//! moment.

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
