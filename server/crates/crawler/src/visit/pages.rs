//! Choosing which of a wiki's pages a visit fetches.

use fetch::MEGABYTE;
use policy::{archive::ItemPlan, settings::DAY, site::Site};
use protocol::{Slug, sitemap::Entry};
use store::Fetched;
use tokio::time::Instant;

use super::{page::Wanted, report::FetchedPages};
use crate::parts::Crawler;

/// The most changed pages that one visit fetches. The rest go to the head of the background queue.
const PAGES_A_VISIT: usize = 20;
/// The batch size when there is no rate limit. Each visit costs a commit, and a larger commit
/// writes less for each page.
const UNPACED_PAGES_A_VISIT: usize = 60;

impl Crawler {
    /// Fetches the pages whose sitemap entries changed. `changed` must have the newest first.
    pub(super) async fn fetch_changed(
        &self,
        site: &Site,
        changed: &[Entry],
        progress: &mut FetchedPages,
    ) -> store::Result<()> {
        let mut wanted = Vec::new();
        for entry in changed.iter().take(PAGES_A_VISIT).rev() {
            wanted.push(Wanted::listed(entry, self.store.page(site.id, &entry.slug).await?));
        }
        self.fetch_pages(site, wanted, progress).await?;
        // The oldest is stored first, so that the newest ends up on top.
        progress.fetches.sort_by_key(|fetched| {
            match fetched.update().map(|update| &update.decision.item) {
                Some(ItemPlan::Write(spec)) => Some(spec.at),
                _ => None,
            }
        });
        let flag_is_old = site
            .schedule
            .flag_fetched_at
            .is_none_or(|fetched_at| self.clock.now().since(fetched_at) > 30 * DAY);
        if flag_is_old && !progress.fetches.is_empty() && progress.setback.is_none() {
            self.fetch_flag(site, progress).await;
        }
        Ok(())
    }

    /// Fetches pages that a ping named and the sitemap says nothing new of, as after a fork over a page.
    /// Anybody can name a page, so one that fails is left as it is.
    pub(super) async fn fetch_named(
        &self,
        site: &Site,
        slugs: Vec<Slug>,
        progress: &mut FetchedPages,
    ) -> store::Result<()> {
        let mut wanted = Vec::new();
        let earlier = progress.fetches.len();
        for slug in slugs.iter().rev() {
            let page = self.store.page(site.id, slug).await?;
            wanted.extend(page.filter(|page| page.listed).map(Wanted::stored));
        }
        self.fetch_pages(site, wanted, progress).await?;
        let named = progress.fetches.split_off(earlier).into_iter();
        progress.fetches.extend(
            named.filter(|fetched: &Fetched| {
                fetched.retry_at.is_none() && fetched.problem.is_none()
            }),
        );
        Ok(())
    }

    pub(super) async fn fetch_backlog(
        &self,
        site: &Site,
        progress: &mut FetchedPages,
    ) -> store::Result<()> {
        let now = self.clock.now();
        let is_awaited = site.schedule.is_awaited(now);
        let is_paced = self.settings.crawl.background_rate > 0.0 && !is_awaited;
        if site.schedule.flag_fetched_at.is_none() {
            self.fetch_flag(site, progress).await;
            if is_paced || progress.crawl_delay.is_some() {
                return Ok(());
            }
        }
        let most = match (is_paced, is_awaited) {
            (true, _) => 1,
            (_, true) => PAGES_A_VISIT,
            _ => UNPACED_PAGES_A_VISIT,
        };
        let unread = self.store.unread(site.id, now, most).await?;
        self.fetch_pages(site, unread.into_iter().map(Wanted::stored).collect(), progress).await
    }

    async fn fetch_pages(
        &self,
        site: &Site,
        wanted: Vec<Wanted>,
        progress: &mut FetchedPages,
    ) -> store::Result<()> {
        if wanted.is_empty() {
            return Ok(());
        }
        let started = Instant::now();
        let stored = Vec::from_iter(wanted.iter().filter_map(|wanted| wanted.stored.as_ref()));
        let mut known = self.store.known(&stored).await?;
        let mut room = self.store.room(site.id, self.settings.archive).await?;
        for wanted in wanted {
            // What a visit has fetched stays in memory until it is stored.
            if progress.weight() > MEGABYTE {
                break;
            }
            let mut answer = self.client.page(&site.host, site.scheme, &wanted.slug).await;
            progress.note(&answer);
            if !answer.as_ref().is_err_and(|error| error.outcome.is_ours()) {
                progress.first_fetches += usize::from(wanted.is_first());
                let large = answer.as_mut().ok().and_then(|answer| answer.large.take());
                let known = wanted.stored.as_ref().and_then(|page| known.remove(&page.id));
                let body = answer.map(|answer| answer.body.unwrap_or_default());
                let fetched =
                    self.take_page(site, wanted, known.unwrap_or_default(), body, &mut room);
                progress.fetches.push(fetched.await?);
                progress.large = large.filter(|_| progress.weight() > MEGABYTE);
            }
            if progress.setback.is_some()
                || progress.crawl_delay.is_some()
                || started.elapsed() > self.settings.crawl.timeout / 4
            {
                break;
            }
        }
        Ok(())
    }
}
