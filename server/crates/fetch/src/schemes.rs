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

/// Whether something answered that is not the site, which would have sent JSON.
fn is_stray(answered: &Result<(Scheme, Answer), FetchError>) -> bool {
    match answered {
        Ok((_, answer)) => answer.body.as_ref().is_some_and(|body| {
            // The last of these begins a byte-order mark.
            !matches!(body.trim_ascii_start(), [b'[' | b'{' | 0xef, ..])
        }),
        Err(error) => {
            error.retry_after.is_none()
                && matches!(error.fault(), Some(Fault::Status(500..) | Fault::WrongContent))
        }
    }
}

impl Client {
    /// Requests `path` with the scheme that last worked. If the site does not seem to be there, it
    /// tries the other scheme.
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
        let first = ask(site.scheme).await;
        // Where a second try costs more, it is made at a new site's first failure, at any site's
        // second failure, and at every eighth after that.
        let is_new = site.facts.first_fetched_at.is_none();
        let is_its_turn = site.health.failures % 8 == 1 || is_new && site.health.failures == 0;
        // A server's plain port may be left to a catch-all page, a careless redirect or an error.
        if site.scheme == Scheme::Http
            && (is_its_turn || is_new && !site.candidate)
            && is_stray(&first)
        {
            let second = ask(Scheme::Https).await;
            return if second.is_ok() && !is_stray(&second) { second } else { first };
        }
        let Err(error) = first else { return first };
        let worth_a_try = match error.fault() {
            Some(Fault::NoConnection | Fault::Tls) => true,
            Some(Fault::Timeout | Fault::Status(400..500)) => is_its_turn,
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
