//! Local rosters, and the wiki rosters being followed.

use protocol::{
    FoundBy, Host, PageName, Slug, Timestamp,
    roster::{self, Include, Line, Member},
};
use sea_orm::EntityTrait;

use crate::{
    NewSite, Result, Roster, Site, Store, Tx,
    entities::roster::Entity,
    sql::{Sql, sql},
};

/// A wiki roster with its includes followed.
#[derive(Clone, Debug, Default)]
pub struct RosterReading {
    pub title: String,
    pub description: String,
    /// The markup of the page's own rosters.
    pub text: String,
    pub members: Vec<Member>,
    pub sources: Vec<PageName>,
    pub problems: Vec<String>,
}

impl Roster {
    fn blank(name: String, is_local: bool, now: Timestamp) -> Self {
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

    /// Stores a new local roster under `slug`, or under the first free `slug-2`, `slug-3`, ….
    pub async fn create_roster(
        &self,
        slug: &Slug,
        title: &str,
        text: &str,
        now: Timestamp,
    ) -> Result<Roster> {
        let mut tx = self.write().await?;
        let taken: Vec<String> =
            sql!("SELECT name FROM rosters WHERE is_local").column(&tx.db).await?;
        let mut choices =
            [slug.to_string()].into_iter().chain((2..).map(|suffix| format!("{slug}-{suffix}")));
        let name = choices.find(|name| !taken.contains(name)).unwrap_or_default();
        let roster = tx.write_local(Roster::blank(name, true, now), title, text, now).await?;
        tx.commit().await.map(|()| roster)
    }

    /// Returns `None`, and changes nothing, if the roster is gone or no longer at `revision`.
    pub async fn update_roster(
        &self,
        slug: &Slug,
        revision: i64,
        title: &str,
        text: &str,
        now: Timestamp,
    ) -> Result<Option<Roster>> {
        let mut tx = self.write().await?;
        let current = Entity::find_by_id(slug.as_str()).one(&tx.db).await?;
        let Some(current) =
            current.filter(|roster| roster.revision == revision && roster.deleted_at.is_none())
        else {
            return Ok(None);
        };
        let roster = tx.write_local(current, title, text, now).await?;
        tx.commit().await.map(|()| Some(roster))
    }

    /// Deletes a local roster, or with `None` restores it. Returns whether that changed anything.
    pub async fn set_roster_deleted(
        &self,
        slug: &Slug,
        deleted_at: Option<Timestamp>,
    ) -> Result<bool> {
        let mut tx = self.write().await?;
        let update =
            "UPDATE rosters SET deleted_at = ? WHERE name = ? AND (deleted_at IS NULL) = ?";
        let changed =
            sql!(update, deleted_at, slug.as_str(), deleted_at.is_some()).run(&tx.db).await? > 0;
        tx.rosters_changed(Timestamp::UNDATED).await?;
        tx.commit().await.map(|()| changed)
    }

    pub async fn note_roster_asked(&self, include: &Include, now: Timestamp) -> Result<()> {
        self.change(sql!(
            "UPDATE rosters SET asked_at = ? WHERE name = ?",
            now,
            include.to_string()
        ))
        .await
        .map(drop)
    }

    /// Takes the wiki rosters whose pages changed, and on its `turn` the one that has waited longest.
    pub async fn claim_rosters(&self, turn: bool, now: Timestamp) -> Result<Vec<Roster>> {
        let stale = "SELECT name FROM rosters WHERE stale LIMIT 8";
        let due = if turn {
            "SELECT name FROM rosters WHERE NOT is_local ORDER BY tried_at, name LIMIT 1"
        } else {
            stale
        };
        if sql!(due).column::<String>(&self.reader).await?.is_empty() {
            return Ok(Vec::new());
        }
        let tx = self.write().await?;
        let claimed = sql!(
            format!(
                "UPDATE rosters SET stale = FALSE, tried_at = ? WHERE name IN ({due}) RETURNING *"
            ),
            now
        )
        .rows(&tx.db)
        .await?;
        tx.commit().await.map(|()| claimed)
    }

    /// Stores a wiki roster's members, follows it from now on, and adds the members as sites.
    pub async fn save_wiki_roster(
        &self,
        include: &Include,
        reading: RosterReading,
        now: Timestamp,
    ) -> Result<()> {
        let mut tx = self.write().await?;
        let name = include.to_string();
        let before = Entity::find_by_id(&name)
            .one(&tx.db)
            .await?
            .unwrap_or_else(|| Roster { stale: false, ..Roster::blank(name, false, now) });
        let roster = Roster {
            title: reading.title,
            description: reading.description,
            text: reading.text,
            members: serde_json::to_string(&reading.members)?,
            sources: reading
                .sources
                .iter()
                .flat_map(|page| [" ".into(), page.to_string(), " ".into()])
                .collect(),
            problems: reading.problems.join("\n"),
            tried_at: now,
            read_at: Some(now),
            error: None,
            ..before.clone()
        };
        let shown = |roster: &Roster| {
            (
                roster.title.clone(),
                roster.description.clone(),
                roster.members.clone(),
                roster.read_at.is_some(),
            )
        };
        if shown(&roster) != shown(&before) {
            tx.rosters_changed(now).await?;
        }
        tx.put([roster]).await?;
        tx.add_members(
            reading.members.into_iter().map(|member| member.host),
            &include.page().to_string(),
            now,
        )
        .await?;
        tx.commit().await
    }

    /// The last good list stays.
    pub async fn wiki_roster_failed(&self, include: &Include, error: &str) -> Result<()> {
        self.change(sql!("UPDATE rosters SET error = ? WHERE name = ?", error, include.to_string()))
            .await
            .map(drop)
    }

    /// The wiki rosters that a local roster or one of `vanity` pages needs.
    pub async fn needed_rosters(
        &self,
        vanity: impl Iterator<Item = PageName>,
    ) -> Result<Vec<Include>> {
        let mut needed: Vec<Include> = vanity.map(Include::Roster).collect();
        needed.extend(self.rosters(true).await?.iter().flat_map(Roster::includes));
        Ok(needed)
    }

    /// Drops the wiki rosters that nobody asked for since `cutoff`, and local ones deleted before it.
    pub async fn forget_rosters(&self, cutoff: Timestamp, needed: &[Include]) -> Result<()> {
        let mut tx = self.write().await?;
        let spared = Sql::list(needed.iter().map(Include::to_string).chain([String::new()]));
        let delete = sql!(
            "DELETE FROM rosters WHERE deleted_at < ? OR NOT is_local AND asked_at < ? AND name NOT IN",
            cutoff,
            cutoff
        );
        if delete.then(spared).run(&tx.db).await? > 0 {
            tx.lists_changed().await?;
        }
        tx.commit().await
    }
}

impl Tx {
    /// Follows a wiki roster, which a crawler then reads. Returns whether it is new.
    pub async fn follow_roster(&self, include: &Include, asked_at: Timestamp) -> Result<bool> {
        let name = include.to_string();
        let is_new = Entity::find_by_id(&name).one(&self.db).await?.is_none();
        if is_new {
            let sources = format!(" {} ", include.page());
            self.put([Roster {
                title: include.page().slug.to_string(),
                sources,
                ..Roster::blank(name, false, asked_at)
            }])
            .await?;
        }
        Ok(is_new)
    }

