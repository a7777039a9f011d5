//! Adding sites, and candidates as far as their domain has room.

use std::collections::{HashMap, HashSet};

use const_format::formatcp;
use policy::{
    rules::admission::{EMPTY_NAME_STAYS, Known, Quotas, Source, sharing_the_visitors_cap},
    site::{A_VISITORS_ROSTER, Identity, Site},
};
use protocol::{FoundBy, Host, Scheme, SiteKind, Timestamp, import::ListedSite};

use crate::{
    db::{
        Result, Store, Tx,
        hints::CANDIDATE_INDEXED,
        sql::{BATCH, Sql, sql},
        words::{INSTANCE, PRIVATE, WIKI},
    },
    entities::site,
    pages::intake::is_unproven,
};

#[derive(Clone, Debug)]
pub struct NewSite {
    pub host: Host,
    pub kind: SiteKind,
    pub source: Source,
    pub found_via: Option<String>,
    pub active: bool,
    pub scheme: Scheme,
    pub first_seen: Option<Timestamp>,
}

impl NewSite {
    pub fn new(host: Host, kind: SiteKind, source: impl Into<Source>) -> Self {
        let is_local = host.is_localhost() || host.ip().is_some();
        let scheme =
            if kind == SiteKind::Instance && !is_local { Scheme::Https } else { Scheme::Http };
        Self {
            host,
            kind,
            source: source.into(),
            found_via: None,
            active: false,
            scheme,
            first_seen: None,
        }
    }

    pub fn wiki(host: Host, source: impl Into<Source>) -> Self {
        Self::new(host, SiteKind::Wiki, source)
    }

    /// Makes a site from an imported list. `kind` applies if the list does not give one.
    pub fn imported(listed: ListedSite, kind: SiteKind) -> Self {
        let new = Self::new(listed.host, listed.kind.unwrap_or(kind), FoundBy::Import);
        Self { first_seen: listed.first_seen, ..new }
    }

    pub fn via(self, source: impl ToString) -> Self {
        Self { found_via: Some(source.to_string()), ..self }
    }

