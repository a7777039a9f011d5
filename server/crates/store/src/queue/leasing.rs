//! Leasing due work: finding what waits for each domain's slots, and handing the slots out as
//! policy ranks it.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use const_format::formatcp;
use policy::{
    outage::undo,
    rules::politeness,
    schedule::{
        Schedule,
        slots::{self, Claim, Lane},
    },
    site::Site,
};
use protocol::Timestamp;
use sea_orm::EntityTrait;

use super::load::{Demand, Domain, Load};
use crate::db::{
    Result, Store, Tx,
    hints::{NOT_CANDIDATE_UNINDEXED, STATE_UNINDEXED},
    sql::{Sql, sql},
    words::UP,
};
use crate::entities::{lease, site};

#[derive(Debug)]
pub struct Work {
    pub site: Site,
    /// Whether the work is fetching old pages, rather than checking for new ones.
    pub background: bool,
}

#[derive(Debug, Default)]
pub struct Leased {
    pub work: Vec<Work>,
    /// The domains that have urgent work waiting and no free slot for it.
    pub pressed: HashSet<String>,
}

/// The condition that a site is healthy and has pages that are due to be fetched.
const HAS_DUE_PAGES: &str = formatcp!(
    "fetch_rank IS NOT NULL AND fetch_after <= ? AND failures = 0 AND {STATE_UNINDEXED} = {UP}"
);
const NOT_LEASED: &str = "AND id NOT IN (SELECT site_id FROM leases)";

impl Store {
    /// Returns the sites that are due next.
    pub async fn queue(&self, length: usize) -> Result<Vec<Site>> {
        let mut next = Vec::new();
        for lane in Lane::ALL.into_iter().filter(|lane| *lane != Lane::Candidates) {
            let query = formatcp!(
                "SELECT * FROM sites WHERE lane = ? AND next_check_at < ? AND {NOT_CANDIDATE_UNINDEXED} ORDER BY next_check_at LIMIT ?"
            );
            next.extend(
                sql!(query, lane as i32, Timestamp::NEVER, length as i64)
                    .sites(&self.reader)
                    .await?,
            );
        }
        next.sort_by_key(|site| site.schedule.next_check_at);
        next.truncate(length);
        Ok(next)
    }

    /// Returns whether any check, page or picture is due on a domain that has not asked us to wait.
    pub async fn has_due_work(&self, now: Timestamp, due_by: Timestamp) -> Result<bool> {
        let free = sql!(
            "AND domain NOT IN (SELECT domain FROM holds WHERE NOT background AND expires_at > ?))",
            now
        );
        let checks = sql!("EXISTS (SELECT 1 FROM sites WHERE lane IN")
            .then(Sql::list(Lane::ALL.map(|lane| lane as i32)))
            .then(sql!("AND"))
            .then(is_due(now, due_by))
            .then(free.clone());
        let pictures = sql!("EXISTS (SELECT 1 FROM assets WHERE due_at <= ? AND attempts = 0", now)
            .then(free.clone());
        let page_fetches =
            sql!(format!("EXISTS (SELECT 1 FROM sites WHERE {HAS_DUE_PAGES}"), now).then(free);
        Ok(sql!("SELECT")
            .then(checks)
            .then(sql!("OR"))
            .then(page_fetches)
            .then(sql!("OR"))
            .then(pictures)
            .column::<bool>(&self.reader)
            .await?
            == [true])
    }

    pub async fn unfetched_pages(&self) -> Result<i64> {
        sql!("SELECT count(*) FROM pages WHERE fetch_rank IS NOT NULL").number(&self.reader).await
    }
}

fn is_due(now: Timestamp, due_by: Timestamp) -> Sql {
    let due = sql!("next_check_at <= ?", now);
    due.then_some(
        (due_by < now).then(|| sql!("AND (next_check_at <= ? OR checked_at IS NULL)", due_by)),
    )
}

fn outside<'a>(domains: impl Iterator<Item = &'a String>) -> Option<Sql> {
    let domains: Vec<&String> = domains.collect();
    (!domains.is_empty()).then(|| sql!("AND domain NOT IN").then(Sql::list(domains)))
}

impl Tx {
    /// Leases as much due work as `demand` has room for. Pages that a visitor waits for go first,
    /// then checks, then fetches of old pages.
    pub async fn lease(&self, demand: &Demand<'_>) -> Result<Leased> {
        sql!("DELETE FROM leases WHERE expires_at <= ?", demand.now).run(&self.db).await?;
        let mut load = Load::read(&self.db, demand).await?;
        let awaited = self.lease_awaited_fetches(&mut load).await?;
        let mut background = self.store_leases(&mut load).await?;
        self.lease_checks(&mut load).await?;
        background.extend(self.store_leases(&mut load).await?);
        let mut room = demand.background;
        while room > 0 {
            let is_last = self.lease_page_fetches(&mut load, &mut room).await?;
            background.extend(self.store_leases(&mut load).await?);
            if is_last {
                break;
            }
        }
        let sites = match background.is_empty() {
            true => Vec::new(),
            false => self.sites_by_id(Sql::list(background.keys().copied())).await?,
        };
        let sites = self.put_off_waiting(sites, demand.now).await?;
        let work = sites.into_iter().map(|site| Work { background: background[&site.id], site });
        Ok(Leased { work: work.collect(), pressed: self.pressed(&load, awaited).await? })
    }

