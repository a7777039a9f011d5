//! Checking a wiki's sitemap.

use fetch::{FetchError, LARGEST_SITEMAP, SITEMAP, Validators, off_thread};
use policy::{
    archive::room::is_named_by_strangers,
    health::{Fault, Outcome},
    settings::DAY,
    site::Site,
};
use protocol::{
    Malformed, Timestamp,
    sitemap::{Entry, Sitemap},
};
use url::Url;

use super::{
    aliases::moved_to,
    report::{Checked, FetchedPages, Found},
};
use crate::parts::Crawler;

pub(crate) fn validators(site: &Site) -> Validators {
    Validators { etag: site.facts.etag.clone(), last_modified: site.facts.last_modified.clone() }
}

impl Crawler {
    pub(crate) async fn check_wiki(
        &self,
        site: &Site,
        fetched: &mut FetchedPages,
    ) -> store::Result<Result<Checked, FetchError>> {
        if self.own_host.get() == Some(&site.host) {
            return Ok(Err(FetchError::meaning(Outcome::Empty, "it is this service itself")));
        }
        if site.candidate
            && is_named_by_strangers(site.found_by)
            && self.store.room(site.id, self.settings.archive).await?.is_full()
        {
            let why = "the archive is full, so only the operator can add a wiki";
            return Ok(Err(FetchError::meaning(Outcome::Empty, why)));
        }
        let known = self.validators_to_send(site).await?;
        let (scheme, answer) = match self
            .client
            .get_either_way(site, SITEMAP, &known, LARGEST_SITEMAP)
            .await
        {
            Ok(answered) => answered,
            Err(error) if is_a_refusal(error.fault(), site) => {
                return Ok(Err(FetchError { outcome: Outcome::Failed(Fault::Refused), ..error }));
            }
            Err(error) => return Ok(Err(error)),
        };
        let mut checked = Checked::new(site, scheme, &answer, Found::Unchanged);
        let moved_to = moved_to(site, &answer);
        let mut whole = None;
        if let Some(body) = answer.body.clone() {
            let (parsed, listing) = tokio::join!(
                off_thread(body.len(), move || Sitemap::parse(&body)),
                self.store.listing(site.id)
            );
            match entries_of(parsed, site, &answer.url) {
                Ok(listed) => whole = Some((listed, listing?)),
                Err(error) => {
                    fetched.crawl_delay = checked.crawl_delay;
                    return Ok(Err(error));
                }
            }
        }
        let is_rewritten = whole.is_some() && answer.validators != known;
        drop(answer);
        let mut reached = site.clone();
        reached.identity.scheme = checked.scheme;
        let entries = whole.as_ref().map(|((entries, _), _)| entries.as_slice());
        checked.found = match (
            Box::pin(self.canonical_of(site, checked.scheme, moved_to, entries)).await?,
            whole,
        ) {
            (Err(error), _) => return Ok(Err(error)),
            (Ok(Some(canonical)), _) => Found::Alias(canonical),
            (Ok(None), _) if site.canonical().is_some() => Found::NoAliasAnyMore,
            (Ok(None), None) => Found::Unchanged,
            (Ok(None), Some(((entries, unusable), listing))) => {
                let pages = entries.len();
                let mut changes = listing.compare(entries, site, self.clock.now());
                if checked.crawl_delay.is_none() {
                    self.fetch_changed(&reached, &changes.changed, fetched).await?;
                }
                if is_named_by_strangers(site.found_by) && changes.adds_pages() {
                    changes.keep_within(&self.store.intake(site).await?, &fetched.served());
                }
                Found::Sitemap { changes, pages, unusable }
            }
        };
        let mut named = site.schedule.pings.pages_to_fetch(is_rewritten);
        match &checked.found {
            Found::Unchanged => {}
            Found::Sitemap { changes, .. } => named.retain(|slug| !changes.includes(slug)),
            _ => named.clear(),
        }
        if checked.crawl_delay.is_none() && fetched.setback.is_none() {
            self.fetch_named(&reached, named, fetched).await?;
        }
        Ok(Ok(checked))
    }

    /// Returns the validators for a conditional GET. An alias gets none if its canonical host was
    /// edited or is unreachable, because a 304 would hide that the two are no longer the same wiki.
    async fn validators_to_send(&self, site: &Site) -> store::Result<Validators> {
        let canonical = match site.canonical() {
            Some(canonical) => self.store.site(canonical).await?,
            None => None,
        };
        let is_behind = canonical.is_some_and(|canonical| {
            canonical.facts.changed_at >= site.health.answered_at
                || canonical.health.state.is_unreachable()
        });
        Ok(if is_behind { Validators::default() } else { validators(site) })
    }
}

/// Whether the answer, if it lasts, means that the wiki is not to be shown. The wiki becomes
/// private only after three failures and a self-check, which takes under a minute at the default
/// settings. A closed farm answers 400 for a wiki that it has deleted. A wiki that was never
/// fetched has nothing to withhold.
fn is_a_refusal(fault: Option<Fault>, site: &Site) -> bool {
    match fault {
        Some(Fault::Status(403)) => true,
        Some(Fault::Status(400 | 410 | 451)) => !site.was_never_fetched(),
        _ => false,
    }
}

/// Returns a sitemap's entries, and how many more were unusable. `url` is where it came from.
fn entries_of(
    parsed: Result<Sitemap, Malformed>,
    site: &Site,
    url: &Url,
) -> Result<(Vec<Entry>, usize), FetchError> {
    match parsed {
        Ok(Sitemap::Pages { entries, .. }) if entries.is_empty() && site.candidate => {
            Err(FetchError::meaning(Outcome::Empty, policy::health::NO_PAGES))
        }
        Ok(Sitemap::Aggregator) if site.candidate => Err(FetchError::meaning(
            Outcome::Empty,
            "it is a Tributary, whose pages only repeat other wikis",
        )),
        Ok(Sitemap::Aggregator) => Ok((Vec::new(), 0)),
        Ok(Sitemap::Pages { entries, unusable }) => Ok((entries, unusable)),
        Ok(Sitemap::LoginRequired) => {
            Err(FetchError::meaning(Outcome::Private, "the wiki wants a login"))
        }
        Ok(Sitemap::OptedOut) => {
            Err(FetchError::meaning(Outcome::Private, "it has a page called “Not in Tributary”"))
        }
        Err(Malformed::Html) if is_sign_in_page(url, site) => {
            Err(FetchError::new(Fault::Refused, "it redirects to a page that wants a login"))
        }
        Err(error) => Err(FetchError::malformed("the sitemap", &error)),
    }
}

/// Whether the URL looks like a sign-in page. Nothing else distinguishes one from a domain seller's
/// page.
fn is_sign_in_page(url: &Url, site: &Site) -> bool {
    const WORDS: [&str; 9] =
        ["login", "signin", "sign", "auth", "oauth", "oauth2", "authorize", "sso", "saml"];
    let host = url.host_str().filter(|host| *host != site.host.name()).unwrap_or_default();
    let address = format!("{host}{}", url.path()).to_ascii_lowercase();
    address.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| WORDS.contains(&word))
}

/// The believable dates of a sitemap's entries, the oldest first.
pub(crate) fn past_dates<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    now: Timestamp,
) -> Vec<Timestamp> {
    let mut dates: Vec<Timestamp> = entries
        .filter_map(|entry| entry.date)
        .filter(|date| *date <= now + DAY)
        .map(|date| date.min(now))
        .collect();
    dates.sort();
    dates
}
