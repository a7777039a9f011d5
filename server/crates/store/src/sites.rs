//! Adding, changing and removing sites.

use std::collections::{HashMap, HashSet};

use protocol::{FoundBy, Host, Scheme, SiteKind, SiteState, Timestamp};
use sea_orm::{EntityTrait, IdenStatic, Iterable, ModelTrait};

use crate::{
    Result, Site, Spell, Store, Tx,
    entities::{flag, item::SITE_WITHHELD, robots, site},
    sql::{Sql, sql},
};

/// How many candidates of one registrable domain may wait, or lie dead, at a time.
pub const MOST_CANDIDATES_A_DOMAIN: i64 = 20;
/// How many instances peers lists may bring in under one domain, should they all answer.
const MOST_DISCOVERED_A_DOMAIN: i64 = 200;
/// Keeps `IN (…)` lists well under the databases' limits.
pub(crate) const BATCH: usize = 500;

#[derive(Clone, Debug)]
pub struct NewSite {
    pub host: Host,
    pub kind: SiteKind,
    pub found_by: FoundBy,
    pub found_via: Option<String>,
    pub candidate: bool,
    pub active: bool,
    pub scheme: Scheme,
    pub first_seen: Option<Timestamp>,
}

impl NewSite {
    pub fn new(host: Host, kind: SiteKind, found_by: FoundBy) -> Self {
        let is_local = host.is_localhost() || host.ip().is_some();
        let scheme =
            if kind == SiteKind::Instance && !is_local { Scheme::Https } else { Scheme::Http };
        Self {
            host,
            kind,
            found_by,
            found_via: None,
            candidate: false,
            active: false,
            scheme,
            first_seen: None,
        }
    }

    pub fn wiki(host: Host, found_by: FoundBy) -> Self {
        Self::new(host, SiteKind::Wiki, found_by)
    }

    pub fn via(self, source: impl ToString) -> Self {
        Self { found_via: Some(source.to_string()), ..self }
    }

    pub fn as_candidate(self) -> Self {
        Self { candidate: true, ..self }
    }

