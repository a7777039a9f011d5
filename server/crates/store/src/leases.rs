//! Taking due work. A lease is one connection to a domain, so politeness holds across processes.

use std::collections::HashMap;

use protocol::{Host, Timestamp};
use sea_orm::ConnectionTrait;

use crate::{
    Lane, Lease, Result, Site, Store, Tx, errands,
    sql::{Sql, sql},
};

/// What a crawler has room for.
#[derive(Clone, Debug)]
pub struct Demand<'a> {
    pub owner: &'a str,
    pub now: Timestamp,
    /// Sites checked before are due if their time is at or before this.
    pub due_by: Timestamp,
    pub expires_at: Timestamp,
    pub per_domain: usize,
    pub checks: Vec<(Lane, usize)>,
    pub background: usize,
}

#[derive(Debug)]
pub struct Work {
    pub site: Site,
    /// Reading old pages, rather than checking for new ones.
    pub background: bool,
}

const UNREAD: &str =
    "read_rank IS NOT NULL AND read_after <= ? AND failures = 0 AND state || '' = 'up'";

impl Store {
    /// The sites being fetched now, and whether in the background.
    pub async fn fetching(&self, now: Timestamp) -> Result<Vec<(Host, bool)>> {
        let query = "SELECT host, background FROM leases CROSS JOIN sites WHERE sites.id = site_id AND expires_at > ? ORDER BY host";
        sql!(query, now).tuples(&self.reader).await
    }

    /// The next sites in line.
    pub async fn queue(&self, length: usize) -> Result<Vec<Site>> {
        let mut next = Vec::new();
        for lane in Lane::OF_SITES {
            let query = "SELECT * FROM sites WHERE lane = ? AND next_check_at < ? ORDER BY next_check_at LIMIT ?";
            next.extend(
                sql!(query, lane as i32, Timestamp::NEVER, length as i64)
                    .rows::<Site>(&self.reader)
                    .await?,
            );
        }
        next.sort_by_key(|site| site.next_check_at);
        next.truncate(length);
        Ok(next)
    }

    /// Whether any check or reading is due on a domain that has not asked us to wait.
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
        let readings = sql!(format!("EXISTS (SELECT 1 FROM sites WHERE {UNREAD}"), now).then(free);
        Ok(sql!("SELECT")
            .then(checks)
            .then(sql!("OR"))
            .then(readings)
            .column::<bool>(&self.reader)
            .await?
            == [true])
    }

    pub async fn unread_pages(&self) -> Result<i64> {
        sql!("SELECT count(*) FROM pages WHERE read_rank IS NOT NULL").number(&self.reader).await
    }
}

fn is_due(now: Timestamp, due_by: Timestamp) -> Sql {
    let due = sql!("next_check_at <= ?", now);
    due.then_some(
        (due_by < now).then(|| sql!("AND (next_check_at <= ? OR checked_at IS NULL)", due_by)),
    )
}

/// How busy each domain is.
#[derive(Default)]
struct Load {
    connections: HashMap<String, usize>,
    /// Domains that take no more background work for now.
    resting: Vec<String>,
}

impl Load {
    async fn read(db: &impl ConnectionTrait, per_domain: usize, now: Timestamp) -> Result<Self> {
        let mut load = Self::default();
        for (domain, background) in sql!("SELECT domain, background FROM leases").tuples(db).await?
        {
            load.add(domain, background);
        }
        let waiting =
            sql!("SELECT domain, count(*) FROM errands WHERE expires_at > ? GROUP BY domain", now);
        for (domain, count) in waiting.tuples::<(String, i64)>(db).await? {
            *load.connections.entry(domain).or_default() +=
                errands::share(per_domain).min(count as usize);
        }
        let holds = sql!("SELECT domain, background FROM holds WHERE expires_at > ?", now);
        for (domain, background) in holds.tuples::<(String, bool)>(db).await? {
            if background {
                load.resting.push(domain);
            } else {
                load.connections.insert(domain, usize::MAX);
            }
        }
        Ok(load)
    }

    fn add(&mut self, domain: String, background: bool) {
        if background {
            self.resting.push(domain.clone());
        }
        *self.connections.entry(domain).or_default() += 1;
    }

    fn has_room(&self, domain: &String, per_domain: usize, background: bool) -> bool {
        self.connections.get(domain).is_none_or(|open| *open < per_domain)
            && !(background && self.resting.contains(domain))
    }

    fn full_domains(&self, per_domain: usize, background: bool) -> Option<Sql> {
        let known = self.connections.keys().chain(&self.resting);
        let full: Vec<&String> =
            known.filter(|domain| !self.has_room(domain, per_domain, background)).collect();
        (!full.is_empty()).then(|| sql!("AND domain NOT IN").then(Sql::list(full)))
    }
}

