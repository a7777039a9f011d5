//! One wiki under several names. Its *home* is the name that it is read under.
//!
//! An alias gives its home no content, so nobody takes a wiki over by redirecting to it. The alias's
//! items stay its own: those that the home tells too are hidden, and kept for their guids.

use std::collections::{HashMap, HashSet};

use policy::{alias::Told, settings::River};
use protocol::{FoundBy, Host, Slug, Timestamp};
use sea_orm::{FromQueryResult, Value};

use crate::{
    NewSite, Result, RiverItem, Site, Store, Tx,
    entities::item::{BY_OPERATOR, HOME_WITHHELD, PAGE_GONE, TOLD_TWICE},
    sql::{BATCH, Sql, containing, sql},
};

const WIKI_ALIASES: &str = "FROM sites WHERE kind || '' = 'wiki' AND alias_of";

#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Alias {
    pub name: Host,
    pub home: Host,
}

#[derive(FromQueryResult)]
struct Stored {
    id: i64,
    slug: Slug,
    guid: String,
    at: Timestamp,
    hidden: i32,
    in_feeds: bool,
    seq: Option<i64>,
    entry: Option<i64>,
}

impl Stored {
    fn told(&self) -> Told<'_> {
        let is_published = self.in_feeds || self.seq.is_some();
        Told { guid: &self.guid, at: self.at, is_published, entry: self.entry }
    }
}

fn pair(id: i64, value: impl Into<Value>) -> Sql {
    Sql::list([id.into(), value.into()])
}

fn on_pages_of(site: &Site) -> Sql {
    sql!("page_id IN (SELECT id FROM pages WHERE site_id = ?)", site.id)
}

impl Store {
    /// The aliases of the wikis that go by any of these names. One that is withheld leads nowhere.
    pub async fn aliases(&self, names: &[Host]) -> Result<Vec<Alias>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        // There are few, and a roster has thousands of names.
        let query = format!(
            "SELECT host AS name, alias_of AS home {WIKI_ALIASES} IS NOT NULL AND state NOT IN ('private', 'blocked')"
        );
        let mut aliases: Vec<Alias> = sql!(query).rows(&self.reader).await?;
        if !aliases.is_empty() {
            let mut homes: HashSet<Host> = names.iter().cloned().collect();
            let named = aliases.iter().filter(|alias| homes.contains(&alias.name));
            homes.extend(named.map(|alias| alias.home.clone()).collect::<Vec<_>>());
            aliases.retain(|alias| homes.contains(&alias.home));
        }
        Ok(aliases)
    }

    /// The site that this one's pages are read under: its home, or itself.
    pub async fn home_of(&self, site: Site) -> Result<Site> {
        match site.home() {
            Some(home) => Ok(self.site(home).await?.unwrap_or(site)),
            None => Ok(site),
        }
    }

    /// Gives items the guids that they had under these names, where they had any.
    pub(crate) async fn use_guids_of(&self, names: &[Host], items: &mut [RiverItem]) -> Result<()> {
        let names: HashSet<&str> = names.iter().map(Host::as_str).collect();
        let is_named = |guid: &str| guid.split('/').nth(2).is_some_and(|host| names.contains(host));
        for batch in items.chunks_mut(BATCH) {
            let query = sql!("SELECT same_as, guid FROM items WHERE same_as IN")
                .then(Sql::list(batch.iter().map(|item| item.id)));
            let others: Vec<(i64, String)> =
                query.then(sql!("ORDER BY id")).tuples(&self.reader).await?;
            let mut others: HashMap<i64, String> =
                others.into_iter().filter(|(_, guid)| is_named(guid)).collect();
            for item in batch.iter_mut().filter(|item| !is_named(&item.guid)) {
                item.guid = others.remove(&item.id).unwrap_or_else(|| item.guid.clone());
            }
        }
        Ok(())
    }
}

impl Tx {
    pub async fn site(&self, host: &Host) -> Result<Option<Site>> {
        Ok(self.sites_named(std::slice::from_ref(host)).await?.pop())
    }