    /// Has the wiki rosters that draw on a page, under any of its wiki's names, read again.
    pub(crate) async fn outdate_rosters(&self, site: &Site, slug: &Slug) -> Result<()> {
        let update = "UPDATE rosters SET stale = TRUE WHERE EXISTS
                      (SELECT 1 FROM sites WHERE (id = ? OR alias_of = ?) AND sources LIKE '% ' || host || '/' || ? || ' %')";
        sql!(update, site.id, site.host.clone(), slug.clone()).run(&self.db).await.map(drop)
    }

    async fn write_local(
        &mut self,
        before: Roster,
        title: &str,
        text: &str,
        now: Timestamp,
    ) -> Result<Roster> {
        let roster = Roster {
            title: title.into(),
            text: text.into(),
            revision: before.revision + 1,
            read_at: Some(now),
            ..before
        };
        let hosts = roster::parse(text)
            .into_iter()
            .flat_map(|line| if let Line::Sites(hosts, _) = line { hosts } else { Vec::new() });
        self.add_members(hosts, &roster.name, now).await?;
        self.put([roster.clone()]).await?;
        self.rosters_changed(now).await.map(|()| roster)
    }

    async fn add_members(
        &mut self,
        hosts: impl Iterator<Item = Host>,
        roster: &str,
        now: Timestamp,
    ) -> Result<()> {
        let sites = hosts.map(|host| NewSite::wiki(host, FoundBy::Roster).via(roster)).collect();
        self.add_sites(sites, now).await.map(drop)
    }

    async fn rosters_changed(&mut self, now: Timestamp) -> Result<()> {
        self.lists_changed().await?;
        self.rivers_changed(now).await
    }
}
