//! Checking a fediverse instance.

use std::collections::VecDeque;

use fetch::{FetchError, MEGABYTE, Validators};
use policy::{
    health::{Fault, Outcome},
    site::Site,
};
use protocol::{
    Malformed, Scheme, SiteState,
    nodeinfo::{self, NodeInfo, WellKnown},
};
use url::Url;

use super::report::{Checked, Found};
use crate::parts::{Crawler, HalfChecked};

pub(crate) const WELL_KNOWN: &str = "/.well-known/nodeinfo";
/// A document's address is indexed, and PostgreSQL refuses a key of over 2,700 bytes.
const LONGEST_URL: usize = 2000;

/// Unlike a wiki's sitemap, NodeInfo is never caught half written.
fn malformed(error: &Malformed) -> FetchError {
    FetchError::new(Fault::WrongContent, format!("its NodeInfo: {error}"))
}

fn switched_off() -> FetchError {
    FetchError::meaning(Outcome::Private, "it has switched its statistics off")
}

impl Crawler {
    /// Checks an instance, which takes up to three requests. Under a long `Crawl-delay`, each visit
    /// makes one of them.
    pub(crate) async fn check_instance(&self, site: &Site) -> Result<Checked, FetchError> {
        let begun = self.half_checked.lock().remove(&site.id);
        let mut steps = match begun {
            Some(steps) => steps,
            None => match self.ask_well_known(site).await {
                Ok(steps) => steps,
                Err(error) => return Err(self.unless_switched_off(site, error).await),
            },
        };
        let outcome = self.finish_check(site, &mut steps).await;
        if outcome.as_ref().is_err_and(|error| error.outcome == Outcome::Deferred) {
            self.half_checked.lock().insert(site.id, steps);
        }
        match outcome {
            Err(error) => Err(self.unless_switched_off(site, error).await),
            checked => checked,
        }
    }

    /// Turns a 404 into an opt-out if the server is otherwise alive. Friendica answers 404 once its
    /// statistics are off, but so does a proxy whose server is gone.
    async fn unless_switched_off(&self, site: &Site, error: FetchError) -> FetchError {
        if !error.is_missing() || site.candidate {
            return error;
        }
        let says = async |path: &str, word: &str| {
            let url = format!("{}{path}", site.host.origin(site.scheme));
            let answer = self.client.get(&url, MEGABYTE).await;
            answer.is_ok_and(|answer| String::from_utf8_lossy(answer.bytes()).contains(word))
        };
        let lives = says("/.well-known/host-meta", "lrdd").await
            || site.facts.instance.software.as_deref() == Some("friendica")
                && says("/", "Friendica").await;
        if lives { switched_off() } else { error }
    }

    async fn ask_well_known(&self, site: &Site) -> Result<HalfChecked, FetchError> {
        let (scheme, answer) =
            self.client.get_either_way(site, WELL_KNOWN, &Validators::default(), MEGABYTE).await?;
        let (links, document) = match WellKnown::parse(answer.bytes())
            .map_err(|error| malformed(&error))?
        {
            WellKnown::Document(info) => (VecDeque::new(), Some((info, answer.url.to_string()))),
            WellKnown::Links(links) if links.is_empty() => return Err(switched_off()),
            WellKnown::Links(links) => {
                (links.iter().filter_map(|link| answer.url.join(link).ok()).collect(), None)
            }
        };
        let Checked { scheme, address, took, crawl_delay, .. } =
            Checked::new(site, scheme, &answer, Found::Unchanged);
        Ok(HalfChecked { scheme, address, took, crawl_delay, links, document })
    }

    async fn finish_check(
        &self,
        site: &Site,
        steps: &mut HalfChecked,
    ) -> Result<Checked, FetchError> {
        let document = match steps.document.take() {
            Some(document) => document,
            None => self.first_document(&mut steps.links).await?,
        };
        let (info, document_url) = steps.document.insert(document).clone();
        if info.opted_out || self.settings_opt_out(site, steps.scheme, &info).await? {
            return Err(FetchError::meaning(Outcome::Private, "it has opted out of statistics"));
        }
        let HalfChecked { scheme, address, took, crawl_delay, .. } = *steps;
        let found = Found::NodeInfo {
            info,
            document_url: protocol::text::shorten(&document_url, LONGEST_URL),
        };
        Ok(Checked { scheme, address, took, crawl_delay, validators: Validators::default(), found })
    }

    /// Fetches the first NodeInfo document that `links` lead to, and drops each dead link on the
    /// way.
    async fn first_document(
        &self,
        links: &mut VecDeque<Url>,
    ) -> Result<(NodeInfo, String), FetchError> {
        let mut outcome = Err(malformed(&Malformed::Shape("NodeInfo: its links are not URLs")));
        while let Some(link) = links.front() {
            outcome = self.client.get(link.as_str(), MEGABYTE).await.and_then(|answer| {
                let info = NodeInfo::parse(answer.bytes()).map_err(|error| malformed(&error))?;
                Ok((info, answer.url.to_string()))
            });
            let is_dead_end = |error: &FetchError| {
                error.retry_after.is_none()
                    && matches!(error.fault(), Some(Fault::Status(_) | Fault::WrongContent))
            };
            if !outcome.as_ref().is_err_and(is_dead_end) {
                break;
            }
            links.pop_front();
        }
        outcome
    }

    /// Some software keeps its opt-out in its site settings.
    async fn settings_opt_out(
        &self,
        site: &Site,
        scheme: Scheme,
        info: &NodeInfo,
    ) -> Result<bool, FetchError> {
        let path = match info.software.as_str() {
            "gnusocial" | "friendica" => "/api/statusnet/config.json",
            "hubzilla" | "redmatrix" => "/siteinfo.json",
            _ => return Ok(false),
        };
        match self.client.get(&format!("{}{path}", site.host.origin(scheme)), MEGABYTE).await {
            Ok(answer) => Ok(nodeinfo::settings_opt_out(answer.bytes())),
            Err(error) if error.retry_after.is_some() => Err(error),
            // A temporary failure does not opt an instance back in.
            Err(error) => Ok(site.health.state == SiteState::Private && !error.is_missing()),
        }
    }
}
