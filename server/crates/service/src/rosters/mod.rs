//! Rosters. A wiki's roster is fetched on the first request for it, and a local one is worked out
//! from its text.

mod curator;
mod draft;
mod for_wikis;
mod keeping;
mod local;
mod member_names;
mod naming;
mod neighbours;
mod saving;
mod wiki;

use std::{collections::HashSet, fmt, sync::Arc};

pub use model::RosterName;
use moka::future::Cache;
use protocol::{
    Slug, Timestamp, VanityHost,
    roster::{Include, Member},
    text::shorten,
};
use store::Roster;
use wiki::FirstFetches;

use crate::{
    base::{Base, Error, Result, Viewer},
    live::Live,
};

pub use curator::Curator;
pub use draft::Draft;
pub use member_names::Names;
pub use neighbours::Ties;
pub use saving::Saved;

/// Parses a local roster's name from a URL path.
pub fn local_slug(name: &str) -> Result<Slug> {
    Slug::parse(name).ok_or_else(|| no_such(shorten(name, 80)))
}

fn no_such(name: impl fmt::Display) -> Error {
    Error::not_found(format!("there is no roster {name}"))
}

#[derive(Clone, Debug)]
pub struct Resolved {
    pub row: Roster,
    pub members: Vec<Member>,
    pub problems: Vec<String>,
    pub sources: Sources,
}

/// The rosters that a local roster includes, directly or indirectly.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The local rosters, including the outermost one itself.
    pub local: HashSet<Slug>,
    pub wiki: HashSet<Include>,
    /// The included local rosters that are deleted, and can still be restored.
    pub deleted: Vec<Slug>,
    /// The old and present names of the local rosters' renamed categories, the latest last.
    pub former_categories: Vec<(String, String)>,
}

impl Resolved {
    /// Returns the roster's categories in order, without duplicates.
    pub fn categories(&self) -> Vec<&String> {
        let mut seen = HashSet::new();
        self.members.iter().flat_map(Member::categories).filter(|name| seen.insert(*name)).collect()
    }

    /// Finds a category by its present or former name, ignoring case if need be, and returns its
    /// name as the roster spells it.
    pub fn category(&self, asked: &str) -> Result<String> {
        let names = self.categories();
        let is_like = |name: &str| name.to_lowercase() == asked.to_lowercase();
        let renamed = self.sources.former_categories.iter().rev();
        let renamed =
            renamed.filter(|(old, new)| is_like(old) && names.contains(&new)).map(|(_, new)| new);
        let exact = names.iter().filter(|name| **name == asked);
        let name =
            exact.chain(names.iter().filter(|name| is_like(name))).copied().chain(renamed).next();
        let lacking =
            || Error::not_found(format!("the roster has no category “{}”", shorten(asked, 80)));
        name.map(ToString::to_string).ok_or_else(lacking)
    }
}

pub struct Rosters {
    base: Arc<Base>,
    live: Arc<Live>,
    first_fetches: Arc<FirstFetches>,
    /// When each local roster was last noted as used, which spares a write for every request.
    last_noted: Cache<Slug, Timestamp>,
}

impl Rosters {
    pub(crate) fn new(base: Arc<Base>, live: Arc<Live>) -> Self {
        let first_fetches = FirstFetches::new(base.crawling.schedule.wikis.fastest / 5).into();
        Self { base, live, first_fetches, last_noted: Cache::new(10_000) }
    }

    /// Keeps a roster from being dropped, and fetches a wiki roster that is new to us.
    pub async fn note_asked(&self, viewer: Viewer, name: &RosterName) -> Result<()> {
        match name {
            RosterName::Wiki(page) => return self.ask_for(viewer, page).await,
            RosterName::Local(slug) => self.note_used(viewer, slug).await,
        }
        Ok(())
    }

    /// Resolves a roster from stored data, without fetching anything.
    pub async fn stored(&self, name: &RosterName) -> Result<Resolved> {
        let resolved = match name {
            RosterName::Wiki(page) => self.resolve_wiki(page).await?,
            RosterName::Local(slug) => match self.base.store.local_roster(slug).await? {
                Some(row) => Some(self.resolve_local(row).await?),
                None => None,
            },
        };
        resolved.ok_or_else(|| no_such(name))
    }

    pub async fn local(&self, slug: &Slug) -> Result<Option<Roster>> {
        Ok(self.base.store.local_roster(slug).await?)
    }

    /// Returns the local rosters that anybody may find.
    pub async fn listed(&self, _: Viewer) -> Result<Vec<Roster>> {
        Ok(self.base.store.local_rosters().await?)
    }

    /// Returns when a roster is dropped, if it was last requested or was deleted at `since`.
    pub fn forgotten_at(&self, since: Timestamp) -> Timestamp {
        since + self.base.crawling.rosters.forget_after
    }

    /// Returns the wiki rosters that are never dropped, because a vanity host or a local roster
    /// needs them.
    pub async fn needed(&self, _: Viewer) -> Result<Vec<Include>> {
        let pages: Vec<_> =
            self.live.vanity_hosts().iter().filter_map(VanityHost::roster).collect();
        Ok(self.base.store.needed_rosters(pages.into_iter()).await?)
    }

    /// Returns our own address as a wiki writes it, without the scheme.
    pub fn own_address(&self) -> &str {
        self.base.settings.public_url.split_once("://").map_or("", |(_, rest)| rest)
    }
}
