//! Checking a wiki's sitemap, and reading its pages.

use policy::{
    health::{Fault, Outcome},
    settings::DAY,
};
use protocol::{
    Scheme, Slug, Timestamp,
    page::Page,
    picture,
    sitemap::{Entry, Sitemap},
};
use store::{Reading, Site};

use crate::{
    Crawler, FetchError,
    client::{Answer, MEGABYTE, Validators},
    digest::Wanted,
    off_thread::off_thread,
    visit::{Checked, Flag, Found, PagesRead},
};

pub(crate) const SITEMAP: &str = "/system/sitemap.json";
pub(crate) const LARGEST_SITEMAP: usize = 32 * MEGABYTE;
const LARGEST_FLAG: usize = 100 * 1024;
/// More changed pages than this wait for the background, at the head of its queue.
const PAGES_A_VISIT: usize = 20;
/// After this many failed readings, a page is shown as its sitemap has it.
const ATTEMPTS_BEFORE_STAND_IN: i32 = 2;

pub(crate) fn validators(site: &Site) -> Validators {
    Validators { etag: site.etag.clone(), last_modified: site.last_modified.clone() }
}

impl Crawler {
    pub(crate) async fn check_wiki(
        &self,
        site: &Site,
        read: &mut PagesRead,
    ) -> store::Result<Result<Checked, FetchError>> {
        let (scheme, answer) = match self
            .client
            .get_either_way(site, SITEMAP, &validators(site), LARGEST_SITEMAP)
            .await
        {
            Ok(answered) => answered,
            Err(error) => return Ok(Err(error)),
        };
        let mut checked = Checked::new(site, scheme, &answer, Found::Unchanged);
        let Some(body) = answer.body.clone() else { return Ok(Ok(checked)) };
        let (parsed, listing) = tokio::join!(
            off_thread(body.len(), move || Sitemap::parse(&body)),
            self.store.listing(site.id)
        );
        drop(answer);
        let (entries, unusable) = match parsed {
            Ok(Sitemap::Pages { entries, .. }) if entries.is_empty() && site.candidate => {
                return Ok(Err(FetchError::new(Fault::WrongContent, "its sitemap lists no pages")));
            }
            Ok(Sitemap::Pages { entries, unusable }) => (entries, unusable),
            Ok(Sitemap::LoginRequired) => {
                return Ok(Err(FetchError::meaning(Outcome::Private, "the wiki wants a login")));
            }
            Err(error) => return Ok(Err(FetchError::malformed("the sitemap", &error))),
        };
        let pages = entries.len();
        let quiet_before = site.first_read_at.map(|first| site.answered_at.unwrap_or(first) - DAY);
        let changes = listing?.compare(entries, quiet_before);
        if checked.crawl_delay.is_none() {
            let news = changes.news.iter().take(PAGES_A_VISIT).rev().map(Wanted::news).collect();
            self.read_pages(site, checked.scheme, news, read).await?;
            // Oldest first, so that the newest ends up on top.
            read.readings
                .sort_by_key(|reading| reading.digest.as_ref().map(|digest| digest.event.at));
            let flag_is_old =
                site.flag_read_at.is_some_and(|read_at| self.clock.now().since(read_at) > 30 * DAY);
            if flag_is_old && !read.readings.is_empty() {
                self.read_flag(site, read).await;
            }
        }
        checked.found = Found::Sitemap { changes, pages, unusable };
        Ok(Ok(checked))
    }

    pub(crate) async fn read_backlog(
        &self,
        site: &Site,
        read: &mut PagesRead,
    ) -> store::Result<()> {
        let is_paced = self.settings.crawl.background_rate > 0.0;
        if site.flag_read_at.is_none() {
            self.read_flag(site, read).await;
            if is_paced || read.crawl_delay.is_some() {
                return Ok(());
            }
        }
        let unread = self
            .store
            .unread(site.id, self.clock.now(), if is_paced { 1 } else { PAGES_A_VISIT })
            .await?;
        self.read_pages(site, site.scheme, unread.into_iter().map(Wanted::stored).collect(), read)
            .await
    }

