//! Tributary's database: the entities and every query, for SQLite and PostgreSQL alike.
//!
//! [`Store`] reads. Every change goes through a [`Tx`], and only one `Tx` is open at a time across
//! all processes, so sequence numbers are in commit order and a read-then-write is never overtaken.

mod db;
pub mod entities;
mod operations;
mod pages;
mod queue;
mod river;
mod rosters;
mod sites;

pub use db::{Error, Location, Result, Store, Tx};
pub use entities::{
    Alert, Farm, Figures, Incident, Item, Job, Lease, Page, Ping, Population, Roster, Sample,
    StateChange, Trouble,
};
pub use operations::access::Preference;
pub use operations::history::{Activity, Census};
pub use operations::troubles::Troubles;
pub use pages::readings::{Reading, Summary};
pub use pages::sitemaps::Listing;
pub use queue::jobs::JobName;
pub use queue::leasing::{Leased, Work};
pub use queue::load::Demand;
pub use river::live::Versions;
pub use river::query::{Filter, RiverItem, Twin};
pub use rosters::wiki::RosterReading;
pub use sites::adding::{Added, NewSite};
pub use sites::aliases::Alias;
pub use sites::instances::SoftwareCount;
pub use sites::lists::{ListedWiki, SiteFilter, SiteOrder};
