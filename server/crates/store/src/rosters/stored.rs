//! Rosters as they are stored, and looking them up.

use std::collections::BTreeMap;

use policy::rules::admission::Source;
use protocol::{
    Host, Slug, Timestamp,
    roster::{self, Include, Line, Member, Outline},
};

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
    sites::adding::NewSite,
};

/// Begins an update of one roster.
pub(super) fn update(name: impl ToString) -> sea_orm::UpdateMany<Entity> {
    Entity::update_many().filter(Column::Name.eq(name.to_string()))
}

/// Begins a query for rosters' names.
pub(super) fn names() -> sea_orm::Select<Entity> {
    Entity::find().select_only().column(Column::Name)
}

/// Begins a query for rosters in the order of their titles.
pub(super) fn by_title() -> sea_orm::Select<Entity> {
    Entity::find()
        .order_by_asc(Expr::from(Func::lower(Expr::col(Column::Title))))
        .order_by_asc(Column::Name)
}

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
            is_visitors: false,
            is_listed: true,
            key_hash: None,
            deleted_by_operator: false,
            member_names: "{}".into(),
            are_names_public: false,
            former_categories: "[]".into(),
        }
    }

    pub fn stored_members(&self) -> Result<Vec<Member>> {
        Ok(serde_json::from_str(&self.members)?)
    }

    pub fn member_names(&self) -> Result<BTreeMap<Host, String>> {
        Ok(serde_json::from_str(&self.member_names)?)
    }

    pub fn former_categories(&self) -> Result<Vec<(String, String)>> {
        Ok(serde_json::from_str(&self.former_categories)?)
    }

    /// Returns the sites that the roster's own lines name, without following its includes.
    pub fn own_sites(&self) -> Vec<Host> {
        Outline::read(&self.text).sites()
    }

    pub fn lists(&self, host: &Host) -> bool {
        self.own_sites().contains(host)
    }

    /// Returns the include that a wiki roster follows.
    pub fn include(&self) -> Option<Include> {
        match Line::parse(&self.name) {
            Line::Include(include) => Some(include),
            _ => None,
        }
    }

    /// Returns the wiki pages that a local roster's own lines include.
    pub fn includes(&self) -> Vec<Include> {
        let included = |line| if let Line::Include(include) = line { Some(include) } else { None };
        roster::parse(&self.text).into_iter().filter_map(included).collect()
    }
}

impl Store {
    pub async fn local_roster(&self, slug: &Slug) -> Result<Option<Roster>> {
        Ok(self.local_roster_even_deleted(slug).await?.filter(|roster| roster.deleted_at.is_none()))
    }

    pub async fn local_roster_even_deleted(&self, slug: &Slug) -> Result<Option<Roster>> {
        Ok(Entity::find_by_id(slug.as_str()).one(&self.reader).await?)
    }

    pub async fn wiki_roster(&self, include: &Include) -> Result<Option<Roster>> {
        Ok(Entity::find_by_id(include.to_string()).one(&self.reader).await?)
    }

    /// Returns the listed rosters, including deleted ones that wait to be restored or swept.
    pub async fn rosters(&self, is_local: bool) -> Result<Vec<Roster>> {
        let listed =
            by_title().filter(Column::IsLocal.eq(is_local)).filter(Column::IsListed.eq(true));
        Ok(listed.all(&self.reader).await?)
    }

    /// Returns the local rosters that are listed and not deleted.
    pub async fn local_rosters(&self) -> Result<Vec<Roster>> {
        let mut rosters = self.rosters(true).await?;
        rosters.retain(|roster| roster.deleted_at.is_none());
        Ok(rosters)
    }

    /// Returns up to a hundred deleted rosters: the operator's and then visitors', the most
    /// recently deleted first.
    pub async fn deleted_rosters(&self) -> Result<Vec<Roster>> {
        let deleted = Entity::find()
            .filter(Column::DeletedAt.is_not_null())
            .order_by_asc(Column::IsVisitors)
            .order_by_desc(Column::DeletedAt)
            .limit(100);
        Ok(deleted.all(&self.reader).await?)
    }

    /// Returns the local rosters that have this slug anywhere in their markup.
    pub async fn rosters_mentioning(&self, slug: &Slug) -> Result<Vec<Roster>> {
        let query = r"SELECT * FROM rosters WHERE is_local AND deleted_at IS NULL AND lower(text) LIKE ? ESCAPE '\'
                      ORDER BY is_visitors, name LIMIT 100";
        sql!(query, containing(slug.as_str())).rows(&self.reader).await
    }

    /// Returns the includes of the followed rosters on pages with this slug.
    pub async fn wiki_rosters_on(&self, slug: &Slug) -> Result<Vec<String>> {
        let found = names().filter(Column::Name.ends_with(format!("/{slug}")));
        Ok(found.into_tuple().all(&self.reader).await?)
    }

    /// Notes that these rosters were asked for. `names` are values of the column `name`.
    pub async fn note_rosters_asked(&self, names: Vec<String>, now: Timestamp) -> Result<()> {
        self.change(
            Entity::update_many()
                .col_expr(Column::AskedAt, now.into())
                .filter(Column::Name.is_in(names)),
        )
        .await
        .map(drop)
    }

    /// Runs one statement, and tells readers if it changed anything.
    pub(super) async fn change_rosters(&self, statement: impl Change) -> Result<()> {
        let mut tx = self.write().await?;
        if statement.apply(&tx).await? > 0 {
            tx.rosters_changed(Timestamp::UNDATED).await?;
        }
        tx.commit().await
    }

    pub async fn count_wiki_rosters(&self) -> Result<i64> {
        Ok(Entity::find().filter(Column::IsLocal.eq(false)).count(&self.reader).await? as i64)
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
        self.river_changed(now).await
    }
}
