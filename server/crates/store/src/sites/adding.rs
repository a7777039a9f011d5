//! Adding sites, and candidates as far as their domain has room.

use std::collections::{HashMap, HashSet};

use policy::site::{Identity, Site};
use protocol::{FoundBy, Host, Scheme, SiteKind, Timestamp, import::ListedSite};

use crate::{
    db::{
        Result, Store, Tx,
        sql::{BATCH, Sql, sql},
    },
    entities::site,
};

/// How many candidates of one registrable domain may wait, or lie dead, at a time.
const MOST_CANDIDATES_A_DOMAIN: i64 = 20;
/// How many instances peers lists may bring in under one domain, should they all answer.
const MOST_DISCOVERED_A_DOMAIN: i64 = 200;
/// How many sites one wiki can bring in, by its roll, its forks and its references.
const MOST_NAMED_BY_A_WIKI: i64 = 5_000;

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

    /// `kind` is for a site of which the file does not tell.
    pub fn imported(listed: ListedSite, kind: SiteKind) -> Self {
        let new = Self::new(listed.host, listed.kind.unwrap_or(kind), FoundBy::Import);
        Self { first_seen: listed.first_seen, ..new }
    }

    pub fn via(self, source: impl ToString) -> Self {
        Self { found_via: Some(source.to_string()), ..self }
    }

    pub fn as_candidate(self) -> Self {
        Self { candidate: true, ..self }
    }

    fn into_row(self, id: i64, now: Timestamp) -> site::Model {
        let identity = Identity {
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
    /// Those past their domain's cap, or that of the wiki that named them.
    pub crowded_out: usize,
}

impl Store {
    pub async fn add_sites(&self, sites: Vec<NewSite>, now: Timestamp) -> Result<Added> {
        let mut tx = self.write().await?;
        let added = tx.add_sites(sites, now).await?;
        tx.commit().await.map(|()| added)
    }
}

impl Tx {
    /// A candidate that is added in earnest becomes a site. Blocked hosts are left out.
    pub async fn add_sites(&mut self, mut sites: Vec<NewSite>, now: Timestamp) -> Result<Added> {
        let mut report = Added::default();
        let mut named = HashSet::new();
        sites.retain(|site| named.insert(site.host.clone()));
        let (blocks, mut named_by) = (self.blocks().await?, HashMap::new());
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
                if !existing.contains_key(&new.host)
                    && !self.may_name_one_more(new, &mut named_by).await?
                {
                    report.crowded_out += 1;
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
                self.put(fresh.into_iter().zip(first_id..).map(|(new, id)| new.into_row(id, now)))
                    .await?;
            }
        }
        Ok(report)
    }

    /// `counts` are of the sites that each wiki has named so far.
    async fn may_name_one_more(
        &self,
        new: &NewSite,
        counts: &mut HashMap<String, i64>,
    ) -> Result<bool> {
        let is_by_a_wiki = new.kind == SiteKind::Wiki
            && matches!(
                new.found_by,
                FoundBy::Peer | FoundBy::Fork | FoundBy::Reference | FoundBy::Redirect
            );
        let Some(wiki) = new.found_via.as_ref().filter(|_| is_by_a_wiki) else { return Ok(true) };
        let count = match counts.get(wiki) {
            Some(count) => *count,
            None => {
                sql!("SELECT count(*) FROM sites WHERE found_via = ?", wiki)
                    .number(&self.db)
                    .await?
            }
        };
        counts.insert(wiki.clone(), count + 1);
        Ok(count < MOST_NAMED_BY_A_WIKI)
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
}
