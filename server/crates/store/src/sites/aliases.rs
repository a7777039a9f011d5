//! One wiki under several names. Its *canonical host* is the name that it is fetched under.
//!
//! An alias gives its canonical host no content, so nobody can take a wiki over by redirecting to
//! it.

use std::collections::HashSet;

use const_format::formatcp;
use policy::{settings::River, site::Site};
use protocol::{FoundBy, Host, Timestamp};
use sea_orm::FromQueryResult;

use super::adding::NewSite;
use crate::{
    db::{
        Result, Store, Tx,
        hints::KIND_UNINDEXED,
        sql::sql,
        words::{PRIVATE, WIKI, WITHHELD},
    },
    entities::item::{CANONICAL_WITHHELD, DUPLICATE, PAGE_GONE},
};

const WIKI_ALIASES: &str = formatcp!("FROM sites WHERE {KIND_UNINDEXED} = {WIKI} AND alias_of");

#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Alias {
    pub name: Host,
    pub canonical: Host,
}

impl Store {
    /// Returns the aliases of the wikis that go by any of these names. Withheld aliases are left
    /// out.
    pub async fn aliases(&self, names: &[Host]) -> Result<Vec<Alias>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        // All aliases are read and then filtered, because there are few, and a roster can have
        // thousands of names.
        let query = format!(
            "SELECT host AS name, alias_of AS canonical {WIKI_ALIASES} IS NOT NULL AND state NOT IN {WITHHELD}"
        );
        let mut aliases: Vec<Alias> = sql!(query).rows(&self.reader).await?;
        if !aliases.is_empty() {
            let mut canonicals: HashSet<Host> = names.iter().cloned().collect();
            let named = aliases.iter().filter(|alias| canonicals.contains(&alias.name));
            canonicals.extend(named.map(|alias| alias.canonical.clone()).collect::<Vec<_>>());
            aliases.retain(|alias| canonicals.contains(&alias.canonical));
        }
        Ok(aliases)
    }

    /// Returns the site that this one's pages are fetched under: its canonical host, or itself.
    pub async fn canonical_of(&self, site: Site) -> Result<Site> {
        match site.canonical() {
            Some(canonical) => Ok(self.site(canonical).await?.unwrap_or(site)),
            None => Ok(site),
        }
    }
}

impl Tx {
    pub async fn site(&self, host: &Host) -> Result<Option<Site>> {
        Ok(self.sites_named(std::slice::from_ref(host)).await?.pop())
    }

    pub(crate) async fn aliases_of(&self, canonical: &Host) -> Result<Vec<Site>> {
        sql!(format!("SELECT * {WIKI_ALIASES} = ?"), canonical.clone()).sites(&self.db).await
    }

    /// Makes `name` an alias of the wiki at `target`, which is added if need be.
    pub async fn join(
        &mut self,
        name: &Host,
        target: NewSite,
        rules: &River,
        now: Timestamp,
    ) -> Result<()> {
        let target_name = target.host.clone();
        self.add_sites(vec![target], now).await?;
        // Items that an import kept out of the alias's feed stay out of the target's feed too.
        let imported = "UPDATE sites SET feeds_from = (SELECT feeds_from FROM sites WHERE host = ?)
                        WHERE host = ? AND first_fetched_at IS NULL AND feeds_from IS NULL";
        sql!(imported, name.clone(), target_name.clone()).run(&self.db).await?;
        let Some(target) = self.site(&target_name).await? else { return Ok(()) };
        let canonical = match target.canonical() {
            Some(canonical) if canonical != name => canonical.clone(),
            Some(_) => self.separate(&target_name, now).await.map(|()| target_name)?,
            None => target_name,
        };
        if self
            .site(name)
            .await?
            .is_some_and(|site| site.canonical().is_some_and(|former| *former != canonical))
        {
            self.separate(name, now).await?;
        }
        let Some(before) = self.site(name).await?.filter(|site| site.canonical().is_none()) else {
            return Ok(());
        };
        sql!(
            formatcp!("UPDATE sites SET alias_of = ? WHERE alias_of = ? AND kind = {WIKI}"),
            canonical.clone(),
            name.clone()
        )
        .run(&self.db)
        .await?;
        let mut alias = before.clone();
        (alias.facts.alias_of, alias.health.page_error) = (Some(canonical.clone()), None);
        (alias.schedule.active, alias.schedule.fetch_rank, alias.schedule.fetch_after) =
            (false, None, None);
        self.save_site(&before, alias, now).await?;
        self.fold_aliases(&canonical, rules, now).await
    }

