//! Many items at once, with just enough of each to count them or sum them up.

use std::collections::{HashMap, HashSet};

use const_format::formatcp;
use protocol::{Host, ItemKind, Slug, Timestamp};
use sea_orm::FromQueryResult;

use super::{
    filter::Filter,
    items::{TIE_BITS, position_before},
};
use crate::db::{
    Result, Store,
    hints::JOIN_IN_ORDER,
    sql::{BATCH, Sql, sql},
    words::PAGE_IS_SHOWN,
};

/// An item or an edit session.
#[derive(Clone, Debug, FromQueryResult)]
pub struct Brief {
    /// The item's id. An edit session has the id of its page's latest item.
    pub id: i64,
    pub site_id: i64,
    pub host: Host,
    pub slug: Slug,
    pub title: String,
    pub kind: ItemKind,
    pub forked_from: Option<Host>,
    pub at: Timestamp,
    /// The date of an item's last action, or of a session's first.
    pub action_at: Timestamp,
    /// The item's position, or `None` for an edit session.
    pub position: Option<i64>,
    pub words_added: Option<i32>,
    pub words_removed: Option<i32>,
    /// The family of an edit session's page.
    pub family: Option<i64>,
}

/// An edit session, with no more than a report needs.
#[derive(Debug, serde::Deserialize)]
pub struct SessionSize {
    pub site_id: i64,
    pub at: Timestamp,
    pub page_id: i64,
    pub family: Option<i64>,
    pub kind: ItemKind,
    pub words_added: i64,
    pub words_removed: i64,
}

impl Store {
    pub async fn top_position(&self) -> Result<i64> {
        sql!("SELECT max(position) FROM items").number(&self.reader).await
    }

    /// Returns the position and the site's id of the newest items, newest first.
    pub async fn positions(&self, filter: &Filter, limit: u64) -> Result<Vec<(i64, i64)>> {
        // The results come as one string, since a row costs many times what its two numbers do.
        let query = sql!(
            "SELECT string_agg(position || ':' || site_id, ' ') FROM (SELECT position, site_id"
        )
        .then(self.picked(filter, None, limit, None))
        .then(sql!(") AS picked"));
        let all =
            query.column::<Option<String>>(&self.reader).await?.pop().flatten().unwrap_or_default();
        let pair = |pair: &str| {
            let (position, site) = pair.split_once(':')?;
            position.parse().ok().zip(site.parse().ok())
        };
        let mut positions: Vec<(i64, i64)> = all.split(' ').filter_map(pair).collect();
        positions.sort_unstable_by(|one, other| other.cmp(one));
        Ok(positions)
    }

