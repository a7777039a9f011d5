//! Keeping a wiki's pages in step with its sitemap.

use std::collections::HashMap;

use policy::{
    archive::losses::is_most,
    river::{events::archive_time, pages::FIRST_PAGES, sitemap::SitemapChanges},
    site::Site,
};
use protocol::{
    PageName, Slug, Timestamp, markup, sitemap::Entry, story::StoryItem, text::counted,
};
use sea_orm::ConnectionTrait;

use crate::{
    db::{
        Result, Store, Tx,
        sql::{BATCH, Sql, sql},
    },
    entities::{Item, Page},
    river::items::{draft, guid},
};

/// A page that only needs fetching again has its time in seconds as its rank, so its rank is below
/// this value. Other ranks are times in milliseconds.
const REFETCH_RANKS_END: Timestamp = Timestamp(10_000_000_000);

/// A wiki's stored sitemap as one string, because reading 19,000 rows would cost more than parsing
/// the sitemap does.
#[derive(Debug, Default)]
pub struct Listing(String);

impl Listing {
    pub fn compare(&self, entries: Vec<Entry>, site: &Site, now: Timestamp) -> SitemapChanges {
        let mut fields = self.0.split(' ');
        let mut stored = HashMap::with_capacity(entries.len());
        while let (Some(slug), Some(fingerprint), Some(listed)) =
            (fields.next(), fields.next(), fields.next())
        {
            stored.insert(slug, (fingerprint.parse::<i64>().ok(), listed == "1"));
        }
        SitemapChanges::between(stored, entries, site, now)
    }
}

impl Store {
    pub async fn listing(&self, site_id: i64) -> Result<Listing> {
        let query = "SELECT string_agg(slug || ' ' || entry_fingerprint || CASE WHEN listed THEN ' 1' ELSE ' 0' END, ' ') FROM pages WHERE site_id = ?";
        Ok(Listing(
            sql!(query, site_id)
                .column::<Option<String>>(&self.reader)
                .await?
                .pop()
                .flatten()
                .unwrap_or_default(),
        ))
    }

    /// Returns the pages that wait to be fetched, the most urgent first.
    pub async fn unread(&self, site_id: i64, now: Timestamp, most: usize) -> Result<Vec<Page>> {
        let query = "SELECT * FROM pages WHERE site_id = ? AND fetch_rank IS NOT NULL AND fetch_after <= ? ORDER BY fetch_rank DESC LIMIT ?";
        sql!(query, site_id, now, most as i64).rows(&self.reader).await
    }

    pub async fn page(&self, site_id: i64, slug: &Slug) -> Result<Option<Page>> {
        sql!("SELECT * FROM pages WHERE site_id = ? AND slug = ?", site_id, slug.clone())
            .row(&self.reader)
            .await
    }

    /// Returns whether any of a wiki's newest pages, which its feed begins with, has not been
    /// tried.
    pub async fn lacks_first_pages(&self, site_id: i64) -> Result<bool> {
        lacks_first_pages(&self.reader, site_id).await
    }

    pub async fn latest_item(&self, site_id: i64, slug: &Slug) -> Result<Option<Item>> {
        let query = "SELECT items.* FROM pages JOIN items ON items.id = item_id WHERE pages.site_id = ? AND pages.slug = ?";
        sql!(query, site_id, slug.clone()).row(&self.reader).await
    }
}

async fn lacks_first_pages(db: &impl ConnectionTrait, site_id: i64) -> Result<bool> {
    let query = "SELECT count(*) FROM (SELECT page_id FROM items WHERE site_id = ? AND hidden = 0 ORDER BY position DESC LIMIT ?) newest
                 JOIN pages ON pages.id = page_id WHERE fetch_rank IS NOT NULL AND attempts = 0 AND version_id IS NULL";
    Ok(sql!(query, site_id, FIRST_PAGES as i64).number(db).await? > 0)
}

