//! Manages an existing local roster: its versions, its last use, and listing, deleting and
//! restoring it.

use protocol::{Slug, roster::Line};
use store::{Roster, RosterVersion};

use super::{Curator, Draft, Rosters, Saved, no_such};
use crate::base::{Error, Operator, Result, Viewer};

impl Rosters {
    /// Lists a roster's versions, newest first.
    pub async fn versions(&self, curator: &Curator, slug: &Slug) -> Result<Vec<RosterVersion>> {
        self.open(curator, slug).await?;
        Ok(self.base.store.roster_versions(slug).await?)
    }

    /// Saves an old version again, as the newest version.
    pub async fn restore_version(
        &self,
        curator: &Curator,
        slug: &Slug,
        revision: i64,
    ) -> Result<Saved> {
        self.open(curator, slug).await?;
        let gone = || Error::not_found(format!("version {revision} of this roster is not kept"));
        let RosterVersion { title, text, .. } =
            self.base.store.roster_version(slug, revision).await?.ok_or_else(gone)?;
        self.save(curator, slug, None, &Draft { title, text }).await
    }

    pub async fn delete(&self, curator: &Curator, slug: &Slug) -> Result<()> {
        self.changeable_roster(curator, slug).await?;
        self.base.limits.allow_save(curator.viewer)?;
        Ok(self
            .base
            .store
            .delete_roster(slug, curator.viewer.is_operator(), self.base.now())
            .await?)
    }

    /// Restores a deleted roster, and returns its title.
    pub async fn restore(&self, curator: &Curator, slug: &Slug) -> Result<String> {
        let title = self.changeable_roster(curator, slug).await?.title;
        self.base.limits.allow_save(curator.viewer)?;
        self.base.store.restore_roster(slug, self.base.now()).await?;
        Ok(title)
    }

    /// Returns the roster if it is deleted but not yet erased.
    pub async fn deleted_one(&self, slug: &Slug) -> Result<Option<Roster>> {
        let roster = self.base.store.local_roster_even_deleted(slug).await?;
        Ok(roster.filter(|roster| roster.deleted_at.is_some()))
    }

    /// Lists the deleted rosters that the curator can still restore, most recently deleted first.
    pub async fn deleted(&self, curator: &Curator) -> Result<Vec<Roster>> {
        let mut rosters = match curator.viewer.is_operator() {
            true => self.base.store.deleted_rosters().await?,
            false => self.held_by(curator).await?,
        };
        rosters.retain(|roster| roster.deleted_at.is_some());
        rosters.sort_by_key(|roster| std::cmp::Reverse(roster.deleted_at));
        Ok(rosters)
    }

    /// Returns the title of each local roster that includes this one, or `None` for one that the
    /// curator may not see.
    pub async fn including(&self, curator: &Curator, slug: &Slug) -> Result<Vec<Option<String>>> {
        let mut rosters = self.base.store.rosters_mentioning(slug).await?;
        let names_it = |line| self.as_local(line) == Line::Local(slug.clone());
        rosters.retain(|roster| {
            roster.name != slug.as_str()
                && protocol::roster::parse(&roster.text).into_iter().any(names_it)
        });
        let title = |roster: Roster| {
            (roster.is_listed || self.may_change(curator, &roster)).then_some(roster.title)
        };
        Ok(rosters.into_iter().map(title).collect())
    }

    /// Makes a visitor's roster listed or unlisted, and returns its title.
    pub async fn set_listed(&self, _: Operator, slug: &Slug, is_listed: bool) -> Result<String> {
        let roster = self.base.store.local_roster(slug).await?.ok_or_else(|| no_such(slug))?;
        if !roster.is_visitors {
            return Err(Error::invalid("the operator's own rosters are always listed"));
        }
        self.base.store.set_roster_listed(slug, is_listed, self.base.now()).await?;
        Ok(roster.title)
    }

    /// Returns the unlisted rosters, most recently saved first.
    pub async fn unlisted(&self, _: Operator, skip: u64, limit: u64) -> Result<Vec<Roster>> {
        Ok(self.base.store.unlisted_rosters(skip, limit).await?)
    }

    pub async fn unlisted_slugs(&self, _: Operator) -> Result<Vec<String>> {
        Ok(self.base.store.unlisted_roster_names().await?)
    }

    /// Notes that a roster is in use, which keeps it and all that it includes from being dropped.
    pub(super) async fn note_used(&self, viewer: Viewer, slug: &Slug) {
        let now = self.base.now();
        let pause = self.base.crawling.rosters.forget_after / 1000;
        if self.last_noted.get(slug).await.is_some_and(|noted| now.since(noted) < pause) {
            return;
        }
        self.last_noted.insert(slug.clone(), now).await;
        let note = async {
            let Some(row) = self.base.store.local_roster(slug).await? else { return Ok(()) };
            let sources = self.resolve_local(row).await?.sources;
            for include in &sources.wiki {
                let is_dropped = self.base.store.wiki_roster(include).await?.is_none();
                if is_dropped && self.base.limits.allow_lookup(viewer).is_ok() {
                    self.follow(viewer, include).await?;
                }
            }
            let names = sources
                .local
                .iter()
                .map(Slug::to_string)
                .chain(sources.wiki.iter().map(ToString::to_string));
            Result::<()>::Ok(self.base.store.note_rosters_asked(names.collect(), now).await?)
        };
        // A database that cannot be written can still serve the roster.
        let _noted_next_time = Box::pin(note).await;
    }
}
