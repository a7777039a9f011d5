//! A farm as one server: its backlog, its activity, its going down and coming back, and its
//! requested delays.

use std::{collections::HashMap, time::Duration};

use const_format::formatcp;
use policy::{
    outage::{
        farm::{self, RequestedDelay, Silence},
        guard::Evidence,
        incident::Factor,
    },
    schedule::{PeerActivity, Reason, Schedule, slots::Lane},
    settings::{DAY, Outage, Wikis},
    site::Site,
};
use protocol::Timestamp;

use crate::{
    db::{
        Result, Store, Tx,
        hints::{KIND_UNINDEXED, NOT_CANDIDATE_INDEXED, NOT_CANDIDATE_UNINDEXED},
        sql::{Sql, sql},
        words::{BLOCKED, MAY_BE_ASKED, NEW, STILL_FAILS, UNREACHABLE, UP, WIKI},
    },
    entities::Incident,
};

/// Selects a farm's wikis. The hints leave SQLite only the index on `domain`.
const WIKIS_OF_DOMAIN: &str = formatcp!(
    "FROM sites WHERE domain = ? AND {KIND_UNINDEXED} = {WIKI} AND {NOT_CANDIDATE_UNINDEXED}"
);

pub(super) fn wikis_of(domain: &str) -> Sql {
    sql!(format!("SELECT * {WIKIS_OF_DOMAIN} ORDER BY id"), domain)
}

impl Store {
    /// Returns, for each domain with overdue sites, the share of its sites that were due before
    /// `late`.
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

    /// Returns the activity of each peer group that has an active wiki. Only wikis that are up
    /// count, so a private one gives nothing away.
    pub async fn peer_activity(
        &self,
        wikis: &Wikis,
        now: Timestamp,
    ) -> Result<HashMap<String, PeerActivity>> {
        const MEMBERS: &str = formatcp!(
            "FROM sites WHERE {NOT_CANDIDATE_INDEXED} AND kind = {WIKI} AND state = {UP} AND alias_of IS NULL"
        );
        let active = sql!(format!(
            "SELECT peer_group, changed_at {MEMBERS} AND active AND changed_at IS NOT NULL"
        ));
        let mut edits = HashMap::<String, Vec<Timestamp>>::new();
        for (peer_group, at) in active.tuples(&self.reader).await? {
            edits.entry(peer_group).or_default().push(at);
        }
        let sizes = format!(
            "SELECT peer_group, count(*) {MEMBERS} GROUP BY peer_group HAVING count(*) > 1"
        );
        let activity = |(peer_group, members): (String, i64)| {
            let activity = PeerActivity::new(edits.get(&peer_group)?, members as usize, wikis, now);
            Some((peer_group, activity))
        };
        Ok(sql!(sizes).tuples(&self.reader).await?.into_iter().filter_map(activity).collect())
    }

    /// Returns a farm's wikis if none has answered since the latest of them began to fail, and
    /// otherwise nothing.
    pub async fn silent_farm(&self, domain: &str) -> Result<Vec<Site>> {
        let margin =
            format!("SELECT max(troubled_since) - coalesce(max(answered_at), 0) {WIKIS_OF_DOMAIN}");
        match sql!(margin, domain).number(&self.reader).await? > 0 {
            true => wikis_of(domain).sites(&self.reader).await,
            false => Ok(Vec::new()),
        }
    }

