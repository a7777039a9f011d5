//! What Tributary does for whoever asks, with typed errors. It knows no HTTP and no HTML.

pub mod account;
mod base;
pub mod dashboard;
pub mod feeds;
pub mod live;
pub mod pages;
pub mod river;
pub mod rosters;
mod services;
pub mod sites;
pub mod status;
pub mod wiki_site;

pub use base::{
    Base, Error, ErrorKind, Line, Operator, Permit, Result, Secret, Settings, Viewer, Visitor,
};
pub use services::Services;
