//! Hub notifications and alerts that wait to be sent. Each is stored in the same transaction as the
//! change that caused it.

use policy::site::Site;
use protocol::{Host, Timestamp, feeds::paths};

use crate::{
    db::{
        Result, Store, Tx,
        sql::{BATCH, Sql, sql},
    },
    entities::{Alert, HubNotification},
};

impl Alert {
    pub fn json(&self) -> Result<serde_json::Value> {
        Ok(serde_json::from_str(&self.body)?)
    }
}

impl Tx {
    /// Notes that a wiki's feed may have changed, under each of its names. The sender checks that its bytes did.
    pub async fn feed_changed(&mut self, site: &mut Site, now: Timestamp) -> Result<()> {
        site.facts.wiki.river_seq = self.take_seq(1).await?;
        let aliases = sql!("SELECT host FROM sites WHERE alias_of = ?", site.host.clone());
        let names: Vec<Host> = aliases.column(&self.db).await?;
        let own = names.iter().chain([&site.host]).map(paths::site);
        self.feeds_changed(own.chain([paths::RIVER.into()]).collect(), now).await
    }

    /// Notes that the whole river may have changed. The sender then checks the listed rosters'
    /// feeds too.
    pub(crate) async fn river_changed(&self, now: Timestamp) -> Result<()> {
        self.feeds_changed(vec![paths::RIVER.into()], now).await
    }

    /// Queues a hub notification for each feed. `paths` must have no duplicates.
    pub async fn feeds_changed(&self, paths: Vec<String>, now: Timestamp) -> Result<()> {
        for batch in paths.chunks(BATCH) {
            let rows = batch.iter().map(|path| sql!("(?, ?, 1, 0)", path, now));
            sql!("INSERT INTO hub_notifications (path, due_at, revision, attempts)")
                .then(Sql::values(rows))
                .then(sql!("ON CONFLICT (path) DO UPDATE SET due_at = coalesce(hub_notifications.due_at, excluded.due_at), revision = hub_notifications.revision + 1"))
                .run(&self.db)
                .await?;
        }
        Ok(())
    }

    /// Notes a change to the feeds of these wikis' peers, but only to those that somebody reads. A
    /// peer group of 700 wikis has 700 such feeds, and one edit changes them all.
    pub async fn peers_changed(&self, hosts: &[Host], now: Timestamp) -> Result<()> {
        for batch in hosts.chunks(BATCH) {
            sql!("UPDATE hub_notifications SET due_at = coalesce(due_at, ?), revision = revision + 1 WHERE path IN", now)
                .then(Sql::list(batch.iter().map(paths::peers)))
                .run(&self.db)
                .await?;
        }
        Ok(())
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
    /// Notes that the feed of a wiki's peers has a reader, so that the hub is notified of its
    /// changes.
    pub async fn watch_peers(&self, host: &Host, now: Timestamp) -> Result<()> {
        let upsert = "INSERT INTO hub_notifications (path, watched_at, revision, attempts) VALUES (?, ?, 0, 0)
                      ON CONFLICT (path) DO UPDATE SET watched_at = excluded.watched_at";
        self.change(sql!(upsert, paths::peers(host), now)).await.map(drop)
    }

    pub async fn notification(&self, path: &str) -> Result<Option<HubNotification>> {
        sql!("SELECT * FROM hub_notifications WHERE path = ?", path).row(&self.reader).await
    }

    /// Claims hub notifications that were due by `due_by`. No other process takes them until
    /// `busy_until`.
    pub async fn claim_notifications(
        &self,
        due_by: Timestamp,
        now: Timestamp,
        busy_until: Timestamp,
        most: i64,
    ) -> Result<Vec<HubNotification>> {
        self.claim(
            sql!(
                "SELECT path FROM hub_notifications WHERE due_at <= ? ORDER BY due_at LIMIT ?",
                due_by,
                most
            ),
            "hub_notifications",
            "path",
            sql!("due_at = ?, claimed_at = ?", busy_until, now),
        )
        .await
    }

    /// Claims the oldest alert if it is due. Alerts go out in order, so that an incident's end
    /// never arrives before its start.
    pub async fn claim_alert(
        &self,
        now: Timestamp,
        busy_until: Timestamp,
    ) -> Result<Option<Alert>> {
        let due = sql!(
            "SELECT id FROM alerts WHERE due_at <= ? AND id = (SELECT min(id) FROM alerts)",
            now
        );
        Ok(self.claim(due, "alerts", "id", sql!("due_at = ?", busy_until)).await?.pop())
    }

    async fn claim<T: sea_orm::FromQueryResult>(
        &self,
        due: Sql,
        table: &str,
        key: &str,
        changes: Sql,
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
        let update = sql!(format!("UPDATE {table} SET"))
            .then(changes)
            .then(sql!(format!("WHERE {key} IN (")))
            .then(due)
            .then(sql!(") RETURNING *"));
        let claimed = update.rows(&tx.db).await?;
        tx.commit().await.map(|()| claimed)
    }

    /// Records that the hub was notified of the bytes with this digest. If the feed has changed
    /// since the claim, the notification stays due.
    pub async fn notification_done(
        &self,
        notification: &HubNotification,
        digest: Option<&str>,
        now: Timestamp,
    ) -> Result<()> {
        let update = "UPDATE hub_notifications SET digest = ?, attempts = 0, error = NULL, due_at = CASE WHEN revision <> ? THEN ? END WHERE path = ?";
        self.change(sql!(
            update,
            digest.map(str::to_owned),
            notification.revision,
            now,
            &notification.path
        ))
        .await
        .map(drop)
    }

    pub async fn notification_failed(
        &self,
        notification: &HubNotification,
        error: &str,
        retry_at: Timestamp,
    ) -> Result<()> {
        let update = "UPDATE hub_notifications SET attempts = attempts + 1, error = ?, due_at = ? WHERE path = ?";
        self.change(sql!(update, error, retry_at, &notification.path)).await.map(drop)
    }

    /// Drops the waiting hub notifications while they are turned off, so that turning them on sends
    /// no backlog.
    pub async fn drop_notifications(&self) -> Result<()> {
        if self.waiting_notifications().await?.0 > 0 {
            self.change(sql!("UPDATE hub_notifications SET due_at = NULL, attempts = 0, error = NULL WHERE due_at IS NOT NULL")).await?;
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

    /// Returns how many hub notifications wait, and an error that one of them met.
    pub async fn waiting_notifications(&self) -> Result<(i64, Option<String>)> {
        let query =
            sql!("SELECT count(*), max(error) FROM hub_notifications WHERE due_at IS NOT NULL");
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
