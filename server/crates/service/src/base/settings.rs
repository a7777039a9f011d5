//! What the service is told at its start.

use model::BasePath;
use policy::rules::visibility::Openness;
use protocol::{Host, HostPattern};
use url::Url;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Without a final slash.
    pub public_url: String,
    pub base_path: BasePath,
    /// That of `public_url`, unless that has a path: the host may then be somebody else's.
    pub own_host: Option<Host>,
    pub token: Option<String>,
    /// Until the operator chooses otherwise in the browser.
    pub openness: Openness,
    pub river_limit: u64,
    pub blocked: Vec<HostPattern>,
    /// The hub that feeds name.
    pub hub: Option<Url>,
    pub notifies_the_hub: bool,
    pub most_streams: usize,
}

impl Settings {
    pub fn origin(&self) -> &str {
        &self.public_url[..self.public_url.len() - self.base_path.as_str().len()]
    }

    pub fn is_https(&self) -> bool {
        self.public_url.starts_with("https:")
    }
}
