//! A wiki's pages, kept in step with its sitemap and its readings.

pub(crate) mod readings;
pub(crate) mod sitemaps;
pub(crate) mod unlisted;
