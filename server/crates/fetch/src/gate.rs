//! The gate that every request to a site passes: the block list, the site's `Retry-After`, its
//! domain's slots, its robots.txt and its `Crawl-delay`, in that order. Nothing else dials a site.

use std::time::Duration;

use policy::{
    health::{Fault, Outcome},
    rules::politeness::{self, RequestWait},
    schedule::LONGEST_REQUESTED_DELAY,
    spoken::span,
};
use protocol::{Host, Timestamp};
use reqwest::header;
use url::Url;

use crate::{
    answer::{Answer, Hop, MEGABYTE, Validators, follow, parse},
    body::Size,
    client::Client,
    error::FetchError,
    reservation::Line,
    slot,
};

impl Client {
    pub async fn get(&self, url: &str, limit: usize) -> Result<Answer, FetchError> {
        self.get_if_changed(url, &Validators::default(), limit).await
    }

    pub async fn get_if_changed(
        &self,
        url: &str,
        known: &Validators,
        limit: usize,
    ) -> Result<Answer, FetchError> {
        follow(parse(url)?, |url, is_onward| self.get_once(url, is_onward, known, limit)).await
    }

    /// Makes one request, without following a redirect. `is_onward` means that the same host
    /// redirected here, so this request shares the turn of the one that was redirected.
    pub async fn get_once(
        &self,
        url: Url,
        is_onward: bool,
        known: &Validators,
        limit: usize,
    ) -> Result<Hop, FetchError> {
        let host = host_of(&url)?;
        let request = async {
            let rules = self
                .0
                .robots
                .rules_for(&url, self.0.clock.now(), async {
                    Box::pin(self.robots_txt(&url, &host)).await
                })
                .await?;
            if !rules.allows(&url) {
                let why = format!("its robots.txt forbids {}", url.path());
                return Err(FetchError::meaning(Outcome::Private, why));
            }
            if let Some(delay) = rules.delay().filter(|_| !is_onward) {
                Box::pin(self.take_turn(&url, &host, delay)).await?;
            }
            let mut hop = self.dial(&url, &host, known, Size::AtMost(limit)).await?;
            if let Hop::Done(answer) = &mut hop {
                answer.crawl_delay = rules.delay();
            }
            Ok(hop)
        };
        self.admit(&host, is_onward, Line::Wait, request).await
    }

    /// Fetches the robots.txt of `site`. This runs inside a request to `asked` that has already
    /// passed `admit`.
    async fn robots_txt(&self, site: &Url, asked: &Host) -> Result<Answer, FetchError> {
        let mut url = site.clone();
        url.set_path("/robots.txt");
        url.set_query(None);
        let hop = async |url: Url, _| {
            let host = host_of(&url)?;
            let known = Validators::default();
            self.admit(
                &host,
                host == *asked,
                Line::Skip,
                self.dial(&url, &host, &known, Size::First(MEGABYTE)),
            )
            .await
        };
        follow(url, hop).await
    }

    /// Runs `request` after checking the block list, waiting out the host's requested delay, and
    /// getting one of its domain's slots.
    async fn admit<T>(
        &self,
        host: &Host,
        is_onward: bool,
        line: Line,
        request: impl Future<Output = Result<T, FetchError>>,
    ) -> Result<T, FetchError> {
        if !is_onward {
            // A blocked site is never leased, but a redirect or a picture's address can lead to one.
            let unknown =
                |error: store::Error| FetchError::meaning(Outcome::Deferred, error.to_string());
            if !slot::is_leased(host)
                && Box::pin(self.0.store.is_blocked(host)).await.map_err(unknown)?
            {
                return Err(FetchError::new(
                    Fault::WrongContent,
                    format!("it leads to {host}, which is blocked here"),
                ));
            }
            let now = self.0.clock.now();
            // A site is leased only when no requested delay is stored for it, so a leased site
            // needs no query. If the database is unavailable, only this process's memory is used.
            let stored = match slot::is_leased(host) {
                true => None,
                false => Box::pin(self.0.store.asked_to_wait(host)).await.unwrap_or_default(),
            };
            let requested = self.0.requested_delays.free_at(host.as_str(), now).max(stored);
            wait_for(politeness::passage(requested, self.0.timeout, now)).await?;
        }
        match slot::is_held(host.domain()) {
            true => request.await,
            false => {
                Box::pin(self.with_reservation(host, line, slot::reserved(host.domain(), request)))
                    .await
            }
        }
    }

