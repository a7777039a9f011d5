//! Rosters: a wiki's, read on the first request, and local ones, worked out from their text.

mod local;
mod saving;
mod wiki;

use std::{fmt, str::FromStr, sync::Arc};

use protocol::{
    PageName, Slug, Timestamp, VanityHost,
    roster::{Include, Member},
    text::shorten,
};
use store::Roster;
use wiki::FirstReads;

use crate::{
    base::{Base, Error, Operator, Result, Viewer},
    live::Live,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RosterName {
    Local(Slug),
    Wiki(PageName),
}

impl FromStr for RosterName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Slug::parse(name).map_or_else(|| name.parse().map(Self::Wiki), |slug| Ok(Self::Local(slug)))
    }
}

impl fmt::Display for RosterName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(slug) => slug.fmt(out),
            Self::Wiki(page) => page.fmt(out),
        }
    }
}

/// A local roster's name, as a path has it.
pub fn local_slug(name: &str) -> Result<Slug> {
    Slug::parse(name)
        .ok_or_else(|| Error::not_found(format!("there is no roster {}", shorten(name, 80))))
}

#[derive(Clone, Debug)]
pub struct Resolved {
    pub row: Roster,
    pub members: Vec<Member>,
    pub problems: Vec<String>,
}

pub struct Rosters {
    base: Arc<Base>,
    live: Arc<Live>,
    first_reads: Arc<FirstReads>,
}

impl Rosters {
    pub(crate) fn new(base: Arc<Base>, live: Arc<Live>) -> Self {
        let first_reads = FirstReads::new(base.crawling.schedule.wikis.fastest / 5).into();
        Self { base, live, first_reads }
    }

    /// A wiki's roster is fetched if need be, and counts as asked for.
    pub async fn resolve(&self, viewer: Viewer, name: &RosterName) -> Result<Resolved> {
        if let RosterName::Wiki(page) = name {
            self.ask_for(viewer, page).await?;
        }
        self.stored(viewer, name).await
    }

    /// By what is stored: nothing is fetched.
    pub async fn stored(&self, _: Viewer, name: &RosterName) -> Result<Resolved> {
        self.as_stored(name).await
    }

    pub(crate) async fn as_stored(&self, name: &RosterName) -> Result<Resolved> {
        let resolved = match name {
            RosterName::Wiki(page) => self.resolve_wiki(page).await?,
            RosterName::Local(slug) => match self.base.store.local_roster(slug).await? {
                Some(row) => Some(self.resolve_local(row).await?),
                None => None,
            },
        };
        resolved.ok_or_else(|| Error::not_found(format!("there is no roster {name}")))
    }

    pub async fn local(&self, _: Viewer, slug: &Slug) -> Result<Option<Roster>> {
        Ok(self.base.store.local_roster(slug).await?)
    }

    pub async fn all_local(&self, _: Viewer) -> Result<Vec<Roster>> {
        Ok(self.base.store.local_rosters().await?)
    }

    /// Those that can still be restored.
    pub async fn deleted(&self, _: Operator) -> Result<Vec<Roster>> {
        let mut rosters = self.base.store.rosters(true).await?;
        rosters.retain(|roster| roster.deleted_at.is_some());
        Ok(rosters)
    }

    /// When a roster that was last asked for, or deleted, at this time is dropped.
    pub fn forgotten_at(&self, since: Timestamp) -> Timestamp {
        since + self.base.crawling.rosters.forget_after
    }

    /// The wiki rosters that are never dropped, since a vanity host or a local roster needs them.
    pub async fn needed(&self, _: Viewer) -> Result<Vec<Include>> {
        let pages: Vec<_> =
            self.live.vanity_hosts().iter().filter_map(VanityHost::roster).collect();
        Ok(self.base.store.needed_rosters(pages.into_iter()).await?)
    }

    /// Our own address as a wiki writes it, without the scheme.
    pub fn own_address(&self) -> &str {
        self.base.settings.public_url.split_once("://").map_or("", |(_, rest)| rest)
    }
}