    /// Returns the items that pass the filter, newest first.
    pub async fn briefs(
        &self,
        filter: &Filter,
        before: Option<i64>,
        limit: u64,
    ) -> Result<Vec<Brief>> {
        // `items` comes first in the join, so that only the picked items' sites are looked up.
        let select = "SELECT items.id, site_id, host, slug, items.title, items.kind, forked_from, at, coalesce(last_action_at, at) AS action_at, position, words_added, words_removed, CAST(NULL AS BIGINT) AS family
                      FROM items CROSS JOIN sites WHERE sites.id = site_id AND items.id IN (SELECT items.id";
        let query = sql!(select).then(self.picked(filter, before, limit, None));
        query.then(sql!(") ORDER BY position DESC")).rows(&self.reader).await
    }

    /// Returns the edit sessions from `start` to `end` on pages that are shown, newest first. The
    /// filter applies, except for its search, mentions and concerns, which a session cannot be
    /// tested for.
    pub async fn session_briefs(
        &self,
        filter: &Filter,
        (start, end): (Timestamp, Timestamp),
        limit: u64,
    ) -> Result<Vec<Brief>> {
        // `sites` comes first in the join, because edit sessions are indexed by site and then time.
        let sessions = sql!(
            "SELECT * FROM (SELECT item_id AS id, sites.id AS site_id, host, slug, pages.title, edit_sessions.kind, forked_from, at,
                 began_at AS action_at, CAST(NULL AS BIGINT) AS position, words_added, words_removed, family,
                 CASE WHEN forked_from IS NOT NULL AND words_added + words_removed = 0 THEN 0 END AS untouched
             FROM sites CROSS JOIN edit_sessions CROSS JOIN pages
             WHERE changed_at >= ? AND edit_sessions.site_id = sites.id AND at BETWEEN ? AND ? AND pages.id = page_id AND",
            start,
            start,
            end
        );
        let sessions = sessions.then(sql!(format!("{PAGE_IS_SHOWN}) AS sessions WHERE TRUE")));
        let newest = sql!(format!("ORDER BY at DESC LIMIT {limit}"));
        sessions.then(filter.conditions()).then(newest).rows(&self.reader).await
    }

    /// Returns these wikis' edit sessions from `start` to `end`, on pages that are shown.
    pub async fn session_sizes(
        &self,
        site_ids: &[i64],
        (start, end): (Timestamp, Timestamp),
    ) -> Result<Vec<SessionSize>> {
        let mut sessions = Vec::new();
        for batch in site_ids.chunks(BATCH) {
            let query = formatcp!(
                "SELECT edit_sessions.site_id, at, page_id, family, kind, words_added, words_removed FROM edit_sessions {JOIN_IN_ORDER} pages
                 WHERE pages.id = page_id AND {PAGE_IS_SHOWN} AND at BETWEEN ? AND ? AND edit_sessions.site_id IN"
            );
            let query = sql!(query, start, end).then(Sql::list(batch.to_vec()));
            sessions.extend(
                query
                    .packed(
                        "site_id, at, page_id, family, kind, words_added, words_removed",
                        &self.reader,
                    )
                    .await?,
            );
        }
        Ok(sessions)
    }

    /// Returns the slug and title of each of these pages, by id.
    pub async fn page_titles(&self, page_ids: &[i64]) -> Result<HashMap<i64, (Slug, String)>> {
        let query = sql!("SELECT id, slug, title FROM pages WHERE id IN")
            .then(Sql::list(page_ids.to_vec()));
        let rows = query.tuples::<(i64, Slug, String)>(&self.reader).await?;
        Ok(rows.into_iter().map(|(id, slug, title)| (id, (slug, title))).collect())
    }

    pub async fn ids_of_hosts(&self, hosts: &[Host]) -> Result<HashMap<String, i64>> {
        let mut ids = HashMap::new();
        for batch in hosts.chunks(BATCH) {
            let query =
                sql!("SELECT host, id FROM sites WHERE host IN").then(Sql::list(batch.to_vec()));
            ids.extend(query.packed::<(String, i64)>("host, id", &self.reader).await?);
        }
        Ok(ids)
    }

    pub async fn hosts_numbered(&self, site_ids: &[i64]) -> Result<HashMap<i64, Host>> {
        let query =
            sql!("SELECT id, host FROM sites WHERE id IN").then(Sql::list(site_ids.to_vec()));
        Ok(query.tuples(&self.reader).await?.into_iter().collect())
    }

    /// Returns those of the sites that have no dated item or edit session from before `start`.
    pub async fn sites_begun_since(
        &self,
        site_ids: &[i64],
        start: Timestamp,
    ) -> Result<HashSet<i64>> {
        let mut begun = HashSet::new();
        for batch in site_ids.chunks(BATCH) {
            let query = sql!(
                "SELECT id FROM sites WHERE NOT EXISTS (SELECT 1 FROM items WHERE site_id = sites.id AND hidden = 0 AND position BETWEEN ? AND ?)
                 AND NOT EXISTS (SELECT 1 FROM edit_sessions WHERE site_id = sites.id AND at < ?) AND id IN",
                1_i64 << TIE_BITS,
                position_before(start),
                start
            );
            begun.extend(query.then(Sql::list(batch.to_vec())).column::<i64>(&self.reader).await?);
        }
        Ok(begun)
    }
}
