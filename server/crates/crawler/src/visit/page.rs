//! Turns the response for one page into the change that the store applies.

use bytes::Bytes;
use fetch::{FetchError, MEGABYTE, off_thread};
use policy::{
    archive::{Known, Listed, Served, Update, meaning, room::Room},
    health::{Fault, Outcome},
    river::pages::{ATTEMPTS_BEFORE_STAND_IN, retry_after},
    site::Site,
};
use protocol::{Completeness, PageName, Slug, Timestamp, sitemap::Entry, source::Source};
use store::{Fetched, PageChange};

use crate::parts::Crawler;

/// A page that is to be fetched, as its sitemap has it.
pub(super) struct Wanted {
    pub slug: Slug,
    pub stored: Option<store::Page>,
    title: String,
    synopsis: String,
    date: Option<Timestamp>,
    attempts: i32,
}

impl Wanted {
    pub fn listed(entry: &Entry, stored: Option<store::Page>) -> Self {
        let Entry { slug, title, synopsis, date, .. } = entry.clone();
        Self { slug, stored, title, synopsis, date, attempts: 0 }
    }

    pub fn stored(page: store::Page) -> Self {
        Self {
            slug: page.slug.clone(),
            title: page.title.clone(),
            synopsis: page.synopsis.clone(),
            date: page.entry_date.as_deref().and_then(Timestamp::parse),
            attempts: page.attempts,
            stored: Some(page),
        }
    }

    /// Whether the archive has nothing of the page yet, or only its synopsis.
    pub fn is_first(&self) -> bool {
        self.version_id().is_none() || !self.synopsis.is_empty()
    }

    fn version_id(&self) -> Option<i64> {
        self.stored.as_ref()?.version_id
    }
}

fn parse(body: &[u8], name: PageName, listed_title: String) -> Result<Served, FetchError> {
    let malformed = |error| FetchError::malformed("it cannot be read", &error);
    let (source, pictures) = Source::split(body).map_err(malformed)?;
    let page = source.page().map_err(malformed)?;
    if page.wants_login() {
        return Err(FetchError::meaning(Outcome::Private, "it wants a login"));
    }
    let title = page.title.clone().unwrap_or(listed_title);
    Ok(Served { name, title, source, pictures, page, completeness: Completeness::Whole })
}

impl Crawler {
    pub(super) async fn take_page(
        &self,
        site: &Site,
        wanted: Wanted,
        known: Known,
        body: Result<Bytes, FetchError>,
        room: &mut Room,
    ) -> store::Result<Fetched> {
        let name = PageName { host: site.host.clone(), slug: wanted.slug.clone() };
        let length = body.as_ref().map_or(0, Bytes::len)
            + self.store.version_length(wanted.version_id()).await?;
        let _permit = if length > MEGABYTE { self.heavy_pages.acquire().await.ok() } else { None };
        let served = match body {
            Ok(body) => {
                let name = name.clone();
                let title = wanted.title.clone();
                off_thread(body.len(), move || parse(&body, name, title)).await
            }
            Err(error) => Err(error),
        };
        let wikis = &self.settings.schedule.wikis;
        let now = self.clock.now();
        let error = match served {
            Ok(served) => {
                let (change, is_lagging) = self.decide(site, &wanted, known, served, room).await?;
                let retry_at = is_lagging.then(|| now + wikis.back_off(wanted.attempts));
                return Ok(Fetched { slug: wanted.slug, change, problem: None, retry_at });
            }
            Err(error) => error,
        };

        let is_missing = error.is_missing() || error.fault() == Some(Fault::Status(451));
        let is_broken = error.fault() == Some(Fault::WrongContent);
        // If a stored page is missing but its entry has not changed, only the sitemap can say that
        // it was deleted.
        let is_in_doubt = wanted.version_id().is_none() || wanted.date != known.date;
        let has_waited =
            wanted.attempts == ATTEMPTS_BEFORE_STAND_IN || is_broken && wanted.attempts == 0;
        let change = if is_missing && is_in_doubt || error.outcome == Outcome::Private {
            PageChange::Withhold
        } else if has_waited && wanted.version_id().is_none() && !known.is_withheld {
            let synopsis = Served::of_synopsis(name, wanted.title.clone(), &wanted.synopsis);
            self.decide(site, &wanted, known, synopsis, room).await?.0
        } else {
            PageChange::Nothing
        };
        let is_page_at_fault = is_missing || is_broken || error.outcome == Outcome::Garbled;
        let wait = retry_after(wanted.attempts, is_page_at_fault, wikis);
        Ok(Fetched {
            slug: wanted.slug,
            change,
            retry_at: wait.map(|wait| now + wait.max(error.retry_after.unwrap_or_default())),
            problem: Some(match error.is_missing() {
                true => "it is listed but missing (HTTP 404)".into(),
                false => error.message,
            }),
        })
    }

    /// Returns what policy makes of the page, and whether the page lags behind its sitemap.
    async fn decide(
        &self,
        site: &Site,
        wanted: &Wanted,
        mut known: Known,
        served: Served,
        room: &mut Room,
    ) -> store::Result<(PageChange, bool)> {
        let held = self.store.held_pictures(site.id, served.pictures.keys().collect()).await?;
        for (hash, is_its_own) in held {
            *room.held_pictures.entry(hash).or_default() |= is_its_own;
        }
        let version = self.store.version(wanted.version_id()).await?;
        let identity = site.identity.clone();
        let rules = self.settings.river.clone();
        let now = self.clock.now();
        let date = wanted.date;
        let attempts = wanted.attempts;
        let checked_at = site.health.answered_at.unwrap_or_default();
        let size =
            served.source.as_str().len() + version.as_ref().map_or(0, |it| it.length as usize);
        let mut left = room.clone();
        let work = move || -> store::Result<_> {
            // A stored page that is damaged counts as absent, and so is replaced.
            known.stored = version.and_then(|version| version.stored_page().ok());
            let listed = Listed { site: &identity.host, date, attempts, checked_at };
            let meaning = meaning(&known, &served.page, listed, &rules, now);
            let gap = rules.merge_edits_within;
            let change = match meaning.decision {
                Some(decision) => {
                    let update = Update::new(served, &known, decision, &identity, gap, &mut left);
                    PageChange::Store(Box::new(update?))
                }
                None => PageChange::Nothing,
            };
            Ok((change, meaning.is_lagging, left))
        };
        let (change, is_lagging, left) = off_thread(size, work).await?;
        *room = left;
        Ok((change, is_lagging))
    }
}
