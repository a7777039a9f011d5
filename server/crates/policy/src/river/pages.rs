//! When a page that could not be fetched is tried again, and how much is kept of one wiki.

use std::time::Duration;

use crate::settings::Wikis;

/// After this many failed fetches, a page is shown with the synopsis from its sitemap.
pub const ATTEMPTS_BEFORE_STAND_IN: i32 = 2;
/// After this many failed fetches, a page is tried daily at the default settings.
const ATTEMPTS_BEFORE_DAILY: i32 = 13;
/// A page that is missing or broken for this many fetches is left until its sitemap entry changes.
const MOST_ATTEMPTS: i32 = 20;

/// How many of a wiki's newest pages are fetched out of turn for a visitor.
pub const FIRST_PAGES: usize = 20;
/// The most pages that are kept after leaving a wiki's sitemap. This is enough for the largest real
/// wiki to vanish whole and return.
pub const MOST_UNLISTED: i64 = 20_000;
/// The most pages that are kept after leaving a wiki's sitemap without ever being fetched.
pub const MOST_UNLISTED_UNFETCHED: i64 = 1_000;
/// The most items that are kept for one wiki, apart from each page's latest.
pub const MOST_EARLIER_ITEMS: i64 = 100_000;

/// Returns the wait before a failed page is fetched again, or `None` to give up. At the default
/// settings it is 10 s, then doubles up to an hour, and is a day after about five hours.
/// `is_page_at_fault` means that the wiki answered, but the page itself is missing or broken.
pub fn retry_after(attempts: i32, is_page_at_fault: bool, wikis: &Wikis) -> Option<Duration> {
    let factor = if attempts >= ATTEMPTS_BEFORE_DAILY { 24 } else { 1 };
    (!is_page_at_fault || attempts < MOST_ATTEMPTS)
        .then(|| wikis.back_off(attempts).saturating_mul(factor))
}
