//! The settings that the service is given at startup.

use model::BasePath;
use policy::settings::{Feeds, Service};
use protocol::Host;
use url::Url;

#[derive(Clone, Debug)]
pub struct Settings {
    /// The address at which visitors reach us, without a final slash.
    pub public_url: String,
    pub base_path: BasePath,
    /// The host of `public_url`. It is `None` if that URL has a path, since the host may then be
    /// somebody else's.
    pub own_host: Option<Host>,
    pub token: Option<String>,
    pub service: Service,
    pub feeds: Feeds,
    /// The rssCloud hub that feeds advertise.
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
