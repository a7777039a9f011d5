//! Reading a long list of sites a batch at a time.

use std::collections::HashMap;

use policy::site::{Identity, Site};
use protocol::{FoundBy, Host, Scheme, SiteKind, SiteState, Timestamp};
use sea_orm::Iterable;
use serde::Deserialize;

use crate::{
    db::{
        Result, Store,
        sql::{Sql, sql},
    },
    entities::site::{self, Column, as_stored},
};

/// How much of each site is read. Nearly all the time goes on decoding columns.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    Whole,
    /// Only the site's name, state, schedule and last error are read. The rest is as on a new site.
    Outline,
}

#[derive(Deserialize)]
struct Outline {
    id: i64,
    #[serde(deserialize_with = "as_stored")]
    host: Host,
    kind: SiteKind,
    candidate: bool,
    found_by: FoundBy,
    added_at: Timestamp,
    state: SiteState,
    active: bool,
    pages: i64,
    interval_ms: i64,
    reasons: String,
    next_check_at: Timestamp,
    changed_at: Option<Timestamp>,
    check_error: Option<String>,
    page_error: Option<String>,
    refused_address: Option<String>,
}

const OUTLINE: [Column; 16] = [
    Column::Id,
    Column::Host,
    Column::Kind,
    Column::Candidate,
    Column::FoundBy,
    Column::AddedAt,
    Column::State,
    Column::Active,
    Column::Pages,
    Column::IntervalMs,
    Column::Reasons,
    Column::NextCheckAt,
    Column::ChangedAt,
    Column::CheckError,
    Column::PageError,
    Column::RefusedAddress,
];

impl From<Outline> for Site {
    fn from(row: Outline) -> Self {
        let Outline { id, host, kind, candidate, found_by, added_at, .. } = row;
        let identity = Identity {
            id,
            host,
            kind,
            candidate,
            found_by,
            added_at,
            domain: String::new(),
            peer_group: String::new(),
            scheme: Scheme::Https,
            found_via: None,
        };
        let mut site = Self::new(identity, row.next_check_at);
        let Self { schedule, health, facts, .. } = &mut site;
        (schedule.active, schedule.interval_ms) = (row.active, row.interval_ms);
        (schedule.reasons, health.state) = (row.reasons, row.state);
        (health.check_error, health.page_error) = (row.check_error, row.page_error);
        health.refused_address = row.refused_address;
        (facts.wiki.pages, facts.changed_at) = (row.pages, row.changed_at);
        site
    }
}

impl Store {
    /// Returns the sites with these ids, in the same order. Pass at most a few hundred ids.
    pub async fn sites_numbered(&self, ids: &[i64], extent: Extent) -> Result<Vec<Site>> {
        let query = sql!("SELECT * FROM sites WHERE id IN").then(Sql::list(ids.to_vec()));
        let mut sites = match extent {
            Extent::Whole => {
                query.packed_sites::<site::Model>(Column::iter(), &self.reader).await?
            }
            Extent::Outline => query.packed_sites::<Outline>(OUTLINE, &self.reader).await?,
        };
        let rank: HashMap<i64, usize> = ids.iter().copied().zip(0..).collect();
        sites.sort_by_cached_key(|site| rank.get(&site.id));
        Ok(sites)
    }
}
