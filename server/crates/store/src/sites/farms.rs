//! A farm as one server: its backlog, its silence, its fall and return, and its wish that we wait.

use std::{collections::HashMap, time::Duration};

use policy::{
    health::{Condition, Fault},
    outage::{
        farm::{self, SAMPLE, Silence, Wish},
        guard::Evidence,
        incident::Factor,
    },
    schedule::{Inputs, Reason, Schedule, slots::Lane},
    settings::{DAY, Outage},
    site::Site,
};
use protocol::{IncidentKind, SiteState, Timestamp, text::counted};
use sea_orm::ConnectionTrait;

use crate::{
    db::{
        Result, Store, Tx,
        sql::{Sql, sql},
    },
    entities::Incident,
};

/// Written so that SQLite takes the index on `domain`.
const WIKIS_OF_DOMAIN: &str =
    "FROM sites WHERE domain = ? AND kind || '' = 'wiki' AND NOT candidate";

#[derive(Clone, Debug)]
pub struct FarmSilence {
    pub domain: String,
    pub silence: Silence,
    last_answer: Timestamp,
}

async fn last_answer(db: &impl ConnectionTrait, domain: &str) -> Result<Timestamp> {
    sql!(format!("SELECT max(answered_at) {WIKIS_OF_DOMAIN}"), domain)
        .number(db)
        .await
        .map(Timestamp)
}

/// The wikis that were up at a domain's last answer and have failed since. A refusal is an answer.
fn failed_since(last_answer: Timestamp) -> Sql {
    let failed = "failures > 0 AND troubled_since > ? AND fault <> ?
                  AND (state = 'up' OR prior_state = 'up' AND state IN ('down', 'unresolvable'))";
    sql!(failed, last_answer, Fault::Refused.label())
}

impl Store {
    /// The share of its sites that were due before `late`, for each domain that has any such.
    pub async fn backlogs(&self, late: Timestamp) -> Result<HashMap<String, f64>> {
        let overdue = sql!("SELECT domain, count(*) AS overdue FROM sites WHERE lane IN")
            .then(Sql::list(Lane::PROMISED.map(|lane| lane as i32)))
            .then(sql!("AND next_check_at < ? GROUP BY domain", late));
        let query = sql!("SELECT domain, overdue, (SELECT count(*) FROM sites WHERE sites.domain = late.domain) FROM (")
            .then(overdue)
            .then(sql!(") late"));
        let counts: Vec<(String, i64, i64)> = query.tuples(&self.reader).await?;
        let share =
            |(domain, overdue, sites): (String, i64, i64)| (domain, overdue as f64 / sites as f64);
        Ok(counts.into_iter().map(share).collect())
    }

    pub async fn farm_silence(&self, domain: &str, now: Timestamp) -> Result<FarmSilence> {
        let last_answer = last_answer(&self.reader, domain).await?;
        let failed =
            sql!(format!("SELECT count(*), min(troubled_since) {WIKIS_OF_DOMAIN} AND"), domain);
        let (failed, since): (i64, Option<Timestamp>) = failed
            .then(failed_since(last_answer))
            .tuples(&self.reader)
            .await?
            .pop()
            .unwrap_or_default();
        let unasked = sql!(
            format!("SELECT count(*) {WIKIS_OF_DOMAIN} AND state = 'up' AND failures = 0"),
            domain
        );
        let wikis = failed + unasked.number(&self.reader).await?;
        let lasted = now.since(since.unwrap_or(now));
        let silence = Silence { wikis: wikis as usize, failed: failed as usize, lasted };
        Ok(FarmSilence { domain: domain.into(), silence, last_answer })
    }

