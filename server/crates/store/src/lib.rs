//! Tributary's database: the entities and every query, for SQLite and PostgreSQL alike.
//!
//! [`Store`] reads. Every change goes through a [`Tx`], and only one `Tx` is open at a time across
//! all processes, so sequence numbers are in commit order and a read-then-write is never overtaken.

mod access;
mod aliases;
mod backup;
mod blocks;
mod clock;
mod connect;
pub mod entities;
mod errands;
mod error;
mod farm_health;
mod farms;
mod history;
mod import;
mod incidents;
mod instances;
mod items;
mod jobs;
mod leases;
mod live;
mod location;
mod new_sites;
mod outbox;
mod pages;
mod patience;
mod queue;
mod readings;
mod river;
mod rosters;
mod search;
mod site_files;
mod site_lists;
mod sites;
mod sql;
mod sweep;
mod troubles;
mod tx;

pub use access::Preference;
pub use aliases::Alias;
pub use connect::Store;
pub use entities::{
    Alert, Farm, Figures, Incident, Item, Job, Lease, Page, Ping, Population, Roster, Sample, Site,
    Spell, Trouble, site::Check,
};
pub use error::{Error, Result};
pub use farm_health::FarmSilence;
pub use history::{Activity, Census};
pub use instances::SoftwareCount;
pub use jobs::Chore;
pub use live::Versions;
pub use location::Location;
pub use new_sites::{Added, NewSite};
pub use pages::{Listing, SitemapChanges};
pub use policy::slots::Lane;
pub use queue::{Demand, Leased, Work};
pub use readings::{Digest, Reading};
pub use river::{Filter, RiverItem, Twin};
pub use rosters::RosterReading;
pub use site_lists::{ListedWiki, SiteFilter, SiteOrder};
pub use tx::Tx;
