//! What a sitemap and a page's reading do to the river.

pub mod alias;
pub mod events;
pub mod pages;
pub mod sitemap;
