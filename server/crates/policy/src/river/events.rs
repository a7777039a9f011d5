//! When an item enters the river and the feeds.

use std::time::Duration;

use protocol::{SafeHtml, Timestamp};

/// Where a page stands in the archive, from its sitemap entry alone.
pub fn archive_time(listed: Option<Timestamp>, first_seen: Timestamp) -> Timestamp {
    listed.map_or(Timestamp::UNDATED, |date| date.min(first_seen))
}

/// A page is often made empty and written in afterwards, and a feed reader keeps what it saw first.
/// So an item without text waits for `settle`, unless it is old already.
pub fn may_enter_feeds(
    opening: &SafeHtml,
    is_news: bool,
    at: Timestamp,
    settle: Duration,
    now: Timestamp,
) -> bool {
    !opening.as_str().is_empty() || !is_news && at + settle <= now
}
