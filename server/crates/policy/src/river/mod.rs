//! What a sitemap and a page's reading do to the river.

pub mod alias;
pub mod digest;
pub mod events;
pub mod intake;
pub mod noise;
pub mod pages;
pub mod sitemap;
