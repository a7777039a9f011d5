//! Finds out whether a site answers on HTTP or on HTTPS.

use std::net::IpAddr;

use policy::{
    health::{Fault, Outcome},
    site::Site,
};
use protocol::{Scheme, SiteKind};

use crate::{
    answer::{Answer, Validators},
    client::Client,
    error::FetchError,
};

impl Client {
    /// Requests `path` with the scheme that last worked. If that port seems closed, it tries the
    /// other scheme.
    pub async fn get_either_way(
        &self,
        site: &Site,
        path: &str,
        known: &Validators,
        limit: usize,
    ) -> Result<(Scheme, Answer), FetchError> {
        let ask = async |scheme| {
            let url = format!("{}{path}", site.host.origin(scheme));
            self.get_if_changed(&url, known, limit).await.map(|answer| (scheme, answer))
        };
        let error = match ask(site.scheme).await {
            Ok(answered) => return Ok(answered),
            Err(error) => error,
        };
        let worth_a_try = match error.fault() {
            Some(Fault::NoConnection | Fault::Tls) => true,
            // After these faults a second try costs more. It is made at a new site's first failure,
            // at any site's second failure, and at every eighth after that.
            Some(Fault::Timeout | Fault::Status(400..500)) => {
                site.health.failures % 8 == 1
                    || site.facts.first_fetched_at.is_none() && site.health.failures == 0
            }
            _ => false,
        };
        if !worth_a_try || site.scheme == Scheme::Https && !self.may_use_http(site).await {
            return Err(error);
        }
        match ask(site.scheme.other()).await {
            Err(second)
                if matches!(
                    second.outcome,
                    Outcome::Private | Outcome::Throttled | Outcome::NotAsked | Outcome::Deferred
                ) =>
            {
                Err(second)
            }
            Err(second)
                if error.fault() == Some(Fault::NoConnection)
                    && second.fault().is_some_and(|fault| !fault.could_be_ours()) =>
            {
                Err(second)
            }
            other => other.map_err(|_| error),
        }
    }

    /// Whether the site may fall back to HTTP. Wikis may, but instances only on loopback and in
    /// allowed private ranges.
    async fn may_use_http(&self, site: &Site) -> bool {
        let is_private =
            |addresses: Vec<IpAddr>| !addresses.into_iter().any(protocol::is_public_address);
        site.kind == SiteKind::Wiki
            || self.0.dns.addresses(site.host.name()).await.is_ok_and(is_private)
    }
}
