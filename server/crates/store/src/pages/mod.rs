//! A wiki's pages, kept in step with its sitemap and its readings, and how they hang together.

pub(crate) mod content;
pub(crate) mod families;
pub(crate) mod links;
pub(crate) mod readings;
pub(crate) mod sitemaps;
pub(crate) mod standing;
pub(crate) mod unlisted;
