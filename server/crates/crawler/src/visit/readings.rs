//! Reading a wiki's pages and its flag.

use fetch::{Answer, FetchError, off_thread};
use policy::{
    health::{Fault, Outcome},
    river::pages::{ATTEMPTS_BEFORE_STAND_IN, retry_after},
    settings::DAY,
    site::Site,
};
use protocol::{Scheme, Slug, kept::Kept, page::Page, picture, sitemap::Entry};
use store::Reading;
use tokio::time::Instant;

use super::{
    report::{Flag, PagesRead},
    summary::{Known, Wanted},
};
use crate::parts::Crawler;

const LARGEST_FLAG: usize = 100 * 1024;
/// More changed pages than this wait for the background, at the head of its queue.
const PAGES_A_VISIT: usize = 20;

impl Crawler {
    /// `news` has the newest first.
    pub(crate) async fn read_news(
        &self,
        site: &Site,
        scheme: Scheme,
        news: &[Entry],
        read: &mut PagesRead,
    ) -> store::Result<()> {
        let mut wanted = Vec::new();
        for entry in news.iter().take(PAGES_A_VISIT).rev() {
            wanted.push(Wanted::news(entry, self.store.page(site.id, &entry.slug).await?.as_ref()));
        }
        self.read_pages(site, scheme, wanted, read).await?;
        // Oldest first, so that the newest ends up on top.
        read.readings
            .sort_by_key(|reading| reading.summary.as_ref().map(|summary| summary.event.at));
        let flag_is_old = site
            .schedule
            .flag_read_at
            .is_none_or(|read_at| self.clock.now().since(read_at) > 30 * DAY);
        if flag_is_old && !read.readings.is_empty() && read.setback.is_none() {
            self.read_flag(site, read).await;
        }
        Ok(())
    }

    /// Pages that a ping named and the sitemap says nothing new of, as after a fork over a page.
    /// Only a journal that has grown counts: any other answer leaves the page as it is.
    pub(crate) async fn read_named(
        &self,
        site: &Site,
        scheme: Scheme,
        slugs: Vec<Slug>,
        read: &mut PagesRead,
    ) -> store::Result<()> {
        let (mut wanted, earlier) = (Vec::new(), read.readings.len());
        for slug in slugs.iter().rev() {
            let page = self.store.page(site.id, slug).await?;
            let is_settled = |page: &store::Page| page.listed && !page.is_news;
            wanted.extend(page.filter(is_settled).map(Wanted::named));
        }
        self.read_pages(site, scheme, wanted, read).await?;
        for reading in read.readings.split_off(earlier) {
            if reading.summary.as_ref().is_some_and(|summary| !summary.is_rewrite) {
                read.readings.push(Reading { is_news_by_ping: true, ..reading });
            }
        }
        Ok(())
    }

    pub(crate) async fn read_backlog(
        &self,
        site: &Site,
        read: &mut PagesRead,
    ) -> store::Result<()> {
        let now = self.clock.now();
        let is_paced = self.settings.crawl.background_rate > 0.0 && !site.schedule.is_awaited(now);
        if site.schedule.flag_read_at.is_none() {
            self.read_flag(site, read).await;
            if is_paced || read.crawl_delay.is_some() {
                return Ok(());
            }
        }
        let unread =
            self.store.unread(site.id, now, if is_paced { 1 } else { PAGES_A_VISIT }).await?;
        self.read_pages(site, site.scheme, unread.into_iter().map(Wanted::stored).collect(), read)
            .await
    }

    async fn read_flag(&self, site: &Site, read: &mut PagesRead) {
        let answer = self
            .client
            .get(&format!("{}/favicon.png", site.host.origin(site.scheme)), LARGEST_FLAG)
            .await;
        read.note(&answer);
        // A new wiki gets its flag from its owner's browser, and not always before its first page.
        let is_new = site.facts.first_read_at.is_none_or(|first| {
            self.clock.now().since(first) < self.settings.schedule.wikis.active_for
        });
        let is_passing = |error: &FetchError| {
            error.is_setback()
                || matches!(error.fault(), Some(Fault::Status(500..)))
                || is_new && error.is_missing()
        };
        read.flag = match answer {
            Ok(answer) if picture::media_type(answer.bytes()).is_some() => {
                Some(Flag::Found(answer.bytes().to_vec()))
            }
            Err(error) if error.outcome.is_ours() => None,
            Err(error) if is_passing(&error) => Some(Flag::Unavailable),
            _ => Some(Flag::Lacking),
        };
    }