    fn into_row(self, id: i64, now: Timestamp) -> site::Model {
        let identity = Identity {
            id,
            domain: self.host.domain().into(),
            peer_group: self.host.peer_group().into(),
            host: self.host,
            kind: self.kind,
            scheme: self.scheme,
            candidate: self.source.makes_a_candidate(),
            found_by: self.source.found_by(),
            found_via: self.found_via,
            added_at: self.first_seen.map_or(now, |seen| seen.min(now)),
        };
        let mut site = Site::new(identity, now);
        site.schedule.active = self.active;
        (&site).into()
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Added {
    pub added: Vec<Host>,
    pub known: Vec<Host>,
    pub blocked: Vec<Host>,
    /// How many hosts were refused by the cap on their domain, or on the wiki that named them.
    pub crowded_out: usize,
}

impl Store {
    pub async fn add_sites(&self, sites: Vec<NewSite>, now: Timestamp) -> Result<Added> {
        let mut tx = self.write().await?;
        let added = tx.add_sites(sites, now).await?;
        tx.commit().await.map(|()| added)
    }

    /// Adds a wiki that a visitor asks for. If its domain has no room, a candidate that was tried
    /// without success is removed, so that dead wikis named in forks cannot keep a live one out.
    pub async fn add_for_visitor(&self, host: &Host, now: Timestamp) -> Result<Added> {
        let mut tx = self.write().await?;
        let wiki = NewSite::wiki(host.clone(), FoundBy::Visitor);
        let mut added = tx.add_sites(vec![wiki.clone()], now).await?;
        if added.crowded_out > 0 {
            let tried = format!(
                "SELECT id FROM sites WHERE domain = ? AND candidate AND checked_at IS NOT NULL
                 AND (found_by <> ? OR fault IS NOT NULL OR checked_at < ?) AND (kind = {INSTANCE} OR found_by IN");
            // A private candidate is removed last, since its row keeps its rosters withheld.
            let first = format!(") ORDER BY state = {PRIVATE}, checked_at LIMIT 1)");
            sql!("DELETE FROM sites WHERE id = (")
                .then(sql!(tried, host.domain(), FoundBy::Visitor, now - EMPTY_NAME_STAYS))
                .then(Sql::list(sharing_the_visitors_cap()))
                .then(sql!(first))
                .run(&tx.db)
                .await?;
            added = tx.add_sites(vec![wiki], now).await?;
        }
        tx.commit().await.map(|()| added)
    }
}

impl Tx {
    /// Adds sites and candidates, leaving out blocked hosts. An existing candidate becomes a site
    /// if it is added again by a source that makes sites.
    pub async fn add_sites(&mut self, mut sites: Vec<NewSite>, now: Timestamp) -> Result<Added> {
        let mut report = Added::default();
        let mut named = HashSet::new();
        sites.retain(|site| named.insert(site.host.clone()));
        let blocks = self.blocks().await?;
        for batch in sites.chunks(BATCH) {
            let lookup = sql!(
                "SELECT host, candidate, kind, checked_at IS NOT NULL, first_fetched_at IS NULL AND feeds_from IS NULL FROM sites WHERE host IN"
            )
            .then(Sql::list(batch.iter().map(|new| new.host.clone())));
            let existing =
                lookup.tuples::<(Host, bool, SiteKind, bool, bool)>(&self.db).await?.into_iter();
            let existing: HashMap<Host, Known> = existing
                .map(|(host, is_candidate, kind, was_tried, was_never_fetched)| {
                    (host, Known { is_candidate, kind, was_tried, was_never_fetched })
                })
                .collect();
            let is_kept = |new: &NewSite| {
                existing
                    .get(&new.host)
                    .is_some_and(|known| !known.gives_way_to(new.kind, new.source))
            };
            let unknown: Vec<&NewSite> = batch.iter().filter(|new| !is_kept(new)).collect();
            let mut quotas = self.quotas_for(&unknown).await?;
            let mut fresh = Vec::new();
            for new in batch {
                if blocks.covers(&new.host) {
                    report.blocked.push(new.host.clone());
                    continue;
                }
                if is_kept(new) {
                    report.known.push(new.host.clone());
                    continue;
                }
                let replaces = existing.contains_key(&new.host);
                let becomes_a_site = replaces && !new.source.makes_a_candidate();
                if !becomes_a_site
                    && !quotas.admit(&new.host, new.kind, new.source, new.found_via.as_deref())
                {
                    report.crowded_out += 1;
                    continue;
                }
                if replaces {
                    sql!("DELETE FROM sites WHERE host = ?", new.host.clone())
                        .run(&self.db)
                        .await?;
                }
                report.added.push(new.host.clone());
                fresh.push(new.clone());
            }
            if fresh.iter().any(|new| !new.source.makes_a_candidate()) {
                self.lists_changed().await?;
            }
            if !fresh.is_empty() {
                let first_id = self.take("sites", fresh.len()).await?;
                self.put(fresh.into_iter().zip(first_id..).map(|(new, id)| new.into_row(id, now)))
                    .await?;
            }
        }
        Ok(report)
    }

    /// Loads the counts that are needed to apply the caps to these hosts.
    async fn quotas_for(&self, unknown: &[&NewSite]) -> Result<Quotas> {
        let mut quotas = Quotas::default();
        let candidates = || unknown.iter().filter(|new| new.source.makes_a_candidate());
        let domains: HashSet<&str> = candidates().map(|new| new.host.domain()).collect();
        if !domains.is_empty() {
            let sorts = sql!(
                "SELECT domain, kind, found_by, candidate, count(*) FROM sites WHERE domain IN"
            );
            let unproven = sql!("SELECT domain, count(*) FROM sites WHERE domain IN")
                .then(Sql::list(domains.iter().copied()))
                .then(sql!("AND"))
                .then(is_unproven())
                .then(sql!("GROUP BY 1"));
            quotas.unproven = unproven.tuples(&self.db).await?.into_iter().collect();
            let sorts = sorts.then(Sql::list(domains)).then(sql!("GROUP BY 1, 2, 3, 4"));
            for (domain, kind, found_by, is_candidate, count) in
                sorts.tuples::<(String, _, _, _, _)>(&self.db).await?
            {
                quotas.count(&domain, kind, found_by, is_candidate, count);
            }
        }
        let namers: HashSet<&String> =
            unknown.iter().filter_map(|new| new.found_via.as_ref()).collect();
        if !namers.is_empty() {
            let named = sql!("SELECT found_via, count(*) FROM sites WHERE found_via IN")
                .then(Sql::list(namers));
            quotas.named =
                named.then(sql!("GROUP BY 1")).tuples(&self.db).await?.into_iter().collect();
        }
        if candidates().any(|new| new.source.found_by() == FoundBy::Roster) {
            let count = formatcp!(
                "SELECT count(*) FROM sites WHERE {CANDIDATE_INDEXED} AND kind = {WIKI} AND found_by = ?"
            );
            quotas.on_rosters = sql!(count, FoundBy::Roster).number(&self.db).await?;
        }
        if candidates().any(|new| new.source == Source::VisitorsRoster) {
            let count = "SELECT count(*) FROM sites WHERE found_via = ? AND candidate";
            quotas.on_visitors_rosters = sql!(count, A_VISITORS_ROSTER).number(&self.db).await?;
        }
        Ok(quotas)
    }
}