impl Tx {
    pub async fn lease(&self, demand: &Demand<'_>) -> Result<Vec<Work>> {
        sql!("DELETE FROM leases WHERE expires_at <= ?", demand.now).run(&self.db).await?;
        let mut load = Load::read(&self.db, demand.per_domain, demand.now).await?;
        let checks = demand.checks.iter().map(|(lane, room)| {
            (
                sql!("lane = ? AND", *lane as i32).then(is_due(demand.now, demand.due_by)),
                "next_check_at",
                *room,
                false,
            )
        });
        let readings = (sql!(UNREAD, demand.now), "read_rank DESC", demand.background, true);
        let mut taken = HashMap::new();
        for (due, order, mut room, background) in checks.chain([readings]).collect::<Vec<_>>() {
            // One big farm can fill a whole batch. It is then left out of the next.
            while room > 0 {
                let batch_size = 2 * room + 8;
                let batch = sql!("SELECT id, domain FROM sites WHERE")
                    .then(due.clone())
                    .then(sql!("AND id NOT IN (SELECT site_id FROM leases)"))
                    .then_some(load.full_domains(demand.per_domain, background))
                    .then(sql!(format!("ORDER BY {order} LIMIT ?"), batch_size as i64))
                    .then_some((!self.is_sqlite).then(|| sql!("FOR UPDATE SKIP LOCKED")));
                let found: Vec<(i64, String)> = batch.tuples(&self.db).await?;
                let is_last = found.len() < batch_size;
                let mut leases = Vec::new();
                for (site_id, domain) in found {
                    if room > 0 && load.has_room(&domain, demand.per_domain, background) {
                        room -= 1;
                        load.add(domain.clone(), background);
                        taken.insert(site_id, background);
                        leases.push(Lease {
                            site_id,
                            domain,
                            owner: demand.owner.into(),
                            background,
                            expires_at: demand.expires_at,
                        });
                    }
                }
                self.put(leases).await?;
                if is_last {
                    break;
                }
            }
        }
        let sites = self.sites_by_id(taken.keys().copied().collect()).await?;
        Ok(sites.into_iter().map(|site| Work { background: taken[&site.id], site }).collect())
    }

    async fn sites_by_id(&self, ids: Vec<i64>) -> Result<Vec<Site>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        sql!("SELECT * FROM sites WHERE id IN").then(Sql::list(ids)).rows(&self.db).await
    }

    /// Ends leases, and returns those sites, as they now stand, whose lease `owner` still held.
    /// The result of any other is stale and must be dropped.
    pub async fn release(&self, owner: &str, site_ids: Vec<i64>) -> Result<Vec<Site>> {
        let delete = sql!("DELETE FROM leases WHERE owner = ? AND site_id IN", owner)
            .then(Sql::list(site_ids));
        self.sites_by_id(delete.then(sql!("RETURNING site_id")).column(&self.db).await?).await
    }

    pub async fn release_all(&self, owner: &str) -> Result<()> {
        sql!("DELETE FROM leases WHERE owner = ?", owner).run(&self.db).await.map(drop)
    }

    /// Extends the leases of the work that `owner` still has in hand.
    pub async fn renew(
        &self,
        owner: &str,
        site_ids: Vec<i64>,
        expires_at: Timestamp,
    ) -> Result<()> {
        let update = sql!(
            "UPDATE leases SET expires_at = ? WHERE owner = ? AND site_id IN",
            expires_at,
            owner
        );
        update.then(Sql::list(site_ids)).run(&self.db).await.map(drop)
    }

    /// Keeps all work, or only `background` work, off a domain for a while.
    pub async fn hold(&self, domain: &str, background: bool, until: Timestamp) -> Result<()> {
        let upsert = "INSERT INTO holds VALUES (?, ?, ?) ON CONFLICT (domain, background)
                      DO UPDATE SET expires_at = excluded.expires_at WHERE excluded.expires_at > holds.expires_at";
        sql!(upsert, domain, background, until).run(&self.db).await.map(drop)
    }

    /// Makes every site due, and every unread page, as far as the sites' wishes allow.
    pub async fn make_all_due(&self, now: Timestamp) -> Result<u64> {
        for table in ["pages", "sites"] {
            sql!(format!("UPDATE {table} SET read_after = ? WHERE read_rank IS NOT NULL"), now)
                .run(&self.db)
                .await?;
        }
        let due = "UPDATE sites SET next_check_at = ? WHERE next_check_at < ? AND coalesce(wait_until, 0) <= ?";
        sql!(due, now, Timestamp::NEVER, now).run(&self.db).await
    }

    /// Spreads the sites that are overdue after a stop or a pause over their intervals, keeping the promise from now on.
    pub async fn spread_overdue(&self, now: Timestamp, longest_ms: i64) -> Result<()> {
        // A multiplicative hash of the id is even enough, and the same on both databases.
        let spread = "UPDATE sites SET next_check_at = ? + (CASE WHEN interval_ms < ? THEN interval_ms ELSE ? END) * (id * 7919 % 1000) / 1100
                      WHERE next_check_at < ? AND checked_at IS NOT NULL";
        sql!(spread, now, longest_ms, longest_ms, now).run(&self.db).await.map(drop)
    }
}
