//! The wikis as readers browse them.

use std::time::Duration;

use policy::settings::DAY;
use protocol::{Host, SiteState, Timestamp};
use sea_orm::FromQueryResult;

use crate::{
    db::{
        Result, Store,
        hints::{HIDDEN_UNINDEXED, JOIN_IN_ORDER, NOT_CANDIDATE_INDEXED},
        sql::{Sql, containing, sql},
        words::{UP, WIKI, WITHHELD},
    },
    river::items::{TIE_BITS, position_before},
};

/// How many weeks of activity a wiki's card shows.
const WEEKS: usize = 26;
const LATELY: Duration = DAY.saturating_mul(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WikiOrder {
    /// The wikis with the most items in the last thirty days come first.
    Active,
    /// The wikis whose oldest item is newest come first.
    New,
    Large,
    /// The wikis that are sought by name come first, and then those with the most pages on the subject.
    Best,
}

/// The wikis that have a text in their names, and those that write about it.
pub struct Sought {
    pub in_name: String,
    /// Each wiki's id, and how many of its pages match.
    pub writers: Vec<(i64, usize)>,
}

#[derive(Clone, Debug, FromQueryResult)]
pub struct WikiCard {
    pub id: i64,
    pub host: Host,
    pub state: SiteState,
    pub pages: i64,
    pub changed_at: Option<Timestamp>,
    /// The time of the wiki's oldest item.
    pub began_at: Option<Timestamp>,
    /// The version of the wiki's Welcome Visitors.
    pub welcome_id: Option<i64>,
    /// What that page says in its owner's words.
    #[sea_orm(skip)]
    pub description: String,
    /// The titles of its latest items.
    #[sea_orm(skip)]
    pub lately: Vec<String>,
    /// How many items it had in each of the last weeks, the oldest first.
    #[sea_orm(skip)]
    pub weeks: Vec<usize>,
}

fn readable(sought: Option<&Sought>) -> Sql {
    sql!(format!("WHERE {NOT_CANDIDATE_INDEXED} AND kind = {WIKI} AND alias_of IS NULL AND state NOT IN {WITHHELD} AND pages > 0"))
        .then_some(sought.map(|sought| {
            sql!("AND (").then(sought.is_named()).then(sql!("OR id IN")).then(Sql::list(sought.writers.iter().map(|it| it.0))).then(sql!(")"))
        }))
}

impl Sought {
    fn is_named(&self) -> Sql {
        sql!(r"host LIKE ? ESCAPE '\'", containing(&self.in_name))
    }

    fn score(&self) -> Sql {
        let counts = String::from_iter(
            self.writers.iter().map(|(id, count)| format!("WHEN id = {id} THEN {count} ")),
        );
        sql!("CASE WHEN")
            .then(self.is_named())
            .then(sql!(format!("THEN {} {counts} END", i32::MAX)))
    }
}

impl Store {
    /// Counts the wikis that have pages.
    pub async fn count_wikis(&self, sought: Option<&Sought>) -> Result<i64> {
        sql!("SELECT count(*) FROM sites").then(readable(sought)).number(&self.reader).await
    }

    /// Returns the wikis edited after this time, each with the time of its last edit, the latest
    /// first.
    pub async fn edited_wikis(
        &self,
        after: Timestamp,
        most: usize,
    ) -> Result<Vec<(Host, Timestamp)>> {
        let edited =
            sql!("AND changed_at > ? ORDER BY changed_at DESC, id LIMIT ?", after, most as i64);
        let query = sql!("SELECT host, changed_at FROM sites").then(readable(None)).then(edited);
        query.tuples(&self.reader).await
    }

    /// Returns the wikis that are up and have at least this many pages, the largest first.
    pub async fn large_wikis(&self, pages: i64, most: usize) -> Result<Vec<Host>> {
        let large = format!("AND state = {UP} AND pages >= ? ORDER BY pages DESC, id LIMIT ?");
        let query = sql!("SELECT host FROM sites").then(readable(None));
        query.then(sql!(large, pages, most as i64)).column(&self.reader).await
    }

    pub async fn wiki_cards(
        &self,
        sought: Option<&Sought>,
        order: WikiOrder,
        skip: u64,
        limit: u64,
        now: Timestamp,
    ) -> Result<Vec<WikiCard>> {
        let own = "FROM items WHERE site_id = sites.id AND hidden = 0 AND position >";
        let began = format!("(SELECT min(position) >> {TIE_BITS} {own} 1 << {TIE_BITS})");
        let key = match order {
            WikiOrder::Active => {
                sql!(format!("(SELECT count(*) {own} ?)"), position_before(now - LATELY))
            }
            WikiOrder::New => sql!(format!("coalesce({began}, 0)")),
            WikiOrder::Best if let Some(sought) = sought => sought.score(),
            WikiOrder::Large | WikiOrder::Best => sql!("pages"),
        };
        let order = sql!("ORDER BY").then(key).then(sql!("DESC, coalesce(changed_at, 0) DESC, id"));
        let select = format!(
            "SELECT id, host, state, pages, changed_at, {began} AS began_at,
                    (SELECT version_id FROM pages AS welcome {JOIN_IN_ORDER} items WHERE welcome.site_id = sites.id
                     AND welcome.slug = 'welcome-visitors' AND items.id = welcome.item_id AND {HIDDEN_UNINDEXED} = 0) AS welcome_id
             FROM sites WHERE id IN (SELECT id FROM sites"
        );
        let picked = readable(sought).then(order.clone()).then(sql!(
            "LIMIT ? OFFSET ?)",
            limit as i64,
            skip as i64
        ));
        let mut cards: Vec<WikiCard> =
            sql!(select).then(picked).then(order).rows(&self.reader).await?;
        for card in &mut cards {
            let titles = "SELECT title FROM items WHERE site_id = ? AND hidden = 0 ORDER BY position DESC LIMIT 12";
            card.lately = sql!(titles, card.id).column(&self.reader).await?;
            card.weeks = self.weekly_items(card.id, now).await?;
        }
        Ok(cards)
    }

    async fn weekly_items(&self, site_id: i64, now: Timestamp) -> Result<Vec<usize>> {
        let week = 7 * DAY;
        let query = sql!(
            format!(
                "SELECT (? - (position >> {TIE_BITS})) / ?, count(*) FROM items WHERE site_id = ? AND hidden = 0 AND position > ? GROUP BY 1"
            ),
            now,
            week.as_millis() as i64,
            site_id,
            position_before(now - WEEKS as u32 * week)
        );
        let mut weeks = vec![0; WEEKS];
        for (ago, count) in query.tuples::<(i64, i64)>(&self.reader).await? {
            weeks[WEEKS - 1 - ago.clamp(0, WEEKS as i64 - 1) as usize] += count as usize;
        }
        Ok(weeks)
    }
}
