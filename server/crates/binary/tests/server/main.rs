//! The server from outside: over HTTP in this process, and as the real binary.
#![allow(clippy::unwrap_used)]

mod admission;
mod aliases;
mod api;
mod backups;
mod binary;
mod cli;
mod cost;
mod directories;
mod every_route;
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
mod visibility;
mod waiting;
