//! Identifies the client. Every call that reads a site's data takes a [`Viewer`], and every call
//! that only the operator may make takes an [`Operator`].

use std::net::IpAddr;

use policy::rules::visibility::{Area, Audience};

use super::error::{Error, ErrorKind, Result};

/// The client's address. An IPv6 client is known by its /64, within which it can pick any address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Visitor(pub IpAddr);

impl Visitor {
    pub fn at(address: IpAddr) -> Self {
        Self(match address {
            IpAddr::V6(v6) if !v6.is_loopback() => IpAddr::V6((v6.to_bits() >> 64 << 64).into()),
            other => other,
        })
    }

    /// Returns whether many clients may share this address. They do share loopback behind a proxy
    /// that is not configured as trusted.
    pub(crate) fn may_be_shared(self) -> bool {
        self.0.is_loopback()
    }
}

/// A client and its access rights. Only `Account` creates one.
#[derive(Clone, Copy, Debug)]
pub struct Viewer {
    pub(crate) audience: Audience,
    pub visitor: Visitor,
}

/// Proof that the client is the operator, and so may change things.
#[derive(Clone, Copy, Debug)]
pub struct Operator(Viewer);

impl Viewer {
    pub fn is_operator(self) -> bool {
        self.audience == Audience::Operator
    }

    pub fn may_enter(self, area: Area) -> bool {
        self.audience.may_enter(area)
    }

    pub fn enter(self, area: Area) -> Result<()> {
        let why = match area {
            _ if self.may_enter(area) => return Ok(()),
            Area::ApiList => {
                "the operator keeps this list private: sign in, or send the bearer token"
            }
            _ => "the operator keeps this page private: sign in to see it",
        };
        Err(Error::new(ErrorKind::NeedsOperator, why))
    }

    pub fn operator(self) -> Result<Operator> {
        let why = "only the operator may do this: sign in, or send the bearer token";
        self.is_operator()
            .then_some(Operator(self))
            .ok_or_else(|| Error::new(ErrorKind::NeedsOperator, why))
    }
}

impl Operator {
    pub fn viewer(self) -> Viewer {
        self.0
    }
}
