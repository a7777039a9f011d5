//! Figures over time, rolled up so that they stay small.

use std::{collections::BTreeMap, ops::AddAssign, time::Duration};

use const_format::formatcp;
use policy::{
    schedule::slots::Lane,
    settings::{HOUR, MINUTE},
};
use protocol::{SiteKind, SiteState, Timestamp};

use crate::{
    db::{
        Result, Store, Tx,
        hints::{NOT_CANDIDATE_INDEXED, NOT_CANDIDATE_UNINDEXED},
        sql::{Sql, sql},
        typed::*,
    },
    entities::{Sample, sample},
};

/// Each sampling step, with how many days it is kept: minutes for two days, and hours for over a
/// year.
pub(crate) const STEPS: [(Duration, u32); 2] = [(MINUTE, 2), (HOUR, 400)];

/// Sums over some checks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Activity {
    pub checks: i64,
    pub errors: i64,
    /// The total response time of the checks that had no error.
    pub response_ms: i64,
    pub edits: i64,
    /// The total delay from each edit to its entering the river.
    pub delay_ms: i64,
}

impl AddAssign for Activity {
    fn add_assign(&mut self, more: Self) {
        self.checks += more.checks;
        self.errors += more.errors;
        self.response_ms += more.response_ms;
        self.edits += more.edits;
        self.delay_ms += more.delay_ms;
    }
}

/// How many sites there are of each sort. Candidates are not counted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Census {
    counts: BTreeMap<(SiteKind, SiteState), i64>,
    pub active: i64,
    pub overdue_wikis: i64,
    pub overdue_instances: i64,
}

impl Census {
    pub fn count(&self, kind: Option<SiteKind>, state: Option<SiteState>) -> i64 {
        let fits = |(of_kind, in_state): &(SiteKind, SiteState)| {
            kind.is_none_or(|kind| kind == *of_kind) && state.is_none_or(|state| state == *in_state)
        };
        self.counts.iter().filter(|(sort, _)| fits(sort)).map(|(_, count)| count).sum()
    }

    pub fn in_state(&self, state: SiteState) -> i64 {
        self.count(None, Some(state))
    }

    pub fn total(&self) -> i64 {
        self.count(None, None)
    }

    pub fn unreachable(&self) -> i64 {
        self.in_state(SiteState::Down) + self.in_state(SiteState::Unresolvable)
    }

    pub fn overdue(&self) -> i64 {
        self.overdue_wikis + self.overdue_instances
    }
}

impl Store {
    /// Counts the sites. A site is overdue if it was due before `late`. Failing sites are never
    /// overdue, because they are promised no interval.
    pub async fn census(&self, late: Timestamp) -> Result<Census> {
        let mut census = Census::default();
        let groups = sql!(formatcp!(
            "SELECT kind, state, active, count(*) FROM sites WHERE {NOT_CANDIDATE_INDEXED} GROUP BY kind, state, active"
        ));
        for (kind, state, active, count) in
            groups.tuples::<(SiteKind, SiteState, bool, i64)>(&self.reader).await?
        {
            *census.counts.entry((kind, state)).or_default() += count;
            census.active += if active && !state.is_withheld() { count } else { 0 };
        }
        let overdue = sql!("SELECT lane, count(*) FROM sites WHERE lane IN")
            .then(Sql::list(Lane::PROMISED.into_iter().chain([Lane::New]).map(|lane| lane as i32)))
            .then(sql!(
                formatcp!("AND next_check_at < ? AND {NOT_CANDIDATE_UNINDEXED} GROUP BY lane"),
                late
            ));
        for (lane, count) in overdue.tuples::<(i32, i64)>(&self.reader).await? {
            *if lane == Lane::Instances as i32 {
                &mut census.overdue_instances
            } else {
                &mut census.overdue_wikis
            } += count;
        }
        Ok(census)
    }

    pub async fn record_census(&self, census: &Census, now: Timestamp) -> Result<()> {
        let tx = self.write().await?;
        let (up, down) = (census.in_state(SiteState::Up), census.unreachable());
        for (step, _) in STEPS {
            let upsert = "INSERT INTO samples (step_ms, at, up, down, other, overdue) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (step_ms, at)
                          DO UPDATE SET up = excluded.up, down = excluded.down, other = excluded.other, overdue = excluded.overdue";
            sql!(
                upsert,
                step.as_millis() as i64,
                now.floor(step),
                up,
                down,
                census.total() - up - down,
                census.overdue()
            )
            .run(&tx.db)
            .await?;
        }
        tx.commit().await
    }

    /// Returns the samples since `since`. `step` is a minute or an hour.
    pub async fn samples(&self, step: Duration, since: Timestamp) -> Result<Vec<Sample>> {
        let samples = sample::Entity::find()
            .filter(sample::Column::StepMs.eq(step.as_millis() as i64))
            .filter(sample::Column::At.gte(since))
            .order_by_asc(sample::Column::At);
        Ok(samples.all(&self.reader).await?)
    }
}

impl Tx {
    pub async fn record_activity(&self, activity: Activity, now: Timestamp) -> Result<()> {
        for (step, _) in STEPS.into_iter().filter(|_| activity != Activity::default()) {
            let upsert = "INSERT INTO samples (step_ms, at, checks, errors, response_ms, edits, delay_ms) VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (step_ms, at) DO UPDATE SET checks = samples.checks + excluded.checks, errors = samples.errors + excluded.errors,
                response_ms = samples.response_ms + excluded.response_ms, edits = samples.edits + excluded.edits, delay_ms = samples.delay_ms + excluded.delay_ms";
            let Activity { checks, errors, response_ms, edits, delay_ms } = activity;
            sql!(
                upsert,
                step.as_millis() as i64,
                now.floor(step),
                checks,
                errors,
                response_ms,
                edits,
                delay_ms
            )
            .run(&self.db)
            .await?;
        }
        Ok(())
    }
}
