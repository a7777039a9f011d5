//! Saving and deleting local rosters.

use policy::rules::admission::Source;
use protocol::{
    Slug, Timestamp,
    roster::{self, Line},
};
use sea_orm::EntityTrait;

use crate::{
    db::{Result, Store, Tx, sql::sql},
    entities::{Roster, roster::Entity},
};

impl Store {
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
}

impl Tx {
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
        self.add_members(hosts, Source::LocalRoster, &roster.name, now).await?;
        self.put([roster.clone()]).await?;
        self.rosters_changed(now).await.map(|()| roster)
    }
}
