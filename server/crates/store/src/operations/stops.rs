//! Stopping the crawl, by hand or for our own outage, and resuming it.

use policy::{
    outage::{guard::Evidence, undo},
    schedule::Schedule,
    site::Site,
};
use protocol::{IncidentKind, Timestamp, text::counted};

use crate::{
    db::{Result, Store, typed::*},
    entities::{
        Incident, affected_site, alert, job, lease, notification, site, site_event, state_change,
    },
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
            alert::Entity::update_many()
                .col_expr(alert::Column::DueAt, now.into())
                .apply(&tx)
                .await?;
            notification::Entity::update_many()
                .col_expr(notification::Column::DueAt, now.into())
                .filter(notification::Column::Attempts.gt(0))
                .apply(&tx)
                .await?;
            job::Entity::update_many()
                .col_expr(job::Column::DueAt, now.into())
                .filter(job::Column::Failed.eq(true))
                .apply(&tx)
                .await?;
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
        let open = tx.open_incidents().await?;
        if open.iter().any(|open| open.kind == IncidentKind::Outage) {
            return Ok(());
        }
        // Without their leases, the checks under way are dropped when they come back.
        lease::Entity::delete_many().apply(&tx).await?;
        let failed = site::Entity::find()
            .filter(site::Column::Failures.gt(0))
            .filter(site::Column::CheckedAt.gte(since));
        let mut failed = Vec::from_iter(failed.all(&tx.db).await?.into_iter().map(Site::from));
        failed.retain(|site| {
            undo::is_in_doubt(site, since) && !open.iter().any(|it| it.has_proved(site))
        });
        let hosts: Vec<String> = failed
            .iter()
            .filter(|site| !site.candidate)
            .map(|site| site.host.to_string())
            .collect();
        for mut site in failed {
            if undo::undo(&mut site, since, schedule, now) {
                let fell_at = site.health.state_since.0;
                state_change::Entity::delete_by_id((site.id, fell_at)).exec(&tx.db).await?;
                site_event::Entity::delete_many()
                    .filter(site_event::Column::SiteId.eq(site.id))
                    .filter(site_event::Column::At.eq(fell_at))
                    .apply(&tx)
                    .await?;
                let former = state_change::Entity::find()
                    .filter(state_change::Column::SiteId.eq(site.id))
                    .order_by_desc(state_change::Column::Since)
                    .one(&tx.db)
                    .await?;
                site.health.state_since =
                    Timestamp(former.map_or(0, |change| change.since)).max(site.added_at);
            }
            tx.put([site::Model::from(&site)]).await?;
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