    /// Makes due those of a domain's healthy wikis that were checked longest ago.
    pub async fn ask_sample(&self, domain: &str, now: Timestamp) -> Result<()> {
        let update = format!(
            "UPDATE sites SET next_check_at = ? WHERE next_check_at > ? AND id IN (SELECT id {WIKIS_OF_DOMAIN} AND state = 'up' AND failures = 0
             AND NOT gave_way AND pinned_ms IS NULL AND coalesce(wait_until, 0) <= ? ORDER BY checked_at, id LIMIT ?)"
        );
        self.change(sql!(update, now, now, domain, now, SAMPLE as i64)).await.map(drop)
    }

    /// Lets the wikis that failed stand for all the others at their addresses. Returns the incident
    /// if it is new. Nothing is done if the farm has answered meanwhile.
    pub async fn take_farm_down(
        &self,
        farm: &FarmSilence,
        evidence: &Evidence,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<Option<Incident>> {
        let mut tx = self.write().await?;
        let wikis = sql!(format!("SELECT * {WIKIS_OF_DOMAIN} AND"), &farm.domain);
        let failed: Vec<Site> =
            wikis.clone().then(failed_since(farm.last_answer)).sites(&tx.db).await?;
        let has_answered = last_answer(&tx.db, &farm.domain).await? > farm.last_answer;
        let Some(example) = failed.first().filter(|_| !has_answered).cloned() else {
            return Ok(None);
        };
        let mut fallen: Vec<Site> = wikis.then(sql!("state = 'up'")).sites(&tx.db).await?;
        fallen.retain(|site| {
            failed.iter().any(|failed| failed.health.address == site.health.address)
        });
        fallen.extend(failed.into_iter().filter(|site| {
            site.health.state != SiteState::Up && site.health.incident_id.is_none()
        }));

        let factor = Factor::Farm(farm.domain.clone());
        let open = tx
            .open_incidents()
            .await?
            .into_iter()
            .find(|open| open.factor().as_ref() == Some(&factor));
        let is_new = open.is_none();
        let mut incident = match open {
            Some(open) => open,
            None => Incident {
                factor: Some(serde_json::to_string(&factor)?),
                ..tx.new_incident(IncidentKind::MassFailure, String::new(), Some(evidence), now)
                    .await?
            },
        };
        let is_dns = [Fault::NoSuchName, Fault::DnsFailure]
            .map(|fault| Some(fault.label()))
            .contains(&example.health.fault);
        let state = if is_dns { SiteState::Unresolvable } else { SiteState::Down };
        let asked = counted(farm.silence.failed, "wiki");
        let fall = |before: &Site| {
            let mut site = before.clone();
            site.health.set_condition(Condition {
                state,
                troubled_since: site.health.troubled_since.or(Some(now)),
                ..site.health.condition()
            });
            site.health
                .check_error
                .get_or_insert_with(|| format!("its farm is down: {asked} of it failed in a row"));
            (site.health.fault, site.schedule.gave_way) =
                (site.health.fault.or(example.health.fault.clone()), false);
            let interval = schedule.interval(&Inputs { is_sampled: true, ..site.inputs() }, now);
            site.schedule.set_interval(&interval);
            site.check_at(now + interval.length);
            site
        };
        let mut after: Vec<Site> = fallen.iter().map(fall).collect();
        tx.add_casualties(&mut incident, &mut after, now).await?;
        tx.save_sites(fallen.iter().zip(after).collect(), now).await?;
        tx.save_incident(incident.clone(), is_new.then_some("started"), now).await?;
        tx.commit().await.map(|()| is_new.then_some(incident))
    }

    /// Makes one wiki of each farm that is down due, unless one is. To be called every `recheck_every`.
    pub async fn sample_farms(
        &self,
        farms: &[Incident],
        outage: &Outage,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<()> {
        let down = "FROM sites WHERE incident_id = ? AND state IN ('down', 'unresolvable') AND pinned_ms IS NULL";
        let update = format!(
            "UPDATE sites SET next_check_at = ? WHERE id = (SELECT id {down} AND coalesce(wait_until, 0) <= ? ORDER BY checked_at, id LIMIT 1)
             AND NOT EXISTS (SELECT 1 {down} AND (next_check_at <= ? OR checked_at > ?))"
        );
        for farm in farms {
            let rest = farm::sample_every(now.since(farm.started_at), outage, schedule)
                - outage.recheck_every;
            self.change(sql!(&update, now, farm.id, now, farm.id, now, now - rest)).await?;
        }
        Ok(())
    }
}

impl Incident {
    /// Whether it is a farm's, for which a sample is asked.
    pub fn is_sampled(&self) -> bool {
        self.ended_at.is_none() && matches!(self.factor(), Some(Factor::Farm(_)))
    }
}

impl Tx {
    /// One wiki is back, so those beside it that fell at about the same time are tried as if healthy.
    /// `risen` is as it stood before its answer.
    pub async fn retry_farm(
        &mut self,
        risen: &Site,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<()> {
        // Each of a returning farm's wikis leads here, and is not to set the dead ones off anew.
        let rest = schedule.wikis.active / 2;
        let Some(lately) = risen.health.answered_at.map(|answered_at| answered_at - DAY) else {
            return Ok(());
        };
        let query = format!(
            "SELECT * {WIKIS_OF_DOMAIN} AND state IN ('down', 'unresolvable') AND pinned_ms IS NULL
             AND (answered_at >= ? OR incident_id = ?) AND (failures > 0 OR next_check_at > ?)"
        );
        let down = sql!(query, &risen.domain, lately, risen.health.incident_id, now + rest)
            .sites(&self.db)
            .await?;
        self.edit_sites(down, now, |site| {
            (site.health.failures, site.schedule.gave_way, site.schedule.reasons) =
                (0, false, Reason::FarmReturned.to_string());
            let rested_at = site.health.checked_at.map_or(now, |checked_at| checked_at + rest);
            site.check_at(rested_at.max(now).min(site.schedule.next_check_at));
        })
        .await
    }

    /// Holds a whole domain if several of its sites have answered 429 within `window`.
    pub async fn weigh_wishes(
        &mut self,
        domain: &str,
        window: Duration,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<()> {
        let sites = "SELECT count(*), max(answered_at) FROM sites WHERE domain = ? AND NOT candidate AND state IN ('up', 'new')";
        let (sites, last_answer): (i64, Option<Timestamp>) =
            sql!(sites, domain).tuples(&self.db).await?.pop().unwrap_or_default();
        let throttled =
            "SELECT throttled_at, wait_until FROM sites WHERE domain = ? AND throttled_at >= ?";
        let wish = |(at, until): (Timestamp, Option<Timestamp>)| Wish {
            wait: until.unwrap_or(now).since(now),
            is_unchallenged: Some(at) >= last_answer,
        };
        let wishes: Vec<Wish> = sql!(throttled, domain, now - window)
            .tuples(&self.db)
            .await?
            .into_iter()
            .map(wish)
            .collect();
        match farm::common_wait(&wishes, sites as usize, schedule) {
            Some(wait) => {
                self.hold(domain, false, now + wait).await?;
                self.explain_hold(domain, now + wait, now).await
            }
            None => Ok(()),
        }
    }

    /// The domains that wait beyond `after`, and until when.
    pub async fn holds(&self, after: Timestamp) -> Result<Vec<(String, Timestamp)>> {
        sql!("SELECT domain, expires_at FROM holds WHERE NOT background AND expires_at > ?", after)
            .tuples(&self.db)
            .await
    }

    /// Puts off the checks that a hold is in the way of, and has each say why.
    pub async fn explain_hold(
        &mut self,
        domain: &str,
        until: Timestamp,
        now: Timestamp,
    ) -> Result<()> {
        let query = "SELECT * FROM sites WHERE domain = ? AND NOT candidate AND state <> 'blocked' AND coalesce(wait_until, 0) < ?";
        let waiting = sql!(query, domain, until).sites(&self.db).await?;
        self.edit_sites(waiting, now, |site| {
            if site.schedule.wait_until.is_none_or(|former| former <= now) {
                site.schedule.add_reason(Reason::FarmWaits(until.since(now)));
            }
            site.schedule.wait_until = Some(until);
            site.check_at(site.schedule.next_check_at);
        })
        .await
    }
}
