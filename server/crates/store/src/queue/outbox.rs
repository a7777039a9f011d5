//! Pings and alerts that wait to be sent. Each is stored with the change that caused it.

use policy::site::Site;
use protocol::{Host, Timestamp, feeds::Source};

use crate::{
    db::{Result, Store, Tx, sql::sql},
    entities::{Alert, Ping},
};

/// Every watched river is rendered again after each change, so their number is capped.
const MOST_WATCHED: i64 = 200;

impl Alert {
    pub fn json(&self) -> Result<serde_json::Value> {
        Ok(serde_json::from_str(&self.body)?)
    }
}

impl Tx {
    /// Notes that a wiki's feed may have changed, under each of its names. The sender checks that its bytes did.
    pub async fn feed_changed(&mut self, site: &mut Site, now: Timestamp) -> Result<()> {
        site.facts.wiki.river_seq = self.take_seq(1).await?;
        let upsert = "INSERT INTO pings (path, due_at, revision, attempts) VALUES (?, ?, 1, 0) ON CONFLICT (path)
                      DO UPDATE SET due_at = coalesce(pings.due_at, excluded.due_at), revision = pings.revision + 1";
        let aliases = sql!("SELECT host FROM sites WHERE alias_of = ?", site.host.clone());
        for name in aliases.column::<Host>(&self.db).await?.iter().chain([&site.host]) {
            sql!(upsert, Source::feed_path(name), now).run(&self.db).await?;
        }
        self.rivers_changed(now).await
    }

    pub(crate) async fn rivers_changed(&self, now: Timestamp) -> Result<()> {
        let update = "UPDATE pings SET due_at = coalesce(due_at, ?), revision = revision + 1 WHERE watched_at IS NOT NULL";
        sql!(update, now).run(&self.db).await.map(drop)
    }

    pub async fn queue_alert(&self, body: &serde_json::Value, now: Timestamp) -> Result<()> {
        self.put([Alert {
            id: self.take("alerts", 1).await?,
            body: body.to_string(),
            due_at: now,
            attempts: 0,
            error: None,
        }])
        .await
    }
}

impl Store {
    /// Has a river's feed pinged from now on, if there is room. `digest` is of its bytes as just served.
    pub async fn watch_feed(&self, path: &str, digest: &str, now: Timestamp) -> Result<bool> {
        let upsert = "INSERT INTO pings (path, digest, watched_at, due_at, revision, attempts) SELECT ?, ?, ?, ?, 0, 0
                      WHERE (SELECT count(*) FROM pings WHERE watched_at IS NOT NULL AND path <> ?) < ?
                      ON CONFLICT (path) DO UPDATE SET watched_at = excluded.watched_at";
        Ok(self.change(sql!(upsert, path, digest, now, now, path, MOST_WATCHED)).await? > 0)
    }

    /// Takes due pings. No other process takes them until `busy_until`.
    pub async fn claim_pings(
        &self,
        now: Timestamp,
        busy_until: Timestamp,
        most: i64,
    ) -> Result<Vec<Ping>> {
        self.claim(
            sql!("SELECT path FROM pings WHERE due_at <= ? ORDER BY due_at LIMIT ?", now, most),
            "pings",
            "path",
            busy_until,
        )
        .await
    }

    /// Takes the oldest alert if it is due, so that a start is never overtaken by its end.
    pub async fn claim_alert(
        &self,
        now: Timestamp,
        busy_until: Timestamp,
    ) -> Result<Option<Alert>> {
        let due = sql!(
            "SELECT id FROM alerts WHERE due_at <= ? AND id = (SELECT min(id) FROM alerts)",
            now
        );
        Ok(self.claim(due, "alerts", "id", busy_until).await?.pop())
    }

    async fn claim<T: sea_orm::FromQueryResult>(
        &self,
        due: crate::db::sql::Sql,
        table: &str,
        key: &str,
        until: Timestamp,
    ) -> Result<Vec<T>> {
        if sql!("SELECT count(*) FROM (")
            .then(due.clone())
            .then(sql!(") due"))
            .number(&self.reader)
            .await?
            == 0
        {
            return Ok(Vec::new());
        }
        let tx = self.write().await?;
        let update = sql!(format!("UPDATE {table} SET due_at = ? WHERE {key} IN ("), until)
            .then(due)
            .then(sql!(") RETURNING *"));
        let claimed = update.rows(&tx.db).await?;
        tx.commit().await.map(|()| claimed)
    }

    /// The hub now knows the bytes with this digest. A change since the claim leaves the ping due.
    pub async fn ping_done(&self, ping: &Ping, digest: Option<&str>, now: Timestamp) -> Result<()> {
        let update = "UPDATE pings SET digest = ?, attempts = 0, error = NULL, due_at = CASE WHEN revision <> ? THEN ? END WHERE path = ?";
        self.change(sql!(update, digest.map(str::to_owned), ping.revision, now, &ping.path))
            .await
            .map(drop)
    }

    pub async fn ping_failed(&self, ping: &Ping, error: &str, retry_at: Timestamp) -> Result<()> {
        let update =
            "UPDATE pings SET attempts = attempts + 1, error = ?, due_at = ? WHERE path = ?";
        self.change(sql!(update, error, retry_at, &ping.path)).await.map(drop)
    }

    /// For when pings are off, so that turning them on sends no backlog.
    pub async fn drop_pings(&self) -> Result<()> {
        if self.waiting_pings().await?.0 > 0 {
            self.change(sql!("UPDATE pings SET due_at = NULL, attempts = 0, error = NULL WHERE due_at IS NOT NULL")).await?;
        }
        Ok(())
    }

    pub async fn alert_done(&self, alert: &Alert) -> Result<()> {
        self.change(sql!("DELETE FROM alerts WHERE id = ?", alert.id)).await.map(drop)
    }

    pub async fn alert_failed(
        &self,
        alert: &Alert,
        error: &str,
        retry_at: Timestamp,
    ) -> Result<()> {
        let update =
            "UPDATE alerts SET attempts = attempts + 1, error = ?, due_at = ? WHERE id = ?";
        self.change(sql!(update, error, retry_at, alert.id)).await.map(drop)
    }

    /// How many wait, and an error that one of them met.
    pub async fn waiting_pings(&self) -> Result<(i64, Option<String>)> {
        let query = sql!("SELECT count(*), max(error) FROM pings WHERE due_at IS NOT NULL");
        Ok(query.tuples(&self.reader).await?.pop().unwrap_or_default())
    }

    pub async fn waiting_alerts(&self) -> Result<(i64, Option<String>)> {
        Ok(sql!("SELECT count(*), max(error) FROM alerts")
            .tuples(&self.reader)
            .await?
            .pop()
            .unwrap_or_default())
    }
}
