//! A wiki's pages: following its sitemap, storing what is fetched, and relating pages to each
//! other.

pub(crate) mod assets;
pub(crate) mod explore;
pub(crate) mod exports;
pub(crate) mod families;
pub(crate) mod fetches;
pub(crate) mod indexes;
pub(crate) mod intake;
mod item_writes;
pub(crate) mod known;
pub(crate) mod links;
pub(crate) mod losses;
pub(crate) mod sitemaps;
pub(crate) mod space;
pub(crate) mod standing;
pub(crate) mod versions;
pub(crate) mod withholding;
