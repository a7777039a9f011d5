//! Reading the river.

use std::collections::{HashMap, HashSet};

use const_format::formatcp;
use policy::pages::ranking::MOST_MATCHES;
use protocol::{Host, Timestamp, changes::Change};

use super::{concerns::concerning, filter::Filter, items::TIE_BITS, row::RiverItem};
use crate::{
    db::{
        Result, Store,
        hints::{
            HIDDEN_UNINDEXED, ITEMS_BY_ID_ONLY, KIND_UNINDEXED, POSITION_UNINDEXED,
            from_items_using,
        },
        sql::{BATCH, Sql, sql},
    },
    search::finding::matching,
};

/// A filter with at least this many sites is first tried on the newest part of the whole river.
const MANY_SITES: usize = 100;
const LATEST_OF_ITS_KIND: &str = formatcp!("NOT EXISTS (SELECT 1 FROM items AS later WHERE later.page_id = items.page_id
                                  AND later.{KIND_UNINDEXED} = items.kind AND later.{HIDDEN_UNINDEXED} = 0 AND later.{POSITION_UNINDEXED} > items.position) AND");

impl Store {
    /// Returns the newest items below the position `before`.
    pub async fn river(
        &self,
        filter: &Filter,
        before: Option<i64>,
        limit: u64,
    ) -> Result<Vec<RiverItem>> {
        let mut items = self.newest(filter, before, limit).await?;
        if let Some(names) = filter.sites.as_ref().filter(|_| !filter.aliases.is_empty()) {
            self.use_guids_of(names, &mut items).await?;
        }
        if filter.concerning.is_some() {
            let concerns =
                self.concerns(filter, items.iter().map(|item| item.id).collect()).await?;
            items.iter_mut().for_each(|item| item.concern = concerns.get(&item.id).copied());
        }
        Ok(items)
    }

    /// Gives items the guids that they had under these names, where they had any.
    async fn use_guids_of(&self, names: &[Host], items: &mut [RiverItem]) -> Result<()> {
        let names: HashSet<&str> = names.iter().map(Host::as_str).collect();
        let is_named = |guid: &str| guid.split('/').nth(2).is_some_and(|host| names.contains(host));
        for batch in items.chunks_mut(BATCH) {
            let query = sql!("SELECT same_as, guid FROM items WHERE same_as IN")
                .then(Sql::list(batch.iter().map(|item| item.id)));
            let others: Vec<(i64, String)> =
                query.then(sql!("ORDER BY id")).tuples(&self.reader).await?;
            let mut others: HashMap<i64, String> =
                others.into_iter().filter(|(_, guid)| is_named(guid)).collect();
            for item in batch.iter_mut().filter(|item| !is_named(&item.guid)) {
                item.guid = others.remove(&item.id).unwrap_or_else(|| item.guid.clone());
            }
        }
        Ok(())
    }

    async fn newest(
        &self,
        filter: &Filter,
        before: Option<i64>,
        limit: u64,
    ) -> Result<Vec<RiverItem>> {
        if let Some(window) = self.window(filter) {
            let query = self.river_query(filter, before, limit, Some(window));
            let recent: Vec<RiverItem> = query.rows(&self.reader).await?;
            if recent.len() as u64 == limit {
                return Ok(recent);
            }
        }
        self.river_query(filter, before, limit, None).rows(&self.reader).await
    }

    /// Returns how many of the whole river's next items to search first, for a filter with many
    /// sites. Merging those sites' items costs a seek for each site, so a page of results is
    /// usually found sooner this way. PostgreSQL weighs that up by itself.
    fn window(&self, filter: &Filter) -> Option<usize> {
        let Filter {
            sites: Some(sites),
            query: None,
            mentions: None,
            concerning: None,
            forked_from: None,
            slug: None,
            positions: None,
            ..
        } = filter
        else {
            return None;
        };
        (self.is_sqlite() && sites.len() >= MANY_SITES).then_some(4 * sites.len())
    }

    /// Returns the database's plan for a river, so that tests and benchmarks can see that it scans
    /// no table.
    pub async fn river_plan(&self, filter: &Filter, before: Option<i64>) -> Result<Vec<String>> {
        let query = self.river_query(filter, before, 50, None);
        if !self.is_sqlite() {
            return sql!("EXPLAIN").then(query).column(&self.reader).await;
        }
        let first_try =
            self.window(filter).map(|window| self.river_query(filter, before, 50, Some(window)));
        let mut steps: Vec<(i64, i64, i64, String)> = Vec::new();
        for query in first_try.into_iter().chain([query]) {
            steps.extend(sql!("EXPLAIN QUERY PLAN").then(query).tuples(&self.reader).await?);
        }
        Ok(steps.into_iter().map(|(.., step)| step).collect())
    }

    /// Picks the items from the narrowest index first, and only then reads their rows.
    fn river_query(
        &self,
        filter: &Filter,
        before: Option<i64>,
        limit: u64,
        window: Option<usize>,
    ) -> Sql {
        let picked = sql!("SELECT items.id").then(self.picked(filter, before, limit, window));
        let select =
            RiverItem::select(!filter.feeds_only, filter.query.is_some() && !filter.feeds_only);
        select.then(sql!("AND items.id IN (")).then(picked).then(sql!(") ORDER BY position DESC"))
    }

