//! Finding and listing sites.

use std::collections::HashMap;

use const_format::formatcp;
use policy::{rules::visibility::Unnamed, site::Site};
use protocol::{Fault, Host, Pace, Scheme, SiteKind, SiteState, Timestamp};
use sea_orm::FromQueryResult;

use super::intervals::{PACE, SCHEDULED, band_of_site};
use crate::db::{
    Result, Store,
    hints::{JOIN_IN_ORDER, KIND_UNINDEXED, NOT_CANDIDATE_INDEXED},
    sql::{BATCH, Sql, containing, sql},
    words::{BLOCKED, INSTANCE, WIKI, WITHHELD},
};

#[derive(Clone, Debug, Default)]
pub struct SiteFilter {
    pub kind: Option<SiteKind>,
    pub state: Option<SiteState>,
    /// Text that the host or the title must contain.
    pub text: Option<String>,
    pub active: Option<bool>,
    pub software: Option<String>,
    pub version: Option<String>,
    pub open_registrations: Option<bool>,
    pub domain: Option<String>,
    /// An index into [`super::intervals::BANDS`].
    pub band: Option<usize>,
    pub pace: Option<Pace>,
    pub unnamed: Unnamed,
    pub before_id: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteOrder {
    /// The order in which the sites were stored.
    Number,
    Added,
    Response,
    Since,
    Host,
    State,
    Changed,
    Interval,
    NextCheck,
    Pages,
    Software,
    Users,
    Posts,
}

/// The little that lists need to know of a wiki.
#[derive(Clone, Debug, PartialEq, FromQueryResult)]
pub struct ListedWiki {
    pub host: Host,
    pub scheme: Scheme,
    pub active: bool,
    pub state: SiteState,
    pub changed_at: Option<Timestamp>,
}

const LISTED_WIKIS: &str = formatcp!(
    "SELECT host, scheme, active, state, changed_at FROM sites WHERE {NOT_CANDIDATE_INDEXED} AND kind = {WIKI} AND alias_of IS NULL"
);

/// Returns the condition that leaves out the sites which must not be named.
pub(crate) fn exclude_unnamed(unnamed: Unnamed) -> Option<Sql> {
    match unnamed {
        Unnamed::None => None,
        Unnamed::WithheldInstances => {
            Some(sql!(formatcp!("AND NOT (kind = {INSTANCE} AND state IN {WITHHELD})")))
        }
        Unnamed::AllButBlockedWikis => Some(sql!(formatcp!(
            "AND (state NOT IN {WITHHELD} OR kind = {WIKI} AND state = {BLOCKED})"
        ))),
        Unnamed::Withheld => Some(sql!(formatcp!("AND state NOT IN {WITHHELD}"))),
    }
}

impl SiteFilter {
    fn conditions(&self) -> Sql {
        let text = self.text.as_ref().map(|text| {
            // People paste whole addresses, and write names that are stored as Punycode.
            let text = text.trim().to_lowercase();
            let is_spelled_otherwise = text.contains('/') || !text.is_ascii();
            let host = Host::parse(&text).ok().filter(|_| is_spelled_otherwise);
            (containing(host.as_ref().map_or(&text, Host::as_str)), containing(&text))
        });
        let equals = |column: &str, value: &Option<String>| {
            value.as_ref().map(|value| {
                sql!(format!("AND {column} = ?"), protocol::text::printable(value).into_owned())
            })
        };
        sql!(formatcp!("FROM sites WHERE {NOT_CANDIDATE_INDEXED}"))
            .then_some(self.kind.map(|kind| sql!("AND kind = ?", kind)))
            .then_some(self.state.map(|state| sql!("AND state = ?", state)))
            .then_some(text.map(|(host, title)| {
                sql!(r"AND (host LIKE ? ESCAPE '\' OR folded_title LIKE ? ESCAPE '\')", host, title)
            }))
            .then_some(equals("domain", &self.domain))
            .then_some(
                self.band
                    .map(|band| sql!(format!("AND {SCHEDULED} AND {} = {band}", band_of_site()))),
            )
            .then_some(self.pace.map(|pace| sql!(format!("AND {SCHEDULED} AND {PACE} = ?"), pace)))
            .then_some(self.active.map(|active| sql!("AND active = ?", active)))
            .then_some(equals("software", &self.software))
            .then_some(equals("version", &self.version))
            .then_some(self.open_registrations.map(|open| sql!("AND open_registrations = ?", open)))
            .then_some(exclude_unnamed(self.unnamed))
            .then_some(self.before_id.map(|id| sql!("AND id < ?", id)))
    }
}

impl SiteOrder {
    fn clause(self, descending: bool) -> String {
        let direction = if descending { "DESC" } else { "ASC" };
        let key = match self {
            SiteOrder::Number => "id",
            SiteOrder::Added => "added_at",
            SiteOrder::Response => "coalesce(response_ms, -1)",
            SiteOrder::Since => "state_since",
            SiteOrder::Host => "host",
            SiteOrder::State => "state",
            SiteOrder::Changed => "coalesce(changed_at, 0)",
            SiteOrder::Interval => "interval_ms",
            SiteOrder::NextCheck => "next_check_at",
            SiteOrder::Pages => "pages",
            SiteOrder::Software => "coalesce(software || ' ' || version, software, '')",
            SiteOrder::Users => "CASE WHEN doubt IS NULL THEN coalesce(users, -1) ELSE -1 END",
            SiteOrder::Posts => "CASE WHEN doubt IS NULL THEN coalesce(posts, -1) ELSE -1 END",
        };
        format!("ORDER BY {key} {direction}, id")
    }
}

impl Store {
    pub async fn sites(
        &self,
        filter: &SiteFilter,
        order: SiteOrder,
        descending: bool,
        skip: u64,
        limit: u64,
    ) -> Result<Vec<Site>> {
        let paging = sql!(
            format!("{} LIMIT ? OFFSET ?", order.clause(descending)),
            limit as i64,
            skip as i64
        );
        sql!("SELECT *").then(filter.conditions()).then(paging).sites(&self.reader).await
    }

