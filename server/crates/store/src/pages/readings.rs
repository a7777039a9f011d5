//! Storing what a reading of a page found.

use std::time::Duration;

use policy::{
    river::{
        events::{Event, may_enter_feeds},
        pages::ATTEMPTS_BEFORE_STAND_IN,
    },
    site::Site,
};
use protocol::{
    FoundBy, Host, SafeHtml, Slug, Timestamp, changes::Change, lineage, search, size::Size,
};

use super::content::{Content, spaced};
use crate::{
    db::{Result, Tx, sql::sql},
    entities::{Item, Page, item::PAGE_GONE, mention, page::READER},
    operations::history::Activity,
    river::items::{TIE_BITS, draft},
    sites::adding::NewSite,
};

/// What a reading makes of a page.
#[derive(Clone, Debug)]
pub struct Summary {
    pub title: Option<String>,
    /// `None` when the next reading is to count as a change whatever it finds.
    pub fingerprint: Option<i64>,
    pub event: Event,
    /// The text was rewritten with no new date or action, which is no news.
    pub is_rewrite: bool,
    pub opening: SafeHtml,
    pub excerpt: Option<SafeHtml>,
    pub picture: Option<String>,
    pub changes: Vec<Change>,
    pub origin: Option<Host>,
    pub referenced: Vec<Host>,
    pub text: String,
    pub entry: search::Entry,
    /// For a fork with no edits of its own: the edition that it copied.
    pub untouched: Option<i64>,
    /// `None` for a stand-in.
    pub content: Option<Content>,
}

#[derive(Debug)]
pub struct Reading {
    pub slug: Slug,
    /// The page, or a stand-in made from its sitemap entry.
    pub summary: Option<Box<Summary>>,
    pub is_missing: bool,
    /// It was only for what an older release did not keep.
    pub is_rereading: bool,
    /// A ping named it and its journal has grown, though the sitemap did not tell.
    pub is_news_by_ping: bool,
    pub problem: Option<String>,
    pub retry_at: Option<Timestamp>,
}

impl Tx {
    pub async fn apply_reading(
        &mut self,
        site: &mut Site,
        reading: &Reading,
        settle: Duration,
        now: Timestamp,
    ) -> Result<Activity> {
        let find = sql!(
            "SELECT * FROM pages WHERE site_id = ? AND slug = ?",
            site.id,
            reading.slug.clone()
        );
        let mut activity = Activity::default();
        let Some(mut page) = find.row::<Page>(&self.db).await? else { return Ok(activity) };
        page.is_news |= reading.is_news_by_ping;
        if reading.is_missing != page.gone && (reading.is_missing || reading.summary.is_some()) {
            page.gone = reading.is_missing;
            self.set_hidden(site, sql!("page_id = ?", page.id), PAGE_GONE, page.gone, now).await?;
        }
        if reading.is_missing {
            page.fingerprint = None;
        }
        if let Some(summary) = &reading.summary {
            let has_changed = !page.awaits_rereading()
                && (summary.fingerprint.is_none() || summary.fingerprint != page.fingerprint);
            page.is_news &= !summary.is_rewrite;
            if has_changed {
                activity = self.apply_summary(site, &mut page, summary, now + settle, now).await?;
            } else if let Some(place) = page.search_place.filter(|_| page.reader < READER) {
                page.text = summary.text.clone();
                self.index(&mut page, place, &summary.entry).await?;
            }
            match &summary.content {
                Some(content) => self.keep_content(&site.host, &mut page, content).await?,
                None if page.family.is_none() => {
                    let marks = lineage::marks_of_forks(&page.slug, &site.host, &page.origin);
                    page.family = Some(self.join_family(page.id, &marks).await?);
                }
                None => {}
            }
            page.is_news = false;
        }
        (page.problem, page.read_after) = (reading.problem.clone(), reading.retry_at);
        match reading.retry_at {
            Some(_) => {
                page.attempts = page.attempts.saturating_add(1);
                // One that keeps failing goes behind the pages that were never tried.
                if page.attempts > ATTEMPTS_BEFORE_STAND_IN {
                    page.read_rank = Some(Timestamp::UNDATED);
                }
            }
            None => (page.read_rank, page.synopsis) = (None, String::new()),
        }
        self.put([page]).await.map(|()| activity)
    }