    /// Takes back the leases of sites that asked us to wait, and returns the other sites. Every visit
    /// passes here, so code that makes a site due need not think of its requested delay.
    async fn put_off_waiting(&self, sites: Vec<Site>, now: Timestamp) -> Result<Vec<Site>> {
        let (ready, waiting): (Vec<_>, Vec<_>) =
            sites.into_iter().partition(|site| site.may_be_asked(now));
        for site in waiting {
            let mut later = site.clone();
            politeness::wait_until(&mut later, site.schedule.wait_until.unwrap_or(now));
            self.save_changes([(site::Model::from(&site), site::Model::from(&later))]).await?;
            lease::Entity::delete_by_id(site.id).exec(&self.db).await?;
        }
        Ok(ready)
    }

    /// Stores the leases granted so far. Returns their sites' ids, and whether each is for
    /// background work.
    async fn store_leases(&self, load: &mut Load<'_>) -> Result<HashMap<i64, bool>> {
        let leased = load.granted.iter().map(|lease| (lease.site_id, lease.background)).collect();
        self.put(std::mem::take(&mut load.granted)).await.map(|()| leased)
    }

    /// Leases the page fetches that visitors wait for. Returns the domains where one is left
    /// waiting.
    async fn lease_awaited_fetches(&self, load: &mut Load<'_>) -> Result<Vec<String>> {
        let now = load.demand.now;
        let mut left = Vec::new();
        let query = format!(
            "SELECT id, domain FROM sites WHERE id IN (SELECT id FROM sites WHERE awaited_until > ?)
             AND {HAS_DUE_PAGES} AND next_check_at > ? {NOT_LEASED} ORDER BY awaited_until DESC LIMIT 200"
        );
        for (site_id, domain) in
            sql!(query, now, now, now).tuples::<(i64, String)>(&self.db).await?
        {
            if load.can_read(&domain, true) {
                load.grant(site_id, domain, None);
            } else {
                left.push(domain);
            }
        }
        Ok(left)
    }

    async fn lease_checks(&self, load: &mut Load<'_>) -> Result<()> {
        let mut room: HashMap<Lane, usize> = load.demand.checks.iter().copied().collect();
        let mut order = Vec::new();
        let mut claims = HashMap::<String, Vec<_>>::new();
        for lane in self.lanes_with_due_sites(load.demand.now).await? {
            for (site_id, domain, claim) in
                self.claims(load, lane, *room.entry(lane).or_default()).await?
            {
                claims
                    .entry(domain)
                    .or_insert_with_key(|domain| {
                        order.push(domain.clone());
                        Vec::new()
                    })
                    .push((site_id, claim));
            }
        }
        for domain in order {
            load.share_out(&domain, claims.remove(&domain).unwrap_or_default(), &mut room);
        }
        Ok(())
    }

    /// Returns the lanes that have a due site. This saves queries, because most lanes are usually
    /// empty.
    async fn lanes_with_due_sites(&self, now: Timestamp) -> Result<Vec<Lane>> {
        let lanes = Lane::ALL.map(|lane| format!("({})", lane as i32)).join(",");
        let query = format!(
            "SELECT column1 FROM (VALUES {lanes}) AS lanes
             WHERE (SELECT min(next_check_at) FROM sites WHERE lane = column1) <= ?"
        );
        Ok(sql!(query, now).column(&self.db).await?.into_iter().map(Lane::from_number).collect())
    }