    async fn read_flag(&self, site: &Site, read: &mut PagesRead) {
        let answer = self
            .client
            .get(&format!("{}/favicon.png", site.host.origin(site.scheme)), LARGEST_FLAG)
            .await;
        read.note(&answer);
        let is_passing = |error: &FetchError| {
            is_setback(error) || matches!(error.fault(), Some(Fault::Status(500..)))
        };
        read.flag = Some(match answer {
            Ok(answer) if picture::media_type(answer.bytes()).is_some() => {
                Flag::Found(answer.bytes().to_vec())
            }
            Err(error) if is_passing(&error) => Flag::Unavailable,
            _ => Flag::Lacking,
        });
    }

    async fn read_pages(
        &self,
        site: &Site,
        scheme: Scheme,
        wanted: Vec<Wanted>,
        read: &mut PagesRead,
    ) -> store::Result<()> {
        let started = std::time::Instant::now();
        for wanted in wanted {
            let answer = self.client.page(&site.host, scheme, &wanted.slug).await;
            read.note(&answer);
            read.readings.push(self.reading(site, scheme, wanted, answer).await?);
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
        let (rules, host, now) = (self.settings.river.clone(), site.host.clone(), self.clock.now());
        let wait = self
            .settings
            .retry_delay(wanted.attempts)
            .saturating_mul(if wanted.attempts > 12 { 24 } else { 1 });
        Ok(off_thread(answer.as_ref().map_or(0, |answer| answer.bytes().len()), move || {
            let page = answer.and_then(|answer| match Page::parse(answer.bytes()) {
                Ok(page) if page.wants_login() => {
                    Err(FetchError::meaning(Outcome::Private, "it wants a login"))
                }
                Ok(page) => Ok(page),
                Err(error) => Err(FetchError::malformed("it cannot be read", &error)),
            });
            let digest = |page: Option<&Page>| {
                Some(Box::new(wanted.digest(page, &host, scheme, latest.as_ref(), &rules, now)))
            };
            let nothing = blank(&wanted.slug);
            let error = match page {
                Ok(page) => return Reading { digest: digest(Some(&page)), ..nothing },
                Err(error) => error,
            };
            let problem = Some(error.message.clone());
            let retry_at: Option<Timestamp> =
                Some(now + wait.max(error.retry_after.unwrap_or_default()));
            let has_waited = wanted.attempts == ATTEMPTS_BEFORE_STAND_IN;
            match error.outcome {
                _ if error.is_missing() => Reading {
                    is_missing: true,
                    problem: Some("it is listed but missing (HTTP 404)".into()),
                    ..nothing
                },
                Outcome::Private => Reading { is_missing: true, problem, retry_at, ..nothing },
                Outcome::Failed(Fault::WrongContent) => {
                    Reading { digest: digest(None), problem, ..nothing }
                }
                // A page caught while it was being written is whole by now. This one stays broken until it changes.
                Outcome::Garbled if wanted.attempts >= ATTEMPTS_BEFORE_STAND_IN => {
                    Reading { digest: digest(None), problem, ..nothing }
                }
                _ => Reading {
                    digest: has_waited.then(|| digest(None)).flatten(),
                    problem,
                    retry_at,
                    ..nothing
                },
            }
        })
        .await)
    }
}

fn blank(slug: &Slug) -> Reading {
    Reading { slug: slug.clone(), digest: None, is_missing: false, problem: None, retry_at: None }
}

/// Whether the next request would most likely fare no better.
fn is_setback(error: &FetchError) -> bool {
    error.outcome == Outcome::Throttled
        || error.retry_after.is_some()
        || error.fault().is_some_and(Fault::could_be_ours)
}

impl PagesRead {
    fn note(&mut self, answer: &Result<Answer, FetchError>) {
        self.requests += 1;
        match answer {
            Ok(answer) => self.crawl_delay = answer.crawl_delay,
            Err(error) if is_setback(error) => self.setback = Some(error.clone()),
            Err(_) => {}
        }
    }
}

/// The believable dates of a sitemap's entries, the oldest first.
pub(crate) fn past_dates(entries: &[Entry], now: Timestamp) -> Vec<Timestamp> {
    let mut dates: Vec<Timestamp> = entries
        .iter()
        .filter_map(|entry| entry.date)
        .filter(|date| *date <= now + DAY)
        .map(|date| date.min(now))
        .collect();
    dates.sort();
    dates
}
