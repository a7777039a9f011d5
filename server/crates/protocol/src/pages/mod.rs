//! Parses and renders a wiki's pages, and works out their history from their journals.

pub mod changes;
pub mod derived;
pub mod diff;
pub mod drawing;
pub mod handover;
mod history;
pub(crate) mod html;
pub mod journal;
pub mod lineage;
pub mod links;
pub mod markup;
mod maths;
pub mod opening;
pub mod page;
pub mod picture;
mod plugins;
pub mod published;
pub mod sessions;
pub mod sitemap;
pub mod size;
pub mod source;
pub mod story;