    fn into_site(self, id: i64, now: Timestamp) -> Site {
        let mut site = Site {
            id,
            domain: self.host.domain().into(),
            farm: self.host.farm().into(),
            host: self.host,
            kind: self.kind,
            scheme: self.scheme,
            candidate: self.candidate,
            found_by: self.found_by,
            found_via: self.found_via,
            added_at: self.first_seen.map_or(now, |seen| seen.min(now)),
            state: SiteState::New,
            prior_state: SiteState::New,
            state_since: now,
            active: self.active,
            lane: 0,
            next_check_at: now,
            interval_ms: 0,
            reasons: "not checked yet".into(),
            pinned_ms: None,
            wait_until: None,
            failures: 0,
            troubled_since: None,
            checked_at: None,
            answered_at: None,
            check_error: None,
            page_error: None,
            fault: None,
            address: None,
            response_ms: None,
            recent_checks: String::new(),
            incident_id: None,
            etag: None,
            last_modified: None,
            first_read_at: None,
            changed_at: None,
            rhythm: String::new(),
            pages: 0,
            read_rank: None,
            read_after: None,
            flag_read_at: None,
            feeds_from: None,
            river_seq: 0,
            software: None,
            version: None,
            title: None,
            open_registrations: None,
            users: None,
            active_users: None,
            posts: None,
            doubt: None,
            document_url: None,
            alias_of: None,
            peers_read_at: None,
        };
        site.lane = site.lane() as i32;
        site
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Added {
    pub added: Vec<Host>,
    pub known: Vec<Host>,
    pub blocked: Vec<Host>,
    /// Candidates past their domain's cap.
    pub crowded_out: usize,
}

impl Store {
    /// Candidates too.
    pub async fn site(&self, host: &Host) -> Result<Option<Site>> {
        sql!("SELECT * FROM sites WHERE host = ?", host.clone()).row(&self.reader).await
    }

    pub async fn add_sites(&self, sites: Vec<NewSite>, now: Timestamp) -> Result<Added> {
        let mut tx = self.write().await?;
        let added = tx.add_sites(sites, now).await?;
        tx.commit().await.map(|()| added)
    }

    /// Applies `edit` to each of these sites that exists, and returns how many did.
    pub async fn edit_sites(
        &self,
        hosts: &[Host],
        now: Timestamp,
        edit: impl FnMut(&mut Site),
    ) -> Result<usize> {
        let mut tx = self.write().await?;
        let sites = tx.sites_named(hosts).await?;
        let count = sites.len();
        tx.edit_sites(sites, now, edit).await?;
        tx.commit().await.map(|()| count)
    }

    /// Erases the sites with all their pages and items.
    pub async fn remove_sites(&self, hosts: &[Host]) -> Result<usize> {
        let mut tx = self.write().await?;
        let sites = tx.sites_named(hosts).await?;
        for site in &sites {
            sql!("DELETE FROM search WHERE rowid IN (SELECT search_place FROM pages WHERE site_id = ?)", site.id).run(&tx.db).await?;
            sql!("DELETE FROM sites WHERE id = ?", site.id).run(&tx.db).await?;
        }
        tx.reset_streams().await?;
        tx.rivers_changed(Timestamp::UNDATED).await?;
        tx.lists_changed().await?;
        tx.commit().await.map(|()| sites.len())
    }

    pub async fn spells(&self, site_id: i64) -> Result<Vec<Spell>> {
        sql!("SELECT * FROM spells WHERE site_id = ? ORDER BY since", site_id)
            .rows(&self.reader)
            .await
    }

    pub async fn flag(&self, host: &Host) -> Result<Option<Vec<u8>>> {
        let query = "SELECT picture FROM flags JOIN sites ON sites.id = site_id WHERE host = ? AND state NOT IN ('private', 'blocked')";
        Ok(sql!(query, host.clone()).column(&self.reader).await?.pop())
    }

    /// A robots.txt and when it was read.
    pub async fn robots(&self, origin: &str) -> Result<Option<(String, Timestamp)>> {
        Ok(robots::Entity::find_by_id(origin)
            .one(&self.reader)
            .await?
            .map(|robots| (robots.rules, robots.read_at)))
    }
}

impl Tx {
    /// A candidate that is added in earnest becomes a site. Blocked hosts are left out.
    pub async fn add_sites(&mut self, mut sites: Vec<NewSite>, now: Timestamp) -> Result<Added> {
        let mut report = Added::default();
        let mut named = HashSet::new();
        sites.retain(|site| named.insert(site.host.clone()));
        let blocks = self.blocks().await?;
        for batch in sites.chunks(BATCH) {
            let lookup = sql!("SELECT host, candidate FROM sites WHERE host IN")
                .then(Sql::list(batch.iter().map(|new| new.host.clone())));
            let existing: HashMap<Host, bool> =
                lookup.tuples(&self.db).await?.into_iter().collect();
            let mut room = self.room_for_candidates(batch).await?;
            let mut fresh = Vec::new();
            for new in batch {
                if blocks.iter().any(|block| block.matches(&new.host)) {
                    report.blocked.push(new.host.clone());
                    continue;
                }
                match existing.get(&new.host) {
                    Some(true) if !new.candidate => {
                        _ = sql!("DELETE FROM sites WHERE host = ?", new.host.clone())
                            .run(&self.db)
                            .await?
                    }
                    Some(_) => {
                        report.known.push(new.host.clone());
                        continue;
                    }
                    None if new.candidate => {
                        let room = room
                            .entry(new.host.domain().into())
                            .or_insert(MOST_CANDIDATES_A_DOMAIN);
                        if *room <= 0 {
                            report.crowded_out += 1;
                            continue;
                        }
                        *room -= 1;
                    }
                    None => {}
                }
                report.added.push(new.host.clone());
                fresh.push(new.clone());
            }
            if fresh.iter().any(|new| !new.candidate) {
                self.lists_changed().await?;
            }
            if !fresh.is_empty() {
                let first_id = self.take("sites", fresh.len()).await?;
                self.put(fresh.into_iter().zip(first_id..).map(|(new, id)| new.into_site(id, now)))
                    .await?;
            }
        }
        Ok(report)
    }

    async fn room_for_candidates(&self, batch: &[NewSite]) -> Result<HashMap<String, i64>> {
        let domains: HashSet<&str> =
            batch.iter().filter(|new| new.candidate).map(|new| new.host.domain()).collect();
        let counts = sql!("SELECT domain, count(*) FILTER (WHERE candidate), count(*) FILTER (WHERE kind = 'instance' AND found_by = 'peer')")
            .then(sql!("FROM sites WHERE domain IN"))
            .then(Sql::list(domains))
            .then(sql!("GROUP BY domain"));
        let room = |(domain, waiting, discovered): (String, i64, i64)| {
            (
                domain,
                (MOST_CANDIDATES_A_DOMAIN - waiting).min(MOST_DISCOVERED_A_DOMAIN - discovered),
            )
        };
        Ok(counts.tuples(&self.db).await?.into_iter().map(room).collect())
    }

    pub async fn sites_named(&self, hosts: &[Host]) -> Result<Vec<Site>> {
        let mut sites = Vec::new();
        for batch in hosts.chunks(BATCH) {
            sites.extend(
                sql!("SELECT * FROM sites WHERE host IN")
                    .then(Sql::list(batch.to_vec()))
                    .rows::<Site>(&self.db)
                    .await?,
            );
        }
        Ok(sites)
    }

    pub async fn edit_sites(
        &mut self,
        sites: Vec<Site>,
        now: Timestamp,
        mut edit: impl FnMut(&mut Site),
    ) -> Result<()> {
        for before in sites {
            let mut site = before.clone();
            edit(&mut site);
            self.save_site(&before, site, now).await?;
        }
        Ok(())
    }

    /// Stores what changed in a site, with all that follows from the change.
    pub async fn save_site(&mut self, before: &Site, mut site: Site, now: Timestamp) -> Result<()> {
        site.lane = site.lane() as i32;
        if site.state != before.state && !site.candidate {
            (site.prior_state, site.state_since) = (before.state, now);
            self.put([Spell { site_id: site.id, since: now.0, state: site.state }]).await?;
        }
        if site.state.is_withheld() != before.state.is_withheld() {
            let (items, hide) = (sql!("site_id = ?", site.id), site.state.is_withheld());
            self.set_hidden(&mut site, items, SITE_WITHHELD, hide, now).await?;
        }
        if site.scheme != before.scheme && before.pages > 0 {
            self.feed_changed(&mut site, now).await?;
        }
        let listing =
            |site: &Site| (site.candidate, site.active, site.scheme, site.state.is_withheld());
        if listing(&site) != listing(before) && !site.candidate {
            self.lists_changed().await?;
        }
        if site.kind == SiteKind::Wiki
            && site.state == SiteState::Up
            && before.state != SiteState::Up
        {
            self.note_farm(&site).await?;
        }
        if site.kind == SiteKind::Wiki
            && before.state == SiteState::Up
            && site.state.is_unreachable()
            && site.incident_id.is_none()
        {
            self.probe_neighbours(&site, now).await?;
        }
        // Only what changed, since most checks change little and every index costs.
        let changed = site::Column::iter()
            .map(|column| (column, site.get(column)))
            .filter(|(column, value)| before.get(*column) != *value);
        let assignments =
            changed.map(|(column, value)| sql!(format!("{} = ?", column.as_str()), value));
        if let Some(assignments) = assignments.reduce(|all, next| all.then(sql!(",")).then(next)) {
            sql!("UPDATE sites SET")
                .then(assignments)
                .then(sql!("WHERE id = ?", site.id))
                .run(&self.db)
                .await?;
        }
        Ok(())
    }

    pub async fn save_flag(&self, site_id: i64, picture: Vec<u8>) -> Result<()> {
        self.put([flag::Model { site_id, picture }]).await
    }

    pub async fn save_robots(&self, files: Vec<(String, String, Timestamp)>) -> Result<()> {
        self.put(files.into_iter().map(|(origin, rules, read_at)| robots::Model {
            origin,
            rules,
            read_at,
        }))
        .await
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
