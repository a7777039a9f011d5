//! The record of outages, pauses and mass failures.

use policy::{
    outage::{guard::Evidence, incident::Factor},
    rules::visibility::Unnamed,
    site::Site,
};
use protocol::{IncidentKind, Timestamp};
use sea_orm::ConnectionTrait;
use serde_json::json;

use crate::{
    db::{Result, Store, Tx, sql::sql, typed::*},
    entities::{
        Incident,
        incident::{Column, Entity},
    },
    sites::lists::exclude_unnamed,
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

    /// Returns whether the incident is announced. A manual pause and a time with no crawler are
    /// only gaps in the charts.
    pub fn is_reported(&self) -> bool {
        matches!(self.kind, IncidentKind::Outage | IncidentKind::MassFailure)
    }

    /// Returns whether this is an open mass failure that accounts for the site's failure.
    pub fn explains(&self, site: &Site) -> bool {
        self.ended_at.is_none() && self.factor().is_some_and(|factor| factor.fits(site))
    }

    /// Returns whether a self-check had already found the site's failure to be its own, as part of
    /// this incident. Our own later outage does not undo such a failure.
    pub(crate) fn has_proved(&self, site: &Site) -> bool {
        site.health.incident_id == Some(self.id)
            && (self.is_sampled() || site.health.state_since <= self.started_at)
    }

    /// Returns the incident as the API and the webhook give it.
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

async fn open_incidents(db: &impl ConnectionTrait) -> Result<Vec<Incident>> {
    Ok(Entity::find().filter(Column::EndedAt.is_null()).order_by_asc(Column::Id).all(db).await?)
}

impl Store {
    pub async fn open_incidents(&self) -> Result<Vec<Incident>> {
        open_incidents(&self.reader).await
    }

    pub async fn incident(&self, id: i64) -> Result<Option<Incident>> {
        Ok(Entity::find_by_id(id).one(&self.reader).await?)
    }

    /// Returns outages and mass failures, the newest first.
    pub async fn incidents(&self, before: Option<i64>, limit: u64) -> Result<Vec<Incident>> {
        self.incidents_of(&[IncidentKind::Outage, IncidentKind::MassFailure], before, limit).await
    }

    pub async fn incidents_of(
        &self,
        kinds: &[IncidentKind],
        before: Option<i64>,
        limit: u64,
    ) -> Result<Vec<Incident>> {
        let incidents = Entity::find()
            .filter(Column::Kind.is_in(kinds.to_vec()))
            .filter(Column::Id.lt(before.unwrap_or(i64::MAX)))
            .order_by_desc(Column::Id)
            .limit(limit);
        Ok(incidents.all(&self.reader).await?)
    }

    /// Returns every stop of the crawl, automatic or manual, that is still open or ended after
    /// `since`.
    pub async fn pauses(&self, since: Timestamp) -> Result<Vec<Incident>> {
        let is_recent =
            Condition::any().add(Column::EndedAt.is_null()).add(Column::EndedAt.gt(since));
        let stops =
            Entity::find().filter(Column::Kind.ne(IncidentKind::MassFailure)).filter(is_recent);
        Ok(stops.all(&self.reader).await?)
    }

    pub async fn affected_sites(
        &self,
        incident_id: i64,
        unnamed: Unnamed,
        limit: i64,
    ) -> Result<Vec<String>> {
        let is_named = exclude_unnamed(unnamed).map(|named| {
            sql!("AND NOT EXISTS (SELECT 1 FROM sites WHERE sites.host = affected_sites.host AND NOT (TRUE").then(named).then(sql!("))"))
        });
        sql!("SELECT host FROM affected_sites WHERE incident_id = ?", incident_id)
            .then_some(is_named)
            .then(sql!("ORDER BY host LIMIT ?", limit))
            .column(&self.reader)
            .await
    }
}

impl Tx {
    pub async fn open_incidents(&self) -> Result<Vec<Incident>> {
        open_incidents(&self.db).await
    }

    pub(crate) async fn new_incident(
        &self,
        kind: IncidentKind,
        summary: String,
        evidence: Option<&Evidence>,
        now: Timestamp,
    ) -> Result<Incident> {
        let id = self.take("incidents", 1).await?;
        let evidence = evidence.map(serde_json::to_string).transpose()?;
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
            is_flapping: false,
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
        // Cached pages are outdated, because they say when the crawl is paused.
        self.lists_changed().await?;
        self.put([incident]).await
    }
}