    async fn apply_summary(
        &mut self,
        site: &mut Site,
        page: &mut Page,
        summary: &Summary,
        settle_at: Timestamp,
        now: Timestamp,
    ) -> Result<Activity> {
        let event = &summary.event;
        page.title = summary.title.clone().unwrap_or_else(|| page.title.clone());
        let latest =
            sql!("SELECT * FROM items WHERE id = ?", page.item_id).row::<Item>(&self.db).await?;
        let mut item = match latest.filter(|_| event.continues) {
            Some(latest) => latest,
            None => Item {
                guid: self.unused_guid(site, page).await?,
                ..draft(self.take("items", 1).await?, site, page, now)
            },
        };
        (item.title, item.kind, item.forked_from, item.at) =
            (page.title.clone(), event.kind, event.forked_from.clone(), event.at);
        (item.opening, item.excerpt, item.picture) =
            (summary.opening.clone(), summary.excerpt.clone(), summary.picture.clone());
        item.untouched = summary.untouched;
        (item.words_added, item.words_removed) =
            Size::of(&summary.changes).map(|size| (size.added, size.removed)).unzip();
        item.changes = if summary.changes.is_empty() {
            None
        } else {
            Some(serde_json::to_string(&summary.changes)?)
        };

        let mut activity = Activity::default();
        if page.is_news {
            item.feedable = true;
            self.place_on_top(&mut item, now).await?;
            item.seq = Some(self.take_seq(1).await?);
            (activity.edits, activity.delay_ms) = (
                1,
                now.since(event.at.max(site.health.answered_at.unwrap_or(now))).as_millis() as i64,
            );
            site.facts.edited(event.at.max(site.health.answered_at.unwrap_or(now)));
        } else if summary.is_rewrite && page.fingerprint.is_some() {
            // It keeps its place, and live readers are not told.
        } else if item.seq.is_some() && item.place >> TIE_BITS >= item.found_at.0 {
            // Readers were shown a stand-in, and now get the page itself.
            item.seq = Some(self.take_seq(1).await?);
        } else if item.place >> TIE_BITS != item.at.0 || item.place == 0 {
            self.place_at_own_times(std::slice::from_mut(&mut item)).await?;
            if item.at < item.found_at {
                site.facts.edited(item.at);
            }
        }
        if page.is_news || summary.is_rewrite {
            self.outdate_rosters(site, Some(&page.slug)).await?;
        }
        let is_ready = item.in_feeds
            || may_enter_feeds(&item.opening, page.is_news, item.at, settle_at.since(now), now);
        (item.in_feeds, item.settle_at) =
            (item.feedable && is_ready, (item.feedable && !is_ready).then_some(settle_at));
        if (page.is_news || summary.is_rewrite) && item.in_feeds {
            self.feed_changed(site, now).await?;
        } else {
            site.facts.wiki.river_seq = self.take_seq(1).await?;
        }

        // A reference is news to its target once, not at every later edit of the page.
        let has = |list: &str, host: &Host| list.split(' ').any(|listed| listed == host.as_str());
        let is_fresh = |host: &&Host| !has(&page.referenced, host) || has(&item.mentioned, host);
        let mut mentioned: Vec<&Host> =
            summary.referenced.iter().filter(is_fresh).chain(&event.forked_from).collect();
        mentioned.sort();
        mentioned.dedup();
        mentioned.retain(|host| **host != site.host);
        item.mentioned = spaced(mentioned.iter().copied());
        (page.referenced, page.origin) = (spaced(&summary.referenced), summary.origin.clone());
        (page.fingerprint, page.updated_at, page.text) =
            (summary.fingerprint, item.at, summary.text.clone());
        (page.item_id, page.reader) = (Some(item.id), READER);
        self.index(page, item.place, &summary.entry).await?;
        let item_id = item.id;
        self.put([item]).await?;
        if event.continues {
            sql!("DELETE FROM mentions WHERE item_id = ?", item_id).run(&self.db).await?;
        }
        self.put(mentioned.iter().map(|host| mention::Model { item_id, host: host.to_string() }))
            .await?;

        let forks = summary.origin.iter().map(|host| (host, FoundBy::Fork));
        let named = forks.chain(summary.referenced.iter().map(|host| (host, FoundBy::Reference)));
        let candidates: Vec<NewSite> =
            named.map(|(host, how)| NewSite::wiki(host.clone(), how).via(&site.host)).collect();
        if !candidates.is_empty() {
            self.add_sites(candidates, now).await?;
        }
        Ok(activity)
    }
}