    /// Returns enough of a lane's due sites to fill its `room`, if their domains allow.
    async fn claims(
        &self,
        load: &Load<'_>,
        lane: Lane,
        room: usize,
    ) -> Result<Vec<(i64, String, Claim)>> {
        let Demand { now, due_by, per_domain, .. } = *load.demand;
        // Only the failing lane reads the sites' rows. The index has all that the others need.
        let failures = if lane == Lane::Failing { "failures" } else { "0" };
        let columns = format!("id, domain, checked_at, next_check_at, {failures}");
        // Whatever its interval, an active wiki's deadline is counted from its last check.
        let order = if lane == Lane::ActiveWikis { "checked_at" } else { "next_check_at" };
        let mut claims = Vec::new();
        let mut seen = HashSet::new();
        let mut usable = 0;
        let mut counts = HashMap::<String, usize>::new();
        let share = lane.share(per_domain);
        let batch_size = 2 * room + 8;
        // One big farm can fill a whole batch. It is then left out of the next.
        while usable < room {
            let full = load.domains.keys().filter(|name| !load.can_check(name, lane));
            let covered = counts.iter().filter(|(_, count)| **count >= share).map(|(name, _)| name);
            let batch =
                sql!(format!("SELECT {columns} FROM sites WHERE lane = ? AND"), lane as i32)
                    .then(is_due(now, due_by))
                    .then(sql!(NOT_LEASED))
                    .then_some(outside(full.chain(covered)))
                    .then(sql!(format!("ORDER BY {order} LIMIT ?"), batch_size as i64));
            let found: Vec<(i64, String, Option<Timestamp>, Timestamp, i32)> =
                batch.packed(&columns, &self.db).await?;
            let is_last = found.len() < batch_size;
            for (id, domain, checked_at, due_at, failures) in
                found.into_iter().filter(|row| seen.insert(row.0))
            {
                let count = counts.entry(domain.clone()).or_default();
                (usable, *count) = (usable + usize::from(*count < share), *count + 1);
                let since_last_check = now.since(checked_at.unwrap_or(due_at));
                claims.push((
                    id,
                    domain,
                    Claim { lane, since_last_check, since_due: now.since(due_at), failures },
                ));
            }
            if is_last {
                break;
            }
        }
        Ok(claims)
    }

    /// Leases one batch of background page fetches. Returns whether it was the last batch.
    async fn lease_page_fetches(&self, load: &mut Load<'_>, room: &mut usize) -> Result<bool> {
        let batch_size = 2 * *room + 8;
        let batch = sql!(
            format!("SELECT id, domain FROM sites WHERE {HAS_DUE_PAGES} {NOT_LEASED}"),
            load.demand.now
        )
        .then_some(outside(load.domains.keys().filter(|name| !load.can_read(name, false))))
        .then(sql!("ORDER BY fetch_rank DESC LIMIT ?", batch_size as i64));
        let found: Vec<(i64, String)> = batch.packed("id, domain", &self.db).await?;
        let is_last = found.len() < batch_size;
        for (site_id, domain) in found {
            if *room > 0 && load.can_read(&domain, false) {
                *room -= 1;
                load.grant(site_id, domain, None);
            }
        }
        Ok(is_last)
    }

    async fn pressed(&self, load: &Load<'_>, awaited: Vec<String>) -> Result<HashSet<String>> {
        let Demand { now, per_domain, wikis, .. } = *load.demand;
        let is_full = |domain: &Domain| domain.slots.are_full(per_domain) && !domain.is_held;
        let mut pressing = awaited;
        if load.domains.values().any(is_full) {
            let query = format!(
                "SELECT DISTINCT domain FROM sites WHERE lane IN (?, ?) AND next_check_at <= ?
                 AND (lane = ? OR checked_at <= ?) {NOT_LEASED}"
            );
            let (active, awaited) = (Lane::ActiveWikis as i32, Lane::Awaited as i32);
            let query =
                sql!(query, active, awaited, now, awaited, now - slots::pressing_after(wikis));
            pressing.extend(query.column::<String>(&self.db).await?);
        }
        Ok(pressing
            .into_iter()
            .filter(|name| load.domains.get(name).is_some_and(is_full))
            .collect())
    }

    /// Makes every site, and every page and picture that we lack, due now.
    pub async fn make_all_due(&self, now: Timestamp) -> Result<()> {
        for table in ["pages", "sites"] {
            sql!(format!("UPDATE {table} SET fetch_after = ? WHERE fetch_rank IS NOT NULL"), now)
                .run(&self.db)
                .await?;
        }
        self.fetch_lacking_assets(now).await?;
        let due = "UPDATE sites SET next_check_at = ? WHERE next_check_at < ?";
        sql!(due, now, Timestamp::NEVER).run(&self.db).await.map(drop)
    }

    /// Spreads the sites that fell due during a stop which `lasted` this long.
    pub(crate) async fn spread_overdue(
        &self,
        lasted: Duration,
        schedule: &Schedule,
        now: Timestamp,
    ) -> Result<()> {
        let overdue = sql!(
            "SELECT id, interval_ms FROM sites WHERE next_check_at < ? AND checked_at IS NOT NULL",
            now
        );
        let spread = |(id, interval_ms): (i64, i64)| {
            let interval = Duration::from_millis(interval_ms.unsigned_abs());
            Sql::list([id, undo::due_after_stop(id, interval, lasted, schedule, now).0])
        };
        let rows: Vec<Sql> = overdue.tuples(&self.db).await?.into_iter().map(spread).collect();
        self.update_each("sites", &["next_check_at"], &rows).await
    }
}
