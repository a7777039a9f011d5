//! The ways in which a site can fail.

use std::{fmt, num::ParseIntError, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "sea-orm", derive(sea_orm::DeriveValueType), sea_orm(value_type = "String"))]
pub enum Fault {
    NoSuchName,
    DnsFailure,
    NoConnection,
    Timeout,
    Tls,
    Status(u16),
    /// The site answered, but not with what was asked for.
    WrongContent,
    /// The site's address is one that we may not dial.
    Forbidden,
    /// The site refuses its sitemap with a sign-in page, a 403, or a status that says it has been
    /// taken down.
    Refused,
    /// A bot filter in front of the site wants a browser to prove itself.
    Challenge,
}

/// These spellings are a storage format.
impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Status(code) => return write!(out, "http_{code}"),
            Self::NoSuchName => "no_such_name",
            Self::DnsFailure => "dns_failure",
            Self::NoConnection => "no_connection",
            Self::Timeout => "timeout",
            Self::Tls => "tls",
            Self::WrongContent => "wrong_content",
            Self::Forbidden => "forbidden",
            Self::Refused => "refused",
            Self::Challenge => "challenge",
        })
    }
}

impl FromStr for Fault {
    type Err = ParseIntError;

    fn from_str(word: &str) -> Result<Self, ParseIntError> {
        Ok(match word {
            "no_such_name" => Self::NoSuchName,
            "dns_failure" => Self::DnsFailure,
            "no_connection" => Self::NoConnection,
            "timeout" => Self::Timeout,
            "tls" => Self::Tls,
            "wrong_content" => Self::WrongContent,
            "forbidden" => Self::Forbidden,
            "refused" => Self::Refused,
            "challenge" => Self::Challenge,
            status => Self::Status(status.trim_start_matches("http_").parse()?),
        })
    }
}

impl Fault {
    /// Whether a fault in our own network could look like this.
    pub fn could_be_ours(self) -> bool {
        !matches!(
            self,
            Self::Status(_)
                | Self::WrongContent
                | Self::Forbidden
                | Self::Refused
                | Self::Challenge
        )
    }

    pub fn is_dns(self) -> bool {
        matches!(self, Self::NoSuchName | Self::DnsFailure)
    }

    /// Returns a short description that is the same for every site that fails in this way.
    pub fn label(self) -> String {
        match self {
            Self::NoSuchName => "the name does not resolve".into(),
            Self::DnsFailure => "DNS does not answer".into(),
            Self::NoConnection => "no connection".into(),
            Self::Timeout => "timeout".into(),
            Self::Tls => "TLS failure".into(),
            Self::Status(code) => format!("HTTP {code}"),
            Self::WrongContent => "wrong content".into(),
            Self::Forbidden => "address not allowed".into(),
            Self::Refused => "access refused".into(),
            Self::Challenge => "bot challenge".into(),
        }
    }
}
