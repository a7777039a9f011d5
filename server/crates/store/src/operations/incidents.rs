//! Outages, pauses and mass failures.

use const_format::formatcp;
use policy::{
    outage::{
        guard::Evidence,
        incident::{self, Factor, Inquiry, Traits},
        undo,
    },
    rules::visibility::Unnamed,
    schedule::Schedule,
    site::Site,
};
use protocol::{IncidentKind, Timestamp, text::counted};
use sea_orm::{ConnectionTrait, EntityTrait};
use serde_json::json;

use crate::{
    db::{
        Result, Store, Tx,
        sql::{Sql, sql},
        words::{BLOCKED, MASS_FAILURE, OUTAGE, UNREACHABLE, UP},
    },
    entities::{Incident, casualty, incident::Entity},
    sites::lists::named_despite,
};

impl Incident {
    pub fn factor(&self) -> Option<Factor> {
        serde_json::from_str(self.factor.as_deref()?).ok()
    }

    pub fn evidence(&self) -> Option<Evidence> {
        serde_json::from_str(self.evidence.as_deref()?).ok()
    }

    pub fn pauses_the_crawl(&self) -> bool {
        self.ended_at.is_none() && self.kind != IncidentKind::MassFailure
    }

    /// A pause by hand and a time switched off are gaps in the charts, and no news.
    pub fn is_reported(&self) -> bool {
        matches!(self.kind, IncidentKind::Outage | IncidentKind::MassFailure)
    }

    /// Whether this open mass failure accounts for the site's.
    pub fn explains(&self, site: &Site) -> bool {
        self.ended_at.is_none() && self.factor().is_some_and(|factor| factor.fits(site))
    }

    /// As the API and the webhook give it.
    pub fn json(&self) -> serde_json::Value {
        json!({
            "id": self.id,
            "kind": self.kind,
            "started_at": self.started_at.rfc3339(),
            "ended_at": self.ended_at.map(Timestamp::rfc3339),
            "sites": self.sites,
            "summary": self.summary,
        })
    }
}

fn sharing(factor: &Factor) -> Sql {
    match factor {
        Factor::Farm(domain) => sql!("domain = ?", domain),
        Factor::Release { software, version } => {
            sql!("software = ? AND version = ?", software, version)
        }
        Factor::Address(address) => sql!("address = ?", address),
        Factor::Software(software) => sql!("software = ?", software),
        // No healthy site has an error.
        Factor::Error(_) => sql!("FALSE"),
    }
}

async fn open_incidents(db: &impl ConnectionTrait) -> Result<Vec<Incident>> {
    sql!("SELECT * FROM incidents WHERE ended_at IS NULL ORDER BY id").rows(db).await
}

impl Store {
    pub async fn open_incidents(&self) -> Result<Vec<Incident>> {
        open_incidents(&self.reader).await
    }

    pub async fn incident(&self, id: i64) -> Result<Option<Incident>> {
        Ok(Entity::find_by_id(id).one(&self.reader).await?)
    }

    /// Outages and mass failures, the newest first.
    pub async fn incidents(&self, before: Option<i64>, limit: u64) -> Result<Vec<Incident>> {
        let query = formatcp!(
            "SELECT * FROM incidents WHERE kind IN ({OUTAGE}, {MASS_FAILURE}) AND id < ? ORDER BY id DESC LIMIT ?"
        );
        sql!(query, before.unwrap_or(i64::MAX), limit as i64).rows(&self.reader).await
    }

    /// Every stop of the crawl, ours or the operator's, that reaches past `since`.
    pub async fn pauses(&self, since: Timestamp) -> Result<Vec<Incident>> {
        sql!(formatcp!("SELECT * FROM incidents WHERE kind <> {MASS_FAILURE} AND (ended_at IS NULL OR ended_at > ?)"), since).rows(&self.reader).await
    }

