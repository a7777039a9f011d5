//! Finding out whether a wiki is another's alias: by a permanent redirect, or as `www.X` beside `X`.

use fetch::{
    Answer, FetchError, Hop, LARGEST_PAGE, LARGEST_SITEMAP, MOST_REDIRECTS, SITEMAP, Validators,
    off_thread, parse,
};
use policy::{
    health::{Fault, Outcome},
    river::alias::MOST_ALIASES,
    site::Site,
};
use protocol::{
    Host, Scheme, SiteKind, SiteState,
    sitemap::{self, Entry, Sitemap},
};
use url::Url;

use super::report::CanonicalHost;
use crate::parts::Crawler;

/// Every wiki has this page.
const FRONT_PAGE: &str = "/welcome-visitors.json";

fn host_of(url: &Url) -> Option<Host> {
    Host::parse(url.as_str()).ok()
}

/// Returns the other wiki that a sitemap permanently redirects to, if any.
pub(crate) fn moved_to(site: &Site, answer: &Answer) -> Option<CanonicalHost> {
    // If the canonical host has itself moved, its own check moves this alias along with it.
    let past_canonical = answer
        .via
        .iter()
        .find(|url| host_of(url).is_some_and(|host| site.canonical() == Some(&host)));
    let url = past_canonical.unwrap_or(&answer.url);
    let (host, scheme) =
        (host_of(url).filter(|host| *host != site.host)?, url.scheme().parse().ok()?);
    (answer.is_final && answer.url.path() == SITEMAP).then_some((host, scheme))
}

impl Crawler {
    /// Returns the site's canonical host, if the site is an alias. `entries` are those of its
    /// sitemap, or `None` if that is unchanged.
    pub(crate) async fn canonical_of(
        &self,
        site: &Site,
        scheme: Scheme,
        moved_to: Option<CanonicalHost>,
        entries: Option<&[Entry]>,
    ) -> store::Result<Result<Option<CanonicalHost>, FetchError>> {
        if let Some(target) = moved_to {
            let is_known = site.canonical() == Some(&target.0);
            match if is_known { Ok(true) } else { self.pages_have_moved(site, scheme).await } {
                Ok(true) => return self.join_if_allowed(site, target).await,
                Ok(false) => {}
                Err(error) => return Ok(Err(error)),
            }
        }
        let Some(bare) = site.host.without_www() else { return Ok(Ok(None)) };
        let is_usable = |bare: &Site| {
            bare.kind == SiteKind::Wiki
                && !bare.candidate
                && (site.canonical().is_some()
                    || matches!(bare.health.state, SiteState::New | SiteState::Up))
                && bare.canonical() != Some(&site.host)
        };
        Ok(match self.store.site(&bare).await?.filter(is_usable) {
            Some(bare) => {
                let is_same = self.has_same_pages(site, scheme, &bare, entries).await;
                is_same.map(|is_same| is_same.then_some((bare.identity.host, bare.identity.scheme)))
            }
            None => Ok(None),
        })
    }

    /// Whether the front page redirects permanently too. A wiki may serve only its sitemap from
    /// elsewhere.
    async fn pages_have_moved(&self, site: &Site, scheme: Scheme) -> Result<bool, FetchError> {
        let mut url = parse(&format!("{}{FRONT_PAGE}", site.host.origin(scheme)))?;
        for hop in 0..MOST_REDIRECTS {
            match self.client.get_once(url, hop > 0, &Validators::default(), LARGEST_PAGE).await {
                Ok(Hop::Redirect { target, .. })
                    if host_of(&target).as_ref() == Some(&site.host) =>
                {
                    url = target
                }
                Ok(Hop::Redirect { target, is_permanent }) => {
                    return Ok(is_permanent && target.path() == FRONT_PAGE);
                }
                // Under a long `Crawl-delay` a visit gets only one request, so the sitemap's
                // redirect must suffice.
                Err(error) if error.outcome == Outcome::Deferred => return Ok(true),
                Err(error) if error.is_setback() => return Err(error),
                _ => break,
            }
        }
        Ok(false)
    }

