//! Hub notifications and alerts that wait to be sent. Each is stored in the same transaction as the
//! change that caused it.

use policy::site::Site;
use protocol::{Host, Timestamp, feeds::paths};

use crate::{
    db::{
        Result, Store, Tx,
        sql::{BATCH, Sql, sql},
        typed::*,
    },
    entities::{
        Alert, HubNotification, alert,
        notification::{Column, Entity},
    },
};

/// Begins an update that forgets a notification's failures.
fn cleared() -> sea_orm::UpdateMany<Entity> {
    Entity::update_many()
        .col_expr(Column::Attempts, 0.into())
        .col_expr(Column::Error, None::<String>.into())
}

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
        Ok(Entity::find_by_id(path).one(&self.reader).await?)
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
        let due = Entity::find()
            .filter(Column::DueAt.lte(due_by))
            .order_by_asc(Column::DueAt)
            .limit(most as u64);
        // Most calls find nothing, and then need not wait for the write lock.
        if due.clone().one(&self.reader).await?.is_none() {
            return Ok(Vec::new());
        }
        let tx = self.write().await?;
        let mut claimed = due.all(&tx.db).await?;
        for notification in &mut claimed {
            notification.due_at = Some(busy_until);
            notification.claimed_at = Some(now);
        }
        tx.put(claimed.clone()).await?;
        tx.commit().await.map(|()| claimed)
    }

    /// Claims the oldest alert if it is due. Alerts go out in order, so that an incident's end
    /// never arrives before its start.
    pub async fn claim_alert(
        &self,
        now: Timestamp,
        busy_until: Timestamp,
    ) -> Result<Option<Alert>> {
        let oldest =
            alert::Entity::find().order_by_asc(alert::Column::Id).one(&self.reader).await?;
        let Some(oldest) = oldest.filter(|alert| alert.due_at <= now) else { return Ok(None) };
        let claim = alert::Entity::update_many()
            .col_expr(alert::Column::DueAt, busy_until.into())
            .filter(alert::Column::Id.eq(oldest.id))
            .filter(alert::Column::DueAt.eq(oldest.due_at));
        Ok((self.change(claim).await? > 0).then_some(oldest))
    }

    /// Records that the hub was notified of the bytes with this digest. If the feed has changed
    /// since the claim, the notification stays due.
    pub async fn notification_done(
        &self,
        notification: &HubNotification,
        digest: Option<&str>,
        now: Timestamp,
    ) -> Result<()> {
        let due_again = Expr::case(Column::Revision.ne(notification.revision), now);
        let update = cleared()
            .col_expr(Column::Digest, digest.map(str::to_owned).into())
            .col_expr(Column::DueAt, due_again.into())
            .filter(Column::Path.eq(&notification.path));
        self.change(update).await.map(drop)
    }

    pub async fn notification_failed(
        &self,
        notification: &HubNotification,
        error: &str,
        retry_at: Timestamp,
    ) -> Result<()> {
        let update = Entity::update_many()
            .col_expr(Column::Attempts, (notification.attempts + 1).into())
            .col_expr(Column::Error, error.into())
            .col_expr(Column::DueAt, retry_at.into())
            .filter(Column::Path.eq(&notification.path));
        self.change(update).await.map(drop)
    }

    /// Drops the waiting hub notifications while they are turned off, so that turning them on sends
    /// no backlog.
    pub async fn drop_notifications(&self) -> Result<()> {
        if self.waiting_notifications().await?.0 > 0 {
            let update = cleared()
                .col_expr(Column::DueAt, None::<i64>.into())
                .filter(Column::DueAt.is_not_null());
            self.change(update).await?;
        }
        Ok(())
    }

    pub async fn alert_done(&self, alert: &Alert) -> Result<()> {
        self.change(alert::Entity::delete_many().filter(alert::Column::Id.eq(alert.id)))
            .await
            .map(drop)
    }

    pub async fn alert_failed(
        &self,
        alert: &Alert,
        error: &str,
        retry_at: Timestamp,
    ) -> Result<()> {
        let update = alert::Entity::update_many()
            .col_expr(alert::Column::Attempts, (alert.attempts + 1).into())
            .col_expr(alert::Column::Error, error.into())
            .col_expr(alert::Column::DueAt, retry_at.into())
            .filter(alert::Column::Id.eq(alert.id));
        self.change(update).await.map(drop)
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
