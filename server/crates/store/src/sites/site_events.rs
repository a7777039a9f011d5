//! The sites that went down, came back, moved, appeared, were emptied or are withheld.

use protocol::{Host, Scheme, SiteEventKind, SiteKind, Timestamp};
use sea_orm::FromQueryResult;

use crate::db::{
    Result, Store,
    sql::{Sql, sql},
    words::{PRIVATE, WITHHELD},
};

#[derive(Clone, Debug, FromQueryResult)]
pub struct SiteEvent {
    pub host: Host,
    pub scheme: Scheme,
    pub kind: SiteKind,
    pub at: Timestamp,
    pub what: SiteEventKind,
    /// Why the site went down, or where it moved to.
    pub detail: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct SiteEventFilter {
    pub what: Option<SiteEventKind>,
    pub sites: Option<Vec<Host>>,
    /// The wikis that were asked for by name. Only for these is it reported that a private wiki is
    /// withheld.
    pub named: Vec<Host>,
    pub since: Timestamp,
}

impl SiteEventFilter {
    /// Returns the filter as SQL. A withheld site's events are left out, except as `named`
    /// describes.
    fn conditions(&self) -> Sql {
        // Named sites come first in the join, because they are few. Otherwise the events do,
        // because their index gives the newest first.
        let tables = if self.sites.is_some() {
            "sites CROSS JOIN site_events"
        } else {
            "site_events CROSS JOIN sites"
        };
        sql!(
            format!("FROM {tables} WHERE sites.id = site_id AND at >= ? AND CASE WHEN what = ? THEN host IN"),
            self.since,
            SiteEventKind::Withheld
        )
        .then(Sql::list(self.named.clone()))
        .then(sql!(format!("AND (state = {PRIVATE} OR state NOT IN {WITHHELD}) ELSE state NOT IN {WITHHELD} END")))
        .then_some(self.what.map(|what| sql!("AND what = ?", what)))
        .then_some(self.sites.clone().map(|hosts| sql!("AND host IN").then(Sql::list(hosts))))
    }
}

impl Store {
    /// Returns the events that pass the filter, the latest first.
    pub async fn site_events(
        &self,
        filter: &SiteEventFilter,
        skip: u64,
        limit: u64,
    ) -> Result<Vec<SiteEvent>> {
        let latest =
            sql!("ORDER BY at DESC, site_id DESC LIMIT ? OFFSET ?", limit as i64, skip as i64);
        sql!("SELECT host, scheme, kind, at, what, detail")
            .then(filter.conditions())
            .then(latest)
            .rows(&self.reader)
            .await
    }

    /// Counts the sites with an event that passes the filter, up to `most`.
    pub async fn count_site_events(&self, filter: &SiteEventFilter, most: i64) -> Result<i64> {
        let some = sql!("SELECT count(*) FROM (SELECT DISTINCT site_id").then(filter.conditions());
        some.then(sql!("LIMIT ?) AS counted", most)).number(&self.reader).await
    }
}
