//! The HTTP layer: listening, identifying clients, caching, and answering with pages or errors.

pub mod admission;
pub mod assets;
pub mod base_path;
pub mod cache;
pub mod connections;
pub mod content_policy;
pub mod context;
pub mod cookies;
pub mod cors;
pub mod curator;
pub mod download;
pub mod failure;
pub mod filters;
pub mod page;
pub mod page_path;
pub mod prepared;
pub mod routes;
pub mod spooled;
pub mod vanity;
pub mod way_back;
pub mod withheld;