    async fn read_pages(
        &self,
        site: &Site,
        scheme: Scheme,
        wanted: Vec<Wanted>,
        read: &mut PagesRead,
    ) -> store::Result<()> {
        let started = Instant::now();
        for wanted in wanted {
            let answer = self.client.page(&site.host, scheme, &wanted.slug).await;
            read.note(&answer);
            if !answer.as_ref().is_err_and(|error| error.outcome.is_ours()) {
                read.readings.push(self.reading(site, scheme, wanted, answer).await?);
            }
            if read.setback.is_some()
                || read.crawl_delay.is_some()
                || started.elapsed() > self.settings.crawl.timeout / 4
            {
                break;
            }
        }
        Ok(())
    }

    async fn reading(
        &self,
        site: &Site,
        scheme: Scheme,
        wanted: Wanted,
        answer: Result<Answer, FetchError>,
    ) -> store::Result<Reading> {
        let latest = self.store.latest_item(site.id, &wanted.slug).await?;
        let packed = self.store.packed_story(site.id, &wanted.slug).await?;
        let size = answer.as_ref().map_or(0, |answer| answer.bytes().len())
            + packed.as_ref().map_or(0, |(packed, _)| packed.len());
        let (crawler, host, now) = (self.clone(), site.host.clone(), self.clock.now());
        Ok(off_thread(size, move || {
            let known =
                Known { latest, kept: packed.and_then(|(packed, _)| Kept::unpack(&packed).ok()) };
            let page = answer.and_then(|answer| match Page::parse(answer.bytes()) {
                Ok(page) if page.wants_login() => {
                    Err(FetchError::meaning(Outcome::Private, "it wants a login"))
                }
                Ok(page) => Ok(page),
                Err(error) => Err(FetchError::malformed("it cannot be read", &error)),
            });
            let settings = &crawler.settings;
            let summary = |page: Option<&Page>| {
                Box::new(wanted.summary(page, &host, scheme, &known, &settings.river, now))
            };
            let nothing = Reading {
                slug: wanted.slug.clone(),
                summary: None,
                is_missing: false,
                is_rereading: wanted.is_rereading,
                is_news_by_ping: false,
                problem: None,
                retry_at: None,
            };
            let error = match page {
                Ok(page) => return Reading { summary: Some(summary(Some(&page))), ..nothing },
                Err(error) => error,
            };
            // Whether a page that was read before has been deleted is for the sitemap to say.
            let is_missing =
                error.is_missing() && !wanted.is_rereading || error.outcome == Outcome::Private;
            let is_broken = error.fault() == Some(Fault::WrongContent);
            let is_the_page = error.is_missing() || is_broken || error.outcome == Outcome::Garbled;
            let wait = retry_after(wanted.attempts, is_the_page, &settings.schedule.wikis);
            let has_waited =
                wanted.attempts == ATTEMPTS_BEFORE_STAND_IN || is_broken && wanted.attempts == 0;
            Reading {
                summary: (has_waited && !is_missing && wanted.needs_a_stand_in())
                    .then(|| summary(None)),
                is_missing,
                retry_at: wait.map(|wait| now + wait.max(error.retry_after.unwrap_or_default())),
                problem: Some(if error.is_missing() {
                    "it is listed but missing (HTTP 404)".into()
                } else {
                    error.message
                }),
                ..nothing
            }
        })
        .await)
    }
}

impl PagesRead {
    fn note(&mut self, answer: &Result<Answer, FetchError>) {
        self.requests += 1;
        match answer {
            Ok(answer) => self.crawl_delay = answer.crawl_delay,
            Err(error) if error.is_setback() => self.setback = Some(error.clone()),
            Err(_) => {}
        }
    }
}
