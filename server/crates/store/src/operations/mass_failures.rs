//! Starting and ending the incident for many sites that failed together.

use const_format::formatcp;
use policy::{
    outage::{
        guard::Evidence,
        incident::{self, Factor, Inquiry, Traits},
    },
    schedule::Schedule,
    site::Site,
};
use protocol::{IncidentKind, SiteState, Timestamp};

use crate::{
    db::{
        Result, Store, Tx,
        hints::NOT_CANDIDATE_INDEXED,
        sql::{Sql, sql},
        typed::*,
        words::{BLOCKED, STILL_FAILS, UNREACHABLE, UP},
    },
    entities::{
        Incident, affected_site,
        incident::{Column, Entity},
        site,
    },
};

/// What has become of an incident's sites.
#[derive(Debug, Default, sea_orm::FromQueryResult)]
pub struct Remnant {
    /// How many have not been removed.
    pub known: i64,
    /// How many are still down, or still refuse us.
    pub failing: i64,
    /// How many were down when they were blocked.
    pub blocked: i64,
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

impl Store {
    /// Starts an incident if at least `fewest` sites went down since `since`, and records what they
    /// have in common.
    pub async fn start_mass_failure(
        &self,
        since: Timestamp,
        fewest: usize,
        evidence: &Evidence,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<Option<Incident>> {
        let mut tx = self.write().await?;
        let fallen_since = |since| {
            sql!(
                formatcp!(
                    "SELECT * FROM sites WHERE {NOT_CANDIDATE_INDEXED} AND state IN {UNREACHABLE} AND state_since >= ?"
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
        let fallen: Vec<Site> = inquiry
            .affected_sites(&fallen_since(since).sites(&tx.db).await?, since)
            .cloned()
            .collect();
        let (mut incident, is_new) =
            tx.incident_for(inquiry.factor(), evidence, schedule, now).await?;
        if let Some(factor) = inquiry.factor() {
            let sample =
                sql!(formatcp!("SELECT * FROM sites WHERE state = {UP} AND failures = 0 AND"))
                    .then(sharing(factor))
                    .then(sql!("LIMIT ?", incident::SAMPLE as i64));
            let sample = sample.sites(&tx.db).await?;
            tx.edit_sites(sample, now, |site| site.check_at(now)).await?;
        }
        let mut after = fallen.clone();
        tx.add_affected_sites(&mut incident, &mut after, now).await?;
        tx.save_sites(fallen.iter().zip(after).collect(), now).await?;
        tx.save_incident(incident.clone(), is_new.then_some("started"), now).await?;
        tx.commit().await.map(|()| is_new.then_some(incident))
    }

    pub async fn remnant(&self, incident_id: i64) -> Result<Remnant> {
        let query = formatcp!(
            "SELECT count(*) AS known,
                 count(CASE WHEN sites.incident_id = affected_sites.incident_id AND {STILL_FAILS} THEN 1 END) AS failing,
                 count(CASE WHEN sites.incident_id = affected_sites.incident_id AND state = {BLOCKED} AND prior_state IN {UNREACHABLE} THEN 1 END) AS blocked
             FROM affected_sites JOIN sites USING (host) WHERE affected_sites.incident_id = ?"
        );
        Ok(sql!(query, incident_id).row(&self.reader).await?.unwrap_or_default())
    }

    async fn count_returned(&self, incident_id: i64, since: Timestamp) -> Result<i64> {
        let query = formatcp!(
            "SELECT count(*) FROM affected_sites JOIN sites USING (host) WHERE affected_sites.incident_id = ? AND state = {UP} AND state_since > ?"
        );
        sql!(query, incident_id, since).number(&self.reader).await
    }

    /// Ends the mass failures that are over.
    pub async fn end_mass_failures(&self, schedule: &Schedule, now: Timestamp) -> Result<()> {
        for open in self
            .open_incidents()
            .await?
            .into_iter()
            .filter(|open| open.kind == IncidentKind::MassFailure)
        {
            let Remnant { known, failing, blocked } = self.remnant(open.id).await?;
            // If none of its sites is down, the rest are blocked and go unchecked, so the incident
            // must not end through age.
            let grew_at = if failing == 0 { now } else { open.grew_at };
            let may_fall_again = open.is_flapping && {
                let lately = now - incident::steady_after(schedule);
                incident::is_unsteady(known, self.count_returned(open.id, lately).await?)
            };
            if may_fall_again || !incident::is_over(known, failing + blocked, grew_at, now) {
                continue;
            }
            let mut tx = self.write().await?;
            if let Some(open) =
                tx.open_incidents().await?.into_iter().find(|current| current.id == open.id)
            {
                // The farm is no longer sampled, so its remaining sites are made due now.
                let affected =
                    || site::Entity::update_many().filter(site::Column::IncidentId.eq(open.id));
                if open.is_sampled() {
                    affected()
                        .col_expr(site::Column::NextCheckAt, now.into())
                        .filter(site::Column::State.ne(SiteState::Blocked))
                        .filter(site::Column::NextCheckAt.gt(now))
                        .filter(site::Column::PinnedMs.is_null())
                        .apply(&tx)
                        .await?;
                }
                affected()
                    .col_expr(site::Column::IncidentId, None::<i64>.into())
                    .apply(&tx)
                    .await?;
                let ending = if known == 0 { ", and were then removed" } else { "" };
                let summary = format!("{}{ending}", open.summary);
                tx.save_incident(
                    Incident { ended_at: Some(now), summary, ..open },
                    Some("ended"),
                    now,
                )
                .await?;
            }
            tx.commit().await?;
        }
        Ok(())
    }
}

impl Tx {
    /// Returns the incident that a mass failure belongs to, and whether it begins now.
    pub(crate) async fn incident_for(
        &self,
        factor: Option<&Factor>,
        evidence: &Evidence,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<(Incident, bool)> {
        let stored = factor.map(serde_json::to_string).transpose()?;
        if matches!(factor, Some(Factor::Farm(_))) {
            let latest =
                Entity::find().filter(Column::Factor.eq(stored.clone())).order_by_desc(Column::Id);
            if let Some(latest) = latest.one(&self.db).await? {
                match latest.ended_at {
                    None => return Ok((latest, false)),
                    Some(end) if now.since(end) < incident::steady_after(schedule) => {
                        return Ok((
                            Incident { ended_at: None, is_flapping: true, ..latest },
                            true,
                        ));
                    }
                    Some(_) => {}
                }
            }
        }
        let new = self.new_incident(IncidentKind::MassFailure, String::new(), Some(evidence), now);
        Ok((Incident { factor: stored, ..new.await? }, true))
    }

    /// Adds sites to an incident and stores the incident. The caller must save the sites.
    pub async fn add_affected_sites(
        &self,
        incident: &mut Incident,
        sites: &mut [Site],
        now: Timestamp,
    ) -> Result<()> {
        let incident_id = incident.id;
        self.put([incident.clone()]).await?;
        sites.iter_mut().for_each(|site| site.health.incident_id = Some(incident_id));
        let affected_site =
            |site: &Site| affected_site::Model { incident_id, host: site.host.to_string() };
        self.put(sites.iter().map(affected_site).collect::<Vec<_>>()).await?;
        let affected =
            affected_site::Entity::find().filter(affected_site::Column::IncidentId.eq(incident_id));
        incident.sites = affected.count(&self.db).await? as i64;
        let fault = sites.iter().find_map(|site| site.health.fault);
        incident.summary = incident::summary(
            incident.factor().as_ref(),
            incident.sites as usize,
            fault,
            incident.is_flapping,
        );
        incident.grew_at = now;
        self.put([incident.clone()]).await
    }
}
