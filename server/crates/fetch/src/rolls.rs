//! Asking a wiki for its farm's roll.

use policy::site::Site;
use protocol::listings;

use crate::{answer::MEGABYTE, client::Client, error::FetchError};

impl Client {
    pub async fn roll(&self, site: &Site) -> Result<Vec<listings::Peer>, FetchError> {
        let url = format!("{}/plugin/present/roll", site.host.origin(site.scheme));
        let answer = self.get(&url, MEGABYTE).await?;
        listings::roll(answer.bytes(), &site.host)
            .map_err(|error| FetchError::malformed("the roll", &error))
    }
}
