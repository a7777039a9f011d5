//! The command line, the settings, and HTTP: thin routes over the `service` crate.

// Leptos's view types nest deeply.
#![recursion_limit = "256"]

pub mod cli;
pub mod http;
pub mod routes;
pub mod settings;
pub mod state;
mod views;