    /// Decides whether the site may become an alias of `canonical`. If that already has the most
    /// aliases allowed, the site is fetched through its redirect as a separate wiki.
    async fn join_if_allowed(
        &self,
        site: &Site,
        canonical: CanonicalHost,
    ) -> store::Result<Result<Option<CanonicalHost>, FetchError>> {
        let target = &canonical.0;
        let is_instance = |known: Site| known.kind == SiteKind::Instance;
        let why = if self.store.is_blocked(target).await? {
            "is blocked here"
        } else if self.store.site(target).await?.is_some_and(is_instance) {
            "is known here as a fediverse instance"
        } else {
            let aliases = self.store.aliases(std::slice::from_ref(target)).await?;
            return Ok(Ok(
                (site.canonical().is_some() || aliases.len() < MOST_ALIASES).then_some(canonical)
            ));
        };
        Ok(Err(FetchError::new(
            Fault::WrongContent,
            format!("it has moved to {target}, which {why}"),
        )))
    }

    /// Whether `www.X` and `X` list the same pages. If that cannot be determined now, the previous
    /// answer stands.
    async fn has_same_pages(
        &self,
        www: &Site,
        scheme: Scheme,
        bare: &Site,
        entries: Option<&[Entry]>,
    ) -> Result<bool, FetchError> {
        let as_before = www.canonical() == Some(bare.canonical().unwrap_or(&bare.host));
        let may_ask =
            bare.health.state != SiteState::Blocked && bare.may_be_asked(self.clock.now());
        // Two empty wikis have nothing in common yet.
        let Some(entries) = entries.filter(|entries| may_ask && (as_before || !entries.is_empty()))
        else {
            return Ok(as_before);
        };
        let own = Some(sitemap::fingerprint(entries));
        match self.sitemap_fingerprint(&bare.host, bare.scheme, &www.host).await {
            Ok(other) if other == own => Ok(true),
            // The sitemaps were fetched one after the other, and an edit may have come between them.
            Ok(Some(_))
                if self.sitemap_fingerprint(&www.host, scheme, &bare.host).await? != own =>
            {
                Err(FetchError::meaning(Outcome::Garbled, "its sitemap changed while it was read"))
            }
            Ok(_) => Ok(false),
            Err(error) if error.outcome == Outcome::Deferred => Ok(as_before),
            Err(error)
                if error.outcome.is_ours()
                    || error.outcome == Outcome::Garbled
                        && bare.health.troubled_since.is_none() =>
            {
                Err(error)
            }
            // A bare name that stays down must not take the working `www` name down with it.
            Err(_) => {
                let down_for = bare.health.condition().troubled_for(self.clock.now());
                Ok(as_before && down_for < self.settings.schedule.wikis.slowest)
            }
        }
    }

    /// Returns the fingerprint of a host's sitemap. It is `None` if the host wants a login, has
    /// opted out, is a Tributary, or has moved to the `other` name.
    async fn sitemap_fingerprint(
        &self,
        host: &Host,
        scheme: Scheme,
        other: &Host,
    ) -> Result<Option<i64>, FetchError> {
        let answer =
            self.client.get(&format!("{}{SITEMAP}", host.origin(scheme)), LARGEST_SITEMAP).await?;
        if answer.is_final && host_of(&answer.url).as_ref() == Some(other) {
            return Ok(None);
        }
        off_thread(answer.bytes().len(), move || match Sitemap::parse(answer.bytes()) {
            Ok(Sitemap::Pages { entries, .. }) => Ok(Some(sitemap::fingerprint(&entries))),
            Ok(Sitemap::LoginRequired | Sitemap::OptedOut | Sitemap::Aggregator) => Ok(None),
            Err(error) => Err(FetchError::malformed(SITEMAP, &error)),
        })
        .await
    }
}
