//! Storing the pages that one visit fetched. They are written together, since a statement
//! costs more than a row does.

use std::{collections::HashMap, time::Duration};

use policy::{
    archive::{ItemPlan, Update},
    river::pages::ATTEMPTS_BEFORE_STAND_IN,
    site::Site,
};
use protocol::{FoundBy, Slug, Timestamp};

use super::{assets::WithAssets, indexes::Indexed, item_writes::ItemWrites};
use crate::{
    db::{
        Result, Tx,
        sql::{BATCH, Sql, sql},
    },
    entities::{
        Page,
        item::{ACTIONS_LOST, PAGE_GONE, UNDONE},
    },
    operations::history::Activity,
    sites::adding::NewSite,
};

/// How the fetch of one page ended.
#[derive(Debug)]
pub struct Fetched {
    pub slug: Slug,
    pub change: PageChange,
    pub problem: Option<String>,
    pub retry_at: Option<Timestamp>,
}

#[derive(Debug)]
pub enum PageChange {
    Nothing,
    /// The wiki lists the page, but answers that it is missing or private.
    Withhold,
    Store(Box<Update>),
}

impl Fetched {
    pub fn update(&self) -> Option<&Update> {
        if let PageChange::Store(update) = &self.change { Some(update) } else { None }
    }
}

impl Tx {
    /// Stores the results of one visit's page fetches. An item with no text waits for `settle`
    /// before it enters the feeds.
    pub async fn apply_fetches(
        &mut self,
        site: &mut Site,
        fetches: &[Fetched],
        settle: Duration,
        now: Timestamp,
    ) -> Result<Activity> {
        if fetches.is_empty() {
            return Ok(Activity::default());
        }
        let slugs = Sql::list(fetches.iter().map(|fetched| fetched.slug.clone()));
        let query = sql!("SELECT * FROM pages WHERE site_id = ? AND slug IN", site.id).then(slugs);
        let stored: Vec<Page> = query.rows(&self.db).await?;
        let by_slug: HashMap<&Slug, &Page> = stored.iter().map(|page| (&page.slug, page)).collect();
        let mut pages: Vec<(Page, &Fetched)> = fetches
            .iter()
            .filter_map(|fetched| Some(((*by_slug.get(&fetched.slug)?).clone(), fetched)))
            .collect();

        let updates = || fetches.iter().filter_map(Fetched::update);
        let mut items = ItemWrites::load(self, updates(), settle, now).await?;
        for (page, fetched) in &mut pages {
            match &fetched.change {
                PageChange::Nothing => {}
                PageChange::Withhold if page.gone => {}
                PageChange::Withhold => {
                    self.withhold_pages(site, sql!("id = ?", page.id), now).await?
                }
                PageChange::Store(update) => {
                    self.show_and_withhold(site, page, update, now).await?;
                    items.write(self, site, page, update).await?;
                }
            }
            note_attempt(page, fetched);
        }
        let (activity, positions) = items.finish(self, site).await?;
        self.store_versions(site, &mut pages, &positions, now).await?;
        let saved = pages.into_iter().map(|(page, fetched)| (by_slug[&fetched.slug].clone(), page));
        self.save_changes(saved).await?;

        let forks = updates().flat_map(|update| &update.origin).map(|host| (host, FoundBy::Fork));
        let references = updates().flat_map(|update| &update.referenced);
        let named = forks.chain(references.map(|host| (host, FoundBy::Reference)));
        let candidates: Vec<NewSite> =
            named.map(|(host, how)| NewSite::wiki(host.clone(), how).via(&site.host)).collect();
        if !candidates.is_empty() {
            self.add_sites(candidates, now).await?;
        }
        Ok(activity)
    }

