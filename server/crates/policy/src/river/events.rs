//! When an item enters the river and the feeds.

use std::time::Duration;

use protocol::{SafeHtml, Timestamp};

/// Returns the time that sets a page's position in the archive, from its sitemap entry alone. An
/// undated page goes to the archive's end.
pub fn archive_time(listed: Option<Timestamp>, first_seen: Timestamp) -> Timestamp {
    listed.map_or(Timestamp::UNDATED, |date| date.min(first_seen))
}

/// Whether an item may enter the feeds yet. A page is often created empty and written afterwards,
/// and a feed reader keeps what it saw first. So an item without text waits for `settle`, unless it
/// is already old.
pub fn may_enter_feeds(
    opening: &SafeHtml,
    is_news: bool,
    at: Timestamp,
    settle: Duration,
    now: Timestamp,
) -> bool {
    !opening.as_str().is_empty() || !is_news && at + settle <= now
}
