//! Checking a fediverse instance.

use fetch::{FetchError, MEGABYTE, Validators};
use policy::{
    health::{Fault, Outcome},
    site::Site,
};
use protocol::{
    Malformed, SiteState,
    nodeinfo::{self, NodeInfo, WellKnown},
};

use super::report::{Checked, Found};
use crate::parts::Crawler;

pub(crate) const WELL_KNOWN: &str = "/.well-known/nodeinfo";
/// A document's address is indexed, and PostgreSQL refuses a key of over 2,700 bytes.
const LONGEST_URL: usize = 2000;

/// Unlike a wiki's sitemap, NodeInfo is never caught half written.
fn malformed(error: &Malformed) -> FetchError {
    FetchError::new(Fault::WrongContent, format!("its NodeInfo: {error}"))
}

impl Crawler {
    pub(crate) async fn check_instance(&self, site: &Site) -> Result<Checked, FetchError> {
        let (scheme, answer) =
            self.client.get_either_way(site, WELL_KNOWN, &Validators::default(), MEGABYTE).await?;
        let mut checked = Checked::new(site, scheme, &answer, Found::Unchanged);
        let (info, document_url) =
            match WellKnown::parse(answer.bytes()).map_err(|error| malformed(&error))? {
                WellKnown::Document(info) => (info, answer.url.to_string()),
                WellKnown::Links(links) => {
                    self.first_document(
                        links.iter().filter_map(|link| answer.url.join(link).ok()).collect(),
                    )
                    .await?
                }
            };
        if info.opted_out || self.settings_opt_out(site, &checked, &info).await {
            return Err(FetchError::meaning(Outcome::Private, "it has opted out of statistics"));
        }
        let document_url = protocol::text::shorten(&document_url, LONGEST_URL);
        checked.found = Found::NodeInfo { info, document_url };
        Ok(checked)
    }

    async fn first_document(&self, links: Vec<url::Url>) -> Result<(NodeInfo, String), FetchError> {
        let mut outcome = Err(malformed(&Malformed::Shape("NodeInfo: its links are not URLs")));
        for link in links {
            outcome = self.client.get(link.as_str(), MEGABYTE).await.and_then(|answer| {
                Ok((
                    NodeInfo::parse(answer.bytes()).map_err(|error| malformed(&error))?,
                    answer.url.to_string(),
                ))
            });
            if !outcome.as_ref().is_err_and(|error| {
                matches!(error.fault(), Some(Fault::Status(_) | Fault::WrongContent))
            }) {
                break;
            }
        }
        outcome
    }

    /// Some software keeps its opt-out in its site settings.
    async fn settings_opt_out(&self, site: &Site, checked: &Checked, info: &NodeInfo) -> bool {
        let path = match info.software.as_str() {
            "gnusocial" | "friendica" => "/api/statusnet/config.json",
            "hubzilla" | "redmatrix" => "/siteinfo.json",
            _ => return false,
        };
        match self
            .client
            .get(&format!("{}{path}", site.host.origin(checked.scheme)), MEGABYTE)
            .await
        {
            Ok(answer) => nodeinfo::settings_opt_out(answer.bytes()),
            // A hiccup does not opt an instance back in.
            Err(error) => site.health.state == SiteState::Private && !error.is_missing(),
        }
    }
}