fn unfetched_page(id: i64, site: &Site, slug: &Slug) -> Page {
    Page {
        id,
        site_id: site.id,
        slug: slug.clone(),
        title: String::new(),
        listed: true,
        gone: false,
        entry_fingerprint: 0,
        entry_date: None,
        fetch_rank: None,
        fetch_after: None,
        attempts: 0,
        problem: None,
        stored_date: None,
        updated_at: Timestamp::UNDATED,
        origin: None,
        item_id: None,
        search_position: None,
        version_id: None,
        synopsis: String::new(),
        family: None,
        forked_at: None,
    }
}

impl Tx {
    /// Applies the differences between a wiki's new sitemap and the stored one. `site` must still
    /// have the page count of the previous sitemap.
    pub async fn apply_sitemap(
        &mut self,
        site: &mut Site,
        changes: &SitemapChanges,
        now: Timestamp,
    ) -> Result<()> {
        for batch in changes.archive.chunks(BATCH) {
            self.archive(site, batch, now, now).await?;
        }
        for batch in changes.undated.chunks(BATCH) {
            self.archive(site, batch, Timestamp::UNDATED, now).await?;
        }
        for batch in changes.changed.chunks(BATCH) {
            let mut pages = self.pages_awaiting(site, batch, now).await?;
            pages.iter_mut().for_each(|page| page.fetch_rank = Some(now));
            self.put(pages).await?;
        }
        for batch in changes.removed.chunks(BATCH) {
            let these = sql!("slug IN").then(Sql::list(batch.to_vec()));
            let unlist = "UPDATE pages SET listed = FALSE, fetch_rank = NULL, problem = NULL WHERE site_id = ? AND";
            sql!(unlist, site.id).then(these.clone()).run(&self.db).await?;
            self.withhold_pages(site, these, now).await?;
        }
        let lost = changes.removed.len() as i64;
        if site.facts.first_fetched_at.is_some() && is_most(lost, site.facts.wiki.pages.max(lost)) {
            self.note_loss(site, lost, now).await?;
        }
        if lost == 0 { Ok(()) } else { self.forget_unlisted(site).await }
    }

    /// Returns the entries' pages, created if need be, and marked to be fetched. The caller must
    /// store them.
    async fn pages_awaiting(
        &self,
        site: &Site,
        entries: &[Entry],
        now: Timestamp,
    ) -> Result<Vec<Page>> {
        let mut pages =
            self.pages_or_new(site, entries.iter().map(|entry| &entry.slug).collect()).await?;
        for (page, entry) in pages.iter_mut().zip(entries) {
            // A stored page's title comes from its content, and changes only when that is fetched.
            if page.version_id.is_none() {
                page.title.clone_from(&entry.title);
                page.synopsis.clone_from(&entry.synopsis);
            }
            (page.entry_fingerprint, page.entry_date) =
                (entry.fingerprint, entry.date_text.clone());
            (page.listed, page.attempts, page.fetch_after) = (true, 0, Some(now));
        }
        Ok(pages)
    }

    pub(crate) async fn pages_or_new(&self, site: &Site, slugs: Vec<&Slug>) -> Result<Vec<Page>> {
        let query = sql!("SELECT * FROM pages WHERE site_id = ? AND slug IN", site.id)
            .then(Sql::list(slugs.iter().copied().cloned()));
        let mut stored: HashMap<Slug, Page> = query
            .rows::<Page>(&self.db)
            .await?
            .into_iter()
            .map(|page| (page.slug.clone(), page))
            .collect();
        let first_id = self.take("pages", slugs.len()).await?;
        Ok(slugs
            .into_iter()
            .zip(first_id..)
            .map(|(slug, id)| stored.remove(slug).unwrap_or_else(|| unfetched_page(id, site, slug)))
            .collect())
    }

