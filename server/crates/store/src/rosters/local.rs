//! Saving and deleting local rosters.

use policy::{
    rules::{admission::Source, keeping::MOST_VISITORS_ROSTERS},
    site::A_VISITORS_ROSTER,
};
use protocol::{Host, Slug, Timestamp};
use sea_orm::EntityTrait;

use crate::{
    db::{Result, Store, Tx, sql::sql},
    entities::{Roster, roster::Entity},
};

/// The content and author of one save of a roster.
#[derive(Clone, Copy, Debug)]
pub struct RosterEdit<'a> {
    pub title: &'a str,
    pub text: &'a str,
    pub by_operator: bool,
    /// For a visitor's roster, the only hosts that are tried. An operator's roster adds all that it
    /// lists.
    pub candidates: &'a [Host],
}

impl<'a> RosterEdit<'a> {
    pub fn by_operator(title: &'a str, text: &'a str) -> Self {
        Self { title, text, by_operator: true, candidates: &[] }
    }
}

#[derive(Debug)]
pub enum Creation {
    Made(Roster),
    /// A roster has that key already, so the same form was sent twice.
    Repeated(Roster),
    /// Visitors already have as many rosters as are allowed.
    Full,
}

impl Store {
    /// Stores a new local roster under `slug`, or under the first free `slug-2`, `slug-3`, …. It
    /// belongs to the operator if the operator made the edit.
    pub async fn create_roster(
        &self,
        slug: &Slug,
        key_hash: Option<&str>,
        edit: RosterEdit<'_>,
        now: Timestamp,
    ) -> Result<Creation> {
        let mut tx = self.write().await?;
        let same =
            sql!("SELECT * FROM rosters WHERE key_hash = ? AND deleted_at IS NULL", key_hash);
        if let Some(same) = same.row(&tx.db).await? {
            return Ok(Creation::Repeated(same));
        }
        let visitors = sql!(
            "SELECT count(*) FROM rosters WHERE is_local AND NOT is_listed AND NOT deleted_by_operator"
        );
        if !edit.by_operator && visitors.number(&tx.db).await? >= MOST_VISITORS_ROSTERS {
            return Ok(Creation::Full);
        }
        let taken: Vec<String> =
            sql!("SELECT name FROM rosters WHERE name LIKE ?", format!("{slug}%"))
                .column(&tx.db)
                .await?;
        let mut choices =
            [slug.to_string()].into_iter().chain((2..).map(|suffix| format!("{slug}-{suffix}")));
        let name = choices.find(|name| !taken.contains(name)).unwrap_or_default();
        let blank = Roster {
            is_visitors: !edit.by_operator,
            is_listed: edit.by_operator,
            key_hash: key_hash.map(str::to_owned),
            ..Roster::blank(name, true, now)
        };
        let roster = tx.write_local(blank, edit, now).await?;
        // An unlisted roster outdates no cached answer, because nobody knew its address before.
        if roster.is_listed {
            tx.rosters_changed(now).await?;
        }
        tx.commit().await.map(|()| Creation::Made(roster))
    }

    /// Saves an edit. Returns `None`, and changes nothing, if the roster is gone or no longer at
    /// `revision`.
    pub async fn update_roster(
        &self,
        slug: &Slug,
        revision: i64,
        edit: RosterEdit<'_>,
        now: Timestamp,
    ) -> Result<Option<Roster>> {
        let mut tx = self.write().await?;
        let current = Entity::find_by_id(slug.as_str()).one(&tx.db).await?;
        let Some(current) =
            current.filter(|roster| roster.revision == revision && roster.deleted_at.is_none())
        else {
            return Ok(None);
        };
        let roster = tx.write_local(current, edit, now).await?;
        tx.rosters_changed(now).await?;
        tx.commit().await.map(|()| Some(roster))
    }

    pub async fn delete_roster(
        &self,
        slug: &Slug,
        by_operator: bool,
        now: Timestamp,
    ) -> Result<()> {
        let update = "UPDATE rosters SET deleted_at = coalesce(deleted_at, ?), deleted_by_operator = deleted_by_operator OR ? WHERE name = ?";
        self.change_rosters(sql!(update, now, by_operator, slug.as_str())).await
    }

    pub async fn restore_roster(&self, slug: &Slug, now: Timestamp) -> Result<()> {
        let update = "UPDATE rosters SET deleted_at = NULL, deleted_by_operator = FALSE, asked_at = ? WHERE name = ? AND deleted_at IS NOT NULL";
        self.change_rosters(sql!(update, now, slug.as_str())).await
    }
}

impl Tx {
    async fn write_local(
        &mut self,
        before: Roster,
        edit: RosterEdit<'_>,
        now: Timestamp,
    ) -> Result<Roster> {
        let roster = Roster {
            title: edit.title.into(),
            text: edit.text.into(),
            revision: before.revision + 1,
            read_at: Some(now),
            asked_at: now,
            ..before
        };
        if roster.is_visitors {
            self.add_members(
                edit.candidates.iter().cloned(),
                Source::VisitorsRoster,
                A_VISITORS_ROSTER,
                now,
            )
            .await?;
        } else {
            self.add_members(
                roster.own_sites().into_iter(),
                Source::LocalRoster,
                &roster.name,
                now,
            )
            .await?;
        }
        self.put([roster.clone()]).await?;
        self.keep_version(&roster, edit.by_operator, now).await.map(|()| roster)
    }
}
