//! The figures for each farm, now and over time.

use std::{collections::BTreeMap, time::Duration};

use policy::{
    schedule::{Schedule, slots::Lane},
    settings::MINUTE,
};
use protocol::Timestamp;
use sea_orm::FromQueryResult;

use crate::{
    db::{
        Result, Store,
        hints::{KIND_UNINDEXED, NOT_CANDIDATE_UNINDEXED},
        sql::{Sql, containing, sql},
        words::{BLOCKED, UNREACHABLE, UP, WIKI},
    },
    entities::{FarmSample, farm_sample},
    operations::access::Preference,
};

/// Only this many of the largest farms have their history recorded.
pub const MOST_FARMS_SAMPLED: u64 = 500;

#[derive(Clone, Debug, PartialEq, FromQueryResult)]
pub struct FarmFigures {
    pub domain: String,
    pub sites: i64,
    pub up: i64,
    pub down: i64,
    pub blocked: i64,
    pub overdue: i64,
    /// The mean of the latest response times of the wikis that are up.
    pub response_ms: Option<i64>,
    /// How many checks an hour the farm gets at its wikis' current intervals.
    pub checks_an_hour: i64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FarmOrder {
    Domain,
    #[default]
    Sites,
    Up,
    Down,
    Response,
    Overdue,
    Load,
}

#[derive(Clone, Debug, Default)]
pub struct FarmFilter {
    pub domain: Option<String>,
    /// Text that the domain must contain.
    pub text: Option<String>,
    /// Only domains that sort after this one are listed.
    pub after: Option<String>,
    pub order: FarmOrder,
    pub descending: bool,
}

impl Store {
    /// Returns the figures for the farms that pass the filter. A wiki is overdue if it was due
    /// before `late`.
    pub async fn farm_figures(
        &self,
        filter: &FarmFilter,
        late: Timestamp,
        skip: u64,
        limit: u64,
    ) -> Result<Vec<FarmFigures>> {
        let key = match filter.order {
            FarmOrder::Domain => "domain",
            FarmOrder::Sites => "sites",
            FarmOrder::Up => "up",
            FarmOrder::Down => "down",
            FarmOrder::Response => "coalesce(response_ms, -1)",
            FarmOrder::Overdue => "overdue",
            FarmOrder::Load => "checks_an_hour",
        };
        let direction = if filter.descending { "DESC" } else { "ASC" };
        let printable = |text: &String| protocol::text::printable(text).into_owned();
        sql!(format!(
            "SELECT * FROM (SELECT domain, count(*) AS sites, count(CASE WHEN state = {UP} THEN 1 END) AS up,
                count(CASE WHEN state IN {UNREACHABLE} THEN 1 END) AS down, count(CASE WHEN state = {BLOCKED} THEN 1 END) AS blocked,
                CAST(avg(CASE WHEN state = {UP} THEN response_ms END) AS BIGINT) AS response_ms,
                CAST(coalesce(round(sum(CASE WHEN interval_ms > 0 AND state <> {BLOCKED} THEN 3600000.0 / interval_ms END)), 0) AS BIGINT) AS checks_an_hour,
                count(CASE WHEN next_check_at < ? AND lane IN"
        ), late)
        .then(Sql::list(Lane::PROMISED.into_iter().chain([Lane::New]).map(|lane| lane as i32)))
        .then(sql!(format!("THEN 1 END) AS overdue FROM sites WHERE {NOT_CANDIDATE_UNINDEXED} AND {KIND_UNINDEXED} = {WIKI}")))
        .then_some(filter.domain.as_ref().map(|domain| sql!("AND domain = ?", printable(domain))))
        .then_some(filter.after.as_ref().map(|after| sql!("AND domain > ?", printable(after))))
        .then_some(filter.text.as_ref().map(|text| sql!(r"AND domain LIKE ? ESCAPE '\'", containing(text))))
        .then(sql!(format!("GROUP BY domain) AS peer_groups ORDER BY {key} {direction}, domain LIMIT ? OFFSET ?"), limit as i64, skip as i64))
        .rows(&self.reader)
        .await
    }

    pub async fn record_farms(&self, late: Timestamp, now: Timestamp) -> Result<()> {
        let largest = FarmFilter { descending: true, ..FarmFilter::default() };
        let sample =
            |FarmFigures { domain, up, down, overdue, response_ms, checks_an_hour, .. }| {
                farm_sample::Model {
                    domain,
                    at: now.floor(MINUTE).0,
                    up,
                    down,
                    overdue,
                    response_ms,
                    checks_an_hour,
                }
            };
        let farms = self.farm_figures(&largest, late, 0, MOST_FARMS_SAMPLED).await?;
        let tx = self.write().await?;
        tx.put(farms.into_iter().map(sample)).await?;
        tx.commit().await
    }

    pub async fn farm_samples(&self, domain: &str, since: Timestamp) -> Result<Vec<FarmSample>> {
        let query = "SELECT * FROM farm_samples WHERE domain = ? AND at >= ? ORDER BY at";
        sql!(query, domain, since).rows(&self.reader).await
    }

    pub async fn slowed_farms(&self) -> Result<BTreeMap<String, Duration>> {
        Ok(self.preference(Preference::SlowedFarms).await?.unwrap_or_default())
    }

    /// Sets the minimum interval for a farm's wikis, or removes it if `to` is `None`.
    pub async fn slow_farm(
        &self,
        domain: &str,
        to: Option<Duration>,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<()> {
        let mut tx = self.write().await?;
        let mut slowed: BTreeMap<String, Duration> =
            tx.preference(Preference::SlowedFarms).await?.unwrap_or_default();
        slowed.remove(domain);
        slowed.extend(to.map(|least| (domain.to_owned(), least)));
        tx.set_preference(Preference::SlowedFarms, &slowed).await?;
        let wikis = super::farms::wikis_of(domain).sites(&tx.db).await?;
        tx.edit_sites(wikis, now, |site| site.replan(to, schedule, now)).await?;
        tx.commit().await
    }
}
