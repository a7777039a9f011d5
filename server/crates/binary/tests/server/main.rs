//! The server from outside: over HTTP in this process, and as the real binary.
#![allow(clippy::unwrap_used)]

mod aliases;
mod api;
mod backups;
mod binary;
mod cli;
mod directories;
mod feeds;
mod import;
mod limits;
mod live;
mod own_troubles;
mod pages;
mod pings;
mod processes;
mod released;
mod rosters;
mod service;
mod waiting;
