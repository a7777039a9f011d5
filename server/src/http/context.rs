//! Finding out who is asking, and the extractors by which a handler gets its viewer.

use std::{
    convert::Infallible,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
};

use app::pages::assets::Assets;
use axum::{
    extract::{ConnectInfo, FromRef, FromRequestParts},
    http::{Extensions, HeaderMap, StatusCode, request::Parts},
};
use axum_extra::extract::CookieJar;
use headers::{Authorization, HeaderMapExt, authorization::Bearer};
use ipnet::IpNet;
use service::{Operator, Services, Viewer, Visitor, account::Credentials};

use super::{
    cookies,
    failure::{Failure, PageError},
};

pub struct WebContext {
    pub services: Arc<Services>,
    pub title: String,
    pub assets: &'static Assets,
    pub trusted_proxies: Vec<IpNet>,
    pub is_demo: bool,
}

/// Extracts the viewer, whether signed in or not.
pub struct Anyone(pub Viewer);

/// Extracts the viewer without checking credentials, for an answer that is the same for everybody.
pub struct Anonymous(pub Viewer);

/// Extracts the operator for an API call. Anyone else gets a JSON error.
pub struct AsOperator(pub Operator);

/// Extracts the operator for a page or form. Anyone else gets an error page.
pub struct SignedIn(pub Operator);

impl WebContext {
    pub fn visitor(&self, headers: &HeaderMap, extensions: &Extensions) -> Visitor {
        identify(headers, extensions, &self.trusted_proxies)
    }

    /// Identifies the viewer. While the database is unreachable, a session is ignored.
    pub async fn viewer(&self, headers: &HeaderMap, visitor: Visitor) -> Viewer {
        let checked = self.check_credentials(headers, visitor).await;
        checked.unwrap_or_else(|_| self.services.account.anonymous(visitor))
    }

    async fn check_credentials(
        &self,
        headers: &HeaderMap,
        visitor: Visitor,
    ) -> service::Result<Viewer> {
        let bearer = headers.typed_get::<Authorization<Bearer>>();
        let session = session(headers);
        let token = bearer.as_ref().map(|bearer| bearer.token().trim());
        self.services
            .account
            .viewer(Credentials { visitor, token, session: session.as_deref() })
            .await
    }

    async fn operator(&self, parts: &Parts) -> Result<Operator, Failure> {
        Ok(self.actor(parts).await?.operator()?)
    }

    /// Identifies the viewer of a request that may change something, and refuses cross-site
    /// requests.
    pub async fn actor(&self, parts: &Parts) -> Result<Viewer, Failure> {
        let account = &self.services.account;
        let headers = &parts.headers;
        let viewer =
            self.check_credentials(headers, self.visitor(headers, &parts.extensions)).await?;
        // Another site's page can make a browser send the cookie, but not the token.
        let bearer = headers.typed_get::<Authorization<Bearer>>();
        if !parts.method.is_safe()
            && !bearer.is_some_and(|bearer| account.is_the_token(bearer.token().trim()))
        {
            self.require_same_origin(headers)?;
        }
        Ok(viewer)
    }

    /// Refuses a request from another site's page, since `SameSite` alone would trust a wiki on a
    /// sibling subdomain. A request with neither header is not from a browser, and so carries no
    /// cookie by accident.
    pub fn require_same_origin(&self, headers: &HeaderMap) -> Result<(), Failure> {
        let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let is_ours = match (text("sec-fetch-site"), text("origin")) {
            (Some(site), _) => matches!(site, "same-origin" | "none"),
            (None, Some(origin)) => {
                origin.split_once("://").is_some_and(|(_, host)| Some(host) == text("host"))
                    || origin == self.services.base.settings.origin()
            }
            (None, None) => true,
        };
        let why = "this request came from another site's page, so it was refused";
        is_ours.then_some(()).ok_or_else(|| Failure::new(StatusCode::UNAUTHORIZED, why))
    }
}

/// Returns the host that the client used to reach us.
pub fn reached_as(headers: &HeaderMap) -> Option<protocol::Host> {
    protocol::Host::parse(headers.get("host")?.to_str().ok()?).ok()
}

pub fn session(headers: &HeaderMap) -> Option<String> {
    CookieJar::from_headers(headers).get(cookies::SESSION).map(|cookie| cookie.value().to_owned())
}

/// Finds the client's address. `X-Forwarded-For` is read from its end, and believed only as far as
/// trusted proxies wrote it.
fn identify(headers: &HeaderMap, extensions: &Extensions, trusted: &[IpNet]) -> Visitor {
    let peer = extensions
        .get::<ConnectInfo<SocketAddr>>()
        .map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip());
    let lists = headers
        .get_all("x-forwarded-for")
        .into_iter()
        .rev()
        .map(|list| list.to_str().unwrap_or_default());
    let mut hops = lists.flat_map(|list| list.rsplit(',')).map(|hop| hop.trim().parse::<IpAddr>());
    let mut address = peer.to_canonical();
    while trusted.iter().any(|proxy| proxy.contains(&address))
        && let Some(Ok(earlier)) = hops.next()
    {
        address = earlier.to_canonical();
    }
    Visitor::at(address)
}

impl<S: Sync> FromRequestParts<S> for Anyone
where
    Arc<WebContext>: FromRef<S>,
{
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Infallible> {
        let context = Arc::<WebContext>::from_ref(state);
        let visitor = context.visitor(&parts.headers, &parts.extensions);
        Ok(Self(context.viewer(&parts.headers, visitor).await))
    }
}

impl<S: Sync> FromRequestParts<S> for Anonymous
where
    Arc<WebContext>: FromRef<S>,
{
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Infallible> {
        let context = Arc::<WebContext>::from_ref(state);
        Ok(Self(
            context.services.account.anonymous(context.visitor(&parts.headers, &parts.extensions)),
        ))
    }
}

impl<S: Sync> FromRequestParts<S> for AsOperator
where
    Arc<WebContext>: FromRef<S>,
{
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        Arc::<WebContext>::from_ref(state).operator(parts).await.map(Self)
    }
}

impl<S: Sync> FromRequestParts<S> for SignedIn
where
    Arc<WebContext>: FromRef<S>,
{
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, PageError> {
        Ok(Self(Arc::<WebContext>::from_ref(state).operator(parts).await?))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn nothing_that_a_client_writes_before_its_proxys_entry_changes_who_it_is(forged in "[0-9a-f.:, ]{0,30}", last: u8) {
            let mut extensions = Extensions::new();
            extensions.insert(ConnectInfo(SocketAddr::from(([127, 0, 0, 1], 80))));
            let chain = HeaderMap::from_iter([("x-forwarded-for".parse()?, format!("{forged}, 192.0.2.{last}").parse()?)]);
            prop_assert_eq!(identify(&chain, &extensions, &["127.0.0.1/32".parse()?]), Visitor([192, 0, 2, last].into()));
            prop_assert_eq!(identify(&chain, &extensions, &[]), Visitor([127, 0, 0, 1].into()));
        }
    }
}
