//! Deleting old history and lapsed rows, so that only edits make the database grow.

use std::time::Duration;

use const_format::formatcp;
use policy::{
    river::{digest, pages::MOST_EARLIER_ITEMS},
    rules::readers,
    settings::{DAY, HOUR},
};
use protocol::Timestamp;

use super::history::STEPS;
use crate::{
    db::{
        Result, Store,
        hints::CANDIDATE_INDEXED,
        sql::sql,
        words::{INSTANCE, OFF},
    },
    entities::counter,
};

/// How long a dead candidate, or the robots.txt of a site that is no longer asked, is kept.
const KEPT_UNUSED: Duration = Duration::from_secs(28 * DAY.as_secs());
/// How long after its last reader the hub is still notified of a feed of peers.
const WATCHED_FOR: Duration = Duration::from_secs(14 * DAY.as_secs());
/// An instance's figures are thinned to one a day after eight days, and to one a week after five
/// weeks. Each counter holds the number of the first period that is not done.
const THINNINGS: [(&str, Duration, Duration); 2] = [
    ("days thinned", DAY, DAY.saturating_mul(8)),
    ("weeks thinned", DAY.saturating_mul(7), DAY.saturating_mul(35)),
];

impl Store {
    /// Thins out old history, and deletes what has lapsed.
    pub async fn sweep(&self, now: Timestamp) -> Result<()> {
        let prolific = sql!(
            "SELECT site_id FROM items GROUP BY site_id HAVING count(*) > ?",
            MOST_EARLIER_ITEMS
        );
        let prolific: Vec<i64> = prolific.column(&self.reader).await?;
        let tx = self.write().await?;
        for site_id in prolific {
            let oldest = "DELETE FROM items WHERE id IN (SELECT items.id FROM items JOIN pages ON pages.id = page_id
                          WHERE items.site_id = ? AND item_id <> items.id ORDER BY position DESC LIMIT ? OFFSET ?)";
            sql!(oldest, site_id, i64::MAX, MOST_EARLIER_ITEMS).run(&tx.db).await?;
        }
        let (hour, day) = (HOUR.as_millis() as i64, DAY.as_millis() as i64);
        let old_samples = STEPS.map(|(step, days)| {
            sql!(
                "DELETE FROM samples WHERE step_ms = ? AND at < ?",
                step.as_millis() as i64,
                now - days * DAY
            )
        });
        let others = [
            // Populations are thinned to one an hour after two hours, and one a day after eight days.
            sql!("DELETE FROM populations WHERE at < ? AND at % ? <> 0", now - 2 * HOUR, hour),
            sql!("DELETE FROM populations WHERE at < ? AND at NOT IN (SELECT min(at) FROM populations GROUP BY at / ?)", now - 8 * DAY, day),
            // The last state change before the cut-off stays, because it gives the state at that time.
            sql!("DELETE FROM state_changes WHERE since < ? AND EXISTS (SELECT 1 FROM state_changes later WHERE later.site_id = state_changes.site_id", now - 400 * DAY)
                .then(sql!("AND later.since > state_changes.since AND later.since < ?)", now - 400 * DAY)),
            sql!(formatcp!("DELETE FROM sites WHERE {CANDIDATE_INDEXED} AND checked_at < ?"), now - KEPT_UNUSED),
            sql!("DELETE FROM robots WHERE read_at < ?", now - KEPT_UNUSED),
            sql!("DELETE FROM hub_notifications WHERE due_at IS NULL AND coalesce(watched_at, claimed_at, 0) < ? OR watched_at < ?", now - WATCHED_FOR, now - WATCHED_FOR),
            sql!(formatcp!("DELETE FROM incidents WHERE kind = {OFF} AND ended_at < ?"), now - 400 * DAY),
            sql!("DELETE FROM digests WHERE began_at < ?", now - digest::KEPT_FOR),
            // Farm samples are thinned to one every 15 minutes, then one every two hours, and then go.
            sql!("DELETE FROM farm_samples WHERE at < ? AND at % ? <> 0", now - 2 * HOUR, hour / 4),
            sql!("DELETE FROM farm_samples WHERE at < ? AND at % ? <> 0 OR at < ?", now - DAY, 2 * hour, now - 31 * DAY),
            sql!("DELETE FROM site_events WHERE at < ?", now - 400 * DAY),
            sql!("DELETE FROM readers WHERE used_at < ?", now - readers::KEPT_UNUSED),
            sql!("DELETE FROM holds WHERE expires_at < ?", now),
            sql!("DELETE FROM reservations WHERE expires_at < ?", now),
            sql!("DELETE FROM tokens WHERE expires_at < ?", now),
        ];
        for statement in old_samples.into_iter().chain(others) {
            statement.run(&tx.db).await?;
        }
        tx.commit().await?;
        for (counter, period, age) in THINNINGS {
            self.thin_figures(counter, period.as_millis() as i64, now - age).await?;
        }
        Ok(())
    }

    /// Keeps only an instance's last figures of each `period` for each version, in the periods that
    /// ended by `until`. Each period is done once, in a transaction of its own.
    async fn thin_figures(&self, counter: &str, period: i64, until: Timestamp) -> Result<()> {
        let done = sql!("SELECT value FROM counters WHERE name = ?", counter);
        let first = match done.column::<i64>(&self.reader).await?.pop() {
            Some(done) => done,
            None => {
                let oldest = sql!("SELECT coalesce(min(at), ?) FROM figures", until);
                oldest.number(&self.reader).await?.min(until.0) / period
            }
        };
        // Naming the sites lets the primary key find the period's rows.
        let thin = formatcp!(
            "DELETE FROM figures WHERE site_id IN (SELECT id FROM sites WHERE kind = {INSTANCE}) AND at >= ? AND at < ?
             AND EXISTS (SELECT 1 FROM figures later WHERE later.site_id = figures.site_id AND later.at > figures.at AND later.at < ?
                 AND coalesce(later.version, '') = coalesce(figures.version, ''))"
        );
        for number in first..until.0 / period {
            let (tx, end) = (self.write().await?, (number + 1) * period);
            sql!(thin, end - period, end, end).run(&tx.db).await?;
            tx.put([counter::Model { name: counter.into(), value: number + 1 }]).await?;
            tx.commit().await?;
        }
        Ok(())
    }
}
