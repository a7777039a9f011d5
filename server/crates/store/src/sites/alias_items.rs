//! Matching an alias's items with those of its canonical host. Duplicates are hidden, and kept for
//! their guids.

use std::collections::HashMap;

use policy::{river::alias::StoredItem, settings::River, site::Site};
use protocol::{Host, Slug, Timestamp};
use sea_orm::{FromQueryResult, Value};

use crate::{
    db::{
        Result, Tx,
        sql::{BATCH, Sql, containing, sql},
    },
    entities::item::{ACTIONS_LOST, BY_OPERATOR, DUPLICATE, PAGE_GONE},
};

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
    fn told(&self) -> StoredItem<'_> {
        let is_published = self.in_feeds || self.seq.is_some();
        StoredItem { guid: &self.guid, at: self.at, is_published, entry: self.entry }
    }
}

fn pair(id: i64, value: impl Into<Value>) -> Sql {
    Sql::list([id.into(), value.into()])
}

fn on_pages_of(site: &Site) -> Sql {
    sql!("page_id IN (SELECT id FROM pages WHERE site_id = ?)", site.id)
}

impl Tx {
    /// Matches the items of a wiki's aliases with its own, once its sitemap has been fetched.
    pub async fn fold_aliases(
        &mut self,
        canonical: &Host,
        rules: &River,
        now: Timestamp,
    ) -> Result<()> {
        let aliases = self.aliases_of(canonical).await?;
        if aliases.is_empty() {
            return Ok(());
        }
        let Some(before) = self
            .site(canonical)
            .await?
            .filter(|canonical| canonical.facts.first_fetched_at.is_some())
        else {
            return Ok(());
        };
        let mut canonical = before.clone();
        for alias in &aliases {
            self.match_items(alias, &mut canonical, rules, now).await?;
            self.hand_over_pages(alias, &mut canonical, now).await?;
        }
        self.withhold_with_canonical(&mut canonical, now).await?;
        self.feed_changed(&mut canonical, now).await?;
        self.save_site(&before, canonical, now).await
    }

    async fn stored_items(&self, which: Sql) -> Result<Vec<Stored>> {
        let query = "SELECT items.id, items.slug, guid, at, hidden, in_feeds, seq, CASE WHEN item_id = items.id THEN entry_fingerprint END AS entry
                     FROM items JOIN pages ON pages.id = page_id WHERE same_as IS NULL AND";
        sql!(query).then(which).then(sql!("ORDER BY at DESC")).rows(&self.db).await
    }

