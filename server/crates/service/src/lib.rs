//! Tributary's application logic, with typed errors. It knows nothing of HTTP serving or page
//! layout.

pub mod account;
mod base;
pub mod dashboard;
pub mod feeds;
pub mod live;
pub mod pages;
pub mod readers;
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
