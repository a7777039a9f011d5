//! Rosters as they are stored, and looking them up.

use policy::rules::admission::Source;
use protocol::{
    Host, Slug, Timestamp,
    roster::{self, Include, Line, Member},
};
use sea_orm::EntityTrait;

use crate::{
    db::{Result, Store, Tx, sql::sql},
    entities::{Roster, roster::Entity},
    sites::adding::NewSite,
};

impl Roster {
    pub(super) fn blank(name: String, is_local: bool, now: Timestamp) -> Self {
        Self {
            name,
            is_local,
            title: String::new(),
            description: String::new(),
            revision: 0,
            deleted_at: None,
            asked_at: now,
            tried_at: Timestamp::UNDATED,
            read_at: None,
            stale: !is_local,
            error: None,
            sources: String::new(),
            problems: String::new(),
            text: String::new(),
            members: "[]".into(),
        }
    }

    pub fn stored_members(&self) -> Result<Vec<Member>> {
        Ok(serde_json::from_str(&self.members)?)
    }

    /// Whether one of its own lines names the site.
    pub fn lists(&self, host: &Host) -> bool {
        roster::parse(&self.text)
            .iter()
            .any(|line| matches!(line, Line::Sites(hosts, _) if hosts.contains(host)))
    }

    /// What a wiki roster follows.
    pub fn include(&self) -> Option<Include> {
        match Line::parse(&self.name) {
            Line::Include(include) => Some(include),
            _ => None,
        }
    }

    /// The wiki pages that a local roster's own lines take in.
    pub fn includes(&self) -> Vec<Include> {
        let included = |line| if let Line::Include(include) = line { Some(include) } else { None };
        roster::parse(&self.text).into_iter().filter_map(included).collect()
    }
}

impl Store {
    pub async fn local_roster(&self, slug: &Slug) -> Result<Option<Roster>> {
        Ok(Entity::find_by_id(slug.as_str())
            .one(&self.reader)
            .await?
            .filter(|roster| roster.deleted_at.is_none()))
    }

    pub async fn wiki_roster(&self, include: &Include) -> Result<Option<Roster>> {
        Ok(Entity::find_by_id(include.to_string()).one(&self.reader).await?)
    }

    /// Deleted ones too, which wait to be restored or swept.
    pub async fn rosters(&self, is_local: bool) -> Result<Vec<Roster>> {
        sql!("SELECT * FROM rosters WHERE is_local = ? ORDER BY lower(title), name", is_local)
            .rows(&self.reader)
            .await
    }

    /// Those that are not deleted.
    pub async fn local_rosters(&self) -> Result<Vec<Roster>> {
        let mut rosters = self.rosters(true).await?;
        rosters.retain(|roster| roster.deleted_at.is_none());
        Ok(rosters)
    }

    pub async fn count_wiki_rosters(&self) -> Result<i64> {
        sql!("SELECT count(*) FROM rosters WHERE NOT is_local").number(&self.reader).await
    }
}

impl Tx {
    pub(super) async fn add_members(
        &mut self,
        hosts: impl Iterator<Item = Host>,
        source: Source,
        roster: &str,
        now: Timestamp,
    ) -> Result<()> {
        let sites = hosts.map(|host| NewSite::wiki(host, source).via(roster)).collect();
        self.add_sites(sites, now).await.map(drop)
    }

    pub(super) async fn rosters_changed(&mut self, now: Timestamp) -> Result<()> {
        self.lists_changed().await?;
        self.rivers_changed(now).await
    }
}
