//! Who is asking.

use std::{
    convert::Infallible,
    net::{IpAddr, Ipv4Addr, SocketAddr},
};

use axum::{
    extract::{ConnectInfo, FromRequestParts},
    http::{Extensions, HeaderMap, request::Parts},
};
use ipnet::IpNet;

use crate::context::Context;

/// The client's address. An IPv6 client is known by its /64, within which it can pick any address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Visitor(pub IpAddr);

impl Visitor {
    /// `X-Forwarded-For` is read from its end, and believed only as far as trusted proxies wrote it.
    pub(crate) fn identify(
        headers: &HeaderMap,
        extensions: &Extensions,
        trusted: &[IpNet],
    ) -> Self {
        let peer = extensions
            .get::<ConnectInfo<SocketAddr>>()
            .map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip());
        let lists = headers
            .get_all("x-forwarded-for")
            .into_iter()
            .rev()
            .map(|list| list.to_str().unwrap_or_default());
        let mut hops =
            lists.flat_map(|list| list.rsplit(',')).map(|hop| hop.trim().parse::<IpAddr>());
        let mut address = peer.to_canonical();
        while trusted.iter().any(|proxy| proxy.contains(&address))
            && let Some(Ok(earlier)) = hops.next()
        {
            address = earlier.to_canonical();
        }
        Self::at(address)
    }

    pub(crate) fn at(address: IpAddr) -> Self {
        Self(match address {
            IpAddr::V6(v6) if !v6.is_loopback() => IpAddr::V6((v6.to_bits() >> 64 << 64).into()),
            other => other,
        })
    }
}

impl FromRequestParts<Context> for Visitor {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, context: &Context) -> Result<Self, Infallible> {
        Ok(Self::identify(
            &parts.headers,
            &parts.extensions,
            &context.settings.service.trusted_proxies,
        ))
    }
}
