//! Saving and deleting local rosters.

use std::collections::BTreeMap;

use policy::{
    rules::{admission::Source, keeping::MOST_VISITORS_ROSTERS},
    site::A_VISITORS_ROSTER,
};
use protocol::{Host, Slug, Timestamp, roster::Outline};

use super::stored::{names, update};
use crate::{
    db::{Result, Store, Tx, typed::*},
    entities::{
        Roster,
        roster::{Column, Entity},
    },
};

const MOST_FORMER_CATEGORIES: usize = 100;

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
        let same = Entity::find()
            .filter(Column::KeyHash.is_in(key_hash))
            .filter(Column::DeletedAt.is_null());
        if let Some(same) = same.one(&tx.db).await? {
            return Ok(Creation::Repeated(same));
        }
        let visitors = Entity::find()
            .filter(Column::IsLocal.eq(true))
            .filter(Column::IsListed.eq(false))
            .filter(Column::DeletedByOperator.eq(false));
        if !edit.by_operator && visitors.count(&tx.db).await? as i64 >= MOST_VISITORS_ROSTERS {
            return Ok(Creation::Full);
        }
        let taken: Vec<String> = names()
            .filter(Column::Name.starts_with(slug.as_str()))
            .into_tuple()
            .all(&tx.db)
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

    /// Changes the names of a roster's members, and whether they are public.
    pub async fn edit_member_names(
        &self,
        slug: &Slug,
        edit: impl FnOnce(&mut BTreeMap<Host, String>, &mut bool),
    ) -> Result<()> {
        let tx = self.write().await?;
        if let Some(mut roster) = Entity::find_by_id(slug.as_str()).one(&tx.db).await? {
            let mut names = roster.member_names()?;
            edit(&mut names, &mut roster.are_names_public);
            roster.member_names = serde_json::to_string(&names)?;
            tx.put([roster]).await?;
        }
        tx.commit().await
    }

    pub async fn delete_roster(
        &self,
        slug: &Slug,
        by_operator: bool,
        now: Timestamp,
    ) -> Result<()> {
        let mut update = update(slug).col_expr(Column::DeletedAt, Column::DeletedAt.if_null(now));
        if by_operator {
            update = update.col_expr(Column::DeletedByOperator, true.into());
        }
        self.change_rosters(update).await
    }

    pub async fn restore_roster(&self, slug: &Slug, now: Timestamp) -> Result<()> {
        let update = update(slug)
            .col_expr(Column::DeletedAt, None::<i64>.into())
            .col_expr(Column::DeletedByOperator, false.into())
            .col_expr(Column::AskedAt, now.into())
            .filter(Column::DeletedAt.is_not_null());
        self.change_rosters(update).await
    }
}

impl Tx {
    async fn write_local(
        &mut self,
        before: Roster,
        edit: RosterEdit<'_>,
        now: Timestamp,
    ) -> Result<Roster> {
        let mut former = before.former_categories()?;
        for (old, new) in Outline::read(&before.text).renamed_in(&Outline::read(edit.text)) {
            former.iter_mut().filter(|it| it.1 == old).for_each(|it| it.1.clone_from(&new));
            former.push((old, new));
        }
        former.drain(..former.len().saturating_sub(MOST_FORMER_CATEGORIES));
        let roster = Roster {
            former_categories: serde_json::to_string(&former)?,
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
