//! What the wikis that pass a river's filters have forked, added to and linked to.

use const_format::formatcp;
use protocol::{
    Edge, Host, Span, Timestamp,
    lineage::{DEFAULT_PAGES, DEFAULTS_WRITTEN},
};
use serde::Deserialize;

use crate::{
    db::{
        Result, Store,
        hints::{HIDDEN_UNINDEXED, JOIN_IN_ORDER},
        sql::{Sql, sql},
        words::{PAGE_IS_SHOWN, WITHHELD},
    },
    river::filter::Filter,
};

/// A search, a mention or a concern is tested on this many of the newest items.
const MOST_PICKED: u64 = 20_000;

/// What one wiki did with its fork of a page. `forked` and `wrote` are 1 or 0.
#[derive(Deserialize)]
pub struct Taken {
    pub family: i64,
    pub host: String,
    pub domain: String,
    pub forked: u8,
    pub wrote: u8,
}

/// A copy's family, host and slug, and where it was forked from.
type FamilyCopy = (i64, String, String, Option<String>);

impl Store {
    /// Returns the filter's conditions for rows that have an item's columns and a `page_id`.
    fn on_pages(&self, filter: &Filter) -> Sql {
        let span = Span { since: filter.span.start().map(Edge), ..filter.span };
        let needs_items =
            filter.query.is_some() || filter.mentions.is_some() || filter.concerning.is_some();
        let picked = needs_items.then(|| {
            sql!("AND page_id IN (SELECT items.page_id")
                .then(self.picked(filter, None, MOST_PICKED, None))
                .then(sql!(")"))
        });
        let others = Filter { mentions: None, span, ..filter.clone() }.conditions();
        sql!("WHERE slug NOT IN").then(Sql::list(DEFAULT_PAGES)).then(others).then_some(picked)
    }

    /// A fork whose journal is not known has no edit sessions, and so counts only where no span is given.
    pub async fn taken(&self, filter: &Filter) -> Result<Vec<Taken>> {
        let query = sql!(formatcp!(
            "SELECT family, host, domain, max(CASE WHEN kind <> 'forked' THEN 0 ELSE 1 END) AS forked, max(CASE WHEN words_added > 0 THEN 1 ELSE 0 END) AS wrote
             FROM (SELECT family, host, domain, pages.site_id, pages.id AS page_id, slug, edit_sessions.kind, forked_from, at, words_added, words_removed,
                     CASE WHEN forked_from IS NOT NULL AND words_added + words_removed = 0 THEN 0 END AS untouched
                 FROM pages LEFT JOIN edit_sessions ON page_id = pages.id {JOIN_IN_ORDER} sites
                 WHERE origin IS NOT NULL AND family + 0 IS NOT NULL AND sites.id = pages.site_id AND {PAGE_IS_SHOWN}) AS sessions"
        ));
        let query = query.then(self.on_pages(filter)).then(sql!("GROUP BY 1, 2, 3"));
        query.packed("family, host, domain, forked, wrote", &self.reader).await
    }

    /// Returns the host, domain and links of each page that names another wiki's. A page passes the
    /// filter as its latest item does.
    pub async fn links_leading_out(
        &self,
        filter: &Filter,
    ) -> Result<Vec<(String, String, String)>> {
        let query = sql!(formatcp!(
            "SELECT host, domain, targets FROM (SELECT host, domain, targets, pages.site_id, pages.id AS page_id, pages.slug, items.kind, forked_from, at, words_added, words_removed, untouched
                 FROM page_links {JOIN_IN_ORDER} pages {JOIN_IN_ORDER} items {JOIN_IN_ORDER} sites
                 WHERE leads_out AND pages.id = page_links.page_id AND items.id = item_id AND {HIDDEN_UNINDEXED} = 0 AND NOT pages.gone AND sites.id = pages.site_id) AS linking"
        ));
        query.then(self.on_pages(filter)).packed("host, domain, targets", &self.reader).await
    }

    pub async fn copies_in(&self, families: &[i64]) -> Result<Vec<FamilyCopy>> {
        let query = sql!(formatcp!(
            "SELECT family, host, slug, origin FROM pages {JOIN_IN_ORDER} sites WHERE sites.id = site_id AND {PAGE_IS_SHOWN} AND family IN"
        ));
        query
            .then(Sql::list(families.to_vec()))
            .packed("family, host, slug, origin", &self.reader)
            .await
    }

    /// Returns the filter's wikis that were edited in a span, each with its first edit in the span
    /// and its last before it, the latest first.
    pub async fn first_edits(
        &self,
        filter: &Filter,
        (start, end): (Timestamp, Timestamp),
    ) -> Result<Vec<(Host, Timestamp, Option<Timestamp>)>> {
        // The sessions that came with a new wiki's default pages are not its owner's.
        let own = sql!(formatcp!(
            "SELECT at FROM edit_sessions {JOIN_IN_ORDER} pages WHERE edit_sessions.site_id = sites.id AND pages.id = page_id
             AND {PAGE_IS_SHOWN} AND (at > ? OR slug NOT IN"
        ), DEFAULTS_WRITTEN).then(Sql::list(DEFAULT_PAGES)).then(sql!(")"));
        let query = sql!("SELECT host, began, rested FROM (SELECT id AS site_id, host, (")
            .then(own.clone())
            .then(sql!("AND at BETWEEN ? AND ? ORDER BY at LIMIT 1) AS began, (", start, end))
            .then(own)
            .then(sql!("AND at < ? ORDER BY at DESC LIMIT 1) AS rested", start))
            .then(sql!(formatcp!(
                "FROM sites WHERE changed_at >= ? AND alias_of IS NULL AND state NOT IN {WITHHELD}) AS wikis WHERE began IS NOT NULL"
            ), start));
        let Filter { sites, not_sites, aliases, .. } = filter.clone();
        let on_sites = Filter { sites, not_sites, aliases, ..Filter::default() }.conditions();
        let query = query.then(on_sites).then(sql!("ORDER BY began DESC, host"));
        query.packed("host, began, rested", &self.reader).await
    }
}