    /// Adds items straight from the sitemap, at their own dates or else at `latest`, and tells no
    /// live reader.
    async fn archive(
        &mut self,
        site: &mut Site,
        entries: &[Entry],
        latest: Timestamp,
        now: Timestamp,
    ) -> Result<()> {
        let mut pages = self.pages_awaiting(site, entries, now).await?;
        let imported = sql!("SELECT id, guid FROM items WHERE id IN")
            .then(Sql::list(pages.iter().filter_map(|page| page.item_id)));
        let imported: HashMap<i64, String> = imported.tuples(&self.db).await?.into_iter().collect();
        let mut items = Vec::new();
        for ((page, entry), id) in
            pages.iter_mut().zip(entries).zip(self.take("items", entries.len()).await?..)
        {
            let at = archive_time(entry.date, latest);
            page.fetch_rank = Some(at);
            // If a page was stored or withheld before, only fetching it can show what became of it.
            if page.version_id.is_some() || page.gone && page.item_id.is_some() {
                continue;
            }
            page.updated_at = at;
            page.stored_date.clone_from(&entry.date_text);
            let mut guid = guid(site, page, None);
            if let Some(known) = page.item_id.and_then(|id| imported.get(&id)) {
                if entry.date.is_none()
                    || known.rsplit_once('#').map(|(_, date)| date) == entry.date_text.as_deref()
                {
                    continue;
                }
                guid = self.unused_guid(site, page, None).await?;
            }
            let link =
                PageName { host: site.host.clone(), slug: page.slug.clone() }.link(site.scheme);
            let opening = markup::render(&StoryItem::paragraph(&entry.synopsis), &link);
            let feedable =
                site.facts.wiki.feeds_from.is_none_or(|start| {
                    entry.date.is_some_and(|date| date >= start && date <= now)
                });
            items.push(Item {
                guid,
                at,
                opening,
                feedable,
                last_action_at: entry.date,
                ..draft(id, site, page, now)
            });
            page.item_id = Some(id);
        }
        self.put(pages).await?;
        self.position_at_own_times(&mut items).await?;
        self.put(items).await?;
        site.facts.wiki.river_seq = self.take_seq(1).await?;
        Ok(())
    }

    /// Updates the site's summary of which pages wait to be fetched and which have problems.
    /// Returns whether every page has been tried at least once.
    pub async fn review_pages(&self, site: &mut Site, now: Timestamp) -> Result<bool> {
        let unfetched = "FROM pages WHERE site_id = ? AND fetch_rank IS NOT NULL";
        let next_due = sql!(
            format!(
                "SELECT fetch_rank, fetch_after {unfetched} AND fetch_after <= ? ORDER BY fetch_rank DESC LIMIT 1"
            ),
            site.id,
            now
        );
        let mut next: Vec<(Option<Timestamp>, Option<Timestamp>)> =
            next_due.tuples(&self.db).await?;
        let mut all_tried = next.is_empty();
        if all_tried {
            next = sql!(format!("SELECT max(fetch_rank), min(fetch_after) {unfetched}"), site.id)
                .tuples(&self.db)
                .await?;
        } else if next[0].0 < Some(REFETCH_RANKS_END) {
            let untried = format!(
                "SELECT count(*) FROM (SELECT 1 {unfetched} AND fetch_after <= ? AND version_id IS NULL LIMIT 1) AS untried"
            );
            all_tried = sql!(untried, site.id, now).number(&self.db).await? == 0;
        }
        (site.schedule.fetch_rank, site.schedule.fetch_after) = next.pop().unwrap_or_default();
        if site.schedule.awaited_until.is_some() && !lacks_first_pages(&self.db, site.id).await? {
            site.schedule.awaited_until = None;
        }

        let problems = "SELECT slug, problem, count(*) OVER () FROM pages WHERE site_id = ? AND problem IS NOT NULL ORDER BY id LIMIT 1";
        let first: Option<(String, String, i64)> =
            sql!(problems, site.id).tuples(&self.db).await?.pop();
        site.health.page_error = first.map(|(slug, problem, count)| match count {
            1 => format!("page {slug}: {problem}"),
            _ => format!(
                "page {slug}: {problem} (and {} with trouble)",
                counted(count as usize - 1, "more page")
            ),
        });
        Ok(all_tried)
    }
}