    pub(crate) async fn aliases_of(&self, home: &Host) -> Result<Vec<Site>> {
        sql!(format!("SELECT * {WIKI_ALIASES} = ?"), home.clone()).rows(&self.db).await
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
        // What an import keeps out of the old feed stays out of it.
        let imported = "UPDATE sites SET feeds_from = (SELECT feeds_from FROM sites WHERE host = ?)
                        WHERE host = ? AND first_read_at IS NULL AND feeds_from IS NULL";
        sql!(imported, name.clone(), target_name.clone()).run(&self.db).await?;
        let Some(target) = self.site(&target_name).await? else { return Ok(()) };
        let home = match target.home() {
            Some(home) if home != name => home.clone(),
            Some(_) => self.separate(&target_name, now).await.map(|()| target_name)?,
            None => target_name,
        };
        if self
            .site(name)
            .await?
            .is_some_and(|site| site.home().is_some_and(|former| *former != home))
        {
            self.separate(name, now).await?;
        }
        let Some(before) = self.site(name).await?.filter(|site| site.home().is_none()) else {
            return Ok(());
        };
        sql!(
            "UPDATE sites SET alias_of = ? WHERE alias_of = ? AND kind = 'wiki'",
            home.clone(),
            name.clone()
        )
        .run(&self.db)
        .await?;
        let alias = Site {
            alias_of: Some(home.clone()),
            active: false,
            read_rank: None,
            read_after: None,
            page_error: None,
            ..before.clone()
        };
        self.save_site(&before, alias, now).await?;
        self.fold_aliases(&home, rules, now).await
    }

    /// Once a wiki's sitemap has been read, its aliases' items are matched with its own.
    pub async fn fold_aliases(&mut self, home: &Host, rules: &River, now: Timestamp) -> Result<()> {
        let aliases = self.aliases_of(home).await?;
        if aliases.is_empty() {
            return Ok(());
        }
        let Some(before) = self.site(home).await?.filter(|home| home.first_read_at.is_some())
        else {
            return Ok(());
        };
        let mut home = before.clone();
        for alias in &aliases {
            self.match_items(alias, &mut home, rules, now).await?;
            self.hand_over_pages(alias, &mut home, now).await?;
        }
        self.withhold_with_home(&mut home, now).await?;
        self.feed_changed(&mut home, now).await?;
        self.save_site(&before, home, now).await
    }

    async fn stored_items(&self, which: Sql) -> Result<Vec<Stored>> {
        let query = "SELECT items.id, items.slug, guid, at, hidden, in_feeds, seq, CASE WHEN item_id = items.id THEN entry_fingerprint END AS entry
                     FROM items JOIN pages ON pages.id = page_id WHERE same_as IS NULL AND";
        sql!(query).then(which).then(sql!("ORDER BY at DESC")).rows(&self.db).await
    }

    async fn match_items(
        &mut self,
        alias: &Site,
        home: &mut Site,
        rules: &River,
        now: Timestamp,
    ) -> Result<()> {
        let mut homes_by_slug = HashMap::<Slug, Vec<Stored>>::new();
        for item in self.stored_items(sql!("items.site_id = ?", home.id)).await? {
            homes_by_slug.entry(item.slug.clone()).or_default().push(item);
        }
        let own = self.stored_items(sql!("pages.site_id = ?", alias.id)).await?;
        let (mut matches, mut loans) = (Vec::new(), HashMap::new());
        for item in &own {
            let homes = homes_by_slug.get(&item.slug).map_or(&[][..], Vec::as_slice);
            let told: Vec<Told<'_>> = homes.iter().map(Stored::told).collect();
            let Some(same) = item.told().same_among(&told, rules) else { continue };
            matches.push(pair(item.id, homes[same].id));
            if item.told().lends_guid_to(&told[same]) {
                loans.entry(homes[same].id).or_insert((item, &homes[same]));
            }
        }
        self.update_each("items", &["same_as"], &matches).await?;
        let swaps = loans
            .values()
            .map(|(item, same)| [(item.id, item.guid.clone()), (same.id, same.guid.clone())]);
        self.swap_guids(swaps.collect()).await?;
        // The item stays in the feeds, or out of sight, while its page is read under the new name.
        let in_feeds: Vec<Sql> =
            loans.values().map(|(item, same)| pair(same.id, item.in_feeds)).collect();
        self.update_each("items", &["in_feeds"], &in_feeds).await?;
        let moderated: Vec<i64> = loans
            .iter()
            .filter(|(_, (item, _))| item.hidden & BY_OPERATOR != 0)
            .map(|(id, _)| *id)
            .collect();
        for batch in moderated.chunks(BATCH) {
            self.set_hidden(
                home,
                sql!("id IN").then(Sql::list(batch.to_vec())),
                BY_OPERATOR,
                true,
                now,
            )
            .await?;
        }
        // An alias's own aliases were matched with items that have just been matched in turn.
        let onward = "UPDATE items SET same_as = coalesce((SELECT same_as FROM items AS next WHERE next.id = items.same_as), same_as) WHERE same_as IS NOT NULL AND";
        sql!(onward).then(on_pages_of(alias)).run(&self.db).await?;
        self.set_hidden(
            home,
            sql!("same_as IS NOT NULL AND").then(on_pages_of(alias)),
            TOLD_TWICE,
            true,
            now,
        )
        .await
    }

