//! The server: command line, settings, routes, feeds, sign-in and wiring.

// Leptos's view types nest deeply.
#![recursion_limit = "256"]

mod admission;
mod api;
mod assets;
mod cache;
pub mod cli;
mod commands;
mod connections;
pub mod context;
mod curator;
mod demo;
pub mod failure;
mod feeds;
mod greeting;
mod limits;
mod live;
pub mod logging;
pub mod operator;
mod page;
mod pictures;
mod pinger;
mod prepared;
#[cfg(test)]
mod properties;
mod reader;
pub mod rosters;
mod routes;
pub mod scope;
pub mod service;
pub mod settings;
mod status;
pub mod visitor;