    pub async fn casualties(
        &self,
        incident_id: i64,
        unnamed: Unnamed,
        limit: i64,
    ) -> Result<Vec<String>> {
        let is_named = named_despite(unnamed).map(|named| {
            sql!("AND NOT EXISTS (SELECT 1 FROM sites WHERE sites.host = casualties.host AND NOT (TRUE").then(named).then(sql!("))"))
        });
        sql!("SELECT host FROM casualties WHERE incident_id = ?", incident_id)
            .then_some(is_named)
            .then(sql!("ORDER BY host LIMIT ?", limit))
            .column(&self.reader)
            .await
    }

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
            sql!("UPDATE pings SET due_at = ? WHERE attempts > 0", now).run(&tx.db).await?;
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
                let fall = sql!(
                    "DELETE FROM spells WHERE site_id = ? AND since = ?",
                    site.id,
                    site.health.state_since
                );
                fall.run(&tx.db).await?;
                let began = sql!("SELECT max(since) FROM spells WHERE site_id = ?", site.id);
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
        tx.put(hosts.into_iter().map(|host| casualty::Model { incident_id, host })).await?;
        tx.commit().await
    }

    /// Records what the sites that fell since `since` have in common, if at least `fewest` did.
    pub async fn start_mass_failure(
        &self,
        since: Timestamp,
        fewest: usize,
        evidence: &Evidence,
        now: Timestamp,
    ) -> Result<Option<Incident>> {
        let mut tx = self.write().await?;
        let fallen_since = |since| {
            sql!(
                formatcp!(
                    "SELECT * FROM sites WHERE candidate = FALSE AND state IN {UNREACHABLE} AND state_since >= ?"
                ),
                since
            )
        };
        let fallen = fallen_since(since).sites(&tx.db).await?;
        let Some(mut inquiry) = Inquiry::open(&fallen, since, fewest) else { return Ok(None) };
        let healthy = "SELECT domain, address, software, version FROM sites WHERE failures = 0 AND answered_at > ?";
        type Row = (String, Option<String>, Option<String>, Option<String>);
        for (domain, address, software, version) in
            sql!(healthy, inquiry.began_at).tuples::<Row>(&tx.db).await?
        {
            let (address, software, version) =
                (address.as_deref(), software.as_deref(), version.as_deref());
            inquiry.hear(Traits { domain: &domain, address, software, version, fault: None });
        }
        let since = inquiry.reaches_back_to(&fallen);
        let fallen: Vec<Site> =
            inquiry.casualties(&fallen_since(since).sites(&tx.db).await?, since).cloned().collect();
        let mut incident =
            tx.new_incident(IncidentKind::MassFailure, String::new(), Some(evidence), now).await?;
        if let Some(factor) = inquiry.factor() {
            incident.factor = Some(serde_json::to_string(factor)?);
            let sample =
                sql!(formatcp!("SELECT * FROM sites WHERE state = {UP} AND failures = 0 AND"))
                    .then(sharing(factor))
                    .then(sql!("LIMIT ?", incident::SAMPLE as i64));
            let sample = sample.sites(&tx.db).await?;
            tx.edit_sites(sample, now, |site| site.check_at(now)).await?;
        }
        let mut after = fallen.clone();
        tx.add_casualties(&mut incident, &mut after, now).await?;
        tx.save_sites(fallen.iter().zip(after).collect(), now).await?;
        tx.save_incident(incident.clone(), Some("started"), now).await?;
        tx.commit().await.map(|()| Some(incident))
    }

    /// Ends the mass failures that are over.
    pub async fn end_mass_failures(&self, now: Timestamp) -> Result<()> {
        for open in self
            .open_incidents()
            .await?
            .into_iter()
            .filter(|open| open.kind == IncidentKind::MassFailure)
        {
            let still_down = formatcp!(
                "SELECT count(*) FROM sites WHERE incident_id = ? AND state IN {UNREACHABLE}"
            );
            let still_down = sql!(still_down, open.id).number(&self.reader).await?;
            if !incident::is_over(open.sites, still_down, open.grew_at, now) {
                continue;
            }
            let mut tx = self.write().await?;
            if let Some(open) =
                tx.open_incidents().await?.into_iter().find(|current| current.id == open.id)
            {
                // No sample is asked for the stragglers from now on.
                let stragglers = formatcp!("UPDATE sites SET next_check_at = ? WHERE incident_id = ? AND state <> {BLOCKED}
                                  AND next_check_at > ? AND coalesce(wait_until, 0) <= ? AND pinned_ms IS NULL");
                if open.is_sampled() {
                    sql!(stragglers, now, open.id, now, now).run(&tx.db).await?;
                }
                sql!("UPDATE sites SET incident_id = NULL WHERE incident_id = ?", open.id)
                    .run(&tx.db)
                    .await?;
                tx.save_incident(Incident { ended_at: Some(now), ..open }, Some("ended"), now)
                    .await?;
            }
            tx.commit().await?;
        }
        Ok(())
    }
}

impl Tx {
    pub async fn open_incidents(&self) -> Result<Vec<Incident>> {
        open_incidents(&self.db).await
    }

    /// The caller saves the sites.
    pub async fn add_casualties(
        &self,
        incident: &mut Incident,
        sites: &mut [Site],
        now: Timestamp,
    ) -> Result<()> {
        let incident_id = incident.id;
        self.put([incident.clone()]).await?;
        sites.iter_mut().for_each(|site| site.health.incident_id = Some(incident_id));
        let casualty = |site: &Site| casualty::Model { incident_id, host: site.host.to_string() };
        self.put(sites.iter().map(casualty).collect::<Vec<_>>()).await?;
        incident.sites = sql!("SELECT count(*) FROM casualties WHERE incident_id = ?", incident_id)
            .number(&self.db)
            .await?;
        (incident.summary, incident.grew_at) =
            (incident::summary(incident.factor().as_ref(), incident.sites as usize), now);
        self.put([incident.clone()]).await
    }

    pub(crate) async fn new_incident(
        &self,
        kind: IncidentKind,
        summary: String,
        evidence: Option<&Evidence>,
        now: Timestamp,
    ) -> Result<Incident> {
        let (id, evidence) =
            (self.take("incidents", 1).await?, evidence.map(serde_json::to_string).transpose()?);
        Ok(Incident {
            id,
            kind,
            started_at: now,
            ended_at: None,
            grew_at: now,
            sites: 0,
            summary,
            factor: None,
            evidence,
        })
    }

    pub(crate) async fn save_incident(
        &mut self,
        incident: Incident,
        event: Option<&str>,
        now: Timestamp,
    ) -> Result<()> {
        if let Some(event) = event.filter(|_| incident.is_reported()) {
            let mut body = incident.json();
            // Chat services show `text`.
            (body["event"], body["text"]) =
                (event.into(), format!("Tributary incident {event}: {}", incident.summary).into());
            self.queue_alert(&body, now).await?;
        }
        // Pages say when the crawl is paused.
        self.lists_changed().await?;
        self.put([incident]).await
    }
}