    /// Returns the hosts of all the sites that match.
    pub async fn hosts(
        &self,
        filter: &SiteFilter,
        order: SiteOrder,
        descending: bool,
    ) -> Result<Vec<Host>> {
        sql!("SELECT host")
            .then(filter.conditions())
            .then(sql!(order.clause(descending)))
            .column(&self.reader)
            .await
    }

    /// Returns the ids of all the sites that match, which take an eighth of the memory of their
    /// hosts.
    pub async fn site_ids(
        &self,
        filter: &SiteFilter,
        order: SiteOrder,
        descending: bool,
    ) -> Result<Vec<i64>> {
        let query =
            sql!("SELECT id").then(filter.conditions()).then(sql!(order.clause(descending)));
        Ok(query.packed::<[i64; 1]>("id", &self.reader).await?.into_flattened())
    }

    /// Returns the sites with these hosts, in the same order. Pass at most a few hundred hosts.
    pub async fn sites_in_order(&self, hosts: &[Host]) -> Result<Vec<Site>> {
        let mut sites = super::changing::sites_named(&self.reader, hosts).await?;
        let rank: HashMap<&Host, usize> = hosts.iter().zip(0..).collect();
        sites.sort_by_key(|site| rank.get(&site.host));
        Ok(sites)
    }

    /// Returns the commonest versions of one software among the listed instances, whether up or
    /// down.
    pub async fn releases(&self, software: &str, limit: i64) -> Result<Vec<String>> {
        let filter = SiteFilter {
            kind: Some(SiteKind::Instance),
            software: Some(software.into()),
            ..SiteFilter::default()
        };
        let commonest = sql!(
            "AND version IS NOT NULL GROUP BY version ORDER BY count(*) DESC, version LIMIT ?",
            limit
        );
        sql!("SELECT version").then(filter.conditions()).then(commonest).column(&self.reader).await
    }

    pub async fn count_sites(&self, filter: &SiteFilter) -> Result<i64> {
        sql!("SELECT count(*)").then(filter.conditions()).number(&self.reader).await
    }

    /// Returns every wiki that may be shown, in the order they were found.
    pub async fn listed_wikis(&self) -> Result<Vec<ListedWiki>> {
        sql!(format!("{LISTED_WIKIS} AND state NOT IN {WITHHELD} ORDER BY id"))
            .rows(&self.reader)
            .await
    }

    /// Returns those of `hosts` that are known wikis, in any state and in no order. An alias has
    /// its canonical host's state and activity, unless it is withheld itself.
    pub async fn wikis_named(&self, hosts: &[Host]) -> Result<Vec<ListedWiki>> {
        let mut wikis = Vec::new();
        for batch in hosts.chunks(BATCH) {
            // The hints, of which `NOT named.candidate` is one, keep SQLite from using the index on
            // `candidate` and `kind`, which would read every site.
            let query = formatcp!("SELECT named.host, named.scheme, canonical.active, canonical.changed_at,
                                CASE WHEN named.state IN {WITHHELD} THEN named.state ELSE canonical.state END AS state
                         FROM sites AS named {JOIN_IN_ORDER} sites AS canonical WHERE canonical.host = coalesce(named.alias_of, named.host)
                         AND NOT named.candidate AND named.{KIND_UNINDEXED} = {WIKI} AND named.host IN");
            wikis.extend(
                sql!(query)
                    .then(Sql::list(batch.to_vec()))
                    .rows::<ListedWiki>(&self.reader)
                    .await?,
            );
        }
        Ok(wikis)
    }

    /// Returns sites for a self-check, each on a different domain. Half are the most reliable ones.
    /// The rest change with each `round`, so that a few dead sites cannot keep the crawl paused for
    /// ever.
    pub async fn self_check_sites(&self, count: usize, round: i64) -> Result<Vec<Site>> {
        let usable = formatcp!(
            "{NOT_CANDIDATE_INDEXED} AND state NOT IN {WITHHELD} AND coalesce(fault, '') <>"
        );
        let usable = format!("{usable} '{}'", Fault::Forbidden);
        let reliability =
            "failures > 0, answered_at IS NULL, checked_at IS NOT NULL, answered_at DESC, id";
        // Arithmetic with arbitrary primes gives each round its own repeatable order.
        let shuffle = format!("(id * 7919 + {} * 104729) * (id + {0}) % 10007", round % 10_007);
        let ranked = |order: &str, count: usize| {
            let best_of_domain = format!(
                "SELECT id, row_number() OVER (PARTITION BY domain ORDER BY {order}) AS rank FROM sites WHERE {usable}"
            );
            sql!(format!(
                "SELECT * FROM sites WHERE id IN (SELECT id FROM ({best_of_domain}) ranked WHERE rank = 1) ORDER BY {order} LIMIT {count}"
            ))
        };
        let mut sites: Vec<Site> =
            ranked(reliability, count.div_ceil(2)).sites(&self.reader).await?;
        for site in ranked(&shuffle, count).sites(&self.reader).await? {
            if sites.len() < count && sites.iter().all(|taken| taken.domain != site.domain) {
                sites.push(site);
            }
        }
        Ok(sites)
    }
}
