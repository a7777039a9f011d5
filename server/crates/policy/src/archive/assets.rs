//! When a picture under a wiki's `/assets/` is asked for again.

use std::time::Duration;

use crate::settings::{DAY, Wikis};

/// How often a kept picture is asked for, besides at each edit of its page.
pub const ASK_EVERY: Duration = DAY.saturating_mul(30);
/// How long a wiki's other pictures wait after one has timed out, so that it holds up no other wiki.
pub const PAUSE_AFTER_TIMEOUT: Duration = Duration::from_secs(600);
/// How many of the pictures that one address has had are kept for the page's old versions.
pub const MOST_REPLACED: usize = 20;

/// Returns the wait after this many fetches in a row have found nothing.
pub fn retry_after(attempts: i32, wikis: &Wikis) -> Duration {
    wikis.slowest.saturating_mul(1 << (attempts - 1).clamp(0, 24)).min(ASK_EVERY)
}
