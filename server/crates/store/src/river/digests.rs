//! The entries that digest feeds have published.

use std::collections::{HashMap, HashSet};

use const_format::formatcp;
use protocol::{Host, Timestamp, feeds::digest::Digest};

use crate::db::{
    Result, Store, Tx,
    hints::{HIDDEN_UNINDEXED, JOIN_IN_ORDER},
    sql::{Sql, containing, sql},
};

impl Store {
    /// Returns a feed's entries, keyed by the start of each one's period. The lines of items that
    /// have since been withheld are left out.
    pub async fn digests(&self, feed: &str) -> Result<HashMap<Timestamp, Digest>> {
        let rows = sql!("SELECT began_at, body FROM digests WHERE feed = ?", feed);
        let mut digests = HashMap::new();
        for (began_at, body) in rows.tuples::<(Timestamp, String)>(&self.reader).await? {
            let mut digest: Digest = serde_json::from_str(&body)?;
            let shown = sql!(formatcp!("SELECT told.id FROM items AS told {JOIN_IN_ORDER} items WHERE items.id = coalesce(told.same_as, told.id) AND items.{HIDDEN_UNINDEXED} = 0 AND told.id IN"))
                .then(Sql::list(digest.lines.iter().map(|line| line.item)));
            let shown: HashSet<i64> = shown.column(&self.reader).await?.into_iter().collect();
            digest.retain(|line| shown.contains(&line.item));
            digests.insert(began_at, digest);
        }
        Ok(digests)
    }

    pub async fn count_digests(&self) -> Result<i64> {
        sql!("SELECT count(*) FROM digests").number(&self.reader).await
    }

    /// Stores a feed's new entries. If another process stored one first, that one is kept.
    pub async fn publish_digests(&self, feed: &str, digests: &[(Timestamp, Digest)]) -> Result<()> {
        let tx = self.write().await?;
        for (began_at, digest) in digests {
            let insert = "INSERT INTO digests VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
            sql!(insert, feed, *began_at, serde_json::to_string(digest)?).run(&tx.db).await?;
        }
        tx.commit().await
    }
}

impl Tx {
    pub(crate) async fn erase_digest_lines(&self, wiki: &Host) -> Result<()> {
        let query = r"SELECT feed, began_at, body FROM digests WHERE body LIKE ? ESCAPE '\'";
        let rows = sql!(query, containing(wiki.as_str()));
        for (feed, began_at, body) in rows.tuples::<(String, Timestamp, String)>(&self.db).await? {
            let mut digest: Digest = serde_json::from_str(&body)?;
            digest.retain(|line| line.wiki != wiki.as_str());
            let update = "UPDATE digests SET body = ? WHERE feed = ? AND began_at = ?";
            sql!(update, serde_json::to_string(&digest)?, feed, began_at).run(&self.db).await?;
        }
        Ok(())
    }
}
