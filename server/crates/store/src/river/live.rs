//! Learning what changed, in this process or another.

use std::time::Duration;

use const_format::formatcp;
use protocol::Host;
use sea_orm::sqlx::postgres::PgListener;
use tokio::sync::watch;

use super::row::RiverItem;
use crate::db::{
    Result, Store, Tx,
    hints::{HIDDEN_UNINDEXED, POSITION_UNINDEXED},
    sql::sql,
    tx::CHANNEL,
};

/// Counters that each grow with every change to what they name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Versions {
    /// The last sequence number.
    pub river: i64,
    pub lists: i64,
    pub aliases: i64,
    /// A stream cannot resume from before this sequence number, since items were erased.
    pub reset: i64,
    /// Counts the items that were announced, and have since been rewritten with no announcement.
    pub rewritten: i64,
}

impl Store {
    pub async fn versions(&self) -> Result<Versions> {
        let counters: Vec<(String, i64)> =
            sql!("SELECT name, value FROM counters").tuples(&self.reader).await?;
        let value = |wanted: &str| {
            counters.iter().find(|(name, _)| name == wanted).map_or(0, |(_, value)| *value)
        };
        Ok(Versions {
            river: value("river"),
            lists: value("lists"),
            aliases: value("aliases"),
            reset: value("reset"),
            rewritten: value("rewritten"),
        })
    }

    /// Returns the items that were added, changed or hidden with a sequence number in `after +
    /// 1..=until`, in order.
    pub async fn announced(&self, after: i64, until: i64, limit: usize) -> Result<Vec<RiverItem>> {
        let range =
            sql!("AND seq > ? AND seq <= ? ORDER BY seq LIMIT ?", after, until, limit as i64);
        RiverItem::select(true, true).then(range).rows(&self.reader).await
    }

    /// Looks at the five newest other items of this item's page. Returns the guids of those that
    /// are older than it, and whether any is newer.
    pub async fn items_around(&self, item: &RiverItem) -> Result<(Vec<String>, bool)> {
        let query = formatcp!(
            "SELECT guid, position FROM items WHERE page_id = (SELECT page_id FROM items WHERE id = ?) AND id <> ? AND {HIDDEN_UNINDEXED} = 0 ORDER BY {POSITION_UNINDEXED} DESC LIMIT 5"
        );
        let others: Vec<(String, i64)> = sql!(query, item.id, item.id).tuples(&self.reader).await?;
        let (later, earlier): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|(_, position)| *position > item.position);
        Ok((earlier.into_iter().map(|(guid, _)| guid).collect(), !later.is_empty()))
    }

    /// Returns the sites whose items changed after this sequence number, each with its latest one.
    pub async fn sites_changed(&self, after: i64) -> Result<Vec<(Host, i64)>> {
        sql!("SELECT host, river_seq FROM sites WHERE river_seq > ?", after)
            .tuples(&self.reader)
            .await
    }

    /// Returns a counter that grows with each commit that readers should know of. It counts this
    /// process's commits at once, and on PostgreSQL those of other processes while
    /// [`Store::relay_notifications`] runs.
    pub fn commits(&self) -> watch::Receiver<u64> {
        self.commits.subscribe()
    }

    /// Passes PostgreSQL's notifications on to [`Store::commits`], and never returns. Polling makes
    /// up for any notification that is lost with the connection.
    pub async fn relay_notifications(&self) {
        if self.is_sqlite() {
            return std::future::pending().await;
        }
        loop {
            if let Err(error) = self.listen().await {
                tracing::debug!(%error, "listening to the database again in a second");
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    async fn listen(&self) -> sea_orm::sqlx::Result<()> {
        let mut listener =
            PgListener::connect_with(self.reader.inner.get_postgres_connection_pool()).await?;
        listener.listen(CHANNEL).await?;
        loop {
            listener.recv().await?;
            self.commits.send_modify(|commits| *commits += 1);
        }
    }
}

impl Tx {
    pub(crate) async fn note_rewritten_item(&self) -> Result<()> {
        self.add_to("rewritten", 1).await.map(drop)
    }

    pub(crate) async fn reset_streams(&mut self) -> Result<()> {
        let value = self.take_seq(1).await?;
        self.put([crate::entities::counter::Model { name: "reset".into(), value }]).await
    }
}
