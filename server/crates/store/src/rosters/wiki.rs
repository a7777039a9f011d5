//! Following wiki rosters: storing the result of each fetch, and choosing the next roster to fetch.

use std::collections::HashSet;

use policy::site::Site;
use protocol::{
    FoundBy, Host, PageName, Slug, Timestamp,
    feeds::paths,
    roster::{Include, Member},
};

use super::stored::update;
use crate::{
    db::{
        Result, Store, Tx,
        sql::{containing, sql},
        typed::*,
    },
    entities::{
        Roster,
        roster::{Column, Entity},
    },
};

/// A wiki roster with its includes followed.
#[derive(Clone, Debug, Default)]
pub struct FetchedRoster {
    pub title: String,
    pub description: String,
    /// The markup of the page's own rosters.
    pub text: String,
    pub members: Vec<Member>,
    pub sources: Vec<PageName>,
    pub problems: Vec<String>,
}

impl Store {
    /// Claims the wiki rosters whose pages changed or, if `is_rotation` is set, the one that has
    /// waited longest.
    pub async fn claim_rosters(&self, is_rotation: bool, now: Timestamp) -> Result<Vec<Roster>> {
        let stale = "SELECT name FROM rosters WHERE stale LIMIT 8";
        let due = if is_rotation {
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

    /// Stores a wiki roster's members, follows it from now on, and adds the members as candidates.
    pub async fn save_wiki_roster(
        &self,
        include: &Include,
        fetched: FetchedRoster,
        now: Timestamp,
    ) -> Result<()> {
        let mut tx = self.write().await?;
        let name = include.to_string();
        let before = Entity::find_by_id(&name)
            .one(&tx.db)
            .await?
            .unwrap_or_else(|| Roster { stale: false, ..Roster::blank(name, false, now) });
        let roster = Roster {
            title: fetched.title,
            description: fetched.description,
            text: fetched.text,
            members: serde_json::to_string(&fetched.members)?,
            sources: fetched
                .sources
                .iter()
                .flat_map(|page| [" ".into(), page.to_string(), " ".into()])
                .collect(),
            problems: fetched.problems.join("\n"),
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
        if before.read_at.is_some() && roster.members != before.members {
            tx.feeds_changed(vec![paths::wiki_roster(include.page())], now).await?;
        }
        tx.put([roster]).await?;
        tx.add_members(
            fetched.members.into_iter().map(|member| member.host),
            FoundBy::Roster.into(),
            &include.page().to_string(),
            now,
        )
        .await?;
        tx.commit().await
    }

    /// Returns the followed wiki rosters that have this member.
    pub async fn wiki_rosters_naming(&self, host: &Host) -> Result<Vec<PageName>> {
        let query = r"SELECT name FROM rosters WHERE NOT is_local AND members LIKE ? ESCAPE '\'";
        let names = sql!(query, containing(&format!("\"{host}\""))).column::<String>(&self.reader);
        let page = |name: &String| name.strip_prefix("ROSTER ")?.parse().ok();
        Ok(names.await?.iter().filter_map(page).collect())
    }

    /// Forgets all that was fetched of a wiki roster. If it is still needed, it is followed again
    /// later.
    pub async fn forget_wiki_roster(&self, include: &Include, now: Timestamp) -> Result<()> {
        let mut tx = self.write().await?;
        let delete = Entity::delete_many()
            .filter(Column::Name.eq(include.to_string()))
            .filter(Column::ReadAt.is_not_null());
        if delete.apply(&tx).await? > 0 {
            tx.rosters_changed(now).await?;
        }
        tx.commit().await
    }

    /// Records that a fetch failed. The last good list of members stays.
    pub async fn wiki_roster_failed(&self, include: &Include, error: &str) -> Result<()> {
        self.change(update(include).col_expr(Column::Error, error.into())).await.map(drop)
    }

    /// Returns the wiki rosters that are needed by a listed local roster or as one of the `vanity`
    /// pages.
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
        let is_unused = Condition::all()
            .add(Column::IsLocal.eq(false))
            .add(Column::AskedAt.lt(cutoff))
            .add(Column::Name.is_not_in(needed.iter().map(Include::to_string)));
        let lapsed = Condition::any().add(Column::DeletedAt.lt(cutoff)).add(is_unused);
        if Entity::delete_many().filter(lapsed).apply(&tx).await? > 0 {
            tx.lists_changed().await?;
        }
        tx.commit().await
    }
}

impl Tx {
    /// Follows a wiki roster, which a crawler then fetches. Returns whether it is new.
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

    /// Forgets what wiki rosters took from these pages of a wiki, or from any of its pages if
    /// `slugs` is `None`. A roster that only includes such a page is fetched again. Returns the
    /// rosters that are no longer followed.
    pub(crate) async fn withhold_rosters(
        &mut self,
        site: &Site,
        slugs: Option<Vec<Slug>>,
        now: Timestamp,
    ) -> Result<Vec<Include>> {
        let query = "SELECT * FROM rosters WHERE read_at IS NOT NULL AND EXISTS
                     (SELECT 1 FROM sites WHERE (id = ? OR alias_of = ?) AND sources LIKE '% ' || host || '/%')";
        let rosters: Vec<Roster> = sql!(query, site.id, site.host.clone()).rows(&self.db).await?;
        let mut dropped = Vec::new();
        if rosters.is_empty() {
            return Ok(dropped);
        }
        let aliases = self.aliases_of(&site.host).await?;
        let names: Vec<&Host> = aliases.iter().chain([site]).map(|site| &site.host).collect();
        let slugs: Option<HashSet<Slug>> = slugs.map(HashSet::from_iter);
        let is_withheld = |page: &str| {
            page.parse().is_ok_and(|PageName { host, slug }| {
                names.contains(&&host) && slugs.as_ref().is_none_or(|slugs| slugs.contains(&slug))
            })
        };
        for mut roster in rosters {
            let withheld = Vec::from_iter(
                roster.sources.split(' ').filter(|page| is_withheld(page)).map(str::to_owned),
            );
            if withheld.is_empty() {
                continue;
            }
            self.rosters_changed(now).await?;
            if roster.include().is_none_or(|own| is_withheld(&own.page().to_string())) {
                dropped.extend(roster.include());
                Entity::delete_by_id(roster.name).exec(&self.db).await?;
                continue;
            }
            // A member's `via` names only the first page in the chain of includes that led to it.
            // So if a page deeper in a chain is withheld, every included member is dropped.
            let mut members = roster.stored_members()?;
            let is_direct =
                |page: &String| members.iter().any(|member| member.via.as_ref() == Some(page));
            let are_direct = withheld.iter().all(is_direct);
            members.retain(|member| {
                member.via.as_ref().is_none_or(|via| are_direct && !withheld.contains(via))
            });
            // A category name from an included roster also labels the sites around the include, so
            // names that are not in this roster's own text are removed.
            for member in &mut members {
                member.category.take_if(|name| !roster.text.contains(name.as_str()));
                member.also_in.retain(|name| roster.text.contains(name));
            }
            roster.members = serde_json::to_string(&members)?;
            roster.stale = true;
            self.put([roster]).await?;
        }
        Ok(dropped)
    }

    /// Marks wiki rosters to be fetched again if they draw on this page of a wiki, under any of its
    /// names. With no `slug`, any page of the wiki counts.
    pub(crate) async fn outdate_rosters(&self, site: &Site, slug: Option<&Slug>) -> Result<()> {
        let update = "UPDATE rosters SET stale = TRUE WHERE EXISTS
                      (SELECT 1 FROM sites WHERE (id = ? OR alias_of = ?) AND sources LIKE '% ' || host || '/' || ? || ' %')";
        sql!(update, site.id, site.host.clone(), slug.map_or("%", Slug::as_str))
            .run(&self.db)
            .await
            .map(drop)
    }
}