    /// Builds a query, from its `FROM` on, for the newest items that pass the filter.
    pub(crate) fn picked(
        &self,
        filter: &Filter,
        before: Option<i64>,
        limit: u64,
        window: Option<usize>,
    ) -> Sql {
        let using = |index: &str| from_items_using(index, self.is_sqlite());
        // SQLite is told to use the index on the filter's narrowest condition. In the two joins,
        // `search` comes first, because it finds the matches and gives them in order of position.
        let (source, order) = match filter {
            _ if window.is_some() => (sql!(using("items_river")), "position"),
            Filter { query: Some(query), .. } if query.clauses().is_empty() => {
                return sql!("FROM items LIMIT 0");
            }
            Filter { query: Some(query), .. } => {
                let matching = matching(query.clauses(), self.is_sqlite());
                match filter.picks_among_items() {
                    false => {
                        let hits = sql!(
                            "FROM search CROSS JOIN items WHERE items.position = search.rowid AND"
                        );
                        (hits.then(matching).then(sql!("AND")), "search.rowid")
                    }
                    true => {
                        let pages = "page_id IN (SELECT page_id FROM search CROSS JOIN items WHERE items.position = search.rowid AND hidden = 0 AND";
                        let hits = sql!(using("items_of_page"))
                            .then(sql!(pages))
                            .then(matching)
                            .then(sql!(format!(
                                "ORDER BY search.rowid DESC LIMIT {MOST_MATCHES}) AND"
                            )));
                        (hits.then_some(filter.kind.map(|_| sql!(LATEST_OF_ITS_KIND))), "position")
                    }
                }
            }
            Filter { mentions: Some(_), .. } | Filter { concerning: Some(_), .. }
                if self.is_sqlite() =>
            {
                (sql!(formatcp!("FROM {ITEMS_BY_ID_ONLY} WHERE")), "position")
            }
            Filter { slug: Some(_), .. } => (sql!(using("items_of_slug")), "position"),
            Filter { forked_from: Some(_), .. } => (sql!(using("items_forks")), "position"),
            Filter { sites: Some(_), .. } => (sql!(using("items_of_site")), "position"),
            Filter { kind: Some(_), .. } => (sql!(using("items_of_kind")), "position"),
            _ => (sql!(using("items_river")), "position"),
        };
        let window = window.map(|size| {
            let edge = "AND position > coalesce((SELECT position FROM items WHERE hidden = 0 AND position < ? ORDER BY position DESC LIMIT 1 OFFSET ?), -1)";
            sql!(edge, before.unwrap_or(i64::MAX), size as i64)
        });
        source
            .then(sql!("hidden = 0"))
            .then_some(before.map(|position| sql!(format!("AND {order} < ?"), position)))
            .then_some(filter.floor().map(|position| sql!(format!("AND {order} > ?"), position)))
            .then_some(window)
            .then(filter.conditions())
            .then_some(concerning(filter).map(|concerns| {
                sql!("AND items.id IN (SELECT item_id FROM").then(concerns).then(sql!(")"))
            }))
            .then(sql!(format!("ORDER BY {order} DESC LIMIT {limit}")))
    }

    /// Returns a shown item. The id of an alias's duplicate gives the canonical host's item
    /// instead.
    pub async fn item(&self, id: i64) -> Result<Option<RiverItem>> {
        RiverItem::select(true, false)
            .then(sql!("AND hidden = 0 AND items.id = (SELECT coalesce(same_as, id) FROM items WHERE id = ?)", id))
            .row(&self.reader)
            .await
    }

    pub async fn changes(&self, item_id: i64) -> Result<Vec<Change>> {
        let query = "SELECT changes, first_action, (SELECT version_id FROM pages WHERE pages.id = page_id AND item_id = items.id)
                     FROM items WHERE id = ? AND words_added IS NOT NULL";
        let found: Option<(Option<String>, Option<i32>, Option<i64>)> =
            sql!(query, item_id).tuples(&self.reader).await?.pop();
        match found {
            Some((Some(json), ..)) => Ok(serde_json::from_str(&json)?),
            Some((None, Some(start), version_id)) => {
                let page =
                    self.version(version_id).await?.map(|version| version.page()).transpose()?;
                Ok(page.unwrap_or_default().changes(start as usize).list)
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Returns the times at which a site's items entered the river, from `since` on.
    pub async fn item_times(&self, site_id: i64, since: Timestamp) -> Result<Vec<Timestamp>> {
        let query = "SELECT position FROM items WHERE site_id = ? AND hidden = 0 AND position >= ?";
        let positions: Vec<i64> =
            sql!(query, site_id, since.0 << TIE_BITS).column(&self.reader).await?;
        Ok(positions.into_iter().map(|position| Timestamp(position >> TIE_BITS)).collect())
    }
}