    /// What is left of the alias's items is history, shown for as long as the home has the page.
    async fn hand_over_pages(
        &mut self,
        alias: &Site,
        home: &mut Site,
        now: Timestamp,
    ) -> Result<()> {
        for (test, is_gone) in [("NOT EXISTS", true), ("EXISTS", false)] {
            let at_home = format!(
                "AND {test} (SELECT 1 FROM pages WHERE pages.site_id = ? AND pages.slug = items.slug AND NOT gone)"
            );
            let items = on_pages_of(alias).then(sql!(at_home, home.id));
            self.set_hidden(home, items, PAGE_GONE, is_gone, now).await?;
        }
        self.hang_on_pages_of(home, on_pages_of(alias)).await?;
        sql!(
            "DELETE FROM search WHERE rowid IN (SELECT search_place FROM pages WHERE site_id = ?)",
            alias.id
        )
        .run(&self.db)
        .await?;
        let retire = "UPDATE pages SET listed = FALSE, gone = TRUE, is_news = FALSE, read_rank = NULL, problem = NULL,
                      fingerprint = NULL, search_place = NULL, text = '' WHERE site_id = ?";
        sql!(retire, alias.id).run(&self.db).await.map(drop)
    }

    async fn hang_on_pages_of(&self, site: &Site, items: Sql) -> Result<()> {
        let update = "UPDATE items SET page_id = coalesce((SELECT id FROM pages WHERE pages.site_id = ? AND pages.slug = items.slug), page_id) WHERE";
        sql!(update, site.id).then(items).run(&self.db).await.map(drop)
    }

    async fn swap_guids(&self, swaps: Vec<[(i64, String); 2]>) -> Result<()> {
        // Guids are unique at every moment, so one of each two steps aside first.
        let aside: Vec<Sql> =
            swaps.iter().map(|[(one, _), _]| pair(*one, format!("#{one}"))).collect();
        let there: Vec<Sql> =
            swaps.iter().map(|[(_, guid), (other, _)]| pair(*other, guid)).collect();
        let back: Vec<Sql> = swaps.iter().map(|[(one, _), (_, guid)]| pair(*one, guid)).collect();
        for step in [aside, there, back] {
            self.update_each("items", &["guid"], &step).await?;
        }
        Ok(())
    }

