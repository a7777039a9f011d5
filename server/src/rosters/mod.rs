//! A roster's members: a wiki's, read on the first request, or a local one's, worked out from its text.

mod local;
mod saving;
mod wiki;

use std::{fmt, str::FromStr};

use protocol::{PageName, Slug, roster::Member};
use store::Roster;
pub(crate) use wiki::FirstReads;

use crate::{context::Context, failure::Failure, visitor::Visitor};

#[derive(Clone, Debug, PartialEq)]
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

#[derive(Clone, Debug)]
pub struct Resolved {
    pub row: Roster,
    pub members: Vec<Member>,
    pub problems: Vec<String>,
}

impl Context {
    pub async fn roster(&self, name: &RosterName, visitor: Visitor) -> Result<Resolved, Failure> {
        self.roster_for(name, Some(visitor)).await
    }

    /// Without a visitor nothing is fetched, and the roster does not count as asked for.
    pub(crate) async fn roster_for(
        &self,
        name: &RosterName,
        visitor: Option<Visitor>,
    ) -> Result<Resolved, Failure> {
        let resolved = match name {
            RosterName::Wiki(page) => self.resolve_wiki(page, visitor).await?,
            RosterName::Local(slug) => match self.store.local_roster(slug).await? {
                Some(row) => Some(self.resolve_local(row).await?),
                None => None,
            },
        };
        resolved.ok_or_else(|| Failure::not_found(format!("there is no roster {name}")))
    }
}
