//! Asks a wiki for its farm's roll.

use policy::{
    health::Outcome,
    rules::politeness::{MOST_ROLL_CRASHES, looks_like_a_crash},
    site::Site,
};
use protocol::listings::{self, Peer};

use crate::{answer::MEGABYTE, client::Client, error::FetchError};

impl Client {
    /// Fetches the roll. This request can crash a wiki server, so a farm is not asked until it has
    /// recovered from a crash, or ever again after `MOST_ROLL_CRASHES` crashes in a row.
    pub async fn roll(&self, site: &Site) -> store::Result<Result<Vec<Peer>, FetchError>> {
        let store = &self.0.store;
        let crashes = store.roll_crashes(&site.domain).await?;
        if crashes >= MOST_ROLL_CRASHES
            || crashes > 0 && !store.has_answered_since_roll_crash(&site.domain).await?
        {
            let why = "its server crashed when it was last asked for its roll";
            return Ok(Err(FetchError::meaning(Outcome::Deferred, why)));
        }
        let url = format!("{}/plugin/present/roll", site.host.origin(site.scheme));
        let answer = self.get(&url, MEGABYTE).await;
        match &answer {
            Err(error) if looks_like_a_crash(site, error.outcome) => {
                store.note_roll_crash(site, self.0.clock.now()).await?
            }
            _ if crashes > 0 && !answer.as_ref().is_err_and(FetchError::is_setback) => {
                store.forget_roll_crashes(&site.domain).await?
            }
            _ => {}
        }
        Ok(answer.and_then(|answer| {
            listings::roll(answer.bytes(), &site.host)
                .map_err(|error| FetchError::malformed("the roll", &error))
        }))
    }
}