    /// Makes an alias a wiki of its own again. Its next check is due at once, and counts as its
    /// first.
    pub async fn separate(&mut self, name: &Host, now: Timestamp) -> Result<()> {
        let Some(before) = self.site(name).await?.filter(|site| site.canonical().is_some()) else {
            return Ok(());
        };
        let mut site = before.clone();
        let own = sql!("site_id = ?", before.id);
        self.take_back_guids(&before, now).await?;
        self.move_items_to_pages_of(&before, own.clone()).await?;
        let unlisted =
            sql!("page_id IN (SELECT id FROM pages WHERE site_id = ? AND gone)", site.id);
        self.set_hidden(&mut site, unlisted, PAGE_GONE, true, now).await?;
        sql!("UPDATE items SET same_as = NULL WHERE").then(own.clone()).run(&self.db).await?;
        for reason in [DUPLICATE, CANONICAL_WITHHELD] {
            self.set_hidden(&mut site, own.clone(), reason, false, now).await?;
        }
        (
            site.facts.alias_of,
            site.facts.first_fetched_at,
            site.facts.etag,
            site.facts.last_modified,
        ) = (None, None, None, None);
        site.check_at(now);
        self.save_site(&before, site, now).await
    }

    /// Hides or shows the items of a wiki's aliases, according to whether the wiki is withheld.
    pub(crate) async fn withhold_with_canonical(
        &mut self,
        canonical: &mut Site,
        now: Timestamp,
    ) -> Result<()> {
        let items =
            sql!(format!("site_id IN (SELECT id {WIKI_ALIASES} = ?)"), canonical.host.clone());
        self.set_hidden(
            canonical,
            items,
            CANONICAL_WITHHELD,
            canonical.health.state.is_withheld(),
            now,
        )
        .await?;
        // Private aliases are checked again, because the login that they asked for may have been
        // the canonical host's.
        let private = formatcp!(
            "UPDATE sites SET next_check_at = ? WHERE alias_of = ? AND state = {PRIVATE}"
        );
        sql!(private, now, canonical.host.clone()).run(&self.db).await.map(drop)
    }

    /// Has a known `www.HOST` compared with `host`, which has just come up. The pages of `host`
    /// wait until `fetch_after`, so that the feeds do not get them a second time meanwhile.
    pub async fn compare_www(
        &mut self,
        host: &Host,
        fetch_after: Timestamp,
        now: Timestamp,
    ) -> Result<()> {
        let mut www = self.sites_named(host.with_www().as_slice()).await?;
        www.retain(|www| {
            www.canonical().is_none()
                && www.facts.first_fetched_at.is_some()
                && www.facts.wiki.pages > 0
        });
        if !www.is_empty() {
            let update = "UPDATE sites SET fetch_after = ? WHERE host = ? AND fetch_after < ?";
            sql!(update, fetch_after, host.clone(), fetch_after).run(&self.db).await?;
        }
        let compare = |www: &mut Site| {
            (www.facts.etag, www.facts.last_modified) = (None, None);
            www.check_at(now);
        };
        self.edit_sites(www, now, compare).await
    }
}

impl NewSite {
    /// Describes the wiki that `alias` has turned out to be another name for.
    pub fn canonical_for(alias: &Site, canonical: Host, scheme: protocol::Scheme) -> Self {
        Self {
            scheme,
            active: alias.schedule.active,
            ..Self::wiki(canonical, FoundBy::Redirect).via(&alias.host)
        }
    }
}
