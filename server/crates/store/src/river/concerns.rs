//! The items of other wikis that concern a wiki, and why.

use std::collections::HashMap;

use protocol::Concern;

use super::filter::Filter;
use crate::db::{
    Result, Store,
    hints::{HIDDEN_UNINDEXED, JOIN_IN_ORDER, POSITION_UNINDEXED},
    sql::{BATCH, Sql, sql},
    words::WITHHELD,
};

/// Returns a subquery with the columns `item_id` and `why`, if the filter has `concerning` set.
pub(super) fn concerning(filter: &Filter) -> Option<Sql> {
    use Concern::{Fork, Reference, Source};
    let names = Sql::list(filter.names_of(filter.concerning.as_ref()?));
    // These are edits to pages that the wiki has forked. The list of its forks is the wiki's own
    // content, and is withheld with it.
    let sources = format!(
        "SELECT items.id, '{Source}' FROM sites AS own {JOIN_IN_ORDER} pages AS copy {JOIN_IN_ORDER} sites AS named
         {JOIN_IN_ORDER} sites AS canonical {JOIN_IN_ORDER} pages AS source {JOIN_IN_ORDER} items
         WHERE copy.site_id = own.id AND copy.gone = FALSE AND copy.origin IS NOT NULL AND named.host = copy.origin
         AND canonical.host = coalesce(named.alias_of, named.host) AND source.site_id = canonical.id AND source.slug = copy.slug
         AND items.page_id = source.id AND items.at > copy.forked_at AND own.state NOT IN {WITHHELD} AND own.host IN"
    );
    // A fork that has no item of its own is reported by the page's first item since. Feeds skip the
    // forks that an earlier release's item may report, so that no feed gains an old item.
    let forks = format!(
        "SELECT (SELECT id FROM items WHERE items.page_id = edit_sessions.page_id AND {HIDDEN_UNINDEXED} = 0 AND last_action_at >= began_at
         ORDER BY {POSITION_UNINDEXED} LIMIT 1), '{Fork}' FROM edit_sessions WHERE {} forked_from IN",
        if filter.feeds_only { "NOT EXISTS (SELECT 1 FROM items WHERE items.page_id = edit_sessions.page_id AND items.first_action IS NULL AND same_as IS NULL AND last_action_at >= began_at) AND" } else { "" }
    );
    let parts = [
        format!("(SELECT item_id, why FROM (SELECT id AS item_id, '{Fork}' AS why FROM items WHERE forked_from IN"),
        format!("UNION ALL SELECT item_id, '{Reference}' FROM mentions WHERE host IN"),
        "UNION ALL SELECT item_id, why FROM concerns WHERE host IN".into(),
        format!("UNION ALL {forks}"),
        format!("UNION ALL {sources}"),
        // The items found so far come first in the join, and each is then looked up by its id.
        ") AS any_wikis CROSS JOIN items AS told WHERE told.id = item_id AND told.site_id NOT IN (SELECT id FROM sites WHERE host IN".into(),
    ];
    let table = parts
        .into_iter()
        .fold(Sql::default(), |all, part| all.then(sql!(part)).then(names.clone()));
    Some(table.then(sql!(")) AS concerning")))
}

impl Store {
    /// Returns why each of these items concerns the filter's wiki, for those that do.
    pub async fn concerns(
        &self,
        filter: &Filter,
        item_ids: Vec<i64>,
    ) -> Result<HashMap<i64, Concern>> {
        let mut concerns = HashMap::new();
        let Some(table) = concerning(filter) else { return Ok(concerns) };
        for batch in item_ids.chunks(BATCH) {
            let query = sql!("SELECT item_id, why FROM")
                .then(table.clone())
                .then(sql!("WHERE item_id IN"))
                .then(Sql::list(batch.to_vec()));
            for (id, why) in query.tuples::<(i64, Concern)>(&self.reader).await? {
                let first = concerns.entry(id).or_insert(why);
                *first = why.min(*first);
            }
        }
        Ok(concerns)
    }
}
