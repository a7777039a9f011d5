//! Requests to the URLs in the settings. These may be on the operator's own network, and their
//! paths may be secrets, so no error names one.

use bytes::Bytes;
use policy::health::Fault;
use protocol::Host;
use reqwest::{Method, RequestBuilder, header};
use url::Url;

use crate::{
    answer::{Answer, Hop, MEGABYTE, follow, parse},
    body::Size,
    client::Client,
    error::FetchError,
};

/// What error messages say in place of the URL's path.
const UNNAMED: &str = "it";

impl Client {
    /// GETs the directory, a canary or the heartbeat.
    pub async fn get_for_operator(&self, url: &str, limit: usize) -> Result<Answer, FetchError> {
        follow(parse(url)?, |url, _| async move {
            let request = self.operator_request(Method::GET, url)?;
            self.exchange(request, UNNAMED, Size::AtMost(limit)).await
        })
        .await
    }

    /// POSTs to a URL from the settings, and returns the answer's body.
    pub async fn post_for_operator(
        &self,
        url: &str,
        content_type: &'static str,
        body: String,
    ) -> Result<Bytes, FetchError> {
        let request = self.operator_request(Method::POST, parse(url)?)?;
        let request = request.header(header::CONTENT_TYPE, content_type).body(body);
        match self.exchange(request, UNNAMED, Size::AtMost(MEGABYTE)).await? {
            Hop::Done(answer) => Ok(answer.body.unwrap_or_default()),
            Hop::Redirect { .. } => Err(FetchError::new(
                Fault::WrongContent,
                "it redirects: put its final URL in the settings",
            )),
        }
    }

    fn operator_request(&self, method: Method, url: Url) -> Result<RequestBuilder, FetchError> {
        let network = &self.0.dns.network;
        let name = url.host_str().unwrap_or_default();
        let host = Host::parse(name).ok();
        let is_refused = match host.as_ref().and_then(Host::ip) {
            Some(address) => !network.for_operator().permits(address),
            None => {
                network.loopback_only
                    && self.0.is_proxied
                    && !host.is_some_and(|host| host.is_localhost())
            }
        };
        if is_refused {
            return Err(FetchError::new(Fault::Forbidden, network.refusal(name)));
        }
        Ok(self.0.for_operator.request(method, url))
    }
}
