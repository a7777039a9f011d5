//! A vanity host is a host of the operator's whose `/` serves one of Tributary's pages.

use serde::{Deserialize, Serialize};

use crate::{Host, PageName, Scheme};

/// A vanity host and the path that it serves. This is a storage format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VanityHost {
    pub host: Host,
    pub path: String,
    #[serde(default = "plain_http")]
    pub scheme: Scheme,
}

fn plain_http() -> Scheme {
    Scheme::Http
}

impl VanityHost {
    /// The wiki roster that the path shows, if it shows one.
    pub fn roster(&self) -> Option<PageName> {
        self.path.rsplit_once("/roster.")?.0.trim_start_matches('/').parse().ok()
    }

    pub fn validate(&self) -> Result<(), String> {
        let is_path = self.path.len() > 1
            && self.path.starts_with('/')
            && self.path.bytes().all(|byte| byte.is_ascii_graphic());
        if is_path {
            Ok(())
        } else {
            Err(format!(
                "the path {:?} of {} must look like /a.example/friends/roster.html",
                self.path, self.host
            ))
        }
    }
}