    /// Keeps `delay` between the starts of any two requests to one origin.
    async fn take_turn(&self, url: &Url, host: &Host, delay: Duration) -> Result<(), FetchError> {
        let delay = delay.min(LONGEST_REQUESTED_DELAY);
        // A long delay allows few requests, so the site's own checks and pages come first.
        if delay > self.0.timeout && !slot::is_leased(host) && self.has_due_work(host).await {
            return wait_for(RequestWait::Deferred(delay)).await;
        }
        let now = self.0.clock.now();
        let passage = self.0.requested_delays.take_turn(
            url.origin().ascii_serialization(),
            delay,
            self.0.timeout,
            now,
        );
        if let RequestWait::After(wait) = passage {
            self.tell_other_processes(host, now + wait + delay).await;
        }
        wait_for(passage).await
    }

    async fn has_due_work(&self, host: &Host) -> bool {
        let site = self.0.store.site(host).await.unwrap_or_default();
        site.is_some_and(|site| site.has_due_work(self.0.clock.now()))
    }

    async fn dial(
        &self,
        url: &Url,
        host: &Host,
        known: &Validators,
        size: Size,
    ) -> Result<Hop, FetchError> {
        // An IP literal never reaches the resolver, and neither does any name behind a proxy.
        if host.ip().is_some() || self.0.is_proxied {
            self.0.dns.addresses(host.name()).await?;
        }
        let _connection = self.0.connections.of(host.domain()).acquire_owned().await;
        // The host may have sent `Retry-After` to another request while this one waited for a
        // connection.
        let now = self.0.clock.now();
        let requested = self.0.requested_delays.free_at(host.as_str(), now);
        wait_for(politeness::passage(requested, self.0.timeout, now)).await?;
        // The NodeInfo specification asks clients to send `Accept: application/json`.
        let mut request =
            self.0.guarded.get(url.clone()).header(header::ACCEPT, "application/json, */*;q=0.8");
        for (name, value) in [
            (header::IF_NONE_MATCH, &known.etag),
            (header::IF_MODIFIED_SINCE, &known.last_modified),
        ] {
            if let Some(value) = value {
                request = request.header(name, value);
            }
        }
        let answered = slot::unless_in_the_way(self.exchange(request, url.path(), size)).await;
        if let Some(wait) = answered.as_ref().err().and_then(|error| error.retry_after) {
            let now = self.0.clock.now();
            self.0.requested_delays.note(host.to_string(), now + wait, now);
            Box::pin(self.tell_other_processes(host, now + wait)).await;
        }
        answered
    }

    /// Stores a requested delay for other processes to see. A leased site is skipped, because its
    /// delay is stored with the visit's report. A host that is not a site has no row to store it
    /// in.
    async fn tell_other_processes(&self, host: &Host, until: Timestamp) {
        if !slot::is_leased(host) {
            let hosts = std::slice::from_ref(host);
            let now = self.0.clock.now();
            let _this_process_remembers = self
                .0
                .store
                .edit_sites(hosts, now, |site| politeness::wait_until(site, until))
                .await;
        }
    }
}

fn host_of(url: &Url) -> Result<Host, FetchError> {
    Host::parse(url.as_str())
        .map_err(|error| FetchError::new(Fault::WrongContent, error.to_string()))
}

async fn wait_for(passage: RequestWait) -> Result<(), FetchError> {
    match passage {
        RequestWait::After(Duration::ZERO) => Ok(()),
        RequestWait::After(wait) => {
            tokio::time::sleep(wait).await;
            Ok(())
        }
        RequestWait::Deferred(wait) => {
            let why = format!("it has asked us to wait, for another {}", span(wait));
            Err(FetchError {
                retry_after: Some(wait),
                ..FetchError::meaning(Outcome::Deferred, why)
            })
        }
    }
}