    async fn match_items(
        &mut self,
        alias: &Site,
        canonical: &mut Site,
        rules: &River,
        now: Timestamp,
    ) -> Result<()> {
        let mut canonical_items_by_slug = HashMap::<Slug, Vec<Stored>>::new();
        for item in self.stored_items(sql!("items.site_id = ?", canonical.id)).await? {
            canonical_items_by_slug.entry(item.slug.clone()).or_default().push(item);
        }
        let own = self.stored_items(sql!("pages.site_id = ?", alias.id)).await?;
        let mut matches = Vec::new();
        let mut loans = HashMap::new();
        for item in &own {
            let canonical_items =
                canonical_items_by_slug.get(&item.slug).map_or(&[][..], Vec::as_slice);
            let told: Vec<StoredItem<'_>> = canonical_items.iter().map(Stored::told).collect();
            let Some(same) = item.told().same_among(&told, rules) else { continue };
            matches.push(pair(item.id, canonical_items[same].id));
            if item.told().lends_guid_to(&told[same]) {
                loans.entry(canonical_items[same].id).or_insert((item, &canonical_items[same]));
            }
        }
        self.update_each("items", &["same_as"], &matches).await?;
        let swaps = loans
            .values()
            .map(|(item, same)| [(item.id, item.guid.clone()), (same.id, same.guid.clone())]);
        self.swap_guids(swaps.collect()).await?;
        // The item stays in the feeds, or stays hidden, while its page is fetched under the new
        // name.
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
                canonical,
                sql!("id IN").then(Sql::list(batch.to_vec())),
                BY_OPERATOR,
                true,
                now,
            )
            .await?;
        }
        // The items of this alias's own former aliases point at items that have just been matched,
        // so they are pointed on to the canonical host's.
        let onward = "UPDATE items SET same_as = coalesce((SELECT same_as FROM items AS next WHERE next.id = items.same_as), same_as) WHERE same_as IS NOT NULL AND";
        sql!(onward).then(on_pages_of(alias)).run(&self.db).await?;
        self.set_hidden(
            canonical,
            sql!("same_as IS NOT NULL AND").then(on_pages_of(alias)),
            DUPLICATE,
            true,
            now,
        )
        .await
    }

    /// Moves the alias's items to the canonical host's pages. The unmatched ones remain as history,
    /// and are shown for as long as the canonical host has the page.
    async fn hand_over_pages(
        &mut self,
        alias: &Site,
        canonical: &mut Site,
        now: Timestamp,
    ) -> Result<()> {
        // An item whose page the alias had removed returns only if the canonical host serves a page
        // with its actions.
        let taken_back = on_pages_of(alias).then(sql!(format!("AND hidden & {PAGE_GONE} <> 0")));
        self.set_hidden(canonical, taken_back.clone(), ACTIONS_LOST, true, now).await?;
        let of_those = sql!("site_id = ? AND slug IN (SELECT slug FROM items WHERE", canonical.id);
        self.fetch_again(of_those.then(taken_back).then(sql!(")")), now).await?;
        self.review_pages(canonical, now).await?;
        for (test, is_gone) in [("NOT EXISTS", true), ("EXISTS", false)] {
            let at_canonical = format!(
                "AND {test} (SELECT 1 FROM pages WHERE pages.site_id = ? AND pages.slug = items.slug AND NOT gone)"
            );
            let items = on_pages_of(alias).then(sql!(at_canonical, canonical.id));
            self.set_hidden(canonical, items, PAGE_GONE, is_gone, now).await?;
        }
        self.move_items_to_pages_of(canonical, on_pages_of(alias)).await?;
        self.unindex_pages(sql!("site_id = ?", alias.id)).await?;
        // Only exact duplicates are erased. The operator keeps the alias's other pages, since a
        // lapsed name may redirect to somebody else's wiki.
        let twins = "UPDATE pages SET version_id = NULL WHERE site_id = ? AND version_id IS NOT NULL AND EXISTS
                     (SELECT 1 FROM pages AS twin, versions AS its, versions AS own WHERE twin.site_id = ? AND twin.slug = pages.slug
                      AND its.id = twin.version_id AND own.id = pages.version_id AND its.packed = own.packed AND its.completeness = own.completeness)
                     AND NOT EXISTS (SELECT 1 FROM versions WHERE page_id = pages.id AND replaced_at IS NOT NULL)";
        sql!(twins, alias.id, canonical.id).run(&self.db).await?;
        let of_twins = "page_id IN (SELECT id FROM pages WHERE site_id = ? AND version_id IS NULL)";
        self.erase_versions(sql!(of_twins, alias.id)).await?;
        let retire =
            "UPDATE pages SET listed = FALSE, gone = TRUE, fetch_rank = NULL, problem = NULL,
                      search_position = NULL, family = NULL WHERE site_id = ?";
        sql!(retire, alias.id).run(&self.db).await?;
        self.withhold_assets(sql!("(SELECT version_id FROM pages WHERE site_id = ?)", alias.id))
            .await
    }

    /// Points the items that meet the condition at this site's pages with the same slugs.
    pub(crate) async fn move_items_to_pages_of(&self, site: &Site, items: Sql) -> Result<()> {
        let update = "UPDATE items SET page_id = coalesce((SELECT id FROM pages WHERE pages.site_id = ? AND pages.slug = items.slug), page_id) WHERE";
        sql!(update, site.id).then(items).run(&self.db).await.map(drop)
    }

    async fn swap_guids(&self, swaps: Vec<[(i64, String); 2]>) -> Result<()> {
        // Guids must be unique after every statement, so one of each pair gets a temporary guid
        // first.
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

    /// Takes back the guids that an alias lent to its canonical host's items, and undoes the
    /// operator's hiding that was copied with them.
    pub(crate) async fn take_back_guids(&mut self, alias: &Site, now: Timestamp) -> Result<()> {
        let own = containing(&format!("://{}/", alias.host));
        if let Some(before) = self.sites_named(alias.facts.alias_of.as_slice()).await?.pop() {
            let moderated = r"guid LIKE ? ESCAPE '\' AND id IN (SELECT same_as FROM items WHERE site_id = ? AND hidden & ? <> 0)";
            let mut canonical = before.clone();
            self.set_hidden(
                &mut canonical,
                sql!(moderated, &own, alias.id, BY_OPERATOR),
                BY_OPERATOR,
                false,
                now,
            )
            .await?;
            self.feed_changed(&mut canonical, now).await?;
            self.save_site(&before, canonical, now).await?;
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
}
