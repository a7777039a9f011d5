//! The server from outside: over HTTP in this process, and as the real binary.
#![allow(clippy::unwrap_used)]

mod api;
mod backups;
mod binary;
mod cli;
mod feeds;
mod import;
mod limits;
mod live;
mod pages;
mod pings;
mod processes;
mod rosters;
mod service;
