//! Tributary's database: the entities and every query, for SQLite and PostgreSQL alike.
//!
//! [`Store`] reads. Every change goes through a [`Tx`], and only one `Tx` is open at a time across
//! all processes, so sequence numbers are in commit order and a read-then-write is never overtaken.

mod db;
pub mod entities;
mod operations;
mod pages;
mod queue;
mod readers;
mod river;
mod rosters;
mod search;
mod sites;

pub use db::{Error, Location, Partial, Result, Store, Tx};
pub use entities::{
    Alert, Asset, FarmSample, Figures, HubNotification, Incident, Item, Job, Lease, Page,
    PeerGroup, Population, Reader, Roster, RosterVersion, Sample, StateChange, Trouble, Version,
};
pub use operations::access::Preference;
pub use operations::history::{Activity, Census};
pub use operations::mass_failures::Remnant;
pub use operations::troubles::Troubles;
pub use pages::assets::{AssetOutcome, ServedPicture};
pub use pages::explore::Taken;
pub use pages::exports::ExportedPage;
pub use pages::families::{Family, Fork};
pub use pages::fetches::{Fetched, PageChange};
pub use pages::links::{Backlinks, Held};
pub use pages::sitemaps::Listing;
pub use pages::space::Space;
pub use pages::standing::{Counted, Standing};
pub use pages::versions::PageText;
pub use pages::withholding::WithheldPage;
pub use queue::jobs::JobName;
pub use queue::leasing::{Leased, Work};
pub use queue::load::Demand;
pub use river::filter::Filter;
pub use river::items::position_before;
pub use river::live::Versions;
pub use river::row::RiverItem;
pub use river::tallies::{Brief, SessionSize};
pub use rosters::local::{Creation, RosterEdit};
pub use rosters::neighbours::Tie;
pub use rosters::wiki::FetchedRoster;
pub use search::finding::{FoundPage, Ranked};
pub use sites::adding::{Added, NewSite};
pub use sites::aliases::Alias;
pub use sites::exports::Extent;
pub use sites::farm_figures::{FarmFigures, FarmFilter, FarmOrder, MOST_FARMS_SAMPLED};
pub use sites::instances::SoftwareCount;
pub use sites::intervals::BANDS;
pub use sites::lists::{ListedWiki, SiteFilter, SiteOrder};
pub use sites::site_events::{SiteEvent, SiteEventFilter};
pub use sites::wikis::{Sought, WikiCard, WikiOrder};
