//! What the service is told at its start.

use policy::rules::visibility::Openness;
use protocol::{Host, HostPattern};
use url::Url;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Without a final slash.
    pub public_url: String,
    /// That of `public_url`.
    pub own_host: Option<Host>,
    pub token: Option<String>,
    /// Until the operator chooses otherwise in the browser.
    pub openness: Openness,
    pub river_limit: u64,
    pub blocked: Vec<HostPattern>,
    /// The hub that feeds name.
    pub hub: Option<Url>,
    pub pings_the_hub: bool,
    pub most_streams: usize,
}
