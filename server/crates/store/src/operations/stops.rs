//! Stopping the crawl, by hand or for our own outage, and resuming it.

use policy::{
    outage::{guard::Evidence, undo},
    schedule::Schedule,
};
use protocol::{IncidentKind, Timestamp, text::counted};

use crate::{
    db::{Result, Store, sql::sql},
    entities::{Incident, affected_site},
};

impl Store {
    pub async fn pause_by_hand(&self, now: Timestamp) -> Result<()> {
        let mut tx = self.write().await?;
        if tx.open_incidents().await?.iter().all(|open| open.kind != IncidentKind::Pause) {
            let pause = tx
                .new_incident(IncidentKind::Pause, "Paused by the operator".into(), None, now)
                .await?;
            tx.save_incident(pause, None, now).await?;
        }
        tx.commit().await
    }

    /// Ends the stops of these kinds, and spreads the waiting sites so that there is no stampede.
    pub async fn resume(
        &self,
        kinds: &[IncidentKind],
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<()> {
        let mut tx = self.write().await?;
        for stop in tx.open_incidents().await?.into_iter().filter(|open| kinds.contains(&open.kind))
        {
            let lasted = now.since(stop.started_at);
            tx.save_incident(Incident { ended_at: Some(now), ..stop }, Some("ended"), now).await?;
            tx.spread_overdue(lasted, schedule, now).await?;
            sql!("UPDATE alerts SET due_at = ?", now).run(&tx.db).await?;
            sql!("UPDATE hub_notifications SET due_at = ? WHERE attempts > 0", now)
                .run(&tx.db)
                .await?;
            sql!("UPDATE jobs SET due_at = ? WHERE failed", now).run(&tx.db).await?;
        }
        tx.commit().await
    }

    /// Pauses the crawl, clears the queue, and undoes every failure since `since`.
    pub async fn start_outage(
        &self,
        since: Timestamp,
        evidence: &Evidence,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<()> {
        let mut tx = self.write().await?;
        if tx.open_incidents().await?.iter().any(|open| open.kind == IncidentKind::Outage) {
            return Ok(());
        }
        // Without their leases, the checks under way are dropped when they come back.
        sql!("DELETE FROM leases").run(&tx.db).await?;
        let failed = sql!("SELECT * FROM sites WHERE failures > 0 AND checked_at >= ?", since);
        let mut failed = failed.sites(&tx.db).await?;
        failed.retain(|site| undo::is_in_doubt(site, since));
        let hosts: Vec<String> = failed
            .iter()
            .filter(|site| !site.candidate)
            .map(|site| site.host.to_string())
            .collect();
        for mut site in failed {
            if undo::undo(&mut site, since, schedule, now) {
                let delete_change = sql!(
                    "DELETE FROM state_changes WHERE site_id = ? AND since = ?",
                    site.id,
                    site.health.state_since
                );
                delete_change.run(&tx.db).await?;
                let delete_event = "DELETE FROM site_events WHERE site_id = ? AND at = ?";
                sql!(delete_event, site.id, site.health.state_since).run(&tx.db).await?;
                let began = sql!("SELECT max(since) FROM state_changes WHERE site_id = ?", site.id);
                site.health.state_since = Timestamp(began.number(&tx.db).await?).max(site.added_at);
            }
            tx.put([crate::entities::site::Model::from(&site)]).await?;
        }
        let summary = format!(
            "Paused: {}. Failures of {} were undone",
            evidence.cause(),
            counted(hosts.len(), "site")
        );
        let outage = Incident {
            sites: hosts.len() as i64,
            ..tx.new_incident(IncidentKind::Outage, summary, Some(evidence), now).await?
        };
        let incident_id = outage.id;
        tx.save_incident(outage, Some("started"), now).await?;
        tx.put(hosts.into_iter().map(|host| affected_site::Model { incident_id, host })).await?;
        tx.commit().await
    }
}