    async fn show_and_withhold(
        &mut self,
        site: &mut Site,
        page: &mut Page,
        update: &Update,
        now: Timestamp,
    ) -> Result<()> {
        let decision = &update.decision;
        for (ids, reason, hide) in [
            (decision.lost_items.as_slice(), ACTIONS_LOST, true),
            (decision.undone_item.as_slice(), UNDONE, true),
            (decision.returned_items.as_slice(), ACTIONS_LOST, false),
        ] {
            for batch in ids.chunks(BATCH) {
                let these = sql!("id IN").then(Sql::list(batch.to_vec()));
                self.set_hidden(site, these, reason, hide, now).await?;
            }
        }
        if decision.starts_afresh {
            // The new page may hold a roster too.
            for include in self.withhold_rosters(site, Some(vec![page.slug.clone()]), now).await? {
                self.follow_roster(&include, now).await?;
            }
        }
        let is_first = page.version_id.is_none() && page.stored_date == page.entry_date;
        if page.gone || update.version.is_some() && !is_first {
            self.outdate_rosters(site, Some(&page.slug)).await?;
        }
        if std::mem::take(&mut page.gone) {
            self.set_hidden(site, sql!("page_id = ?", page.id), PAGE_GONE, false, now).await?;
        }
        page.title.clone_from(&update.title);
        page.origin.clone_from(&update.origin);
        page.stored_date.clone_from(&page.entry_date);
        if let ItemPlan::Keep(id) = decision.item {
            page.item_id = Some(id);
        }
        Ok(())
    }

    /// Stores and indexes the pages' new versions. `positions` has the position and the time of
    /// each page's latest item, by the item's id.
    async fn store_versions(
        &mut self,
        site: &mut Site,
        pages: &mut [(Page, &Fetched)],
        positions: &HashMap<i64, (i64, Timestamp)>,
        now: Timestamp,
    ) -> Result<()> {
        let mut versions = Vec::new();
        let mut formers = Vec::new();
        let mut earlier = Vec::new();
        let mut dropped = Vec::new();
        for (page, fetched) in pages {
            let Some(update) = fetched.update() else { continue };
            let Some(version) = &update.version else { continue };
            dropped.extend(&update.decision.dropped_pages);
            match page.version_id {
                Some(id) if update.decision.keeps_stored => {
                    self.keep_as_earlier(id, &version.replaced_trace, now).await?;
                    earlier.push(id);
                    // A page that starts afresh shows no picture of the old one until its wiki serves it.
                    if update.decision.starts_afresh {
                        self.withhold_assets(Sql::list([id])).await?;
                    }
                }
                replaced => dropped.extend(replaced),
            }
            if let Some((last, _)) = version.derived.sessions.last().filter(|(it, _)| it.at <= now)
            {
                site.facts.edited(last.at);
            }
            formers.push([page.version_id.as_slice(), &update.decision.dropped_pages].concat());
            versions.push((page, version));
        }
        self.add_versions(versions.iter_mut().map(|(page, new)| (&mut **page, *new)).collect())
            .await?;
        for ((page, new), former_ids) in versions.iter().zip(formers) {
            self.note_assets(WithAssets {
                version_id: page.version_id.unwrap_or_default(),
                former_ids,
                site_id: site.id,
                host: &site.host,
                derived: &new.derived,
                is_withheld: false,
            })
            .await?;
        }
        if !earlier.is_empty() {
            self.withhold_assets(Sql::list(earlier)).await?;
        }
        // Old versions are erased after the new ones are added, so that a picture which both have
        // is not erased and written again.
        if !dropped.is_empty() {
            self.erase_versions(sql!("id IN").then(Sql::list::<i64>(dropped))).await?;
        }
        let mut indexed = Vec::new();
        for (page, version) in versions {
            let Some(&(position, at)) = page.item_id.and_then(|id| positions.get(&id)) else {
                continue;
            };
            page.updated_at = at;
            indexed.push(Indexed { page, host: &site.host, position, derived: &version.derived });
        }
        self.index_pages(indexed).await
    }
}

fn note_attempt(page: &mut Page, fetched: &Fetched) {
    page.problem.clone_from(&fetched.problem);
    page.fetch_after = fetched.retry_at;
    if fetched.retry_at.is_none() {
        page.fetch_rank = None;
        page.synopsis.clear();
        return;
    }
    page.attempts = page.attempts.saturating_add(1);
    // A page that keeps failing goes behind the pages that were never tried.
    if page.attempts > ATTEMPTS_BEFORE_STAND_IN || page.fetch_rank.is_none() {
        page.fetch_rank = Some(Timestamp::UNDATED);
    }
}
