//! The server from outside: over HTTP in this process, and as the real binary.
#![allow(clippy::unwrap_used)]

mod admission;
mod aliases;
mod api;
mod backups;
mod binary;
mod catch_up;
mod cli;
mod cost;
mod digests;
mod directories;
mod every_route;
mod feeds;
mod filters;
mod import;
mod items;
mod limits;
mod live;
mod my_wiki;
mod own_troubles;
mod pages;
mod pings;
mod processes;
mod released;
mod rosters;
mod search;
mod service;
mod transfer;
mod typing;
mod unread;
mod upgrading;
mod visibility;
mod waiting;
mod wikis;
