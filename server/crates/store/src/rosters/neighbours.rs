//! Finding the wikis that a set of wikis fork from and link to.

use protocol::{Concern, Host};

use crate::db::{
    Result, Store,
    hints::{JOIN_IN_ORDER, KIND_UNINDEXED, STATE_UNINDEXED},
    sql::{Sql, sql},
    words::{PAGE_IS_SHOWN, UP, WIKI},
};

/// These two limits, on wikis and on rows, bound the work for a large roster.
const MOST_ASKED: usize = 300;
const MOST_ROWS: usize = 20_000;

/// How many of one wiki's pages fork from, link to or reference another wiki.
#[derive(Clone, Debug)]
pub struct Tie {
    pub from: Host,
    pub to: Host,
    /// Whether the pages are forks. Otherwise they have links or references.
    pub is_fork: bool,
    pub pages: i64,
}

impl Store {
    /// Returns the ties from these wikis to wikis that are up, each of those under its canonical
    /// host.
    pub async fn ties_from(&self, wikis: &[Host]) -> Result<Vec<Tie>> {
        if wikis.is_empty() {
            return Ok(Vec::new());
        }
        let pages = format!(
            "pages WHERE pages.site_id = own.id AND origin IS NOT NULL AND {PAGE_IS_SHOWN}"
        );
        let items = |table| {
            format!(
                "items {JOIN_IN_ORDER} {table} WHERE items.site_id = own.id AND hidden = 0 AND item_id = items.id"
            )
        };
        let sources = [
            (true, "origin", "pages.id", pages),
            (
                false,
                "concerns.host",
                "page_id",
                format!("{} AND why = '{}'", items("concerns"), Concern::Link),
            ),
            (
                false,
                "mentions.host",
                "page_id",
                format!("{} AND mentions.host <> coalesce(forked_from, '')", items("mentions")),
            ),
        ];
        let mut ties = Vec::new();
        for (is_fork, target, page, rows) in sources {
            // `NOT canonical.candidate` is a hint too: see `hints::NOT_CANDIDATE_UNINDEXED`.
            let query = sql!(format!(
                "SELECT source, canonical.host, count(DISTINCT page) FROM
                 (SELECT own.host AS source, {target} AS target, {page} AS page FROM sites AS own {JOIN_IN_ORDER} {rows} AND own.host IN"
            ))
            .then(Sql::list(wikis.iter().take(MOST_ASKED).cloned()))
            .then(sql!(format!(
                "LIMIT {MOST_ROWS}) AS ties {JOIN_IN_ORDER} sites AS named {JOIN_IN_ORDER} sites AS canonical
                 WHERE named.host = target AND canonical.host = coalesce(named.alias_of, named.host)
                 AND NOT canonical.candidate AND canonical.{STATE_UNINDEXED} = {UP} AND canonical.{KIND_UNINDEXED} = {WIKI} GROUP BY 1, 2"
            )));
            let found = query.tuples(&self.reader).await?.into_iter();
            ties.extend(found.map(|(from, to, pages)| Tie { from, to, is_fork, pages }));
        }
        Ok(ties)
    }
}