    /// Marks a silent farm's wikis as down, and adds them to its incident. Returns the incident if
    /// it is new.
    pub async fn take_farm_down(
        &self,
        domain: &str,
        silence: &Silence,
        evidence: &Evidence,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<Option<Incident>> {
        let mut tx = self.write().await?;
        let wikis = wikis_of(domain).sites(&tx.db).await?;
        let (fallen, mut after): (Vec<_>, Vec<_>) =
            silence.take_down(&wikis, schedule, now).into_iter().unzip();
        if fallen.is_empty() {
            return Ok(None);
        }
        let factor = Factor::Farm(domain.into());
        let (mut incident, is_new) =
            tx.incident_for(Some(&factor), evidence, schedule, now).await?;
        tx.add_affected_sites(&mut incident, &mut after, now).await?;
        tx.save_sites(fallen.into_iter().zip(after).collect(), now).await?;
        tx.save_incident(incident.clone(), is_new.then_some("started"), now).await?;
        tx.commit().await.map(|()| is_new.then_some(incident))
    }

    /// Makes one wiki due on each farm that is down, unless one is due already or was checked
    /// recently. Call it every `recheck_every`.
    pub async fn sample_farms(
        &self,
        farms: &[Incident],
        outage: &Outage,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<()> {
        let down =
            formatcp!("FROM sites WHERE incident_id = ? AND {STILL_FAILS} AND pinned_ms IS NULL");
        let update = format!(
            "UPDATE sites SET next_check_at = ? WHERE id = (SELECT id {down} AND {MAY_BE_ASKED} ORDER BY checked_at, id LIMIT 1)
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
    /// Returns whether this is an open incident of a farm, whose wikis are checked one at a time.
    pub fn is_sampled(&self) -> bool {
        self.ended_at.is_none() && matches!(self.factor(), Some(Factor::Farm(_)))
    }
}

impl Tx {
    /// Retries a farm's wikis after one of them has come back. `returned` is that wiki as it was
    /// before it answered.
    ///
    /// The wikis that are retried are those in its incident, and those whose last answer was at
    /// most a day before its own. Their failures are cleared, so they may use all of the farm's
    /// slots.
    pub async fn retry_farm(
        &mut self,
        returned: &Site,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<()> {
        // Every wiki of a returning farm calls this, so a minimum pause between checks keeps the
        // dead ones from being retried each time.
        let rest = schedule.wikis.active / 2;
        let Some(answered_since) = returned.health.answered_at.map(|answered_at| answered_at - DAY)
        else {
            return Ok(());
        };
        let query = format!(
            "SELECT * {WIKIS_OF_DOMAIN} AND {STILL_FAILS} AND pinned_ms IS NULL
             AND (answered_at >= ? AND state IN {UNREACHABLE} OR incident_id = ?) AND (failures > 0 OR next_check_at > ?)"
        );
        let down =
            sql!(query, &returned.domain, answered_since, returned.health.incident_id, now + rest)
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

    /// Puts a whole domain on hold if several of its sites have answered 429 within `window`.
    pub async fn weigh_requested_delays(
        &mut self,
        domain: &str,
        window: Duration,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<()> {
        let sites = formatcp!(
            "SELECT count(*), max(answered_at) FROM sites WHERE domain = ? AND {NOT_CANDIDATE_UNINDEXED} AND state IN ({UP}, {NEW})"
        );
        let (sites, last_answer): (i64, Option<Timestamp>) =
            sql!(sites, domain).tuples(&self.db).await?.pop().unwrap_or_default();
        let throttled =
            "SELECT throttled_at, wait_until FROM sites WHERE domain = ? AND throttled_at >= ?";
        let requested = |(at, until): (Timestamp, Option<Timestamp>)| RequestedDelay {
            wait: until.unwrap_or(now).since(now),
            is_unchallenged: Some(at) >= last_answer,
        };
        let requested_delays: Vec<RequestedDelay> = sql!(throttled, domain, now - window)
            .tuples(&self.db)
            .await?
            .into_iter()
            .map(requested)
            .collect();
        match farm::common_wait(&requested_delays, sites as usize, schedule) {
            Some(wait) => {
                self.hold(domain, false, now + wait).await?;
                self.apply_hold(sql!("domain = ?", domain), now + wait, now).await
            }
            None => Ok(()),
        }
    }

    /// Applies the hold again to those of `sites` whose domain is held beyond `after`. A check that
    /// was under way when the hold began has since overwritten its site's due time and reasons.
    pub async fn reapply_holds(
        &mut self,
        sites: &[Site],
        after: Timestamp,
        now: Timestamp,
    ) -> Result<()> {
        let holds = "SELECT domain, expires_at FROM holds WHERE NOT background AND expires_at > ?";
        let holds: Vec<(String, Timestamp)> = sql!(holds, after).tuples(&self.db).await?;
        for (domain, until) in holds {
            let ids: Vec<i64> =
                sites.iter().filter(|site| site.domain == domain).map(|site| site.id).collect();
            if !ids.is_empty() {
                self.apply_hold(sql!("id IN").then(Sql::list(ids)), until, now).await?;
            }
        }
        Ok(())
    }

    /// Postpones the checks of the sites that meet `condition`, and records the reason on each.
    async fn apply_hold(&mut self, condition: Sql, until: Timestamp, now: Timestamp) -> Result<()> {
        let due_sooner = formatcp!(
            "SELECT * FROM sites WHERE {NOT_CANDIDATE_UNINDEXED} AND state <> {BLOCKED} AND {MAY_BE_ASKED} AND"
        );
        let waiting = sql!(due_sooner, until).then(condition).sites(&self.db).await?;
        self.edit_sites(waiting, now, |site| {
            site.schedule.wait_with_farm(until, now);
            site.check_at(site.schedule.next_check_at);
        })
        .await
    }
}
