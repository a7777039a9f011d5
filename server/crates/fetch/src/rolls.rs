//! Asking a wiki for its farm's roll.

use policy::{
    health::Outcome,
    rules::politeness::{MOST_FALLS, looks_like_a_fall},
    site::Site,
};
use protocol::listings::{self, Peer};

use crate::{answer::MEGABYTE, client::Client, error::FetchError};

impl Client {
    /// A farm that has fallen each time that it was asked is left alone.
    pub async fn roll(&self, site: &Site) -> store::Result<Result<Vec<Peer>, FetchError>> {
        let store = &self.0.store;
        let falls = store.falls_at_the_roll(&site.domain).await?;
        if falls >= MOST_FALLS || falls > 0 && !store.has_risen(&site.domain).await? {
            let why = "its server fell when it was last asked for its roll";
            return Ok(Err(FetchError::meaning(Outcome::Deferred, why)));
        }
        let url = format!("{}/plugin/present/roll", site.host.origin(site.scheme));
        let answer = self.get(&url, MEGABYTE).await;
        match &answer {
            Err(error) if looks_like_a_fall(site, error.outcome) => {
                store.note_fall(site, self.0.clock.now()).await?
            }
            _ if falls > 0 && !answer.as_ref().is_err_and(FetchError::is_setback) => {
                store.forget_falls(&site.domain).await?
            }
            _ => {}
        }
        Ok(answer.and_then(|answer| {
            listings::roll(answer.bytes(), &site.host)
                .map_err(|error| FetchError::malformed("the roll", &error))
        }))
    }
}
