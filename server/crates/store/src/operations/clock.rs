//! Correcting the stored times when the crawler was off, or its clock was wrong.

use std::time::Duration;

use const_format::formatcp;
use policy::{
    schedule::Schedule,
    settings::{DAY, MINUTE},
};
use protocol::{IncidentKind, Timestamp};

use crate::{
    db::{
        Result, Store,
        sql::{BATCH, Sql, sql},
        words::{NEW, OFF},
    },
    entities::{Incident, Item},
    queue::jobs::JobName,
    river::items::position_before,
};

/// If the wikis' own dates put this many items ahead of our clock, then our clock is slow now, and
/// the items are left alone.
const ITEMS_PROVING_A_SLOW_CLOCK: i64 = 3;

/// The columns that hold future times. When the clock goes back, they keep their distance from now.
const FUTURE_TIMES: [(&str, &[&str]); 9] = [
    ("sites", &["next_check_at", "wait_until", "awaited_until", "fetch_after"]),
    ("pages", &["fetch_after"]),
    ("items", &["settle_at"]),
    ("jobs", &["due_at"]),
    ("holds", &["expires_at"]),
    ("reservations", &["expires_at"]),
    ("hub_notifications", &["due_at"]),
    ("alerts", &["due_at"]),
    ("troubles", &["expires_at"]),
];
/// The columns that hold past times. When the clock goes back, none may be left in the future.
const PAST_TIMES: [(&str, &[&str]); 7] = [
    (
        "sites",
        &["added_at", "state_since", "troubled_since", "checked_at", "answered_at", "throttled_at"],
    ),
    ("sites", &["first_fetched_at", "changed_at", "flag_fetched_at", "peers_fetched_at"]),
    ("jobs", &["ran_at"]),
    ("incidents", &["started_at", "ended_at", "grew_at"]),
    ("robots", &["read_at"]),
    ("rosters", &["tried_at", "read_at"]),
    ("peer_groups", &["asked_at"]),
];

impl Store {
    /// Returns when a crawler last recorded that it was running.
    pub async fn crawler_last_seen(&self) -> Result<Option<Timestamp>> {
        Ok(self.job(JobName::LastSeen).await?.and_then(|last_seen| last_seen.ran_at))
    }

    /// Records that no crawler has run since `last_seen`, and spreads out the sites that fell due.
    /// Returns false if another process has done so.
    pub async fn record_time_off(
        &self,
        last_seen: Timestamp,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<bool> {
        let mut tx = self.write().await?;
        if sql!(
            "UPDATE jobs SET ran_at = ? WHERE name = ? AND ran_at = ?",
            now,
            JobName::LastSeen.name(),
            last_seen
        )
        .run(&tx.db)
        .await?
            == 0
        {
            return Ok(false);
        }
        let gap =
            tx.new_incident(IncidentKind::Off, "No crawler ran".into(), None, last_seen).await?;
        tx.save_incident(Incident { ended_at: Some(now), ..gap }, None, now).await?;
        tx.spread_overdue(now.since(last_seen), schedule, now).await?;
        tx.commit().await.map(|()| true)
    }

    /// Moves the items that a fast clock positioned in the future to their own times. Until that is
    /// done, every new item has to go above them. `gap` is the pause that ends an edit session.
    pub async fn return_future_items(&self, gap: Duration, now: Timestamp) -> Result<()> {
        let future = sql!("FROM items WHERE position > ?", position_before(now + MINUTE));
        let counts = sql!(
            "SELECT count(*), count(CASE WHEN at = last_action_at AND at > ? THEN 1 END)",
            now + MINUTE
        );
        let counts = counts.then(future.clone()).tuples::<(i64, i64)>(&self.reader).await?;
        if counts
            .iter()
            .all(|(items, dated_ahead)| *items == 0 || *dated_ahead >= ITEMS_PROVING_A_SLOW_CLOCK)
        {
            return Ok(());
        }
        let mut tx = self.write().await?;
        let next =
            sql!("SELECT *").then(future).then(sql!(format!("ORDER BY position LIMIT {BATCH}")));
        while let stored @ [_, ..] = next.clone().rows::<Item>(&tx.db).await?.as_slice() {
            let mut items = stored.to_vec();
            for item in &mut items {
                item.at = item.at.min(now);
                item.found_at = item.found_at.min(now);
            }
            tx.position_at_own_times(&mut items).await?;
            let pages = sql!("id IN").then(Sql::list(items.iter().map(|item| item.page_id)));
            let sites = Sql::list(items.iter().map(|item| item.site_id));
            tx.save_changes(Vec::from_iter(stored.iter().cloned().zip(items))).await?;
            let update = sql!("UPDATE pages SET updated_at = ? WHERE updated_at > ? AND", now, now);
            update.then(pages.clone()).run(&tx.db).await?;
            tx.rebuild_pages(pages, gap).await?;
            let changed = sql!("UPDATE sites SET river_seq = ? WHERE id IN", tx.take_seq(1).await?);
            changed.then(sites).run(&tx.db).await?;
        }
        // The fast clock may have published the digest of a day or a week that has not ended.
        sql!("DELETE FROM digests WHERE began_at > ?", now - 7 * DAY).run(&tx.db).await?;
        tx.reset_streams().await?;
        tx.river_changed(now).await?;
        tx.commit().await
    }

    /// Corrects the times that were stored by a clock that was ahead. Returns how far ahead it was,
    /// or `None` if another process has corrected them.
    pub async fn correct_fast_clock(&self, now: Timestamp) -> Result<Option<Duration>> {
        let mut tx = self.write().await?;
        let last_seen = sql!("SELECT ran_at FROM jobs WHERE name = ?", JobName::LastSeen.name())
            .number(&tx.db)
            .await?;
        let by = last_seen - now.0;
        if by <= 0 {
            return Ok(None);
        }
        let wrong = [
            // Without their leases, the checks under way are dropped with their wrong times.
            sql!("DELETE FROM leases"),
            // The clock's jump ahead was recorded as a time when no crawler ran.
            sql!(formatcp!("DELETE FROM incidents WHERE kind = {OFF} AND ended_at > ?"), now),
            sql!("DELETE FROM site_events WHERE at > ?", now),
            sql!("DELETE FROM samples WHERE at > ?", now),
            sql!("DELETE FROM populations WHERE at > ?", now),
            sql!("DELETE FROM state_changes WHERE since >= ?", now),
            sql!(
                formatcp!(
                    "INSERT INTO state_changes SELECT id, CAST(? AS BIGINT), state FROM sites WHERE state_since >= ? AND state <> {NEW}"
                ),
                now,
                now
            ),
        ];
        for statement in wrong {
            statement.run(&tx.db).await?;
        }
        for (table, columns) in FUTURE_TIMES {
            for column in columns {
                let update = format!(
                    "UPDATE {table} SET {column} = CASE WHEN {column} > ? THEN {column} - ? ELSE ? END WHERE {column} > ? AND {column} < ?"
                );
                sql!(update, last_seen, by, now, now, Timestamp::NEVER).run(&tx.db).await?;
            }
        }
        for (table, columns) in PAST_TIMES {
            for column in columns {
                sql!(format!("UPDATE {table} SET {column} = ? WHERE {column} > ?"), now, now)
                    .run(&tx.db)
                    .await?;
            }
        }
        tx.lists_changed().await?;
        tx.commit().await.map(|()| Some(Timestamp(last_seen).since(now)))
    }
}
