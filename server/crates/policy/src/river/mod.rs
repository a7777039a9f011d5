//! How a fetched sitemap or page changes the river.

pub mod alias;
pub mod digest;
pub mod events;
pub mod intake;
pub mod noise;
pub mod pages;
pub mod sitemap;
