//! Fetching a wiki's flag.

use fetch::FetchError;
use policy::{health::Fault, site::Site};
use protocol::picture;

use super::report::{FetchedPages, Flag};
use crate::parts::Crawler;

const LARGEST_FLAG: usize = 100 * 1024;

impl Crawler {
    pub(super) async fn fetch_flag(&self, site: &Site, fetched: &mut FetchedPages) {
        let answer = self
            .client
            .get(&format!("{}/favicon.png", site.host.origin(site.scheme)), LARGEST_FLAG)
            .await;
        fetched.note(&answer);
        // A new wiki gets its flag from its owner's browser, and not always before its first page.
        let is_new = site.facts.first_fetched_at.is_none_or(|first| {
            self.clock.now().since(first) < self.settings.schedule.wikis.active_for
        });
        let is_transient = |error: &FetchError| {
            error.is_setback()
                || matches!(error.fault(), Some(Fault::Status(500..)))
                || is_new && error.is_missing()
        };
        fetched.flag = match answer {
            Ok(answer) if picture::media_type(answer.bytes()).is_some() => {
                Some(Flag::Found(answer.bytes().to_vec()))
            }
            Err(error) if error.outcome.is_ours() => None,
            Err(error) if is_transient(&error) => Some(Flag::Unavailable),
            _ => Some(Flag::Lacking),
        };
    }
}