    /// Takes back the guids that an alias has lent, and the operator's hiding that went with them.
    pub(crate) async fn take_back_guids(&mut self, alias: &Site, now: Timestamp) -> Result<()> {
        let own = containing(&format!("://{}/", alias.host));
        if let Some(before) = self.sites_named(alias.alias_of.as_slice()).await?.pop() {
            let moderated = r"guid LIKE ? ESCAPE '\' AND id IN (SELECT same_as FROM items WHERE site_id = ? AND hidden & ? <> 0)";
            let mut home = before.clone();
            self.set_hidden(
                &mut home,
                sql!(moderated, &own, alias.id, BY_OPERATOR),
                BY_OPERATOR,
                false,
                now,
            )
            .await?;
            self.feed_changed(&mut home, now).await?;
            self.save_site(&before, home, now).await?;
        }
        let query = r"SELECT mine.id, mine.guid, other.id AS other_id, other.guid AS other_guid FROM items AS mine JOIN items AS other ON other.page_id = mine.page_id
                      WHERE mine.site_id = ? AND other.site_id <> mine.site_id AND mine.same_as IN (other.id, other.same_as)
                      AND mine.guid NOT LIKE ? ESCAPE '\' AND other.guid LIKE ? ESCAPE '\'";
        let lent: Vec<(i64, String, i64, String)> =
            sql!(query, alias.id, &own, &own).tuples(&self.db).await?;
        self.swap_guids(
            lent.into_iter().map(|(id, guid, other, its)| [(id, guid), (other, its)]).collect(),
        )
        .await
    }

    /// Makes an alias a wiki again. Its next check, which is due at once, is as a first sight.
    pub async fn separate(&mut self, name: &Host, now: Timestamp) -> Result<()> {
        let Some(before) = self.site(name).await?.filter(|site| site.home().is_some()) else {
            return Ok(());
        };
        let (mut site, own) = (before.clone(), sql!("site_id = ?", before.id));
        self.take_back_guids(&before, now).await?;
        self.hang_on_pages_of(&before, own.clone()).await?;
        let unlisted =
            sql!("page_id IN (SELECT id FROM pages WHERE site_id = ? AND gone)", site.id);
        self.set_hidden(&mut site, unlisted, PAGE_GONE, true, now).await?;
        sql!("UPDATE items SET same_as = NULL WHERE").then(own.clone()).run(&self.db).await?;
        for reason in [TOLD_TWICE, HOME_WITHHELD] {
            self.set_hidden(&mut site, own.clone(), reason, false, now).await?;
        }
        (site.alias_of, site.first_read_at, site.etag, site.last_modified) =
            (None, None, None, None);
        site.check_at(now);
        self.save_site(&before, site, now).await
    }

    /// The history under a wiki's aliases is withheld when the wiki is.
    pub(crate) async fn withhold_with_home(
        &mut self,
        home: &mut Site,
        now: Timestamp,
    ) -> Result<()> {
        let items = sql!(format!("site_id IN (SELECT id {WIKI_ALIASES} = ?)"), home.host.clone());
        self.set_hidden(home, items, HOME_WITHHELD, home.state.is_withheld(), now).await?;
        // They took their home's login for their own.
        let private = "UPDATE sites SET next_check_at = ? WHERE alias_of = ? AND state = 'private' AND coalesce(wait_until, 0) <= ?";
        sql!(private, now, home.host.clone(), now).run(&self.db).await.map(drop)
    }

    /// `X` has just come up, so a known `www.X` is compared with it. X's pages
    /// wait until `read_after`, so that the feeds do not get them a second time meanwhile.
    pub async fn compare_www(
        &mut self,
        host: &Host,
        read_after: Timestamp,
        now: Timestamp,
    ) -> Result<()> {
        let mut www = self.sites_named(host.with_www().as_slice()).await?;
        www.retain(|www| www.home().is_none() && www.first_read_at.is_some() && www.pages > 0);
        if !www.is_empty() {
            let update = "UPDATE sites SET read_after = ? WHERE host = ? AND read_after < ?";
            sql!(update, read_after, host.clone(), read_after).run(&self.db).await?;
        }
        let compare = |www: &mut Site| {
            (www.etag, www.last_modified) = (None, None);
            www.check_at(now);
        };
        self.edit_sites(www, now, compare).await
    }
}

impl NewSite {
    /// The wiki that `alias` has turned out to be.
    pub fn home_for(alias: &Site, home: Host, scheme: protocol::Scheme) -> Self {
        Self {
            scheme,
            active: alias.active,
            ..Self::wiki(home, FoundBy::Redirect).via(&alias.host)
        }
    }
}
