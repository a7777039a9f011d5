//! The entries that digest feeds have published.

use std::collections::{HashMap, HashSet};

use protocol::{Timestamp, feeds::digest::Digest};

use crate::db::{
    Result, Store,
    sql::{Sql, sql},
};

impl Store {
    /// By the start of each one's period. The lines of items that have since been withheld are left out.
    pub async fn digests(&self, feed: &str) -> Result<HashMap<Timestamp, Digest>> {
        let rows = sql!("SELECT began_at, body FROM digests WHERE feed = ?", feed);
        let mut digests = HashMap::new();
        for (began_at, body) in rows.tuples::<(Timestamp, String)>(&self.reader).await? {
            let mut digest: Digest = serde_json::from_str(&body)?;
            let shown = sql!("SELECT told.id FROM items AS told CROSS JOIN items WHERE items.id = coalesce(told.same_as, told.id) AND items.hidden + 0 = 0 AND told.id IN")
                .then(Sql::list(digest.lines.iter().map(|line| line.item)));
            let shown: HashSet<i64> = shown.column(&self.reader).await?.into_iter().collect();
            digest.lines.retain(|line| shown.contains(&line.item));
            digests.insert(began_at, digest);
        }
        Ok(digests)
    }

    pub async fn count_digests(&self) -> Result<i64> {
        sql!("SELECT count(*) FROM digests").number(&self.reader).await
    }

    /// Where another process was first, its entry stands.
    pub async fn publish_digests(&self, feed: &str, digests: &[(Timestamp, Digest)]) -> Result<()> {
        let tx = self.write().await?;
        for (began_at, digest) in digests {
            let insert = "INSERT INTO digests VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
            sql!(insert, feed, *began_at, serde_json::to_string(digest)?).run(&tx.db).await?;
        }
        tx.commit().await
    }
}
